//! Matches an edit's parts at one position, by backtracking.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::clock;
use crate::edit::language::{Edge, Edit, Element, Kind, Reach};
use crate::edit::lines::{self, LONGEST_SPAN, is_blank, is_word, skip_blanks, skip_bracket, skip_quoted};

/// How often one attempt may go on to a next element. Several wildcards in a long line could try for ever.
const MOST_STEPS: usize = 5_000;
const FEW_STEPS: usize = 48;
/// Going over so many bytes takes about as long as a step.
const BYTES_A_STEP: usize = 4;
/// The most bytes in a run, or in a wildcard that keeps to its line.
const LONGEST_RUN: usize = 8_192;

/// Where each part starts, and then where the last one ends.
pub type Cuts = SmallVec<[usize; 12]>;

/// The cuts of the place that starts at `at`, if one does. Guards are not asked. `work` grows by the
/// steps that it took.
pub fn match_at(edit: &Edit, text: &str, at: usize, work: &mut usize) -> Option<Cuts> {
    let before = &edit.before;
    if !before.text.is_empty() && !text[..at].ends_with(&before.text) {
        return None;
    }
    let far = at - before.text.len();
    let fits = match before.edge {
        Edge::Anywhere => true,
        Edge::Word => !lines::is_inside_word(text, far),
        Edge::Line => lines::is_line_start(text, far),
        Edge::Content => lines::is_content_start(text, far),
    };
    if !fits {
        return None;
    }
    let mut attempt = Attempt {
        edit,
        text,
        start: at,
        cuts: Cuts::new(),
        steps: 0,
        passed: 0,
        tried: FxHashSet::default(),
    };
    let is_found = attempt.go(0, 0, at);
    *work += attempt.steps + attempt.passed / BYTES_A_STEP;
    is_found.then_some(attempt.cuts)
}

struct Attempt<'a> {
    edit: &'a Edit,
    text: &'a str,
    start: usize,
    cuts: Cuts,
    steps: usize,
    /// How many bytes the wildcards have gone over.
    passed: usize,
    /// The wildcards, each with an end from which it has failed. Only a long attempt notes them.
    tried: FxHashSet<(usize, usize, usize)>,
}

impl Attempt<'_> {
    fn go(&mut self, part: usize, index: usize, at: usize) -> bool {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return false;
        }
        if index == 0 {
            self.cuts.truncate(part);
            self.cuts.push(at);
        }
        let Some(elements) = self.edit.parts.get(part) else { return at > self.start && self.ends_at(at) };
        let Some(element) = elements.get(index) else { return self.go(part + 1, 0, at) };
        let (text, bytes) = (self.text, self.text.as_bytes());
        let end = match element {
            Element::Text(wanted) => bytes[at..].starts_with(wanted.as_bytes()).then_some(at + wanted.len()),
            Element::Spaces => Some(skip_blanks(text, at)),
            Element::Gap => Some(skip_blanks(text, at)).filter(|end| *end > at),
            Element::Break => lines::is_line_end(text, at).then(|| lines::next_line(text, at)),
            Element::Any(Reach::Block) => Some(block_end(text, self.start, at)),
            Element::Any(Reach::Farthest) => {
                return self.longest(part, index, at, lines::line_end(text, at), |_| true);
            }
            Element::Any(Reach::Quoted) => at.checked_sub(1).and_then(|at| lines::closing_quote(bytes, at)),
            Element::Any(reach) => return self.shortest(part, index, at, *reach),
            Element::Run(kind) => {
                let may_end = |end: usize| may_end(kind, text, at, end);
                return self.longest(part, index, at, run_end(kind, text, at), may_end);
            }
        };
        end.is_some_and(|end| self.go(part, index + 1, end))
    }

    fn ends_at(&self, at: usize) -> bool {
        let (text, after) = (self.text, &self.edit.after);
        let far = at + after.text.len();
        // Comparing with an empty string, whose pointer dangles, is many times slower than this test.
        (after.text.is_empty() || text[at..].starts_with(&after.text))
            && match after.edge {
                Edge::Anywhere => true,
                Edge::Word => !lines::is_inside_word(text, far),
                Edge::Line => lines::is_line_end(text, far),
                Edge::Content => lines::is_line_end(text, skip_blanks(text, far)),
            }
    }

    /// A quick test that rules out most ends of this element.
    fn follower(&self, part: usize, index: usize) -> impl Fn(Option<&u8>) -> bool + use<> {
        let parts = &self.edit.parts;
        let next = parts[part].get(index + 1).or_else(|| parts[part + 1..].iter().flatten().next());
        let after = &self.edit.after;
        let wanted = match next {
            Some(Element::Text(text)) => text.bytes().next().map(|byte| [byte; 4]),
            Some(Element::Gap) => Some(*b" \t \t"),
            Some(Element::Break) => Some(*b"\r\n\r\n"),
            None if after.text.is_empty() && matches!(after.edge, Edge::Line | Edge::Content) => {
                Some(*b"\r\n \t")
            }
            None => after.text.bytes().next().map(|byte| [byte; 4]),
            Some(_) => None,
        };
        move |byte| wanted.zip(byte).is_none_or(|(wanted, byte)| wanted.contains(byte))
    }

    fn longest(
        &mut self,
        part: usize,
        index: usize,
        at: usize,
        most: usize,
        may_end: impl Fn(usize) -> bool,
    ) -> bool {
        let (text, follows) = (self.text, self.follower(part, index));
        self.passed += most - at;
        // The last element takes all that it can, unless a context says where to stop.
        let is_last = part + 1 == self.edit.parts.len() && index + 1 == self.edit.parts[part].len();
        let mut ends = (at + 1..=most)
            .rev()
            .filter(|end| follows(text.as_bytes().get(*end)) && text.is_char_boundary(*end) && may_end(*end));
        if is_last && self.edit.after.text.is_empty() {
            return ends.next().is_some_and(|end| self.go(part, index + 1, end));
        }
        ends.any(|end| self.go(part, index + 1, end))
    }

    fn shortest(&mut self, part: usize, index: usize, at: usize, reach: Reach) -> bool {
        let (text, bytes, follows) = (self.text, self.text.as_bytes(), self.follower(part, index));
        let is_bracketed =
            reach == Reach::Balanced && at > self.start && text[..at].ends_with(['(', '[', '{']);
        let spans_lines = is_bracketed || matches!(reach, Reach::Nested | Reach::Lines);
        let is_balanced = matches!(reach, Reach::Balanced | Reach::Nested);
        let most = at + if reach == Reach::Line { LONGEST_RUN } else { LONGEST_SPAN };
        let mut end = at;
        while end <= most && self.steps <= MOST_STEPS {
            let byte = bytes.get(end);
            self.passed += 1;
            if follows(byte) && end > self.start && text.is_char_boundary(end) {
                if self.steps > FEW_STEPS && !self.tried.insert((part, index, end)) {
                    return false;
                }
                if self.go(part, index + 1, end) {
                    return true;
                }
            }
            end = match byte {
                None => return false,
                Some(b'\n' | b'\r') if !spans_lines => return false,
                Some(b')' | b']' | b'}') if is_balanced => return false,
                Some(b'(' | b'[' | b'{') if is_balanced => skip_bracket(bytes, end).unwrap_or(usize::MAX),
                Some(b'"' | b'\'' | b'`') if is_balanced => skip_quoted(bytes, end).unwrap_or(end + 1),
                Some(_) => end + 1,
            };
        }
        false
    }
}

/// The end of the last line, from `at` on, that is indented more than the line at `head`.
fn block_end(text: &str, head: usize, at: usize) -> usize {
    let depth = lines::indentation(text, head).len();
    let (mut end, mut line) = (lines::line_end(text, at), lines::next_line(text, at));
    while line < text.len() && line < at + LONGEST_SPAN {
        let content = skip_blanks(text, line);
        if !lines::is_line_end(text, content) {
            if content - line <= depth {
                break;
            }
            end = lines::line_end(text, content);
        }
        line = lines::next_line(text, line);
    }
    end
}

/// Whether all of the text is one run of this kind.
pub fn is_run(kind: &Kind, text: &str) -> bool {
    !text.is_empty() && run_end(kind, text, 0) == text.len() && may_end(kind, text, 0, text.len())
}

/// How far a run that starts here can go at most.
pub fn run_end(kind: &Kind, text: &str, at: usize) -> usize {
    let rest = &text[at..text.floor_char_boundary(at + LONGEST_RUN)];
    let span = |keeps: &dyn Fn(char) -> bool| rest.find(|c| !keeps(c)).unwrap_or(rest.len());
    at + match kind {
        Kind::Digits => rest.bytes().take_while(u8::is_ascii_digit).count(),
        Kind::Number if rest.starts_with('-') && text[..at].ends_with(is_word) => 0,
        Kind::Number => number_length(rest.as_bytes()),
        Kind::Clock
            if text[..at].ends_with(':') && text[..at - 1].ends_with(|c: char| c.is_ascii_digit()) =>
        {
            0
        }
        Kind::Clock => clock::length(rest),
        Kind::Sign => usize::from(rest.starts_with(|c: char| c.is_ascii_punctuation())),
        Kind::Word => word_length(rest),
        Kind::Joined(signs) if rest.starts_with(is_word) => span(&|c| is_word(c) || signs.contains(c)),
        Kind::Joined(_) => 0,
        Kind::Expression => expression_length(rest),
        Kind::Solid => span(&|c| !c.is_whitespace()),
        Kind::Link if rest.starts_with(['(', '[', '{', '\'']) => 0,
        Kind::Link => lines::unbracketed(&rest[..span(&|c| !c.is_whitespace() && !"<>\"`".contains(c))]),
        Kind::Except(_) if rest.starts_with([' ', '\t']) => 0,
        Kind::Except(signs) => span(&|c| c != '\n' && c != '\r' && !signs.contains(c)),
    }
}

fn may_end(kind: &Kind, text: &str, start: usize, end: usize) -> bool {
    let last = text.as_bytes()[end - 1];
    match kind {
        Kind::Digits | Kind::Number => {
            last.is_ascii_digit() && !text.as_bytes().get(end).is_some_and(u8::is_ascii_digit)
        }
        Kind::Clock => end == run_end(kind, text, start),
        Kind::Sign | Kind::Word | Kind::Solid => true,
        Kind::Joined(_) => text[..end].ends_with(is_word),
        Kind::Expression => !b".:->".contains(&last) && lines::is_balanced(&text[start..end]),
        Kind::Link => !b".,;:!?'".contains(&last),
        Kind::Except(_) => !is_blank(last),
    }
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

fn number_length(bytes: &[u8]) -> usize {
    let digits = |from: usize| bytes.iter().skip(from).take_while(|byte| byte.is_ascii_digit()).count();
    let sign = usize::from(bytes.first() == Some(&b'-'));
    let mut end = sign + digits(sign);
    if end == sign {
        return 0;
    }
    while matches!((bytes.get(end), digits(end + 1)), (Some(b'.'), 1..) | (Some(b','), 3)) {
        end += 1 + digits(end + 1);
    }
    end
}

fn expression_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let sigil = usize::from(text.starts_with(['$', '@']));
    let name = Some(sigil + word_length(&text[sigil..])).filter(|end| *end > sigil);
    let Some(mut end) = name.or_else(|| skip_quoted(bytes, 0)).or_else(|| skip_bracket(bytes, 0)) else {
        return 0;
    };
    loop {
        let rest = &text[end..];
        let member = [".", "->", "::", "?."].iter().find_map(|link| rest.strip_prefix(link));
        match member.filter(|member| member.starts_with(is_word)) {
            Some(member) => end = text.len() - member.len() + word_length(member),
            None => match skip_bracket(bytes, end).filter(|_| !rest.starts_with('{')) {
                Some(closed) => end = closed,
                None => return end,
            },
        }
    }
}
