//! Packs the word lists in `dictionaries/` into one transducer, so that nothing is parsed at start.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[path = "src/text/dictionary/layout.rs"]
mod layout;

use layout::{COST_BITS, COST_SHIFT, COST_STEP, FILES, MONTH_SHIFT, RANKED, WEEKDAY_SHIFT};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=dictionaries");
    let mut entries = BTreeMap::<String, u64>::new();
    let mut sizes = Vec::new();
    for (index, name) in FILES.iter().enumerate() {
        let list = fs::read_to_string(format!("dictionaries/{name}.txt"))?;
        sizes.push(list.lines().count());
        for (rank, word) in list.lines().enumerate() {
            let entry = entries.entry(word.to_owned()).or_default();
            *entry |= 1 << index;
            if index < RANKED {
                *entry |= zipf_cost(rank) << (COST_SHIFT + COST_BITS * index as u32);
            }
        }
    }
    add_calendar(&mut entries)?;

    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("words.fst"), fst::Map::from_iter(entries)?.as_fst().as_bytes())?;
    fs::write(Path::new(&out).join("sizes.rs"), format!("{sizes:?}"))?;
    Ok(())
}

/// The surprise of the word at this rank under Zipf's law, in steps of `COST_STEP` nats.
fn zipf_cost(rank: usize) -> u64 {
    ((10.0 * (rank + 2) as f32).ln() / COST_STEP).round() as u64
}

fn add_calendar(entries: &mut BTreeMap<String, u64>) -> Result<(), Box<dyn Error>> {
    for line in fs::read_to_string("dictionaries/calendar.tsv")?.lines() {
        let cells: Vec<&str> = line.split('\t').collect();
        let shift = if cells[1].starts_with("month") { MONTH_SHIFT } else { WEEKDAY_SHIFT };
        for (number, name) in (1..).zip(&cells[2..]) {
            let name = name.to_lowercase();
            let unaccented = name.nfd().filter(|c| !is_combining_mark(*c)).collect();
            // People also cut names to three letters where the standard keeps four.
            let cut = name.chars().take(if cells[1] == "month_short" { 3 } else { usize::MAX }).collect();
            // French June and July share their first three letters.
            let is_clash = |key: &String| key == "jui";
            for key in [name, unaccented, cut].into_iter().filter(|key| !is_clash(key)) {
                let entry = entries.entry(key).or_default();
                if *entry >> shift & 15 == 0 {
                    *entry |= number << shift;
                }
            }
        }
    }
    Ok(())
}
