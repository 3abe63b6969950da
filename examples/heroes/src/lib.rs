//! Heroes who share their behaviors and differ in personality. The README has the rules and the commands.

mod deeds;
mod hero;
mod land;
mod monster;
mod picture;
#[cfg(test)]
mod tests;
mod world;

pub use world::Kingdom;
