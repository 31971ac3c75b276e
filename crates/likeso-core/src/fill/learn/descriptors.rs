//! Features of the descriptor of a behaviour's results (Table 7 and Equation 2 of the paper).

use super::features::F;
use super::rows::{Mask, Results, Rows, has, members};
use crate::profile::{Describer, PatternToken};
use crate::rank::Features;
use crate::text::{Class, Dictionary, Entry};

/// Descriptors are found for at most this many of a behaviour's results.
const MOST_DESCRIBED: usize = 40;

/// The features of the results' descriptor, and the rows outside the examples' clusters.
pub fn described(describer: &mut Describer, rows: &Rows, results: &Results) -> (Features, Mask) {
    let order: Vec<usize> =
        members(results.works & !(rows.others() & rows.blank(&rows.columns))).take(MOST_DESCRIBED).collect();
    let texts: Vec<&str> = order.iter().map(|row| results.text(*row)).collect();
    let descriptor = describer.describe(&texts);
    let (examples, total) = (rows.outputs.len() as f32, texts.len() as f32);
    let mut features = Features::default().with(F::Clusters, libm::logf(descriptor.clusters.len() as f32));
    let mut outside = 0;
    for cluster in &descriptor.clusters {
        let (pattern, share) = (&cluster.pattern, cluster.members.len() as f32 / total);
        let part = |is: &dyn Fn(&PatternToken) -> bool| {
            share * pattern.iter().filter(|token| is(token)).count() as f32 / pattern.len().max(1) as f32
        };
        let is_word = |token: &PatternToken| matches!(token, PatternToken::Literal(text) if Class::Alnum.is_at(text, 0));
        let is_known = |token: &PatternToken| {
            matches!(
                token,
                PatternToken::Known(_) | PatternToken::Month | PatternToken::Weekday | PatternToken::Year
            )
        };
        features.flag(F::EmptyPatterns, pattern.is_empty());
        features.add(F::ConstantTokens, if cluster.members.len() > 1 { part(&is_word) } else { 0.0 });
        features.add(F::DictionaryTokens, part(&is_known));
        features.add(
            F::VagueTokens,
            part(&|token| {
                matches!(token, PatternToken::NonSpace | PatternToken::Alnum | PatternToken::Symbol)
            }),
        );
        features.add(F::PatternLength, share * libm::log1pf(pattern.len() as f32));
        features.add(F::LoneClusters, f32::from(cluster.members.len() == 1) / total.sqrt());

        let shown: Vec<usize> =
            cluster.members.iter().copied().filter(|member| has(rows.examples(), order[*member])).collect();
        if shown.is_empty() {
            outside |= cluster.members.iter().fold(0, |all: Mask, member| all | 1 << order[*member]);
        }
        for member in shown {
            let likelihood = describer.log_likelihood(texts[member], pattern).unwrap_or(0.0);
            features.add(F::ExampleSurprise, -likelihood / (texts[member].len() + 2) as f32 / examples);
            features.add(
                F::ExampleClusterSize,
                libm::logf((cluster.members.len() as f32 - 0.5) / total) / examples,
            );
        }
    }
    features.add(F::DictionaryLost, dictionary_lost(rows, results));
    (features.with(F::OutsideExampleClusters, rows.share(outside)), outside)
}

/// Where every example's result is a known name or place, the share of results that are not.
fn dictionary_lost(rows: &Rows, results: &Results) -> f32 {
    let kinds = [
        Dictionary::Country,
        Dictionary::State,
        Dictionary::City,
        Dictionary::FirstName,
        Dictionary::Surname,
        Dictionary::Word,
    ];
    let shared = kinds
        .into_iter()
        .filter(|kind| rows.outputs.iter().all(|output| output.len() > 1 && Entry::of(output).is_in(*kind)));
    let lost = shared.map(|kind| rows.share(rows.mask(|row| !Entry::of(results.text(row)).is_in(kind))));
    lost.reduce(f32::min).unwrap_or(0.0)
}
