//! The vote of the nearest cases, by the index and by a plain scan.

use bt_imitate::{Attribute, CaseBase};
use gp_ops::Random;
use tower_defense::demonstration::record;
use tower_defense::{Style, no_cases};

const CASES: usize = 6000;
const QUERIES: usize = 1000;
const NEIGHBOURS: usize = 10;

type Situation = [f64; 7];

/// 6,000 cases of 7 attributes, and situations to ask about.
pub struct Workload {
    /// Its name in figures.
    pub name: &'static str,
    /// The cases.
    pub cases: CaseBase,
    /// Situations that were not recorded with them.
    pub queries: Vec<Situation>,
}

impl Workload {
    /// A game of the aggressive teacher, with its many duplicates. The queries are from all over another.
    pub fn demonstration() -> Self {
        let [shown, later] = [1, 2].map(|seed| record(Style::Aggressive, seed));
        let mut cases = no_cases();
        for (situation, action) in
            shown.iter().chain(record(Style::Aggressive, 3).iter()).take(CASES)
        {
            cases.record(situation, action).expect("the case is sound");
        }
        let queries = later.iter().step_by(later.len() / QUERIES).take(QUERIES);
        let queries = queries.flat_map(|(situation, _)| situation.try_into()).collect();
        Self { name: "demonstration", cases, queries }
    }

    /// The hardest for an index: values that are spread evenly and have nothing to do with each other.
    pub fn scattered() -> Self {
        let (mut cases, mut random) = (no_cases(), Random::new(1));
        let tops: Situation = std::array::from_fn(|own| cases.attributes()[own].range()[1]);
        let mut situation = || tops.map(|top| top * random.unit());
        (0..CASES)
            .for_each(|case| cases.record(&situation(), case % 4).expect("the case is sound"));
        Self { name: "scattered", cases, queries: (0..QUERIES).map(|_| situation()).collect() }
    }
}

/// The baseline: one pass over cases that are scaled beforehand, in arrays of a fixed size.
pub struct Scan {
    attributes: Vec<Attribute>,
    cases: Vec<(Situation, usize)>,
    /// The distance and the action of each case that may get a vote, from the nearest on.
    nearest: Vec<(f64, usize)>,
}

fn scaled(attributes: &[Attribute], situation: &[f64]) -> Situation {
    std::array::from_fn(|own| {
        situation[own] / attributes[own].range()[1] * attributes[own].weight().sqrt()
    })
}

impl Scan {
    /// For the cases of a [`Workload`].
    pub fn new(cases: &CaseBase) -> Self {
        let attributes = cases.attributes().to_vec();
        let cases = cases.iter().map(|(own, action)| (scaled(&attributes, own), action)).collect();
        Self { attributes, cases, nearest: Vec::with_capacity(CASES) }
    }

    /// The same answer as `Policy::choose`.
    pub fn choose(&mut self, situation: &Situation) -> usize {
        let (at, mut edge) = (scaled(&self.attributes, situation), f64::INFINITY);
        let nearest = &mut self.nearest;
        nearest.clear();
        for (case, action) in &self.cases {
            let distance: f64 = at.iter().zip(case).map(|(a, b)| (a - b) * (a - b)).sum();
            if distance == edge {
                nearest.push((distance, *action));
            } else if distance < edge {
                nearest
                    .insert(nearest.partition_point(|own| own.0 <= distance), (distance, *action));
                edge = nearest.get(NEIGHBOURS - 1).map_or(edge, |own| own.0);
                nearest.truncate(nearest.partition_point(|own| own.0 <= edge));
            }
        }
        let inside = nearest.partition_point(|own| own.0 < edge);
        let mut standings = [(0, f64::NEG_INFINITY); 4];
        for (place, &(distance, action)) in nearest.iter().enumerate() {
            let (parts, closeness) = &mut standings[action];
            *parts += if place < inside { nearest.len() } else { NEIGHBOURS } - inside;
            *closeness = closeness.max(-distance);
        }
        (1..4).fold(0, |best, next| if standings[next] > standings[best] { next } else { best })
    }
}

#[cfg(test)]
mod tests {
    use super::{CASES, QUERIES, Scan, Workload};

    #[test]
    fn scan_and_index_give_the_same_answers() {
        for Workload { cases, queries, .. } in [Workload::demonstration(), Workload::scattered()] {
            assert_eq!((cases.len(), queries.len()), (CASES, QUERIES));
            let (mut scan, index) = (Scan::new(&cases), bt_imitate::Policy::new(&cases));
            queries
                .iter()
                .for_each(|query| assert_eq!(Ok(scan.choose(query)), index.choose(query)));
        }
    }
}
