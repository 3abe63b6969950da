//! The trait that controls a zombie, and its implementation for behavior trees.

use bt_runtime::Agent;

use super::{Memory, Zombie, ZombieNode};

/// Controls one zombie. [`TreeBrain`] does this with a behavior tree, and you can also write a
/// brain in plain Rust:
///
/// ```
/// use survival_sim::{Brain, Key, Memory, Zombie};
///
/// struct Chaser(Memory);
///
/// impl Brain for Chaser {
///     fn think(&mut self, zombie: &mut Zombie<'_>) {
///         if zombie.has(Key::Enemy) {
///             zombie.move_to(Key::Enemy, 0.5, &mut self.0);
///         } else {
///             self.0 = Memory::default();
///         }
///     }
/// }
/// ```
pub trait Brain {
    /// Called once in every step. The zombie stands still unless this moves it.
    fn think(&mut self, zombie: &mut Zombie<'_>);
}

/// A brain that runs a [compiled](crate::compile) behavior tree.
pub type TreeBrain = Agent<ZombieNode, Memory>;

impl Brain for TreeBrain {
    #[inline]
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        self.tick(zombie);
    }
}
