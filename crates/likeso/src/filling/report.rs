//! Tells the user how a run went, on the terminal and in the `--report` file.

use std::io::IsTerminal;
use std::path::Path;

use likeso_core::{Check, Report};
use serde::Serialize;

use super::Run;
use crate::table::{Table, list};
use crate::{Result, files, terminal};

/// Past this many rows, a table is read once more for its doubtful rows only if a person is watching.
const QUICK_TO_REREAD: u64 = 100_000;

/// Shows each column's rule and doubts. With the table, its run and its number of rows, the doubtful
/// rows' inputs are shown too.
pub fn show(reports: &[(String, Report)], mut source: Option<(&mut Table, &Run, u64)>) {
    source.take_if(|(table, _, rows)| {
        !table.is_rereadable() || (*rows > QUICK_TO_REREAD && !std::io::stderr().is_terminal())
    });
    for (index, (name, report)) in reports.iter().enumerate() {
        let rows: Vec<u64> = report.check.iter().map(|check| check.row).collect();
        let source = source.as_mut().filter(|_| !report.sure && !rows.is_empty());
        // The inputs are a courtesy: the result stands without them.
        let inputs =
            source.and_then(|(table, run, _)| table.fetch(&rows, &run.reads(index)).ok()).unwrap_or_default();
        let rule = if reports.len() > 1 { format!("{name}: {}", report.rule) } else { report.rule.clone() };
        let input = |row| inputs.get(&row).filter(|cells| !cells.is_empty()).map(|cells| list(cells));
        terminal::report(&Report { rule, ..report.clone() }, "row", input);
    }
}

/// Writes the columns' reports to a file, as one.
pub fn write_report(path: &Path, reports: &[(String, Report)]) -> Result<()> {
    match reports {
        [(_, only)] => files::write_json(Some(path), only),
        several => files::write_json(Some(path), &Joined::of(several)),
    }
}

/// One report for several columns, in which each row to check names its column.
#[derive(Serialize)]
struct Joined<'a> {
    rule: String,
    sure: bool,
    confidence: f64,
    check: Vec<ColumnCheck<'a>>,
    unfilled: u64,
}

#[derive(Serialize)]
struct ColumnCheck<'a> {
    column: &'a str,
    #[serde(flatten)]
    check: &'a Check,
}

impl<'a> Joined<'a> {
    fn of(reports: &'a [(String, Report)]) -> Self {
        let each = || reports.iter().map(|(_, report)| report);
        let ranked = reports.iter().flat_map(|(column, report)| {
            report.check.iter().map(|check| ColumnCheck { column, check }).enumerate()
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        Self {
            rule: reports
                .iter()
                .map(|(name, report)| format!("{name}: {}", report.rule))
                .collect::<Vec<_>>()
                .join("\n"),
            sure: each().all(|report| report.sure),
            confidence: each().map(|report| report.confidence).product(),
            check: ranked.into_iter().map(|(_, check)| check).collect(),
            unfilled: each().map(|report| report.unfilled).sum(),
        }
    }
}
