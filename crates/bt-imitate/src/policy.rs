//! Chooses an action by a vote of the k nearest neighbours.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use smallvec::SmallVec;

use crate::index::{Index, squared_distance};
use crate::{Attribute, CaseBase, Error, MAX_ACTIONS, MAX_ATTRIBUTES};

/// Pairs of a squared distance and a point. The distance is held as its bits, which sort in the same order.
/// There must be room for one more than `MAX_NEIGHBOURS`, and 512 is the next size that `SmallVec` offers.
type Nearest = SmallVec<[(u64, usize); 512]>;

type Point = SmallVec<[f64; MAX_ATTRIBUTES]>;

/// A k-nearest-neighbour classifier, built from a [`CaseBase`], whose page has an example. It never changes, so
/// any number of agents and threads can share one.
///
/// Each of the [nearest cases](CaseBase::neighbours) has a vote. Cases that are equally far away share the
/// last votes, so the order of recording does not matter. A tie between actions goes to the one with the nearest
/// case, and then to the one that is listed first.
#[derive(Clone, Debug)]
pub struct Policy {
    attributes: Vec<Attribute>,
    /// The number of actions.
    actions: usize,
    /// The number of votes, which is less than the neighbours where there are too few cases.
    voters: u64,
    index: Index,
    /// Equal situations are one point. For each, its actions and how many cases have each.
    ballots: Vec<SmallVec<[(usize, u64); 1]>>,
    /// For each point, the number of its cases.
    sizes: Vec<u64>,
}

/// The cases of one action.
#[derive(Clone, Copy)]
struct Votes {
    /// How many are nearer than the furthest voter, and how many are exactly as far.
    inside: u64,
    on_edge: u64,
    nearest: f64,
}

impl Policy {
    /// Sorts the cases and builds a search index. This is too slow to do in every frame.
    pub fn new(cases: &CaseBase) -> Self {
        let attributes = cases.attributes().to_vec();
        let placed = |(situation, action)| (coordinates(&attributes, situation).collect(), action);
        let mut all: Vec<(Vec<f64>, usize)> = cases.iter().map(placed).collect();
        all.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        let (mut points, mut ballots, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        for equal in all.chunk_by(|one, other| one.0 == other.0) {
            let alike = equal.chunk_by(|one, other| one.1 == other.1);
            points.push(&*equal[0].0);
            sizes.push(equal.len() as u64);
            ballots.push(alike.map(|cases| (cases[0].1, cases.len() as u64)).collect());
        }
        Self {
            actions: cases.actions().len(),
            voters: cases.neighbours().min(cases.len()) as u64,
            index: Index::new(attributes.len(), &points),
            attributes,
            ballots,
            sizes,
        }
    }

    /// The action that the nearest cases vote for. It allocates nothing, and takes about 16 KB of stack.
    pub fn choose(&self, situation: &[f64]) -> Result<usize, Error> {
        Error::check(situation, self.attributes.len())?;
        // These are filled in place, because moving all their room would take as long as the search.
        let (mut at, mut nearest) = (Point::new(), Nearest::new());
        let mut all = SmallVec::<[Votes; MAX_ACTIONS]>::new();
        at.extend(coordinates(&self.attributes, situation));
        all.resize(self.actions, Votes { inside: 0, on_edge: 0, nearest: f64::INFINITY });
        let (edge, is_crowded) = self.find_voters(&at, &mut nearest).ok_or(Error::NoCases)?;
        let mut count = |point: usize, distance: f64| {
            for &(action, cases) in &self.ballots[point] {
                let votes = &mut all[action];
                *if distance < edge { &mut votes.inside } else { &mut votes.on_edge } += cases;
                votes.nearest = votes.nearest.min(distance);
            }
            edge
        };
        if is_crowded {
            self.index.search(&at, edge, count);
        } else {
            for &(distance, point) in &nearest {
                count(point, f64::from_bits(distance));
            }
        }
        let votes_left = self.voters - all.iter().map(|votes| votes.inside).sum::<u64>();
        let on_edge: u64 = all.iter().map(|votes| votes.on_edge).sum();
        // Votes are multiplied by `on_edge`, so that the shared ones are whole numbers.
        let standing =
            |votes: &Votes| (votes.inside * on_edge + votes.on_edge * votes_left, -votes.nearest);
        let ahead = |best: usize, next: usize| {
            if standing(&all[next]) > standing(&all[best]) { next } else { best }
        };
        Ok((1..all.len()).fold(0, ahead))
    }

    /// Finds the nearest points that hold enough cases for all votes. Returns the squared distance of the last case that gets a
    /// vote, and whether points that are just as far have been left out.
    fn find_voters(&self, at: &[f64], nearest: &mut Nearest) -> Option<(f64, bool)> {
        let (mut found, mut edge, mut left_out) = (0, f64::INFINITY, f64::INFINITY);
        self.index.search(at, edge, |point, distance| {
            insert(nearest, (distance.to_bits(), point));
            found += self.sizes[point];
            while let Some(&(last, point)) = nearest.last().filter(|_| found >= self.voters) {
                if found - self.sizes[point] < self.voters {
                    edge = f64::from_bits(last);
                    break;
                }
                (found, left_out) = (found - self.sizes[point], f64::from_bits(last));
                nearest.pop();
            }
            edge
        });
        edge.is_finite().then_some((edge, left_out == edge))
    }

    /// Returns a test for whether another situation votes in this one, and lies within a share of the longest
    /// possible distance.
    pub(crate) fn close_voters(&self, situation: &[f64], share: f64) -> impl Fn(&[f64]) -> bool {
        let at = Vec::from_iter(coordinates(&self.attributes, situation));
        let longest: f64 = self.attributes.iter().map(Attribute::weight).sum();
        let edge = self.find_voters(&at, &mut Nearest::new()).map_or(0.0, |(edge, _)| edge);
        let reach = edge.min(share * share * longest);
        move |other| {
            squared_distance(&at, &Point::from_iter(coordinates(&self.attributes, other))) <= reach
        }
    }
}

/// Inserts in sorted order without a branch, which would be mispredicted about once for each point.
#[inline]
fn insert(nearest: &mut Nearest, new: (u64, usize)) {
    let mut carried = new;
    for entry in nearest.iter_mut() {
        let is_further = entry.0 > new.0;
        (*entry, carried) = (
            select_unpredictable(is_further, carried, *entry),
            select_unpredictable(is_further, *entry, carried),
        );
    }
    nearest.push(carried);
}

fn coordinates(attributes: &[Attribute], situation: &[f64]) -> impl Iterator<Item = f64> {
    attributes.iter().zip(situation).map(|(attribute, &value)| attribute.coordinate(value))
}
