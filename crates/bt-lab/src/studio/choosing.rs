//! Lets the designer choose between two trees, and learns a fitness function from that.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use bt_chromosome::{Diagnostic, Source, Tree};
use bt_evolve::fitness::Fitness;
use bt_evolve::{Breeding, Choice, Choices, Driver, Error, Experiment, Specimen, Taste};
use serde::Deserialize;
use serde_json::{Value, json};

use super::setup::Setup;
use super::{Project, lock};
use crate::report::fitness;
use crate::support::error;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Step {
    /// Breeds more trees to ask about.
    Breed { trials: usize },
    /// Gives that up.
    StopBreeding,
    /// Adds a choice, unless the page has not seen all earlier ones.
    Choose { choice: Choice, after: usize },
    /// Removes the choice at an index.
    TakeBack { index: usize },
}

type Read = Result<Option<Arc<str>>, Diagnostic>;

/// What follows from the text of the file of choices.
pub(super) struct Choosing {
    read: Read,
    learned: Result<(Choices, Taste), Diagnostic>,
    /// The part of the view that follows from the text alone, which takes time to work out.
    view: Value,
    breeding: Option<Arc<Mutex<Progress>>>,
    breeding_error: Option<String>,
}

#[derive(Default)]
struct Progress {
    trials: (usize, usize),
    result: Option<Result<Vec<Specimen>, Error>>,
}

impl Choosing {
    pub(super) fn new(read: Read) -> Self {
        let parse = |text: Arc<str>| Choices::from_json(&Source::new(Choices::FILE_NAME, &text));
        let choices = read.clone().and_then(|text| text.map_or(Ok(Choices::default()), parse));
        let learned = choices
            .map(|choices| (choices.taste(), choices))
            .map(|(taste, choices)| (choices, taste));
        let view = match &learned {
            Ok((choices, taste)) => describe(choices, taste),
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        Self { read, learned, view, breeding: None, breeding_error: None }
    }

    /// Learns again if the file's text has changed.
    pub(super) fn follow(&mut self, read: Read) {
        if self.read != read {
            *self = Self { breeding: self.breeding.take(), ..Self::new(read) };
        }
    }

    fn learned(&self) -> Result<&(Choices, Taste), Error> {
        self.learned.as_ref().map_err(|error| error.clone().into())
    }

    pub(super) fn choices(&self) -> Result<&Choices, Error> {
        Ok(&self.learned()?.0)
    }

    /// The learned function, with the experiment's limits.
    pub(super) fn fitness(&self, experiment: &Experiment) -> Result<Fitness, Error> {
        Ok(Choices::fitness(&self.learned()?.1, experiment.fitness())?)
    }

    pub(super) fn view(&self, experiment: &Experiment) -> Value {
        let (mut view, learned) = (self.view.clone(), self.fitness(experiment).ok());
        view["breeding"] = json!(self.breeding.as_ref().map(|progress| lock(progress).trials));
        view["breeding_error"] = json!(self.breeding_error);
        view["table"] = json!(learned.as_ref().map(fitness::table));
        let is_same = |learned: Fitness| {
            let given = experiment.fitness();
            learned.terms().len() == given.terms().len()
                && learned.terms().all(|term| given.terms().any(|own| own == term))
        };
        view["is_in_use"] = learned.is_some_and(is_same).into();
        view
    }

    fn breed(
        &mut self,
        setup: &Arc<Setup>,
        known: &[Tree],
        trials: usize,
        threads: usize,
    ) -> Result<(), Error> {
        let (choices, taste) = self.learned()?;
        let mut experiment = setup.experiment.clone();
        known.iter().take(1).for_each(|open| experiment.set_start(open.clone()));
        let parents = Vec::from_iter(choices.favourites(taste).chain(known).cloned());
        let (mut breeding, driver) =
            (Breeding::new(&experiment, &parents, trials)?, Driver::new(threads)?);
        let (setup, progress) =
            (setup.clone(), Arc::new(Mutex::new(Progress { trials: (0, trials), result: None })));
        // The thread ends once the studio has dropped the progress.
        let shared = Arc::downgrade(&progress);
        std::thread::spawn(move || {
            let played =
                driver.run_with(&*setup.world, &mut breeding, |breeding| match shared.upgrade() {
                    Some(progress) => {
                        lock(&progress).trials = breeding.trials_done();
                        ControlFlow::Continue(())
                    }
                    None => ControlFlow::Break(()),
                });
            if let Some(progress) = shared.upgrade() {
                lock(&progress).result = Some(played.map(|_| breeding.specimens()));
            }
        });
        (self.breeding, self.breeding_error) = (Some(progress), None);
        Ok(())
    }
}

fn describe(choices: &Choices, taste: &Taste) -> Value {
    let means = |index: usize| Value::from_iter(choices.trees()[index].behavior().means());
    let question =
        taste.next_pair().map(|pair| json!({ "pair": pair, "measures": pair.map(means) }));
    let preferences = taste.preferences().iter().map(|preference| {
        json!({ "words": preference.to_string(), "share": preference.share, "certainty": preference.certainty })
    });
    json!({
        "trees": choices.trees().len(),
        "choices": choices.choices(),
        "question": question,
        "preferences": Vec::from_iter(preferences),
        "certainty": taste.certainty(),
    })
}

impl Project {
    pub(super) fn choose(&mut self, step: Step) -> Result<(), Error> {
        let mut choices = self.choosing.choices()?.clone();
        match step {
            Step::Breed { trials } => {
                let known = Vec::from_iter(self.known.iter().map(|known| known.tree.clone()));
                return self.choosing.breed(
                    &self.playable_setup()?,
                    &known,
                    trials,
                    self.host.threads,
                );
            }
            Step::StopBreeding => {
                self.choosing.breeding = None;
                return Ok(());
            }
            Step::Choose { after, .. } if after != choices.choices().len() => return Ok(()),
            Step::Choose { choice, .. } => choices.choose(choice)?,
            Step::TakeBack { index } => {
                _ = choices.take_back(index).ok_or_else(|| error("there is no such choice"))?
            }
        }
        self.files.edit(Choices::FILE_NAME, choices.to_json());
        Ok(())
    }

    /// Adds the trees of a breeding that has ended to the file.
    pub(super) fn collect_specimens(&mut self) {
        let result =
            self.choosing.breeding.as_ref().and_then(|progress| lock(progress).result.take());
        let Some(result) = result else { return };
        let added = result.and_then(|specimens| {
            let mut choices = self.choosing.choices()?.clone();
            if choices.add_trees(specimens) == 0 {
                return Err(error(
                    "no new tree was added: none behaves differently, or the file is full",
                ));
            }
            self.files.place = "choose".to_owned();
            self.files.edit(Choices::FILE_NAME, choices.to_json());
            Ok(())
        });
        self.recompute();
        self.save_draft();
        (self.choosing.breeding, self.choosing.breeding_error) =
            (None, added.err().map(|error| format!("{error:#}")));
    }
}
