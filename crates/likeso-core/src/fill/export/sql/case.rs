//! Letter case as SQL.

use super::syntax::{Scope, concatenated, literal};
use super::tokens::{all, matches, replaced};
use crate::fill::export::Code;
use crate::fill::export::patterns::class;
use crate::text::{Case, Class};

/// DuckDB maps one letter to one. Unicode's few longer capitals, other than that of ß, stop the query.
const LONG_CAPITALS: &str = "[ŉǰΐΰևẖ-ẚὐὒὔὖᾀ-ᾯᾲ-ᾴᾶᾷᾼῂ-ῄῆῇῌῒΐῖῗῢ-ῤῦῧῲ-ῴῶῷῼﬀ-ﬆﬓ-ﬗ]";

pub fn lower(text: &str) -> String {
    let (cased, skipped) = (r"\p{Lu}\p{Ll}\p{Lt}", r"\p{M}\p{Lm}\p{Sk}\p{Cf}'.:’‘·");
    let final_sigma = format!("([{cased}][{skipped}]*)Σ([{skipped}]*(?:[^{cased}{skipped}]|$))");
    format!("lower(replace({}, 'İ', 'i\u{307}'))", replaced(text, &final_sigma, r"\1ς\2"))
}

impl Scope {
    fn upper(&self, text: &str) -> Code {
        let stop = "error('likeso: a letter has a capital of several letters')";
        self.with(text, |text| {
            Ok(format!(
                "CASE WHEN {} THEN {stop} ELSE upper(replace({text}, 'ß', 'SS')) END",
                matches(text, LONG_CAPITALS)
            ))
        })
    }

    pub fn cased(&self, case: Case, text: &str) -> Code {
        match case {
            Case::Lower => Ok(lower(text)),
            Case::Upper => self.upper(text),
            Case::Title | Case::Headline => self.with(text, |text| self.title(text, case == Case::Headline)),
            Case::Sentence | Case::Capital => self.with(text, |text| {
                let head = format!(
                    "regexp_extract({text}, {})",
                    literal(&format!("^{}*(?s:.)?", class(Class::NonAlnum)))
                );
                let rest = format!("{text}[length({head}) + 1:]");
                Ok(format!(
                    "{} || {}",
                    self.upper(&head)?,
                    if case == Case::Sentence { lower(&rest) } else { rest }
                ))
            }),
            Case::Swap => self.with(text, |text| {
                let swap = |c: &str| {
                    Ok(format!("CASE WHEN {c} <> lower({c}) THEN {} ELSE {} END", lower(c), self.upper(c)?))
                };
                Ok(concatenated(&self.map(&all(text, "(?s:.)"), swap)?))
            }),
            _ => Err("finds the words in camelCase".to_owned()),
        }
    }

    fn title(&self, text: &str, spares_minor: bool) -> Code {
        let word = format!("{}+", class(Class::Alnum));
        self.with(&all(text, &word), |words| {
            self.with(&format!("regexp_split_to_array({text}, {})", literal(&word)), |gaps| {
                let each = self.map(&format!("generate_series(1, len({words}))"), |index| {
                    let word = format!("{words}[{index}]");
                    let mut is_small = format!("{gaps}[{index}] IN ('''', '’') AND (strlen({words}[{index} - 1]) > 1 OR strlen({word}) <= 2)");
                    if spares_minor {
                        is_small += &format!(" OR {}", matches(&word, &format!("^(?i:{})$", Case::MINOR_WORDS.join("|"))));
                    }
                    let capitalized = format!("{} || {}", self.upper(&format!("{word}[1]"))?, lower(&format!("{word}[2:]")));
                    Ok(format!("{gaps}[{index}] || CASE WHEN {index} > 1 AND ({is_small}) THEN {} ELSE {capitalized} END", lower(&word)))
                })?;
                Ok(format!("{} || coalesce({gaps}[len({words}) + 1], '')", concatenated(&each)))
            })
        })
    }
}
