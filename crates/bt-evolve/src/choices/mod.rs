//! Learns a fitness function from a designer's choices between two trees.

mod breeding;

use bt_chromosome::Tree;
use bt_files::{Diagnostic, Source};
use bt_world::Trial;
use fitness_choices::{Behavior, Choice, Taste};
use fitness_events::Fitness;
use serde::{Deserialize, Serialize};

use crate::eval::{Evaluation, Plan};
use crate::experiment::Experiment;
use crate::protocol::Error;
use crate::stats::Seeds;
pub use breeding::Breeding;

const VERSION: u32 = 1;

/// Learning takes time for each choice, and picking a question for each pair of trees.
const MAX_TREES: usize = 200;
const MAX_CHOICES: usize = 1000;
const MAX_MEASURES: usize = 256;

const FAVOURITES: usize = 8;

/// A tree to ask about, with what the game has measured for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Specimen {
    #[serde(with = "as_text")]
    tree: Tree,
    #[serde(rename = "measures")]
    behavior: Behavior,
    /// For each of its trials, how far that was from its means.
    oddness: Vec<f32>,
}

impl Specimen {
    /// The tree.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Its measures.
    pub fn behavior(&self) -> &Behavior {
        &self.behavior
    }
}

/// Some varied trees, and a designer's choices between pairs of them. They are stored as JSON, in a project's `choices.json`.
///
/// ```
/// # use bt_evolve::{Better, Breeding, Choice, Choices, Driver, Error, Experiment, Trial, World};
/// fn ask(experiment: &mut Experiment, world: &dyn World, watch: fn([Trial; 2]) -> Better) -> Result<(), Error> {
///     let (mut choices, mut breeding) = (Choices::default(), Breeding::new(experiment, &[], 1000)?);
///     Driver::new(0)?.run(world, &mut breeding)?;
///     choices.add_trees(breeding.specimens());
///     while choices.choices().len() < 20 && let Some(pair @ [left, right]) = choices.taste().next_pair() {
///         let better = watch(choices.trials(experiment, pair, 0)?);
///         choices.choose(Choice { left, right, better })?;
///     }
///     experiment.set_fitness(Choices::fitness(&choices.taste(), experiment.fitness())?);
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choices {
    #[serde(rename = "version")]
    _version: u32,
    trees: Vec<Specimen>,
    choices: Vec<Choice>,
}

impl Choices {
    /// The name of the file in a project's folder.
    pub const FILE_NAME: &str = "choices.json";

    /// Reads choices from JSON.
    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        let read: Self = source.parse_stored("file of choices", VERSION)?;
        let refuse = |message: String| Err(Diagnostic::error(message).at(source.location(0)));
        let measures = read.trees.iter().map(|tree| tree.behavior.means().count()).max();
        if read.trees.len() > MAX_TREES
            || read.choices.len() > MAX_CHOICES
            || measures > Some(MAX_MEASURES)
        {
            return refuse(format!(
                "a file of choices can hold at most {MAX_TREES} trees, {MAX_MEASURES} measures and {MAX_CHOICES} choices"
            ));
        }
        match read.choices.iter().position(|choice| !read.has_pair(choice)) {
            Some(index) => refuse(format!(
                "choice {} is not between two of the file's trees, which count from 0",
                index + 1
            )),
            None => Ok(read),
        }
    }

    /// Writes them as JSON, with a line for each choice and each tree.
    pub fn to_json(&self) -> String {
        fn lines(items: &[impl Serialize]) -> String {
            let line =
                |item| format!("\n    {}", serde_json::to_string(item).expect("it is plain data"));
            Vec::from_iter(items.iter().map(line)).join(",")
        }
        let (choices, trees) = (lines(&self.choices), lines(&self.trees));
        format!(
            "{{\n  \"version\": {VERSION},\n  \"choices\": [{choices}\n  ],\n  \"trees\": [{trees}\n  ]\n}}\n"
        )
    }

    /// The trees. A choice names two of them by their indices.
    pub fn trees(&self) -> &[Specimen] {
        &self.trees
    }

    /// The choices, the oldest first.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Adds the trees that it does not have yet, up to 200 in all, and returns their number. The others keep the measures that
    /// the choices were made with.
    pub fn add_trees(&mut self, specimens: impl IntoIterator<Item = Specimen>) -> usize {
        let before = self.trees.len();
        for new in specimens {
            if self.trees.len() < MAX_TREES && self.trees.iter().all(|old| old.tree != new.tree) {
                self.trees.push(new);
            }
        }
        self.trees.len() - before
    }

    /// Adds a choice. It fails if that is not between two different trees, or if there are already 1,000.
    pub fn choose(&mut self, choice: Choice) -> Result<(), Diagnostic> {
        if !self.has_pair(&choice) {
            return Err(Diagnostic::error(
                "a choice must be between two different trees of the file",
            ));
        }
        if self.choices.len() >= MAX_CHOICES {
            return Err(Diagnostic::error(format!("there can be at most {MAX_CHOICES} choices")));
        }
        self.choices.push(choice);
        Ok(())
    }

    /// Removes the choice at an index, if there is one, and returns it.
    pub fn take_back(&mut self, index: usize) -> Option<Choice> {
        (index < self.choices.len()).then(|| self.choices.remove(index))
    }

    /// Learns from all choices. That takes about a tenth of a second.
    pub fn taste(&self) -> Taste {
        Taste::learn(
            &Vec::from_iter(self.trees.iter().map(|tree| tree.behavior.clone())),
            &self.choices,
        )
    }

    /// The few trees that a learned function likes best, from which to breed more.
    pub fn favourites(&self, taste: &Taste) -> impl Iterator<Item = &Tree> {
        let mut ranked = Vec::from_iter(taste.scores().iter().zip(&self.trees));
        ranked.sort_by(|a, b| b.0.total_cmp(a.0));
        ranked.into_iter().take(FAVOURITES).map(|(_, specimen)| &specimen.tree)
    }

    /// Returns a learned function together with the limits of the `current` one, which no choice overrides. It fails if nothing
    /// has been learned.
    pub fn fitness(taste: &Taste, current: &Fitness) -> Result<Fitness, Diagnostic> {
        if taste.preferences().is_empty() {
            return Err(Diagnostic::error(
                "nothing has been learned yet, so make some choices first",
            ));
        }
        let limits = current.terms().filter(|(_, term)| term.is_limit());
        let limits =
            limits.fold(Fitness::new(), |all, (name, term)| all.with_term(name, term.clone()));
        Ok(taste.fitness().terms().fold(limits, |all, (measure, term)| {
            let numbered = (2..).map(|number| format!("{measure}_{number}"));
            let mut names = [measure.to_owned()].into_iter().chain(numbered);
            let name = names.find(|name| all.terms().all(|(taken, _)| taken != name));
            all.with_term(&name.unwrap_or_default(), term.clone())
        }))
    }

    /// Returns a trial with a replay for each of two trees, both on one seed. The one with the `number` 0 is the most typical
    /// of both trees, and higher numbers give others. It fails if the experiment cannot run these trees.
    pub fn trials(
        &self,
        experiment: &Experiment,
        pair: [usize; 2],
        number: usize,
    ) -> Result<[Trial; 2], Error> {
        let [Some(left), Some(right)] = pair.map(|index| self.trees.get(index)) else {
            return Err(Diagnostic::error("there is no such tree to choose").into());
        };
        let oddness =
            Vec::from_iter(left.oddness.iter().zip(&right.oddness).map(|(one, other)| one + other));
        let mut typical = Vec::from_iter(0..oddness.len());
        typical.sort_by(|&a, &b| oddness[a].total_cmp(&oddness[b]));
        let (index, scorer) = (typical.get(number).copied().unwrap_or(number), experiment.check()?);
        let trial = |Specimen { tree, .. }: &Specimen| {
            experiment.description().role().library().validate(tree)?;
            let plan = Plan { wants_replay: true, ..plan(experiment, 0) };
            Ok::<_, Error>(
                Evaluation::of(experiment, &scorer, vec![tree.clone()], plan).trial(index),
            )
        };
        Ok([trial(left)?, trial(right)?])
    }

    fn has_pair(&self, Choice { left, right, .. }: &Choice) -> bool {
        left != right && *left.max(right) < self.trees.len()
    }
}

/// The trials behind the measures of a tree that is asked about.
fn plan(experiment: &Experiment, seeds: usize) -> Plan {
    Plan { set: Seeds::Confirming, wants_records: true, ..Plan::training(experiment, seeds) }
}

mod as_text {
    use bt_chromosome::Tree;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(tree: &Tree, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(tree)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Tree, D::Error> {
        let parsed = String::deserialize(deserializer)?.parse::<Tree>();
        parsed.map_err(|error| D::Error::custom(format!("this is not a tree: {}", error.message())))
    }
}
