//! The ways to say where the cursor goes.

use super::editor::Editor;
use crate::edit::language::{Guard, Test};
use crate::edit::lines::{self, is_word, offsets, skip_bracket, skip_quoted, tokens};
use crate::space::Weighted;
use crate::text::quoted;

/// How far from the cursor a location is looked for.
const SIGHT: usize = 200_000;
const MOST_NTH: usize = 5;

/// A function from an editor's state to a position.
#[derive(Debug, Clone, PartialEq)]
pub enum Location {
    /// So many characters on, or back.
    Characters(isize),
    /// The nth position from the cursor that has these sides.
    Search(Search),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Search {
    left: Side,
    right: Side,
    guard: Option<Guard>,
    way: Way,
    nth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    Forward,
    /// Forward, and the cursor's own position counts.
    FromHere,
    /// Forward, over whole brackets and quotes.
    Level,
    Back,
}

/// What stands on one side of a position.
#[derive(Debug, Clone, PartialEq)]
enum Side {
    Any,
    Text(String),
    /// This text, which starts or ends its line but for blanks.
    Outer(String),
    LineEdge,
    Word,
    Number,
    /// A blank and then a number, which only the right side can be.
    SpacedNumber,
    Bracket,
}

impl Side {
    fn is_left(&self, text: &str, at: usize) -> bool {
        let head = &text[..at];
        match self {
            Side::Any => true,
            Side::Text(wanted) => head.ends_with(wanted) && !lines::is_inside_word(text, at - wanted.len()),
            Side::Outer(wanted) => head.ends_with(wanted) && lines::is_content_start(text, at - wanted.len()),
            Side::LineEdge => lines::is_line_start(text, at),
            Side::Word => head.ends_with(is_word) && !lines::is_inside_word(text, at),
            Side::Number => head.ends_with(|c: char| c.is_ascii_digit()) && !lines::is_inside_word(text, at),
            Side::SpacedNumber => false,
            Side::Bracket => head.ends_with(is_bracket),
        }
    }

    fn is_right(&self, text: &str, at: usize) -> bool {
        let tail = &text[at..];
        let is_end = |at: usize| lines::is_line_end(text, at) && !text[..at].ends_with('\r');
        match self {
            Side::Any => true,
            Side::Text(wanted) => tail.starts_with(wanted) && !lines::is_inside_word(text, at + wanted.len()),
            Side::Outer(wanted) => {
                tail.starts_with(wanted) && is_end(lines::skip_blanks(text, at + wanted.len()))
            }
            Side::LineEdge => is_end(at) && !(at == text.len() && text.ends_with('\n')),
            Side::Word => tail.starts_with(is_word) && !lines::is_inside_word(text, at),
            Side::Number => {
                tail.strip_prefix('-').unwrap_or(tail).starts_with(|c: char| c.is_ascii_digit())
                    && !text[..at].ends_with(|c| is_word(c) || c == '-')
            }
            Side::SpacedNumber => tail.starts_with(' ') && Side::Number.is_right(text, at + 1),
            Side::Bracket => tail.starts_with(is_bracket),
        }
    }

    fn english(&self, relation: &str, end: &str) -> Option<String> {
        Some(match self {
            Side::Any => return None,
            Side::Text(text) => format!("{relation} {}", quoted(text)),
            Side::Outer(text) if !text.is_empty() => {
                format!("{relation} {} at the {end} of a line", quoted(text))
            }
            Side::Outer(_) | Side::LineEdge => format!("at the {end} of a line"),
            Side::Word => format!("{relation} a word"),
            Side::Number => format!("{relation} a number"),
            Side::SpacedNumber => format!("{relation} a blank and a number"),
            Side::Bracket => format!("{relation} an angle bracket"),
        })
    }
}

fn is_bracket(c: char) -> bool {
    c == '<' || c == '>'
}

impl Search {
    fn fits(&self, text: &str, at: usize) -> bool {
        text.is_char_boundary(at)
            && self.right.is_right(text, at)
            && self.left.is_left(text, at)
            && self.guard.as_ref().is_none_or(|guard| guard.holds(text, &[at]))
    }

    /// The positions that fit, the nearest first, within `sight` bytes.
    fn positions<'a>(&'a self, editor: &'a Editor, sight: usize) -> impl Iterator<Item = usize> + 'a {
        let (bytes, cursor) = (editor.text.as_bytes(), editor.cursor);
        let step = move |at: &usize| match self.way {
            Way::Back => at.checked_sub(1),
            Way::Level => {
                Some(skip_quoted(bytes, *at).or_else(|| skip_bracket(bytes, *at)).unwrap_or(at + 1))
            }
            _ => Some(at + 1),
        };
        let all = std::iter::successors(Some(cursor), step).skip(usize::from(self.way != Way::FromHere));
        all.take_while(move |at| *at <= bytes.len() && at.abs_diff(cursor) <= sight)
            .filter(|at| self.fits(&editor.text, *at))
    }
}

impl Location {
    pub fn find(&self, editor: &Editor) -> Option<usize> {
        let (head, tail) = editor.text.split_at(editor.cursor);
        match self {
            Location::Characters(count @ 0..) => tail
                .char_indices()
                .map(|(at, _)| at)
                .chain([tail.len()])
                .nth(count.unsigned_abs())
                .map(|at| editor.cursor + at),
            Location::Characters(count) => {
                head.char_indices().nth_back(count.unsigned_abs() - 1).map(|(at, _)| at)
            }
            Location::Search(search) => search.positions(editor, SIGHT).nth(search.nth - 1),
        }
    }

    /// The locations that lead from this state to `to`, with their prior weights.
    pub fn all(editor: &Editor, to: usize) -> Weighted<Location> {
        let (text, cursor) = (&editor.text, editor.cursor);
        let distance = text[cursor.min(to)..cursor.max(to)].chars().count() as isize;
        let mut found = vec![(
            Location::Characters(if to < cursor { -distance } else { distance }),
            0.02 / (1 + distance).pow(2) as f64,
        )];
        let ways: &[(Way, f64)] = match to.cmp(&cursor) {
            std::cmp::Ordering::Less => &[(Way::Back, 1.0)],
            std::cmp::Ordering::Equal => &[(Way::FromHere, 1.0)],
            std::cmp::Ordering::Greater => &[(Way::Forward, 0.4), (Way::FromHere, 0.2), (Way::Level, 0.4)],
        };
        // Only a step to another line can meet look-alikes that sides alone do not tell apart.
        let leaves_line = editor.steps == 0 || text[cursor.min(to)..cursor.max(to)].contains('\n');
        let guards = guards(text, to, leaves_line);
        for (left, left_weight) in sides(text, to, true) {
            for (right, right_weight) in sides(text, to, false)
                .into_iter()
                .filter(|(right, _)| (&left, right) != (&Side::Any, &Side::Any))
            {
                for ((way, way_weight), (guard, guard_weight)) in
                    ways.iter().flat_map(|way| guards.iter().map(move |guard| (way, guard)))
                {
                    let weight = left_weight * right_weight * way_weight * guard_weight;
                    if weight < 1e-6 || (*way == Way::Level && leaves_line) {
                        continue;
                    }
                    let search = Search {
                        left: left.clone(),
                        right: right.clone(),
                        guard: guard.clone(),
                        way: *way,
                        nth: 1,
                    };
                    let most = if guard.is_some() { 1 } else { MOST_NTH };
                    let passed =
                        search.positions(editor, cursor.abs_diff(to)).take(most).position(|at| at == to);
                    let weigh = |passed: usize| weight * if passed == 0 { 1.0 } else { 0.02 / passed as f64 };
                    found.extend(passed.map(|passed| {
                        (Location::Search(Search { nth: passed + 1, ..search }), weigh(passed))
                    }));
                }
            }
        }
        found
    }

    pub fn english(&self) -> String {
        let search = match self {
            Location::Characters(count) => return format!("by {count} characters"),
            Location::Search(search) => search,
        };
        let which = if search.way == Way::Back { "previous" } else { "next" };
        let nth = if search.nth > 1 { format!(" but {}", search.nth - 1) } else { String::new() };
        let sides = [search.left.english("after", "start"), search.right.english("before", "end")];
        let guard = search
            .guard
            .as_ref()
            .map(|guard| format!(", {}", guard.english(&|_| String::new())))
            .unwrap_or_default();
        format!(
            "to the {which} place{nth} {}{guard}",
            sides.into_iter().flatten().collect::<Vec<_>>().join(" and ")
        )
    }
}

/// What can be said of one side of a position. Text that recurs is likelier to mark places than text that does not.
fn sides(text: &str, at: usize, is_left: bool) -> Weighted<Side> {
    let line =
        if is_left { &text[lines::line_start(text, at)..at] } else { &text[at..lines::line_end(text, at)] };
    let cuts = offsets(&tokens(line));
    let stretches: Vec<&str> = match is_left {
        true => cuts.iter().rev().take(7).map(|cut| &line[*cut..]).collect(),
        false => cuts.iter().take(7).map(|cut| &line[..*cut]).collect(),
    };
    let mut found = vec![
        (Side::Any, 0.3),
        (Side::LineEdge, 0.6),
        (Side::Word, 0.1),
        (Side::Number, 0.15),
        (Side::SpacedNumber, 0.1),
        (Side::Bracket, 0.05),
    ];
    for (length, stretch) in stretches.into_iter().enumerate() {
        let recurrences = text.matches(stretch).take(5).count();
        let weight = [0.0, 0.0002, 0.01, 0.05, 0.15, 0.25][recurrences] / (1.0 + 0.3 * length as f64);
        found.extend((length > 0).then(|| (Side::Text(stretch.to_owned()), weight)));
        found.push((Side::Outer(stretch.to_owned()), 2.0 * weight));
    }
    found.retain(|(side, _)| if is_left { side.is_left(text, at) } else { side.is_right(text, at) });
    found
}

/// The guards that hold at a position, beside none at all.
fn guards(text: &str, at: usize, of_lines: bool) -> Weighted<Option<Guard>> {
    let is_sign = |c: &char| c.is_ascii_punctuation();
    let distinct = |signs: &mut dyn Iterator<Item = char>| {
        signs.filter(is_sign).map(String::from).collect::<std::collections::BTreeSet<_>>()
    };
    let line = lines::line(text, at).trim();
    let near =
        &text[text.floor_char_boundary(at.saturating_sub(2_000))..text.floor_char_boundary(at + 2_000)];
    let mut guards = vec![(Guard::Unless(Test::Commented), 0.1), (Guard::Unless(Test::Quoted), 0.1)];
    if let Some(next) = text[at..].chars().next().filter(is_sign) {
        let before = distinct(
            &mut near.match_indices(next).filter_map(|(found, _)| near[..found].chars().next_back()),
        );
        guards.extend(before.into_iter().map(|sign| (Guard::Unless(Test::Follows(sign)), 0.01)));
    }
    if of_lines {
        let signs = distinct(&mut line.chars());
        guards.extend(signs.into_iter().take(8).map(|sign| (Guard::If(Test::LineHas(sign)), 0.03)));
        let cuts = offsets(&tokens(line));
        let ends = cuts.iter().rev().skip(1).take(2).map(|cut| line[*cut..].to_owned());
        guards.extend(
            ends.filter(|end| near.matches(end).count() > 2)
                .map(|end| (Guard::If(Test::LineEnds(end)), 0.02)),
        );
        let marks = distinct(&mut near.lines().filter_map(|line| line.trim_start().chars().next()));
        guards.extend(marks.into_iter().map(|mark| (Guard::Unless(Test::LineStarts(mark)), 0.03)));
    }
    guards.retain(|(guard, _)| guard.holds(text, &[at]));
    [(None, 0.7)].into_iter().chain(guards.into_iter().map(|(guard, weight)| (Some(guard), weight))).collect()
}
