#![doc = include_str!("../README.md")]

mod arena;
mod body;
mod chance;
mod chase;
mod content;
mod human;
mod map;
mod melee;
mod perception;
mod rules;
#[cfg(test)]
mod scenes;
mod simulation;
mod space;
mod tally;
mod tuning;
#[cfg(feature = "evolve")]
mod world;
mod zombie;

pub use arena::Arena;
pub use content::{fitness, hand_made_trees, human_library, library, start_tree};
pub use human::life::human_measures;
pub use human::{HumanNode, compile_human};
pub use map::Map;
pub use rules::{ChaseRules, HumanRules, Rules, ZombieRules};
pub use simulation::{Figure, Simulation};
pub use tally::measures;
#[cfg(feature = "evolve")]
pub use world::Survival;
pub use zombie::{Brain, Key, Memory, TreeBrain, Zombie, ZombieNode, compile};
pub use {bt_chromosome as chromosome, fitness_events};
