//! Evaluates the watches (guards, time limits, services, decorators and switches) before a lane
//! resumes.
//!
//! In these methods, `at` is the node in which the lane rests. A result of `None` lets the lane
//! resume there, and `Some` says where control goes instead.

use super::{Engine, Onward};
use crate::kind::Kind;
use crate::layout::{Move, Span, Step, Watch};
use crate::{Exit, Game, Transition};

impl<G: Game> Engine<'_, G> {
    #[inline(always)]
    pub(super) fn consult(&mut self, at: u32) -> Option<Onward> {
        let list = self.layout().node(at).watches;
        let earlier = list.earlier.of(&self.layout().watches.slices);
        let mut slices = earlier.iter().chain([&list.last]).filter(|slice| !slice.is_empty());
        slices.find_map(|&slice| self.consult_slice(at, slice))
    }

    /// Continues a watch list of one slice from the guard at `index`, whose condition has just
    /// returned `answer`.
    #[inline(always)]
    pub(super) fn consult_from(&mut self, at: u32, index: u32, answer: bool) -> Option<Onward> {
        let rest = Span { start: index + 1, end: self.layout().node(at).watches.last.end };
        self.heed(at, &self.layout().watches.all[index as usize], answer)
            .or_else(|| self.aside().consult_slice(at, rest))
    }

    #[inline(never)]
    fn consult_slice(&mut self, at: u32, slice: Span) -> Option<Onward> {
        slice.of(&self.layout().watches.all).iter().find_map(|watch| {
            if watch.is_asked_at(at) {
                let answer = self.test(watch.node);
                self.heed(at, watch, answer)
            } else if at < watch.end && !watch.is_guard() {
                self.consult_ancestor(at, watch.node).map(|step| Onward { step, older: watch.node })
            } else {
                None
            }
        })
    }

    /// Handles the result of a guard's condition. The guard may fire, abort its own branch or do
    /// nothing.
    #[inline(always)]
    fn heed(&mut self, at: u32, watch: &Watch, answer: bool) -> Option<Onward> {
        let is_armed = at >= watch.end;
        if answer != watch.negate {
            let fires = is_armed && !self.state.is_spent(watch.guard);
            return if fires { self.fire(at, watch.node) } else { None };
        }
        if watch.abort.lower() {
            self.state.set_spent(watch.guard, false);
        }
        (!is_armed).then(|| {
            self.abort(at, watch.node);
            Onward { step: self.finish(watch.node, false), older: watch.node }
        })
    }

    fn consult_ancestor(&mut self, at: u32, index: u32) -> Option<Step> {
        let node = self.layout().node(index);
        match node.kind {
            Kind::Service(every) => self.serve(index, every).then(|| Move::Interrupt(at).into()),
            Kind::Switch => self.reconsider_switch(index, node, at),
            Kind::Decorator => self.supervise(index).map(|succeeded| {
                self.abort(at, index);
                self.end(index, Exit::finished(succeeded));
                self.finish(index, succeeded)
            }),
            _ => self.is_due(node).then(|| {
                self.abort(at, index);
                self.finish(index, false)
            }),
        }
    }

    /// Moves the lane into an armed guard that has become true, unless a node above the guard
    /// blocks it.
    #[inline(always)]
    fn fire(&mut self, at: u32, guard: u32) -> Option<Onward> {
        let layout = self.layout();
        let node = layout.node(guard);
        let (mut top, mut selector) = (guard, node.parent);
        while layout.node(selector).end <= at {
            (top, selector) = (selector, layout.node(selector).parent);
        }
        if top != guard && !self.aside().way_is_open(top, guard) {
            return None;
        }
        self.abort(at, selector);
        self.state.forget(Span { end: layout.node(selector).guards.end, ..node.guards });
        self.state.set_spent(node.guards.start, true);
        let held_up = if top == guard { None } else { self.aside().enter_way(top, guard) };
        let step = held_up.unwrap_or_else(|| {
            self.report(guard, Transition::Entered);
            self.descend(guard, node)
        });
        Some(Onward { step, older: selector })
    }

    /// Returns whether the guards, cooldowns and limits from `top` down to a firing guard let control
    /// through.
    #[inline(never)]
    fn way_is_open(&mut self, top: u32, guard: u32) -> bool {
        self.layout().way(top, guard).all(|index| {
            let node = self.layout().node(index);
            match node.kind {
                // This guard is armed too, and was evaluated just before. It did not fire, so it is
                // true only if it is spent.
                kind if kind.is_lower_guard() => self.state.is_spent(node.guards.start),
                Kind::Guard { negate, .. } => self.test(index) != negate,
                _ => self.blocks(index, node).is_none(),
            }
        })
    }

    /// Enters the nodes from `top` down to a firing guard, unless one sends control elsewhere.
    #[inline(never)]
    fn enter_way(&mut self, top: u32, guard: u32) -> Option<Step> {
        self.layout().way(top, guard).find_map(|index| {
            self.report(index, Transition::Entered);
            self.open(index, self.layout().node(index))
        })
    }
}
