//! Prints what one zombie does in a trial on the medium map with the default rules. Usage: `trace
//! TREE.kdl SEED ZOMBIE`.
//!
//! Zombies are numbered from 1. Each output line is JSON for one step: the zombie's position after
//! the step, and the indices of its running nodes.

use std::error::Error;

use bt_chromosome::Document;
use survival_sim::{Arena, Map, Rules, Simulation, TreeBrain};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, tree, seed, zombie] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: trace TREE.kdl SEED ZOMBIE".into());
    };
    let tree = survival_sim::compile(&Document::read(tree)?.link()?)?;
    let arena = Arena::new(&Map::builtin("medium").ok_or("no map")?, &Rules::default())?;
    let mut trial =
        Simulation::new(&arena, vec![TreeBrain::new(&tree); arena.zombies()], seed.parse()?);
    let zombie = zombie.parse::<usize>()?.wrapping_sub(1);
    while trial.step() {
        let figure = trial.zombies().nth(zombie).ok_or("there is no such zombie")?;
        let running = trial.brains()[zombie].active_nodes().into_iter().map(|node| node.index());
        println!(r#"{{"at": {:?}, "running": {:?}}}"#, figure.position, Vec::from_iter(running));
    }
    Ok(())
}
