//! The trait through which a tree acts on a game.

use crate::blackboard::{Access, BoundKey, Value};
use crate::{Directive, Exit, NodeId, Observer, Status};

/// Connects a tree to your game. The engine calls these methods to evaluate one agent's conditions
/// and run its actions. The [crate's front page](crate) has an example.
///
/// The implementing type may borrow from the game world, and may be created anew for every tick.
/// Only the first four methods are required. Each method receives only nodes of the matching kind,
/// so [`check`](Self::check) never sees an action.
#[allow(unused_variables)]
pub trait Game {
    /// The game's own type for its conditions, actions, decorators and services. This is usually an
    /// enum.
    type Node;

    /// The state that an action or a decorator keeps while it runs, or `()` for none. It is reset
    /// to its default before each [`enter`](Self::enter). Nodes that can run at the same time each
    /// get their own.
    type Memory: Default;

    /// Returns the game time in microseconds. It must not go backwards or change during a tick.
    fn now(&self) -> u64;

    /// Returns 32 uniformly random bits. Only the built-in nodes that draw something call this.
    fn random(&mut self) -> u32;

    /// Evaluates a condition. This must have no side effects, because a guard's condition can be
    /// evaluated on every tick.
    fn check(&mut self, condition: &Self::Node) -> bool;

    /// Runs an action for one tick.
    fn tick(&mut self, action: &Self::Node, memory: &mut Self::Memory) -> Status;

    /// Called when an action or a decorator starts. Exactly one call of [`exit`](Self::exit)
    /// follows.
    #[inline]
    fn enter(&mut self, node: &Self::Node, memory: &mut Self::Memory) {}

    /// Called when an action or a decorator finishes or is aborted.
    #[inline]
    fn exit(&mut self, node: &Self::Node, memory: &mut Self::Memory, reason: Exit) {}

    /// Runs a service whose interval has passed.
    #[inline]
    fn serve(&mut self, service: &Self::Node) {}

    /// Called on every tick of a decorator, including the first, before its child is ticked. The
    /// result can end the decorator early.
    #[inline]
    fn supervise(&mut self, decorator: &Self::Node, memory: &mut Self::Memory) -> Directive {
        Directive::Continue
    }

    /// Called when a decorator's child has finished. `child` is `true` if the child succeeded.
    /// Returns whether the decorator succeeds.
    #[inline]
    fn conclude(&mut self, decorator: &Self::Node, memory: &mut Self::Memory, child: bool) -> bool {
        child
    }

    /// Returns the index of the child that a switch should run. The switch fails on `None` or on an
    /// index that is out of range.
    #[inline]
    fn choose(&mut self, switch: &Self::Node, children: usize) -> Option<usize> {
        None
    }

    /// Scores one child of a utility selector. The highest score is tried first, and a child that
    /// scores NaN is never tried.
    #[inline]
    fn score(&mut self, selector: &Self::Node, child: usize) -> f32 {
        0.0
    }

    /// Returns the value of a blackboard key, or `None` if it is not set. This must have no side effects. With a
    /// [`Board`](crate::blackboard::Board), it is `self.board.read(key.slot())`.
    ///
    /// # Panics
    /// By default. Only a tree that was given keys calls it, so a game without keys needs none.
    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        panic!("the tree reads the key `{}`, but the game lacks `Game::read`", key.name())
    }

    /// Sets a blackboard key to a value of the key's type, or with `None` unsets it.
    ///
    /// # Panics
    /// By default, as [`read`](Self::read) does.
    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        panic!("the tree writes the key `{}`, but the game lacks `Game::write`", key.name())
    }

    /// Carries out one built-in node's use of the blackboard. Only a wrapper that records or replays the calls of a
    /// tree needs to replace this.
    #[inline]
    fn access(&mut self, node: NodeId, access: &Access) -> Option<u64> {
        access.perform(self)
    }

    /// Lets an action or a service interrupt its own tree. The engine calls this after each
    /// [`tick`](Self::tick) and [`serve`](Self::serve). Return `true` once to abort all running
    /// nodes; the agent's tick then returns [`Status::Running`].
    #[inline]
    fn take_interrupt(&mut self) -> bool {
        false
    }

    /// Returns the observer to notify when nodes start and end. With the default of `None`, the
    /// notifications are compiled away.
    #[inline]
    fn observer(&mut self) -> Option<&mut dyn Observer> {
        None
    }
}
