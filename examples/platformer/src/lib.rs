#![doc = include_str!("../README.md")]

mod body;
pub mod compare;
mod enemy;
mod game;
mod generator;
mod hero;
mod level;
mod nodes;
mod picture;
mod world;

pub use game::{Attempt, Standing};
pub use generator::Scenario;
pub use hero::Buttons;
pub use level::Level;
pub use world::Platformer;
