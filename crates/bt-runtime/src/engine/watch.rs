//! Consulting guards, time limits, services, decorators and switches before a lane resumes.

use super::Engine;
use crate::kind::Kind;
use crate::layout::{Move, Node, Span, Step, Watch};
use crate::{Abort, Exit, Game, Transition};

impl<G: Game> Engine<'_, G> {
    /// Returns where control goes instead, if the lane that rests `at` a node must not resume.
    #[inline(always)]
    pub(super) fn consult(&mut self, at: u32, node: &Node, older: &mut u32) -> Option<Step> {
        if node.watches.last.is_empty() {
            return None;
        }
        let mut diversion = None;
        if !node.watches.earlier.is_empty() {
            diversion = self.aside().consult_slices(at, node.watches.earlier);
        }
        if diversion.is_none() {
            diversion = self.consult_slice(at, node.watches.last);
        }
        let (step, under) = diversion?;
        *older = under;
        Some(step)
    }

    #[inline(never)]
    fn consult_slices(&mut self, at: u32, slices: Span) -> Option<(Step, u32)> {
        slices.of(&self.layout().watches.slices).iter().find_map(|&s| self.consult_slice(at, s))
    }

    /// A diversion is a step, and the node under which all has been aborted.
    #[inline(always)]
    fn consult_slice(&mut self, at: u32, slice: Span) -> Option<(Step, u32)> {
        for watch in slice.of(&self.layout().watches.all) {
            if at >= watch.end {
                if !watch.abort.lower() {
                    continue;
                }
                if !self.holds(watch) {
                    self.state.set_spent(watch.guard, false);
                } else if !self.state.is_spent(watch.guard)
                    && let Some(diversion) = self.aside().fire(watch.node, at)
                {
                    return Some(diversion);
                }
            } else if watch.abort.own() {
                if !self.holds(watch) {
                    return Some((self.aside().close_guard(watch.node, at), watch.node));
                }
            } else if watch.abort == Abort::None
                && let Some(step) = self.aside().consult_ancestor(watch.node, at)
            {
                return Some((step, watch.node));
            }
        }
        None
    }

    #[inline(always)]
    fn holds(&mut self, watch: &Watch) -> bool {
        self.game.check(&self.tree.calls[watch.call as usize]) != watch.negate
    }

    /// Ends the branch of a guard that no longer holds.
    #[inline(never)]
    fn close_guard(&mut self, guard: u32, at: u32) -> Step {
        let node = self.layout().node(guard);
        if node.kind.is_lower_guard() {
            self.state.set_spent(node.guards.start, false);
        }
        self.abort(at, guard);
        self.finish(guard, node, false)
    }

    #[inline(never)]
    fn consult_ancestor(&mut self, index: u32, at: u32) -> Option<Step> {
        let node = self.layout().node(index);
        match node.kind {
            Kind::Service(interval) => {
                self.serve(node, interval).then(|| Move::Interrupt(at).into())
            }
            Kind::Switch => self.reconsider_switch(index, node, at),
            Kind::Decorator => self.supervise(node).map(|succeeded| {
                self.abort(at, index);
                self.end(node, Exit::finished(succeeded));
                self.finish(index, node, succeeded)
            }),
            _ => self.is_due(node).then(|| {
                self.abort(at, index);
                self.finish(index, node, false)
            }),
        }
    }

    /// Moves the lane from `at` into an armed guard that now holds, if the way there is open.
    #[inline(never)]
    fn fire(&mut self, guard: u32, at: u32) -> Option<(Step, u32)> {
        let layout = self.layout();
        let node = layout.node(guard);
        let (mut top, mut selector) = (guard, node.parent);
        while layout.node(selector).end <= at {
            (top, selector) = (selector, layout.node(selector).parent);
        }
        if top != guard && !layout.way(top, guard).all(|index| self.admits(layout.node(index))) {
            return None;
        }
        self.abort(at, selector);
        self.state.forget(Span { end: layout.node(selector).guards.end, ..node.guards });
        self.state.set_spent(node.guards.start, true);
        if top != guard {
            for index in layout.way(top, guard) {
                self.report(index, Transition::Entered);
                if let Some(step) = self.open(index, layout.node(index)) {
                    return Some((step, selector));
                }
            }
        }
        self.report(guard, Transition::Entered);
        Some((self.descend(guard, node), selector))
    }

    /// Whether a node on the way to a firing guard lets it in.
    fn admits(&mut self, node: &Node) -> bool {
        match node.kind {
            // It is armed too and was asked a moment ago. Had it been free to fire, it would have.
            kind if kind.is_lower_guard() => self.state.is_spent(node.guards.start),
            Kind::Guard { negate, .. } => self.game.check(self.call(node)) != negate,
            Kind::Cooldown(_) => self.is_due(node),
            _ => true,
        }
    }
}
