//! Decides which trees play on in a confirmation, and which one wins it.
//!
//! The challengers are narrowed down by successive halving. The best of them then has to beat the
//! best start tree in a one-sided paired test. Where there are limits, keeping those comes first.

use std::collections::HashMap;

use bt_chromosome::Tree;
use fitness_events::Term;

use super::entrant::{Comparison, Entrant, max_evidence};
use super::standings::Standings;
use crate::prune::size_terms;
use crate::stats::{Fingerprint, ScoreTotals};
use crate::strategy::{Setup, TOP_TREES};

/// The evidence that beats a start tree if there is one challenger. A tree that is no better
/// reaches it in one run out of 50. With more challengers the threshold rises, so as to keep that
/// rate.
const PROOF: f64 = 2.05;

/// The evidence at which two trees need no further trials.
const DECISIVE: f64 = 3.3;

/// The search has seen far more trials of its best tree than a confirmation will. So another
/// challenger needs this much evidence to be ranked above it.
const HEAD_START: f64 = 1.0;

/// Up to this many start trees play on until another is proved better. If there are more, they are
/// halved each round.
const KEPT_STARTS: usize = 4;

/// One challenger is admitted for every so many seeds in the budget. In MAP-Elites the search has
/// not compared its trees carefully, so more are admitted, with fewer seeds each.
const SEEDS_PER_CHALLENGER: usize = 20;
const SEEDS_PER_CELL: usize = 8;

/// The trees in a confirmation, and their standing. An entrant is identified by its index.
#[derive(Debug)]
pub(super) struct Contest {
    /// The start trees come first.
    pub entrants: Vec<Entrant>,
    start_count: usize,
    /// The start trees and the challengers that are still in the contest, each with the best one
    /// first.
    starts: Vec<usize>,
    challengers: Vec<usize>,
    /// The challengers that have been dropped, the latest one first, and then those that were never
    /// admitted.
    others: Vec<usize>,
    /// The search's best tree, unless it has a map.
    leader: Option<usize>,
    /// How many challengers were admitted.
    admitted: usize,
    /// Each filled cell of the map, with its tree.
    cells: Vec<(Vec<usize>, usize)>,
    /// The most by which one trial's score is known to differ from another's.
    score_range: f64,
    standings: Standings,
}

/// The result of the confirmation of one role.
#[derive(Clone, Debug)]
pub(in crate::search) struct Verdict {
    /// The winner, and then other good trees.
    pub top: Vec<Tree>,
    /// Whether the winner is not a start tree.
    pub found_better: bool,
    /// On how many seeds the best challenger met the best start tree.
    pub seeds: usize,
    /// Whether those seeds were too few for any lead to count.
    pub is_starved: bool,
    pub cells: Vec<(Vec<usize>, Tree)>,
}

impl Contest {
    /// `seeds` is the number of seeds to share out among all trees, and `score_range` is the spread
    /// of the search's scores. The `fewest` first challengers are admitted however few the seeds are.
    pub(super) fn new(
        setup: &Setup,
        (candidates, fewest): (Vec<Tree>, usize),
        cells: Vec<(Vec<usize>, Tree)>,
        (seeds, score_range): (usize, f64),
    ) -> Self {
        let terms = Vec::from_iter(size_terms(&setup.experiment).map(|(_, term)| term));
        let entrant = |tree: Tree| {
            let points = |term: &&Term| term.points(tree.size() as f64);
            let core = Fingerprint::of(&setup.gate.library().simplify(&tree));
            Entrant { core, size_points: terms.iter().map(points).sum(), tree, scores: Vec::new() }
        };
        let mut entrants = Vec::from_iter(setup.starts.iter().cloned().map(entrant));
        let start_count = entrants.len();
        let starts = setup.starts.iter().map(Fingerprint::of).zip(0..start_count);
        let mut known = HashMap::<_, _>::from_iter(starts.rev());
        let mut enter = |tree: Tree| {
            *known.entry(Fingerprint::of(&tree)).or_insert_with(|| {
                entrants.push(entrant(tree));
                entrants.len() - 1
            })
        };
        let ranked = Vec::from_iter(candidates.into_iter().map(&mut enter));
        let cells = Vec::from_iter(cells.into_iter().map(|(place, tree)| (place, enter(tree))));
        let most = if setup.is_deterministic() {
            seeds.saturating_sub(start_count).min(TOP_TREES)
        } else {
            seeds / if cells.is_empty() { SEEDS_PER_CHALLENGER } else { SEEDS_PER_CELL }
        };
        let mut challengers = Vec::from_iter(start_count..entrants.len());
        let others = challengers.split_off(most.max(fewest).min(challengers.len()));
        Self {
            leader: ranked.first().copied().filter(|_| cells.is_empty()),
            admitted: challengers.len(),
            standings: Standings::new(setup, &entrants),
            starts: Vec::from_iter(0..start_count),
            entrants,
            start_count,
            challengers,
            others,
            cells,
            score_range,
        }
    }

    /// How many rounds it takes to halve the field, and two more to compare those that are left.
    pub(super) fn rounds(&self) -> usize {
        2 + self.admitted.max(self.start_count).next_power_of_two().ilog2() as usize
    }

    /// The entrants that need more trials.
    pub(super) fn playing(&self, setup: &Setup) -> Vec<usize> {
        let mut playing = self.challengers.clone();
        if !self.are_starts_beaten() {
            playing.extend(&self.starts);
        }
        let is_open = |&entrant: &usize| self.standings.safety(entrant).abs() < DECISIVE;
        if playing.len() == 1 && !self.challengers.iter().any(is_open) {
            playing.clear();
        }
        for (start, place) in self.starts_on_map(setup) {
            let elite = self.cells.iter().find(|(cell, _)| *cell == place).map(|(_, elite)| *elite);
            let open = elite.filter(|&elite| {
                self.evidence(start, elite) < DECISIVE && !self.has_settled(elite, start)
            });
            playing.extend(open.into_iter().flat_map(|elite| [elite, start]));
        }
        if !playing.is_empty() && setup.criteria.bounds.contains(&None) {
            playing.push(0);
        }
        playing.sort_unstable();
        playing.dedup();
        playing
    }

    /// After a round, drops the worse half of the challengers, and the trees that have clearly lost.
    pub(super) fn narrow(&mut self, setup: &Setup) {
        let scores = self.entrants.iter().flat_map(|entrant| &entrant.scores);
        let all: ScoreTotals = scores.map(|score| score.total).collect();
        let scores = self.entrants.iter_mut().flat_map(|entrant| &mut entrant.scores);
        scores.for_each(|score| score.set_compared(all));
        self.score_range = self.score_range.max(all.spread());
        self.standings = Standings::new(setup, &self.entrants);

        let mut starts =
            self.standings.keepers_first(&self.entrants, self.ranked(&self.starts, None));
        starts.truncate(starts.len().div_ceil(2).max(KEPT_STARTS));
        let first = starts[0];
        starts.retain(|&entrant| !self.has_lost_to(entrant, first));
        self.starts = starts;

        let challengers = self.ranked(&self.challengers, self.leader);
        let mut challengers = self.standings.by_prospect(&self.entrants, challengers);
        // Once the start trees are beaten, the remaining trials can tell the best two challengers
        // apart. A limit needs a second one in reserve.
        let least = if self.are_starts_beaten() || setup.criteria.has_limits() { 2 } else { 1 };
        let kept = challengers.len().div_ceil(2).max(least).min(challengers.len());
        let mut dropped = challengers.split_off(kept);
        let best = [Some(self.starts[0]), challengers.first().copied()];
        let has_lost = |&mut entrant: &mut usize| {
            best.into_iter().flatten().any(|other| self.has_lost_to(entrant, other))
        };
        dropped.splice(..0, Vec::from_iter(challengers.extract_if(.., has_lost)));
        self.others.splice(..0, dropped);
        self.challengers = challengers;
    }

    pub(super) fn verdict(&self, setup: &Setup) -> Verdict {
        let start = self.starts[0];
        let proof = (PROOF * PROOF + 2.0 * libm::log(self.admitted.max(1) as f64)).sqrt();
        // A tree that was dropped for its score still wins if all better ones have broken a limit.
        let reserves = self.others.iter().filter(|_| setup.criteria.has_limits());
        let contenders = self.challengers.iter().chain(reserves).copied().collect();
        let contenders = self.standings.surest_first(&self.entrants, contenders);
        let better = contenders.into_iter().find(|&entrant| self.beats(entrant, start, proof));
        let winner = better.unwrap_or(start);
        let rivals = || self.challengers.iter().chain(&self.others).copied();
        let top = [winner]
            .into_iter()
            .chain(rivals().filter(|&entrant| entrant != winner))
            .take(TOP_TREES);
        let seeds =
            |entrant: usize| self.entrants[entrant].seeds().min(self.entrants[start].seeds());
        let seeds = better.or(rivals().next()).map_or(0, seeds);
        let can_decide =
            if setup.is_deterministic() { seeds > 0 } else { max_evidence(seeds) >= proof };
        let tree = |entrant: usize| self.entrants[entrant].tree.clone();
        let cells = self.settled_cells(setup, winner).into_iter();
        Verdict {
            top: top.map(tree).collect(),
            found_better: better.is_some(),
            seeds,
            is_starved: better.is_none() && !self.challengers.is_empty() && !can_decide,
            cells: cells.map(|(place, entrant)| (place, tree(entrant))).collect(),
        }
    }

    /// A start tree keeps the cell that it belongs in, unless the tree there beats it.
    fn settled_cells(&self, setup: &Setup, winner: usize) -> Vec<(Vec<usize>, usize)> {
        let mut cells = self.cells.clone();
        for (start, place) in self.starts_on_map(setup) {
            match cells.iter_mut().find(|(cell, _)| *cell == place) {
                None => cells.push((place, start)),
                Some((_, elite)) if *elite == winner || self.beats(*elite, start, PROOF) => {}
                Some((_, elite)) => *elite = start,
            }
        }
        cells.sort_by_key(|(_, elite)| *elite != winner);
        cells
    }

    /// Returns the start trees that are not the elite of any cell, each with the cell that its
    /// trials put it in.
    fn starts_on_map(&self, setup: &Setup) -> Vec<(usize, Vec<usize>)> {
        let place = |start: usize| {
            let Entrant { tree, scores, .. } = &self.entrants[start];
            let measures = &scores.first()?.measures;
            let values = setup.grid.values(tree.size(), |at| measures[at].1.mean());
            Some((start, setup.grid.cell(&values)?))
        };
        let is_off_map = |start: &usize| {
            !self.cells.is_empty() && self.cells.iter().all(|(_, elite)| elite != start)
        };
        (0..self.start_count).filter(is_off_map).filter_map(place).collect()
    }

    fn are_starts_beaten(&self) -> bool {
        !self.challengers.is_empty()
            && self.challengers.iter().all(|&entrant| self.has_settled(entrant, self.starts[0]))
    }

    /// Ranks entrants by their mean scores. The favourite comes first, unless another leads it by
    /// more than the [`HEAD_START`].
    fn ranked(&self, entrants: &[usize], favourite: Option<usize>) -> Vec<usize> {
        let mut ranked = entrants.to_vec();
        ranked.sort_by(|&a, &b| self.entrants[b].mean().total_cmp(&self.entrants[a].mean()));
        if let Some(place) = ranked.iter().position(|&entrant| Some(entrant) == favourite)
            && self.evidence(ranked[0], ranked[place]) < HEAD_START
        {
            ranked[..=place].rotate_right(1);
        }
        ranked
    }

    /// Whether a start tree is so far behind another tree that it need play no more.
    fn has_settled(&self, one: usize, start: usize) -> bool {
        let is_out_of_reach = self.compare(one, start).is_out_of_reach;
        self.has_lost_to(start, one)
            && (self.standings.safety(start) <= -DECISIVE
                || is_out_of_reach && self.outscores(one, start, DECISIVE))
    }

    /// Whether a tree needs no further trials, because another that keeps the limits is clearly better.
    fn has_lost_to(&self, one: usize, other: usize) -> bool {
        let (own, others) = (self.standings.safety(one), self.standings.safety(other));
        others >= DECISIVE && self.evidence(other, one) >= DECISIVE
            || others >= 0.0 && own <= -DECISIVE
    }

    /// A tree that keeps the limits beats one that does not. Of two that do not, the one that is clearly nearer wins.
    fn beats(&self, one: usize, other: usize, proof: f64) -> bool {
        match [one, other].map(|entrant| self.standings.keeps(entrant)) {
            [true, true] => self.outscores(one, other, proof),
            [true, false] => true,
            [false, true] => false,
            [false, false] => match self.standings.nearness(one, other) {
                nearness if nearness >= proof => true,
                nearness => nearness >= 0.0 && self.outscores(one, other, proof),
            },
        }
    }

    fn outscores(&self, one: usize, other: usize, proof: f64) -> bool {
        let meets_others = self.entrants[one].scores.len() > 1;
        self.evidence(one, other) >= proof
            && !(meets_others && self.entrants[one].trails_as_reported(&self.entrants[other]))
    }

    fn evidence(&self, one: usize, other: usize) -> f64 {
        self.compare(one, other).evidence
    }

    fn compare(&self, one: usize, other: usize) -> Comparison {
        self.entrants[one].compare(&self.entrants[other], self.score_range)
    }
}
