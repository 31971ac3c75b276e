//! The ways to generalise one part of a place, and the text on either side of it.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::features::F;
use crate::edit::language::{Context, Edge, Element, Kind, Reach};
use crate::edit::lines::{self, has_word, is_word, offsets, tokens};
use crate::edit::run::matcher::is_run;
use crate::rank::{Features, Model};

const MOST_READINGS: usize = 64;
const CONTEXT_TOKENS: usize = 7;
/// How much of the text around the first difference tells common words from rare ones.
const NEIGHBOURHOOD: usize = 20_000;

/// Options with their features, the likeliest first.
pub type Choices<T> = Vec<(T, Features)>;
type Reading = (Vec<Element>, Features);

/// What the edit does with a part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Dropped,
    /// It stays at the start or the end of the place.
    Beside,
    /// It is moved, copied or wrapped.
    Carried,
}

/// Reads stretches of the original, each once.
pub struct Reader<'a> {
    pub text: &'a str,
    around: &'a str,
    model: &'a Model,
    known: FxHashMap<(Range<usize>, Role), Rc<Vec<Reading>>>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, near: usize, model: &'a Model) -> Reader<'a> {
        let [start, end] = [near.saturating_sub(NEIGHBOURHOOD / 4), near + NEIGHBOURHOOD];
        let around = &text[text.floor_char_boundary(start)..text.floor_char_boundary(end)];
        Reader { text, around, model, known: FxHashMap::default() }
    }

    /// How often this occurs nearby, up to a handful.
    pub fn count(&self, wanted: &str) -> usize {
        self.around.matches(wanted).take(6).count()
    }

    fn best_first<T: PartialEq>(&self, choices: Choices<T>) -> Choices<T> {
        let mut scored: Vec<_> =
            choices.into_iter().map(|choice| (self.model.score(&choice.1), choice)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best: Choices<T> = Vec::new();
        for (_, choice) in scored {
            if best.len() < MOST_READINGS && best.iter().all(|known| known.0 != choice.0) {
                best.push(choice);
            }
        }
        best
    }

    pub fn part(&mut self, range: Range<usize>, role: Role) -> Rc<Choices<Vec<Element>>> {
        if let Some(known) = self.known.get(&(range.clone(), role)) {
            return known.clone();
        }
        let read = Rc::new(self.best_first(self.readings(range.clone(), role)));
        self.known.insert((range, role), read.clone());
        read
    }

    fn readings(&self, range: Range<usize>, role: Role) -> Vec<Reading> {
        let (text, opens_line) = (&self.text[range.clone()], lines::is_line_start(self.text, range.start));
        if opens_line && text.bytes().all(lines::is_blank) {
            let exact = Vec::from_iter((!text.is_empty()).then(|| Element::Text(text.to_owned())));
            return vec![(vec![Element::Spaces], Features::default()), (exact, Features::of(F::ExactIndent))];
        }
        let fixed = self.fixed(text, role, opens_line);
        let mut readings = vec![(loosened(&fixed.0), fixed.1.clone().with(F::LooseBlanks, 1.0)), fixed];
        if !has_word(text) && text.trim().len() < 2 {
            return readings;
        }
        let varies = match role {
            Role::Dropped => F::DroppedVaries,
            Role::Beside => F::BesideVaries,
            Role::Carried => F::CarriedVaries,
        };
        let mut free = self.affixed(&range, role, opens_line);
        free.extend(self.structured(text, role, opens_line));
        for (elements, features) in free {
            let features = features
                .with(varies, 1.0)
                .with(F::CommonVaries, f32::from(self.count(text) > 3 && text.len() > 2));
            if elements.iter().any(|element| matches!(element, Element::Text(text) if text.contains(' '))) {
                readings.push((loosened(&elements), features.clone().with(F::LooseBlanks, 2.0)));
            }
            readings.push((elements, features));
        }
        readings
    }

    /// The text as it is, but for its indentation and the kind of its line ends.
    fn fixed(&self, text: &str, role: Role, mut opens_line: bool) -> Reading {
        let (mut elements, mut features) = (Vec::new(), Features::default());
        for token in tokens(text) {
            match (token, elements.last_mut()) {
                ("\n" | "\r\n", _) => elements.push(Element::Break),
                _ if opens_line && token.trim().is_empty() => elements.push(Element::Spaces),
                (_, Some(Element::Text(last))) => last.push_str(token),
                _ => elements.push(Element::Text(token.to_owned())),
            }
            opens_line = token.ends_with('\n');
            features.flag(F::Break, opens_line);
        }
        let word = match role {
            Role::Dropped => F::DroppedWord,
            Role::Beside => F::BesideWord,
            Role::Carried => F::CarriedWord,
        };
        let words = || text.split(|c| !is_word(c)).filter(|word| !word.is_empty());
        features.add(word, words().count().min(4) as f32);
        features.flag(F::FixedNumber, words().any(|word| word.starts_with(|c: char| c.is_ascii_digit())));
        features.flag(F::FixedOnce, text.lines().any(|line| has_word(line) && self.count(line.trim()) < 2));
        (elements, features)
    }

    /// One wildcard, with the first and last few tokens as they are.
    fn affixed(&self, range: &Range<usize>, role: Role, opens_line: bool) -> Vec<Reading> {
        let text = &self.text[range.clone()];
        let at = offsets(&tokens(text));
        let is_cut = |at: &usize| !lines::is_inside_word(text, *at);
        let (mut heads, mut tails): (Vec<usize>, Vec<usize>) = (
            at.iter().copied().filter(is_cut).take(8).collect(),
            at.iter().rev().copied().filter(is_cut).take(5).collect(),
        );
        // An end is worth fixing as far as it recurs, or as far as a bracket or quote.
        let often = |end: &str| memchr::memmem::find_iter(self.around.as_bytes(), end).take(100).count();
        let (longer_heads, longer_tails) = (heads.clone(), tails.clone());
        heads.retain(|head| {
            let longer = longer_heads.iter().find(|longer| *longer > head);
            *head == 0
                || text[..*head].ends_with(['(', '[', '{', '"', '\'', '>'])
                || longer.is_none_or(|longer| often(&text[..*longer]) < often(&text[..*head]))
        });
        tails.retain(|tail| {
            let longer = longer_tails.iter().find(|longer| *longer < tail);
            *tail == text.len()
                || text[*tail..].starts_with([')', ']', '}', '"', '\'', '<'])
                || longer.is_none_or(|longer| often(&text[*longer..]) < often(&text[*tail..]))
        });
        heads.extend(at.get(1).into_iter().chain(at.get(2)).filter(|at| !is_cut(at)));
        if let (Some(first), Some(last)) = (text.find('\n'), text.trim_end().rfind('\n')) {
            heads.extend([lines::line_end(text, 0), first + 1]);
            tails.extend([last + 1, lines::line_end(text, lines::line_start(text, last))]);

            heads.sort_unstable();
            heads.dedup();
        }
        let mut readings = Vec::new();
        for (head, tail) in heads.iter().flat_map(|head| tails.iter().map(move |tail| (*head, *tail))) {
            let Some(middle) = text
                .get(head..tail)
                .filter(|middle| has_word(middle) || middle.len() == text.len() || is_rule(middle))
            else {
                continue;
            };
            let is_ragged = |end: &str| end.starts_with([' ', '\t']) && !text[..head].ends_with('\n');
            if middle.len() < text.len() && (is_ragged(middle) || middle.ends_with([' ', '\t'])) {
                continue;
            }
            let start = self.fixed(&text[..head], role, opens_line);
            let end = self.fixed(&text[tail..], role, text[..tail].ends_with('\n'));
            let mut shared = start.1.plus(&end.1);
            shared.add(F::Affix, f32::from(head > 0) + f32::from(tail < text.len()));
            shared.flag(F::AffixWord, text[..head].ends_with(is_word) || text[tail..].starts_with(is_word));
            shared.flag(F::AffixCutsWord, !is_cut(&head));
            if shared.get(F::FixedOnce) > 0.0 {
                continue;
            }
            let is_inner = head > 0 && tail < text.len();
            let found = self.wildcards(range.start + head..range.start + tail);
            for (element, features) in found.into_iter().filter(|(e, _)| {
                !is_inner || !matches!(e, Element::Run(Kind::Solid | Kind::Link | Kind::Joined(_)))
            }) {
                readings.push(([&start.0[..], &[element], &end.0[..]].concat(), features.plus(&shared)));
            }
        }
        readings
    }

    /// Each single element that could stand for this stretch.
    fn wildcards(&self, range: Range<usize>) -> Choices<Element> {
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
    fn structured(&self, text: &str, role: Role, opens_line: bool) -> Vec<Reading> {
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
            let start = |run: &str| run.as_ptr() as usize - text.as_ptr() as usize;
            let runs = text.split(|c| !keeps(c)).map(str::trim).filter(|run| has_word(run));
            runs.map(|run| start(run)..start(run) + run.len()).collect::<Vec<_>>()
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
        for separator in ",;|\t:= ".chars().filter(|separator| text.contains(*separator)) {
            let fields = runs(&|c| c != separator && c != '\n');
            let element =
                if separator == ' ' { Element::Run(Kind::Solid) } else { Element::Any(Reach::Balanced) };
            readings.push(with_holes(all(&fields, element.clone()), F::Fields));
            readings.push(with_holes(all(fields.get(1..).unwrap_or_default(), element), F::Fields));
        }
        readings.into_iter().flatten().filter(|(elements, _)| elements.len() <= 80).collect()
    }

    /// The contexts that end here.
    pub fn before(&self, at: usize) -> Choices<Context> {
        let head = &self.text[lines::line_start(self.text, at)..at];
        let starts = offsets(&tokens(head)).into_iter().rev().take(CONTEXT_TOKENS);
        let contexts = starts.flat_map(|start| {
            let far = at - head.len() + start;
            let edges = [
                (Edge::Line, F::StartsLine, lines::is_line_start(self.text, far)),
                (Edge::Content, F::StartsContent, lines::is_content_start(self.text, far)),
            ];
            self.contexts(&head[start..], far, &edges)
        });
        self.best_first(contexts.collect())
    }

    /// The contexts that start here.
    pub fn after(&self, at: usize) -> Choices<Context> {
        if lines::is_line_start(self.text, at) {
            return vec![(Context::default(), Features::of(F::EndsLine))];
        }
        let tail = &self.text[at..lines::line_end(self.text, at)];
        let contexts = offsets(&tokens(tail)).into_iter().take(CONTEXT_TOKENS).flat_map(|end| {
            let edge = if lines::is_line_end(self.text, at + end) && self.text[..at].ends_with([' ', '\t']) {
                Edge::Line
            } else {
                Edge::Content
            };
            self.contexts(&tail[..end], at + end, &[(edge, F::EndsLine, tail[end..].trim().is_empty())])
        });
        self.best_first(contexts.collect())
    }

    fn contexts(&self, text: &str, far: usize, line_edges: &[(Edge, F, bool)]) -> Choices<Context> {
        if text.len() > 1 && self.count(text) < 2 {
            return Vec::new();
        }
        let mut features = Features::default().with(F::ContextLength, tokens(text).len() as f32);
        features.flag(F::ContextSigns, !text.is_empty());
        features.flag(F::ContextBlank, !text.is_empty() && text.trim().is_empty());
        features.flag(F::ContextWord, has_word(text));
        features.flag(F::FixedNumber, text.contains(|c: char| c.is_ascii_digit()));
        let context = |edge: Edge| Context { text: text.to_owned(), edge };
        let mut contexts: Choices<Context> = Vec::new();
        if lines::is_inside_word(self.text, far) {
            contexts.push((context(Edge::Anywhere), features.clone().with(F::SplitsWord, 1.0)));
        } else {
            contexts.push((context(Edge::Word), features.clone()));
            contexts.extend(text.is_empty().then(|| (context(Edge::Anywhere), Features::of(F::Anywhere))));
        }
        let line_edges = line_edges.iter().filter(|(_, _, holds)| *holds);
        contexts.extend(
            line_edges.map(|(edge, feature, _)| (context(*edge), features.clone().with(*feature, 1.0))),
        );
        contexts
    }
}

/// The same elements with any number of blanks wherever there are some, and around `=` and after a comma.
fn loosened(elements: &[Element]) -> Vec<Element> {
    let mut loose: Vec<Element> = Vec::new();
    for element in elements {
        let Element::Text(text) = element else {
            loose.push(element.clone());
            continue;
        };
        let tokens = tokens(text);
        for (index, token) in tokens.iter().enumerate() {
            let is_sign = |index: usize| tokens.get(index).is_some_and(|token| "=,:;{}()".contains(token));
            match loose.last_mut() {
                _ if token.trim().is_empty() && token.is_ascii() => {
                    let may_lack = is_sign(index + 1) || is_sign(index.wrapping_sub(1));
                    loose.push(if may_lack { Element::Spaces } else { Element::Gap });
                }
                Some(Element::Text(last)) => last.push_str(token),
                _ => loose.push(Element::Text((*token).to_owned())),
            }
        }
    }
    loose
}

/// Whether the text is one sign many times over, as under a heading.
fn is_rule(text: &str) -> bool {
    text.len() > 2 && text.bytes().all(|byte| byte == text.as_bytes()[0] && byte.is_ascii_punctuation())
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
