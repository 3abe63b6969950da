//! A binary decision tree, its size as a behavior tree, and its pruning.

use crate::Threshold;

pub(super) type Case<'a> = (&'a [f64], usize);

#[derive(Clone, Debug)]
pub(super) struct Decision {
    /// The commonest action of the cases that come here, how many have it, and how many there are.
    pub action: usize,
    pub right: usize,
    pub cases: usize,
    /// What holds for the first side, and both sides.
    pub split: Option<(Threshold, Box<[Decision; 2]>)>,
}

impl Decision {
    pub(super) fn choose(&self, situation: &[f64]) -> usize {
        match &self.split {
            Some((test, sides)) => sides[usize::from(!test.holds(situation))].choose(situation),
            None => self.action,
        }
    }

    pub(super) fn agreeing<'a>(&self, cases: impl Iterator<Item = Case<'a>>) -> usize {
        cases.filter(|&(situation, action)| self.choose(situation) == action).count()
    }

    /// A split as a guard, what it guards, and what comes after it in the same selector. A guarded leaf needs
    /// no selector of its own. Otherwise the rarer side is guarded, so that it reads as the exception.
    pub(super) fn layout(&self) -> Option<(Threshold, &Self, &Self)> {
        let (test, [first, second]) = self.split.as_ref().map(|(test, sides)| (*test, &**sides))?;
        let rank = |side: &Self| (side.split.is_some(), side.cases);
        Some(if rank(first) <= rank(second) {
            (test, first, second)
        } else {
            (Threshold { is_below: !test.is_below, ..test }, second, first)
        })
    }

    /// The number of nodes as a behavior tree.
    pub(super) fn size(&self) -> usize {
        let selector = |rest: &Self| usize::from(rest.split.is_none());
        self.layout()
            .map_or(1, |(_, guarded, rest)| 1 + guarded.size() + rest.size() + selector(rest))
    }

    /// Prunes the splits that set the fewest cases right, until the tree is small enough and each sets at
    /// least `least_gain` right.
    pub(super) fn prune(&mut self, max_nodes: usize, least_gain: f64) {
        loop {
            let mut weakest = f64::INFINITY;
            self.weigh(&mut |gain| {
                weakest = weakest.min(gain);
                false
            });
            if self.split.is_none() || weakest >= least_gain && self.size() <= max_nodes {
                return;
            }
            let mut is_done = false;
            self.weigh(&mut |gain| gain == weakest && !std::mem::replace(&mut is_done, true));
        }
    }

    /// Tells `cuts` of each branch how many cases it sets right for each of its splits, from the leaves up,
    /// and makes it a leaf if that answers true. Returns the cases that are right, and the splits.
    fn weigh(&mut self, cuts: &mut impl FnMut(f64) -> bool) -> [usize; 2] {
        let Some((_, sides)) = &mut self.split else { return [self.right, 0] };
        let [first, second] = sides.each_mut().map(|side| side.weigh(cuts));
        let (right, splits) = (first[0] + second[0], first[1] + second[1] + 1);
        if cuts((right - self.right) as f64 / splits as f64) {
            self.split = None;
            return [self.right, 0];
        }
        [right, splits]
    }
}
