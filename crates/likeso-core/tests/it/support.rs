use likeso_core::Result;
use likeso_core::fill::{Example, Learned, Options, Sample, Sampler, learn};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases) }
}

/// Rows written as `input ¦ input → output`. The first `shown` are the examples.
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Example>,
    pub shown: usize,
}

impl Table {
    pub fn new(shown: usize, lines: &[impl AsRef<str>]) -> Table {
        let row = |(number, line): (u64, &str)| {
            let (inputs, output) = line.split_once(" → ").unwrap_or((line, ""));
            Example { row: Some(number), ..Example::new(&inputs.split(" ¦ ").collect::<Vec<_>>(), output) }
        };
        let rows: Vec<Example> = (1..).zip(lines.iter().map(AsRef::as_ref)).map(row).collect();
        Table {
            columns: (1..=rows[0].inputs.len()).map(|number| format!("in{number}")).collect(),
            rows,
            shown,
        }
    }

    pub fn sample(&self) -> Sample {
        let mut sampler = Sampler::new(self.columns.len());
        self.rows[self.shown..].iter().for_each(|row| sampler.push(row.row.unwrap(), &cells(row)));
        sampler.finish()
    }

    pub fn learn(&self) -> Result<Learned> {
        learn(&self.columns, &self.rows[..self.shown], &self.sample(), &Options::default())
    }
}

pub fn cells(row: &Example) -> Vec<&str> {
    row.inputs.iter().map(String::as_str).collect()
}
