//! Runs parallel and reactive nodes, which give each child a lane of its own.

use super::Engine;
use crate::kind::Kind;
use crate::layout::{Move, Node, Step};
use crate::{Count, Game};

impl<G: Game> Engine<'_, G> {
    pub(super) fn enter_lanes(&mut self, index: u32, node: &Node) -> Step {
        for lane in 0..node.children {
            self.set_lane(node, lane, Step::IDLE);
        }
        self.run_lanes(index, node)
    }

    pub(super) fn run_lanes(&mut self, index: u32, node: &Node) -> Step {
        match node.kind {
            Kind::Parallel { successes, failures } => {
                self.parallel(index, node, successes, failures)
            }
            Kind::FullParallel { successes, failures, repeats } => {
                self.full_parallel(index, node, [failures, successes], repeats)
            }
            Kind::WhileDoElse => self.while_do_else(index, node),
            kind => self.reactive(index, node, kind == Kind::ReactiveSequence),
        }
    }

    /// Ticks a reactive node. `moves_on` is the child result that leads on to the next child:
    /// `true` for a sequence, and `false` for a selector.
    fn reactive(&mut self, index: u32, node: &Node, moves_on: bool) -> Step {
        for (lane, child) in (0..).zip(self.layout().children(index)) {
            match self.run_lane(node, lane, child) {
                Move::Done(result) if result == moves_on => {}
                Move::Done(result) => return self.decide(index, node, result),
                Move::Rest(_) => {
                    self.abort_lanes(index, node, lane + 1);
                    return Move::Rest(index).into();
                }
                _ => return Move::Interrupt(index).into(),
            }
        }
        self.finish(index, moves_on)
    }

    fn parallel(&mut self, index: u32, node: &Node, successes: Count, failures: Count) -> Step {
        let successes = successes.among(node.children);
        let out_of_reach = node.children - successes + 1;
        let enough = [failures.among(node.children).min(out_of_reach), successes];
        if successes == 0 {
            return self.finish(index, true);
        }
        let mut tally = [0, 0];
        for lane in 0..node.children {
            if let Move::Done(result) = self.lane(node, lane).unpack() {
                tally[usize::from(result)] += 1;
            }
        }
        for (lane, child) in (0..).zip(self.layout().children(index)) {
            if let Move::Done(_) = self.lane(node, lane).unpack() {
                continue;
            }
            match self.run_lane(node, lane, child) {
                Move::Done(result) => {
                    tally[usize::from(result)] += 1;
                    if tally[usize::from(result)] >= enough[usize::from(result)] {
                        return self.decide(index, node, result);
                    }
                }
                Move::Rest(_) => {}
                _ => return Move::Interrupt(index).into(),
            }
        }
        Move::Rest(index).into()
    }

    /// `enough` has the failures and the successes that decide it.
    #[inline(never)]
    fn full_parallel(&mut self, index: u32, node: &Node, enough: [u32; 2], repeats: bool) -> Step {
        let (mut tally, mut verdict) = ([0, 0], None);
        for (lane, child) in (0..).zip(self.layout().children(index)) {
            let stop = match self.lane(node, lane).unpack() {
                done @ Move::Done(_) if !repeats => done,
                _ => self.run_lane(node, lane, child),
            };
            match stop {
                Move::Done(result) => {
                    tally[usize::from(result)] += 1;
                    if tally[usize::from(result)] >= enough[usize::from(result)] {
                        verdict.get_or_insert(result);
                    }
                }
                Move::Rest(_) => {}
                _ => return Move::Interrupt(index).into(),
            }
        }
        match verdict {
            Some(result) => self.decide(index, node, result),
            None if !repeats && tally[0] + tally[1] == node.children => self.finish(index, false),
            None => Move::Rest(index).into(),
        }
    }

    #[inline(never)]
    fn while_do_else(&mut self, index: u32, node: &Node) -> Step {
        let mut stop = self.run_lane(node, 0, index + 1);
        if let Move::Done(holds) = stop {
            let (lane, other) = if holds { (1, 2) } else { (2, 1) };
            if other < node.children {
                self.abort_lane(index, node, other);
            }
            let branch = self.layout().children(index).nth(lane as usize);
            stop = branch.map_or(Move::Done(false), |branch| self.run_lane(node, lane, branch));
        }
        match stop {
            Move::Done(result) => self.finish(index, result),
            Move::Rest(_) => Move::Rest(index).into(),
            _ => Move::Interrupt(index).into(),
        }
    }

    fn decide(&mut self, index: u32, node: &Node, succeeded: bool) -> Step {
        self.abort_lanes(index, node, 0);
        self.finish(index, succeeded)
    }

    #[inline(never)]
    fn run_lane(&mut self, node: &Node, lane: u32, child: u32) -> Move {
        let stopped = self.lane(node, lane);
        let onward = self.take_up(child, stopped);
        let stop = self.run(onward);
        self.set_lane(node, lane, stop);
        stop.unpack()
    }

    /// Aborts the running children, starting with lane `first`.
    #[inline(never)]
    pub(super) fn abort_lanes(&mut self, index: u32, node: &Node, first: u32) {
        (first..node.children).for_each(|lane| self.abort_lane(index, node, lane));
    }

    #[inline]
    fn abort_lane(&mut self, index: u32, node: &Node, lane: u32) {
        if let Some(at) = self.lane(node, lane).active() {
            self.set_lane(node, lane, Step::IDLE);
            self.abort(at, index);
        }
    }

    fn lane(&mut self, node: &Node, lane: u32) -> Step {
        Step(*self.state.word(node.word + lane) as u32)
    }

    fn set_lane(&mut self, node: &Node, lane: u32, stop: Step) {
        *self.state.word(node.word + lane) = stop.0.into();
    }
}
