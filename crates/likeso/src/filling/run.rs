//! The second pass: runs rules on every row, and notes the rows to check.

use std::sync::Mutex;

use likeso_core::Report;
use likeso_core::fill::{Audit, Learned, Rule};

use super::{RESULT_COLUMN, Target};
use crate::parallel::lock;
use crate::table::{Cells, Filler, Format, Made, Plan, Table, list};
use crate::terminal::{count, quoted};
use crate::{Error, Result};

/// A rule, tied to the columns of one table.
pub struct Column<'a> {
    rule: &'a Rule,
    learned: Option<&'a Learned>,
    /// Whether the rule saw the shapes of all the table's rows.
    has_seen_all: bool,
    name: String,
    /// For each input that the rule reads, its place in the rule's columns and in the table's.
    reads: Vec<(usize, usize)>,
}

/// Fills one table's columns.
pub struct Run<'a> {
    columns: Vec<Column<'a>>,
    plan: Plan,
    width: usize,
    audits: Mutex<Vec<Audit>>,
    /// The rows of the files that came before this one in the same output.
    rows_before: u64,
}

impl<'a> Column<'a> {
    /// A rule that was just learned from these `inputs` of the table.
    pub fn learned(learned: &'a Learned, target: &Target, inputs: &[usize]) -> Self {
        let reads = learned.rule.reads().into_iter().map(|own| (own, inputs[own])).collect();
        let has_seen_all = learned.rule.has_seen(&target.sample);
        Self { rule: &learned.rule, learned: Some(learned), has_seen_all, name: target.name.clone(), reads }
    }

    /// A saved rule, which finds its columns by name unless `from` and `column` name others.
    pub fn saved(rule: &'a Rule, table: &Table, from: &[String], column: Option<&str>) -> Result<Self> {
        let reads = rule.reads();
        let own: Vec<&String> = reads.iter().map(|&column| &rule.columns()[column]).collect();
        // Lines have no name to go by, whether the rule was learned on them or is run on them.
        let is_nameless = rule.target().is_none() || table.format() == Format::Lines;
        let find = |name: &&String| match table.position(name) {
            Some(column) => Ok(column),
            None if is_nameless && own.len() == 1 && table.columns().len() == 1 => Ok(0),
            None => Err(Error::invalid(format!(
                "{}: the rule reads the column {}, but the columns here are {}; name its inputs with --from",
                table.name(),
                quoted(name),
                list(table.columns())
            ))),
        };
        let sources: Vec<usize> = match from.len() {
            0 => own.iter().map(find).collect::<Result<_>>()?,
            given if given == own.len() => {
                from.iter().map(|name| table.column(name)).collect::<Result<_>>()?
            }
            _ => {
                let (number, names) = (count(own.len() as u64, "column"), list(&own));
                return Err(Error::invalid(format!(
                    "the rule reads {number} ({names}); give one --from for each"
                )));
            }
        };
        let numbered =
            column.and_then(|name| table.column(name).ok()).map(|column| table.columns()[column].as_str());
        let name = numbered.or(column).or(rule.target()).unwrap_or(RESULT_COLUMN).to_owned();
        Ok(Self {
            rule,
            learned: None,
            has_seen_all: false,
            name,
            reads: reads.into_iter().zip(sources).collect(),
        })
    }

    /// `target` is the column in `cells`, if it is there already.
    fn fill(&self, cells: &Cells, target: Option<usize>) -> (Made, Audit) {
        let (mut made, mut auditor) = (Made::with_capacity(cells.rows()), self.rule.auditor());
        if self.has_seen_all {
            auditor.trust_shapes();
        }
        let mut values = vec![""; self.rule.columns().len()];
        // An empty row stays empty, unless the user has shown a result for one.
        let mut examples = self.rule.examples().iter();
        let fills_spacers =
            examples.any(|example| !example.output.is_empty() && example.inputs.iter().all(String::is_empty));
        for row in 0..cells.rows() {
            if target.is_some_and(|target| cells.is_answered(row, target))
                || (!fills_spacers && cells.is_spacer(row))
            {
                made.skip();
                continue;
            }
            for &(own, column) in &self.reads {
                values[own] = cells.text(row, column);
            }
            made.push(|out| auditor.run(row as u64 + 1, &values, out));
        }
        (made, auditor.audit)
    }
}

impl<'a> Run<'a> {
    /// Prepares to fill `columns` of `table`. `highlight` colours the doubtful cells of a workbook.
    pub fn new(table: &mut Table, columns: Vec<Column<'a>>, highlight: bool) -> Result<Self> {
        if table.format() == Format::Lines && columns.len() > 1 {
            return Err(Error::invalid(
                "plain lines take one result a line, but the rule fills several columns",
            ));
        }
        let reads: Vec<usize> =
            columns.iter().flat_map(|column| &column.reads).map(|(_, column)| *column).collect();
        let names: Vec<String> = columns.iter().map(|column| column.name.clone()).collect();
        let plan = Plan::new(table, &reads, &names, highlight)?;
        let audits = Mutex::new(columns.iter().map(|_| Audit::default()).collect());
        Ok(Self { columns, plan, width: table.columns().len(), audits, rows_before: 0 })
    }

    /// Goes on from `earlier`, whose tables had `rows` rows in all.
    pub fn after(self, earlier: Self, rows: u64) -> Self {
        Self { audits: earlier.audits, rows_before: rows, ..self }
    }

    /// Which columns are read and filled.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Each column's name, and its report on the rows so far.
    pub fn reports(&self) -> Vec<(String, Report)> {
        let report = |(column, audit): (&Column, &Audit)| {
            let report =
                column.learned.map_or_else(|| column.rule.report(audit), |learned| learned.report(audit));
            (column.name.clone(), report)
        };
        self.columns.iter().zip(lock(&self.audits).iter()).map(report).collect()
    }

    /// The table's columns that the rule for the target at `index` reads.
    pub(super) fn reads(&self, index: usize) -> Vec<usize> {
        self.columns[index].reads.iter().map(|(_, column)| *column).collect()
    }
}

impl Filler for Run<'_> {
    type Tally = Vec<Audit>;

    fn fill(&self, cells: &Cells) -> (Vec<Made>, Vec<Audit>) {
        let targets = self.plan.targets().iter().map(|&target| (target < self.width).then_some(target));
        self.columns.iter().zip(targets).map(|(column, target)| column.fill(cells, target)).unzip()
    }

    fn tally(&self, later: Vec<Audit>, rows_before: u64) {
        for (audit, later) in lock(&self.audits).iter_mut().zip(later) {
            audit.merge(later, self.rows_before + rows_before);
        }
    }

    fn doubtful(&self) -> Vec<(u64, usize)> {
        let reports =
            self.reports().into_iter().zip(self.plan.targets()).filter(|((_, report), _)| !report.sure);
        let cells = reports.flat_map(|((_, report), &column)| {
            report.check.into_iter().map(move |check| (check.row, column))
        });
        cells.filter(|(row, _)| *row > self.rows_before).collect()
    }
}
