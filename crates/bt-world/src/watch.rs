//! Gathers the coverage, the replay and the trace that a trial asks for.

use std::sync::Arc;

use bt_chromosome::runtime::{Agent, Game, NodeId, Observed, Observer, Status, Transition};

use crate::replay::Recorder;
use crate::trace::{Event, MAX_EVENTS, Probes, Trace, Tracer};
use crate::{Cast, Outcome, Trial};

/// Records what trees do during a trial, for its coverage, its replay and its [trace](crate::trace). A search that
/// gets traces needs far fewer trials. In a trial that wants none of the three, it costs two branches for each tick.
///
/// An agent is identified by its role and its index in that role's [cast](Cast::agents). The
/// default watch records nothing, which suits a game that is played outside any trial.
///
/// ```
/// # use bt_world::chromosome::runtime::{Agent, Game};
/// # use bt_world::{Outcome, Trial, Watch, replay::{Recorder, Shape}};
/// fn play<G: Game>(trial: &Trial, game: &mut G, wolf: &mut Agent<G::Node, G::Memory>) -> Outcome {
///     let mut watch = Watch::new(trial, || Some(Recorder::new([20.0, 10.0], 0.1)));
///     for _ in 0..100 {
///         watch.tick(("wolf", 0), wolf, game);
///         watch.frame(|recorder| {
///             recorder.actor("wolf").plays("wolf", 0).show("body", Shape::disc(0.5));
///         });
///     }
///     watch.finish(Outcome::new(100).with_records("wolf", [[1.0]]))
/// }
/// ```
#[derive(Debug, Default)]
pub struct Watch {
    /// It is empty if the trial wants neither coverage nor a replay.
    casts: Vec<Watched>,
    wants_coverage: bool,
    recorder: Option<Recorder>,
    tracing: Option<Box<Tracing>>,
}

#[derive(Debug)]
struct Tracing {
    role: String,
    probes: Arc<Probes>,
    /// One for each agent.
    tracers: Vec<Tracer>,
    events: Vec<Event>,
}

impl Tracing {
    fn new(cast: &Cast) -> Option<Box<Self>> {
        let (role, probes) = (cast.role().to_owned(), cast.probes.clone()?);
        let agents = 0..cast.tree_indices().len();
        let tracers = agents.map(|agent| Tracer::new(probes.clone(), agent)).collect();
        Some(Box::new(Self { role, probes, tracers, events: Vec::new() }))
    }
}

/// Moves a tracer's events to the trace of all agents.
fn gather(events: &mut Vec<Event>, tracer: &mut Tracer) {
    tracer.is_done |= events.len() >= MAX_EVENTS;
    events.append(&mut tracer.events);
}

#[derive(Debug)]
struct Watched {
    role: String,
    /// For each agent, the index of its tree.
    tree_indices: Vec<usize>,
    /// How often each node of each tree was entered.
    entries: Vec<Vec<u64>>,
    /// For each agent, what its tree has done since the last frame.
    logs: Vec<Vec<(NodeId, Transition)>>,
}

impl Watch {
    /// Starts to watch a trial. If the trial wants a replay, it calls `scenery`, which returns
    /// `None` if the game records none.
    pub fn new(trial: &Trial, scenery: impl FnOnce() -> Option<Recorder>) -> Self {
        let (wants_coverage, recorder) =
            (trial.wants_coverage(), trial.wants_replay().then(scenery).flatten());
        let watched = |cast: &Cast| Watched {
            role: cast.role().to_owned(),
            tree_indices: cast.tree_indices().to_vec(),
            entries: cast.trees().iter().map(|tree| vec![0; tree.size()]).collect(),
            logs: vec![Vec::new(); if recorder.is_some() { cast.tree_indices().len() } else { 0 }],
        };
        let casts = trial.casts.iter().filter(|_| wants_coverage || recorder.is_some());
        let (casts, tracing) =
            (casts.map(watched).collect(), trial.casts.first().and_then(Tracing::new));
        Self { casts, wants_coverage, recorder, tracing }
    }

    /// [Ticks](Agent::tick) an agent, and records what its tree does.
    #[inline]
    pub fn tick<G: Game>(
        &mut self,
        (role, index): (&str, usize),
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
    ) -> Status {
        if let Some((tracer, events)) = self.own_tracer(role, index) {
            let status = tracer.tick(agent, game);
            gather(events, tracer);
            return status;
        }
        match self.observer(role, index) {
            Some(mut observer) => agent.tick(&mut Observed::new(game, &mut observer)),
            None => agent.tick(game),
        }
    }

    /// [Interrupts](Agent::interrupt) an agent, and records what is aborted.
    pub fn interrupt<G: Game>(
        &mut self,
        (role, index): (&str, usize),
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
    ) {
        if let Some((tracer, events)) = self.own_tracer(role, index) {
            tracer.interrupt(agent, game);
            return gather(events, tracer);
        }
        match self.observer(role, index) {
            Some(mut observer) => agent.interrupt(&mut Observed::new(game, &mut observer)),
            None => agent.interrupt(game),
        }
    }

    /// Records what an agent's tree has done in a tick that ran elsewhere, such as on another thread. That gives
    /// coverage and a replay. For a trace, use a [`tracer`](Self::tracer) too.
    pub fn observe(
        &mut self,
        (role, index): (&str, usize),
        log: impl IntoIterator<Item = (NodeId, Transition)>,
    ) {
        if let Some(mut observer) = self.observer(role, index) {
            log.into_iter().for_each(|(node, transition)| observer.observe(node, transition));
        }
    }

    /// Returns a tracer for an agent that is ticked elsewhere, if the trial wants its trace.
    pub fn tracer(&self, (role, index): (&str, usize)) -> Option<Tracer> {
        let tracing = self.tracing.as_ref().filter(|tracing| tracing.role == role)?;
        Some(Tracer::new(tracing.probes.clone(), index))
    }

    /// Takes what a [`tracer`](Self::tracer) has recorded. Call it after each tick, for the agents in a fixed order.
    pub fn collect(&mut self, tracer: &mut Tracer) {
        if let Some(tracing) = &mut self.tracing {
            gather(&mut tracing.events, tracer);
        }
    }

    #[inline]
    fn own_tracer(&mut self, role: &str, index: usize) -> Option<(&mut Tracer, &mut Vec<Event>)> {
        let tracing = self.tracing.as_mut().filter(|tracing| tracing.role == role)?;
        Some((tracing.tracers.get_mut(index)?, &mut tracing.events))
    }

    #[inline]
    fn observer(&mut self, role: &str, index: usize) -> Option<impl Observer> {
        let cast = self.casts.iter_mut().find(|cast| cast.role == role)?;
        let (entries, mut log) =
            (&mut cast.entries[*cast.tree_indices.get(index)?], cast.logs.get_mut(index));
        Some(move |node: NodeId, transition| {
            if let Some(count) = entries.get_mut(node.index()) {
                *count += u64::from(transition == Transition::Entered);
            }
            log.iter_mut().for_each(|log| log.push((node, transition)));
        })
    }

    /// Calls `draw` to describe a frame, if there is a replay. An actor that [plays](crate::replay::Actor::plays)
    /// an agent is shown with what its tree has done since the last frame.
    #[inline]
    pub fn frame(&mut self, draw: impl FnOnce(&mut Recorder)) {
        let Some(recorder) = &mut self.recorder else { return };
        draw(recorder);
        recorder.observe_agents(|role, index| {
            let cast = self.casts.iter_mut().find(|cast| cast.role == role)?;
            cast.logs.get_mut(index).map(std::mem::take)
        });
        // An agent that no actor plays is not shown.
        self.casts.iter_mut().flat_map(|cast| &mut cast.logs).for_each(Vec::clear);
        recorder.end_frame();
    }

    /// Returns the recorder if there is a replay, for a game that describes a frame in several
    /// places. End the frame with [`frame`](Self::frame).
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Adds the coverage, the replay and the trace to an outcome, if the trial has asked for them.
    pub fn finish(self, mut outcome: Outcome) -> Outcome {
        let trace = self.tracing.map(|tracing| Trace { events: tracing.events });
        outcome.trace = trace.filter(|trace| !trace.events.is_empty());
        // Nothing is known about a role whose agents were never ticked through this watch.
        let has_run = |cast: &Watched| cast.entries.iter().flatten().any(|&count| count > 0);
        let counted = self.casts.into_iter().filter(|cast| self.wants_coverage && has_run(cast));
        let outcome =
            counted.fold(outcome, |all, cast| all.with_coverage(&cast.role, cast.entries));
        self.recorder.map(Recorder::finish).into_iter().fold(outcome, Outcome::with_replay)
    }

    /// Stops logging transitions, because the replay gets no more frames.
    pub(crate) fn end_replay(&mut self) {
        self.casts.iter_mut().for_each(|cast| cast.logs.clear());
    }
}
