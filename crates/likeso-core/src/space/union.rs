//! The union of spaces.

use super::{Space, Weighted, heaviest, merged, scaled};

/// The members of any of several spaces. Parts are dropped as they collapse.
#[derive(Debug, Clone)]
pub struct Union<S> {
    parts: Weighted<S>,
}

impl<S> Union<S> {
    /// Each part comes with a factor for its members' weights.
    pub fn new(parts: impl IntoIterator<Item = (S, f64)>) -> Self {
        Self { parts: parts.into_iter().collect() }
    }

    /// The parts that are left, with their factors.
    pub fn parts(&self) -> &[(S, f64)] {
        &self.parts
    }
}

impl<I: ?Sized, S: Space<I>> Space<I> for Union<S> {
    type Output = S::Output;
    type Hypothesis = S::Hypothesis;

    fn update(&mut self, input: &I, output: &S::Output) {
        self.parts.retain_mut(|(part, _)| {
            part.update(input, output);
            !part.is_empty()
        });
    }

    fn mass(&self) -> f64 {
        self.parts.iter().map(|(part, factor)| part.mass() * factor).sum()
    }

    fn members(&self, limit: usize) -> Weighted<S::Hypothesis> {
        heaviest(
            self.parts.iter().flat_map(|(part, factor)| scaled(part.members(limit), *factor)).collect(),
            limit,
        )
    }

    fn run(&self, input: &I) -> Weighted<S::Output> {
        merged(self.parts.iter().flat_map(|(part, factor)| scaled(part.run(input), *factor)))
    }

    fn is_empty(&self) -> bool {
        self.parts.iter().all(|(part, _)| part.is_empty())
    }
}
