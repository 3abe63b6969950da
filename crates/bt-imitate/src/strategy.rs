//! The vote of the nearest cases.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::index::{Index, squared_distance};
use crate::{Attribute, CaseBase, Error, MAX_ACTIONS, MAX_ATTRIBUTES};

/// Twice the most neighbours, which is the next size that a `SmallVec` comes in.
const NEAREST_ROOM: usize = 512;

type Point = SmallVec<[f64; MAX_ATTRIBUTES]>;

/// What a [`CaseBase`] says to do, made ready for quick answers. It never changes, so any number of agents
/// and threads can share one.
///
/// Each of the [nearest cases](CaseBase::neighbours) has a vote. Cases that are equally far share the last
/// places, so the order of recording plays no part. Of actions with equal votes the one with the nearest case
/// wins, and then the one that is listed first.
#[derive(Clone, Debug)]
pub struct Strategy {
    attributes: Vec<Attribute>,
    actions: usize,
    /// The number of votes, which is less than the neighbours where there are too few cases.
    seats: u64,
    index: Index,
    /// Equal situations are one point. For each, its actions and how many cases have each.
    ballots: Vec<SmallVec<[(usize, u64); 1]>>,
}

/// The cases of one action.
#[derive(Clone, Copy)]
struct Votes {
    /// Those that are nearer than the last to get a vote, and those that are just as far.
    inside: u64,
    on_edge: u64,
    nearest: f64,
}

impl Strategy {
    /// Sorts the cases and builds their index, so it is not for every frame.
    pub fn new(cases: &CaseBase) -> Self {
        let attributes = cases.attributes().to_vec();
        let placed = |(situation, action)| (coordinates(&attributes, situation).collect(), action);
        let mut all: Vec<(Vec<f64>, usize)> = cases.iter().map(placed).collect();
        all.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        let (mut points, mut ballots) = (Vec::new(), Vec::new());
        for equal in all.chunk_by(|one, other| one.0 == other.0) {
            let alike = equal.chunk_by(|one, other| one.1 == other.1);
            points.push(&*equal[0].0);
            ballots.push(alike.map(|cases| (cases[0].1, cases.len() as u64)).collect());
        }
        Self {
            actions: cases.actions().len(),
            seats: cases.neighbours().min(cases.len()) as u64,
            index: Index::new(attributes.len(), &points),
            attributes,
            ballots,
        }
    }

    /// The action that the nearest cases vote for. It allocates nothing.
    pub fn choose(&self, situation: &[f64]) -> Result<usize, Error> {
        Error::check(situation, self.attributes.len())?;
        let at = Point::from_iter(coordinates(&self.attributes, situation));
        let edge = self.edge(&at).ok_or(Error::NoCases)?;
        let none = Votes { inside: 0, on_edge: 0, nearest: f64::INFINITY };
        let mut all = SmallVec::<[Votes; MAX_ACTIONS]>::from_elem(none, self.actions);
        self.index.search(&at, edge, |point, distance| {
            for &(action, cases) in &self.ballots[point] {
                let votes = &mut all[action];
                *if distance < edge { &mut votes.inside } else { &mut votes.on_edge } += cases;
                votes.nearest = votes.nearest.min(distance);
            }
            edge
        });
        let seats_left = self.seats - all.iter().map(|votes| votes.inside).sum::<u64>();
        let on_edge: u64 = all.iter().map(|votes| votes.on_edge).sum();
        // In parts of a vote, so that the shares are whole numbers.
        let standing =
            |own: &Votes| (own.inside * on_edge + own.on_edge * seats_left, -own.nearest);
        let ahead = |best: usize, next: usize| {
            if standing(&all[next]) > standing(&all[best]) { next } else { best }
        };
        Ok((1..self.actions).fold(0, ahead))
    }

    /// The squared distance of the last case that gets a vote.
    fn edge(&self, at: &[f64]) -> Option<f64> {
        // From the nearest on, and no more than it takes to fill the seats.
        let mut nearest = SmallVec::<[(f64, u64); NEAREST_ROOM]>::new();
        let (mut seated, mut edge) = (0, None);
        self.index.search(at, f64::INFINITY, |point, distance| {
            let cases: u64 = self.ballots[point].iter().map(|(_, cases)| cases).sum();
            nearest.insert(nearest.partition_point(|own| own.0 <= distance), (distance, cases));
            seated += cases;
            while let Some(&(last, cases)) = nearest.last().filter(|_| seated >= self.seats) {
                if seated - cases < self.seats {
                    edge = Some(last);
                    break;
                }
                seated -= cases;
                nearest.pop();
            }
            edge.unwrap_or(f64::INFINITY)
        });
        edge
    }

    /// Tells whether another situation has a vote in this one, and lies within a share of the longest
    /// distance that there can be.
    pub(crate) fn close_voters(&self, situation: &[f64], share: f64) -> impl Fn(&[f64]) -> bool {
        let at = Vec::from_iter(coordinates(&self.attributes, situation));
        let longest: f64 = self.attributes.iter().map(Attribute::weight).sum();
        let reach = self.edge(&at).unwrap_or(0.0).min(share * share * longest);
        move |other| {
            squared_distance(&at, &Point::from_iter(coordinates(&self.attributes, other))) <= reach
        }
    }
}

fn coordinates(attributes: &[Attribute], situation: &[f64]) -> impl Iterator<Item = f64> {
    attributes.iter().zip(situation).map(|(attribute, &value)| attribute.coordinate(value))
}
