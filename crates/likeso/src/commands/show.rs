//! `likeso show`.

use std::path::PathBuf;

use likeso_core::fill::Rule;

use crate::saved::Saved;
use crate::{Error, Result, files, terminal};

const EXAMPLES_SHOWN: usize = 5;

/// Explain a saved rule, or export it as code
#[derive(clap::Args)]
#[command(after_help = "Examples:
  likeso show rule.json
  likeso show rule.json --as python -o rule.py")]
pub struct Args {
    /// A rule that --save wrote
    #[arg(value_name = "RULE.json")]
    rule: PathBuf,
    /// The language to write it in
    #[arg(long = "as", value_name = "LANGUAGE", default_value = "english")]
    language: Language,
    /// Write to this file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    English,
    /// A function that needs only the standard library
    Python,
    /// A DuckDB expression
    Sql,
}

pub fn run(args: &Args) -> Result<()> {
    files::protect_inputs(&[&args.rule], &[args.output.as_deref()])?;
    let text = match (Saved::load(&args.rule)?, args.language) {
        (Saved::Fill(rules), Language::English) => rules.iter().map(english).collect::<Vec<_>>().join("\n"),
        (Saved::Extract(rule), Language::English) => terminal::harmless(&(rule.english() + "\n")),
        (Saved::Edit(rule), Language::English) => super::edit::english(&rule, EXAMPLES_SHOWN),
        (Saved::Fill(rules), language) => {
            let [rule] = &rules[..] else {
                return Err(Error::invalid(
                    "this file has rules for several columns; save one column's to export it",
                ));
            };
            if matches!(language, Language::Python) { rule.python()? } else { rule.sql()? }
        }
        _ => return Err(Error::Failed("only a fill rule can be exported as code".to_owned())),
    };
    files::write_file(args.output.as_deref(), text)
}

/// The rule, then the first examples that it was learned from.
fn english(rule: &Rule) -> String {
    let mut text =
        rule.target().map(|target| format!("{target}: ")).unwrap_or_default() + &rule.english() + "\n";
    let reads = rule.reads();
    for example in rule.examples().iter().take(EXAMPLES_SHOWN) {
        let inputs: Vec<String> =
            reads.iter().map(|&column| terminal::quoted(&example.inputs[column])).collect();
        text += &format!("  {} → {}\n", inputs.join(", "), terminal::quoted(&example.output));
    }
    if let Some(more @ 1..) = rule.examples().len().checked_sub(EXAMPLES_SHOWN) {
        text += &format!("  and {}\n", terminal::count(more as u64, "more example"));
    }
    terminal::harmless(&text)
}
