//! Grows a decision tree from cases.

use super::decision::{Case, Decision};
use super::prune::{RuleLimits, prune};
use crate::Threshold;

/// One level of a decision tree takes up to two levels of a behavior tree.
const MAX_DEPTH: usize = 40;

/// Grows and prunes a tree. Returns `None` if there are no cases.
pub(super) fn decide(
    mut cases: Vec<Case<'_>>,
    actions: usize,
    limits: RuleLimits,
) -> Option<Decision> {
    let attributes = cases.first()?.0.len();
    let least_gain = limits.least_gain(cases.len());
    let mut root = Grower { attributes, actions, least_gain }.grow(&mut cases, MAX_DEPTH);
    prune(&mut root, limits.max_nodes, least_gain);
    Some(root)
}

struct Grower {
    attributes: usize,
    actions: usize,
    least_gain: usize,
}

impl Grower {
    fn grow(&self, cases: &mut [Case<'_>], depth: usize) -> Decision {
        let mut counts = vec![0; self.actions];
        cases.iter().for_each(|&(_, action)| counts[action] += 1);
        let action = (0..self.actions).rev().max_by_key(|&action| counts[action]).unwrap_or(0);
        let can_pay = cases.len() - counts[action] >= self.least_gain && depth > 0;
        let test = if can_pay { self.purest_split(cases, &counts) } else { None };
        let split = test.map(|test| {
            cases.sort_unstable_by_key(|(situation, _)| !test.holds(situation));
            let (first, second) =
                cases.split_at_mut(cases.partition_point(|case| test.holds(case.0)));
            (test, Box::new([first, second].map(|side| self.grow(side, depth - 1))))
        });
        Decision { action, right: counts[action], cases: cases.len(), split }
    }

    /// Finds the split with the least Gini impurity. Of several such splits it takes the first.
    fn purest_split(&self, cases: &[Case<'_>], counts: &[usize]) -> Option<Threshold> {
        let mut best: Option<(f64, usize, [f64; 2])> = None;
        for attribute in 0..self.attributes {
            let mut column = Vec::from_iter(cases.iter().map(|case| (case.0[attribute], case.1)));
            column.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
            // The Gini impurity is least where the squared counts of each side, over its size, are most.
            let mut below = vec![0; self.actions];
            let mut squares = [0.0, counts.iter().map(|&count| count as f64 * count as f64).sum()];
            for (passed, &[(low, action), (high, _)]) in (1..).zip(column.array_windows()) {
                squares[0] += (2 * below[action] + 1) as f64;
                squares[1] -= (2 * (counts[action] - below[action]) - 1) as f64;
                below[action] += 1;
                let sizes = [passed, cases.len() - passed].map(|size| size as f64);
                let purity = squares[0] / sizes[0] + squares[1] / sizes[1];
                let is_split = low < high && passed.min(cases.len() - passed) >= self.least_gain;
                if is_split && best.is_none_or(|(purest, ..)| purity > purest) {
                    best = Some((purity, attribute, [low, high]));
                }
            }
        }
        let (_, attribute, gap) = best?;
        Some(Threshold { attribute, value: round_within(gap), is_below: true })
    }
}

/// A round number near the middle of a gap: above its low end, and at most its high one.
fn round_within([low, high]: [f64; 2]) -> f64 {
    let middle = (low / 2.0 + high / 2.0).next_up();
    let rounded = |digits: usize| format!("{middle:.digits$e}").parse::<f64>().ok();
    let whole = [0.0, high].into_iter().filter(|&value| value == 0.0 || value == low + 1.0);
    let mut candidates = whole.chain((0..17).filter_map(rounded));
    candidates.find(|&value| low < value && value <= high).unwrap_or(high)
}

#[cfg(test)]
mod tests {
    use super::round_within;

    #[test]
    fn a_threshold_is_the_roundest_number_in_its_gap() {
        let gaps =
            [[0.0, 1.0], [20.0, 100.0], [29.6, 30.3], [-3.0, 0.5], [0.1231, 0.1249], [-2.0, -1.0]];
        assert_eq!(gaps.map(round_within), [1.0, 60.0, 30.0, 0.0, 0.124, -1.0]);
        assert_eq!(round_within([1.0, 1.0_f64.next_up()]), 1.0_f64.next_up());
    }
}
