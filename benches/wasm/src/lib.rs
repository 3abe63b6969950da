//! A trial of the survival game that gives one number. As WebAssembly it is built without vector instructions.

use std::hash::Hasher;

use survival_sim::{Arena, Map, Rules, Simulation, TreeBrain};

/// Plays the hand-made trees side by side, and returns a hash of all their measures.
#[allow(unsafe_code, reason = "WebAssembly's host calls it by name")]
#[unsafe(no_mangle)]
pub extern "C" fn trial_hash(seed: u32) -> u32 {
    let map = Map::builtin("medium").expect("the map is built in");
    let arena = Arena::new(&map, &Rules::default()).expect("the rules fit the map");
    let trees = survival_sim::hand_made_trees()
        .map(|(_, tree)| survival_sim::compile(&tree).expect("it is valid"));
    let brains = trees.iter().cycle().take(arena.zombies()).map(TreeBrain::new).collect();
    let (mut trial, mut hash) =
        (Simulation::new(&arena, brains, seed.into()), fnv::FnvHasher::default());
    trial.run();
    trial.ledger().records().flatten().for_each(|value| hash.write(&value.to_le_bytes()));
    hash.finish() as u32
}
