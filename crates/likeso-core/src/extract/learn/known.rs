//! What the examples and the struck records say of each line.

use super::doc::Spot;
use super::line_words::Wording;
use super::place::edges_cost;
use super::plan::{Plan, Reading};

impl Reading<'_> {
    /// For each line, whether it starts a record, if that is known.
    pub fn known_lines(&self) -> Vec<Option<bool>> {
        let mut known = vec![None; self.doc.len()];
        if let Some(last) = self.examples.first.checked_sub(1) {
            known[..self.leads[last]].fill(Some(false));
        }
        for ((placed, lead), record) in self.placed.iter().zip(&self.leads).zip(&self.examples.records) {
            let last_line =
                |(spot, value): (&Option<Spot>, &String)| Some((*spot)?.line + value.matches('\n').count());
            let last = placed.spots.iter().zip(record).filter_map(last_line).max().unwrap_or(0);
            known[placed.lines().min().unwrap_or(*lead)..=last.min(self.doc.len() - 1)]
                .iter_mut()
                .enumerate()
                .for_each(|(offset, line)| {
                    // Between a heading and a record there may be other records.
                    if offset == 0 || placed.lines().min().unwrap_or(0) + offset > *lead {
                        *line = Some(false);
                    }
                });
        }
        for record in &self.examples.not {
            if let [only] = self.struck_lines(record)[..] {
                known[only] = Some(false);
            }
        }
        self.leads.iter().for_each(|lead| known[*lead] = Some(true));
        known
    }

    /// The same if only lines that are worded like the examples' start records, as one kind of message in a
    /// log does. Gives nothing unless that leaves out many of a plan's records, and keeps several.
    pub fn known_by_wording(&self, plan: &Plan) -> Option<Vec<Option<bool>>> {
        let mut known = self.known_lines();
        let own = self.placed[0].spots.iter().flatten().filter(|spot| spot.line == self.leads[0]);
        let own: Vec<_> = own.map(|spot| spot.start..spot.end).collect();
        let wording = Wording::new(self.doc, &self.leads, &known, &own);
        let kept = plan.records.iter().filter(|(line, _)| wording.is_in(*line)).count();
        (kept > self.leads.len() + 1 && kept * 5 < plan.records.len() * 4).then_some(())?;
        (0..known.len()).filter(|line| !wording.is_in(*line)).for_each(|line| known[line] = Some(false));
        Some(known)
    }

    /// The lines that could have started a record which was struck out.
    pub fn struck_lines(&self, record: &[String]) -> Vec<usize> {
        let in_first_line =
            |column: &usize| self.placed[0].spots[*column].is_some_and(|spot| spot.line == self.leads[0]);
        let values: Vec<&String> = (0..record.len())
            .filter(in_first_line)
            .map(|column| &record[column])
            .filter(|value| !value.is_empty())
            .collect();
        let holds = |line: usize, value: &str| {
            self.doc.find(value, line..line + 1).any(|spot| edges_cost(self.doc, spot) < 3.0)
        };
        let Some(first) = values.first() else { return Vec::new() };
        let mut lines: Vec<usize> = self.doc.find(first, 0..self.doc.len()).map(|spot| spot.line).collect();
        lines.dedup();
        lines.retain(|line| values.iter().all(|value| holds(*line, value)));
        lines
    }
}
