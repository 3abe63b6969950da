//! The books of one trial, for a game that keeps its own loop.

use bt_chromosome::{Diagnostic, Diagnostics, compile_to_bytes};
use fitness_events::{Ledger, MeasureKey, Measures};

use crate::replay::Recorder;
use crate::{Description, Outcome, Trial, Watch};

/// One trial while it is played: each agent's tree, its fitness events, and the replay. It borrows nothing,
/// so an engine can keep it from frame to frame.
///
/// An agent goes by its role and its place in that role's cast, from 0. An NPC that dies and comes back keeps
/// its place. What goes by name is checked, and an error suggests the nearest.
#[derive(Debug)]
pub struct Tally {
    trial: Trial,
    /// All of the game's, with or without a cast.
    roles: Vec<String>,
    /// One for each of the trial's casts.
    books: Vec<Book>,
    watch: Watch,
    agent_steps: u64,
}

#[derive(Debug)]
struct Book {
    /// For each tree of the cast.
    compiled: Vec<Vec<u8>>,
    measures: Measures,
    ledger: Ledger,
}

impl Tally {
    /// Fails if the trial is not one of this game.
    pub fn new(game: &Description, trial: Trial) -> Result<Self, Diagnostics> {
        let mut books = Vec::new();
        for cast in &trial.casts {
            let role = game.find_role(cast.role())?;
            let compiled = cast.trees().iter().map(|tree| compile_to_bytes(tree, role.library()));
            books.push(Book {
                compiled: compiled.collect::<Result<_, _>>()?,
                measures: role.measures().clone(),
                ledger: Ledger::new(role.measures(), cast.seats().len()),
            });
        }
        let roles = game.roles().iter().map(|role| role.name().to_owned()).collect();
        Ok(Self { watch: Watch::new(&trial, || None), trial, roles, books, agent_steps: 0 })
    }

    /// The trial.
    pub fn trial(&self) -> &Trial {
        &self.trial
    }

    /// How many agents of a role run trees. With none, the game plays that role in its own way.
    pub fn agents(&self, role: &str) -> Result<usize, Diagnostic> {
        let roles = || self.roles.iter().map(String::as_str);
        let role = roles()
            .find(|own| *own == role)
            .ok_or_else(|| Diagnostic::unknown("role", role, roles()))?;
        Ok(self.trial.cast(role).map_or(0, |cast| cast.seats().len()))
    }

    /// An agent's tree as a [compiled file](bt_chromosome::runtime::file). So the game binds its nodes just as
    /// it will when it ships.
    pub fn tree(&self, seat: (&str, usize)) -> Result<&[u8], Diagnostic> {
        let cast = self.find(seat)?;
        Ok(&self.books[cast].compiled[self.trial.casts[cast].seats()[seat.1]])
    }

    /// Adds to an agent's measure. A measure of the whole trial changes for all of the role.
    pub fn add(
        &mut self,
        seat: (&str, usize),
        measure: &str,
        amount: f64,
    ) -> Result<(), Diagnostic> {
        let (Book { measures, ledger, .. }, key) = self.entry(seat, measure)?;
        if measures.is_of_trial(key) {
            ledger.add_for_trial(key, amount)
        } else {
            ledger.add(seat.1, key, amount)
        }
        Ok(())
    }

    /// Replaces it.
    pub fn set(
        &mut self,
        seat: (&str, usize),
        measure: &str,
        value: f64,
    ) -> Result<(), Diagnostic> {
        let (Book { measures, ledger, .. }, key) = self.entry(seat, measure)?;
        if measures.is_of_trial(key) {
            ledger.set_for_trial(key, value)
        } else {
            ledger.set(seat.1, key, value)
        }
        Ok(())
    }

    /// Counts ticks of trees, for the search's budget.
    pub fn count_steps(&mut self, agent_steps: u64) {
        self.agent_steps = self.agent_steps.saturating_add(agent_steps);
    }

    /// Begins a replay if the trial wants one, and does not call `scenery` otherwise. It forgets what trees have
    /// done so far, so call it before the first tick.
    pub fn begin_replay(&mut self, scenery: impl FnOnce() -> Recorder) {
        if self.trial.wants_replay() {
            self.watch = Watch::new(&self.trial, || Some(scenery()));
        }
    }

    /// What hears of the trees' doings, and takes the replay's frames.
    pub fn watch(&mut self) -> &mut Watch {
        &mut self.watch
    }

    /// What to tell the search.
    pub fn finish(self) -> Outcome {
        let with_role = |all: Outcome, (cast, book): (&crate::Cast, &Book)| {
            all.with_records(cast.role(), book.ledger.records())
        };
        let books = self.trial.casts.iter().zip(&self.books);
        self.watch.finish(books.fold(Outcome::new(self.agent_steps), with_role))
    }

    /// The index of an agent's cast.
    fn find(&self, (role, place): (&str, usize)) -> Result<usize, Diagnostic> {
        let agents = self.agents(role)?;
        let cast = self.trial.casts.iter().position(|cast| cast.role() == role && place < agents);
        cast.ok_or_else(|| {
            Diagnostic::error(format!(
                "there is no `{role}` {place}: the trial has {agents}, counted from 0"
            ))
        })
    }

    fn entry(
        &mut self,
        seat: (&str, usize),
        measure: &str,
    ) -> Result<(&mut Book, MeasureKey), Diagnostic> {
        let cast = self.find(seat)?;
        let book = &mut self.books[cast];
        let key = book.measures.key(measure);
        let key =
            key.ok_or_else(|| Diagnostic::unknown("measure", measure, book.measures.names()))?;
        Ok((book, key))
    }
}
