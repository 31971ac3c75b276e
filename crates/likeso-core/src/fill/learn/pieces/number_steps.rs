//! Solves number steps backwards: from a number read and a number written, to what lies between.

use std::ops::Range;

use crate::fill::language::NumberStep;
use crate::fill::learn::features::{F, cost};
use crate::fill::run::number::scale;
use crate::rank::Features;
use crate::text::number::{Decimal, Direction, Mark, Notation, Rounding};
use crate::text::{Class, Token};

const DIRECTIONS: [(Direction, Option<F>); 4] = [
    (Direction::Nearest, None),
    (Direction::Down, Some(F::RoundDown)),
    (Direction::TowardZero, Some(F::RoundTowardZero)),
    (Direction::Up, Some(F::RoundUp)),
];
/// Conversions between units of time, of data, and of count.
const UNIT_FACTORS: [i64; 8] = [12, 24, 60, 3600, 86_400, 1 << 10, 1 << 20, 1 << 30];

/// An inch in centimetres, a foot in metres, a mile in kilometres, an ounce in grams, a pound in kilograms
/// and a US gallon in litres, as digits and decimal places.
const METRIC_FACTORS: [(i64, u32); 6] =
    [(254, 2), (3048, 4), (1_609_344, 6), (28_349_523_125, 9), (45_359_237, 8), (3_785_411_784, 9)];

/// A number in a result, in one of the ways in which it can be read.
#[derive(Debug, Clone)]
pub struct Target<'a> {
    /// Which of the result's numbers it is.
    pub index: usize,
    pub output: &'a str,
    pub span: Range<usize>,
    pub mark: Mark,
    pub value: Decimal,
    /// The numbers close behind it, each with the text before it: the ends of ranges.
    uppers: Vec<(&'a str, Decimal)>,
}

pub fn targets(output: &str, most: usize) -> Vec<Target<'_>> {
    let mut targets: Vec<Target> = Vec::new();
    let tokens = [
        (Token::Number(Mark::Point), Mark::Point),
        (Token::Number(Mark::Comma), Mark::Comma),
        (Token::Run(Class::Digit), Mark::Point),
    ];
    for (token, mark) in tokens {
        let spans: Vec<Range<usize>> = token.matches(output).take(most).collect();
        let read = |span: &Range<usize>| Notation { mark, ..Notation::default() }.read(&output[span.clone()]);
        for (index, span) in spans.iter().enumerate() {
            let Some(value) = read(span) else { continue };
            let near = spans[index + 1..]
                .iter()
                .take(2)
                .filter(|next| next.start > span.end && next.start - span.end <= 6);
            let uppers = near.filter_map(|next| Some((&output[span.end..next.start], read(next)?))).collect();
            if targets.iter().all(|known| known.span != *span || known.value != value) {
                targets.push(Target { index, output, span: span.clone(), mark, value, uppers });
            }
        }
    }
    targets
}

impl Target<'_> {
    /// How many of three digits it lacks, not counting zeros at its ends.
    pub fn missing_digits(&self) -> f32 {
        let digits = self.value.mantissa().unsigned_abs().to_string();
        3usize.saturating_sub(digits.trim_matches('0').len()) as f32
    }

    pub fn text(&self) -> &str {
        &self.output[self.span.clone()]
    }

    /// The size of its last digit.
    fn unit(&self) -> Decimal {
        Decimal::new(1, self.value.scale())
    }

    pub fn is_rounding_of(&self, exact: Decimal) -> bool {
        !self.value.is_zero() && exact.checked_sub(self.value).is_some_and(|gap| gap.abs() < self.unit())
    }

    /// Whether the text is this number with nothing cut off it, and perhaps more of the result around it.
    pub fn is_spelled(&self, text: &str) -> bool {
        let ends_cleanly = |at: usize| !Class::Digit.is_at(self.output, at + text.len());
        let covers =
            |at: usize| at <= self.span.start && at + text.len() >= self.span.end && ends_cleanly(at);
        self.output.match_indices(text).any(|(at, _)| covers(at))
    }
}

/// Adds an item unless it is there. With `keep_cheaper`, it takes the cheaper features of the two.
pub fn add<T: PartialEq>(all: &mut Vec<(T, Features)>, item: T, features: Features, keep_cheaper: bool) {
    match all.iter_mut().find(|(known, _)| *known == item) {
        Some((_, known)) if keep_cheaper && cost(&features) < cost(known) => *known = features,
        Some(_) => {}
        None => all.push((item, features)),
    }
}

/// The changes of value that lead from some example's number to its target.
pub fn changes(pairs: &[(Decimal, &Target)], allow_any_factor: bool) -> Vec<(NumberStep, Features)> {
    let mut all = Vec::new();
    for (number, target) in pairs {
        let mut found = Vec::new();
        let drops_sign = number.is_sign_negative() && target.value.is_sign_positive();
        if drops_sign && target.value == -*number {
            found.push((
                NumberStep { times: Some(Decimal::NEGATIVE_ONE), ..NumberStep::default() },
                Features::of(F::Negate),
            ));
        }
        let number = if drops_sign { number.abs() } else { *number };
        for (step, features) in scalings(number, target, allow_any_factor) {
            let is_plain = step == NumberStep::default();
            if let Some(exact) = scale(&step, number) {
                roundings(exact, target, is_plain, &mut |round, more| {
                    found.push((NumberStep { round, ..step.clone() }, features.plus(&more)))
                });
            }
        }
        for upper in &target.uppers {
            ranges(number, target.value, *upper, &mut found);
        }
        if target.output[target.span.end..].starts_with(['K', 'M', 'B', 'T']) {
            for (direction, feature) in &DIRECTIONS[..2] {
                let round =
                    Some(Rounding { direction: *direction, step: target.unit(), origin: Decimal::ZERO });
                let features = feature.iter().fold(Features::of(F::Compact), |all, one| all.with(*one, 1.0));
                found.push((NumberStep { compact: true, round, ..NumberStep::default() }, features));
            }
        }
        found.into_iter().for_each(|(step, features)| add(&mut all, step, features, true));
    }
    for pair in pairs.windows(2).filter(|_| allow_any_factor) {
        all.extend(
            line_through(pair[0].0, pair[0].1.value, pair[1].0, pair[1].1.value)
                .map(|step| (step, Features::of(F::Linear))),
        );
    }
    all
}

/// Whether a person might have chosen this factor.
fn is_short(factor: Decimal) -> bool {
    !factor.is_zero() && factor.normalize().mantissa().abs() < 1_000_000
}

fn line_through(x1: Decimal, y1: Decimal, x2: Decimal, y2: Decimal) -> Option<NumberStep> {
    let times = y2
        .checked_sub(y1)?
        .checked_div(x2.checked_sub(x1)?)
        .filter(|times| is_short(*times) && *times != Decimal::ONE)?;
    let plus = y1.checked_sub(x1.checked_mul(times)?).filter(|plus| !plus.is_zero())?;
    Some(NumberStep { times: Some(times.normalize()), plus: Some(plus.normalize()), ..NumberStep::default() })
}

fn scalings(number: Decimal, target: &Target, allow_any_factor: bool) -> Vec<(NumberStep, Features)> {
    let plain = NumberStep::default;
    let mut all = vec![(plain(), Features::default())];
    let powers = (1..=9).map(|power| (Decimal::from(10i64.pow(power)), F::ScaleByTen));
    let units = UNIT_FACTORS.map(|factor| (Decimal::from(factor), F::ScaleByUnit));
    let metric = METRIC_FACTORS.map(|(digits, places)| (Decimal::new(digits, places), F::ScaleToMetric));
    for (factor, feature) in powers.chain(units).chain(metric.into_iter().filter(|_| allow_any_factor)) {
        let steps =
            [NumberStep { times: Some(factor), ..plain() }, NumberStep { over: Some(factor), ..plain() }];
        let is_near =
            |step: &NumberStep| scale(step, number).is_some_and(|exact| target.is_rounding_of(exact));
        all.extend(steps.into_iter().filter(is_near).map(|step| (step, Features::of(feature))));
    }
    if number.is_sign_negative() != target.value.is_sign_negative() && target.is_rounding_of(-number) {
        all.push((NumberStep { times: Some(Decimal::NEGATIVE_ONE), ..plain() }, Features::of(F::Negate)));
    }
    if !allow_any_factor || number == target.value {
        return all;
    }
    if let Some(plus) = target.value.checked_sub(number).filter(|plus| is_short(*plus)) {
        let features = Features::of(F::Offset).with(F::OffsetByOne, f32::from(plus.abs() == Decimal::ONE));
        all.push((NumberStep { plus: Some(plus.normalize()), ..plain() }, features));
    }
    // A rounded result leaves the factor open, so the shortest that fit are tried.
    let ratio = target.value.checked_div(number);
    let factors = (1..=6).filter_map(|digits| ratio?.round_sf(digits)).map(|times| times.normalize());
    let is_near = |times: &Decimal| {
        *times != Decimal::ONE && number.checked_mul(*times).is_some_and(|exact| target.is_rounding_of(exact))
    };
    for times in factors.filter(is_near).take(3) {
        let digits = times.mantissa().unsigned_abs().checked_ilog10().unwrap_or(0) as f32;
        all.push((
            NumberStep { times: Some(times), ..plain() },
            Features::default().with(F::ScaleOther, 1.0 + digits / 4.0),
        ));
    }
    let over = number
        .checked_div(target.value)
        .filter(|over| over.fract().is_zero() && is_short(*over) && *over != Decimal::ONE);
    all.extend(
        over.map(|over| {
            (NumberStep { over: Some(over.normalize()), ..plain() }, Features::of(F::ScaleOther))
        }),
    );
    all
}

/// Gives each rounding, or none, that takes `exact` to the target.
fn roundings(
    exact: Decimal,
    target: &Target,
    any_step: bool,
    give: &mut dyn FnMut(Option<Rounding>, Features),
) {
    let (wanted, unit) = (target.value, target.unit());
    let is_unseen = exact == wanted;
    if is_unseen {
        give(None, Features::default());
    }
    let powers = std::iter::successors(Some(unit), |power| power.checked_mul(Decimal::TEN))
        .take(if any_step { 8 } else { 1 });
    let kinds = [(10, F::RoundToTens), (20, F::RoundToOther), (25, F::RoundToOther), (50, F::RoundToFives)];
    let steps = powers.flat_map(|power| {
        kinds.map(|(tenths, kind)| {
            (power.checked_mul(Decimal::new(tenths, 1)).map(|step| step.normalize()), kind)
        })
    });
    let divides = |step: Decimal| {
        step.scale() <= unit.scale() && (wanted % step).is_zero() && (step <= wanted.abs() || step == unit)
    };
    let steps: Vec<(Decimal, F)> =
        steps.filter_map(|(step, kind)| Some((step?, kind))).filter(|(step, _)| divides(*step)).collect();
    let coarsest_ten =
        steps.iter().filter(|(_, kind)| *kind == F::RoundToTens).map(|(step, _)| *step).max().unwrap_or(unit);
    for (step, kind) in steps.into_iter().filter(|(step, _)| any_step || *step == unit) {
        for (direction, feature) in DIRECTIONS.into_iter().take(if is_unseen { 2 } else { 4 }) {
            let rounding = Rounding { direction, step, origin: Decimal::ZERO };
            if rounding.apply(exact) == Some(wanted) {
                let mut features = Features::of(if step == unit { F::RoundToPlaces } else { kind });
                feature.into_iter().for_each(|feature| features.add(feature, 1.0));
                features.flag(
                    if step == unit && unit.scale() > 0 { F::RoundUnseenPlaces } else { F::RoundUnseen },
                    is_unseen,
                );
                features.flag(
                    F::RoundCoarserThanShown,
                    kind == F::RoundToTens && step > unit && unit.scale() > 0,
                );
                features.flag(F::RoundFinerThanShown, step < coarsest_ten && !is_unseen);
                give(Some(rounding), features);
            }
        }
    }
}

/// The ranges such as `40-45` or `26-50` that hold the number.
fn ranges(
    number: Decimal,
    low: Decimal,
    (separator, high): (&str, Decimal),
    found: &mut Vec<(NumberStep, Features)>,
) -> Option<()> {
    let width = high.checked_sub(low).filter(|width| *width > Decimal::ZERO)?.normalize();
    let unit = Decimal::new(1, low.scale().max(high.scale()));
    for (step, has_gap) in [(width, false), (width.checked_add(unit)?.normalize(), true)] {
        for (direction, end, ends) in
            [(Direction::Down, low, (Decimal::ZERO, width)), (Direction::Up, high, (-width, Decimal::ZERO))]
        {
            let origin = (end.checked_rem(step)?.checked_add(step)? % step).normalize();
            let rounding = Rounding { direction, step, origin };
            let is_plain_origin = origin.is_zero()
                || origin == unit
                || origin == step / Decimal::TWO
                || (origin.scale() == 0 && origin.mantissa() % 5 == 0 && step.mantissa() <= 20);
            let is_round = (step.mantissa() % 5 == 0 || step.mantissa() < 20)
                && is_plain_origin
                && !(has_gap && width == unit);
            if is_round && rounding.apply(number) == Some(end) {
                let mut features = Features::of(F::Range);
                features.flag(F::RangeUp, direction == Direction::Up);
                features.flag(F::RangeOrigin, !origin.is_zero());
                features.flag(F::RangeGap, has_gap);
                features.flag(F::RoundToOther, step.mantissa() % 5 != 0 && step.mantissa() > 2);
                features.add(
                    F::ConstantNumbers,
                    separator.bytes().filter(|byte| byte.is_ascii_alphanumeric() && *byte != b'0').count()
                        as f32,
                );
                let range = Some((ends.0, separator.to_owned(), ends.1));
                found.push((NumberStep { round: Some(rounding), range, ..NumberStep::default() }, features));
            }
        }
    }
    Some(())
}
