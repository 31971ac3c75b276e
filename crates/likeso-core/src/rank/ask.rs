//! Finds the rows on which likely behaviours disagree, and orders the questions.

/// One behaviour's results, with its probability.
#[derive(Debug, Clone)]
pub struct Opinion<T> {
    /// The behaviour's probability.
    pub probability: f64,
    /// Its result on each row.
    pub results: Vec<T>,
}

/// The distinct results for a row with their probabilities. The first opinion's result comes first,
/// and the others follow, likeliest first.
pub fn disagreement<T: PartialEq>(opinions: &[Opinion<T>], row: usize) -> Vec<(&T, f64)> {
    let mut results: Vec<(&T, f64)> = Vec::new();
    for opinion in opinions {
        match results.iter_mut().find(|(result, _)| **result == opinion.results[row]) {
            Some((_, mass)) => *mass += opinion.probability,
            None => results.push((&opinion.results[row], opinion.probability)),
        }
    }
    if let [_, rivals @ ..] = &mut results[..] {
        rivals.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    results
}

/// Orders rows by how much a look at each would settle, given the looks before it.
///
/// The first opinion is the chosen one. A row's worth is the probability of the opinions that differ
/// from it there, and that no earlier row has shown up, plus `suspicion(row, earlier rows)`: the job's
/// own doubts. Gives at most `most` rows, each with its worth.
pub fn telling_rows<T: PartialEq>(
    opinions: &[Opinion<T>],
    rows: &[usize],
    most: usize,
    suspicion: impl Fn(usize, &[usize]) -> f64,
) -> Vec<(usize, f64)> {
    /// A rival that one row has shown up still says a little about the next.
    const SHOWN_UP: f64 = 0.05;
    let Some((chosen, rivals)) = opinions.split_first() else { return Vec::new() };
    let differs = |rival: usize, row: usize| rivals[rival].results[row] != chosen.results[row];
    let mut masses: Vec<f64> = rivals.iter().map(|rival| rival.probability).collect();
    let mut open: Vec<(usize, Vec<usize>)> = rows
        .iter()
        .map(|row| (*row, (0..rivals.len()).filter(|rival| differs(*rival, *row)).collect()))
        .collect();
    let (mut asked, mut worths) = (Vec::new(), Vec::new());
    while asked.len() < most {
        let worth = |(row, against): &(usize, Vec<usize>)| {
            against.iter().map(|rival| masses[*rival]).sum::<f64>() + suspicion(*row, &asked)
        };
        let Some((best, worth)) = open.iter().map(worth).enumerate().min_by(|a, b| b.1.total_cmp(&a.1))
        else {
            break;
        };
        let (row, against) = open.remove(best);
        against.into_iter().for_each(|rival| masses[rival] *= SHOWN_UP);
        asked.push(row);
        worths.push(worth);
    }
    asked.into_iter().zip(worths).collect()
}
