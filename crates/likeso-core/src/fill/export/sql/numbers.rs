//! Number steps as SQL. A number is a `HUGEINT` count of 10⁻¹⁸, so that arithmetic is exact.
//! One that does not fit makes DuckDB stop with an error; it is never rounded.

use super::syntax::{Scope, literal};
use super::tokens::{matches, part, replaced};
use crate::fill::export::Code;
use crate::fill::export::patterns::{CURRENCY, class};
use crate::fill::language::NumberStep;
use crate::text::number::{Decimal, Direction, Format, Grouping, Mark, Notation, Sign};
use crate::text::{Class, Token};

const SCALE: u32 = 18;

/// A constant in units of 10⁻¹⁸.
pub fn scaled(value: Decimal) -> Code {
    let factor = SCALE.checked_sub(value.scale()).map(|missing| 10i128.pow(missing));
    let scaled = factor.and_then(|factor| value.mantissa().checked_mul(factor));
    scaled.map(|scaled| format!("({scaled})::HUGEINT")).ok_or_else(|| format!("calculates with {value}"))
}

impl Scope {
    /// The body, given the text's first number and how many decimals that was written with.
    pub fn with_number(&self, notation: Notation, text: &str, body: impl FnOnce(&str, &str) -> Code) -> Code {
        if notation.unit.is_some() {
            return Err("converts between units".to_owned());
        }
        if notation.kilo > 0 {
            return Err("reads K, M and B".to_owned());
        }
        let mark = if notation.mark == Mark::Point { r"\." } else { "," };
        self.with(text, |text| {
            self.with(&format!("{}[1]", self.spans(&Token::Number(notation.mark), text)?), |span| {
                let (number, before, after) = (part(text, span), format!("{text}[:{span}[1]]"), format!("{text}[{span}[2] + 1:]"));
                let exponent = format!("coalesce(try_cast(regexp_extract({number}, '[eE](.*)', 1) AS INTEGER), 0)");
                let decimals = format!("(length(regexp_extract({number}, '{mark}([0-9]+)', 1)) - {exponent})");
                let digits = replaced(&number, "[eE].*|[^0-9]", "");
                let too_fine = format!("error('likeso: a number has more than {SCALE} decimals')");
                let size = format!("CASE WHEN {decimals} > {SCALE} THEN {too_fine} ELSE {digits} || repeat('0', {SCALE} - {decimals}) END::HUGEINT");
                let value = format!("CASE WHEN {} THEN NULL WHEN {} THEN -1 ELSE 1 END * {size}", matches(&after, "^[.,][0-9]"), is_negative(&number, &before, &after));
                self.with(&value, |value| body(value, &decimals))
            })
        })
    }

    pub fn number(&self, step: &NumberStep, text: &str) -> Code {
        if step.compact || step.format.ordinal {
            return Err("writes a suffix that depends on the number".to_owned());
        }
        if step.format.keep_zeros
            && (step.round.is_some()
                || step.range.is_some()
                || step.times.or(step.over).or(step.plus).is_some())
        {
            return Err("keeps the zeros of a number that it has changed".to_owned());
        }
        self.with_number(step.notation, text, |value, decimals| {
            let write = |value: &str| self.write(&step.format, value, decimals);
            self.with(&self.changed(step, value)?, |value| match &step.range {
                Some((low, separator, high)) => {
                    let [low, high] =
                        [low, high].map(|end| self.with(&format!("{value} + {}", scaled(*end)?), write));
                    Ok(format!("{} || {} || {}", low?, literal(separator), high?))
                }
                None => write(value),
            })
        })
    }

    /// The number after the step's arithmetic, which is kept as a fraction until it is rounded.
    fn changed(&self, step: &NumberStep, value: &str) -> Code {
        let (times, over) = (step.times.unwrap_or(Decimal::ONE), step.over.unwrap_or(Decimal::ONE));
        let whole =
            |factor: Decimal, other: Decimal| factor.mantissa().checked_mul(10i128.pow(other.scale()));
        let factors = whole(times, over).zip(whole(over, times)).filter(|(_, below)| *below > 0);
        let (above, below) = factors.ok_or_else(|| format!("divides by {over}"))?;
        let origin = step.round.map_or(Decimal::ZERO, |rounding| rounding.origin);
        let shift = step.plus.unwrap_or_default().checked_sub(origin).ok_or("adds too large a number")?;
        let top = if (above, shift) == (1, Decimal::ZERO) {
            value.to_owned()
        } else {
            format!("{value} * {above} + {} * {below}", scaled(shift)?)
        };
        let Some(rounding) = step.round.filter(|rounding| rounding.step > Decimal::ZERO) else {
            let too_fine = format!("error('likeso: a result has more than {SCALE} decimals')::HUGEINT");
            let is_decimal = 10i128.pow(SCALE) % below == 0 && step.round.is_none();
            let exact = |top: &str| {
                Ok(format!("CASE WHEN {top} % {below} = 0 THEN {top} // {below} ELSE {too_fine} END"))
            };
            return if below == 1 && is_decimal {
                Ok(top)
            } else if is_decimal {
                self.with(&top, exact)
            } else {
                Err("divides without rounding".to_owned())
            };
        };
        let (size, bottom) = (scaled(rounding.step)?, format!("({} * {below})", scaled(rounding.step)?));
        self.with(&top, |top| {
            // DuckDB's division goes toward zero, and its remainder has the dividend's sign.
            let carry = match rounding.direction {
                Direction::Nearest => {
                    format!("CASE WHEN abs({top} % {bottom}) * 2 >= {bottom} THEN sign({top}) ELSE 0 END")
                }
                Direction::Down => format!("least(sign({top} % {bottom}), 0)"),
                Direction::Up => format!("greatest(sign({top} % {bottom}), 0)"),
                Direction::TowardZero => "0".to_owned(),
            };
            Ok(format!("({top} // {bottom} + {carry}) * {size} + {}", scaled(origin)?))
        })
    }

    fn write(&self, format: &Format, value: &str, written_decimals: &str) -> Code {
        let unit = format!("{}::HUGEINT", 10i128.pow(SCALE));
        let whole = format!("(abs({value}) // {unit})::VARCHAR");
        let fraction = format!("rtrim(((abs({value}) % {unit} + {unit})::VARCHAR)[2:], '0')");
        let least = if format.keep_zeros {
            format!("greatest({}, {written_decimals})", format.decimals)
        } else {
            format.decimals.to_string()
        };
        let (above, below) = match format.sign {
            Sign::Minus => ("", "-"),
            Sign::Always => ("+", "-"),
            Sign::Brackets => ("", "("),
            Sign::Never => ("", ""),
        };
        let sign = format!("CASE WHEN {value} < 0 THEN '{below}' ELSE '{above}' END");
        self.with(&format!("repeat('0', {} - length({whole})) || {whole}", format.digits), |whole| {
            self.with(&format!("{fraction} || repeat('0', {least} - length({fraction}))"), |fraction| {
                let mark = format.mark.symbol();
                let parts = [
                    (
                        format.align.0 > 0,
                        format!("repeat(' ', {} - length({sign} || {whole}))", format.align.0),
                    ),
                    (true, sign.clone()),
                    (format.symbol.is_some(), literal(&format.symbol.map(String::from).unwrap_or_default())),
                    (true, grouped(format.grouping, whole)),
                    (
                        true,
                        if format.align.1 > 0 {
                            format!("'{mark}'")
                        } else {
                            format!("CASE WHEN {fraction} = '' THEN '' ELSE '{mark}' END")
                        },
                    ),
                    (true, fraction.to_owned()),
                    (format.sign == Sign::Brackets, format!("CASE WHEN {value} < 0 THEN ')' ELSE '' END")),
                    (format.align.1 > 0, format!("repeat(' ', {} - length({fraction}))", format.align.1)),
                ];
                Ok(parts
                    .into_iter()
                    .filter(|(is_written, _)| *is_written)
                    .map(|(_, part)| part)
                    .collect::<Vec<_>>()
                    .join(" || "))
            })
        })
    }
}

/// Whether the number has a minus sign, or stands as `(5)`, `5-` or `- $5`.
fn is_negative(number: &str, before: &str, after: &str) -> String {
    let filler = format!("(?:{}|{CURRENCY})*", class(Class::Space));
    let is = |side: &str, mark: &str| matches(side, &format!("^{filler}{mark}{filler}$"));
    let cases = [
        matches(number, "^[-−]"),
        format!("{} AND {}", is(before, r"\("), is(after, r"\)")),
        format!("{} AND {}", is(before, ""), is(after, "-")),
        format!("{} AND {}", is(before, "[-−]"), matches(before, CURRENCY)),
    ];
    cases.join(" OR ")
}

fn grouped(grouping: Grouping, whole: &str) -> String {
    let backwards = format!("reverse({whole})");
    let (commas, separator) = match grouping {
        Grouping::None => return whole.to_owned(),
        Grouping::Thousands(separator) => (replaced(&backwards, "(...)", r"\1,"), separator),
        Grouping::Indian => (
            format!("{backwards}[:3] || ',' || {}", replaced(&format!("{backwards}[4:]"), "(..)", r"\1,")),
            ',',
        ),
    };
    format!("replace(reverse(rtrim({commas}, ',')), ',', {})", literal(&separator.to_string()))
}
