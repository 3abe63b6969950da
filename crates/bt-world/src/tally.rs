//! Collects one trial's measures and replay, for a game that keeps its own loop.

use bt_chromosome::{Diagnostic, Diagnostics, compile_to_bytes};
use fitness_events::{Ledger, MeasureKey, Measures};

use crate::replay::Recorder;
use crate::{Description, Outcome, Trial, Watch};

/// Collects one trial's measures and replay while an engine plays it, and serves each agent's tree.
/// It borrows nothing, so the engine can keep it from frame to frame.
///
/// An agent is identified by its role and its index in that role's cast, from 0. An NPC that dies
/// and comes back keeps its index. The names of roles and measures are checked, and an error
/// suggests the nearest one.
///
/// ```
/// # use bt_world::{Description, Failure, Outcome, Tally, Trial};
/// fn play(game: &Description, trial: Trial) -> Result<Outcome, Failure> {
///     let mut tally = Tally::new(game, trial)?;
///     for index in 0..tally.agents("wolf")? {
///         let compiled_tree = tally.tree(("wolf", index))?;
///         // The engine loads the tree, ticks it 300 times, and reports what happens.
///         tally.count_steps(300);
///         tally.add(("wolf", index), "caught", 1.0)?;
///     }
///     Ok(tally.finish())
/// }
/// ```
#[derive(Debug)]
pub struct Tally {
    trial: Trial,
    /// The names of all the game's roles, including those that have no cast.
    roles: Vec<String>,
    /// One entry for each of the trial's casts.
    casts: Vec<CastTally>,
    watch: Watch,
    agent_steps: u64,
}

#[derive(Debug)]
struct CastTally {
    /// Each of the cast's trees as a compiled file.
    compiled: Vec<Vec<u8>>,
    measures: Measures,
    ledger: Ledger,
}

impl Tally {
    /// Starts to collect the measures of a trial. It fails if the trial's roles or trees do not fit
    /// the game.
    pub fn new(game: &Description, trial: Trial) -> Result<Self, Diagnostics> {
        let mut casts = Vec::new();
        for cast in &trial.casts {
            let role = game.find_role(cast.role())?;
            let compiled =
                cast.trees_to_compile().iter().map(|tree| compile_to_bytes(tree, role.library()));
            casts.push(CastTally {
                compiled: compiled.collect::<Result<_, _>>()?,
                measures: role.measures().clone(),
                ledger: Ledger::new(role.measures(), cast.tree_indices().len()),
            });
        }
        let roles = game.roles().iter().map(|role| role.name().to_owned()).collect();
        Ok(Self { watch: Watch::new(&trial, || None), trial, roles, casts, agent_steps: 0 })
    }

    /// The trial that is being played.
    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// Returns how many agents of a role run trees. If none do, the game plays that role in its own
    /// way.
    pub fn agents(&self, role: &str) -> Result<usize, Diagnostic> {
        let roles = || self.roles.iter().map(String::as_str);
        if !roles().any(|known| known == role) {
            return Err(Diagnostic::unknown("role", role, roles()));
        }
        Ok(self.trial.cast(role).map_or(0, |cast| cast.tree_indices().len()))
    }

    /// Returns an agent's tree as a [compiled file](bt_chromosome::runtime::file), so that the game
    /// loads it just as it will when it ships.
    pub fn tree(&self, agent: (&str, usize)) -> Result<&[u8], Diagnostic> {
        let cast = self.find(agent)?;
        Ok(&self.casts[cast].compiled[self.trial.casts[cast].tree_indices()[agent.1]])
    }

    /// Adds to one of an agent's measures. A measure of the whole trial changes for all agents of
    /// the role.
    pub fn add(
        &mut self,
        agent: (&str, usize),
        measure: &str,
        amount: f64,
    ) -> Result<(), Diagnostic> {
        let (CastTally { measures, ledger, .. }, key) = self.entry(agent, measure)?;
        if measures.is_of_trial(key) {
            ledger.add_for_trial(key, amount)
        } else {
            ledger.add(agent.1, key, amount)
        }
        Ok(())
    }

    /// Sets one of an agent's measures. A measure of the whole trial changes for all agents of the
    /// role.
    pub fn set(
        &mut self,
        agent: (&str, usize),
        measure: &str,
        value: f64,
    ) -> Result<(), Diagnostic> {
        let (CastTally { measures, ledger, .. }, key) = self.entry(agent, measure)?;
        if measures.is_of_trial(key) {
            ledger.set_for_trial(key, value)
        } else {
            ledger.set(agent.1, key, value)
        }
        Ok(())
    }

    /// Counts ticks of trees toward the search's budget.
    pub fn count_steps(&mut self, agent_steps: u64) {
        self.agent_steps = self.agent_steps.saturating_add(agent_steps);
    }

    /// Begins a replay if the trial wants one, and otherwise does not call `scenery`. Call it
    /// before the first tick, because it forgets what the trees have done so far.
    pub fn begin_replay(&mut self, scenery: impl FnOnce() -> Recorder) {
        if self.trial.wants_replay() {
            self.watch = Watch::new(&self.trial, || Some(scenery()));
        }
    }

    /// The watch that records which nodes run, and takes the replay's frames.
    pub fn watch(&mut self) -> &mut Watch {
        &mut self.watch
    }

    /// Returns the outcome to tell the search.
    pub fn finish(self) -> Outcome {
        let mut outcome = Outcome::new(self.agent_steps);
        for (cast, tally) in self.trial.casts.iter().zip(&self.casts) {
            outcome = outcome.with_records(cast.role(), tally.ledger.records());
        }
        self.watch.finish(outcome)
    }

    /// Returns the index of an agent's cast, after checking that the agent exists.
    fn find(&self, (role, index): (&str, usize)) -> Result<usize, Diagnostic> {
        let agents = self.agents(role)?;
        let cast = self.trial.casts.iter().position(|cast| cast.role() == role && index < agents);
        let message =
            || format!("there is no `{role}` {index}: the trial has {agents}, counted from 0");
        cast.ok_or_else(|| Diagnostic::error(message()))
    }

    fn entry(
        &mut self,
        agent: (&str, usize),
        measure: &str,
    ) -> Result<(&mut CastTally, MeasureKey), Diagnostic> {
        let cast = self.find(agent)?;
        let tally = &mut self.casts[cast];
        let unknown = || Diagnostic::unknown("measure", measure, tally.measures.names());
        let key = tally.measures.key(measure).ok_or_else(unknown)?;
        Ok((tally, key))
    }
}
