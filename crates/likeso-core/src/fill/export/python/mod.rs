//! A program as a Python module: the helpers that it needs, then the function `program`.

mod library;
mod syntax;
mod tokens;
mod typed;

use super::Code;
use crate::fill::language::{List, Operation, Operator, Piece, Place, Program, Source, Step, Test, Value};
use crate::text::{Case, Class, Escape, Token, UMLAUTS};
use syntax::literal;
use tokens::token;

const LINE_WIDTH: usize = 100;

pub fn module(program: &Program, columns: &[String]) -> Code {
    let writer = Writer { names: syntax::parameters(columns) };
    let read: Vec<&String> = program.reads().into_iter().map(|column| &writer.names[column]).collect();
    let parameters: Vec<String> = read.iter().map(|name| format!("{name}: str | None")).collect();
    let about =
        literal(&format!("Gives {}; or None if that fails.", program.english(columns)).replace('"', "'"));
    let mut code = format!("def program({}) -> str | None:\n    \"\"{about}\"\"\n", parameters.join(", "));
    code.extend(read.iter().map(|name| format!("    {name} = {name} or \"\"\n")));
    for branch in &program.branches {
        let indent = if branch.when.is_some() { "        " } else { "    " };
        if let Some(test) = &branch.when {
            code += &format!("    if {}:\n", writer.test(test)?);
        }
        let pieces = writer.piece_list(&branch.then)?;
        if branch.then.iter().all(|piece| matches!(piece, Piece::Text(_))) {
            code += &format!("{indent}return {}\n", pieces.join(" + "));
            if branch.when.is_none() {
                return Ok(library::preamble(&code) + &code);
            }
            continue;
        }
        let sum = match pieces.join(" + ") {
            line if line.len() + indent.len() < LINE_WIDTH || pieces.len() == 1 => line,
            _ => {
                format!("(\n{indent}        {}\n{indent}    )", pieces.join(&format!("\n{indent}        + ")))
            }
        };
        code += &format!("{indent}with suppress(LookupError):\n{indent}    return {sum}\n");
        if branch.when.is_some() {
            code += &format!("{indent}return None\n");
        }
    }
    code += "    return None\n";
    Ok(library::preamble(&code) + &code)
}

struct Writer {
    /// The parameter for each column.
    names: Vec<String>,
}

impl Writer {
    fn piece_list(&self, pieces: &[Piece]) -> Result<Vec<String>, String> {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => Ok(literal(text)),
            Piece::Value(value) => self.value(value),
        };
        if pieces.is_empty() { Ok(vec![literal("")]) } else { pieces.iter().map(piece).collect() }
    }

    fn pieces(&self, pieces: &[Piece]) -> Code {
        Ok(self.piece_list(pieces)?.join(" + "))
    }

    /// An expression that a method call may follow.
    fn value(&self, value: &Value) -> Code {
        let source = match &value.from {
            Source::Column(column) => self.names[*column].clone(),
            Source::Item => "item".to_owned(),
            Source::Columns(columns) => {
                let names: Vec<&str> = columns.iter().map(|column| &self.names[*column][..]).collect();
                format!("\" \".join([{}]).rstrip(_SPACES)", names.join(", "))
            }
            Source::Calculation(left, operator, right) => {
                let (left, right) =
                    (format!("_number({})", self.value(left)?), format!("_number({})", self.value(right)?));
                let divides = matches!(operator, Operator::Over | Operator::PercentOff | Operator::PercentOn);
                if divides
                    && !matches!(value.steps.first(), Some(Step::Number(step)) if !step.format.keep_zeros)
                {
                    return Err("keeps the zeros of a quotient".to_owned());
                }
                format!("_write({}, keep_zeros=True)", calculation(&left, *operator, &right))
            }
        };
        value.steps.iter().try_fold(source, |text, step| self.step(step, &text))
    }

    fn step(&self, step: &Step, text: &str) -> Code {
        Ok(match step {
            Step::Select(selector) => tokens::select(selector, text)?,
            Step::Case(case) => cased(*case, text),
            Step::Unescape(Escape::Percent) => format!("_without_percents({text})"),
            Step::Unescape(Escape::Entity) => format!("_without_entities({text})"),
            Step::Umlauts => UMLAUTS.iter().fold(text.to_owned(), |text, (old, new)| {
                format!("{text}.replace({}, {})", literal(old), literal(new))
            }),
            Step::Unaccent => format!("_unaccent({text})"),
            Step::Replace { token: Token::Literal(old), with }
                if with.iter().all(|piece| matches!(piece, Piece::Text(_))) =>
            {
                format!("{text}.replace({}, {})", literal(old), self.pieces(with)?)
            }
            Step::Replace { token: old, with } => {
                format!("_replace({}, {text}, lambda item: {})", token(old)?, self.pieces(with)?)
            }
            Step::Each(list) => self.list(list, text)?,
            Step::Pad { width, with, after } => padded(text, &width.to_string(), *with, *after),
            Step::Mask(mask) => format!("_mask({}, {text})", literal(mask)),
            Step::EnsurePrefix(prefix) => format!("({0} + {text}.removeprefix({0}))", literal(prefix)),
            Step::EnsureSuffix(suffix) => format!("({text}.removesuffix({0}) + {0})", literal(suffix)),
            Step::Count(counted) => format!("str(len(_spans({}, {text})))", token(counted)?),
            Step::Number(step) => typed::number(step, text)?,
            Step::Date(step) => typed::date(step, text)?,
            Step::Map(table) => {
                let entries: Vec<String> =
                    table.iter().map(|(from, to)| format!("{}: {}", literal(from), literal(to))).collect();
                format!("{{{}}}[{text}.strip(_SPACES).lower()]", entries.join(", "))
            }
            Step::With(operation, column) => self.operation(*operation, text, &self.names[*column])?,
        })
    }

    fn list(&self, list: &List, text: &str) -> Code {
        let mut items = format!("_all({}, {text})", token(&list.items)?);
        if list.distinct {
            items = format!("list(dict.fromkeys({items}))");
        }
        if list.sort {
            items = format!("sorted({items}, key=_by_value)");
        }
        let reverse = if list.reverse { "[::-1]" } else { "" };
        let keep = list
            .keep
            .as_ref()
            .map_or(Ok(String::new()), |test| self.test(test).map(|test| format!(" if {test}")))?;
        Ok(format!(
            "{}.join([{} for item in {items}{reverse}{keep}])",
            literal(&list.join),
            self.pieces(&list.each)?
        ))
    }

    fn operation(&self, operation: Operation, text: &str, argument: &str) -> Code {
        let count = format!("_count({argument})");
        Ok(match operation {
            Operation::First => format!("_first({count}, {text})"),
            Operation::Last => format!("_last({count}, {text})"),
            Operation::DropFirst => format!("{text}.removeprefix(_first({count}, {text}))"),
            Operation::DropLast => format!("{text}.removesuffix(_last({count}, {text}))"),
            Operation::Character => format!("_nth(_all(_CHARACTER, {text}), {count})"),
            Operation::Word => {
                format!("_nth(_all({}, {text}), {count})", token(&Token::Run(Class::NonSpace))?)
            }
            Operation::Field(separator) => {
                format!("_nth({text}.split({}), {count}).strip(_SPACES)", literal(&separator.to_string()))
            }
            Operation::Pad(with) => padded(text, &count, with, false),
            Operation::Before => format!("_split({text}, {argument})[0].strip(_SPACES)"),
            Operation::After => format!("_split({text}, {argument})[1].strip(_SPACES)"),
            Operation::Remove => format!("{text}.replace({argument}, \"\")"),
            Operation::ReplaceBy(column) => {
                format!("{text}.replace(_sought({argument}), {})", self.names[column])
            }
            Operation::Count => format!("str({text}.count(_sought({argument})))"),
            Operation::Find => format!("str(len(_all(_CHARACTER, _split({text}, {argument})[0])) + 1)"),
        })
    }

    fn test(&self, test: &Test) -> Code {
        let can_fail = |value: &Value| {
            value.steps.iter().any(|step| !matches!(step, Step::Case(_) | Step::Count(_)))
                || matches!(value.from, Source::Calculation(..))
        };
        let trimmed = |value: &Value| self.value(value).map(|text| format!("{text}.strip(_SPACES)"));
        let (code, can_fail) = match test {
            Test::Blank(columns) if columns.is_empty() => ("True".to_owned(), false),
            Test::Blank(columns) => {
                let names: Vec<&str> = columns.iter().map(|column| &self.names[*column][..]).collect();
                let all =
                    if let [only] = names[..] { only.to_owned() } else { format!("({})", names.join(" + ")) };
                (format!("not {all}.strip(_SPACES)"), false)
            }
            Test::Has(value, place, sought) => {
                let place = match place {
                    Place::Anywhere => "",
                    Place::Start => ", start=True",
                    Place::End => ", end=True",
                    Place::Whole => ", start=True, end=True",
                };
                (format!("_has({}, {}{place})", token(sought)?, self.value(value)?), can_fail(value))
            }
            Test::Below(value, limit) => {
                (format!("_number({}) < Decimal(\"{limit}\")", self.value(value)?), true)
            }
            Test::Less(a, b) => (format!("_number({}) < _number({})", self.value(a)?, self.value(b)?), true),
            Test::Same(a, b) => (format!("{} == {}", trimmed(a)?, trimmed(b)?), can_fail(a) || can_fail(b)),
            Test::Includes(a, b) => (format!("_sought({}) in {}", trimmed(b)?, trimmed(a)?), true),
            Test::Not(test) => (format!("not ({})", self.test(test)?), false),
        };
        Ok(if can_fail { format!("_holds(lambda: {code})") } else { code })
    }
}

fn calculation(left: &str, operator: Operator, right: &str) -> String {
    let calculate =
        |left: &str, symbol: &str, right: &str| format!("_calculate({left}, \"{symbol}\", {right})");
    let percent = |symbol| {
        calculate(left, "*", &calculate("Decimal(1)", symbol, &calculate(right, "/", "Decimal(100)")))
    };
    match operator {
        Operator::Plus => calculate(left, "+", right),
        Operator::Minus => calculate(left, "-", right),
        Operator::Times => calculate(left, "*", right),
        Operator::Over => calculate(left, "/", right),
        Operator::PercentOff => percent("-"),
        Operator::PercentOn => percent("+"),
        Operator::Least => format!("min({left}, {right})"),
        Operator::Greatest => format!("max({left}, {right})"),
    }
}

fn padded(text: &str, width: &str, with: char, after: bool) -> String {
    let padding = format!("_padding(value, {width}, {})", literal(&with.to_string()));
    if after {
        format!("(lambda value: value + {padding})({text})")
    } else {
        format!("(lambda value: {padding} + value)({text})")
    }
}

fn cased(case: Case, text: &str) -> String {
    match case {
        Case::Lower => format!("{text}.lower()"),
        Case::Upper => format!("{text}.upper()"),
        Case::Title => format!("_title({text})"),
        Case::Headline => format!("_title({text}, _MINOR_WORDS)"),
        Case::Sentence => format!("_sentence({text})"),
        Case::Capital => format!("_capital({text}, str)"),
        Case::Swap => format!("_swap({text})"),
        Case::Camel => format!("_identifier({text}, \"\", str.lower, _sentence)"),
        Case::Pascal => format!("_identifier({text}, \"\", _sentence, _sentence)"),
        Case::Snake => format!("_identifier({text}, \"_\", str.lower, str.lower)"),
        Case::Kebab => format!("_identifier({text}, \"-\", str.lower, str.lower)"),
        Case::Spaced => format!("_identifier({text}, \" \", str, str)"),
    }
}
