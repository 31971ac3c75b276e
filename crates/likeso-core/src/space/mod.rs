//! Version space algebra, after Lau, Domingos and Weld (2003), section 2.
//!
//! A version space holds every hypothesis that agrees with the examples so far. Large spaces are
//! composed from small ones, and each part is updated alone, so the whole is never listed.
//!
//! | Kind | Space | Holds |
//! |---|---|---|
//! | leaf | [`Enumerated`] | a list of hypotheses |
//! | leaf | [`Constant`] | `f(x) = C` for every `C` |
//! | leaf | [`Threshold`] | `x > C` for every `C` between two boundaries |
//! | operator | [`Union`] | the members of any of its parts |
//! | operator | [`Join`] | pairs of members that pass a consistency test |
//! | operator | [`LazyJoin`] | sequences of members, whose length the first example gives |
//! | operator | [`Transform`] | another space's members, in a new domain and range |
//!
//! Each hypothesis has a prior weight. A union scales its parts' weights and a join multiplies them.
//! A member's probability is its share of the weight that is left.
//!
//! # Example
//!
//! A language of two kinds of program, "add a constant" and "multiply by 2 or 3":
//!
//! ```
//! use likeso_core::space::{Constant, Enumerated, Space, Transform, Union};
//!
//! #[derive(Debug, Clone, PartialEq)]
//! enum Program { Add(i64), Times(i64) }
//!
//! let add = Transform::new(
//!     Constant::new(|_| 0.1),
//!     |_: &i64| Some(()),               // the constant needs no input
//!     |x: &i64, y: &i64| Some(y - x),   // what it must be, given an example
//!     |x: &i64, c: i64| Some(x + c),    // what the program gives, given the constant
//!     Program::Add,
//! );
//! let times = Enumerated::new(
//!     [(Program::Times(2), 0.3), (Program::Times(3), 0.3)],
//!     |program: &Program, x: &i64| match program {
//!         Program::Times(c) => Some(x * c),
//!         Program::Add(c) => Some(x + c),
//!     },
//! );
//! let mut space = Union::new([(add.boxed(), 0.5), (times.boxed(), 0.5)]);
//!
//! space.update(&3, &6);
//! let outputs = space.predict(&10);
//! assert_eq!((outputs[0].0, outputs[1].0), (20, 13));
//! assert!((outputs[0].1 - 0.75).abs() < 1e-9);
//!
//! space.update(&4, &7);
//! assert_eq!(space.likeliest(5), [(Program::Add(3), 1.0)]);
//! ```

mod join;
mod leaves;
#[cfg(test)]
mod tests;
mod transform;
mod union;

pub use join::{Consistent, Join, LazyJoin};
pub use leaves::{Constant, Enumerated, Threshold};
pub use transform::Transform;
pub use union::Union;

/// Hypotheses or outputs, each with a weight.
pub type Weighted<T> = Vec<(T, f64)>;

/// A space of any kind, for a [`Union`] of unlike parts.
pub type Boxed<'a, I, O, H> = Box<dyn Space<I, Output = O, Hypothesis = H> + 'a>;

/// The functions from `I` that agree with every example given so far.
pub trait Space<I: ?Sized> {
    /// What the functions return.
    type Output: PartialEq;
    /// One function, written out.
    type Hypothesis;

    /// Drops the members that do not map `input` to `output`.
    fn update(&mut self, input: &I, output: &Self::Output);

    /// The total prior weight of the members.
    fn mass(&self) -> f64;

    /// The `limit` heaviest members with their prior weights, heaviest first.
    fn members(&self, limit: usize) -> Weighted<Self::Hypothesis>;

    /// Each distinct output on `input`, with the total weight of the members that give it.
    /// Members that fail on `input` give none.
    fn run(&self, input: &I) -> Weighted<Self::Output>;

    /// Whether the space has collapsed.
    fn is_empty(&self) -> bool {
        self.mass() <= 0.0
    }

    /// [`members`](Self::members), with probabilities for weights.
    fn likeliest(&self, limit: usize) -> Weighted<Self::Hypothesis> {
        scaled(self.members(limit), 1.0 / self.mass())
    }

    /// [`run`](Self::run), with probabilities for weights, likeliest first.
    fn predict(&self, input: &I) -> Weighted<Self::Output> {
        heaviest(scaled(self.run(input), 1.0 / self.mass()), usize::MAX)
    }

    /// Hides the space's type.
    fn boxed<'a>(self) -> Boxed<'a, I, Self::Output, Self::Hypothesis>
    where
        Self: Sized + 'a,
    {
        Box::new(self)
    }
}

impl<I: ?Sized, O: PartialEq, H> Space<I> for Boxed<'_, I, O, H> {
    type Output = O;
    type Hypothesis = H;

    fn update(&mut self, input: &I, output: &O) {
        (**self).update(input, output);
    }

    fn mass(&self) -> f64 {
        (**self).mass()
    }

    fn members(&self, limit: usize) -> Weighted<H> {
        (**self).members(limit)
    }

    fn run(&self, input: &I) -> Weighted<O> {
        (**self).run(input)
    }

    fn is_empty(&self) -> bool {
        (**self).is_empty()
    }
}

fn scaled<T>(mut items: Weighted<T>, factor: f64) -> Weighted<T> {
    items.iter_mut().for_each(|(_, weight)| *weight *= factor);
    items
}

/// The sort is stable, so that ties keep the order in which the language lists them.
fn heaviest<T>(mut items: Weighted<T>, limit: usize) -> Weighted<T> {
    items.sort_by(|a, b| b.1.total_cmp(&a.1));
    items.truncate(limit);
    items
}

/// Adds up the weights of equal outputs.
fn merged<T: PartialEq>(items: impl IntoIterator<Item = (T, f64)>) -> Weighted<T> {
    let mut distinct: Weighted<T> = Vec::new();
    for (item, weight) in items {
        match distinct.iter_mut().find(|(seen, _)| *seen == item) {
            Some((_, total)) => *total += weight,
            None => distinct.push((item, weight)),
        }
    }
    distinct
}
