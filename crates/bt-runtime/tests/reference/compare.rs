//! Plays the same events on the engine and on the interpreter.

use std::mem::take;

use bt_runtime::Agent;

use crate::interpreter::{Node, Now};
use crate::recorder::Recorder;
use crate::spec::Spec;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// A tick, after this much time.
    Tick(u64),
    Interrupt,
    Reset,
    Snapshot,
    Swap,
}

/// Restores an agent from its own snapshot, by way of JSON if the `serde` feature is on.
fn save_and_restore(agent: &Agent<usize, u32>) -> Agent<usize, u32> {
    let snapshot = agent.snapshot();
    #[cfg(feature = "serde")]
    let snapshot = serde_json::from_str(&serde_json::to_string(&snapshot).unwrap()).unwrap();
    Agent::restore(agent.tree(), snapshot).unwrap()
}

pub(crate) fn compare(mut specs: [Spec; 2], events: &[Event], seed: u64, is_observed: bool) {
    let (mut real, mut model) =
        (Recorder::new(seed, is_observed), Recorder::new(seed, is_observed));
    let (mut agent, mut root) = (Agent::new(&specs[0].compile()), Node::new(&specs[0], &mut 0));
    for (number, &event) in (1..).zip(events) {
        match event {
            Event::Tick(time) => {
                (real.now, model.now) = (real.now + time, model.now + time);
                let statuses =
                    (agent.tick(&mut real), root.tick_root(&mut Now(&mut model, number)));
                assert_eq!((statuses.0, &real.calls), (statuses.1, &model.calls), "event {number}");
                assert!(agent.active_nodes().iter().map(|id| id.index()).eq(root.active_nodes()));
            }
            Event::Snapshot => agent = save_and_restore(&agent),
            Event::Interrupt => agent.interrupt(&mut real),
            Event::Reset => agent.reset(&mut real),
            Event::Swap => {
                specs.swap(0, 1);
                agent.swap(&specs[0].compile(), &mut real);
            }
        }
        if let Event::Interrupt | Event::Reset | Event::Swap = event {
            root.abort(&mut model);
        }
        if let Event::Reset | Event::Swap = event {
            root = Node::new(&specs[0], &mut 0);
        }
        assert_eq!(take(&mut real.calls), take(&mut model.calls), "event {number}");
    }
}
