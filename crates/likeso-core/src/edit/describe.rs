//! Edits in English. A place is written as a template, with its variable parts in ‹angle quotes›.

use super::language::{Context, Edge, Edit, Element, Guard, Kind, Piece, Reach, Test};
use crate::text::number::Decimal;
use crate::text::{Class, quoted};

impl Edit {
    /// The edit in English.
    pub fn english(&self) -> String {
        let place: String = (0..self.parts.len()).map(|part| self.sought(part)).collect();
        let new: String = self.write.iter().map(|piece| self.written(piece)).collect();
        let mut text =
            if new.is_empty() { format!("delete `{place}`") } else { format!("change `{place}` to `{new}`") };
        let sides = [side(&self.before, "after", "start"), side(&self.after, "before", "end")];
        for condition in sides
            .into_iter()
            .flatten()
            .chain(self.only.iter().map(|guard| guard.english(&|part| self.name(part))))
        {
            text += &format!(", {condition}");
        }
        if self.once { text + ", where that is not done already" } else { text }
    }

    fn is_fixed(&self, part: usize) -> bool {
        !self.parts[part].iter().any(|element| matches!(element, Element::Run(_) | Element::Any(_)))
    }

    /// Only the parts that vary are numbered.
    fn number(&self, part: usize) -> usize {
        (0..=part).filter(|part| !self.is_fixed(*part)).count()
    }

    fn sought(&self, part: usize) -> String {
        let is_alone = self.parts[part].len() == 1;
        let variable = |name: &str| if is_alone { name.to_owned() } else { format!("‹{name}›") };
        let elements = self.parts[part].iter().map(|element| match element {
            Element::Text(text) => text.clone(),
            Element::Spaces => String::new(),
            Element::Gap => " ".to_owned(),
            Element::Break => "⏎".to_owned(),
            Element::Run(kind) => variable(&kind_name(kind)),
            Element::Any(Reach::Line | Reach::Farthest | Reach::Quoted) => variable("text"),
            Element::Any(Reach::Balanced) => variable("balanced text"),
            Element::Any(Reach::Nested | Reach::Lines) => variable("lines"),
            Element::Any(Reach::Block) => variable("indented block"),
        });
        let text: String = elements.collect();
        if self.is_fixed(part) { text } else { format!("‹{}: {text}›", self.number(part)) }
    }

    fn name(&self, part: usize) -> String {
        if self.is_fixed(part) { self.sought(part) } else { format!("‹{}›", self.number(part)) }
    }

    fn written(&self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Part(part) => self.name(*part),
            Piece::Break => "⏎".to_owned(),
            Piece::Indent => "‹indentation›".to_owned(),
            Piece::Counter { start, step, .. } => format!("‹{start}, {}, …›", start.saturating_add(*step)),
            Piece::Fill { from, to, program } => format!("‹{}›", program.english(&[self.source(*from, *to)])),
            Piece::Later { from, to, by } => {
                let way = if by.is_sign_negative() { "earlier" } else { "later" };
                let (minutes, seconds) =
                    ((by.abs() / Decimal::from(60)).trunc(), by.abs() % Decimal::from(60));
                let zero = if seconds < Decimal::TEN { "0" } else { "" };
                format!("‹{}, {minutes}:{zero}{seconds} {way}›", self.source(*from, *to))
            }
            Piece::Rejoin { from, to, at, with } => {
                let with: String = with.iter().map(|piece| self.written(piece)).collect();
                format!("‹{} with {} for each {}›", self.source(*from, *to), quoted(&with), quoted(at))
            }
            Piece::Weave { from, to, list, mark, around: (open, close) } => format!(
                "‹{} with {open}an item of {}{close} for each {}›",
                self.source(*from, *to),
                self.source(list.0, list.1),
                quoted(mark)
            ),
        }
    }

    fn source(&self, from: usize, to: usize) -> String {
        let is_whole = from == 0 && to == self.parts.len();
        if is_whole { "it".to_owned() } else { (from..to).map(|part| self.name(part)).collect() }
    }
}

impl Guard {
    /// `name` says what a part is called.
    pub(super) fn english(&self, name: &dyn Fn(usize) -> String) -> String {
        let line = |which: &str, start: &str| match start {
            "" => format!("the line {which} is blank"),
            _ => format!("the line {which} starts with {}", quoted(start)),
        };
        let test = match self.test() {
            Test::Follows(text) => format!("it follows {}", quoted(text)),
            Test::Precedes(text) => format!("{} follows it", quoted(text)),
            Test::StandsFree => "it follows a blank or an opening bracket".to_owned(),
            Test::StandsApart => "it follows a blank".to_owned(),
            Test::LineStarts(text) => format!("its line starts with {}", quoted(text)),
            Test::LineHas(text) => format!("its line holds {}", quoted(text)),
            Test::LineEnds(text) => format!("its line ends with {}", quoted(text)),
            Test::Indent(0) => "its line has no indentation".to_owned(),
            Test::Indent(width) => format!("its line is indented by {width}"),
            Test::Quoted => "it is in quotes".to_owned(),
            Test::Commented => "it is in a comment".to_owned(),
            Test::Within(bracket) => format!("it is inside \"{bracket}\""),
            Test::Column(separator, count) => {
                format!("it is in field {} between {separator:?}", count.saturating_add(1))
            }
            Test::Above(text) => line("above", text),
            Test::Below(text) => line("below", text),
            Test::Parent(text) => line("that it is nested in", text),
            Test::Under(text) => format!("it is under {}", quoted(text)),
            Test::Starts(part, text) => format!("{} starts with {}", name(*part), quoted(text)),
            Test::Among(part, words) => {
                let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
                format!("{} starts with {}", name(*part), words.join(" or "))
            }
            Test::Has(part, text) => format!("{} holds {}", name(*part), quoted(text)),
            Test::Ends(part, text) => format!("{} ends with {}", name(*part), quoted(text)),
            Test::Opens(part, class) => format!("{} starts with {}", name(*part), one_of(*class)),
            Test::Closes(part, class) => format!("{} ends with {}", name(*part), one_of(*class)),
            Test::Shape(part, shape) => format!("{} has the shape {}", name(*part), quoted(shape)),
            Test::Length(part, length) => format!("{} has length {length}", name(*part)),
        };
        format!("{} {test}", if matches!(self, Guard::If(_)) { "if" } else { "unless" })
    }
}

fn one_of(class: Class) -> &'static str {
    match class {
        Class::Digit => "a digit",
        Class::Upper => "a capital",
        Class::Lower => "a small letter",
        _ => "a character of its class",
    }
}

fn side(context: &Context, relation: &str, end: &str) -> Option<String> {
    let text = (!context.text.is_empty()).then(|| format!("{relation} {}", quoted(&context.text)));
    let edge = matches!(context.edge, Edge::Line | Edge::Content).then(|| format!("at the {end} of a line"));
    [text, edge].into_iter().flatten().reduce(|text, edge| format!("{text} {edge}"))
}

fn kind_name(kind: &Kind) -> String {
    match kind {
        Kind::Digits => "digits".to_owned(),
        Kind::Number => "number".to_owned(),
        Kind::Clock => "time".to_owned(),
        Kind::Sign => "sign".to_owned(),
        Kind::Word => "word".to_owned(),
        Kind::Joined(signs) => format!("words joined by {}", quoted(signs)),
        Kind::Expression => "expression".to_owned(),
        Kind::Solid => "text without blanks".to_owned(),
        Kind::Link => "address".to_owned(),
        Kind::Except(signs) => format!("text without {}", quoted(signs)),
    }
}
