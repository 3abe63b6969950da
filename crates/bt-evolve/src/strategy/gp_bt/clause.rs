//! Descriptions of situations: conditions that must all answer in a given way.

use bt_chromosome::Node;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

/// A condition, by its index in the vocabulary, and the answer that it must give.
type Literal = (usize, bool);

/// A conjunction of literals, sorted by their indices. An empty clause always holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Clause(Vec<Literal>);

impl Clause {
    /// Picks a few literals that tell a situation apart from some others. The more of those a
    /// literal rules out, the likelier it is to be picked.
    pub(super) fn describing(
        situation: &[bool],
        mut others: Vec<&[bool]>,
        random: &mut Random,
    ) -> Self {
        let mut literals = Vec::new();
        loop {
            let differ = |(index, answer): (usize, &bool)| {
                others.iter().filter(|other| other[index] != *answer).count() as f64
            };
            let counts = Vec::from_iter(situation.iter().enumerate().map(differ));
            let Some(index) = random.weighted(counts.iter().map(|count| count.powi(3))) else {
                literals.sort_unstable();
                return Self(literals);
            };
            literals.push((index, situation[index]));
            others.retain(|other| other[index] == situation[index]);
        }
    }

    pub(super) fn holds(&self, situation: &[bool]) -> bool {
        self.0.iter().all(|&(index, answer)| situation[index] == answer)
    }

    /// Returns the clause without the literals that are false in a situation.
    pub(super) fn widened(&self, situation: &[bool]) -> Self {
        Self(self.0.iter().copied().filter(|&(index, answer)| situation[index] == answer).collect())
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds this clause to a disjunction of clauses, and simplifies the result by two rules: `a or
    /// (a and b)` is `a`, and `(a and b) or (a and not b)` is `a` too.
    pub(super) fn join(mut self, clauses: &mut Vec<Self>) {
        while let Some(shorter) = clauses.iter().find_map(|other| self.shortened_by(other)) {
            self = shorter;
        }
        if !clauses.iter().any(|other| other.covers(&self)) {
            clauses.retain(|other| !self.covers(other));
            clauses.push(self);
        }
    }

    fn covers(&self, other: &Self) -> bool {
        self.0.iter().all(|literal| other.0.contains(literal))
    }

    /// Returns this clause without one literal, if the opposite of that literal is all that `other`
    /// adds to it.
    fn shortened_by(&self, other: &Self) -> Option<Self> {
        let extra = Vec::from_iter(other.0.iter().filter(|literal| !self.0.contains(literal)));
        let [&(index, answer)] = extra[..] else { return None };
        let place = self.0.iter().position(|&literal| literal == (index, !answer))?;
        Some(Self([&self.0[..place], &self.0[place + 1..]].concat()))
    }

    pub(super) fn is_within(&self, conditions: usize) -> bool {
        self.0.iter().all(|&(index, _)| index < conditions)
    }

    pub(super) fn nodes(&self, conditions: &[Node]) -> Vec<Node> {
        let node = |&(index, answer): &Literal| {
            let condition = conditions[index].clone();
            if answer { condition } else { Node::new("invert").with_children([condition]) }
        };
        self.0.iter().map(node).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn situations() -> impl Iterator<Item = Vec<bool>> {
        (0..16).map(|bits| Vec::from_iter((0..4).map(|index| bits >> index & 1 == 1)))
    }

    #[test]
    fn description_holds_in_its_situation_and_in_none_of_the_others() {
        let (all, random) = (Vec::from_iter(situations()), &mut Random::new(1));
        for (place, situation) in all.iter().enumerate() {
            let others = Vec::from_iter(all[..place].iter().map(Vec::as_slice));
            let clause = Clause::describing(situation, others.clone(), random);
            assert!(clause.holds(situation) && !others.iter().any(|other| clause.holds(other)));
        }
    }

    #[test]
    fn joined_clauses_hold_just_where_one_of_them_did() {
        let random = &mut Random::new(2);
        for _ in 0..500 {
            let mut literal = |index| random.chance(0.7).then(|| (index, random.chance(0.5)));
            let given = [(); 5].map(|()| Clause((0..4).filter_map(&mut literal).collect()));
            let mut joined = Vec::new();
            given.iter().for_each(|clause| clause.clone().join(&mut joined));
            for situation in situations() {
                let any =
                    |clauses: &[Clause]| clauses.iter().any(|clause| clause.holds(&situation));
                assert_eq!(any(&joined), any(&given), "{given:?}");
            }
        }
    }

    #[test]
    fn clauses_that_differ_in_one_answer_become_one_without_it() {
        let mut clauses = vec![Clause(vec![(0, true), (1, true)])];
        Clause(vec![(0, true), (1, false)]).join(&mut clauses);
        assert_eq!(clauses, [Clause(vec![(0, true)])]);
    }
}
