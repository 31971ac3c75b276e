//! Pieces that work on any number of items: join them anew, or count them.

use std::ops::Range;

use super::pool::Pool;
use crate::fill::language::{List, Piece, Place, Step, Test, Value};
use crate::fill::learn::features::{F, cost, match_feature};
use crate::fill::learn::rows::{fold, members};
use crate::fill::learn::select::{View, separators};
use crate::fill::run::{Evaluator, Row, arranged};
use crate::rank::Features;
use crate::text::number::Mark;
use crate::text::{Class, Selector, Token, atoms, char_count, is_atom_edge};

const LONGEST_JOINT: usize = 6;
const MOST_ITEMS: usize = 400;
const MOST_LISTS: usize = 16;

/// What is taken from each item, as selectors applied one after another.
fn item_parts(of_phrases: bool) -> Vec<(Vec<Selector>, F)> {
    let word = |nth| Selector::Match { token: Token::Run(Class::NonSpace), nth };
    let name = |nth| Selector::Match { token: Token::Name, nth };
    let mut parts = vec![(vec![], F::List), (vec![Selector::chars(1)], F::ListInitials)];
    parts.extend([2, 3].map(|count| (vec![Selector::chars(count)], F::ListPart)));
    if of_phrases {
        parts.extend(
            [
                vec![word(1)],
                vec![word(-1)],
                vec![word(-1), Selector::chars(1)],
                vec![name(1)],
                vec![name(-1)],
                vec![name(-1), Selector::chars(1)],
            ]
            .map(|part| (part, F::ListPart)),
        );
    }
    parts
}

fn item_tokens(part: &str) -> Vec<Token> {
    let runs = [
        Class::NonSpace,
        Class::Letter,
        Class::Upper,
        Class::Lower,
        Class::Digit,
        Class::Alnum,
        Class::Symbol,
    ]
    .map(Token::Run);
    let others = [
        Token::Word,
        Token::Name,
        Token::Capitalized,
        Token::Capitals,
        Token::Number(Mark::Point),
        Token::Email,
    ];
    let insides = [('(', ')'), ('[', ']'), ('"', '"')].map(|(open, close)| Token::Inside(open, close));
    let chunks = (1..=4).filter(|_| !part.contains(' ')).map(Token::Chunk);
    let and = part.contains(" and ").then(|| " and ".to_owned());
    separators(part)
        .into_iter()
        .chain(and)
        .map(Token::Field)
        .chain(runs)
        .chain(others)
        .chain(insides)
        .chain(chunks)
        .collect()
}

/// A list that gives a stretch of the example's result.
struct Plan {
    list: List,
    features: Features,
    region: usize,
    wanted: Range<usize>,
}

pub fn propose<'a>(pool: &mut Pool<'a>, view: &'a View<'a>, example: usize, regions: &[Range<usize>]) {
    let (text, output) = (&view.texts[example], pool.rows.outputs[example]);
    let (folded_text, mut plans) = (fold(text), Vec::new());
    let counts: Vec<usize> =
        Token::Run(Class::Digit).matches(output).filter_map(|run| output[run].parse().ok()).collect();
    for (index, region) in regions.iter().enumerate() {
        let part = &text[region.clone()];
        for token in item_tokens(part) {
            let items: Vec<&str> = token.matches(part).map(|item| &part[item]).take(MOST_ITEMS).collect();
            pool.budget.spend(1 + items.len() / 4);
            if counts.len() == 1
                && counts[0] == items.len()
                && !items.is_empty()
                && (index == 0 || matches!(token, Token::Field(_) | Token::Run(Class::NonSpace)))
            {
                count(pool, view, example, region, &token);
            }
            if items.len() > 1
                || (index == 0
                    && items.len() == 1
                    && matches!(token, Token::Run(Class::NonSpace | Class::Upper)))
            {
                Joiner {
                    token: &token,
                    region: index,
                    output,
                    folded: &pool.folded[example],
                    plans: &mut plans,
                }
                .all(part, &items);
            }
        }
    }
    if counts == [char_count(text)] {
        pool.extend(
            &pool.whole(view),
            &[Step::Count(Token::Chunk(1))],
            &count_features(pool).with(F::CountCharacters, 1.0),
        );
    }

    for plan in &mut plans {
        plan.features.flag(
            F::ListCopy,
            folded_text.contains(&pool.folded[example][plan.wanted.clone()])
                && plan.features.get(F::ListOfOne) == 0.0,
        );
        plan.features.flag(F::ListInPart, plan.region > 0);
    }
    let promise = |plan: &Plan| cost(&plan.features) - 4.0 * plan.wanted.len() as f32 / output.len() as f32;
    plans.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
    let mut taken = 0;
    for plan in plans {
        if taken >= pool.quota(MOST_LISTS) || pool.budget.is_spent() {
            break;
        }
        let steps = [Step::Each(plan.list)];
        let most = if plan.region == 0 { 1 } else { 4 };
        let bases = pool.select(view, example, regions[plan.region].clone(), most, &|row, part| {
            pool.could_fit(part, &steps, row)
        });
        taken += usize::from(!bases.is_empty());
        bases.iter().for_each(|base| {
            pool.extend_cased(base, &steps, &plan.features, example, &output[plan.wanted.clone()], true)
        });
    }
}

/// Every text has one of something, so a count that no example shows to be more says little.
fn count_features(pool: &Pool) -> Features {
    let is_one = |example: usize| !pool.rows.outputs[example].contains(|c| matches!(c, '2'..='9'));
    Features::of(F::Count).with(F::CountOfOne, f32::from(members(pool.goal.fit).all(is_one)))
}

fn count<'a>(pool: &mut Pool<'a>, view: &'a View<'a>, example: usize, region: &Range<usize>, token: &Token) {
    let steps = [Step::Count(token.clone())];
    let features = count_features(pool).with(match_feature(token), 1.0);
    if !matches!(token, Token::Chunk(_)) {
        for base in
            pool.select(view, example, region.clone(), 2, &|row, part| pool.could_fit(part, &steps, row))
        {
            pool.extend(&base, &steps, &features);
        }
    }
}

/// Looks for one token's items in the result.
struct Joiner<'a> {
    token: &'a Token,
    region: usize,
    output: &'a str,
    folded: &'a str,
    plans: &'a mut Vec<Plan>,
}

impl Joiner<'_> {
    fn all(&mut self, part: &str, items: &[&str]) {
        let of_phrases = matches!(self.token, Token::Field(_)) && items.iter().any(|item| item.contains(' '));
        let mut made: Vec<(Value, F, Vec<String>)> = Vec::new();
        for (selectors, feature) in item_parts(of_phrases)
            .into_iter()
            .take(if matches!(self.token, Token::Chunk(_)) { 1 } else { usize::MAX })
        {
            let take = |item: &&str| {
                selectors
                    .iter()
                    .try_fold(*item, |text, selector| Some(&text[selector.select(text)?]))
                    .map(fold)
            };
            let occurs =
                |item: &&str| take(item).filter(|text| !text.is_empty() && self.folded.contains(text));
            if let Some(texts) = items.iter().map(occurs).collect::<Option<Vec<String>>>()
                && made.iter().all(|(_, _, known)| {
                    *known != texts || feature != F::ListPart || selectors.len() + items.len() > 3
                })
            {
                let steps = selectors.into_iter().map(Step::Select).collect();
                made.push((Value { steps, ..Value::item() }, feature, texts));
            }
        }
        for (value, feature, texts) in &made {
            let features = if *feature == F::List { Features::default() } else { Features::of(*feature) };
            self.join(texts, vec![Piece::Value(value.clone())], None, &features);
            for (second, _, seconds) in made.iter().filter(|(second, ..)| of_phrases && second != value) {
                self.pair((value, texts), (second, seconds));
            }
        }
        if matches!(self.token, Token::Field(_) | Token::Run(Class::NonSpace)) {
            self.filtered(items);
            self.rearranged(part, items);
        }
    }

    /// The items sorted, or without their repeats.
    fn rearranged(&mut self, part: &str, items: &[&str]) {
        for (sort, distinct) in [(true, false), (false, true), (true, true)] {
            let each = vec![Piece::Value(Value::item())];
            let list = List {
                items: self.token.clone(),
                keep: None,
                each: each.clone(),
                distinct,
                sort,
                reverse: false,
                join: String::new(),
            };
            let order: Vec<&str> = arranged(&list, part).into_iter().map(|item| &part[item]).collect();
            if order.len() < 2 || order == items || (distinct && order.len() == items.len()) {
                continue;
            }
            let features = Features::default()
                .with(F::ListSorted, f32::from(sort))
                .with(F::ListDistinct, f32::from(distinct));
            let before = self.plans.len();
            self.join(&order.into_iter().map(fold).collect::<Vec<_>>(), each, None, &features);
            self.plans[before..]
                .iter_mut()
                .for_each(|plan| (plan.list.sort, plan.list.distinct) = (sort, distinct));
        }
    }

    /// Two parts of each item with a constant between them, as in `J. Smith`.
    fn pair(&mut self, (first, firsts): (&Value, &[String]), (second, seconds): (&Value, &[String])) {
        for between in [" ", ". ", ", ", ".", ""] {
            let texts: Vec<String> =
                firsts.iter().zip(seconds).map(|(a, b)| format!("{a}{between}{b}")).collect();
            let mut each = vec![
                Piece::Value(first.clone()),
                Piece::Text(between.to_owned()),
                Piece::Value(second.clone()),
            ];
            each.retain(|piece| *piece != Piece::Text(String::new()));
            self.join(&texts, each, None, &Features::default().with(F::ListPart, 2.0));
        }
    }

    /// The items that the result keeps, if a simple test tells them from the others.
    fn filtered(&mut self, items: &[&str]) {
        let is_kept = |item: &&str| Token::Keyword(fold(item)).nth(self.folded, 1).is_some();
        let (kept, dropped): (Vec<&str>, Vec<&str>) = items.iter().copied().partition(is_kept);
        if kept.len() < 2 || dropped.is_empty() {
            return;
        }
        let classes = [Class::Digit, Class::Letter, Class::Upper, Class::Space].map(Token::Run);
        let marks = [kept[0], dropped[0]]
            .into_iter()
            .filter_map(|item| Some(Token::Keyword(item[atoms(item).next()?].to_owned())));
        let tests = (classes
            .iter()
            .flat_map(|token| [Place::Anywhere, Place::Start].map(|place| (place, token.clone()))))
        .chain(marks.map(|mark| (Place::Start, mark)))
        .map(|(place, token)| Test::Has(Value::item(), place, token))
        .flat_map(|test| [test.clone(), Test::Not(Box::new(test))]);
        let holds = |test: &Test, item: &str| Evaluator::default().holds(test, Row { cells: &[], item });
        let texts: Vec<String> = kept.iter().map(|item| fold(item)).collect();
        for test in tests
            .filter(|test| {
                kept.iter().all(|item| holds(test, item)) && !dropped.iter().any(|item| holds(test, item))
            })
            .take(3)
        {
            self.join(
                &texts,
                vec![Piece::Value(Value::item())],
                Some(Box::new(test)),
                &Features::of(F::ListFiltered),
            );
        }
    }

    /// Plans the list if these texts follow each other in the result, in either direction.
    fn join(&mut self, texts: &[String], each: Vec<Piece>, keep: Option<Box<Test>>, features: &Features) {
        for reverse in [false, true].into_iter().take(texts.len()) {
            let mut order: Vec<&str> = texts.iter().map(String::as_str).collect();
            if reverse {
                order.reverse();
            }
            let starts = self
                .folded
                .match_indices(order[0])
                .map(|(at, _)| at)
                .filter(|at| is_atom_edge(self.output, *at));
            let Some((wanted, joint)) = starts.take(4).find_map(|start| self.follow(&order, start)) else {
                continue;
            };
            let mut features = features.clone().with(F::List, 1.0).with(match_feature(self.token), 1.0);
            features.flag(F::ListOfOne, texts.len() == 1);
            features.flag(F::ListOfTwo, texts.len() == 2);
            features.flag(F::ListReversed, reverse);
            features.flag(F::ListOfChunks, matches!(self.token, Token::Chunk(_)));
            let list = List {
                items: self.token.clone(),
                keep: keep.clone(),
                distinct: false,
                sort: false,
                each: each.clone(),
                reverse,
                join: self.output[joint].to_owned(),
            };
            self.plans.push(Plan { list, features, region: self.region, wanted });
        }
    }

    /// Where the items stand from `start` on with one joint between each two, and that joint.
    fn follow(&self, items: &[&str], start: usize) -> Option<(Range<usize>, Range<usize>)> {
        let after_first = start + items[0].len();
        (0..=LONGEST_JOINT).find_map(|length| {
            let joint = self.folded.get(after_first..after_first + length)?;
            let rest = items[1..].iter().try_fold(&self.folded[after_first..], |rest, item| {
                rest.strip_prefix(joint)?.strip_prefix(item)
            })?;
            let end = self.folded.len() - rest.len();
            let is_plain = joint.chars().all(|c| Class::NonAlnum.has(c))
                || (items.len() > 2 && !joint.contains(|c| Class::Digit.has(c)));
            (is_plain && is_atom_edge(self.output, end) && (length == 0 || items.len() > 1))
                .then_some((start..end, after_first..after_first + length))
        })
    }
}
