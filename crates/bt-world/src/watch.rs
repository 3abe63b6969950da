//! Gathers the coverage and the replay that a trial asks for.

use bt_chromosome::runtime::{Agent, Game, NodeId, Observed, Observer, Status, Transition};

use crate::replay::Recorder;
use crate::{Cast, Outcome, Trial};

/// Watches the agents of a trial, for its coverage and its replay. In a trial that wants neither it costs a
/// branch for each tick.
///
/// An agent goes by its role and its place in that role's [cast](Cast::agents). Tick agents through it,
/// describe each [`frame`](Self::frame), and let it [`finish`](Self::finish) the outcome. The default
/// one watches nothing, for a game that is played outside any trial.
#[derive(Debug, Default)]
pub struct Watch {
    /// Empty if nothing is wanted.
    casts: Vec<Watched>,
    counts: bool,
    recorder: Option<Recorder>,
}

#[derive(Debug)]
struct Watched {
    role: String,
    /// For each agent, the index of its tree.
    seats: Vec<usize>,
    /// For each tree and node.
    entries: Vec<Vec<u64>>,
    /// For each agent, what its tree has done since the last frame.
    logs: Vec<Vec<(NodeId, Transition)>>,
}

impl Watch {
    /// `scenery` is called if the trial wants a replay, and may decline.
    pub fn new(trial: &Trial, scenery: impl FnOnce() -> Option<Recorder>) -> Self {
        let (counts, recorder) =
            (trial.wants_coverage(), trial.wants_replay().then(scenery).flatten());
        let watched = |cast: &Cast| Watched {
            role: cast.role().to_owned(),
            seats: cast.seats().to_vec(),
            entries: cast.trees().iter().map(|tree| vec![0; tree.size()]).collect(),
            logs: vec![Vec::new(); if recorder.is_some() { cast.seats().len() } else { 0 }],
        };
        let casts = trial.casts.iter().filter(|_| counts || recorder.is_some());
        Self { casts: casts.map(watched).collect(), counts, recorder }
    }

    /// [Ticks](Agent::tick) an agent.
    #[inline]
    pub fn tick<G: Game>(
        &mut self,
        (role, place): (&str, usize),
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
    ) -> Status {
        match self.observer(role, place) {
            Some(mut observer) => agent.tick(&mut Observed::new(game, &mut observer)),
            None => agent.tick(game),
        }
    }

    /// [Interrupts](Agent::interrupt) an agent.
    pub fn interrupt<G: Game>(
        &mut self,
        (role, place): (&str, usize),
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
    ) {
        match self.observer(role, place) {
            Some(mut observer) => agent.interrupt(&mut Observed::new(game, &mut observer)),
            None => agent.interrupt(game),
        }
    }

    /// Takes what an agent's tree has done in a tick elsewhere, such as on another thread.
    pub fn observe(
        &mut self,
        (role, place): (&str, usize),
        log: impl IntoIterator<Item = (NodeId, Transition)>,
    ) {
        if let Some(mut observer) = self.observer(role, place) {
            log.into_iter().for_each(|(node, transition)| observer.observe(node, transition));
        }
    }

    #[inline]
    fn observer(&mut self, role: &str, place: usize) -> Option<impl Observer> {
        let own = self.casts.iter_mut().find(|own| own.role == role)?;
        let (entries, mut log) =
            (&mut own.entries[*own.seats.get(place)?], own.logs.get_mut(place));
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
        for Watched { role, logs, .. } in &mut self.casts {
            for (place, log) in logs.iter_mut().enumerate().filter(|(_, log)| !log.is_empty()) {
                if let Some(mut actor) = recorder.actor_of(role, place) {
                    log.iter().for_each(|&(node, transition)| actor.observe(node, transition));
                }
                log.clear();
            }
        }
        recorder.end_frame();
    }

    /// The recorder, if there is a replay, for a game that describes a frame bit by bit. [`frame`](Self::frame)
    /// then ends it.
    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Adds to an outcome what the trial has asked for.
    pub fn finish(self, outcome: Outcome) -> Outcome {
        // Of a role whose agents were never ticked here, nothing is known.
        let has_run = |own: &Watched| own.entries.iter().flatten().any(|&count| count > 0);
        let counted = self.casts.into_iter().filter(|own| self.counts && has_run(own));
        let outcome = counted.fold(outcome, |all, own| all.with_coverage(&own.role, own.entries));
        self.recorder.map(Recorder::finish).into_iter().fold(outcome, Outcome::with_replay)
    }

    /// Keeps no more log of what trees do, because no more frames will come.
    pub(crate) fn end_replay(&mut self) {
        self.casts.iter_mut().for_each(|own| own.logs.clear());
    }
}
