//! How far apart two spellings are.

/// The fewest characters to insert, delete, replace or swap with a neighbour to turn `a` into `b`.
/// Takes time in proportion to the product of the lengths of the parts that differ.
///
/// ```
/// assert_eq!(likeso_core::text::edit_distance("Hopper", "Hoppre"), 1);
/// ```
pub fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b): (Vec<char>, Vec<char>) = (a.chars().collect(), b.chars().collect());
    let head = a.iter().zip(&b).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[head..], &b[head..]);
    let tail = a.iter().rev().zip(b.iter().rev()).take_while(|(x, y)| x == y).count();
    let (a, b) = (&a[..a.len() - tail], &b[..b.len() - tail]);

    let mut previous: Vec<usize> = (0..=b.len()).collect();
    let (mut older, mut current) = (previous.clone(), previous.clone());
    for i in 0..a.len() {
        current[0] = i + 1;
        for j in 0..b.len() {
            let replace = previous[j] + usize::from(a[i] != b[j]);
            current[j + 1] = replace.min(previous[j + 1] + 1).min(current[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                current[j + 1] = current[j + 1].min(older[j - 1] + 1);
            }
        }
        (older, previous, current) = (previous, current, older);
    }
    previous[b.len()]
}
