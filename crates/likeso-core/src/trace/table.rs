//! Traces, read from the cells of a table.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::language::{Int, State, Value};
use crate::{Error, Result};

/// More variables than this are refused: the search grows with the cube of their number.
const MOST_VARIABLES: usize = 64;

/// Python's keywords, and the names that a printed program relies on.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield \
    abs len max min NotImplementedError";

/// Collects a table's rows into [`Traces`].
#[derive(Debug)]
pub struct TraceReader {
    traces: Traces,
    /// The columns `trace`, `step` and `changed`.
    special: [Option<usize>; 3],
    variable_columns: Vec<usize>,
    run_names: FxHashMap<String, usize>,
    step_numbers: FxHashMap<String, u32>,
    /// For each row, its run.
    run_of: Vec<usize>,
    /// For each variable, its last cell: most cells repeat the one above, and need no parsing.
    last_cells: Vec<String>,
    /// The columns that have been empty so far, with their names.
    empty_columns: Vec<(usize, String)>,
    rows_read: usize,
}

/// Runs of one program, each a sequence of states.
#[derive(Debug, Clone, Default)]
pub struct Traces {
    pub(super) names: Vec<String>,
    values: Vec<Value>,
    runs: Vec<Range<usize>>,
    /// Each state's row in the table, counted from 1.
    pub(super) rows: Vec<usize>,
    /// Each state's step, as an index into `labels`. Empty if the table has no steps.
    pub(super) steps: Vec<u32>,
    pub(super) labels: Vec<String>,
    /// For each state, a bit for each variable that the table says its step assigns.
    pub(super) flagged: Vec<u64>,
}

/// A column's name as a Python identifier that is not among `taken`.
fn identifier(name: &str, taken: &[String]) -> String {
    let mut name = name.replace(|c: char| !(c.is_alphabetic() || c.is_ascii_digit()), "_");
    if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        name.insert(0, '_');
    }
    while RESERVED.split_whitespace().any(|word| word == name) || taken.contains(&name) {
        name.push('_');
    }
    name
}

fn parse_value(cell: &str) -> Option<Value> {
    // Spreadsheets and data frames write whole numbers as 12.0.
    let int = |text: &str| Int::parse(text.trim().strip_suffix(".0").unwrap_or(text.trim()));
    let Some(list) = cell.strip_prefix('[') else { return int(cell).map(Value::Int) };
    let list = list.strip_suffix(']')?.trim();
    let items = if list.is_empty() { Vec::new() } else { list.split(',').map(int).collect::<Option<_>>()? };
    Some(Value::Array(Arc::new(items)))
}

impl TraceReader {
    /// Starts a table with these column names. Fails if there is no variable, or more than 64.
    pub fn new(columns: &[impl AsRef<str>]) -> Result<Self> {
        let columns: Vec<&str> = columns.iter().map(|name| name.as_ref().trim()).collect();
        let special = ["trace", "step", "changed"].map(|wanted| {
            let exact = columns.iter().position(|name| *name == wanted);
            exact.or_else(|| columns.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
        });
        let variable_columns: Vec<usize> =
            (0..columns.len()).filter(|&n| !special.contains(&Some(n)) && !columns[n].is_empty()).collect();
        if variable_columns.is_empty() {
            return Err(Error::Invalid("The table has no variables: add a column for each.".into()));
        }
        if variable_columns.len() > MOST_VARIABLES {
            let count = variable_columns.len();
            return Err(Error::Limit(format!(
                "The table has {count} variables; the limit is {MOST_VARIABLES}."
            )));
        }
        let mut traces = Traces::default();
        for &column in &variable_columns {
            traces.names.push(identifier(columns[column], &traces.names));
        }
        let last_cells = vec![String::new(); variable_columns.len()];
        let (run_names, step_numbers, run_of) = Default::default();
        Ok(Self {
            traces,
            special,
            variable_columns,
            run_names,
            step_numbers,
            run_of,
            last_cells,
            empty_columns: Vec::new(),
            rows_read: 0,
        })
    }

    /// Adds a row, whose cells `cell` gives by column. An empty row is skipped.
    /// Fails, naming the row, if a variable's cell is no integer or array, or changes from one to the other.
    pub fn push<'a>(&mut self, cell: impl Fn(usize) -> &'a str) -> Result<()> {
        self.rows_read += 1;
        let cell = |column: usize| cell(column).trim();
        if self.variable_columns.iter().chain(self.special.iter().flatten()).all(|&n| cell(n).is_empty()) {
            return Ok(());
        }
        self.skip_empty_columns(cell)?;
        for variable in 0..self.variable_columns.len() {
            self.push_value(variable, cell(self.variable_columns[variable]))?;
        }
        let [run, step, changed] = self.special.map(|column| column.map(cell));
        let run = match (run.unwrap_or(""), self.run_of.last()) {
            ("", Some(&above)) => above,
            (name, _) => match self.run_names.get(name) {
                Some(&known) => known,
                None => {
                    self.run_names.insert(name.into(), self.run_names.len());
                    self.run_names.len() - 1
                }
            },
        };
        self.run_of.push(run);
        if let Some(label) = step {
            if !self.step_numbers.contains_key(label) {
                self.step_numbers.insert(label.into(), self.traces.labels.len() as u32);
                self.traces.labels.push(label.into());
            }
            self.traces.steps.push(self.step_numbers[label]);
        }
        let flags = self.flags(changed.unwrap_or(""))?;
        self.traces.flagged.push(flags);
        self.traces.rows.push(self.rows_read);
        Ok(())
    }

    /// A column with nothing in it, as spreadsheets leave behind, is no variable.
    fn skip_empty_columns<'a>(&mut self, cell: impl Fn(usize) -> &'a str) -> Result<()> {
        if self.run_of.is_empty() {
            for variable in (0..self.variable_columns.len()).rev() {
                if cell(self.variable_columns[variable]).is_empty() && self.variable_columns.len() > 1 {
                    self.empty_columns
                        .push((self.variable_columns.remove(variable), self.traces.names.remove(variable)));
                }
            }
        }
        match self.empty_columns.iter().find(|(column, _)| !cell(*column).is_empty()) {
            Some((_, name)) => Err(Error::Invalid(format!(
                "Row {}: {name} has a value here but none above. Give every state every variable: one that is not yet set may be 0.",
                self.rows_read
            ))),
            None => Ok(()),
        }
    }

    fn push_value(&mut self, variable: usize, cell: &str) -> Result<()> {
        let (row, name, values) = (self.rows_read, &self.traces.names[variable], &mut self.traces.values);
        let above = values.len().checked_sub(self.variable_columns.len()).map(|at| &values[at]);
        let value = match above {
            Some(above) if self.last_cells[variable] == cell => above.clone(),
            _ => parse_value(cell).ok_or_else(|| {
                Error::Invalid(format!(
                    "Row {row}: {name} is {cell:?}, not an integer or an array such as [1, 2]."
                ))
            })?,
        };
        if above.is_some_and(|above| std::mem::discriminant(above) != std::mem::discriminant(&value)) {
            return Err(Error::Invalid(format!(
                "Row {row}: {name} changes between an integer and an array."
            )));
        }
        cell.clone_into(&mut self.last_cells[variable]);
        values.push(value);
        Ok(())
    }

    /// Reads names parted by spaces or commas, or written as a JSON list.
    fn flags(&self, cell: &str) -> Result<u64> {
        let mut names = cell.split([' ', ',', ';', '[', ']', '"']).filter(|name| !name.is_empty());
        names.try_fold(0, |flags, name| {
            let wanted = identifier(name, &[]);
            let variable = self.traces.names.iter().position(|known| *known == wanted).ok_or_else(|| {
                Error::Invalid(format!(
                    "Row {}: changed names {name:?}, which is no variable.",
                    self.rows_read
                ))
            })?;
            Ok(flags | 1 << variable)
        })
    }

    /// The traces, with each run's rows brought together. Fails if there are no rows.
    pub fn finish(self) -> Result<Traces> {
        let Self { mut traces, mut run_of, .. } = self;
        if run_of.is_empty() {
            return Err(Error::Invalid("The table has no states: add a row for each.".into()));
        }
        if traces.labels == [""] {
            traces.steps.clear();
        }
        if !run_of.is_sorted() {
            let mut order: Vec<usize> = (0..run_of.len()).collect();
            order.sort_by_key(|&at| run_of[at]);
            traces.values = order.iter().flat_map(|&at| traces.state(at)).cloned().collect();
            traces.rows = order.iter().map(|&at| traces.rows[at]).collect();
            traces.flagged = order.iter().map(|&at| traces.flagged[at]).collect();
            traces.steps = order.iter().filter_map(|&at| traces.steps.get(at).copied()).collect();
            run_of.sort_unstable();
        }
        for run in run_of.chunk_by(|a, b| a == b) {
            let start = traces.runs.last().map_or(0, |last| last.end);
            traces.runs.push(start..start + run.len());
        }
        Ok(traces)
    }
}

impl Traces {
    pub(super) fn state(&self, at: usize) -> &State {
        &self.values[at * self.names.len()..][..self.names.len()]
    }

    pub(super) fn runs(&self) -> &[Range<usize>] {
        &self.runs
    }

    /// Every state that has a next one.
    pub(super) fn moves(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(|run| run.start..run.end - 1)
    }

    /// A bit for each variable that differs in the next state.
    pub(super) fn changed(&self, at: usize) -> u64 {
        let pairs = self.state(at).iter().zip(self.state(at + 1)).enumerate();
        pairs.fold(0, |bits, (variable, (old, new))| bits | u64::from(old != new) << variable)
    }

    /// The items of `variable` that differ in the next state.
    pub(super) fn changed_items(&self, at: usize, variable: usize) -> impl Iterator<Item = usize> {
        let (old, new) = (self.state(at)[variable].items(), self.state(at + 1)[variable].items());
        (0..old.len().max(new.len())).filter(move |&item| old.get(item) != new.get(item))
    }

    pub(super) fn is_array(&self, variable: usize) -> bool {
        matches!(self.values[variable], Value::Array(_))
    }
}
