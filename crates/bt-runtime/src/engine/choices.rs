//! Runs the nodes that pick a child: random selectors and sequences, utility selectors and switches.

use super::Engine;
use crate::Game;
use crate::kind::Kind;
use crate::layout::{Node, Step};

impl<G: Game> Engine<'_, G> {
    pub(super) fn enter_switch(&mut self, index: u32, node: &Node) -> Step {
        let choice = self.choose(index, node);
        self.take_choice(index, node, choice)
    }

    pub(super) fn reconsider_switch(&mut self, index: u32, node: &Node, at: u32) -> Option<Step> {
        let choice = self.choose(index, node);
        if choice.is_some_and(|choice| choice as u64 == *self.state.word(node.word)) {
            return None;
        }
        self.abort(at, index);
        Some(self.take_choice(index, node, choice))
    }

    fn choose(&mut self, index: u32, node: &Node) -> Option<usize> {
        match self.program.call(index) {
            Some(chooser) => self.game.choose(chooser, node.children as usize),
            None => self.access(index).map(|choice| choice as usize),
        }
    }

    fn take_choice(&mut self, index: u32, node: &Node, choice: Option<usize>) -> Step {
        match choice.and_then(|choice| Some((choice, self.layout().children(index).nth(choice)?))) {
            Some((choice, child)) => {
                *self.state.word(node.word) = choice as u64;
                self.restart(child)
            }
            None => self.finish(index, false),
        }
    }

    /// Enters a random sequence, or a random or utility selector. Its state words hold one bit for each child already
    /// tried.
    pub(super) fn enter_chooser(&mut self, index: u32, node: &Node) -> Step {
        for word in 0..node.children.div_ceil(u64::BITS) {
            *self.state.word(node.word + word) = 0;
        }
        self.try_another(index, node)
    }

    pub(super) fn try_another(&mut self, index: u32, node: &Node) -> Step {
        let pick = match node.kind {
            Kind::UtilitySelector => self.pick_by_score(index, node),
            _ => self.pick_by_weight(index, node),
        };
        let Some((place, child)) = pick else {
            return self.finish(index, node.kind == Kind::RandomSequence);
        };
        *self.state.word(node.word + place / u64::BITS) |= 1 << (place % u64::BITS);
        self.restart(child)
    }

    /// Calls `visit` for each untried child, with its position among its siblings and its node
    /// index.
    fn each_untried(&mut self, index: u32, node: &Node, mut visit: impl FnMut(&mut G, u32, u32)) {
        for (place, child) in (0..).zip(self.layout().children(index)) {
            if *self.state.word(node.word + place / u64::BITS) >> (place % u64::BITS) & 1 == 0 {
                visit(self.game, place, child);
            }
        }
    }

    fn pick_by_weight(&mut self, index: u32, node: &Node) -> Option<(u32, u32)> {
        let layout = self.layout();
        let weight = |child| f64::from(layout.node(child).weight);
        let mut total = 0.0;
        self.each_untried(index, node, |_, _, child| total += weight(child));
        if total == 0.0 {
            return None;
        }
        let mut left = total * f64::from(self.game.random()) / (f64::from(u32::MAX) + 1.0);
        let mut pick = None;
        self.each_untried(index, node, |_, place, child| {
            if left >= 0.0 {
                pick = Some((place, child));
                left -= weight(child);
            }
        });
        pick
    }

    fn pick_by_score(&mut self, index: u32, node: &Node) -> Option<(u32, u32)> {
        let call = self.call(index);
        let mut best: Option<(f32, (u32, u32))> = None;
        self.each_untried(index, node, |game, place, child| {
            let score = game.score(call, place as usize);
            if !score.is_nan() && best.is_none_or(|(highest, _)| score > highest) {
                best = Some((score, (place, child)));
            }
        });
        best.map(|(_, pick)| pick)
    }
}
