//! Finds the formats in which a result writes a number.

use super::number_steps::{Target, add};
use crate::fill::language::NumberStep;
use crate::fill::learn::features::F;
use crate::fill::run::number::scale;
use crate::rank::Features;
use crate::text::number::{Decimal, Format, Grouping, Mark, Sign, is_currency};
use crate::text::{Class, char_before};

/// The formats that the targets suggest: every mix of what each one shows or leaves open.
pub fn formats(pairs: &[(Decimal, &Target)]) -> Vec<(Format, Features)> {
    let none = Features::default;
    let (mut digits, mut decimals, mut groups, mut signs, mut aligns) =
        (vec![(0, none())], Vec::new(), Vec::new(), Vec::new(), vec![((0, 0), none())]);
    let mut ordinals = vec![(false, none())];
    for (number, target) in pairs {
        let (text, mark) = (target.text(), target.mark);
        let whole =
            text.split(mark.symbol()).next().unwrap_or(text).trim_start_matches(|c| !Class::Digit.has(c));
        let (width, places) =
            (whole.bytes().filter(u8::is_ascii_digit).count().min(40) as u8, target.value.scale() as u8);
        if width > 1 {
            add(
                &mut digits,
                width,
                Features::of(if whole.starts_with('0') { F::PadDigits } else { F::PadDigitsUnseen }),
                true,
            );
        }
        add(
            &mut decimals,
            (places, false),
            if places > 0 { Features::of(F::FixedDecimals) } else { none() },
            false,
        );
        add(&mut decimals, (0, false), Features::of(F::FreeDecimals), false);
        add(&mut decimals, (0, true), Features::of(F::KeepZeros), false);

        match whole.chars().find(|c| !Class::Digit.has(*c)) {
            Some(separator) => {
                add(&mut groups, (mark, Grouping::Thousands(separator)), Features::of(F::Grouped), true);
                add(&mut groups, (mark, Grouping::Indian), Features::of(F::GroupedIndian), true);
            }
            None => {
                let separator = if mark == Mark::Point { ',' } else { '.' };
                add(&mut groups, (mark, Grouping::None), none(), true);
                add(
                    &mut groups,
                    (mark, Grouping::Thousands(separator)),
                    Features::of(F::GroupedUnseen),
                    true,
                );
            }
        }

        let before = char_before(target.output, target.span.start);
        let symbol = text.chars().chain(before).find(|c| is_currency(*c));
        let sign = match () {
            () if text.starts_with('+') => Sign::Always,
            () if number.is_sign_negative() && target.value.is_sign_positive() => {
                if target.output[target.span.end..].starts_with(')') { Sign::Brackets } else { Sign::Never }
            }
            () => Sign::Minus,
        };
        if number.is_sign_negative() && sign == Sign::Minus {
            add(&mut signs, (Sign::Always, None), Features::of(F::SignUnseen), true);
        } else if number.is_sign_negative() {
            add(&mut signs, (Sign::Minus, None), none(), true);
        }
        let is_ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .any(|suffix| target.output[target.span.end..].starts_with(suffix));
        add(&mut ordinals, is_ordinal, none().with(F::Ordinal, f32::from(is_ordinal)), true);
        for symbol in [None, symbol] {
            let features = none()
                .with(F::SignFormat, f32::from(sign != Sign::Minus))
                .with(F::SymbolAfterSign, f32::from(symbol.is_some()));
            add(&mut signs, (sign, symbol), features, true);
        }

        let (lead, rest) = (&target.output[..target.span.start], &target.output[target.span.end..]);
        let trail = rest.strip_prefix(mark.symbol()).unwrap_or(rest);
        if lead.trim().is_empty()
            && trail.trim().is_empty()
            && lead.len() + trail.len() > 0
            && target.output.len() < 40
        {
            let left = (lead.len() + text.split(mark.symbol()).next().map_or(0, str::len)) as u8;
            add(
                &mut aligns,
                (left, if trail.is_empty() { 0 } else { places + trail.len() as u8 }),
                Features::of(F::Aligned),
                true,
            );
        }
    }
    let mut all = vec![(Format::default(), none())];
    all = cross(all, &digits, |format, digits| Format { digits, ..format });
    all = cross(all, &decimals, |format, (decimals, keep_zeros)| Format { decimals, keep_zeros, ..format });
    all = cross(all, &groups, |format, (mark, grouping)| Format { mark, grouping, ..format });
    all = cross(all, &signs, |format, (sign, symbol)| Format { sign, symbol, ..format });
    all = cross(all, &ordinals, |format, ordinal| Format { ordinal, ..format });
    cross(all, &aligns, |format, align| Format { align, ..format })
}

fn cross<T: Copy>(
    formats: Vec<(Format, Features)>,
    options: &[(T, Features)],
    set: impl Fn(Format, T) -> Format,
) -> Vec<(Format, Features)> {
    let set = &set;
    formats
        .iter()
        .flat_map(|(format, features)| {
            options.iter().map(move |(option, more)| (set(*format, *option), features.plus(more)))
        })
        .collect()
}

/// What a column's numbers are like, which bears on how they are meant to be written.
#[derive(Debug, Clone, Copy, Default)]
pub struct Habits {
    pub are_grouped: bool,
    pub have_uneven_decimals: bool,
}

/// The features that a change and a format have only together, or with the input's habits.
pub fn interplay(step: &NumberStep, habits: Habits, number: Decimal, target: &Target) -> Features {
    let (format, mut features) = (&step.format, Features::default());
    let is_odd_step =
        step.round.is_some_and(|rounding| rounding.step.mantissa() != 1 && rounding.step.scale() > 0);
    let is_free = format.decimals == 0 && target.value.scale() > 0;
    features.flag(F::FreeWithOddStep, is_odd_step && is_free);
    features.flag(F::FreeWithOddStepOnUnevenInput, is_odd_step && is_free && habits.have_uneven_decimals);
    features.flag(F::FixedWithOddStep, is_odd_step && !is_free);
    features.flag(F::FreeOnUnevenInput, is_free && habits.have_uneven_decimals);
    features
        .flag(F::ZerosWithoutRounding, step.round.is_none() && u32::from(format.decimals) > number.scale());
    features.flag(
        F::AlignedFixed,
        format.align.1 > 0 && format.decimals > 0 && target.value.normalize().scale() == target.value.scale(),
    );
    // Two places are those of money. Any other number of them needs a zero at the end to show that it is fixed.
    let is_open = target.value.scale() != 2 && target.value.normalize().scale() == target.value.scale();
    let is_exact = scale(step, number) == Some(target.value) && target.value.scale() > 0;
    features.flag(F::OddPlacesUnseen, is_open && is_exact && (step.round.is_some() || !is_free));
    features.flag(F::OutputComma, format.mark == Mark::Comma);
    if format.grouping != Grouping::None && target.value.abs() < Decimal::ONE_THOUSAND {
        features.flag(F::GroupedLikeInput, habits.are_grouped);
        features.flag(F::GroupedMoney, target.output.contains(is_currency));
    }
    features
}
