//! What a column's own dates suggest of how its results are meant to be written.

use std::cmp::Reverse;

use crate::fill::learn::rows::fold;
use crate::text::date::{Field, Moment, Names};
use crate::text::{Class, Entry, Token};

/// So many month names are enough to tell their language.
const MOST_NAMES: usize = 12;

/// How a column writes its own dates.
#[derive(Debug, Clone, Copy)]
pub struct Habits {
    /// Whether its days and months have a zero in front where they are below ten, and whether its hours do.
    pub date: Option<bool>,
    pub hour: Option<bool>,
    /// Whether it says AM or PM.
    pub has_halves: bool,
    /// The language of its month names, unless English would do.
    pub language: Option<&'static str>,
}

impl Habits {
    pub fn of(texts: &[String], moments: &[Option<Moment>]) -> Habits {
        let pads = |fields: &[Field]| {
            let mut votes = 0;
            for (text, moment) in texts.iter().zip(moments) {
                for value in
                    fields.iter().filter_map(|field| field.of(moment.as_ref()?)).filter(|value| *value < 10)
                {
                    let spelled =
                        |spelling: String| i32::from(Token::Keyword(spelling).nth(text, 1).is_some());
                    votes += spelled(format!("0{value}")) - 2 * spelled(value.to_string());
                }
            }
            (votes != 0).then_some(votes > 0)
        };
        let has_halves =
            texts.iter().any(|text| ["AM", "PM", "am", "pm"].iter().any(|half| text.ends_with(half)));
        Habits {
            date: pads(&[Field::Day, Field::Month]),
            hour: pads(&[if has_halves { Field::Hour12 } else { Field::Hour }]),
            has_halves,
            language: language(texts, moments),
        }
    }
}

fn language(texts: &[String], moments: &[Option<Moment>]) -> Option<&'static str> {
    let named = |(text, moment): (&String, &Option<Moment>)| {
        let month = moment.as_ref()?.month?;
        let word = Token::Run(Class::Letter)
            .matches(text)
            .find(|word| Entry::of(&text[word.clone()]).month() == Some(month))?;
        Some((fold(&text[word]), month as usize - 1))
    };
    let words: Vec<(String, usize)> = texts.iter().zip(moments).filter_map(named).take(MOST_NAMES).collect();
    let votes = |names: &Names| {
        words.iter().filter(|(word, month)| fold(names.words()[*month]).starts_with(word)).count()
    };
    let best = Names::all()
        .filter(|names| !words.is_empty() && names.are_months())
        .min_by_key(|names| Reverse(votes(names)))?;
    Some(best.language()).filter(|language| *language != "en")
}
