//! A space seen in another domain and range.

use super::{Space, Weighted, merged};

/// The members of an inner space, wrapped as functions of another kind.
#[derive(Debug, Clone)]
pub struct Transform<S, In, Down, Up, Wrap> {
    /// `None` once an example has had no counterpart in the inner space.
    inner: Option<S>,
    input: In,
    down: Down,
    up: Up,
    wrap: Wrap,
}

impl<S, In, Down, Up, Wrap> Transform<S, In, Down, Up, Wrap> {
    /// - `input` turns an input into the inner space's.
    /// - `down` turns an example into the output that the inner space must give.
    /// - `up` is its inverse: it turns an input and an inner output into an output.
    /// - `wrap` turns an inner hypothesis into one of this space.
    ///
    /// An example for which `input` or `down` gives `None` collapses the space.
    pub fn new(inner: S, input: In, down: Down, up: Up, wrap: Wrap) -> Self {
        Self { inner: Some(inner), input, down, up, wrap }
    }
}

impl<I: ?Sized, J, O: PartialEq, H, S, In, Down, Up, Wrap> Space<I> for Transform<S, In, Down, Up, Wrap>
where
    S: Space<J>,
    In: Fn(&I) -> Option<J>,
    Down: Fn(&I, &O) -> Option<S::Output>,
    Up: Fn(&I, S::Output) -> Option<O>,
    Wrap: Fn(S::Hypothesis) -> H,
{
    type Output = O;
    type Hypothesis = H;

    fn update(&mut self, input: &I, output: &O) {
        match (&mut self.inner, (self.input)(input), (self.down)(input, output)) {
            (Some(inner), Some(input), Some(output)) => inner.update(&input, &output),
            _ => self.inner = None,
        }
    }

    fn mass(&self) -> f64 {
        self.inner.as_ref().map_or(0.0, S::mass)
    }

    fn members(&self, limit: usize) -> Weighted<H> {
        let members = self.inner.iter().flat_map(|inner| inner.members(limit));
        members.map(|(member, weight)| ((self.wrap)(member), weight)).collect()
    }

    fn run(&self, input: &I) -> Weighted<O> {
        let (Some(inner), Some(inner_input)) = (&self.inner, (self.input)(input)) else { return Vec::new() };
        let outputs = inner.run(&inner_input).into_iter();
        merged(outputs.filter_map(|(output, weight)| Some(((self.up)(input, output)?, weight))))
    }

    fn is_empty(&self) -> bool {
        self.inner.as_ref().is_none_or(S::is_empty)
    }
}
