//! Workloads for nearest-neighbor queries, and a linear scan to compare the index with.

use bt_imitate::{Attribute, CaseBase};
use gp_ops::Random;
use tower_defense::demonstration::record;
use tower_defense::{Style, no_cases};

const CASES: usize = 6000;
const QUERIES: usize = 1000;
const NEIGHBOURS: usize = 10;

type Situation = [f64; 7];

/// A case base of 6,000 cases with 7 attributes, and situations to query it with.
pub struct Workload {
    /// The name under which its timings are reported.
    pub name: &'static str,
    /// The recorded situations, each with the action that was taken.
    pub cases: CaseBase,
    /// The situations to look up. They come from a different game or sample than the cases.
    pub queries: Vec<Situation>,
}

impl Workload {
    /// Realistic data with many duplicates, from games of the aggressive teacher. The queries are
    /// spread over another game.
    pub fn demonstration() -> Self {
        let [shown, later, more] = [1, 2, 3].map(|seed| record(Style::Aggressive, seed));
        let mut cases = no_cases();
        for (situation, action) in shown.iter().chain(more.iter()).take(CASES) {
            cases.record(situation, action).expect("the case is valid");
        }
        let queries = later.iter().step_by(later.len() / QUERIES).take(QUERIES);
        let queries = queries.flat_map(|(situation, _)| situation.try_into()).collect();
        Self { name: "demonstration", cases, queries }
    }

    /// The worst case for an index: uniform and independent values.
    pub fn scattered() -> Self {
        let (mut cases, mut random) = (no_cases(), Random::new(1));
        let tops: Situation = std::array::from_fn(|i| cases.attributes()[i].range()[1]);
        let mut situation = || tops.map(|top| top * random.unit());
        (0..CASES)
            .for_each(|case| cases.record(&situation(), case % 4).expect("the case is valid"));
        Self { name: "scattered", cases, queries: (0..QUERIES).map(|_| situation()).collect() }
    }
}

/// The baseline for the index: a linear scan over cases that are scaled in advance and stored in
/// fixed-size arrays.
pub struct Scan {
    attributes: Vec<Attribute>,
    cases: Vec<(Situation, usize)>,
    /// The distance and the action of each case that may get a vote, from the nearest on.
    nearest: Vec<(f64, usize)>,
}

fn scaled(attributes: &[Attribute], situation: &[f64]) -> Situation {
    std::array::from_fn(|i| situation[i] / attributes[i].range()[1] * attributes[i].weight().sqrt())
}

impl Scan {
    /// Prepares a scan over the cases of a [`Workload`].
    pub fn new(cases: &CaseBase) -> Self {
        let attributes = cases.attributes().to_vec();
        let cases = cases.iter().map(|(at, action)| (scaled(&attributes, at), action)).collect();
        Self { attributes, cases, nearest: Vec::with_capacity(CASES) }
    }

    /// Returns the same action as `Policy::choose`.
    pub fn choose(&mut self, situation: &Situation) -> usize {
        let (at, mut edge) = (scaled(&self.attributes, situation), f64::INFINITY);
        let nearest = &mut self.nearest;
        nearest.clear();
        for (case, action) in &self.cases {
            let distance: f64 = at.iter().zip(case).map(|(a, b)| (a - b) * (a - b)).sum();
            if distance == edge {
                nearest.push((distance, *action));
            } else if distance < edge {
                nearest.insert(
                    nearest.partition_point(|near| near.0 <= distance),
                    (distance, *action),
                );
                edge = nearest.get(NEIGHBOURS - 1).map_or(edge, |near| near.0);
                nearest.truncate(nearest.partition_point(|near| near.0 <= edge));
            }
        }
        let inside = nearest.partition_point(|near| near.0 < edge);
        let mut standings = [(0, f64::NEG_INFINITY); 4];
        for (place, &(distance, action)) in nearest.iter().enumerate() {
            let (parts, closeness) = &mut standings[action];
            *parts += if place < inside { nearest.len() } else { NEIGHBOURS } - inside;
            *closeness = closeness.max(-distance);
        }
        (1..4).fold(0, |best, next| if standings[next] > standings[best] { next } else { best })
    }
}
