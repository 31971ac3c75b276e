//! Small sums and samples that the learners share.

/// Up to `most` of the items, at even steps.
pub fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|index| items[index * items.len() / count]).collect()
}

/// The mean, or 0 of nothing.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0f32), |(sum, count), value| (sum + value, count + 1.0));
    sum / count.max(1.0)
}

/// The natural logarithm, with the same bits on every machine.
pub fn ln(count: usize) -> f32 {
    libm::logf(count as f32)
}
