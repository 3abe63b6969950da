#![doc = include_str!("../README.md")]

mod ant;
pub mod effort;
mod trail;
mod world;

pub use world::Meadow;
