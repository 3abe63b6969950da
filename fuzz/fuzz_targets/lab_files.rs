//! What only `bt-lab` reads: scripts, tables of scores, the plans of sweeps and studies, and the studio's shortlist and choices.
#![no_main]
#![allow(dead_code, reason = "only their parsers are fuzzed")]

#[path = "../../crates/bt-lab/src/stats/aggregates.rs"]
mod aggregates;
#[path = "../../crates/bt-lab/src/stats/scores.rs"]
mod scores;
#[path = "../../crates/bt-lab/src/cli/script.rs"]
mod script;
#[path = "../../crates/bt-lab/src/studio/shortlist.rs"]
mod shortlist;
#[path = "../../crates/bt-lab/src/batch/study/plan.rs"]
mod study;
#[path = "../../crates/bt-lab/src/batch/sweep/plan.rs"]
mod sweep;

/// What those files take from the rest of their crate.
mod support {
    pub(crate) mod folders {
        pub(crate) const RUNS: &str = "runs";
    }
}

use bt_chromosome::{Source, Tree, compile};
use bt_runtime::Agent;
use btlab_fuzz::{accepted, source};

fn trace(source: &Source) -> Option<()> {
    let script = accepted(script::Script::parse(source))?;
    let library = "key heat float; key mood choice calm wild; condition near; action shoot; chooser pick; scorer worth".parse().unwrap();
    let tree = "selector { guard compare heat above 1 { set mood wild }; guard near { switch pick { shoot; wait 1 } }; utility_selector worth { shoot; fail } }";
    let tree = accepted(compile(&tree.parse().unwrap(), &library, |call| script.bind(call)))?;
    let (mut agent, mut game) = (Agent::new(&tree), accepted(script.start(&library))?);
    for _ in 0..script.ticks.min(50) {
        agent.tick(&mut game);
        game.end_tick();
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = source(bytes) else { return };
    trace(&source);
    if let Some((table, _)) = accepted(scores::Scores::parse(&source)) {
        assert!(table.rows.iter().all(|row| row.len() == table.algorithms.len()));
        assert!(table.rows.iter().flatten().all(|score| score.is_finite()));
    }
    let typed = sweep::Plan::new(&Vec::from_iter(source.text().lines().map(str::to_owned)), 2);
    for plan in accepted(sweep::Plan::parse(&source)).into_iter().chain(accepted(typed)) {
        assert_eq!(plan.settings(plan.runs() - 1).len(), plan.keys.len());
    }
    accepted(study::Plan::parse(&source));
    if let Some(choices) = accepted(bt_evolve::Choices::from_json(&source)) {
        let (taste, text) = (choices.taste(), choices.to_json());
        assert!(taste.next_pair().is_none_or(|[left, right]| left != right));
        assert!(bt_evolve::Choices::from_json(&Source::new("again", &text)).is_ok());
    }
    if let Some(mut shortlist) = accepted(source.parse_json::<shortlist::Shortlist>()) {
        shortlist.keep_taught(Tree::default());
        assert!(!shortlist.is_empty());
    }
});
