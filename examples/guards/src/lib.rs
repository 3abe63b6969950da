//! Guards that patrol, see, hear and take turns to attack. The README has the rules and the commands.

mod behavior;
mod guard;
mod intruder;
mod level;
mod map;
mod patrol;
mod picture;
mod scene;
#[cfg(test)]
mod scenes;
mod senses;
#[cfg(test)]
mod tests;
mod tokens;
mod world;

pub use world::Castle;
