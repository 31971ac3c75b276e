//! Cross products of spaces.

use super::{Space, Weighted, heaviest, merged};

/// Pairs of members, one from each of two spaces. Both read the same input, and their outputs are paired.
#[derive(Debug, Clone)]
pub struct Join<A, B, Test = ()> {
    left: A,
    right: B,
    test: Test,
}

/// The consistency test of a [`Join`], made by [`Join::such_that`].
#[derive(Debug, Clone)]
pub struct Consistent<Keep, Apply> {
    keep: Keep,
    apply: Apply,
    width: usize,
}

impl<A, B> Join<A, B> {
    /// Every pair. Its weight and outputs come from the two sides, without listing pairs.
    pub fn new(left: A, right: B) -> Self {
        Self { left, right, test: () }
    }

    /// Only the pairs that pass `keep`. A test ties the sides together, so pairs have to be listed:
    /// `width` bounds how many members each side gives, and `apply` runs one pair.
    pub fn such_that<K, R>(self, width: usize, keep: K, apply: R) -> Join<A, B, Consistent<K, R>> {
        Join { left: self.left, right: self.right, test: Consistent { keep, apply, width } }
    }
}

fn pairs<A: Clone, B: Clone>(left: &[(A, f64)], right: &[(B, f64)]) -> Weighted<(A, B)> {
    left.iter().flat_map(|(a, x)| right.iter().map(move |(b, y)| ((a.clone(), b.clone()), x * y))).collect()
}

impl<I: ?Sized, A, B> Space<I> for Join<A, B>
where
    A: Space<I, Output: Clone, Hypothesis: Clone>,
    B: Space<I, Output: Clone, Hypothesis: Clone>,
{
    type Output = (A::Output, B::Output);
    type Hypothesis = (A::Hypothesis, B::Hypothesis);

    fn update(&mut self, input: &I, (left, right): &Self::Output) {
        self.left.update(input, left);
        self.right.update(input, right);
    }

    fn mass(&self) -> f64 {
        self.left.mass() * self.right.mass()
    }

    fn members(&self, limit: usize) -> Weighted<Self::Hypothesis> {
        heaviest(pairs(&self.left.members(limit), &self.right.members(limit)), limit)
    }

    fn run(&self, input: &I) -> Weighted<Self::Output> {
        pairs(&self.left.run(input), &self.right.run(input))
    }
}

impl<I: ?Sized, A, B, Keep, Apply> Space<I> for Join<A, B, Consistent<Keep, Apply>>
where
    A: Space<I, Hypothesis: Clone>,
    B: Space<I, Hypothesis: Clone>,
    Keep: Fn(&A::Hypothesis, &B::Hypothesis) -> bool,
    Apply: Fn(&A::Hypothesis, &B::Hypothesis, &I) -> Option<(A::Output, B::Output)>,
{
    type Output = (A::Output, B::Output);
    type Hypothesis = (A::Hypothesis, B::Hypothesis);

    fn update(&mut self, input: &I, (left, right): &Self::Output) {
        self.left.update(input, left);
        self.right.update(input, right);
    }

    fn mass(&self) -> f64 {
        self.members(usize::MAX).iter().map(|(_, weight)| weight).sum()
    }

    fn members(&self, limit: usize) -> Weighted<Self::Hypothesis> {
        let mut all = pairs(&self.left.members(self.test.width), &self.right.members(self.test.width));
        all.retain(|((a, b), _)| (self.test.keep)(a, b));
        heaviest(all, limit)
    }

    fn run(&self, input: &I) -> Weighted<Self::Output> {
        let members = self.members(usize::MAX).into_iter();
        merged(members.filter_map(|((a, b), weight)| Some(((self.test.apply)(&a, &b, input)?, weight))))
    }
}

/// A join of as many spaces as the first example has items: the paper's Program of Statements.
///
/// Inputs and outputs are sequences, and part `n` learns from item `n` of each. An example may be shorter
/// than those before it, and a longer one adds parts.
#[derive(Debug, Clone)]
pub struct LazyJoin<S, Make> {
    parts: Vec<S>,
    make: Make,
}

impl<S, Make: Fn(usize) -> S> LazyJoin<S, Make> {
    /// `make` builds the space for one position, when an example first reaches it.
    pub fn new(make: Make) -> Self {
        Self { parts: Vec::new(), make }
    }

    /// The part at `position`, to update or run alone. It is built if need be, with all before it.
    pub fn part(&mut self, position: usize) -> &mut S {
        let missing = self.parts.len()..=position;
        self.parts.extend(missing.map(&self.make));
        &mut self.parts[position]
    }

    /// The parts built so far.
    pub fn parts(&self) -> &[S] {
        &self.parts
    }
}

/// The `limit` heaviest ways to take one item from each list.
fn sequences<T: Clone>(lists: impl Iterator<Item = Weighted<T>>, limit: usize) -> Weighted<Vec<T>> {
    lists.fold(vec![(Vec::new(), 1.0)], |starts, list| {
        let longer = heaviest(pairs(&starts, &list), limit).into_iter();
        longer.map(|((start, item), weight)| ([start, vec![item]].concat(), weight)).collect()
    })
}

impl<I, S, Make> Space<[I]> for LazyJoin<S, Make>
where
    S: Space<I, Output: Clone, Hypothesis: Clone>,
    Make: Fn(usize) -> S,
{
    type Output = Vec<S::Output>;
    type Hypothesis = Vec<S::Hypothesis>;

    fn update(&mut self, inputs: &[I], outputs: &Self::Output) {
        for (position, (input, output)) in inputs.iter().zip(outputs).enumerate() {
            self.part(position).update(input, output);
        }
    }

    fn mass(&self) -> f64 {
        self.parts.iter().map(S::mass).product()
    }

    fn members(&self, limit: usize) -> Weighted<Self::Hypothesis> {
        sequences(self.parts.iter().map(|part| part.members(limit)), limit)
    }

    fn run(&self, inputs: &[I]) -> Weighted<Self::Output> {
        let unused: f64 = self.parts.iter().skip(inputs.len()).map(S::mass).product();
        let outputs = self.parts.iter().zip(inputs).map(|(part, input)| part.run(input));
        super::scaled(sequences(outputs, usize::MAX), unused)
    }

    fn is_empty(&self) -> bool {
        self.parts.iter().any(S::is_empty)
    }
}
