//! Arithmetic on two of a row's numbers, dates or times.

use super::number_formats::Habits;
use super::number_steps::Target;
use super::pool::Pool;
use super::readers::Reader;
use crate::fill::language::{DateStep, NumberStep, Operator, Source, Step, Value};
use crate::fill::learn::features::F;
use crate::fill::learn::rows::members;
use crate::fill::learn::select::View;
use crate::fill::run::number::calculate;
use crate::fill::walk::DEEPEST_NESTING;
use crate::rank::Features;
use crate::text::date::{Field, Order, Part, Reading, Style};
use crate::text::number::{Decimal, Notation};

const MOST_NUMBERS: usize = 14;
const MOST_RESULTS: usize = 24;
/// A chain of so many numbers is nested as deep as a rule may be.
const MOST_CHAINED: usize = DEEPEST_NESTING + 1;
const OPERATORS: [(Operator, Option<F>); 8] = [
    (Operator::Plus, None),
    (Operator::Minus, None),
    (Operator::Times, None),
    (Operator::Over, Some(F::Ratio)),
    (Operator::PercentOff, Some(F::Percent)),
    (Operator::PercentOn, Some(F::Percent)),
    (Operator::Least, Some(F::Extreme)),
    (Operator::Greatest, Some(F::Extreme)),
];

/// What there is to calculate with in a row.
#[derive(Debug, Default)]
pub struct Operands {
    numbers: Vec<Reader>,
    /// Dates, as day numbers.
    days: Vec<Reader>,
    /// Times, as minutes since midnight.
    minutes: Vec<Reader>,
}

impl Operands {
    pub fn new(pool: &Pool, views: &[&View], mut numbers: Vec<Reader>) -> Operands {
        numbers.retain(|reader| reader.rank < 3);
        numbers.sort_by_key(|reader| reader.rank);
        numbers.truncate(MOST_NUMBERS);
        let days = moments(pool, views, Style::Date, Field::UnixDays);
        Operands { numbers, days, minutes: moments(pool, views, Style::Time, Field::TotalMinutes) }
    }

    /// Times as numbers of minutes, which a result may give in decimal hours.
    pub fn durations(&self) -> impl Iterator<Item = Reader> {
        self.minutes.iter().map(|reader| Reader {
            features: reader.features.clone().with(F::Number, 1.0).with(F::DateRareField, 1.0),
            ..reader.clone()
        })
    }

    /// The results that come near a number in the example's result, perhaps as a percentage or in hours.
    pub fn results_near(&self, example: usize, targets: &[Target]) -> Vec<Reader> {
        let is_near = |result: Decimal| {
            let scaled = [
                Some(result),
                result.checked_mul(Decimal::ONE_HUNDRED),
                result.checked_div(Decimal::ONE_HUNDRED),
            ];
            scaled
                .into_iter()
                .flatten()
                .any(|result| targets.iter().any(|target| target.is_rounding_of(result)))
        };
        let mut found = Vec::new();
        for (a, b) in pairs(&self.numbers, &self.numbers) {
            for (operator, feature) in OPERATORS {
                let is_symmetric = matches!(
                    operator,
                    Operator::Plus | Operator::Times | Operator::Least | Operator::Greatest
                );
                // A number in the result is always the greater or the less of itself and some other.
                let is_chance =
                    feature == Some(F::Extreme) && (a.rank + b.rank > 0 || a.place.0 == b.place.0);
                let is_mirror = is_symmetric && a.place > b.place;
                if !is_mirror && !is_chance && result(a, operator, b, example).is_some_and(is_near) {
                    let mut reader = combined(a, operator, b);
                    feature.into_iter().for_each(|feature| reader.features.add(feature, 1.0));
                    found.push(reader);
                }
            }
        }
        found.sort_by_key(|reader| reader.rank);
        found.truncate(MOST_RESULTS);
        found.extend(self.chains().into_iter().filter(|chain| chain.numbers[example].is_some_and(is_near)));
        let spans = pairs(&self.days, &self.days).chain(pairs(&self.minutes, &self.minutes));
        found.extend(spans.map(|(a, b)| combined(a, Operator::Minus, b)));
        found
    }

    /// The usual reckonings with three or more columns: their total, their greatest and their least, and
    /// a product of two with a third added, taken off, or applied as a percentage.
    fn chains(&self) -> Vec<Reader> {
        let mut columns: Vec<&Reader> = self.numbers.iter().filter(|reader| reader.rank == 0).collect();
        columns.sort_by_key(|reader| reader.place.0);
        columns.dedup_by_key(|reader| reader.place.0);
        if !(3..=MOST_CHAINED).contains(&columns.len()) {
            return Vec::new();
        }
        let chain = |first: &Reader, rest: &[(Operator, &Reader)]| {
            let mut chain =
                rest.iter().fold(first.clone(), |all, (operator, next)| combined(&all, *operator, next));
            let more = rest.len() as f32 - 1.0;
            chain.features = chain.features.with(F::Calculation, -more).with(F::ThirdOperand, 1.0);
            chain
        };
        let mut found = Vec::new();
        for series in (3..=columns.len()).flat_map(|size| columns.windows(size)) {
            for operator in [Operator::Plus, Operator::Greatest, Operator::Least] {
                let mut all =
                    chain(series[0], &series[1..].iter().map(|next| (operator, *next)).collect::<Vec<_>>());
                all.features.flag(F::Extreme, operator != Operator::Plus);
                found.push(all);
            }
            if let [a, b, c] = series {
                let last = [
                    Operator::Plus,
                    Operator::Minus,
                    Operator::Times,
                    Operator::PercentOff,
                    Operator::PercentOn,
                ];
                found.extend(last.map(|operator| chain(a, &[(Operator::Times, b), (operator, c)])));
                found.push(chain(a, &[(Operator::Plus, b), (Operator::Minus, c)]));
            }
        }
        found
    }

    /// The results that are dates or times again, each with the style in which it is read.
    pub fn moments(&self) -> Vec<(Reader, Style)> {
        let spans = pairs(&self.minutes, &self.minutes)
            .map(|(a, b)| (combined(a, Operator::Minus, b), Style::Minutes));
        let mut found: Vec<(Reader, Style)> = spans.collect();
        for (moments, style) in [(&self.days, Style::UnixDays), (&self.minutes, Style::Minutes)] {
            let apart = pairs(moments, &self.numbers)
                .filter(|(moment, number)| moment.place.0 != number.place.0 && number.rank == 0);
            let is_moment = |number: &Reader| {
                self.days.iter().chain(&self.minutes).any(|moment| moment.place.0 == number.place.0)
            };
            for (moment, number) in apart.filter(|(_, number)| !is_moment(number)) {
                found.extend(
                    [Operator::Plus, Operator::Minus]
                        .map(|operator| (combined(moment, operator, number), style)),
                );
            }
        }
        found
    }
}

fn pairs<'a>(left: &'a [Reader], right: &'a [Reader]) -> impl Iterator<Item = (&'a Reader, &'a Reader)> {
    left.iter().flat_map(move |a| right.iter().map(move |b| (a, b))).filter(|(a, b)| a.place != b.place)
}

fn result(a: &Reader, operator: Operator, b: &Reader, row: usize) -> Option<Decimal> {
    calculate(a.numbers[row]?, operator, b.numbers[row]?)
}

fn combined(a: &Reader, operator: Operator, b: &Reader) -> Reader {
    // An operand is read again from its text, so that must be in the plain notation.
    let operand = |reader: &Reader| {
        let plain = Step::Number(NumberStep { notation: reader.notation, ..NumberStep::default() });
        Box::new(if reader.notation == Notation::default() {
            reader.value.clone()
        } else {
            reader.value.clone().then(plain)
        })
    };
    Reader {
        value: Value { from: Source::Calculation(operand(a), operator, operand(b)), steps: Vec::new() },
        notation: Notation::default(),
        features: a
            .features
            .plus(&b.features)
            .with(F::Calculation, 1.0)
            .with(F::Number, -b.features.get(F::Number)),
        numbers: (0..a.numbers.len()).map(|row| result(a, operator, b, row)).collect(),
        habits: a.habits,
        shown: Vec::new(),
        blank: a.blank & b.blank,
        rank: 1 + a.rank + b.rank,
        place: a.place,
    }
}

/// The first two moments in each column, as this field.
fn moments(pool: &Pool, views: &[&View], style: Style, field: Field) -> Vec<Reader> {
    let mut readers: Vec<Reader> = Vec::new();
    for (view, nth) in views.iter().flat_map(|view| [(view, 1), (view, 2)]) {
        for order in [Order::MonthFirst, Order::DayFirst] {
            let reading = Reading { style, order, nth, ..Reading::default() };
            let read = |row: usize| field.of(&reading.read(&view.texts[row])?).map(Decimal::from);
            if members(pool.goal.fit).any(|row| read(row).is_none()) {
                continue;
            }
            let numbers: Vec<Option<Decimal>> = (0..pool.rows.len()).map(read).collect();
            let features = Features::of(F::Date).with(F::DayFirst, f32::from(order == Order::DayFirst));
            let step =
                DateStep { reading: reading.clone(), adjust: None, layout: vec![Part::Number(field, 1)] };
            if readers.iter().all(|known| known.numbers != numbers) {
                readers.push(Reader {
                    value: view.value.clone().then(Step::Date(step)),
                    notation: Notation::default(),
                    features,
                    numbers,
                    habits: Habits::default(),
                    shown: Vec::new(),
                    blank: view.blank,
                    rank: 0,
                    place: (view.column, usize::MAX - nth as usize),
                });
            }
        }
    }
    readers
}
