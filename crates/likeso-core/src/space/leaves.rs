//! The spaces that are made of no others.

use super::{Space, Weighted, heaviest, merged};

/// A space that lists its members.
#[derive(Debug, Clone)]
pub struct Enumerated<H, F> {
    members: Weighted<H>,
    apply: F,
}

impl<H, F> Enumerated<H, F> {
    /// `apply` runs one member on an input, and gives `None` where it fails.
    pub fn new(members: impl IntoIterator<Item = (H, f64)>, apply: F) -> Self {
        Self { members: members.into_iter().collect(), apply }
    }
}

impl<I: ?Sized, O: PartialEq, H: Clone, F: Fn(&H, &I) -> Option<O>> Space<I> for Enumerated<H, F> {
    type Output = O;
    type Hypothesis = H;

    fn update(&mut self, input: &I, output: &O) {
        self.members.retain(|(member, _)| (self.apply)(member, input).as_ref() == Some(output));
    }

    fn mass(&self) -> f64 {
        self.members.iter().map(|(_, weight)| weight).sum()
    }

    fn members(&self, limit: usize) -> Weighted<H> {
        heaviest(self.members.clone(), limit)
    }

    fn run(&self, input: &I) -> Weighted<O> {
        merged(
            self.members.iter().filter_map(|(member, weight)| Some(((self.apply)(member, input)?, *weight))),
        )
    }

    fn is_empty(&self) -> bool {
        self.members.is_empty()
    }
}

/// The functions `f() = C`, for every `C`: the paper's ConstInt, for any type.
///
/// Before the first example it has weight 1, and no members or outputs that can be listed.
#[derive(Debug, Clone)]
pub struct Constant<T> {
    known: Known<T>,
    prior: fn(&T) -> f64,
}

#[derive(Debug, Clone)]
enum Known<T> {
    Any,
    One(T),
    Collapsed,
}

impl<T> Constant<T> {
    /// `prior` gives each constant's weight.
    pub fn new(prior: fn(&T) -> f64) -> Self {
        Self { known: Known::Any, prior }
    }
}

impl<T: Clone + PartialEq> Space<()> for Constant<T> {
    type Output = T;
    type Hypothesis = T;

    fn update(&mut self, _: &(), output: &T) {
        match &self.known {
            Known::Any => self.known = Known::One(output.clone()),
            Known::One(value) if value != output => self.known = Known::Collapsed,
            _ => {}
        }
    }

    fn mass(&self) -> f64 {
        match &self.known {
            Known::Any => 1.0,
            Known::One(value) => (self.prior)(value),
            Known::Collapsed => 0.0,
        }
    }

    fn members(&self, limit: usize) -> Weighted<T> {
        match &self.known {
            Known::One(value) if limit > 0 => vec![(value.clone(), self.mass())],
            _ => Vec::new(),
        }
    }

    fn run(&self, _: &()) -> Weighted<T> {
        self.members(1)
    }

    fn is_empty(&self) -> bool {
        matches!(self.known, Known::Collapsed)
    }
}

/// The tests `x > C`, held as the least and the greatest `C` that fit: a boundary set.
///
/// The prior favours small constants: `C` weighs `1 / ((|C| + 1)(|C| + 2))`, which has a closed sum
/// over any range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Threshold {
    least: i128,
    greatest: i128,
}

impl Threshold {
    /// The tests whose constants lie in `range`.
    pub fn new(range: std::ops::RangeInclusive<i64>) -> Self {
        Self { least: (*range.start()).into(), greatest: (*range.end()).into() }
    }

    fn weight(least: i128, greatest: i128) -> f64 {
        let outward = |from: i128, to: i128| {
            if from > to { 0.0 } else { (to - from + 1) as f64 / ((from + 1) as f64 * (to + 2) as f64) }
        };
        outward(least.max(0), greatest) + outward((-greatest).max(1), -least)
    }
}

impl Space<i64> for Threshold {
    type Output = bool;
    type Hypothesis = i64;

    fn update(&mut self, &input: &i64, &above: &bool) {
        if above {
            self.greatest = self.greatest.min(i128::from(input) - 1);
        } else {
            self.least = self.least.max(input.into());
        }
    }

    fn mass(&self) -> f64 {
        Self::weight(self.least, self.greatest)
    }

    fn members(&self, limit: usize) -> Weighted<i64> {
        if self.is_empty() {
            return Vec::new();
        }
        let (best, reach) = (0.clamp(self.least, self.greatest), limit as i128);
        let near = self.least.max(best - reach)..=self.greatest.min(best + reach);
        heaviest(near.map(|c| (c as i64, Self::weight(c, c))).collect(), limit)
    }

    fn run(&self, &input: &i64) -> Weighted<bool> {
        let input = i128::from(input);
        let above = Self::weight(self.least, self.greatest.min(input - 1));
        let not_above = Self::weight(self.least.max(input), self.greatest);
        [(true, above), (false, not_above)].into_iter().filter(|(_, weight)| *weight > 0.0).collect()
    }

    fn is_empty(&self) -> bool {
        self.least > self.greatest
    }
}
