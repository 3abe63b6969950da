//! A binary decision tree, and its layout as a behavior tree.

use crate::Threshold;

pub(super) type Case<'a> = (&'a [f64], usize);

#[derive(Clone, Debug)]
pub(super) struct Decision {
    /// The commonest action of the cases that come here, how many have it, and how many there are.
    pub action: usize,
    pub right: usize,
    pub cases: usize,
    /// The test, and the branches for when it is true and false.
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

    /// Lays a split out as a guard, its branch, and what follows it in the same selector.
    /// A guarded leaf needs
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
}
