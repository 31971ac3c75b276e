//! Pieces that read a date or time, perhaps adjust it, and write it anew.

use std::collections::BTreeMap;

use super::arithmetic::Operands;
use super::date_habits::Habits;
use super::layouts::{self, Layout};
use super::pool::Pool;
use crate::fill::language::{DateStep, Source, Step, Value};
use crate::fill::learn::features::F;
use crate::fill::learn::rows::{Mask, members};
use crate::fill::learn::select::View;
use crate::rank::Features;
use crate::text::date::{self, Adjustment, Moment, Order, Reading, Style};
use crate::text::number::Direction;
use crate::text::{Class, Token, shape};

const STYLES: [(Style, Option<F>); 11] = [
    (Style::Date, None),
    (Style::Time, None),
    (Style::LooseDate, Some(F::DateLoose)),
    (Style::LooseTime, Some(F::TimeLoose)),
    (Style::Unix, Some(F::DateLoose)),
    (Style::PackedSeconds, Some(F::DateFromNumber)),
    (Style::PackedShortDate, Some(F::DateFromNumber)),
    (Style::Serial, Some(F::DateFromNumber)),
    (Style::MonthNumber, Some(F::DateFromNumber)),
    (Style::Seconds, Some(F::DateFromNumber)),
    (Style::Minutes, Some(F::DateFromNumber)),
];
const ROUNDING_MINUTES: [u32; 11] = [60, 30, 15, 1, 5, 10, 20, 120, 180, 240, 360];
const DAY: i64 = 86_400;

/// A way to get a moment from each row.
struct Reader {
    value: Value,
    reading: Reading,
    features: Features,
    moments: Vec<Option<Moment>>,
    texts: Vec<String>,
    blank: Mask,
}

/// An adjustment, and the width of the range that starts at its result.
type Change = (Option<Adjustment>, Option<i32>, Features);

pub fn propose<'a>(pool: &mut Pool<'a>, views: &[&'a View<'a>], operands: &Operands, examples: &[usize]) {
    let mut readers = Vec::new();
    for view in views {
        let texts: Vec<&str> = view.texts.iter().map(|text| &text[..]).collect();
        add_readers(pool, &view.value, &texts, &Features::default(), view.blank, &mut readers);
    }
    for columns in spreads(pool, views) {
        let joined = pool
            .rows
            .cells
            .iter()
            .map(|cells| columns.iter().map(|column| cells[*column]).collect::<Vec<_>>().join(" "));
        let joined: Vec<String> = joined.collect();
        let texts: Vec<&str> = joined.iter().map(|text| text.trim_end()).collect();
        let (blank, value) =
            (pool.rows.blank(&columns), Value { from: Source::Columns(columns), steps: Vec::new() });
        add_readers(pool, &value, &texts, &Features::of(F::DateOverColumns), blank, &mut readers);
    }
    for (result, style) in operands.moments() {
        let reading = Reading { style, ..Reading::default() };
        let moments = result.numbers.iter().map(|number| reading.read(&(*number)?.to_string())).collect();
        let texts = vec![String::new(); pool.rows.len()];
        readers.push(Reader {
            value: result.value,
            reading,
            features: result.features,
            moments,
            texts,
            blank: result.blank,
        });
    }
    for reader in &readers {
        for &example in examples {
            offer_steps(pool, reader, example);
        }
    }
}

/// The sets of neighbouring columns that might hold one date between them.
fn spreads(pool: &Pool, views: &[&View]) -> Vec<Vec<usize>> {
    let is_part = |view: &&&View| (1..=20).contains(&view.texts[pool.goal.anchor()].len());
    let mut columns: Vec<usize> = views.iter().filter(is_part).map(|view| view.column).collect();
    columns.sort_unstable();
    (2..=3).flat_map(|size| columns.windows(size).map(<[usize]>::to_vec)).collect()
}

fn add_readers(
    pool: &Pool,
    value: &Value,
    texts: &[&str],
    features: &Features,
    blank: Mask,
    readers: &mut Vec<Reader>,
) {
    let anchor = pool.goal.anchor();
    for (style, style_feature) in STYLES {
        let is_findable = matches!(style, Style::Date | Style::Time);
        for nth in [1, -1, 2].into_iter().take(if is_findable { 3 } else { 1 }) {
            let lenient = Reading { style, nth, mixed: true, ..Reading::default() };
            let is_readable = |order| Reading { order, ..lenient.clone() }.read(texts[anchor]).is_some();
            let least = if matches!(style, Style::LooseTime | Style::PackedSeconds) { 3 } else { 1 };
            let is_likely = is_findable || (least..=48).contains(&texts[anchor].len());
            if !is_likely
                || ![Order::MonthFirst, Order::DayFirst, Order::YearFirst].into_iter().any(is_readable)
            {
                continue;
            }
            for (reading, own) in readings(style, nth, texts) {
                if members(pool.goal.fit).any(|row| reading.read(texts[row]).is_none()) {
                    continue;
                }
                pool.budget.spend(texts.len());
                let moments: Vec<Option<Moment>> = texts.iter().map(|text| reading.read(text)).collect();
                if readers.iter().all(|known| known.moments != moments) {
                    let mut features = features.plus(&own).with(F::Date, 1.0);
                    style_feature.into_iter().for_each(|feature| features.add(feature, 1.0));
                    features.flag(F::DateNth, nth != 1);
                    let texts = texts.iter().map(|text| (*text).to_owned()).collect();
                    readers.push(Reader { value: value.clone(), reading, features, moments, texts, blank });
                }
            }
        }
    }
}

/// The orders of day and month, and the centuries, that the column leaves possible.
fn readings(style: Style, nth: i32, texts: &[&str]) -> Vec<(Reading, Features)> {
    let with = |order| Reading { style, nth, order, ..Reading::default() };
    if !matches!(style, Style::Date | Style::LooseDate | Style::PackedShortDate) {
        return vec![(with(Order::MonthFirst), Features::default())];
    }
    // For each separator, whether some date can only be month first, and whether some only day first.
    let mut votes: BTreeMap<char, [bool; 2]> = BTreeMap::new();
    let mut has_short_years = false;
    for text in texts {
        let [by_month, by_day] = [Order::MonthFirst, Order::DayFirst].map(|order| with(order).read(text));
        let either = if by_month.is_some() { Order::MonthFirst } else { Order::DayFirst };
        has_short_years |= with(Order::YearFirst).read(text) != by_day
            || Reading { pivot: 0, ..with(either) }.read(text)
                != Reading { pivot: 100, ..with(either) }.read(text);
        if by_month != by_day {
            let is_whole = |moment: Option<Moment>| moment.is_some_and(|moment| moment.day.is_some());
            let vote = votes.entry(separator(&with(either), text)).or_default();
            *vote = [vote[0] || !is_whole(by_day), vote[1] || !is_whole(by_month)];
        }
    }

    let mut found = Vec::new();
    for (side, order) in [Order::MonthFirst, Order::DayFirst].into_iter().enumerate() {
        let mut except: String = votes
            .iter()
            .filter(|(_, vote)| vote[1 - side] && !vote[side])
            .map(|(separator, _)| separator)
            .collect();
        let is_contradicted = !votes.is_empty() && except.chars().count() == votes.len();
        let mixed = is_contradicted || votes.values().any(|vote| vote[0] && vote[1]);
        if is_contradicted {
            except.clear();
        }
        let is_settled = votes.values().any(|vote| vote[side]);
        let is_dotted = votes.keys().eq(['.'].iter());
        let mut features =
            Features::default().with(F::OrderMixed, f32::from(mixed) + 2.0 * f32::from(is_contradicted));
        features.flag(F::DayFirst, order == Order::DayFirst && !is_settled && !is_dotted);
        features.flag(F::DottedMonthFirst, order == Order::MonthFirst && !is_settled && is_dotted);
        features.flag(F::OrderBySeparator, !except.is_empty());
        found.push((Reading { except, mixed, ..with(order) }, features));
    }
    found.sort_by_key(|(reading, _)| reading.mixed);
    if has_short_years {
        found.push((with(Order::YearFirst), Features::of(F::YearFirst)));
        let pivoted = |(reading, features): &(Reading, Features)| {
            [30, 100, 0].map(|pivot| {
                (Reading { pivot, ..reading.clone() }, features.clone().with(F::OtherPivot, 1.0))
            })
        };
        found.extend(found.iter().flat_map(pivoted).collect::<Vec<_>>());
    }
    found
}

/// What stands between day and month in the date that the reading finds.
fn separator(reading: &Reading, text: &str) -> char {
    let found = reading.locate(text).filter(|(_, moment)| moment.date().is_some());
    let Some((range, _)) = found else {
        return if reading.style == Style::LooseDate { ' ' } else { Reading::PACKED };
    };
    let date = &text[range];
    let digits = Token::Run(Class::Digit);
    let after = |run: std::ops::Range<usize>| {
        if run.len() > 4 {
            Some(Reading::PACKED)
        } else {
            date[run.end..].chars().next().filter(|c| *c != ':')
        }
    };
    let is_minutes = |run: &std::ops::Range<usize>| date[..run.start].ends_with(':');
    digits.matches(date).filter(|run| !is_minutes(run)).find_map(after).unwrap_or(Reading::PACKED)
}

fn offer_steps(pool: &mut Pool, reader: &Reader, example: usize) {
    let (Some(moment), output) = (reader.moments[example], pool.rows.outputs[example]) else { return };
    let habits = Habits::of(&reader.texts, &reader.moments);
    let mut known: Vec<(_, Vec<Layout>)> = Vec::new();
    let mut changes = changes(moment, output);
    // A calculated moment has been changed enough.
    changes.truncate(if matches!(reader.value.from, Source::Calculation(..)) { 1 } else { usize::MAX });
    let like_example =
        pool.rows.mask(|row| shape::key(&reader.texts[row]) == shape::key(&reader.texts[example]));
    for (adjust, width, change_features) in changes {
        let adjusted = |moment: Moment| adjust.map_or(Some(moment), |adjust| adjust.apply(moment));
        let Some(key) = adjusted(moment).map(|moment| (moment, width)) else { continue };
        let place = known.iter().position(|(seen, _)| *seen == key).unwrap_or_else(|| {
            known.push((key, layouts::of(key.0, width, output, habits, pool.budget)));
            known.len() - 1
        });
        let mut quota = pool.quota(if adjust.is_none() { 20 } else { 5 });
        for layout in &known[place].1 {
            // An adjustment must show in the example, and in more than one chance digit.
            let mut plain = String::new();
            let is_idle = width.is_none()
                && date::write(&layout.parts, moment, &mut plain).is_some()
                && plain == output[layout.span.clone()];
            let is_slight = layout.parts.len() == 1 && layout.span.len() < output.len();
            let is_guessed = adjust.is_some()
                || !matches!(
                    reader.reading.style,
                    Style::Date | Style::Time | Style::LooseDate | Style::MonthNumber
                );
            if (adjust.is_some() && is_idle)
                || (is_guessed && is_slight)
                || (quota == 0 && layout.parts.len() > 1)
            {
                continue;
            }
            let push = |row: usize, out: &mut String| {
                date::write(&layout.parts, adjusted(reader.moments[row]?)?, out)
            };
            let make = || {
                let step = DateStep { reading: reader.reading.clone(), adjust, layout: layout.parts.clone() };
                let mut features = reader.features.plus(&change_features).plus(&layout.features);
                features.flag(F::DateInPart, layout.span.len() < output.len());
                if reader.texts[example].contains(&output[layout.span.clone()]) {
                    // The example needs no more than a copy, and so do the rows in its layout.
                    let is_respelled = |row: usize| {
                        let mut text = String::new();
                        push(row, &mut text).is_some()
                            && Token::Keyword(text).nth(&reader.texts[row], 1).is_none()
                    };
                    features.add(F::DateUnchanged, 1.0);
                    features.flag(F::DateRespells, members(like_example).any(is_respelled));
                }
                (reader.value.clone().then(Step::Date(step)), features)
            };
            quota = quota.saturating_sub(usize::from(pool.offer(reader.blank, push, make).is_some()));
        }
    }
}

/// The adjustments that might lead from the moment to the result.
fn changes(moment: Moment, output: &str) -> Vec<Change> {
    let mut all: Vec<Change> = vec![(None, None, Features::default())];
    let times = times_in(output);
    if let Some(time) = moment.time {
        for (minutes, direction) in ROUNDING_MINUTES
            .into_iter()
            .flat_map(|m| [Direction::Down, Direction::Nearest, Direction::Up].map(|d| (m, d)))
        {
            let round = Adjustment::Round { direction, step: minutes * 60, origin: 0 };
            let is_shown = |rounded: i32| times.iter().any(|shown| (shown - rounded) % 43_200 == 0);
            if round.apply(moment).and_then(|rounded| rounded.time).is_some_and(is_shown) {
                let mut features = Features::of(F::TimeRound);
                features.flag(F::TimeRoundNearest, direction == Direction::Nearest);
                features.flag(F::TimeRoundUp, direction == Direction::Up);
                features.flag(F::TimeRoundHour, minutes == 60);
                features.flag(F::TimeRoundHalfHour, minutes == 30);
                features.flag(F::TimeRoundOddStep, !matches!(minutes, 1 | 15 | 30 | 60));
                all.push((Some(round), None, features));
            }
        }
        times.windows(2).for_each(|pair| all.extend(ranges(time, pair[0], pair[1])));
        let gaps = times
            .iter()
            .take(1)
            .map(|shown| (i64::from(shown - time / 60 * 60) + DAY / 2).rem_euclid(DAY) - DAY / 2);
        all.extend(
            gaps.filter(|gap| *gap != 0 && gap % 300 == 0)
                .map(|gap| (Some(Adjustment::Shift(gap)), None, Features::of(F::DateShift))),
        );
        all.extend(
            moment
                .zone
                .filter(|zone| *zone != 0)
                .map(|_| (Some(Adjustment::Utc), None, Features::of(F::TimeRound))),
        );
    }
    for order in [Order::MonthFirst, Order::DayFirst].into_iter().filter(|_| moment.date().is_some()) {
        let Some(shown) = Reading { order, ..Reading::default() }.read(output) else { continue };
        for adjust in shifts(moment, shown) {
            let feature = if matches!(adjust, Adjustment::Shift(_) | Adjustment::ShiftMonths(_)) {
                F::DateShift
            } else {
                F::DateSnap
            };
            if all.iter().all(|(known, ..)| *known != Some(adjust)) {
                all.push((Some(adjust), None, Features::of(feature)));
            }
        }
    }
    all
}

fn shifts(moment: Moment, shown: Moment) -> Vec<Adjustment> {
    let (Some(from), Some(to)) = (moment.date(), shown.date()) else { return Vec::new() };
    let months = (i32::from(to.year()) - i32::from(from.year())) * 12 + i32::from(to.month() - from.month());
    let days = Moment { time: moment.time, ..shown }
        .seconds()
        .zip(moment.seconds())
        .map_or(0, |(to, from)| to - from);
    let all = [
        Adjustment::WeekStart(1),
        Adjustment::WeekStart(7),
        Adjustment::MonthStart,
        Adjustment::MonthEnd,
        Adjustment::ShiftMonths(months.clamp(-1200, 1200) as i16),
        Adjustment::Shift(days),
    ];
    let leads_there = |adjust: &Adjustment| adjust.apply(moment).and_then(|moved| moved.date()) == Some(to);
    all.into_iter().filter(|adjust| from != to && days.abs() <= 3700 * DAY && leads_there(adjust)).collect()
}

/// The times in a result, in seconds. A bare number may be an hour.
fn times_in(output: &str) -> Vec<i32> {
    let (reading, mut times, mut at) = (Reading { style: Style::Time, ..Reading::default() }, Vec::new(), 0);
    while let Some(run) = Class::Digit.next_run(output, at).filter(|_| times.len() < 8) {
        match reading.locate(&output[run.start..]).filter(|(range, _)| range.start == 0) {
            Some((range, moment)) => {
                times.extend(moment.time);
                at = run.start + range.end;
            }
            None => {
                times.extend(
                    output[run.clone()]
                        .parse::<i32>()
                        .ok()
                        .filter(|hour| *hour <= 24)
                        .map(|hour| hour * 3600),
                );
                at = run.end;
            }
        }
    }
    times
}

/// The ranges from `low` to `high` that hold the time. The next may start a little after `high`.
fn ranges(time: i32, low: i32, high: i32) -> Vec<Change> {
    let mut found = Vec::new();
    // Without AM or PM, the result may be on a 12-hour clock.
    for low in [low, low + 43_200] {
        let past = if time >= low { time - low } else { time - low + DAY as i32 };
        let width = if high > low { high - low } else { (high - low).rem_euclid(43_200) };
        for gap in [0, 1, 60, 300, 600] {
            let step = width + gap;
            let is_round = step % 300 == 0 && (gap < 300 || (width % 1800 != 0 && step % 1800 == 0));
            if width > 0 && step <= 43_200 && is_round && past < step {
                let origin = low.rem_euclid(step) as u32;
                let mut features = Features::of(F::TimeRange).with(F::RangeGap, f32::from(gap > 0));
                features.flag(F::TimeRangeOrigin, origin != 0);
                found.push((
                    Some(Adjustment::Round { direction: Direction::Down, step: step as u32, origin }),
                    Some(width),
                    features,
                ));
            }
        }
    }
    found
}
