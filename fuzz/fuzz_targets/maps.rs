//! The survival game's maps, the platformer's levels and the ant's trails.
#![no_main]

#[path = "../../examples/ant/src/trail.rs"]
#[allow(dead_code, reason = "only its parser is fuzzed")]
mod trail;

use bt_chromosome::Source;
use btlab_fuzz::{accepted, source};
use platformer::Level;
use survival_sim::{Arena, Map, Rules, Simulation, TreeBrain};

/// Zombies find their way over any map that is accepted.
fn walk(source: &Source) -> Option<()> {
    let mut rules = Rules::default();
    (rules.trial_seconds, rules.zombies) = (3.0, Some(3));
    let arena = accepted(Arena::new(&accepted(Map::parse(source))?, &rules))?;
    let tree = "sequence { pick_waypoint; move_to target=waypoint }".parse().unwrap();
    let brains = vec![TreeBrain::new(&survival_sim::compile(&tree).unwrap()); arena.zombies()];
    Simulation::new(&arena, brains, 1).run();
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = source(bytes) else { return };
    walk(&source);
    accepted(trail::Trail::parse(&source));
    if let Some(level) = accepted(Level::parse(&source)) {
        let text = level.to_string();
        assert_eq!(Level::parse(&Source::new("written", &text)).expect(&text).to_string(), text);
    }
});
