//! The wildcards that could stand for a stretch of text, alone or several together.

use std::ops::Range;

use super::features::F;
use super::readings::{Choices, Reader, Reading, Role};
use crate::edit::language::{Element, Kind, Reach};
use crate::edit::lines::{self, has_word, is_word};
use crate::edit::run::matcher::is_run;
use crate::edit::run::write::items;
use crate::rank::Features;

impl Reader<'_> {
    /// Each single element that could stand for this stretch.
    pub fn wildcards(&self, range: Range<usize>) -> Choices<Element> {
        let text = &self.text[range.clone()];
        let mut reaches = Vec::new();
        let is_balanced = lines::is_balanced(text);
        let breaks_inside = |(at, _): (usize, &str)| !lines::is_balanced(&text[..at]);
        let is_one_line = text.match_indices('\n').take(8).all(breaks_inside);
        reaches.extend((is_balanced && is_one_line).then_some((Reach::Balanced, F::Balanced)));
        if text.contains('\n') {
            reaches.extend(is_balanced.then_some((Reach::Nested, F::Nested)));
            reaches.push((Reach::Lines, F::Lines));
            reaches.extend(lines::is_line_end(self.text, range.end).then_some((Reach::Block, F::Block)));
        } else {
            reaches.extend([(Reach::Line, F::Line), (Reach::Farthest, F::Farthest)]);
            if lines::is_line_start(self.text, range.start) || lines::is_content_start(self.text, range.start)
            {
                reaches.push((Reach::Lines, F::Lines));
            }
        }
        let opening = range.start.checked_sub(1);
        if opening.and_then(|at| lines::closing_quote(self.text.as_bytes(), at)) == Some(range.end) {
            reaches.push((Reach::Quoted, F::Quoted));
        }
        let mut signs: Vec<char> = text.chars().filter(|c| !is_word(*c) && !c.is_whitespace()).collect();
        signs.sort_unstable();
        signs.dedup();
        let beside = [
            self.text[..range.start].trim_end_matches(' ').chars().next_back(),
            self.text[range.end..].trim_start_matches(' ').chars().next(),
        ];
        let mut fences: Vec<char> =
            beside.into_iter().flatten().filter(|c| *c == '\t' || c.is_ascii_punctuation()).collect();
        fences.dedup();
        let mut kinds = vec![
            (Kind::Digits, F::Digits),
            (Kind::Number, F::Number),
            (Kind::Clock, F::Clock),
            (Kind::Word, F::Word),
            (Kind::Expression, F::Expression),
            (Kind::Solid, F::Solid),
            (Kind::Link, F::Link),
            (
                Kind::Joined(if signs.is_empty() { "-".to_owned() } else { String::from_iter(signs) }),
                F::Joined,
            ),
        ];
        kinds.extend((!fences.is_empty()).then(|| (Kind::Except(String::from_iter(fences)), F::Except)));
        let runs = kinds
            .into_iter()
            .filter(|(kind, _)| is_run(kind, text))
            .map(|(kind, feature)| (Element::Run(kind), feature));
        let all = runs.chain(reaches.into_iter().map(|(reach, feature)| (Element::Any(reach), feature)));
        let is_number = is_run(&Kind::Number, text);
        let is_address = self.text[..range.start].ends_with("://") || text.contains(['/', '@']);
        let with_features = |(element, feature): (Element, F)| {
            let features = Features::of(feature)
                .with(F::TextForNumber, f32::from(is_number && !matches!(feature, F::Digits | F::Number)))
                .with(F::LinkForAddress, f32::from(is_address && feature == F::Link));
            (element, features)
        };
        all.map(with_features).collect()
    }

    /// Readings with several wildcards: for the numbers, the words, what brackets hold, or the fields.
    pub fn structured(&self, range: &Range<usize>, role: Role, opens_line: bool) -> Vec<Reading> {
        let text = &self.text[range.clone()];
        let with_holes = |holes: Vec<(Range<usize>, Element)>, feature: F| {
            let (mut elements, mut features, mut at) = (Vec::new(), Features::of(feature), 0);
            for (hole, element) in
                holes.iter().cloned().map(|(hole, e)| (hole, Some(e))).chain([(text.len()..text.len(), None)])
            {
                let fixed = self.fixed(&text[at..hole.start], role, opens_line && at == 0);
                elements.extend(fixed.0.into_iter().chain(element));
                features.extend(&fixed.1);
                at = hole.end;
            }
            (!holes.is_empty()).then(|| (elements, features.with(F::Part, 2.0 * holes.len() as f32)))
        };
        let runs = |keeps: &dyn Fn(char) -> bool| {
            let runs = text.split(|c| !keeps(c)).map(str::trim).filter(|run| has_word(run));
            runs.map(|run| range_in(text, run)).collect::<Vec<_>>()
        };
        let all = |ranges: &[Range<usize>], element: Element| {
            ranges.iter().map(|range| (range.clone(), element.clone())).collect()
        };
        let word = |range: &Range<usize>| {
            let kind = if is_run(&Kind::Digits, &text[range.clone()]) { Kind::Digits } else { Kind::Word };
            (range.clone(), Element::Run(kind))
        };
        let words = runs(&is_word);
        let rare = words.iter().filter(|range| {
            self.count(&text[(*range).clone()]) < 3 || is_run(&Kind::Digits, &text[(*range).clone()])
        });
        let mut readings = vec![
            with_holes(all(&runs(&|c| c.is_ascii_digit()), Element::Run(Kind::Digits)), F::Digits),
            with_holes(rare.map(word).collect(), F::Shaped),
            with_holes(words.iter().map(word).collect(), F::Shaped),
            with_holes(all(&insides(text), Element::Any(Reach::Balanced)), F::Hollowed),
        ];
        // A time, with a word after it.
        if let Some((time, unit)) = text.split_once(' ')
            && is_run(&Kind::Clock, time)
            && is_run(&Kind::Word, unit)
        {
            let holes = vec![(0..time.len(), Element::Run(Kind::Clock)), word(&range_in(text, unit))];
            readings.push(with_holes(holes, F::Shaped));
        }
        // A name before a sign, with anything after that.
        if let [name, next, ..] = &words[..]
            && name.start == 0
            && let Some(sign) = text[name.end..next.start].trim_start().chars().next()
        {
            let rest = lines::skip_blanks(text, lines::skip_blanks(text, name.end) + sign.len_utf8());
            let holes = vec![word(name), (rest..text.len(), Element::Any(Reach::Line))];
            readings.push(with_holes(holes, F::Named));
        }
        // The first arguments of a call.
        if let Some(open) = text.find('(').filter(|open| lines::is_balanced(&text[open + 1..])) {
            let arguments = items(&text[open + 1..], ", ").into_iter().filter(|item| !item.is_empty());
            let arguments: Vec<_> = arguments.map(|item| range_in(text, item)).collect();
            readings.push(with_holes(all(&arguments, Element::Any(Reach::Balanced)), F::Hollowed));
        }
        for separator in ",;|\t:= ".chars().filter(|separator| text.contains(*separator)) {
            let fields = runs(&|c| c != separator && c != '\n');
            let element =
                if separator == ' ' { Element::Run(Kind::Solid) } else { Element::Any(Reach::Balanced) };
            readings.push(with_holes(all(&fields, element.clone()), F::Fields));
            readings.push(with_holes(all(fields.get(1..).unwrap_or_default(), element), F::Fields));
        }
        readings.into_iter().flatten().filter(|(elements, _)| elements.len() <= 80).collect()
    }
}

/// What the outermost quotes and brackets hold.
fn insides(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut at, mut found) = (text.as_bytes(), 0, Vec::new());
    while at < bytes.len() {
        let end = lines::skip_quoted(bytes, at).or_else(|| lines::skip_bracket(bytes, at));
        found.extend(end.map(|end| at + 1..end - 1));
        at = end.unwrap_or(at + 1);
    }
    found
}

/// Where a slice of the text lies in it.
fn range_in(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr() as usize - text.as_ptr() as usize;
    start..start + slice.len()
}
