//! Proposes the moves that lead from a value's start to its end.

use std::ops::Range;

use super::features::F;
use super::moves::{Target, Way, counts, delimiters_after, symbol_text};
use crate::counts::ln;
use crate::extract::language::{Mark, Move};
use crate::extract::look::{indent, is_wordy, skeleton, spelled};
use crate::extract::run::scan::PUNCTUATION;
use crate::rank::Features;

impl Target<'_> {
    /// The moves from the value's start to its end, or to the blanks after it.
    pub fn ends(&self) -> Vec<Way<Move>> {
        let (line, Range { start, end }) = (self.line, self.value.clone());
        let (value, after) = (&line[start..end], &line[end..]);
        let goal = end..=end + indent(after);
        let mut ways =
            vec![(Move::LineEnd, Features::of(F::EndLine)), (Move::Closing, Features::of(F::EndClosing))];
        let mut add = |mark: Mark, by_start: bool, feature: F| {
            for nth in counts(&mark, line, start, &goal, by_start) {
                let mut features = Features::of(feature).with(F::EndCount, ln(nth.unsigned_abs() as usize));
                features.flag(F::EndFromEnd, nth < 0);
                if by_start && nth == 1 {
                    ways.push((Move::Until(mark.clone()), features.clone()));
                }
                features.flag(F::EndRequired, by_start);
                ways.push((
                    if by_start { Move::To(mark.clone(), nth) } else { Move::Past(mark.clone(), nth) },
                    features,
                ));
            }
        };
        for (mark, feature) in [
            (Mark::Word, F::EndWord),
            (Mark::Cell, F::EndCell),
            (Mark::Digits, F::EndDigits),
            (Mark::Number, F::EndNumber),
            (Mark::Letters, F::EndLetters),
            (Mark::Capital, F::EndCapital),
        ] {
            add(mark.clone(), false, feature);
            if mark != Mark::Cell {
                add(mark, true, if feature == F::EndWord { F::EndLike } else { feature });
            }
        }
        add(Mark::Key, true, F::EndKey);
        let next = after.trim_ascii_start();
        if let Some(word) = next.split_ascii_whitespace().next().filter(|word| !word.bytes().all(is_wordy)) {
            add(Mark::Like(spelled(skeleton(word))), true, F::EndLike);
        }
        delimiters_after(after).into_iter().for_each(|text| add(Mark::Text(text), true, F::EndSymbol));
        if let Some(word) = Mark::Letters.next(next, 0).filter(|word| word.start < 4 && word.len() > 1) {
            add(Mark::Text(next[..word.end].to_owned()), true, F::EndText);
        }
        if let Some(symbol) = symbol_text(value.bytes().next_back()) {
            add(Mark::Text(symbol), false, F::EndOwnText);
        }
        let mut symbols: Vec<u8> = value.bytes().filter(|byte| !is_wordy(*byte)).collect();
        symbols.sort_unstable();
        symbols.dedup();
        ways.push((Move::Over(spelled(symbols.into_iter())), Features::of(F::EndOver)));
        ways.extend(
            symbol_text(after.bytes().next()).map(|symbol| (Move::Stop(symbol), Features::of(F::EndStop))),
        );
        let punctuation = PUNCTUATION.chars().filter(|symbol| !value.contains(*symbol)).collect();
        ways.push((Move::Stop(punctuation), Features::of(F::EndPunctuation)));
        ways.push((Move::Until(Mark::Key), Features::of(F::EndKey).with(F::EndRequired, 2.0)));
        ways.extend(self.column_ends(*goal.end()));
        ways.retain(|(step, _)| step.from(line, start).is_some_and(|at| goal.contains(&at)));
        ways
    }

    fn column_ends(&self, next_word: usize) -> Vec<Way<Move>> {
        let mut columns = vec![(self.column(next_word), 0.0), (self.column(self.value.end), 0.0)];
        columns.extend(self.between_gutters().map(|(_, right)| (right, 1.0)));
        columns.dedup_by_key(|(column, _)| *column);
        let both = |(column, by_gutter): (u32, f32)| {
            [(Move::Column(column), F::EndColumn), (Move::WordsBefore(column), F::EndWordsBefore)]
                .map(|(step, feature)| (step, Features::of(feature).with(F::GutterColumns, by_gutter)))
        };
        columns.into_iter().flat_map(both).collect()
    }
}
