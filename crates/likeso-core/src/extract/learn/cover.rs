//! Joins finders that each fit some of the examples into lists that fit all, with guards where needed.

use super::column::{Candidate, Column, Hits};
use super::features::F;
use super::outputs::Describer;
use super::tests_of;
use crate::extract::language::{Finder, Place, Subject, Test};
use crate::extract::look::is_wordy;
use crate::rank::{Behaviour, Features, Model};

const MOST_FINDERS: usize = 4;
const BEAM: usize = 10;
/// So many finders are kept for each set of examples that they get right and wrong.
const KEPT_ALIKE: usize = 3;
const MOST_GUARDS: usize = 8;
/// What an example that is still wrong costs a list, while the search goes on.
const UNCOVERED: f64 = 2.0;

/// A finder, with a bit for each example that it gets right, and for each that it gets wrong.
struct Piece {
    place: Place,
    finder: Finder,
    features: Features,
    hits: Hits,
    right: u64,
    wrong: u64,
}

struct List {
    place: Option<Place>,
    finders: Vec<Finder>,
    features: Features,
    hits: Hits,
    /// The examples that no finder in it gives a value for.
    open: u64,
}

fn mask(column: &Column, holds: impl Fn(usize, &str) -> bool) -> u64 {
    (0..).zip(&column.wanted).fold(0, |mask, (bit, (row, value))| mask | u64::from(holds(*row, value)) << bit)
}

/// The lists that fit all of the column's examples, of which there are at most 64.
pub fn lists(
    column: &Column,
    pool: Vec<Candidate>,
    describer: &mut Describer,
    model: &Model,
) -> Vec<Candidate> {
    let (pieces, filled) = (pieces(column, pool, model), mask(column, |_, value| !value.is_empty()));
    let hits = vec![None; column.rows.len()];
    let mut beam =
        vec![List { place: None, finders: Vec::new(), features: Features::default(), hits, open: u64::MAX }];
    let mut done = Vec::new();
    for _ in 0..MOST_FINDERS {
        let mut next: Vec<(f64, List)> = Vec::new();
        for list in &beam {
            let fitting = pieces.iter().filter(|piece| list.place.is_none_or(|place| place == piece.place));
            for piece in fitting.filter(|piece| piece.right & list.open != 0) {
                for longer in guarded(column, piece, list.open).into_iter().map(|piece| list.with(piece)) {
                    let behaviour = Behaviour {
                        shared: describer.describe(&longer.hits),
                        programs: vec![longer.features.clone()],
                    };
                    if longer.open & filled == 0 {
                        let fields = vec![column.field(piece.place, longer.finders)];
                        done.push(Candidate { hits: longer.hits, fields, behaviour });
                    } else {
                        let left = f64::from((longer.open & filled).count_ones());
                        next.push((UNCOVERED * left - model.log_mass(&behaviour), longer));
                    }
                }
            }
        }
        next.sort_by(|a, b| a.0.total_cmp(&b.0));
        next.dedup_by(|a, b| a.1.hits == b.1.hits);
        beam = next.into_iter().take(BEAM).map(|(_, list)| list).collect();
        if done.iter().any(|candidate| candidate.fields[0].finders.len() > 1) {
            break;
        }
    }
    done
}

impl List {
    fn with(&self, piece: Piece) -> List {
        let gained = self
            .hits
            .iter()
            .zip(&piece.hits)
            .filter(|(ours, theirs)| ours.is_none() && theirs.is_some())
            .count();
        let is_memorised = gained <= (piece.right & self.open).count_ones() as usize;
        let features = self
            .features
            .plus(&piece.features)
            .with(F::Memorised, f32::from(is_memorised))
            .with(F::Alternative, f32::from(self.place.is_some()));
        List {
            place: Some(piece.place),
            finders: self.finders.iter().cloned().chain([piece.finder]).collect(),
            features,
            hits: self.hits.iter().zip(piece.hits).map(|(ours, theirs)| ours.or(theirs)).collect(),
            open: self.open & !piece.right,
        }
    }
}

fn pieces(column: &Column, mut pool: Vec<Candidate>, model: &Model) -> Vec<Piece> {
    // A finder that leaves rows to the others is no worse for it.
    let cost = |one: &Candidate| {
        -model.log_mass(&one.behaviour) - 4.0 * f64::from(one.behaviour.shared.get(F::Empty))
    };
    pool.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let mut pieces: Vec<Piece> = Vec::new();
    for Candidate { hits, mut fields, mut behaviour } in pool {
        let (place, finder) = (fields[0].place, fields[0].finders.swap_remove(0));
        let right =
            mask(column, |row, value| !value.is_empty() && column.gives(row, hits[row], finder.more, value));
        let wrong = mask(column, |row, _| hits[row].is_some()) & !right;
        let alike =
            pieces.iter().filter(|piece| (piece.place, piece.right, piece.wrong) == (place, right, wrong));
        if alike.count() < KEPT_ALIKE {
            pieces.push(Piece {
                place,
                finder,
                features: behaviour.programs.swap_remove(0),
                hits,
                right,
                wrong,
            });
        }
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.right.count_ones()));
    pieces.truncate(40);
    pieces
}

/// The versions of a finder that get none of the open examples wrong.
fn guarded(column: &Column, piece: &Piece, open: u64) -> Vec<Piece> {
    let doc = column.doc;
    let version = |finder: Finder, features: Features| {
        let is_kept = |spot: &super::doc::Spot| {
            let value = doc.value(*spot);
            finder.when.as_ref().is_none_or(|test| test.passes(&doc.lines[spot.line], &[]))
                && finder.only.as_ref().is_none_or(|kind| kind.holds(value))
                && !finder.except.iter().any(|text| text == value)
        };
        let right = piece.right & mask(column, |row, _| piece.hits[row].as_ref().is_some_and(is_kept));
        let wrong = piece.wrong & mask(column, |row, _| piece.hits[row].as_ref().is_some_and(is_kept));
        (wrong & open == 0 && right & open == piece.right & open).then(|| Piece {
            hits: piece.hits.iter().map(|hit| hit.filter(is_kept)).collect(),
            features: piece.features.plus(&features),
            place: piece.place,
            finder: finder.clone(),
            right,
            wrong,
        })
    };
    if piece.wrong & open == 0 {
        return version(piece.finder.clone(), Features::default()).into_iter().collect();
    }
    let spots = |wanted: u64| {
        (0..)
            .zip(&column.wanted)
            .filter(move |(bit, _)| wanted & open & 1 << bit != 0)
            .filter_map(|(_, (row, _))| piece.hits[*row])
    };
    let mut except: Vec<String> = spots(piece.wrong).map(|spot| doc.value(spot).to_owned()).collect();
    except.sort();
    except.dedup();
    let mut listed = Features::default();
    for value in &except {
        let copies = piece.hits.iter().flatten().filter(|spot| doc.value(**spot) == value).count();
        let is_word = value.bytes().any(is_wordy);
        listed.add(
            if is_word { F::ExceptWord } else { F::ExceptMark },
            if is_word && copies < 2 { 2.5 } else { 1.0 },
        );
    }
    let mut versions: Vec<Piece> =
        version(Finder { except, ..piece.finder.clone() }, listed).into_iter().collect();
    let (Some(good), Some(bad)) = (spots(piece.right).next(), spots(piece.wrong).next()) else {
        return versions;
    };
    for (kind, cost) in tests_of::value_traits(doc.value(good)) {
        let features = Features::of(F::OnlyKind).with(F::GuardCost, cost);
        versions.extend(version(Finder { only: Some(kind), ..piece.finder.clone() }, features));
    }
    if piece.finder.when.is_none() {
        let tests = |line: usize, not: bool| {
            let traits = tests_of::line_traits(doc.line(line)).into_iter();
            traits.map(move |(is, cost)| (Test { on: Subject::Line, is, not }, cost))
        };
        let inked = |not| {
            (
                Test {
                    on: Subject::Line,
                    is: crate::extract::language::Trait::Inked(good.start as u32),
                    not,
                },
                1.0,
            )
        };
        let mut all: Vec<(Test, f32)> =
            tests(good.line, false).chain(tests(bad.line, true)).chain([inked(false)]).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        all.retain(|(test, _)| !test.passes(&doc.lines[bad.line], &[]));
        let guard = |(test, cost): (Test, f32)| {
            version(
                Finder { when: Some(test), ..piece.finder.clone() },
                Features::of(F::Guarded).with(F::GuardCost, cost + 1.0),
            )
        };
        versions.extend(all.into_iter().filter_map(guard).take(MOST_GUARDS));
    }
    versions
}
