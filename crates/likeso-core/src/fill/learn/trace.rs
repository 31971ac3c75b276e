//! Features of what a path reads and writes in an example (section 2.2 of the paper).

use std::ops::Range;

use super::features::F;
use super::rows::{Goal, Rows, fold, members};
use crate::fill::language::{Source, Value};
use crate::rank::Features;
use crate::text::{Class, Entry, Token, atoms, is_atom_edge};

/// The part of a cell that a piece takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Read {
    column: usize,
    range: Range<usize>,
    /// Whether the piece writes just that text. Two pieces of a date both read all of it.
    is_copy: bool,
}

pub struct Tracer<'a> {
    cells: &'a [&'a str],
    columns: &'a [usize],
    output: &'a str,
}

impl<'a> Tracer<'a> {
    pub fn new(rows: &'a Rows, example: usize) -> Tracer<'a> {
        Tracer { cells: &rows.cells[example], columns: &rows.columns, output: rows.outputs[example] }
    }

    pub fn read(&self, value: &Value) -> Option<Read> {
        let column = match value.from {
            Source::Column(column) => column,
            Source::Item => 0,
            _ => return None,
        };
        let (range, is_copy) = value.part_of(self.cells[column])?;
        Some(Read { column, range, is_copy })
    }

    /// The features of a piece that reads `read` and writes `written`, after pieces that read
    /// `earlier`, latest first, each with the offset at which it stopped writing.
    pub fn step<'r>(
        &self,
        read: Option<&Read>,
        written: Range<usize>,
        follows_value: bool,
        earlier: impl Iterator<Item = (&'r Read, usize)>,
    ) -> Features {
        let mut features = Features::default();
        features.flag(F::CutsOutput, follows_value && !is_atom_edge(self.output, written.start));
        let (is_decimal, cuts_digits) =
            (|at| is_in_decimal(self.output, at), |at| is_in_digits(self.output, at));
        features
            .add(F::SplitsDecimal, f32::from(is_decimal(written.start)) + f32::from(is_decimal(written.end)));
        let Some(read) = read else { return features };
        let is_few = read.is_copy && written.len() <= 2;
        features.flag(F::CopiesDigits, is_few && (cuts_digits(written.start) || cuts_digits(written.end)));
        for (index, (other, stopped)) in
            earlier.enumerate().filter(|(_, (other, _))| other.column == read.column).take(8)
        {
            let overlaps = other.range.start < read.range.end && read.range.start < other.range.end;
            if overlaps && other.is_copy && read.is_copy {
                features.add(if other == read { F::Repeat } else { F::Overlap }, 1.0);
            } else if overlaps {
                features.add(F::Overlap, 0.25);
            } else if index == 0 && other.range.end <= read.range.start {
                let skipped = &self.cells[read.column][other.range.end..read.range.start];
                features.flag(F::Abuts, skipped.is_empty());
                features.flag(F::Adjacent, !skipped.contains(|c| Class::Alnum.has(c)));
                features.flag(
                    F::Rejoined,
                    other.is_copy && read.is_copy && *skipped == self.output[stopped..written.start],
                );
            } else if index == 0 {
                features.add(F::Reordered, 1.0);
            }
        }
        features
    }

    /// The features of how much of the searched columns' letters and digits a whole path reads.
    pub fn coverage(&self, reads: &[&Read]) -> Features {
        let size = |text: &str| text.chars().filter(|c| Class::Alnum.has(*c)).count();
        let total: usize = self.columns.iter().map(|column| size(self.cells[*column])).sum();
        let read: usize = reads.iter().map(|read| size(&self.cells[read.column][read.range.clone()])).sum();
        let mut features =
            Features::default().with(F::Unread, 1.0 - (read as f32 / total.max(1) as f32).min(1.0));
        features.flag(F::ReadsAll, read == total && reads.len() > 1);
        features
    }
}

fn is_in_digits(text: &str, at: usize) -> bool {
    Class::Digit.is_before(text, at) && Class::Digit.is_at(text, at)
}

/// Whether the offset is beside the point of a result that is one decimal number.
fn is_in_decimal(output: &str, at: usize) -> bool {
    (output[at..].starts_with('.') || output[..at].ends_with('.')) && output.parse::<f64>().is_ok()
}

/// Gives the features of any stretch of an example's result as a constant.
pub struct Constants<'a> {
    output: &'a str,
    atoms: Vec<Atom>,
    /// Constants that several examples share are less likely to be chance, and so are their traces in the inputs.
    discount: f32,
}

struct Atom {
    range: Range<usize>,
    class: Class,
    in_input: bool,
    in_most_inputs: bool,
    /// Whether it is the start of a word or a part of a number there.
    is_fragment: bool,
    /// Whether it is the name of a month or a weekday.
    names_date: bool,
}

impl<'a> Constants<'a> {
    pub fn new(rows: &Rows<'a>, goal: Goal) -> Constants<'a> {
        let output = rows.outputs[goal.anchor()];
        let inputs: Vec<String> = rows
            .cells
            .iter()
            .map(|cells| fold(&rows.columns.iter().map(|c| cells[*c]).collect::<Vec<_>>().join("\t")))
            .collect();
        let atoms = atoms(output).map(|range| {
            let class = Class::of(output[range.clone()].chars().next().unwrap_or(' '));
            let word = Token::Keyword(fold(&output[range.clone()]));
            let holds = |row: usize| word.nth(&inputs[row], 1).is_some();
            // What one of the examples lacks in its input cannot have been copied.
            let in_input = matches!(class, Class::Letter | Class::Digit) && members(goal.fit).all(holds);
            let text = fold(&output[range.clone()]);
            let is_fragment =
                !in_input && members(goal.fit).all(|row| is_fragment(&text, class, &inputs[row]));
            let entry = Entry::of(&text);
            Atom {
                names_date: text.len() > 2 && entry.month().or(entry.weekday()).is_some(),
                range,
                class,
                is_fragment,
                in_input,
                in_most_inputs: in_input && rows.share(rows.mask(holds)) > 0.8,
            }
        });
        let discount = if goal.fit.count_ones() > 1 { 0.5 } else { 1.0 };
        Constants { output, atoms: atoms.collect(), discount }
    }

    pub fn features(&self, span: Range<usize>) -> Features {
        let first = self.atoms.partition_point(|atom| atom.range.end <= span.start);
        let (mut prefixes, mut digits, mut dates) = (0.0, 0.0, 0.0);
        let [mut letters, mut words, mut numbers, mut symbols, mut copied, mut copied_chars, mut common] =
            [0.0f32; 7];
        for atom in self.atoms[first..].iter().take_while(|atom| atom.range.start < span.end) {
            let length = (atom.range.end.min(span.end) - atom.range.start.max(span.start)) as f32;
            match atom.class {
                Class::Letter => (letters, words) = (letters + length, words + 1.0),
                Class::Digit => (letters, numbers) = (letters + length, numbers + 1.0),
                _ => symbols += 1.0,
            }
            prefixes += f32::from(atom.is_fragment && atom.class == Class::Letter);
            let is_in_number = atom.is_fragment && atom.class == Class::Digit;
            // Most numbers hold any one digit.
            digits += f32::from(is_in_number) * if length > 1.0 { length.min(4.0).sqrt() } else { 0.6 };
            dates += f32::from(atom.names_date);
            copied += f32::from(atom.in_input);
            copied_chars += if atom.in_input && !atom.in_most_inputs { length } else { 0.0 };
            common += f32::from(atom.in_most_inputs);
        }
        let cuts =
            [span.start, span.end].into_iter().filter(|at| !is_atom_edge(self.output, *at)).count() as f32;
        let scaled = [
            (F::ConstantLetters, letters),
            (F::ConstantWords, words),
            (F::ConstantNumbers, numbers),
            (F::ConstantSymbols, symbols),
            (F::ConstantNamesDate, dates),
            (F::ConstantCutsOutput, cuts),
            (F::OnlyConstant, f32::from(span.len() == self.output.len())),
        ];
        let from_input = [
            (F::ConstantInInput, copied),
            (F::ConstantIsPrefix, prefixes / self.discount),
            (F::ConstantDigitsInInput, digits),
            (F::ConstantInInputChars, copied_chars / self.discount),
            (F::ConstantInAllInputs, common),
        ];
        let all =
            scaled.into_iter().map(|(feature, value)| (feature, value * self.discount)).chain(from_input);
        all.fold(Features::of(F::Constant), |features, (feature, value)| features.with(feature, value))
    }
}

/// Whether the text begins a word of the input, or stands in one of its numbers.
fn is_fragment(text: &str, class: Class, input: &str) -> bool {
    match class {
        Class::Letter => input.match_indices(text).any(|(at, _)| !Class::Letter.is_before(input, at)),
        Class::Digit => {
            let is_year = text.len() == 4 && Token::Keyword(text[2..].to_owned()).nth(input, 1).is_some();
            is_year
                || input.contains(
                    Some(text.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or(text),
                )
        }
        _ => false,
    }
}
