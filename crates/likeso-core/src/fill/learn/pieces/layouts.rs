//! Finds the layouts in which a result spells a moment.

use std::ops::Range;

use super::date_habits::Habits;
use crate::fill::learn::features::{F, cost};
use crate::fill::learn::rows::Budget;
use crate::rank::Features;
use crate::text::date::{Field, Moment, NameList, Names, Part};
use crate::text::{Case, Class, Entry, Token, is_atom_edge};

const LONGEST_GAP: usize = 5;
const MOST_STEPS: usize = 1500;
const MOST_LAYOUTS: usize = 120;
const HALVES: [(&str, &str); 6] =
    [("AM", "PM"), ("am", "pm"), ("a.m.", "p.m."), ("A.M.", "P.M."), ("a", "p"), ("A", "P")];
const NUMBERS: [(Field, &[u8]); 18] = [
    (Field::Year, &[4]),
    (Field::Month, &[2, 1]),
    (Field::Day, &[2, 1]),
    (Field::Hour, &[2, 1]),
    (Field::Hour12, &[2, 1]),
    (Field::Minute, &[2, 1]),
    (Field::Second, &[2, 1]),
    (Field::ShortYear, &[2]),
    (Field::Millisecond, &[3]),
    (Field::Quarter, &[1]),
    (Field::IsoWeek, &[2, 1]),
    (Field::IsoYear, &[4]),
    (Field::DayOfYear, &[3, 1]),
    (Field::Weekday, &[1]),
    (Field::UnixSeconds, &[1]),
    (Field::UnixMilliseconds, &[1]),
    (Field::TotalMinutes, &[1]),
    (Field::TotalSeconds, &[1]),
];

/// A layout that gives a stretch of the result.
#[derive(Debug)]
pub struct Layout {
    pub parts: Vec<Part>,
    pub span: Range<usize>,
    pub features: Features,
}

/// What a part shows, whatever its spelling. A layout shows each thing once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Year,
    Month,
    Day,
    Weekday,
    Hour,
    Minute,
    Second,
    Half,
    Other(Field),
}

fn unit(part: &Part) -> Option<Unit> {
    Some(match part {
        Part::Number(Field::Year | Field::ShortYear | Field::IsoYear, _) => Unit::Year,
        Part::Number(Field::Month, _) => Unit::Month,
        Part::Number(Field::Day, _) | Part::OrdinalDay => Unit::Day,
        Part::Number(Field::Hour | Field::Hour12, _) => Unit::Hour,
        Part::Number(Field::Minute, _) => Unit::Minute,
        Part::Number(Field::Second, _) => Unit::Second,
        Part::Number(field, _) => Unit::Other(*field),
        Part::Name(names, _) => {
            if names.are_months() {
                Unit::Month
            } else {
                Unit::Weekday
            }
        }
        Part::Half(..) => Unit::Half,
        Part::Text(_) | Part::Later(_) => return None,
    })
}

/// The layouts of the moment in the result, most promising first. With a `width`, each shows a range
/// from the moment to so many seconds later.
pub fn of(moment: Moment, width: Option<i32>, output: &str, habits: Habits, budget: &Budget) -> Vec<Layout> {
    let later = width.and_then(|width| Some((width, spellings(moment.later(width.into())?, output, habits))));
    let first = spellings(moment, output, habits);
    let mut search = Search {
        output,
        first: &first,
        later: later.as_ref(),
        parts: Vec::new(),
        start: 0,
        steps: 0,
        found: Vec::new(),
    };
    for start in (0..output.len()).filter(|at| Class::Alnum.is_at(output, *at) && is_atom_edge(output, *at)) {
        (search.start, search.steps) = (start, search.steps / 2);
        search.field(start);
    }
    budget.spend(search.found.len());
    let is_wanted = |parts: &[Part]| {
        let mut ends = parts.split(|part| matches!(part, Part::Later(_)));
        let clock = |end: Option<&[Part]>| {
            let units = end.into_iter().flatten().filter_map(unit);
            units.filter(|unit| matches!(unit, Unit::Hour | Unit::Minute | Unit::Second)).collect::<Vec<_>>()
        };
        width.is_none()
            || Some(clock(ends.next())).filter(|first| !first.is_empty()) == Some(clock(ends.next()))
    };
    let layouts = search.found.into_iter().filter(|(parts, _)| is_wanted(parts));
    let mut layouts: Vec<(f32, Layout)> = layouts
        .map(|(parts, span)| {
            let features = features(&parts, moment, habits, &output[..span.start]);
            let fields = parts.iter().filter_map(unit).count();
            (
                cost(&features) - 1.2 * fields as f32 - 0.1 * span.len() as f32,
                Layout { parts, span, features },
            )
        })
        .collect();
    layouts.sort_by(|a, b| a.0.total_cmp(&b.0));
    layouts
        .into_iter()
        .enumerate()
        .filter(|(rank, (_, layout))| *rank < MOST_LAYOUTS || layout.parts.len() == 1)
        .map(|(_, (_, layout))| layout)
        .collect()
}

/// The parts whose text for this moment occurs in the result.
fn spellings(moment: Moment, output: &str, habits: Habits) -> Vec<(Part, String)> {
    let numbers =
        NUMBERS.iter().flat_map(|(field, widths)| widths.iter().map(|width| Part::Number(*field, *width)));
    let halves = HALVES.map(|(before, after)| Part::Half(before.to_owned(), after.to_owned()));
    let has_names = Token::Run(Class::Letter).matches(output).any(|word| {
        let entry = Entry::of(&output[word]);
        entry.month().or(entry.weekday()).is_some()
    });
    let cases = [None, Some(Case::Upper), Some(Case::Lower), Some(Case::Sentence)];
    let names = Names::all()
        .take(if has_names { usize::MAX } else { 0 })
        .flat_map(|names| cases.map(|case| Part::Name(names, case)));
    let mut found: Vec<(Part, String)> = Vec::new();
    let mut text = String::new();
    for part in numbers.chain([Part::OrdinalDay]).chain(halves).chain(names) {
        text.clear();
        if part.push(&moment, &mut text).is_none() || !output.contains(&text) {
            continue;
        }
        if let Part::Name(names, case) = &part {
            // Of the languages that share a name, a few will do, and English alone if it is among them.
            // One that writes the name in this letter case rules out those that do not.
            let twins = || {
                found.iter().filter_map(|(known, spelled)| {
                    let Part::Name(other, case) = known else { return None };
                    (*spelled == text).then_some((other, case))
                })
            };
            let is_twin = |(other, other_case): (&Names, &Option<Case>)| {
                other.words() == names.words()
                    || (other_case.is_none() && case.is_some())
                    || (other.language() == "en" && names.language() != "en")
            };
            let is_own =
                habits.language == Some(names.language()) && twins().all(|(other, _)| other != names);
            if (!is_own && (twins().any(is_twin) || twins().count() >= 4))
                || Token::Keyword(text.clone()).nth(output, 1).is_none()
            {
                continue;
            }
        }
        found.push((part, text.clone()));
    }
    found
}

struct Search<'a> {
    output: &'a str,
    first: &'a [(Part, String)],
    later: Option<&'a (i32, Vec<(Part, String)>)>,
    parts: Vec<Part>,
    start: usize,
    steps: usize,
    found: Vec<(Vec<Part>, Range<usize>)>,
}

impl Search<'_> {
    /// Tries each part at this offset.
    fn field(&mut self, at: usize) {
        let turn = self.parts.iter().position(|part| matches!(part, Part::Later(_)));
        let options = match (turn, self.later) {
            (Some(_), Some((_, later))) => &later[..],
            _ => self.first,
        };
        for (part, text) in options.iter().filter(|(_, text)| self.output[at..].starts_with(text)) {
            let (before, now) = self.parts.split_at(turn.unwrap_or(0));
            let is_repeat = now.iter().any(|known| unit(known) == unit(part));
            // A range's two ends are spelled alike.
            let is_unlike = before.iter().any(|known| unit(known) == unit(part) && known != part);
            // A lone a or p is a half of the day only right after its time.
            let is_stray = matches!(part, Part::Half(..))
                && text.len() == 1
                && !matches!(self.parts.last(), Some(Part::Number(..)));
            if is_repeat || is_unlike || is_stray || self.steps >= MOST_STEPS {
                continue;
            }
            self.steps += 1;
            let end = at + text.len();
            self.parts.push(part.clone());
            if is_atom_edge(self.output, end) {
                self.found.push((self.parts.clone(), self.start..end));
            }
            self.gap(end, turn.is_none());
            self.parts.pop();
        }
    }

    /// Tries each short text without digits between one part and the next.
    fn gap(&mut self, at: usize, may_turn: bool) {
        let limit = Class::NonDigit.run_end(self.output, at).min(at + LONGEST_GAP);
        let is_cut = |end: &usize| {
            *end == at
                || (self.output.is_char_boundary(*end)
                    && is_atom_edge(self.output, at)
                    && is_atom_edge(self.output, *end))
        };
        // A lone letter is a marker such as T or W. Any other is more likely to be data.
        let is_marker = |end: &usize| {
            let word = self.output[at..*end].trim_matches(|c| Class::NonAlnum.has(c));
            word.len() != 1 || "TWQZhms".contains(word)
        };
        for end in (at..=limit).filter(is_cut).filter(is_marker).collect::<Vec<_>>() {
            let length = self.parts.len();
            self.parts.extend((end > at).then(|| Part::Text(self.output[at..end].to_owned())));
            self.field(end);
            if let Some((width, _)) = self.later.filter(|_| {
                let is_joint = !matches!(&self.output[at..end], "" | "." | "," | ":");
                may_turn && is_joint && self.parts.iter().any(|part| unit(part) == Some(Unit::Hour))
            }) {
                self.parts.push(Part::Later(*width));
                self.field(end);
            }
            self.parts.truncate(length);
        }
    }
}

/// `before` is the result's text before the layout.
fn features(parts: &[Part], moment: Moment, input: Habits, before: &str) -> Features {
    let mut features = Features::default();
    let is_range = parts.iter().any(|part| matches!(part, Part::Later(_)));
    let parts = parts.split(|part| matches!(part, Part::Later(_))).next().unwrap_or(parts);
    let units: Vec<Unit> = parts.iter().filter_map(unit).collect();
    let width = |wanted: Field| {
        parts.iter().find_map(|part| {
            if let Part::Number(field, width) = part { (*field == wanted).then_some(*width) } else { None }
        })
    };
    let is_big = |field: Field| field.of(&moment).is_some_and(|value| value >= 10);
    let is_number = |index: usize| matches!(parts.get(index), Some(Part::Number(..)));
    for (index, part) in parts.iter().enumerate() {
        let is_after = |letters: &[char]| {
            matches!(parts.get(index.wrapping_sub(1)), Some(Part::Text(text)) if text.ends_with(letters))
                || (index == 0 && before.ends_with(letters))
        };
        match part {
            Part::Text(text) => features.flag(
                F::DateWord,
                text.contains(|c| Class::Letter.has(c)) && !text.ends_with(['T', 'W', 'Q']),
            ),
            Part::Name(names, _) => {
                features.flag(F::NameLikeInput, input.language == Some(names.language()));
                features.flag(F::ShortNameUnseen, is_short_for_nothing(*names, moment));
                features.add(if names.language() == "en" { F::DateName } else { F::DateForeignName }, 1.0)
            }
            Part::Number(Field::Quarter, _) if is_after(&['Q', 'q']) => {}
            Part::Number(Field::IsoWeek, _) if is_after(&['W', 'w']) => {}
            Part::Number(Field::IsoYear, _) if width(Field::IsoWeek).is_some() => {
                features.add(F::DateName, 1.0)
            }
            Part::Number(field, _) => {
                let is_rare = matches!(unit(part), Some(Unit::Other(_)))
                    && !matches!(field, Field::Millisecond | Field::UnixSeconds);
                features
                    .add(F::DateRareField, f32::from(is_rare) + 2.0 * f32::from(*field == Field::IsoYear));
            }
            _ => {}
        }
        let is_packed = is_number(index + 1) || is_number(index.wrapping_sub(1));
        features.flag(F::DatePackedUnpadded, matches!(part, Part::Number(_, 1)) && is_packed);
    }
    features.add(F::DateField, units.len() as f32);
    features.flag(F::DateOneNumber, matches!(parts, [Part::Number(..)]) && !before.ends_with(['Q', 'W']));
    features.add(F::DateOddOrder, odd_neighbours(&units) as f32);

    let (day, month) = (width(Field::Day), width(Field::Month));
    features.flag(F::DateMixedPadding, day.zip(month).is_some_and(|(day, month)| day != month));
    features.flag(
        F::DateIsoUnpadded,
        units.starts_with(&[Unit::Year, Unit::Month])
            && (month == Some(1) || (month.is_some() && day == Some(1))),
    );
    let hour = [Field::Hour, Field::Hour12].into_iter().find(|field| width(*field).is_some());
    let is_iso = units.starts_with(&[Unit::Year, Unit::Month]);
    // Where the example leaves the padding open, the rest of the layout and the input's habits are hints.
    let open = [Field::Day, Field::Month, Field::IsoWeek]
        .into_iter()
        .filter(|field| is_big(*field))
        .filter_map(width)
        .max();
    if let Some(is_padded) = open.map(|width| width == 2) {
        features.flag(F::DatePaddedUnseen, is_padded);
        features
            .flag(F::DayPaddedByName, is_padded && parts.iter().any(|part| matches!(part, Part::Name(..))));
        features.flag(
            F::DatePaddedDashes,
            is_padded
                && parts.iter().any(|part| matches!(part, Part::Text(text) if text == "-" || text == ".")),
        );
        input.date.into_iter().for_each(|pads| {
            features.add(if pads == is_padded { F::PadsLikeInput } else { F::PadsUnlikeInput }, 1.0)
        });
    }
    if let Some(is_padded) = hour.filter(|hour| is_big(*hour)).map(|hour| width(hour) == Some(2)) {
        let hints = [
            (F::HourPaddedUnseen, true),
            (F::HourPaddedWithSeconds, units.contains(&Unit::Second)),
            (F::HourPaddedWithDate, day == Some(2)),
            (F::HourPaddedWithIso, is_iso),
            (F::Hour12Padded, hour == Some(Field::Hour12)),
            (F::HourPaddedInRange, is_range),
            (F::HourPaddedFrom12, input.has_halves),
        ];
        hints.into_iter().for_each(|(feature, holds)| features.flag(feature, holds && is_padded));
        input.hour.into_iter().for_each(|pads| {
            features.add(if pads == is_padded { F::HourPadsLikeInput } else { F::HourPadsUnlikeInput }, 1.0)
        });
    }
    for field in [Field::Minute, Field::Second] {
        features.flag(
            if units.len() > 1 { F::MinuteUnpadded } else { F::LoneMinuteUnpadded },
            width(field) == Some(1),
        );
    }
    features.flag(F::HourClash, units.contains(&Unit::Half) != (hour == Some(Field::Hour12)));
    features
}

/// How many pairs of units follow each other as they seldom do.
fn odd_neighbours(units: &[Unit]) -> usize {
    use Unit::{Day, Half, Hour, Minute, Month, Other, Second, Weekday, Year};
    let is_usual = |pair: &&[Unit]| {
        matches!(
            pair,
            [Year, Month]
                | [Month, Day]
                | [Day, Month]
                | [Month | Day, Year]
                | [Weekday, Day | Month | Year]
                | [Year | Day | Month | Weekday, Hour | Weekday]
                | [Hour, Minute | Half]
                | [Minute, Second | Half]
                | [Second, Half | Other(Field::Millisecond)]
                | [Minute | Second | Half, Day | Month | Year | Weekday]
                | [Year | Weekday, Other(Field::Quarter | Field::IsoWeek | Field::DayOfYear)]
                | [Other(Field::Quarter | Field::IsoWeek), Year | Other(Field::Weekday)]
                | [Other(Field::TotalMinutes), Second]
        )
    };
    units.windows(2).filter(|pair| !is_usual(pair)).count()
}

/// Whether these are short names, and this moment's is no shorter than its full one, as with May.
fn is_short_for_nothing(names: Names, moment: Moment) -> bool {
    let name = |names: Names| names.words().get(moment.month? as usize - 1).copied();
    let is_full = |full: &Names| full.language() == names.language() && full.list() == NameList::Month;
    names.list() == NameList::MonthShort && Names::all().find(is_full).and_then(name) == name(names)
}
