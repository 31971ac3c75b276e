//! Each space must behave as the plain list of its members does.

use std::fmt::Debug;

use proptest::prelude::*;

use super::*;

/// Updates `space` with what one listed member does on `inputs`, then compares it with the filtered list.
fn check<I, S>(
    mut space: S,
    mut list: Weighted<S::Hypothesis>,
    apply: impl Fn(&S::Hypothesis, &I) -> S::Output,
    pick: usize,
    inputs: &[I],
) where
    S: Space<I, Output: Debug, Hypothesis: Debug + Clone + PartialEq>,
{
    let target = list[pick % list.len()].0.clone();
    let (probe, examples) = inputs.split_first().unwrap();
    for input in examples {
        let output = apply(&target, input);
        space.update(input, &output);
        list.retain(|(member, _)| apply(member, input) == output);
    }
    assert!((space.mass() - list.iter().map(|(_, weight)| weight).sum::<f64>()).abs() < 1e-9);
    assert_same(
        space.run(probe),
        merged(list.iter().map(|(member, weight)| (apply(member, probe), *weight))),
    );
    assert!((space.members(1)[0].1 - heaviest(list.clone(), 1)[0].1).abs() < 1e-9);
    assert_same(space.members(10_000), list);
}

fn assert_same<T: PartialEq + Debug>(got: Weighted<T>, wanted: Weighted<T>) {
    assert_eq!(got.len(), wanted.len(), "{got:?} against {wanted:?}");
    for (item, weight) in wanted {
        assert!(
            got.iter().any(|(other, w)| *other == item && (w - weight).abs() < 1e-9),
            "{item:?} in {got:?}"
        );
    }
}

fn tests_over(range: std::ops::RangeInclusive<i64>) -> Weighted<i64> {
    range.map(|c| (c, 1.0 / ((c.abs() + 1) * (c.abs() + 2)) as f64)).collect()
}

fn test_pairs() -> Weighted<(i64, i64)> {
    let tests = tests_over(-4..=4);
    tests.iter().flat_map(|&(a, x)| tests.iter().map(move |&(b, y)| ((a, b), x * y))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn leaves(pick in 0..99usize, inputs in prop::collection::vec(-9..9i64, 1..5)) {
        check(Threshold::new(-6..=7), tests_over(-6..=7), |c, x| x > c, pick, &inputs);
        let listed = Enumerated::new(tests_over(1..=7), |c: &i64, x: &i64| Some(x % c));
        check(listed, tests_over(1..=7), |c, x| x % c, pick, &inputs);
    }

    #[test]
    fn union(pick in 0..99usize, inputs in prop::collection::vec(-9..9i64, 1..5)) {
        let space = Union::new([(Threshold::new(-6..=0), 0.25), (Threshold::new(1..=5), 0.75)]);
        let list = [scaled(tests_over(-6..=0), 0.25), scaled(tests_over(1..=5), 0.75)].concat();
        check(space, list, |c, x| x > c, pick, &inputs);
    }

    #[test]
    fn transform_of_a_constant(pick in 0..99usize, inputs in prop::collection::vec(-9..9i64, 2..5)) {
        let (down, up) = (|x: &i64, y: &i64| Some(y - x), |x: &i64, c: i64| Some(x + c));
        let space = Transform::new(Constant::new(|_| 0.1), |_: &i64| Some(()), down, up, |c: i64| -c);
        check(space, (-5..5).map(|c| (c, 0.1)).collect(), |c, x| x - c, pick, &inputs);
    }

    #[test]
    fn joins(pick in 0..99usize, inputs in prop::collection::vec(-6..6i64, 1..5)) {
        let join = Join::new(Threshold::new(-4..=4), Threshold::new(-4..=4));
        check(join.clone(), test_pairs(), |(a, b), x| (x > a, x > b), pick, &inputs);
        let ordered = join.such_that(9, |a: &i64, b: &i64| a < b, |a: &i64, b: &i64, x: &i64| Some((x > a, x > b)));
        let list = test_pairs().into_iter().filter(|((a, b), _)| a < b).collect();
        check(ordered, list, |(a, b), x| (x > a, x > b), pick, &inputs);
    }

    #[test]
    fn lazy_join(example in any::<[bool; 2]>(), inputs in prop::array::uniform4(-3..4i64)) {
        let mut space = LazyJoin::new(|_| Threshold::new(-4..=4));
        space.update(&inputs[..2], &example.to_vec());
        let fits = test_pairs().into_iter().filter(|&((a, b), _)| [inputs[0] > a, inputs[1] > b] == example);
        let list: Weighted<Vec<i64>> = fits.map(|((a, b), weight)| (vec![a, b], weight)).collect();
        let outputs = list.iter().map(|(c, weight)| (vec![inputs[2] > c[0], inputs[3] > c[1]], *weight));
        assert_same(space.run(&inputs[2..]), merged(outputs));
        assert_same(space.members(100), list);
    }
}

#[test]
fn conflicting_examples_collapse_a_space() {
    let mut space = Union::new([(Constant::new(|_: &i64| 1.0), 1.0)]);
    space.update(&(), &1);
    space.update(&(), &2);
    assert!(space.is_empty() && space.predict(&()).is_empty());
}
