//! A column as the search sees it, with every token's matches in every row.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ends::{Ends, Side};
use crate::fill::language::Value;
use crate::fill::learn::rows::{Mask, Rows};
use crate::rank::Features;
use crate::text::number::Mark;
use crate::text::{Class, Dictionary, Entry, Token};

const BRACKETS: [(char, char); 8] =
    [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>'), ('>', '<'), ('"', '"'), ('\'', '\''), ('“', '”')];

/// The symbols that end a clause, and never stand inside a word or a name.
const BREAKS: &str = ",;|()[]";

/// Tokens with their matches in one text.
type Found = Rc<[(Rc<Indexed>, Vec<Range<usize>>)]>;

/// A token, with its matches in each row once they are asked for.
#[derive(Debug)]
pub struct Indexed {
    pub token: Token,
    matches: OnceCell<Vec<Vec<Range<usize>>>>,
}

/// A column's cells, perhaps after a step such as stripping accents.
#[derive(Debug)]
pub struct View<'a> {
    pub column: usize,
    pub value: Value,
    pub features: Features,
    pub texts: Vec<Cow<'a, str>>,
    /// The rows whose cell in the column is blank.
    pub blank: Mask,
    tokens: RefCell<FxHashMap<Token, Rc<Indexed>>>,
    in_example: RefCell<FxHashMap<usize, Found>>,
    names_share: OnceCell<f32>,
    pub(super) ends: RefCell<FxHashMap<(usize, usize, Side), Rc<Ends>>>,
}

impl<'a> View<'a> {
    pub fn new(
        rows: &Rows,
        column: usize,
        value: Value,
        features: Features,
        texts: Vec<Cow<'a, str>>,
    ) -> View<'a> {
        let blank = rows.blank(&[column]);
        let (tokens, in_example, names_share, ends) = Default::default();
        View { column, value, features, texts, blank, tokens, in_example, names_share, ends }
    }

    pub(super) fn indexed(&self, token: Token) -> Rc<Indexed> {
        let new = |token: &Token| Rc::new(Indexed { token: token.clone(), matches: Default::default() });
        self.tokens.borrow_mut().entry(token).or_insert_with_key(new).clone()
    }

    /// The token's matches in each row.
    pub(super) fn matches<'t>(&self, indexed: &'t Indexed) -> &'t [Vec<Range<usize>>] {
        indexed
            .matches
            .get_or_init(|| self.texts.iter().map(|text| indexed.token.matches(text).collect()).collect())
    }

    /// The share of rows that are a few words, with a first name or an honorific in front.
    pub(super) fn names_share(&self, rows: &Rows) -> f32 {
        let is_name = |row: usize| {
            let text = &self.texts[row];
            let first = Token::Word.nth(text, 1).map(|word| Entry::of(&text[word])).unwrap_or_default();
            let is_known = first.is_in(Dictionary::FirstName) || first.is_in(Dictionary::Honorific);
            is_known && Token::Word.nth(text, 2).is_some() && Token::Word.nth(text, 8).is_none()
        };
        *self.names_share.get_or_init(|| rows.share(rows.mask(is_name)))
    }

    /// The general tokens that occur in an example, with their matches there.
    pub(super) fn tokens_in(&self, example: usize) -> Found {
        let text = &self.texts[example];
        let find = || {
            let found = vocabulary(text).map(|token| (token.matches(text).collect::<Vec<_>>(), token));
            found
                .filter(|(matches, _)| !matches.is_empty())
                .map(|(matches, token)| (self.indexed(token), matches))
                .collect()
        };
        self.in_example.borrow_mut().entry(example).or_insert_with(find).clone()
    }
}

/// The tokens worth trying on a text.
fn vocabulary(text: &str) -> impl Iterator<Item = Token> + '_ {
    use Class::{Alnum, Digit, Letter, Lower, NonSpace, Space, Symbol, Upper};
    let runs = [NonSpace, Digit, Letter, Alnum, Upper, Lower, Space, Symbol].map(Token::Run);
    let words =
        [Token::Word, Token::Name, Token::Capitalized, Token::Capitals, Token::Phrase, Token::ProperPhrase];
    let typed =
        [Token::Dotted, Token::Quantity, Token::Money, Token::Email, Token::Url, Token::Date, Token::Time];
    let rarer = [Token::Code, Token::LegalForm, Token::AnyOf(BREAKS.to_owned())];
    // A file's name looks like a host's, so something must point to the web.
    let host = ["://", "@", "www.", ".com", ".org", ".net"]
        .iter()
        .any(|mark| text.contains(mark))
        .then_some(Token::Host);
    let query = text.contains("://").then(|| Token::AnyOf("?#".to_owned()));
    let known = [Dictionary::Country, Dictionary::State, Dictionary::Currency].map(Token::Known);
    let comma = text.contains(',').then_some(Token::Number(Mark::Comma));
    let cell = (text.contains("  ") || text.contains('\t')).then_some(Token::Cell);
    let insides = BRACKETS
        .into_iter()
        .filter(|(open, _)| text.contains(*open))
        .map(|(open, close)| Token::Inside(open, close));
    let fields = separators(text).into_iter().map(Token::Field);
    (runs.into_iter().chain(words).chain([Token::Number(Mark::Point)]).chain(typed).chain(known))
        .chain(rarer)
        .chain(host)
        .chain(query)
        .chain(comma)
        .chain(cell)
        .chain(insides)
        .chain(fields)
}

/// What might separate the items of a list in this text: symbols, alone or with spaces around them.
pub fn separators(text: &str) -> Vec<String> {
    let mut found: Vec<String> = Vec::new();
    for run in Token::Run(Class::NonAlnum).matches(text).map(|run| &text[run]) {
        let is_separator =
            |c: &char| matches!(c, '\n' | '\t') || (Class::Symbol.has(*c) && !"()[]{}<>\"'".contains(*c));
        let spaced = (run.len() <= 4 && run.len() > 1 && run.trim().chars().any(|c| is_separator(&c)))
            .then(|| run.to_owned());
        for separator in run.chars().filter(is_separator).map(String::from).chain(spaced) {
            if found.len() < 10 && !found.contains(&separator) {
                found.push(separator);
            }
        }
    }
    found
}
