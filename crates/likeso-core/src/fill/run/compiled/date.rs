//! The shortcut for a cell that is just a date in ten characters: 2024-03-14, 03/14/2024 or 14.03.2024.

use crate::fill::language::DateStep;
use crate::text::date::{self, Field, Moment, Order, Part, Style};
use crate::text::shape::lanes;

#[derive(Debug)]
pub struct QuickDate<'a> {
    step: &'a DateStep,
    /// The layout, if it has only parts that a date alone can give.
    layout: Option<Vec<QuickPart<'a>>>,
}

#[derive(Debug)]
enum QuickPart<'a> {
    Year,
    Month,
    Day,
    Ascii(u8),
    /// A part that depends on the month alone, written out for each.
    ByMonth(Vec<String>),
    Other(&'a Part),
}

impl<'a> QuickDate<'a> {
    pub fn new(step: &'a DateStep) -> Option<QuickDate<'a>> {
        let reading = &step.reading;
        if !matches!(reading.style, Style::Date | Style::LooseDate)
            || reading.nth != 1
            || !reading.except.is_empty()
        {
            return None;
        }
        let layout =
            step.adjust.is_none().then(|| step.layout.iter().map(QuickPart::new).collect()).flatten();
        Some(QuickDate { step, layout })
    }

    /// Appends the result. False, with nothing appended, where the evaluator must decide.
    #[inline]
    pub fn write(&self, text: &str, out: &mut String) -> bool {
        let start = out.len();
        let written = self.read(text).and_then(|moment| match &self.layout {
            Some(layout) => layout.iter().try_for_each(|part| part.push(&moment, out)),
            None => date::write(
                &self.step.layout,
                self.step.adjust.map_or(Some(moment), |adjust| adjust.apply(moment))?,
                out,
            ),
        });
        if written.is_none() {
            out.truncate(start);
        }
        written.is_some()
    }

    #[inline]
    fn read(&self, text: &str) -> Option<Moment> {
        let pair = |tens: u8, ones: u8| {
            (tens.is_ascii_digit() && ones.is_ascii_digit())
                .then(|| ((tens - b'0') * 10 + (ones - b'0')) as i8)
        };
        let (century, year, month, day) = match *text.as_bytes() {
            [a, b, c, d, b'-', e, f, b'-', g, h] => (pair(a, b)?, pair(c, d)?, pair(e, f)?, pair(g, h)?),
            [a, b, mark @ (b'/' | b'.' | b'-'), c, d, again, e, f, g, h] if mark == again => {
                match self.step.reading.order {
                    Order::MonthFirst => (pair(e, f)?, pair(g, h)?, pair(a, b)?, pair(c, d)?),
                    Order::DayFirst => (pair(e, f)?, pair(g, h)?, pair(c, d)?, pair(a, b)?),
                    Order::YearFirst => return None,
                }
            }
            _ => return None,
        };
        let year = Some(i16::from(century) * 100 + i16::from(year));
        let moment = Moment { year, month: Some(month), day: Some(day), ..Moment::default() };
        ((19..=20).contains(&century) && moment.date().is_some()).then_some(moment)
    }
}

impl<'a> QuickPart<'a> {
    fn new(part: &'a Part) -> Option<QuickPart<'a>> {
        let for_month = |month| {
            let mut text = String::new();
            part.push(&Moment { month: Some(month), ..Moment::default() }, &mut text).map(|()| text)
        };
        Some(match part {
            Part::Later(_) => return None,
            Part::Number(Field::Year, 0..=4) => QuickPart::Year,
            Part::Number(Field::Month, 2) => QuickPart::Month,
            Part::Number(Field::Day, 2) => QuickPart::Day,
            Part::Text(text) if text.len() == 1 => QuickPart::Ascii(text.as_bytes()[0]),
            Part::Name(names, Some(_)) if names.are_months() => {
                QuickPart::ByMonth((1..=12).map(for_month).collect::<Option<_>>()?)
            }
            _ => QuickPart::Other(part),
        })
    }

    #[inline(always)]
    fn push(&self, moment: &Moment, out: &mut String) -> Option<()> {
        let mut pair = |number: u8| {
            out.push(char::from(b'0' | ((number / 10) & 15)));
            out.push(char::from(b'0' | (number % 10)));
        };
        match self {
            QuickPart::Year => {
                [moment.year? / 100, moment.year? % 100].into_iter().for_each(|half| pair(half as u8))
            }
            QuickPart::Month => pair(moment.month? as u8),
            QuickPart::Day => pair(moment.day? as u8),
            QuickPart::Ascii(byte) => out.push(char::from(byte & 127)),
            QuickPart::ByMonth(texts) => lanes::push_str(out, &texts[moment.month? as usize - 1]),
            QuickPart::Other(part) => part.push(moment, out)?,
        }
        Some(())
    }
}
