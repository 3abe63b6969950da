//! Plays a trial that asks for coverage, a replay or a trace.

use bt_runtime::{NodeId, Observed, Transition, Tree};
use bt_world::trace::Tracer;
use bt_world::{Outcome, Trial, Watch};

use super::{HUMAN, ZOMBIE, outcome, replay};
use crate::{Arena, Brain, HumanNode, Simulation, TreeBrain, Zombie};

/// A brain that logs which nodes of its tree run. It is a type of its own so that other trials pay
/// nothing for the log.
struct WatchedBrain {
    brain: TreeBrain,
    log: Vec<(NodeId, Transition)>,
    tracer: Option<Tracer>,
}

impl Brain for WatchedBrain {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        match &mut self.tracer {
            Some(tracer) => tracer.tick(&mut self.brain, zombie),
            None => self.brain.tick(&mut Observed::new(zombie, &mut self.log)),
        };
    }
}

/// Plays the whole trial. The first frame of its replay shows the state before the first step.
pub(super) fn play(
    arena: &Arena,
    trial: &Trial,
    brains: Vec<TreeBrain>,
    humans: impl Iterator<Item = Tree<HumanNode>>,
) -> Outcome {
    let brains = brains
        .into_iter()
        .map(|brain| WatchedBrain { brain, log: Vec::new(), tracer: None })
        .collect();
    let mut simulation = Simulation::new(arena, brains, trial.seed()).with_human_trees(humans);
    simulation.human_brains.iter_mut().for_each(|brain| brain.log = Some(Vec::new()));
    let stride = replay::steps_per_frame(arena, simulation.crowd.bodies.len());
    let mut watch = Watch::new(trial, || Some(replay::scenery(arena, stride)));
    for (index, brain) in simulation.brains.iter_mut().enumerate() {
        brain.tracer = watch.tracer((ZOMBIE, index));
    }
    watch.frame(|recorder| replay::describe(&simulation, recorder));
    while simulation.step() {
        for (index, brain) in simulation.brains.iter_mut().enumerate() {
            watch.observe((ZOMBIE, index), brain.log.drain(..));
            brain.tracer.iter_mut().for_each(|tracer| watch.collect(tracer));
        }
        for (index, brain) in simulation.human_brains.iter_mut().enumerate() {
            watch.observe((HUMAN, index), brain.log.iter_mut().flat_map(|log| log.drain(..)));
        }
        if simulation.step.is_multiple_of(stride) || simulation.step == arena.steps() {
            watch.frame(|recorder| replay::describe(&simulation, recorder));
        }
    }
    watch.finish(outcome(&simulation))
}
