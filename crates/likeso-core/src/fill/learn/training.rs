//! Turns tasks, which are inputs and outputs alone, into lessons for [`rank::fit`](crate::rank::fit).

use serde::Deserialize;

use super::candidates::Candidate;
use super::problem::{Problem, cells};
use super::rows::{Mask, Rows, members};
use super::{Fill, doubt, ranked, search};
use crate::fill::language::Program;
use crate::fill::run::Evaluator;
use crate::fill::{Example, Sample, Sampler};
use crate::rank::{self, Case, Choice, Features, Job, Model, Random};
use crate::{Error, Result};

/// Lessons go on, each with one more correction, up to this many examples.
const MOST_CORRECTIONS: usize = 4;
/// So many other rows are also tried as the one example.
const OTHER_STARTS: usize = 3;
/// So many behaviours have a say in which row is asked about.
const RIVALS: usize = 6;
/// How much a lesson with several examples counts beside one with the first alone.
const LATER_WEIGHT: f64 = 0.8;

/// A column with every result known.
#[derive(Debug, Clone)]
pub struct Task {
    /// Its name.
    pub id: String,
    /// Its rows, numbered from 1.
    pub rows: Vec<Example>,
}

impl Task {
    /// Reads `{"id": "…", "rows": [{"in": ["…"], "out": "…"}]}`, where `null` is an empty cell.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is no such task, has fewer than two rows, or rows of unequal width.
    /// [`Error::Limit`] if a cell is longer than an example may be.
    pub fn from_json(line: &str) -> Result<Task> {
        #[derive(Deserialize)]
        struct Line {
            id: String,
            rows: Vec<Row>,
        }
        #[derive(Deserialize)]
        struct Row {
            r#in: Vec<Option<String>>,
            out: Option<String>,
        }
        let Line { id, rows } = serde_json::from_str(line)
            .map_err(|error| Error::Invalid(format!("this is not a fill task: {error}")))?;
        if rows.len() < 2
            || rows.iter().any(|row| row.r#in.len() != rows[0].r#in.len() || row.r#in.is_empty())
        {
            return Err(Error::Invalid(format!(
                "the task {id} needs two or more rows, all with the same number of inputs"
            )));
        }
        if rows
            .iter()
            .flat_map(|row| row.r#in.iter().chain([&row.out]))
            .flatten()
            .any(|cell| cell.len() > super::LONGEST_EXAMPLE)
        {
            return Err(Error::Limit(format!(
                "the task {id} has a cell longer than the limit of {} bytes",
                super::LONGEST_EXAMPLE
            )));
        }
        let example = |(number, row): (u64, Row)| Example {
            row: Some(number),
            inputs: row.r#in.into_iter().map(Option::unwrap_or_default).collect(),
            output: row.out.unwrap_or_default(),
        };
        Ok(Task { id, rows: (1..).zip(rows).map(example).collect() })
    }

    /// The sample of the rows other than these.
    pub fn sample_without(&self, examples: &[usize]) -> Sample {
        let mut sampler = Sampler::new(self.rows[0].inputs.len());
        for (index, row) in self.rows.iter().enumerate().filter(|(index, _)| !examples.contains(index)) {
            sampler.push(index as u64 + 1, &cells(&row.inputs));
        }
        sampler.finish()
    }

    /// The first row that the program gets wrong. An unfilled cell counts as empty.
    pub fn first_mistake(&self, program: &Program) -> Option<usize> {
        let (mut evaluator, mut out) = (Evaluator::default(), String::new());
        self.rows.iter().position(|row| {
            out.clear();
            evaluator.run(program, &cells(&row.inputs), &mut out);
            out != row.output
        })
    }

    /// The frontier of this size for these rows as examples, or `None` if it is empty.
    pub fn lesson(&self, examples: &[usize], frontier: usize) -> Option<Lesson<'_>> {
        let sample = self.sample_without(examples);
        let problem = Problem::new(examples.iter().map(|index| &self.rows[*index]).collect(), &sample);
        // The lesson outlives the sample, so its rows are taken from the task.
        let shown =
            examples.iter().map(|index| (cells(&self.rows[*index].inputs), &self.rows[*index].output[..]));
        let others = problem.kept[..problem.working]
            .iter()
            .map(|(kept, weight)| (cells(&self.rows[kept.row as usize - 1].inputs), *weight));
        let rows = Rows::new(shown.collect(), others.collect(), problem.columns.clone());
        let (mut candidates, ran_out) = problem.frontier(&rows, frontier);
        let outliers = ranked::describe(&rows, &mut candidates);
        let mistakes: Vec<Option<usize>> =
            candidates.iter().map(|candidate| self.first_mistake(&candidate.programs[0])).collect();
        let behaviours = candidates.iter().map(|candidate| candidate.behaviour.clone()).collect();
        let case = Case { behaviours, right: mistakes.iter().map(Option::is_none).collect(), weight: 1.0 };
        let dissent = |row: &usize| {
            let differs =
                |candidate: &&Candidate| candidate.results.text(*row) != candidates[0].results.text(*row);
            candidates.iter().take(RIVALS).filter(differs).count()
        };
        let question = members(rows.others()).max_by_key(dissent);
        let question = question.map(|row| problem.kept[row - examples.len()].0.row as usize - 1);
        candidates.iter_mut().for_each(|candidate| candidate.programs.truncate(1));
        (!candidates.is_empty()).then_some(Lesson {
            examples: examples.to_vec(),
            rows,
            candidates,
            outliers,
            ran_out,
            mistakes,
            question,
            case,
        })
    }

    /// The lessons that a user would give: the first row, then each first mistake of the hand-set
    /// ranking, or else the row that it would ask about. A few other rows as the first example follow, each
    /// with its first correction.
    pub fn lessons(&self) -> Vec<Lesson<'_>> {
        let mut lessons = self.course(0, MOST_CORRECTIONS, 1.0);
        // Corrections alone would teach that a second example is a sign of trouble.
        let asked = lessons.first().and_then(|first| first.question).filter(|_| self.rows.len() > 2);
        let asked = asked.filter(|row| lessons.get(1).is_none_or(|second| second.examples[1] != *row));
        if let Some(mut answered) = asked.and_then(|row| self.lesson(&[0, row], search::ORDINARY_FRONTIER)) {
            answered.case.weight = LATER_WEIGHT;
            lessons.push(answered);
        }
        let starts = Random::new(self.rows.len() as u64).permutation(self.rows.len()).into_iter();
        let starts = starts.filter(|row| *row > 0 && !self.rows[*row].output.is_empty()).take(OTHER_STARTS);
        if !lessons.is_empty() {
            lessons.extend(starts.flat_map(|row| self.course(row, 2, 0.3)));
        }
        lessons
    }

    /// The lessons from this row as the first example up to `most` examples.
    fn course(&self, start: usize, most: usize, weight: f64) -> Vec<Lesson<'_>> {
        let (model, mut lessons, mut examples) = (Model::hand_set(Fill::RANKING), Vec::new(), vec![start]);
        while examples.len() <= most.min(self.rows.len() - 1)
            && let Some(mut lesson) = self.lesson(&examples, search::ORDINARY_FRONTIER)
        {
            let mistake = lesson.mistakes[model.choose(&lesson.case.behaviours).best()];
            lesson.case.weight = if examples.len() == 1 { weight } else { LATER_WEIGHT * weight };
            lessons.push(lesson);
            let Some(mistake) = mistake else { break };
            examples.push(mistake);
        }
        lessons
    }
}

/// A frontier for some of a task's rows as examples.
#[derive(Debug)]
pub struct Lesson<'a> {
    /// The rows given as examples, counted from 0.
    pub examples: Vec<usize>,
    /// For each behaviour, the first row that it gets wrong.
    pub mistakes: Vec<Option<usize>>,
    /// The row on which most of the first few behaviours differ from the first.
    question: Option<usize>,
    rows: Rows<'a>,
    candidates: Vec<Candidate>,
    outliers: Vec<Mask>,
    ran_out: bool,
    case: Case,
}

impl rank::Lesson for Lesson<'_> {
    fn case(&self) -> &Case {
        &self.case
    }

    fn doubt(&self, choice: &Choice) -> Features {
        doubt::features(&self.rows, &self.candidates, &self.outliers, choice, self.ran_out)
    }
}
