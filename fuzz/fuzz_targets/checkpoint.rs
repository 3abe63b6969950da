//! Checkpoints of every strategy. A search must be able to resume from any checkpoint that is
//! accepted.
#![no_main]

use std::sync::LazyLock;

use bt_evolve::{Checkpoint, Experiment, Loadable, Search, World};
use btlab_fuzz::{accepted, go_on, path, source};
use platformer::Platformer;
use survival_sim::Survival;

static ZOMBIES: LazyLock<[(Experiment, Survival); 4]> = LazyLock::new(|| {
    ["explore", "paper", "map", "duel"]
        .map(|run| load(&format!("crates/bt-lab/tests/data/v1/{run}")))
});
static HERO: LazyLock<(Experiment, Platformer)> =
    LazyLock::new(|| load("examples/platformer/tests/data/v1/run"));

fn load<W: Loadable>(folder: &str) -> (Experiment, W) {
    Experiment::load(Some(&path(folder)), &["evolution.generations=50".to_owned()]).unwrap()
}

fn resume((experiment, world): &(Experiment, impl World), checkpoint: &Checkpoint) -> Option<()> {
    let mut search = accepted(Search::resume(experiment.clone(), checkpoint.clone()))?;
    go_on(&mut search, world, 10)?;
    search.stop();
    go_on(&mut search, world, 10)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let checkpoint = source(bytes).and_then(|source| accepted(Checkpoint::from_json(&source)));
    if let Some(checkpoint) = checkpoint {
        ZOMBIES.iter().for_each(|run| _ = resume(run, &checkpoint));
        resume(&HERO, &checkpoint);
    }
});
