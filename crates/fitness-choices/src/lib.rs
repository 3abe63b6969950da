#![doc = include_str!("../README.md")]

mod behavior;
mod features;
mod posterior;
mod projection;
mod taste;

pub use behavior::{Behavior, Better, Choice};
pub use fitness_events as fitness;
pub use taste::{Preference, Taste};
