//! Features of a behaviour's results (section 2.3 of the paper).

use std::collections::BTreeSet;
use std::ops::Range;

use super::content::Content;
use super::features::F;
use super::rows::{Mask, Results, Rows, members};
use crate::rank::Features;
use crate::text::number::is_currency;
use crate::text::{Class, Token, char_after, char_before, shape};

/// What a glance at a result tells.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Look {
    shape: u64,
    outline: u64,
    length: usize,
    /// Whether it has capitals, small letters, a word that starts small, and a word in capitals.
    case: [bool; 4],
    ends: [Option<Class>; 2],
    /// The ASCII symbols in it.
    symbols: u128,
    /// How many digits follow its last point, if that stands between digits.
    decimals: usize,
    /// The most digits that one of its amounts has before the point.
    whole_digits: usize,
    is_unbalanced: bool,
    has_stray_space: bool,
    has_doubled_symbol: bool,
}

impl Look {
    fn of(text: &str) -> Look {
        let (mut case, mut symbols, mut depth, mut quotes) = ([false; 4], 0u128, 0i32, 0);
        let (mut is_unbalanced, mut has_stray_space, mut has_doubled_symbol, mut last) =
            (false, false, false, ' ');
        for c in text.chars() {
            match Class::of(c) {
                Class::Letter if c.is_uppercase() => {
                    (case[0], case[3]) = (true, case[3] || last.is_uppercase())
                }
                Class::Letter => (case[1], case[2]) = (true, case[2] || last == ' '),
                Class::Space => has_stray_space |= last == ' ',
                Class::Symbol => {
                    symbols |= 1 << (c as u32).min(127);
                    depth += i32::from("([{<".contains(c)) - i32::from(")]}>".contains(c));
                    quotes += i32::from(c == '"');
                    is_unbalanced |= depth < 0;
                    has_doubled_symbol |=
                        c == last || matches!((last, c), ('(', ')') | ('[', ']') | (' ', ','));
                }
                _ => {}
            }
            last = c;
        }
        Look {
            shape: shape::key(text),
            outline: shape::outline_key(text),
            length: text.chars().count(),
            case,
            ends: [char_after(text, 0).map(Class::of), char_before(text, text.len()).map(Class::of)],
            symbols,
            decimals: decimals(text),
            whole_digits: whole_digits(text),
            is_unbalanced: is_unbalanced || depth != 0 || quotes % 2 == 1,
            has_stray_space: has_stray_space || text.ends_with(' '),
            has_doubled_symbol,
        }
    }

    fn has_letters(&self) -> bool {
        self.case[0] || self.case[1]
    }
}

fn decimals(text: &str) -> usize {
    let point = text.rfind('.').filter(|point| Class::Digit.is_before(text, *point));
    point.map_or(0, |point| Class::Digit.run_end(text, point + 1) - point - 1)
}

fn whole_digits(text: &str) -> usize {
    let is_amount = |run: &Range<usize>| {
        text[run.end..].starts_with(['.', ',']) || text[..run.start].ends_with(is_currency)
    };
    Token::Run(Class::Digit).matches(text).filter(is_amount).map(|run| run.len()).max().unwrap_or(0)
}

/// The ways in which results differ from the examples', each as a set of rows.
#[derive(Debug, Default)]
pub struct Oddities {
    pub unfilled: Mask,
    pub empty: Mask,
    pub shape: Mask,
    pub outline: Mask,
    pub width: Mask,
    pub case: Mask,
    /// It has small letters or capitals where no example has any, or lacks those that all have.
    pub case_lost: Mask,
    pub more_decimals: Mask,
    pub fewer_decimals: Mask,
    /// It has an amount of a thousand or more, and the examples have only smaller ones.
    pub thousands: Mask,
    pub ends: Mask,
    pub new_symbol: Mask,
    pub unbalanced: Mask,
    pub stray_space: Mask,
    pub doubled_symbol: Mask,
    /// The mean and the largest log ratio of a result's length to the nearest example's.
    pub length_spread: (f32, f32),
}

/// The text's shape as a token, if few other things have it.
fn telling_shape(text: &str) -> Option<Token> {
    let shape =
        Some(shape::of(text)).filter(|shape| text.len() <= 40 && shape.contains('9') && shape.len() > 1);
    shape.map(Token::Shape)
}

/// The examples' results.
pub struct Shown {
    looks: Vec<Look>,
    /// The rows whose inputs have the shapes of some example's.
    like_inputs: Mask,
    /// The rows whose inputs hold something of the shape of an example's result.
    with_lookalike: Mask,
    content: Content,
}

impl Shown {
    pub fn new(rows: &Rows) -> Shown {
        let keys = |row: usize| {
            rows.columns.iter().map(|column| shape::key(rows.cells[row][*column])).collect::<Vec<_>>()
        };
        let shown: Vec<Vec<u64>> = members(rows.examples()).map(keys).collect();
        let looks = rows.outputs.iter().map(|output| Look::of(output)).collect();
        let kinds: Vec<Token> = rows.outputs.iter().filter_map(|output| telling_shape(output)).collect();
        let has_lookalike = |cell: &str| kinds.iter().any(|kind| kind.nth(cell, 1).is_some());
        let with_lookalike =
            rows.mask(|row| rows.columns.iter().any(|column| has_lookalike(rows.cells[row][*column])));
        Shown {
            looks,
            with_lookalike,
            like_inputs: rows.mask(|row| shown.contains(&keys(row))),
            content: Content::new(rows),
        }
    }

    /// How the results for these rows differ from all the examples'.
    pub fn oddities(&self, rows: &Rows, results: &Results, among: Mask) -> Oddities {
        let mut odd = Oddities { unfilled: among & !results.works, ..Oddities::default() };
        let symbols = self.looks.iter().fold(0, |all, look| all | look.symbols);
        for row in members(among & results.works) {
            let look = Look::of(results.text(row));
            let unlike_all = |same: &dyn Fn(&Look) -> bool| Mask::from(!self.looks.iter().any(same)) << row;
            if look.length == 0 {
                odd.empty |= unlike_all(&|shown| shown.length == 0);
                continue;
            }
            odd.shape |= unlike_all(&|shown| shown.shape == look.shape);
            odd.outline |= unlike_all(&|shown| shown.outline == look.outline);
            odd.width |= unlike_all(&|shown| shown.length == look.length);
            odd.case |=
                unlike_all(&|shown| shown.case == look.case || !shown.has_letters() || !look.has_letters());
            odd.case_lost |= unlike_all(&|shown| {
                shown.case[..2] == look.case[..2] || !shown.has_letters() || !look.has_letters()
            });
            odd.more_decimals |= unlike_all(&|shown| shown.decimals >= look.decimals);
            odd.fewer_decimals |= unlike_all(&|shown| shown.decimals <= look.decimals);
            odd.thousands |=
                unlike_all(&|shown| look.whole_digits < 4 || !(1..4).contains(&shown.whole_digits));
            odd.ends |= unlike_all(&|shown| shown.ends == look.ends);
            odd.new_symbol |= Mask::from(look.symbols & !symbols != 0) << row;
            odd.unbalanced |= unlike_all(&|shown| shown.is_unbalanced || !look.is_unbalanced);
            odd.stray_space |= unlike_all(&|shown| shown.has_stray_space || !look.has_stray_space);
            odd.doubled_symbol |= unlike_all(&|shown| shown.has_doubled_symbol || !look.has_doubled_symbol);
            let ratio = |shown: &Look| {
                (look.length.max(shown.length) + 1) as f32 / (look.length.min(shown.length) + 1) as f32
            };
            let spread = libm::logf(self.looks.iter().map(ratio).fold(f32::MAX, f32::min));
            odd.length_spread =
                (odd.length_spread.0 + spread * rows.weight(row), odd.length_spread.1.max(spread));
        }
        odd
    }

    /// The features that need no descriptor, for a program that reads these columns.
    pub fn features(&self, rows: &Rows, results: &Results, columns: &[usize]) -> Features {
        let among = rows.others() & !rows.blank(columns);
        let odd = self.oddities(rows, results, among);
        let mut features = self.content.features(rows, results, among & results.works);
        let shares = [
            (odd.unfilled, F::Unfilled, Some(F::AnyUnfilled)),
            (odd.empty, F::Empty, Some(F::AnyEmpty)),
            (odd.shape, F::ShapeDiffers, Some(F::AnyShapeDiffers)),
            (odd.case_lost, F::CaseLost, Some(F::AnyCaseLost)),
            (odd.more_decimals, F::DecimalsMore, None),
            (odd.fewer_decimals, F::DecimalsFewer, None),
            (odd.shape & self.like_inputs, F::DiffersOnLikeInput, None),
            ((odd.unfilled | odd.empty) & self.like_inputs, F::UnfilledOnLikeInput, None),
            ((odd.unfilled | odd.empty) & self.with_lookalike, F::UnfilledWithLookalike, None),
            (odd.outline, F::OutlineDiffers, Some(F::AnyOutlineDiffers)),
            (odd.width, F::WidthDiffers, None),
            (odd.case, F::CaseDiffers, None),
            (odd.ends, F::EndsDiffer, Some(F::AnyEndsDiffer)),
            (odd.new_symbol, F::NewSymbol, Some(F::AnyNewSymbol)),
            (odd.unbalanced, F::Unbalanced, Some(F::AnyUnbalanced)),
            (odd.stray_space, F::StraySpace, Some(F::AnyStraySpace)),
            (odd.doubled_symbol, F::DoubledSymbol, None),
        ];
        for (mask, share, any) in shares {
            features.add(share, rows.share(mask));
            any.into_iter().for_each(|any| features.flag(any, mask != 0));
        }
        features.flag(F::AllOneWidth, odd.width | odd.unfilled | odd.empty == 0);
        features.add(F::LengthSpread, odd.length_spread.0);
        features.add(F::MostLengthSpread, odd.length_spread.1);

        let filled = among & results.works;
        let is_input =
            |row: usize| columns.iter().any(|column| rows.cells[row][*column] == results.text(row));
        if !(0..rows.outputs.len()).any(is_input) {
            features.add(F::SameAsInput, rows.share(filled & rows.mask(is_input)));
        }
        features.add(
            F::SameAsExample,
            rows.share(
                filled
                    & rows.mask(|row| {
                        !results.text(row).is_empty() && rows.outputs.contains(&results.text(row))
                    }),
            ),
        );
        let distinct: BTreeSet<&str> = members(filled).map(|row| results.text(row)).collect();
        features.add(F::LessVaried, 1.0 - (distinct.len() + 1) as f32 / (filled.count_ones() + 1) as f32);
        let is_trimmed_input =
            |row: usize| columns.iter().any(|column| rows.cells[row][*column].trim() == results.text(row));
        let unchanged = rows.mask(|row| is_input(row) || is_trimmed_input(row));
        features.flag(
            F::DoesNothing,
            (among | rows.examples()) & !unchanged == 0 && (0..rows.outputs.len()).all(is_input),
        );
        self.repeat_by_kind(rows, &mut features);
        features
    }

    fn repeat_by_kind(&self, rows: &Rows, features: &mut Features) {
        const FOR_NUMBERS: [(F, F); 4] = [
            (F::ShapeDiffers, F::NumberShapeDiffers),
            (F::WidthDiffers, F::NumberWidthDiffers),
            (F::LessVaried, F::NumberLessVaried),
            (F::SameAsInput, F::NumberSameAsInput),
        ];
        const FOR_WORDS: [(F, F); 4] = [
            (F::ShapeDiffers, F::WordsShapeDiffers),
            (F::OutlineDiffers, F::WordsOutlineDiffers),
            (F::LengthSpread, F::WordsLengthSpread),
            (F::AllOneWidth, F::WordsOneWidth),
        ];
        let repeated = match (
            self.looks.iter().any(Look::has_letters),
            rows.outputs.iter().any(|output| output.contains(|c| Class::Digit.has(c))),
        ) {
            (false, true) => FOR_NUMBERS,
            (true, false) => FOR_WORDS,
            _ => return,
        };
        repeated.into_iter().for_each(|(general, special)| features.add(special, features.get(general)));
    }
}
