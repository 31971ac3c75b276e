//! Tokens and selectors as Python.

use super::library::word_set;
use super::syntax::{literal, raw};
use crate::fill::export::Code;
use crate::fill::export::patterns::{self, CURRENCY, class};
use crate::text::number::Mark;
use crate::text::{Anchor, Class, Dictionary, Position, Selector, Token};

pub fn number(mark: Mark) -> String {
    let sign = format!("(?:(?<!{})[-+−]{CURRENCY}?)?", class(Class::Alnum));
    let bare = format!("(?:^|(?<=[-+− ])|(?<={CURRENCY}))\\.[0-9]+|");
    let (bare, digits) =
        (if mark == Mark::Point { &bare[..] } else { "" }, patterns::digits(mark, "(?![0-9])"));
    format!("{sign}(?:{bare}{digits})(?:[eE][-+]?[0-9]{{1,2}}(?!{}))?", class(Class::Alnum))
}

pub fn token(token: &Token) -> Code {
    if let Some(pattern) = patterns::plain(token) {
        let named = [
            (Token::Word, "_WORD"),
            (Token::Run(Class::Letter), "_LETTERS"),
            (Token::Run(Class::Alnum), "_ALNUM"),
            (Token::Chunk(1), "_CHARACTER"),
        ];
        let pattern = named
            .iter()
            .find(|(known, _)| known == token)
            .map_or_else(|| raw(&pattern), |(_, name)| (*name).to_owned());
        return Ok(patterns::filter(token)
            .map_or(pattern.clone(), |filter| format!("_only({pattern}, {})", raw(&filter))));
    }
    let (letter, alnum) = (class(Class::Letter), class(Class::Alnum));
    let within = &alnum[1..alnum.len() - 1];
    Ok(match token {
        Token::Keyword(word) => format!("_keyword({})", literal(word)),
        Token::Field(separator) => format!("_field({})", literal(separator)),
        Token::Inside(open, close) => {
            format!("_inside({}, {})", literal(&open.to_string()), literal(&close.to_string()))
        }
        Token::Shape(shape) => format!(
            "_shaped({})",
            raw(&patterns::shape_classes(shape).map(|class| class + "+").collect::<String>())
        ),
        Token::ExactShape(shape) => {
            format!("_shaped({})", raw(&patterns::shape_classes(shape).collect::<String>()))
        }
        Token::Number(Mark::Point) => "_NUMBER".to_owned(),
        Token::Number(mark) => raw(&number(*mark)),
        Token::Name => "_name".to_owned(),
        Token::Quantity => "_quantity".to_owned(),
        Token::Money => "_money".to_owned(),
        Token::Date => "_date_token".to_owned(),
        Token::Time => "_time_token".to_owned(),
        Token::Email => raw(&format!("[{within}._%+-]+@[{within}.-]*\\.[{within}.-]*{alnum}")),
        Token::Url => {
            let rest = r#"[^"<>\t-\r\x85\p{Z}]*[^"<>\t-\r\x85\p{Z}.,;:!?)\]']"#;
            raw(&format!("(?<!{letter})(?:{letter}+(?=://){rest}|www(?=\\.)(?:{rest})?)"))
        }
        Token::LegalForm => {
            let dotted = |form: &String| form.chars().flat_map(|c| [c, '\\', '.', '*']).collect::<String>();
            let forms: Vec<String> = Dictionary::CompanySuffix.entries().iter().map(dotted).collect();
            raw(&format!(r"[ ,]* \.*(?i:{})(?= *\Z)", forms.join("|")))
        }
        Token::Known(dictionary @ (Dictionary::Country | Dictionary::State | Dictionary::Currency)) => {
            format!(
                "_known({}, {})",
                word_set(dictionary.entries()),
                if *dictionary == Dictionary::Currency { 3 } else { 2 }
            )
        }
        other => return Err(format!("looks for a {}", other.noun())),
    })
}

fn position(position: &Position) -> Code {
    Ok(match position {
        Position::Edge => "None".to_owned(),
        Position::Offset(0) | Position::At { nth: 0, .. } => return Err("counts to zero".to_owned()),
        Position::Offset(count) => format!("_offset({count})"),
        Position::At { boundary, nth, or_edge } => {
            let side = |name: &str, side: &Option<Token>| {
                side.as_ref()
                    .map_or(Ok(String::new()), |side| token(side).map(|code| format!(", {name}={code}")))
            };
            let or_edge = if *or_edge { ", or_edge=True" } else { "" };
            format!(
                "_at({nth}{}{}{or_edge})",
                side("after", &boundary.left)?,
                side("before", &boundary.right)?
            )
        }
    })
}

pub fn select(selector: &Selector, text: &str) -> Code {
    use Position::{Edge, Offset};
    let (part, keep_spaces) = match selector {
        Selector::Match { nth: 0, .. } => return Err("counts to zero".to_owned()),
        Selector::Match { token: sought, nth } => {
            return Ok(format!("_all({}, {text})[{}]", token(sought)?, nth - i32::from(*nth > 0)));
        }
        Selector::Between { start: Edge, end: Edge, keep_spaces, .. } => (text.to_owned(), keep_spaces),
        Selector::Between { start: Edge, end: Offset(count @ 1..), keep_spaces, .. } => {
            (format!("_first({count}, {text})"), keep_spaces)
        }
        Selector::Between { start: Offset(count @ ..0), end: Edge, keep_spaces, .. } => {
            (format!("_last({}, {text})", count.unsigned_abs()), keep_spaces)
        }
        Selector::Between { start, end, anchor, keep_spaces } => {
            let anchor = match anchor {
                Anchor::Text => "",
                Anchor::Start => ", counted_from=\"start\"",
                Anchor::End => ", counted_from=\"end\"",
            };
            (format!("_between({text}, {}, {}{anchor})", position(start)?, position(end)?), keep_spaces)
        }
    };
    Ok(if *keep_spaces { part } else { format!("{part}.strip(_SPACES)") })
}
