//! The trait through which a tree acts on a game.

use crate::{Directive, Exit, Observer, Status};

/// One agent's view of the game for the length of a tick.
///
/// The implementing type may borrow from the world and be made anew for every tick. The engine
/// calls only the methods that the tree's nodes need, and passes each method only nodes of the
/// matching kind: [`check`](Self::check) never sees an action.
#[allow(unused_variables)]
pub trait Game {
    /// The game's own type for its conditions, actions, decorators and services. Usually an enum.
    type Node;

    /// What an action or a decorator keeps while it runs. It is reset before each
    /// [`enter`](Self::enter), and nodes that can overlap never share one.
    type Memory: Default;

    /// Game time in microseconds. It must not go backwards, nor change within a tick.
    fn now(&self) -> u64;

    /// Uniform random bits, for random selectors.
    fn random(&mut self) -> u32;

    /// Answers a condition. It must leave the game as it is: guards are asked again and again.
    fn check(&mut self, condition: &Self::Node) -> bool;

    /// Runs an action for one tick.
    fn tick(&mut self, action: &Self::Node, memory: &mut Self::Memory) -> Status;

    /// Starts an action or a decorator. Exactly one [`exit`](Self::exit) follows.
    #[inline]
    fn enter(&mut self, node: &Self::Node, memory: &mut Self::Memory) {}

    /// Ends an action or a decorator.
    #[inline]
    fn exit(&mut self, node: &Self::Node, memory: &mut Self::Memory, reason: Exit) {}

    /// Runs a service whose interval has passed.
    #[inline]
    fn serve(&mut self, service: &Self::Node) {}

    /// Runs a decorator before its child, on every tick from the first.
    #[inline]
    fn supervise(&mut self, decorator: &Self::Node, memory: &mut Self::Memory) -> Directive {
        Directive::Continue
    }

    /// Says whether a decorator succeeds, given whether its child did.
    #[inline]
    fn conclude(&mut self, decorator: &Self::Node, memory: &mut Self::Memory, child: bool) -> bool {
        child
    }

    /// Picks the child of a switch. `None`, or an index past the last child, fails the switch.
    #[inline]
    fn choose(&mut self, switch: &Self::Node, children: usize) -> Option<usize> {
        None
    }

    /// Rates one child of a utility selector. The highest goes first, and NaN is never tried.
    #[inline]
    fn score(&mut self, selector: &Self::Node, child: usize) -> f32 {
        0.0
    }

    /// Asked after each [`tick`](Self::tick) and [`serve`](Self::serve): return `true`, once, to
    /// interrupt the tree from inside. What runs is aborted and the tick answers running.
    #[inline]
    fn take_interrupt(&mut self) -> bool {
        false
    }

    /// Who is told about node transitions. With the default, the telling is compiled away.
    #[inline]
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        None
    }
}
