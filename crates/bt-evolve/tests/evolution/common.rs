//! The worlds and the helpers that the tests share. In the [`Mine`], a tree earns gold for up to
//! three `dig` nodes.

use std::fmt::Display;

use bt_evolve::chromosome::{Diagnostics, Source, Tree};
use bt_evolve::fitness::{Fitness, Term};
use bt_evolve::operators::Random;
use bt_evolve::{
    Ask, AskTell, Case, Cast, Checkpoint, Description, Error, Evaluation, Experiment, Failure,
    Loadable, Outcome, Role, Search, Starter, Trial, World, WorldTable,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Mine {
    pub agents: usize,
    pub noise: f64,
    pub cases: Vec<String>,
    pub held_out: Vec<String>,
}

impl Default for Mine {
    fn default() -> Self {
        Self { agents: 8, noise: 1.0, cases: vec!["shallow".to_owned()], held_out: vec![] }
    }
}

pub(crate) const NODES: &str = "action dig; action nap; action sing; mapped { sequence; dig; nap }";

/// Describes a game of chance whose only role is `miner`.
pub(crate) fn mining(agents: usize, nodes: &str, measures: &[&str]) -> Description {
    let measures = measures.iter().copied().collect();
    Description::new(Role::new("miner", agents, nodes.parse().unwrap(), measures))
}

/// The cast of the main role.
pub(crate) fn cast(trial: &Trial) -> &Cast {
    &trial.casts()[0]
}

/// A world in which a function plays each trial.
pub(crate) fn world(
    description: Description,
    play: impl Fn(&Trial) -> Result<Outcome, Failure> + Sync,
) -> impl World {
    struct Custom<F>(Description, F);

    impl<F: Fn(&Trial) -> Result<Outcome, Failure> + Sync> World for Custom<F> {
        fn describe(&self) -> Description {
            self.0.clone()
        }

        fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
            self.1(trial)
        }
    }

    Custom(description, play)
}

pub(crate) fn count(tree: &Tree, name: &str) -> usize {
    tree.walk().filter(|visit| visit.node.name() == name).count()
}

impl World for Mine {
    fn describe(&self) -> Description {
        let held_out =
            self.held_out.iter().map(|name| Case::new(name).held_out().with_agents("miner", 3));
        let cases = self.cases.iter().map(Case::from).chain(held_out);
        let description = mining(self.agents, NODES, &["gold"]).with_cases(cases);
        if self.noise == 0.0 { description.deterministic() } else { description }
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (mut random, richness) =
            (Random::new(trial.seed()), if trial.case() == "deep" { 3 } else { 1 });
        let gold =
            |tree| [(richness * count(tree, "dig").min(3)) as f64 + self.noise * random.gaussian()];
        Ok(Outcome::new(10).with_records("miner", trial.cast("miner").unwrap().agents().map(gold)))
    }
}

impl Loadable for Mine {
    fn starter() -> Starter {
        let experiment = "
            [evolution]
            start = 'start.kdl'
            generations = 10
            final_trials = 5
            mutation_rate = 0.1
            [fitness]
            gold = { weight = 10, curve = [[-99, -99], [99, 99]] }
            size = -1";
        Starter::new(experiment).with_file("start.kdl", "sequence { nap }")
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        if let Some(path) = table.take::<String>("survey")? {
            table.read_file("survey", &path)?;
        }
        Ok(table.settings()?)
    }
}

/// A world in which each `dig` brings a gold and a risk of 0.1 of a cave-in, and each `nap` some rest. Score and risk rise in
/// step, so no weight can choose between no digging and the most. Without `is_noisy` the risk itself is measured.
pub(crate) fn risky_mine(agents: usize, is_noisy: bool) -> impl World {
    let description = mining(agents, NODES, &["gold", "cave_ins", "rest"]);
    world(if is_noisy { description } else { description.deterministic() }, move |trial| {
        let mut random = Random::new(trial.seed());
        let record = |tree| {
            let [digs, naps] = ["dig", "nap"].map(|name| count(tree, name).min(8) as f64);
            let (luck, fall) = (0.5 * random.gaussian(), random.chance(digs / 10.0));
            let rest = naps.min(8.0 - digs);
            if is_noisy { [digs + luck, f64::from(fall), rest] } else { [digs, digs / 10.0, rest] }
        };
        Ok(Outcome::new(10).with_records("miner", cast(trial).agents().map(record)))
    })
}

/// The setting for a test that relies on the paper's algorithm. The others run the default search.
pub(crate) const PAPER: &str = "evolution.preset=paper";

pub(crate) fn load(settings: &[&str]) -> (Experiment, Mine) {
    // The presets that have a population get one of two trials.
    let has_population = |setting: &&str| {
        ["=paper", "=random", "=map-elites"].iter().any(|end| setting.ends_with(end))
    };
    let population = settings.iter().any(has_population).then_some("evolution.population=16");
    let settings = population.iter().chain(settings).map(|&setting| setting.to_owned());
    Experiment::load(None, &Vec::from_iter(settings)).unwrap()
}

/// Asks for all the trials that can be pending at once.
pub(crate) fn ask_all(source: &mut impl AskTell) -> Vec<Trial> {
    std::iter::from_fn(|| if let Ask::Trial(trial) = source.ask() { Some(trial) } else { None })
        .collect()
}

/// Plays to the end, one trial after the other, and returns the trials.
pub(crate) fn finish(source: &mut impl AskTell, world: &impl World) -> Vec<Trial> {
    let mut played = Vec::new();
    while let Ask::Trial(trial) = source.ask() {
        source.tell(trial.id(), world.play(&trial)).unwrap();
        played.push(trial);
    }
    played
}

pub(crate) fn next_trial(source: &mut impl AskTell) -> Trial {
    let Ask::Trial(trial) = source.ask() else { panic!("a trial is due") };
    trial
}

pub(crate) fn play_one(source: &mut impl AskTell, world: &impl World) -> Result<(), Error> {
    let trial = next_trial(source);
    source.tell(trial.id(), world.play(&trial))
}

/// Runs a whole search, and returns it with all its trials.
pub(crate) fn searched(experiment: Experiment, world: &impl World) -> (Search, Vec<Trial>) {
    let mut search = Search::new(experiment).unwrap();
    let trials = finish(&mut search, world);
    (search, trials)
}

pub(crate) fn evaluated(experiment: &Experiment, trees: &[&str], world: &impl World) -> Evaluation {
    let trees = trees.iter().copied().map(tree).collect();
    let mut evaluation = Evaluation::new(experiment, trees).unwrap();
    finish(&mut evaluation, world);
    evaluation
}

#[track_caller]
pub(crate) fn assert_mentions(error: impl Display, parts: &[&str]) {
    for part in parts {
        assert!(error.to_string().contains(part), "`{part}` is missing from:\n{error}");
    }
}

/// The search's checkpoint, by way of JSON.
pub(crate) fn stored(search: &Search) -> Checkpoint {
    let json = serde_json::to_string(&search.checkpoint()).unwrap();
    Checkpoint::from_json(&Source::new("c", &json)).unwrap()
}

/// Plays to the end, by way of a checkpoint after every generation, and with outcomes in reverse.
pub(crate) fn finish_with_stops(experiment: &Experiment, world: &impl World) -> Search {
    let mut search = Search::new(experiment.clone()).unwrap();
    while search.progress() < 1.0 {
        let generations = search.history().len();
        while search.history().len() == generations && search.progress() < 1.0 {
            for trial in ask_all(&mut search).iter().rev() {
                search.tell(trial.id(), world.play(trial)).unwrap();
            }
        }
        search = Search::resume(experiment.clone(), stored(&search)).unwrap();
    }
    finish(&mut search, world);
    search
}

pub(crate) fn tree(text: &str) -> Tree {
    text.parse().unwrap()
}

/// Makes a fitness function that gives so many points for each unit of some measures.
pub(crate) fn weights(terms: &[(&str, f64)]) -> Fitness {
    let add = |fitness: Fitness, &(name, weight)| fitness.with_term(name, Term::new(name, weight));
    terms.iter().fold(Fitness::new(), add)
}

/// All that a finished search has found.
pub(crate) fn result(search: &Search) -> String {
    format!("{:?}\n{:?}", search.history(), search.summary().unwrap().best())
}
