//! Plays the trials of a [`Stream`], and hands their outcomes back in order.

use std::collections::VecDeque;
use std::sync::Arc;

use bt_world::{Case, Failure, Outcome, Trial, TrialId};

use super::opponents::HallOfFame;
use crate::eval::{Cost, Round};
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::{Purpose, Seeds, random_stream};
use crate::strategy::{Figures, InvalidScore, Play, Setup, Strategy, Stream, no_scores};

#[derive(Debug)]
pub(super) struct Pipeline {
    setup: Arc<Setup>,
    cases: Vec<Case>,
    hall_of_fame: HallOfFame,
    /// It is `None` once it has finished.
    stream: Option<Box<dyn Stream>>,
    /// The most trials that the stream may plan.
    most_trials: u64,
    round: Round,
    /// The trials whose outcomes the stream has not taken yet, the oldest first.
    trials: VecDeque<Trial>,
    agent_steps: u64,
    first_invalid: Option<InvalidScore>,
}

impl Pipeline {
    pub(super) fn new(
        setup: Arc<Setup>,
        stream: Box<dyn Stream>,
        hall_of_fame: HallOfFame,
        first_id: u64,
    ) -> Self {
        Self {
            cases: setup.experiment.description().training_cases().cloned().collect(),
            setup,
            hall_of_fame,
            most_trials: stream.trials(),
            stream: Some(stream),
            round: Round::new(first_id, 0),
            trials: VecDeque::new(),
            agent_steps: 0,
            first_invalid: None,
        }
    }

    /// Takes all the trials that the stream can plan now.
    pub(super) fn fill(&mut self) {
        while let Some(Play { seed, case, cast }) =
            self.stream.as_mut().and_then(|stream| stream.next(&self.setup))
        {
            let (run_seed, (_, planned)) = (self.setup.evolution().seed, self.round.progress());
            // A seed always has the same opponents, so that its trials can be compared.
            let opponents = self
                .hall_of_fame
                .draw(&self.setup, &mut random_stream(run_seed, Purpose::Opposing, seed));
            let casts = [cast].into_iter().chain(opponents.casts(&self.cases[case]));
            let seed = Seeds::Searching.get(run_seed, seed);
            self.trials.push_back(Trial::new(
                self.round.id(planned),
                seed,
                self.cases[case].name(),
                casts,
            ));
            self.round.resize(planned + 1);
        }
    }

    /// The first id after those that its trials can have.
    pub(super) fn next_id(&self) -> u64 {
        self.round.id(self.most_trials as usize).into()
    }

    pub(super) fn most_trials(&self) -> u64 {
        self.most_trials
    }

    /// Whether it has been [filled](Self::fill), and all its trials are in.
    pub(super) fn is_over(&self) -> bool {
        self.round.is_over()
    }

    /// The cost of the trials that have been counted.
    pub(super) fn cost(&self) -> Cost {
        Cost { trials: self.round.progress().0 as u64, agent_steps: self.agent_steps }
    }

    /// Returns the strategy after this generation with the generation's figures, or the error for a generation in
    /// which no score was finite.
    pub(super) fn finish(
        &mut self,
        generation: usize,
    ) -> Result<(Box<dyn Strategy>, Figures), Error> {
        let finished = self.stream.take().map(|stream| stream.finish(&self.setup));
        let finished = finished.and_then(|(strategy, figures)| Some((strategy, figures?)));
        finished.ok_or_else(|| no_scores(generation, self.first_invalid.take()))
    }
}

impl AskTell for Pipeline {
    fn ask(&mut self) -> Ask {
        let (taken, _) = self.round.progress();
        self.round.ask().map_or(Ask::Wait, |index| Ask::Trial(self.trials[index - taken].clone()))
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        let (index, role) = (self.round.take(id)?, self.setup.experiment.description().role());
        let trial = &self.trials[index - self.round.progress().0];
        let agents = trial.casts()[0].tree_indices().len();
        let checked = outcome.and_then(|outcome| outcome.check(role, agents).map(|()| outcome));
        self.round
            .store(index, checked)
            .map_err(|failure| Error::Trial { trial: trial.clone().into(), failure })?;
        while let Some((_, outcome)) = self.round.pass_on() {
            let (setup, seed) =
                (&self.setup, self.trials.pop_front().map_or(0, |trial| trial.seed()));
            self.agent_steps = self.agent_steps.saturating_add(outcome.agent_steps());
            self.first_invalid =
                self.first_invalid.take().or_else(|| setup.invalid_score(seed, &outcome));
            self.stream.iter_mut().for_each(|stream| stream.take(setup, &outcome));
            self.fill();
        }
        Ok(())
    }
}
