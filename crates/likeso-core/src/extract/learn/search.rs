//! Tries the readings of the examples: where they sit, which of their lines starts a record, and
//! whether lines must be split.

use super::doc::{Doc, Spot};
use super::features::F;
use super::header::Header;
use super::keys::key_before;
use super::place::{Placed, Placer};
use super::plan::{Failure, Plan, Reading};
use crate::extract::language::Split;
use crate::extract::look::{is_blank, is_wordy, skeleton};
use crate::extract::{Examples, Sample};
use crate::rank::{Behaviour, Choice, Features, Model};

const MOST_PLACEMENTS: usize = 3;
/// A placement is tried if it costs at most this much more than the best.
const CLOSE: f32 = 1.0;
/// Tests that cost more than this suggest that the examples are misplaced.
const FAIR_TESTS: f32 = 4.5;
/// A plan whose worst column is worse than this may mix several kinds of line.
const MIXED: f32 = 0.3;
const MOST_LEADS: usize = 4;

/// The plans that fit the examples, and the choice among them.
pub struct Plans<'a> {
    pub docs: Vec<Doc<'a>>,
    pub plans: Vec<Found>,
    pub choice: Choice,
}

/// A plan, with the reading that it came from.
pub struct Found {
    pub plan: Plan,
    pub doc: usize,
    pub lead_column: usize,
    pub behaviour: Behaviour,
}

impl Plans<'_> {
    pub fn best(&self) -> &Found {
        &self.plans[self.choice.best()]
    }
}

/// The likely placements of all the examples, best first. There is at least one.
pub fn placements(doc: &Doc, examples: &Examples) -> Vec<Vec<Placed>> {
    let placer = || Placer::new(doc, &examples.columns);
    let mut starts: Vec<Placed> = Vec::new();
    for placed in placer().places(&examples.records[0], examples.first > 0) {
        let is_new = starts.iter().all(|known| known.lines().min() != placed.lines().min());
        if is_new
            && starts.len() < MOST_PLACEMENTS
            && starts.first().is_none_or(|best| placed.cost < best.cost + CLOSE)
        {
            starts.push(placed);
        }
    }
    let (records, first) = (&examples.records, examples.first);
    let mut all: Vec<Vec<Placed>> =
        starts.into_iter().map(|start| placer().place_all(start, records, first)).collect();
    if records.len() > 1 {
        for placer in [placer().following(&all[0]), placer().following(&all[0]).hasty()] {
            let start = placer.places(&records[0], first > 0).swap_remove(0);
            let placed = placer.place_all(Placed { cost: all[0][0].cost, ..start }, records, first);
            if !all.iter().any(|known| known.iter().zip(&placed).all(|(a, b)| a.spots == b.spots)) {
                all.insert(1, placed);
            }
        }
    }
    all.sort_by_key(|placed| !is_complete(placed, examples));
    all
}

/// Whether every typed value has a spot.
pub fn is_complete(placed: &[Placed], examples: &Examples) -> bool {
    let has_all = |(placed, record): (&Placed, &Vec<String>)| {
        placed.spots.iter().zip(record).all(|(spot, value)| spot.is_some() || value.is_empty())
    };
    placed.iter().zip(&examples.records).all(has_all)
}

/// Each example's first line, if the line of this column starts a record.
pub fn leads(placed: &[Placed], column: usize) -> Option<Vec<usize>> {
    let (mut leads, mut floor) = (Vec::new(), 0);
    for example in placed {
        let top = example.lines().filter(|line| *line >= floor).min();
        leads.push(example.spots[column].map(|spot| spot.line).or(top).filter(|line| *line >= floor)?);
        floor = example.lines().max()? + 1;
    }
    Some(leads)
}

struct Search<'a> {
    examples: &'a Examples,
    model: &'a Model,
    plans: Vec<Found>,
    failure: Option<Failure>,
    /// The number of records in the first plan.
    plain: Option<usize>,
}

/// Fails with the first obstacle, or with none if the examples could not be placed.
pub fn search<'a>(
    sample: &'a Sample,
    doc: Doc<'a>,
    placements: &[Vec<Placed>],
    examples: &Examples,
    model: &Model,
) -> Result<Plans<'a>, Option<Failure>> {
    let mut search = Search { examples, model, plans: Vec::new(), failure: None, plain: None };
    search.read(&doc, 0, placements);
    let is_lonely = search.plans.iter().all(|found| found.plan.records.len() <= examples.records.len());
    let line = placements[0][0].lines().max().unwrap_or(0);
    let has_company = (0..doc.len()).any(|other| other != line && doc.likeness(line, other) > 0.6);

    let is_stuck = is_lonely && (!has_company || search.plans.is_empty());
    let splits = splits(&doc, &placements[0][0], is_stuck);
    let mut docs = vec![doc];
    for split in splits {
        let doc = Doc::new(sample, Some(split));
        search.read(&doc, docs.len(), &self::placements(&doc, examples)[..1]);
        docs.push(doc);
    }
    if search.plans.is_empty() {
        return Err(search.failure);
    }
    let choice = model.choose(search.plans.iter().map(|found| &found.behaviour));
    Ok(Plans { docs, plans: search.plans, choice })
}

impl Search<'_> {
    fn read(&mut self, doc: &Doc, index: usize, placements: &[Vec<Placed>]) {
        let cost = |placed: &[Placed]| placed[0].cost;
        let complete = || placements.iter().filter(|placed| is_complete(placed, self.examples));
        let least = complete().map(|placed| cost(placed)).fold(f32::MAX, f32::min);
        for (rank, placed) in complete().enumerate() {
            // Another place for the same values is only worth a plan if the first gave a poor one.
            let is_fair = |found: &Found| {
                found.plan.records.len() > self.examples.records.len()
                    && found.plan.selection.cost < FAIR_TESTS
            };
            if rank > 0 && doc.len() > 400 && self.plans.iter().any(is_fair) {
                break;
            }
            let spots =
                placed[0].spots.iter().enumerate().filter_map(|(column, spot)| Some(((*spot)?, column)));
            let mut spots: Vec<(Spot, usize)> = spots.collect();
            spots.sort_unstable();
            spots.dedup_by_key(|(spot, _)| spot.line);
            let mut tried = Vec::new();
            for (depth, (spot, lead_column)) in spots.into_iter().enumerate().take(MOST_LEADS) {
                let Some(leads) = leads(placed, lead_column).filter(|leads| !tried.contains(leads)) else {
                    continue;
                };
                tried.push(leads.clone());
                if depth > 0 && !self.may_nest(doc, spot) {
                    continue;
                }
                let header = Header::above(doc, leads[0], &self.examples.columns, &placed[0]);
                let reading =
                    Reading { doc, examples: self.examples, placed, leads, header, model: self.model };
                let features = Features::default().with(F::PlanPlacement, cost(placed) - least);
                match reading.plan(reading.known_lines()) {
                    Ok(plan) => {
                        let is_mixed = rank + depth + index == 0 && plan.worst_column() > MIXED;
                        let known = is_mixed.then(|| reading.known_by_wording(&plan)).flatten();
                        self.add(plan, index, lead_column, &features, depth > 0 || index > 0);
                        if let Some(Ok(plan)) = known.map(|known| reading.plan(known)) {
                            self.add(plan, index, lead_column, &features.with(F::PlanWorded, 1.0), false);
                        }
                    }
                    Err(failure) => self.failure = self.failure.or(Some(failure)),
                }
            }
        }
    }

    /// Whether there could be more records if they started at this spot's line.
    fn may_nest(&self, doc: &Doc, spot: Spot) -> bool {
        let Some(most) = self.plans.iter().map(|found| found.plan.records.len()).max() else { return true };
        let key = key_before(doc.around(spot).0);
        key.is_none_or(|key| {
            doc.lines.iter().filter(|line| line.text.contains(key)).count() > most
                || !super::keys::is_marked(key)
        })
    }

    fn add(&mut self, plan: Plan, doc: usize, lead_column: usize, reading: &Features, is_finer: bool) {
        let plain = self.plain.filter(|_| is_finer);
        self.plain = self.plain.or(Some(plan.records.len()));
        let features: Features = plan.features(self.examples.records.len(), plain).plus(reading);
        let values = |plan: &Plan| plan.records.iter().map(|(_, values)| values.clone()).collect::<Vec<_>>();
        if self.plans.iter().all(|known| {
            known.plan.records.len() != plan.records.len() || values(&known.plan) != values(&plan)
        }) {
            let behaviour = Behaviour { shared: features, programs: vec![Features::default()] };
            self.plans.push(Found { plan, doc, lead_column, behaviour });
        }
    }
}

/// The ways to cut the first example's last line, where what follows its values looks like more of them.
fn splits(doc: &Doc, placed: &Placed, is_stuck: bool) -> Vec<Split> {
    let Some(last) = placed.spots.iter().flatten().max() else { return Vec::new() };
    let (line, after) = (doc.line(last.line), doc.around(*last).1);
    let own: Vec<&Spot> = placed.spots.iter().flatten().filter(|spot| spot.line == last.line).collect();
    let gap = after.bytes().take_while(|byte| !is_wordy(*byte)).count();
    let mut splits: Vec<Split> = Vec::new();
    let symbols = after.bytes().take(200).filter(|byte| b",;|".contains(byte) || *byte == b'\t').take(1);
    let closers = after.bytes().take(200).filter(|byte| b")]}".contains(byte)).take(1);
    splits.extend(symbols.chain(closers).map(|byte| Split::At(char::from(byte).to_string())));
    let whole = |symbol: &char| Split::Items(*symbol).parts(line).iter().any(|part| part.start >= last.end);
    let items = ";,|".chars().find(whole).map(Split::Items);
    // Where no brackets, quotes or label are in the way, it cuts as a plain split does.
    let differs = |items: &Split| {
        splits
            .iter()
            .all(|split| doc.lines.iter().any(|line| split.parts(line.text) != items.parts(line.text)))
    };
    splits.splice(0..0, items.filter(differs));
    let opener = |spot: &&Spot| {
        line[..spot.start].rfind(['(', '[', '{']).map(|at| Split::Before(line[at..=at].to_owned()))
    };
    splits.extend(own.iter().rev().find_map(opener));
    let key = own.iter().min().and_then(|first| key_before(doc.around(**first).0));
    splits.extend(key.map(|key| Split::Before(key.to_owned())));
    if after[..gap].bytes().any(is_blank) {
        splits.push(Split::At(if after.starts_with("  ") { "  " } else { " " }.to_owned()));
    }
    splits.retain(|split| {
        let parts = split.parts(line);
        let Some(index) = parts.iter().position(|part| part.start <= last.start && last.end <= part.end)
        else {
            return false;
        };
        let inside = own.iter().filter(|spot| parts[index].contains(&spot.start)).count();
        let tail = |part: &std::ops::Range<usize>| {
            let mut symbols: Vec<u8> =
                skeleton(&line[part.clone()]).filter(|symbol| !b".-".contains(symbol)).collect();
            symbols.dedup();
            symbols.reverse();
            symbols
        };
        let (ours, later) = (tail(&parts[index]), &parts[index + 1..]);
        let is_alike = |part: &&std::ops::Range<usize>| {
            tail(part).iter().zip(&ours).take(4).filter(|(a, b)| a == b).count() >= ours.len().min(3)
        };
        let alike = later.iter().filter(is_alike).count();
        let is_telling = inside > 1 || matches!(split, Split::Before(key) if key.len() > 1);
        alike > 0 && is_telling && alike * 3 >= later.len() * 2 || is_stuck && !later.is_empty()
    });
    splits
}
