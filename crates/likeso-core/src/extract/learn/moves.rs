//! Proposes the moves that lead to a value's start.

use std::ops::{Range, RangeInclusive};

use super::features::F;
use super::keys::{is_marked, key_before, loosened, naming, phrase_before, stem};
use crate::counts::ln;
use crate::extract::language::{Mark, Move};
use crate::extract::look::{is_blank, is_wordy, skeleton, spelled};
use crate::rank::Features;

/// The most first and second moves that are paired.
const MOST_PAIRED: usize = 4;

/// A value in its line.
pub struct Target<'a> {
    pub line: &'a str,
    pub value: Range<usize>,
    pub name: &'a str,
    /// The record's other values in this line.
    pub others: Vec<Range<usize>>,
    /// For each character column, whether nearly all records leave it blank.
    pub gutters: &'a [bool],
}

pub type Way<T> = (T, Features);

/// The matches of a mark that are counted from the cursor, and from the line's end.
fn most_counted(mark: &Mark) -> (usize, usize) {
    match mark {
        Mark::Word | Mark::Cell => (64, 12),
        Mark::Text(text) if !text.bytes().any(is_wordy) => (64, 6),
        Mark::Number => (24, 4),
        Mark::Text(_) => (4, 1),
        _ => (5, 2),
    }
}

/// The numbers of the matches whose start, or else whose end, lies in the goal.
pub fn counts(
    mark: &Mark,
    line: &str,
    from: usize,
    goal: &RangeInclusive<usize>,
    by_start: bool,
) -> Vec<i32> {
    let all: Vec<Range<usize>> = mark.matches(line, from).collect();
    let Some(index) =
        all.iter().position(|found| goal.contains(if by_start { &found.start } else { &found.end }))
    else {
        return Vec::new();
    };
    let (ahead, back) = most_counted(mark);
    let forward = (index < ahead).then_some(index as i32 + 1);
    forward
        .into_iter()
        .chain((all.len() - index <= back).then_some(index as i32 - all.len() as i32))
        .collect()
}

pub fn symbol_text(byte: Option<u8>) -> Option<String> {
    byte.filter(|byte| !is_wordy(*byte) && *byte != b' ').map(|byte| char::from(byte).to_string())
}

fn best<T>(mut ways: Vec<Way<T>>, most: usize) -> Vec<Way<T>> {
    ways.sort_by(|a, b| a.1.cost(F::TABLE).total_cmp(&b.1.cost(F::TABLE)));
    ways.truncate(most);
    ways
}

impl Target<'_> {
    pub fn column(&self, offset: usize) -> u32 {
        self.line[..offset].chars().count() as u32
    }

    /// The columns between the gutters on either side of the value.
    pub fn between_gutters(&self) -> Option<(u32, u32)> {
        let (start, end) = (self.column(self.value.start) as usize, self.column(self.value.end) as usize);
        let left = self.gutters.get(..start)?.iter().rposition(|is_gutter| *is_gutter).map_or(0, |at| at + 1);
        let right = end + self.gutters.get(end..)?.iter().position(|is_gutter| *is_gutter)?;
        Some((left as u32, right as u32))
    }

    /// The ways from an offset to the value's start, in up to two moves.
    pub fn starts(&self, from: usize) -> Vec<Way<Vec<Move>>> {
        let start = self.value.start;
        let mut ways: Vec<Way<Vec<Move>>> =
            self.steps(from, start).into_iter().map(|(step, features)| (vec![step], features)).collect();
        if self.line[from..start].bytes().all(|byte| byte == b' ') {
            ways.push((Vec::new(), if from == 0 { Features::of(F::StartLine) } else { Features::default() }));
        }
        if from == 0 {
            ways.extend(self.column_starts().into_iter().map(|(step, features)| (vec![step], features)));
        }
        if let Some(name) = stem(&self.line[from..start]) {
            let features = Features::of(F::StartMarkedKey).with(F::StartLabel, 1.0).with(F::StartStem, 1.0);
            let steps = vec![Move::Label(name.to_owned()), Move::Past(Mark::Text(":".to_owned()), 1)];
            ways.push((steps, features.with(F::KeyIsNamed, naming(self.name, &self.line[from..start]))));
        }
        ways.extend(self.before_key(from));
        for stop in self.waypoints(from) {
            let (firsts, seconds) = (best(self.steps(from, stop), MOST_PAIRED), self.steps(stop, start));
            // Keys are the cheapest, but the point of a second move may be that they vary.
            let (keys, others) =
                seconds.into_iter().partition(|(_, features)| features.get(F::StartMarkedKey) > 0.0);
            for (second, more) in best(keys, 1).into_iter().chain(best(others, MOST_PAIRED - 1)) {
                let pair = |(first, features): &Way<Move>| {
                    (vec![first.clone(), second.clone()], features.plus(&more).with(F::StartSecondMove, 1.0))
                };
                ways.extend(firsts.iter().map(pair));
            }
        }
        ways
    }

    /// The way to a word that is named by what follows it, as a number is by its unit.
    fn before_key(&self, from: usize) -> Option<Way<Vec<Move>>> {
        let after = self.line[self.value.end..].trim_ascii_start();
        let word = Mark::Letters.next(after, 0).filter(|word| word.start < 2 && word.len() > 1)?;
        let (key, end) = (&after[..word.end], self.line.len() - after.len() + word.end);
        let step = Move::Before(key.to_owned());
        let features = Features::of(F::StartBeforeKey)
            .with(
                F::KeyIsData,
                f32::from(self.others.iter().any(|other| (self.value.end..end).contains(&other.start))),
            )
            .with(F::KeyIsNamed, naming(self.name, key));
        (step.from(self.line, from) == Some(self.value.start)).then(|| (vec![step], features))
    }

    /// Places on the way to the value: the start of its word, and the ends of the keys and brackets before it.
    fn waypoints(&self, from: usize) -> Vec<usize> {
        let words: Vec<Range<usize>> = Mark::Word.matches(&self.line[..self.value.start], from).collect();
        let mut stops: Vec<usize> = words.last().map(|word| word.start).into_iter().collect();
        let near = words.iter().rev().take(6);
        let key_end = |word: &Range<usize>| {
            Some(word.start + self.line[word.clone()].find([':', '=', ']', '"', ')'])? + 1)
        };
        stops.extend(near.clone().filter_map(key_end).take(2));
        let is_bare_key =
            |word: &&Range<usize>| self.line[(*word).clone()].bytes().all(|byte| byte.is_ascii_alphabetic());
        stops.extend(near.skip(1).filter(is_bare_key).map(|word| word.end).take(1));
        stops.retain(|stop| *stop > from && !self.line[*stop..self.value.start].trim_ascii().is_empty());
        stops.dedup();
        stops
    }

    /// The single moves from an offset to another, or to the blanks before it.
    fn steps(&self, from: usize, to: usize) -> Vec<Way<Move>> {
        let (line, mut ways) = (self.line, Vec::new());
        let before = &line[from..to];
        let goal = from + before.trim_ascii_end().len()..=to;
        let mut add = |mark: Mark, by_start: bool, features: Features| {
            for nth in counts(&mark, line, from, &goal, by_start) {
                let counted = features.clone().with(F::StartCount, ln(nth.unsigned_abs() as usize));
                let step = if by_start { Move::To(mark.clone(), nth) } else { Move::Past(mark.clone(), nth) };
                ways.push((step, counted.with(F::StartFromEnd, f32::from(nth < 0))));
            }
        };
        add(Mark::Word, true, Features::of(F::StartWord));
        add(Mark::Cell, true, Features::of(F::StartCell));
        add(Mark::Capital, true, Features::of(F::StartCapital));
        add(Mark::Name, true, Features::of(F::StartName));
        add(Mark::Key, false, Features::of(F::StartKey));
        for (mark, feature) in
            [(Mark::Digits, F::StartDigits), (Mark::Number, F::StartNumber), (Mark::Letters, F::StartLetters)]
        {
            add(mark.clone(), true, Features::of(feature));
            add(mark, false, Features::of(feature).with(F::StartSecondMove, 0.5));
        }
        let last_word = before.split_ascii_whitespace().next_back();
        for (word, by_start) in [(line[to..].split_ascii_whitespace().next(), true), (last_word, false)] {
            if let Some(word) = word.filter(|word| !word.bytes().all(is_wordy)) {
                add(Mark::Like(spelled(skeleton(word))), by_start, Features::of(F::StartLike));
            }
        }
        let value = &line[self.value.clone()];
        if to == self.value.start && !value.contains(' ') {
            let skeleton = if value.contains('@') { "@".to_owned() } else { spelled(skeleton(value)) };
            if skeleton == "@" || skeleton.matches('w').count() > 2 {
                add(Mark::Part(skeleton), true, Features::of(F::StartPart));
            }
        }
        if let Some(symbol) = symbol_text(line.as_bytes().get(to).copied()) {
            add(Mark::Text(symbol), true, Features::of(F::StartOwnText));
        }
        let delimiters = delimiters_before(before);
        for delimiter in &delimiters {
            // Tabs are blanks too, but only the last of them leads to the value.
            if delimiter != "\t" {
                add(Mark::Text(delimiter.clone()), false, Features::of(F::StartSymbol));
            }
        }
        let keys = self.keys(from, to);
        keys.iter().for_each(|(key, features)| add(Mark::Text(key.clone()), false, features.clone()));
        if before.trim_end_matches(' ').ends_with('\t') {
            let tabs = before.matches('\t').count();
            ways.push((
                Move::Past(Mark::Text("\t".into()), tabs as i32),
                Features::of(F::StartSymbol).with(F::StartCount, ln(tabs) - 2.0),
            ));
        }
        let whole = loosened(before);
        if let Some((_, features)) = keys.iter().find(|(key, _)| *key == whole) {
            ways.push((Move::Label(whole), features.clone().with(F::StartLabel, 1.0)));
        } else if !whole.is_empty() && !whole.bytes().any(is_wordy) {
            ways.push((Move::Label(whole), Features::of(F::StartSymbol).with(F::StartLabel, 1.0)));
        }
        ways
    }

    /// The keys that end at `to`: the last word, its phrase, and all the text since `from`.
    fn keys(&self, from: usize, to: usize) -> Vec<Way<String>> {
        let before = self.line[from..to].trim_ascii_end();
        let phrase = phrase_before(before);
        let whole =
            Some(before.trim_ascii_start()).filter(|text| text.len() < 80 && text.bytes().any(is_wordy));
        let mut texts: Vec<&str> = [key_before(before), phrase, whole].into_iter().flatten().collect();
        texts.dedup();
        let way = |text: &&str| {
            let range = from + before.len() - text.len()..from + before.len();
            let mut features =
                Features::of(if is_marked(text) { F::StartMarkedKey } else { F::StartBareKey });
            features.flag(
                F::KeyIsData,
                self.others.iter().any(|other| other.start < range.end && range.start < other.end),
            );
            features.flag(
                F::KeyHasDigits,
                text.split(|c: char| !c.is_alphanumeric())
                    .any(|word| word.starts_with(|c: char| c.is_ascii_digit())),
            );
            features.flag(F::KeyIsPartial, phrase.is_some_and(|phrase| phrase.len() > text.len()));
            features.add(F::KeyWords, text.split_ascii_whitespace().count() as f32 - 1.0);
            (loosened(text), features.with(F::KeyIsNamed, naming(self.name, before)))
        };
        texts.iter().map(way).collect()
    }

    fn column_starts(&self) -> Vec<Way<Move>> {
        let own = (self.column(self.value.start), self.column(self.value.end));
        let mut ways = Vec::new();
        let wider = self.between_gutters().filter(|wider| *wider != own);
        for ((left, right), by_gutter) in [(own, 0.0)].into_iter().chain(wider.map(|wider| (wider, 1.0))) {
            let features = |feature: F| Features::of(feature).with(F::GutterColumns, by_gutter);
            ways.push((Move::Column(left), features(F::StartColumn)));
            ways.push((Move::Under(Mark::Word, left, right), features(F::StartUnderWord)));
            ways.push((Move::Under(Mark::Cell, left, right), features(F::StartUnderCell)));
        }
        let free = self.column(self.line[..self.value.start].trim_ascii_end().len());
        if free + 1 < own.0 {
            ways.push((Move::Column(free + 1), Features::of(F::StartColumn).with(F::StartSecondMove, 0.5)));
        }
        ways
    }
}

/// The symbols that end a text: the last alone, with the spaces around it, and with its neighbours.
fn delimiters_before(before: &str) -> Vec<String> {
    let reversed = spelled(before.bytes().rev().take_while(|byte| !is_wordy(*byte)).take(200));
    let beyond = if reversed.len() < before.len() { "w" } else { "" };
    delimiters_after(&(reversed + beyond)).iter().map(|text| text.chars().rev().collect()).collect()
}

/// The same for the symbols that start a text.
pub fn delimiters_after(after: &str) -> Vec<String> {
    let tab = after.trim_start_matches(' ').starts_with('\t').then(|| "\t".to_owned());
    let rest = after.trim_ascii_start();
    let length = rest.bytes().take_while(|byte| !is_wordy(*byte) && !is_blank(*byte)).count().min(4);
    let mut texts: Vec<String> = tab.into_iter().collect();
    if length > 0 {
        texts.extend([rest[..1].to_owned(), rest[..length].to_owned()]);
        let lead = if after[..after.len() - rest.len()].ends_with(' ') { " " } else { "" };
        let tail = if rest[length..].starts_with(' ') { " " } else { "" };
        texts.push(format!("{lead}{}{tail}", &rest[..length]));
    }
    texts.dedup();
    texts
}
