//! Chooses and plays the trials that the doctor's findings rest on.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bt_chromosome::Tree;
use bt_evolve::operators::Random;
use bt_evolve::{
    Ask, AskTell, Description, Driver, Error, Evaluation, Experiment, Failure, Outcome, Trial,
    TrialId, World,
};

use super::tour::{Tour, tours};
use crate::support::progress::Progress;

/// The seeds that a tree plays, and how many of those it plays again at the end.
const SEEDS: usize = 6;
const REPEATED_SEEDS: usize = 3;

pub(super) type Played = Result<Outcome, Failure>;

pub(super) struct Examination {
    /// The start tree, and a tour, in case the start tree does too little to show anything.
    pub subjects: Vec<Subject>,
    pub tours: Vec<(Tour, Played)>,
    /// The start tree's trial that has asked for a replay.
    pub filmed: Played,
    pub times: Vec<Duration>,
}

/// A tree's outcomes on several seeds of one case, and on the first of those seeds again.
pub(super) struct Subject {
    pub tree: Tree,
    pub first: Vec<Played>,
    pub again: Vec<Played>,
}

impl Examination {
    /// It fails if the game cannot play the start tree.
    pub(super) fn play(
        experiment: &Experiment,
        world: &dyn World,
        driver: &Driver,
    ) -> Result<Self, Error> {
        let random = &mut Random::new(experiment.evolution().seed);
        let tours = tours(&experiment.primitive_set()?, experiment.start(), random);
        let trees = [experiment.start().clone(), tours[0].tree.clone()];
        let (world, cases) =
            (Timed { world, times: Mutex::default() }, experiment.description().cases().len());
        let mut trial =
            |tree: &Tree, case: usize| trial_of(experiment, tree, case, random.bits() >> 11);

        let seeds = |tree| Result::<Vec<_>, _>::from_iter((0..SEEDS).map(|_| trial(tree, 0)));
        let on_seeds = Result::<Vec<_>, _>::from_iter(trees.iter().map(seeds))?;
        let mut list = Vec::from_iter(on_seeds.iter().flatten().cloned());
        for (number, tour) in tours.iter().enumerate() {
            list.push(trial(&tour.tree, number % cases)?.with_coverage());
        }
        list.push(trial(&trees[0], 0)?.with_replay());
        // They come last and in another order, so that they meet whatever other trials have left behind.
        list.extend(on_seeds.iter().flat_map(|trials| &trials[..REPEATED_SEEDS]).rev().cloned());

        let play_all = |trials: Vec<Trial>| {
            let (mut progress, all) = (Progress::new("trial", 0, trials.len()), trials.len());
            let mut list = List::new(trials, experiment.start());
            driver.run_with(&world, &mut list, |list| {
                progress.show(list.results.len(), all, "");
                ControlFlow::Continue(())
            })?;
            Ok::<_, Error>(list.results.into_values())
        };
        let mut results = play_all(list)?;
        let mut subjects = trees.map(|tree| Subject {
            tree,
            first: results.by_ref().take(SEEDS).collect(),
            again: Vec::new(),
        });
        let mut tours = Vec::from_iter(tours.into_iter().zip(results.by_ref()));
        let filmed = results.next().expect("the driver has played every trial");
        subjects
            .iter_mut()
            .for_each(|subject| subject.again.extend(results.by_ref().rev().take(REPEATED_SEEDS)));

        let failed = tours.iter().find(|(_, played)| played.is_err());
        let singles = failed.map(|(tour, _)| tour.split(experiment.start())).unwrap_or_default();
        let trials = singles.iter().map(|tour| Ok(trial(&tour.tree, 0)?.with_coverage()));
        let results = play_all(trials.collect::<Result<_, Error>>()?)?;
        tours.extend(singles.into_iter().zip(results));
        Ok(Self {
            subjects: subjects.into(),
            tours,
            filmed,
            times: world.times.into_inner().unwrap_or_default(),
        })
    }

    /// The results of all trials.
    pub(super) fn results(&self) -> impl Iterator<Item = &Played> {
        let of_subjects =
            self.subjects.iter().flat_map(|subject| subject.first.iter().chain(&subject.again));
        of_subjects.chain(self.tours.iter().map(|(_, played)| played)).chain([&self.filmed])
    }
}

/// A trial in which other roles run their start trees, as in an evaluation.
fn trial_of(experiment: &Experiment, tree: &Tree, case: usize, seed: u64) -> Result<Trial, Error> {
    let mut evaluation = Evaluation::new(experiment, vec![tree.clone()])?;
    let Some(Ask::Trial(trial)) = (0..=case).map(|_| evaluation.ask()).last() else {
        unreachable!("an evaluation plays every case")
    };
    Ok(Trial::new(trial.id(), seed, trial.case(), trial.casts().to_vec()))
}

/// Given trials. Only a failure of the start tree or of the game as a whole is an error.
struct List<'a> {
    trials: Vec<Trial>,
    waiting: VecDeque<usize>,
    start: &'a Tree,
    results: BTreeMap<usize, Played>,
}

impl<'a> List<'a> {
    fn new(trials: Vec<Trial>, start: &'a Tree) -> Self {
        let trials = Vec::from_iter((0..).zip(trials).map(|(id, trial)| trial.with_id(id.into())));
        Self { waiting: (0..trials.len()).collect(), trials, start, results: BTreeMap::new() }
    }
}

impl AskTell for List<'_> {
    fn ask(&mut self) -> Ask {
        match self.waiting.pop_front() {
            Some(index) => Ask::Trial(self.trials[index].clone()),
            None if self.results.len() < self.trials.len() => Ask::Wait,
            None => Ask::Done,
        }
    }

    fn tell(&mut self, id: TrialId, played: Played) -> Result<(), Error> {
        let index = u64::from(id) as usize;
        match played {
            Err(failure) if failure.is_fatal() => return Err(failure.into()),
            Err(failure) if self.trials[index].casts()[0].trees()[0] == *self.start => {
                let (seed, case) = (self.trials[index].seed(), self.trials[index].case());
                let message = format!(
                    "the game fails on the start tree (seed {seed}, case `{case}`): {failure}"
                );
                return Err(Failure::new(message).into());
            }
            played => self.results.insert(index, played),
        };
        Ok(())
    }

    fn give_back(&mut self, id: TrialId) {
        self.waiting.push_front(u64::from(id) as usize);
    }
}

/// A world that notes how long each of its outcomes has taken.
struct Timed<'a> {
    world: &'a dyn World,
    times: Mutex<Vec<Duration>>,
}

impl World for Timed<'_> {
    fn describe(&self) -> Description {
        self.world.describe()
    }

    fn play(&self, trial: &Trial) -> Played {
        let (began, outcome) = (Instant::now(), self.world.play(trial)?);
        self.times.lock().unwrap_or_else(PoisonError::into_inner).push(began.elapsed());
        Ok(outcome)
    }

    /// A game that hangs must not keep the doctor for long.
    fn retries(&self) -> Option<u32> {
        self.world.retries().map(|retries| retries.min(1))
    }
}
