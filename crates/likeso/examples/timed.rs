//! Does one job through the Rust library, for `cargo xtask bench interfaces`: `timed JOB FILE [SECOND]`.
//!
//! The result goes to standard output, and the seconds that it took to standard error. Reading the
//! files and splitting their lines at commas is not timed.

use std::error::Error;
use std::time::Instant;

use likeso_core::{Result, edit, extract, fill, trace};

/// A header and its rows.
type Rows<'a> = [Vec<&'a str>];

/// Fills the last column.
fn fill(table: &Rows) -> Result<String> {
    let (inputs, rows) = (table[0].len() - 1, &table[1..]);
    let (answered, open): (Vec<usize>, Vec<usize>) =
        (0..rows.len()).partition(|row| !rows[*row][inputs].is_empty());
    let example = |row: usize| fill::Example::new(&rows[row][..inputs], rows[row][inputs]);
    let (mut sampler, cell) = (fill::Sampler::new(inputs), |row: usize, column: usize| rows[row][column]);
    sampler.add(fill::Sampler::survey(inputs, &open, cell), 0, cell);
    let names: Vec<String> = table[0][..inputs].iter().map(ToString::to_string).collect();
    let examples: Vec<_> = answered.into_iter().map(example).collect();
    let rule = fill::learn(&names, &examples, &sampler.finish(), &fill::Options::default())?.rule;
    let (mut auditor, mut out) = (rule.auditor(), String::new());
    for (number, row) in (1..).zip(rows) {
        auditor.run(number, row, &mut out);
        out.push('\n');
    }
    Ok(out)
}

fn extract(text: &str, typed: &Rows) -> Result<String> {
    let examples =
        extract::Examples::new(&typed[0], &typed[1..].iter().map(Vec::as_slice).collect::<Vec<_>>());
    let rule =
        extract::learn(&extract::Sample::of(text, &examples), &examples, &extract::Options::default())?.rule;
    let (mut runner, mut out) = (rule.runner(), String::new());
    let mut write = |record: extract::Record| {
        record.values().for_each(|value| out.extend([value, ","]));
        out.pop();
        out.push('\n');
    };
    runner.push(text, &mut write);
    runner.finish(write);
    Ok(out)
}

fn trace(table: &Rows) -> Result<String> {
    let mut reader = trace::TraceReader::new(&table[0])?;
    table[1..].iter().try_for_each(|row| reader.push(|column| row[column]))?;
    Ok(trace::learn(&reader.finish()?)?.report.rule)
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let job = args.next().unwrap_or_default();
    let texts = args.map(std::fs::read_to_string).collect::<std::io::Result<Vec<_>>>()?;
    let table: Vec<Vec<&str>> =
        texts.last().ok_or("name a file")?.lines().map(|line| line.split(',').collect()).collect();
    let start = Instant::now();
    let result = match (job.as_str(), &texts[..]) {
        ("fill", [_]) => fill(&table)?,
        ("extract", [text, _]) => extract(text, &table)?,
        ("edit", [original, started]) => {
            edit::learn(original, started, &edit::Options::default())?.finish(started)
        }
        ("trace", [_]) => trace(&table)?,
        _ => {
            return Err("give fill TABLE, extract TEXT EXAMPLES, edit ORIGINAL STARTED or trace TABLE".into());
        }
    };
    eprintln!("{}", start.elapsed().as_secs_f64());
    print!("{result}");
    Ok(())
}
