//! Tokens and selectors as SQL. A match is a list of its start and end, counted from 0.

use super::syntax::{Scope, concatenated, literal, trim};
use crate::fill::export::Code;
use crate::fill::export::patterns::{self, CHARACTER, CURRENCY, class, escape};
use crate::text::number::Mark;
use crate::text::{Anchor, Class, Position, Selector, Token};

pub fn all(text: &str, pattern: &str) -> String {
    format!("regexp_extract_all({text}, {})", literal(pattern))
}

pub fn matches(text: &str, pattern: &str) -> String {
    format!("regexp_matches({text}, {})", literal(pattern))
}

pub fn replaced(text: &str, pattern: &str, new: &str) -> String {
    format!("regexp_replace({text}, {}, {}, 'g')", literal(pattern), literal(new))
}

pub fn part(text: &str, span: &str) -> String {
    format!("{text}[{span}[1] + 1:{span}[2]]")
}

impl Scope {
    /// The token's matches in the text, which must be a name.
    pub fn texts(&self, token: &Token, text: &str) -> Code {
        match (patterns::plain(token), patterns::filter(token), token) {
            (Some(pattern), None, _) => Ok(all(text, &pattern)),
            (_, _, Token::Field(separator)) => {
                self.map(&format!("string_split({text}, {})", literal(separator)), |field| Ok(trim(field)))
            }
            _ => self.map(&self.spans(token, text)?, |span| Ok(part(text, span))),
        }
    }

    /// Where a pattern matches. RE2 gives no offsets, so they are summed from the matches and the gaps.
    fn pattern_spans(&self, pattern: &str, text: &str) -> Code {
        let lengths = |list: String| self.map(&list, |each| Ok(format!("length({each})")));
        self.with(&lengths(all(text, pattern))?, |found| {
            self.with(&lengths(format!("regexp_split_to_array({text}, {})", literal(pattern)))?, |gaps| {
                self.map(&format!("generate_series(1, len({found}))"), |index| {
                    let end = format!("(list_sum({gaps}[:{index}]) + list_sum({found}[:{index}]))::BIGINT");
                    Ok(format!("[{end} - {found}[{index}], {end}]"))
                })
            })
        })
    }

    pub fn spans(&self, token: &Token, text: &str) -> Code {
        if let Some(pattern) = patterns::plain(token) {
            let spans = self.pattern_spans(&pattern, text)?;
            let kept = |filter: String| {
                self.filter(&spans, |span| Ok(matches(&part(text, span), &format!("^{filter}"))))
            };
            return patterns::filter(token).map_or(Ok(spans.clone()), kept);
        }
        let alnum = class(Class::Alnum);
        match token {
            Token::Keyword(word) => {
                self.filter(&self.pattern_spans(&escape(word), text)?, |span| Ok(is_whole(text, span)))
            }
            Token::Number(mark) => self.numbers(*mark, text),
            Token::Email => {
                let within = &alnum[1..alnum.len() - 1];
                self.pattern_spans(&format!("[{within}._%+-]+@[{within}.-]*\\.[{within}.-]*{alnum}"), text)
            }
            Token::Inside(open, close) if open == close => {
                let quote = escape(&open.to_string());
                self.map(&self.pattern_spans(&format!("{quote}[^{quote}]*{quote}"), text)?, |span| {
                    Ok(format!("[{span}[1] + 1, {span}[2] - 1]"))
                })
            }
            Token::Inside(open, close) => self.brackets(*open, *close, text),
            Token::Shape(shape) => self
                .shaped(&patterns::shape_classes(shape).map(|class| class + "+").collect::<String>(), text),
            Token::ExactShape(shape) => {
                self.shaped(&patterns::shape_classes(shape).collect::<String>(), text)
            }
            other => Err(format!("looks for a {}, which takes more than a regular expression", other.noun())),
        }
    }

    /// Goes through the candidates from the left, and keeps those that start after the last one kept.
    fn greedy(&self, candidates: &str, is_free: impl FnOnce(&str, &str) -> String) -> Code {
        let singles = self.map(candidates, |span| Ok(format!("[{span}]")))?;
        let (kept, next) = (self.name(), self.name());
        let is_free = is_free(&format!("{kept}[-1][2]"), &format!("{next}[1][1]"));
        Ok(format!(
            "list_reduce(list_prepend([[0, 0]], {singles}), lambda {kept}, {next}: CASE WHEN {is_free} THEN {kept} || {next} ELSE {kept} END)[2:]"
        ))
    }

    fn shaped(&self, pattern: &str, text: &str) -> Code {
        let starts = format!("range(length({text}))");
        let at = |start: &str| {
            Ok(format!(
                "[{start}, {start} + length(regexp_extract({text}[{start} + 1:], {}))]",
                literal(&format!("^{pattern}"))
            ))
        };
        let whole = self.filter(&self.map(&starts, at)?, |span| {
            Ok(format!("{span}[2] > {span}[1] AND {}", is_whole(text, span)))
        })?;
        self.greedy(&whole, |done, start| {
            format!("{start} = {done} OR ({start} > {done} AND {text}[{start}] <> {text}[{start} + 1])")
        })
    }

    fn numbers(&self, mark: Mark, text: &str) -> Code {
        // A sign does not follow a letter or digit, and a bare point follows only a space, sign or currency.
        let (alnum, opens) = (class(Class::Alnum), format!("[-+− {}", &CURRENCY[1..]));
        let can_start = |at: &str| {
            let pair = format!("(' ' || {text})[{at} + 1:{at} + 2]");
            Ok(format!(
                "{} AND NOT {}",
                matches(&pair, &format!("^(?s:.)[-+−0-9]|^{opens}\\.")),
                matches(&pair, &format!("^{alnum}[-+−]|^[0-9]{{2}}"))
            ))
        };
        let starts = self.filter(&format!("range(length({text}))"), can_start)?;
        let span = |at: &str| {
            Ok(format!(
                "[{at}, {at} + length({})]",
                replaced(
                    &format!("regexp_extract({text}[{at} + 1:], {})", literal(&number_at_start(mark))),
                    "[^0-9]$",
                    ""
                )
            ))
        };
        let found = self.filter(&self.map(&starts, span)?, |span| Ok(format!("{span}[2] > {span}[1]")))?;
        self.greedy(&found, |done, start| format!("{start} >= {done}"))
    }

    fn brackets(&self, open: char, close: char, text: &str) -> Code {
        let [open, close] = [open, close].map(|bracket| literal(&bracket.to_string()));
        let places = |bracket: &str| {
            self.filter(&format!("generate_series(1, length({text}))"), |at| {
                Ok(format!("{text}[{at}] = {bracket}"))
            })
        };
        // A bracket that is never closed reaches past the end, and hides all after it.
        let closed = self.map(&places(&open)?, |start| {
            let balances = |at: &str| Ok(format!("{at} > {start} AND length(replace({text}[{start}:{at}], {open}, '')) = length(replace({text}[{start}:{at}], {close}, ''))"));
            Ok(format!("[{start}, coalesce({}[1] - 1, length({text}) + 1)]", self.filter(&places(&close)?, balances)?))
        })?;
        self.filter(&self.greedy(&closed, |done, start| format!("{start} > {done}"))?, |span| {
            Ok(format!("{span}[2] <= length({text})"))
        })
    }

    /// The position's offset. `other` is the end that it counts from, if it does.
    fn position(&self, position: &Position, text: &str, is_start: bool, other: Option<&str>) -> Code {
        let edge = if is_start { "0".to_owned() } else { format!("length({text})") };
        let (boundary, nth, or_edge) = match position {
            Position::Edge => return Ok(edge),
            Position::Offset(0) | Position::At { nth: 0, .. } => return Err("counts to zero".to_owned()),
            Position::Offset(count) => return Ok(offset(*count, text, is_start, other)),
            Position::At { boundary, nth, or_edge } => (boundary, nth, or_edge),
        };
        let side = |token: &Token, index: u8| {
            self.map(&self.spans(token, text)?, |span| Ok(format!("{span}[{index}]")))
        };
        let mut places = match (&boundary.left, &boundary.right) {
            (Some(left), Some(right)) => {
                format!("list_sort(list_intersect({}, {}))", side(left, 2)?, side(right, 1)?)
            }
            (Some(left), None) => side(left, 2)?,
            (None, Some(right)) => side(right, 1)?,
            (None, None) => return Err("looks for nothing".to_owned()),
        };
        if let Some(other) = other {
            let relation = match (is_start, boundary.left.is_some(), boundary.right.is_some()) {
                (true, _, true) => "<",
                (true, _, false) => "<=",
                (false, true, _) => ">",
                (false, false, _) => ">=",
            };
            places = self.filter(&places, |at| Ok(format!("{at} {relation} {other}")))?;
        }
        Ok(if *or_edge { format!("coalesce({places}[{nth}], {edge})") } else { format!("{places}[{nth}]") })
    }

    pub fn select(&self, selector: &Selector, text: &str) -> Code {
        use Position::{Edge, Offset};
        let (part, keep_spaces) = match selector {
            Selector::Match { token, nth } => {
                return self.with_name(text, |text| Ok(format!("{}[{nth}]", self.texts(token, text)?)));
            }
            Selector::Between { start: Edge, end: Edge, keep_spaces, .. } => (text.to_owned(), keep_spaces),
            Selector::Between { start: Edge, end: Offset(count @ 1..=100), keep_spaces, .. } => (
                format!("regexp_extract({text}, {})", literal(&format!("^(?:{CHARACTER}){{0,{count}}}"))),
                keep_spaces,
            ),
            Selector::Between { start, end, anchor, keep_spaces } => {
                let cut = |text: &str, first: &str, last: &str| {
                    Ok(format!("CASE WHEN {first} <= {last} THEN {text}[{first} + 1:{last}] END"))
                };
                let between = |text: &str| match anchor {
                    Anchor::End => self.with(&self.position(end, text, false, None)?, |last| {
                        self.with(&self.position(start, text, true, Some(last))?, |first| {
                            cut(text, first, last)
                        })
                    }),
                    _ => self.with(&self.position(start, text, true, None)?, |first| {
                        let other = (*anchor == Anchor::Start).then_some(first);
                        self.with(&self.position(end, text, false, other)?, |last| cut(text, first, last))
                    }),
                };
                (self.with(text, between)?, keep_spaces)
            }
        };
        Ok(if *keep_spaces { part } else { trim(&part) })
    }
}

/// Whether the span cuts no word or number in two.
fn is_whole(text: &str, span: &str) -> String {
    let pair = format!("^(?:{}{{2}}|[0-9]{{2}})", class(Class::Letter));
    let splits = |index| {
        format!(
            "({span}[{index}] > 0 AND {})",
            matches(&format!("{text}[{span}[{index}]:{span}[{index}] + 1]"), &pair)
        )
    };
    format!("NOT {} AND NOT {}", splits(1), splits(2))
}

fn offset(count: i32, text: &str, is_start: bool, other: Option<&str>) -> String {
    let upto = |part: &str| {
        format!(
            "length({})",
            concatenated(&format!(
                "{}[:{}]",
                all(part, CHARACTER),
                if count < 0 { i64::from(count) - 1 } else { count.into() }
            ))
        )
    };
    match (is_start, count < 0, other) {
        (true, true, Some(end)) => upto(&format!("{text}[:{end}]")),
        (false, false, Some(start)) => format!("{start} + {}", upto(&format!("{text}[{start} + 1:]"))),
        (true, true, None) | (false, false, None) => upto(text),
        _ => format!(
            "CASE WHEN len({}) >= {} THEN {} END",
            all(text, CHARACTER),
            count.unsigned_abs(),
            upto(text)
        ),
    }
}

/// One number at the start of a text. RE2 cannot look ahead, so what follows it is matched too.
fn number_at_start(mark: Mark) -> String {
    let bare = if mark == Mark::Point { r"\.[0-9]+|" } else { "" };
    let number = format!("(?:[-+−]{CURRENCY}?)?(?:{bare}{})", patterns::digits(mark, ""));
    let exponent = format!("[eE][-+]?[0-9]{{1,2}})(?:{}|$)", class(Class::NonAlnum));
    format!("^(?:({number}{exponent}|({number})(?:[^0-9]|$))")
}
