//! Pieces that copy a part of a cell, perhaps in another letter case or padded.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pool::{Base, Pool};
use crate::fill::language::Step;
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Goal, fold};
use crate::fill::learn::select::View;
use crate::fill::learn::trace::Constants;
use crate::rank::Features;
use crate::text::number::Mark;
use crate::text::{Class, Selector, Token, char_before, char_count, is_atom_edge, trim_range};

/// A long common stretch is only cut at this many places from each end.
const CUTS_FROM_EACH_END: usize = 6;
const MOST_SPANS: usize = 48;
/// The first or last few characters of a word are also tried as a part of that word.
const LONGEST_AFFIX: usize = 4;

/// A part of an input that also stands in the result.
#[derive(Debug, Default)]
struct Shared {
    /// Where it stands there, once for each spelling.
    outputs: Vec<Range<usize>>,
    /// Higher for long parts with clean ends.
    promise: f32,
    /// Whether the common stretch goes no further.
    is_longest: bool,
}

pub fn propose<'a>(pool: &mut Pool<'a>, views: &'a [View<'a>], example: usize) {
    let output = pool.rows.outputs[example];
    let mut spans = Vec::new();
    for view in views {
        let found = shared_spans(&view.texts[example], output, &pool.folded[example]);
        let is_new = |span: &Range<usize>| {
            view.value
                .steps
                .first()
                .is_none_or(|step| !matches!(step, Step::Replace { .. }) || span.len() > 1)
        };
        let found = found.into_iter().map(|((start, end), shared)| (view, start..end, shared));
        spans.extend(found.filter(|(_, span, _)| is_new(span)));
    }
    spans.sort_by(|a, b| b.2.promise.total_cmp(&a.2.promise));
    // A stretch of the result that better spans cover needs only a few more, and a bare one needs any.
    let mut covered = vec![0usize; output.len()];
    let mut taken = 0;
    for (view, span, shared) in spans {
        let least =
            shared.outputs.iter().flat_map(|range| &covered[range.clone()]).min().copied().unwrap_or(0);
        if pool.budget.is_spent() || (taken >= pool.quota(MOST_SPANS) && least > 1) {
            continue;
        }
        taken += 1;
        shared
            .outputs
            .iter()
            .for_each(|range| covered[range.clone()].iter_mut().for_each(|count| *count += 1));
        let most = match least {
            0 => 20,
            1..=2 if shared.promise > 0.0 => 12,
            _ if shared.promise > 0.0 => 6,
            _ => 3,
        };
        copy(pool, view, example, span, &shared, most);
    }
}

fn copy<'a>(
    pool: &mut Pool<'a>,
    view: &'a View<'a>,
    example: usize,
    span: Range<usize>,
    shared: &Shared,
    most: usize,
) {
    let (text, output) = (&view.texts[example], pool.rows.outputs[example]);
    let part = &text[span.clone()];
    let cuts = [span.start, span.end].map(|at| !is_atom_edge(text, at));
    let mut features = Features::default();
    features.flag(F::CutsInput, cuts[0] || cuts[1]);
    features.flag(F::CutsInputTwice, cuts[0] && cuts[1]);
    features.flag(F::ShortPart, char_count(part) == 1);
    features.flag(F::SymbolPart, !part.contains(|c| Class::Alnum.has(c)));

    let bases = pool.select(view, example, span.clone(), most, &|row, part| pool.could_fit(part, &[], row));
    for (rank, base) in bases.iter().enumerate() {
        for wanted in &shared.outputs {
            pool.extend_cased(base, &[], &features, example, &output[wanted.clone()], rank < 4 && most > 3);
            if let Some(pad) = padding(output, wanted).filter(|_| rank < 3 && shared.is_longest) {
                pool.extend(base, &[pad], &features.clone().with(F::Pad, 1.0));
            }
        }
    }

    if span == trim_range(text, 0..text.len()) {
        bases.iter().take(2).for_each(|base| ensure(pool, base, example, part));
    }

    for (whole, steps, feature) in wholes_around(view, example, &span) {
        let features = Features::of(feature);
        for base in
            pool.select(view, example, whole, most / 3, &|row, whole| pool.could_fit(whole, &steps, row))
        {
            for wanted in &shared.outputs {
                pool.extend_cased(&base, &steps, &features, example, &output[wanted.clone()], true);
            }
        }
    }

    let Some((word, count)) = word_around(text, &span, cuts) else { return };
    let steps = [Step::Select(Selector::chars(count))];
    let features = match count {
        1 => Features::of(F::FirstCharacter),
        2.. => Features::of(F::FirstCharacters),
        _ => Features::of(F::LastCharacters),
    };
    let bases = pool.select(view, example, word, most / 2, &|row, word| pool.could_fit(word, &steps, row));
    for (rank, base) in bases.iter().enumerate() {
        for wanted in &shared.outputs {
            pool.extend_cased(base, &steps, &features, example, &output[wanted.clone()], rank < 4);
        }
    }
}

/// The part with the constants around it added only where they are missing, if some row has them.
fn ensure(pool: &mut Pool, base: &Base, example: usize, part: &str) {
    let output = pool.rows.outputs[example];
    let Some((prefix, suffix)) = output.split_once(part) else { return };
    let has_them = |text: &&str| {
        (!prefix.is_empty() && text.starts_with(prefix)) || (!suffix.is_empty() && text.ends_with(suffix))
    };
    if !base.texts.iter().flatten().any(has_them) {
        return;
    }
    let constants = Constants::new(pool.rows, Goal { fit: 1 << example, ..pool.goal });
    let (mut steps, mut features) = (Vec::new(), Features::of(F::Ensure));
    let affixes = [
        (0..prefix.len(), Step::EnsurePrefix(prefix.to_owned())),
        (output.len() - suffix.len()..output.len(), Step::EnsureSuffix(suffix.to_owned())),
    ];
    for (span, step) in affixes.into_iter().filter(|(span, _)| !span.is_empty()) {
        features.extend(&constants.features(span));
        steps.push(step);
    }
    pool.extend(base, &steps, &features);
}

/// The quantity or host name that the span is the main part of, with the step that leads from it there.
fn wholes_around(view: &View, example: usize, span: &Range<usize>) -> Vec<(Range<usize>, [Step; 1], F)> {
    const WWW: &str = "www.";
    let (text, mut found) = (&view.texts[example], Vec::new());
    let around =
        |token: Token| token.matches(text).find(|whole| whole.start <= span.start && span.end <= whole.end);
    if let Some(whole) = around(Token::Quantity) {
        for (token, nth) in [(Token::Number(Mark::Point), 1), (Token::Run(Class::Letter), -1)] {
            if token.nth(&text[whole.clone()], nth) == Some(span.start - whole.start..span.end - whole.start)
            {
                found.push((
                    whole.clone(),
                    [Step::Select(Selector::Match { token, nth })],
                    F::PartOfQuantity,
                ));
            }
        }
    }
    if let Some(whole) = around(Token::Host).filter(|whole| whole.end == span.end) {
        let feature = match &text[whole.start..span.start] {
            WWW => Some(F::WithoutWww),
            "" if view.texts.iter().any(|text| text.contains(WWW)) => Some(F::WithoutWwwUnseen),
            _ => None,
        };
        found.extend(
            feature.map(|feature| (whole, [Step::replace(Token::Keyword(WWW.to_owned()), "")], feature)),
        );
    }
    found
}

/// The word that the span starts or ends, with the span's length in it, negative from its end.
fn word_around(text: &str, span: &Range<usize>, cuts: [bool; 2]) -> Option<(Range<usize>, i32)> {
    let length = Some(char_count(&text[span.clone()])).filter(|length| *length <= LONGEST_AFFIX)? as i32;
    let class = Class::of(char_before(text, span.end)?);
    match cuts {
        [false, true] => Some((span.start..class.run_end(text, span.end), length)),
        [true, false] => Some((class.run_start(text, span.start)..span.end, -length)),
        // A middle initial is its own first letter.
        [false, false] if length == 1 && class == Class::Letter => Some((span.clone(), 1)),
        _ => None,
    }
}

/// The step that pads to the run of one character before or after this stretch of the result.
fn padding(output: &str, wanted: &Range<usize>) -> Option<Step> {
    let sides =
        [(false, output[..wanted.start].chars().next_back()), (true, output[wanted.end..].chars().next())];
    sides.into_iter().find_map(|(after, with)| {
        let with = with.filter(|c| *c == '0' || !Class::Alnum.has(*c))?;
        let rest = if after {
            output[wanted.end..].trim_start_matches(with)
        } else {
            output[..wanted.start].trim_end_matches(with)
        };
        let added =
            (if after { output.len() - wanted.end } else { wanted.start } - rest.len()) / with.len_utf8();
        let is_padding = added > 1 || (with == '0' && !after) || (with == ' ' && rest.is_empty());
        let width = u16::try_from(added + char_count(&output[wanted.clone()])).ok()?;
        is_padding.then_some(Step::Pad { width, with, after })
    })
}

/// The parts of the input that stand in the result in any letter case, and are not mere chance.
fn shared_spans(input: &str, output: &str, folded_output: &str) -> BTreeMap<(usize, usize), Shared> {
    let folded = fold(input);
    let (a, b) = (folded.as_bytes(), folded_output.as_bytes());
    let mut spans = BTreeMap::new();
    for (i, c) in folded.char_indices() {
        for (j, _) in folded_output.match_indices(c) {
            if i > 0 && j > 0 && char_before(&folded, i) == char_before(folded_output, j) {
                continue;
            }
            let common = a[i..].iter().zip(&b[j..]).take_while(|(x, y)| x == y).count();
            let length = folded.floor_char_boundary(i + common) - i;
            if length > 2
                || is_atom_edge(input, i)
                || is_atom_edge(input, i + length)
                || is_atom_edge(output, j)
            {
                add_stretch(input, output, i..i + length, j, &mut spans);
            }
        }
    }
    spans
}

/// Adds the parts of one longest common stretch, which starts at `output_start` in the result.
fn add_stretch(
    input: &str,
    output: &str,
    stretch: Range<usize>,
    output_start: usize,
    spans: &mut BTreeMap<(usize, usize), Shared>,
) {
    let moved = |at: usize| at - stretch.start + output_start;
    let core = trim_range(input, stretch.clone());
    let is_cut = |at: &usize| {
        let is_after_initial = *at == core.start + 1 && is_atom_edge(input, core.start);
        input.is_char_boundary(*at)
            && (is_atom_edge(input, *at)
                || is_atom_edge(output, moved(*at))
                || *at == core.start
                || *at == core.end
                || is_after_initial)
    };
    let few = |mut cuts: Vec<usize>| {
        if cuts.len() > 2 * CUTS_FROM_EACH_END {
            cuts.drain(CUTS_FROM_EACH_END..cuts.len() - CUTS_FROM_EACH_END);
        }
        cuts
    };
    // Spaces and symbols inside the stretch are left to constants, except those at the input's own ends.
    let starts = (stretch.start..stretch.end)
        .filter(is_cut)
        .filter(|at| *at == core.start || *at == 0 || Class::Alnum.is_at(input, *at));
    let ends = (stretch.start + 1..=stretch.end)
        .filter(is_cut)
        .filter(|at| *at == core.end || *at == input.len() || Class::Alnum.is_before(input, *at));
    let (starts, ends) = (few(starts.collect()), few(ends.collect()));
    for (&start, &end) in starts
        .iter()
        .flat_map(|start| ends.iter().map(move |end| (start, end)))
        .filter(|(start, end)| start < end)
    {
        let (part, wanted) = (&input[start..end], moved(start)..moved(end));
        let clean = [
            is_atom_edge(input, start),
            is_atom_edge(input, end),
            is_atom_edge(output, wanted.start),
            is_atom_edge(output, wanted.end),
        ];
        let count = clean.iter().filter(|is| **is).count();
        let is_worth = if part.contains(|c| Class::Alnum.has(c)) {
            count >= 2 || (count == 1 && (clean[0] || part.len() > 2))
        } else {
            !part.trim().is_empty()
                && (wanted.len() == output.len() || !part.is_ascii() || start == 0 || part == "$")
        };
        if !is_worth {
            continue;
        }
        let shared: &mut Shared =
            spans.entry((start, end)).or_insert_with(|| Shared { promise: f32::MIN, ..Shared::default() });
        let is_longest = start <= core.start && end >= core.end;
        let promise = libm::logf(part.len() as f32) + count as f32 - 2.5
            + if clean[0] { 0.6 } else { 0.0 }
            + if is_longest { 0.8 } else { 0.0 };
        shared.promise = shared.promise.max(promise);
        shared.is_longest |= is_longest;
        if shared.outputs.len() < 3
            && shared.outputs.iter().all(|known| output[known.clone()] != output[wanted.clone()])
        {
            shared.outputs.push(wanted);
        }
    }
}
