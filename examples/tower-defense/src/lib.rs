//! A tower defense game whose robot is taught by demonstration. The README has its rules and commands.

mod battle;
pub mod demonstration;
mod droid;
mod field;
mod hero;
mod lesson;
mod live;
mod picture;
mod robot;
mod situation;
mod teacher;
mod world;

pub use lesson::{Key, Lesson};
pub use situation::{no_cases, parse_cases};
pub use teacher::Style;
pub use world::Outpost;
