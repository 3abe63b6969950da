//! Takes out of a tree what trials show to be of no use.

use bt_chromosome::{Diagnostic, Tree};
use fitness_events::Scorer;

use crate::evaluation::Plan;
use crate::moments::{Moments, mean};
use crate::padding::{self, Padding};
use crate::seeds::Seeds;
use crate::{Ask, AskTell, Error, Evaluation, Experiment, Failure, Outcome, Score, TrialId};

/// A cut is looked at after so many seeds, and given up if it is off by so many standard errors. Most
/// cuts are ruinous, and that shows soon.
const EARLY_LOOKS: [(usize, f64); 2] = [(4, 8.0), (20, 4.0)];

/// The standard errors that make a difference measurable in the end: for the sum of the terms, and for
/// any one of them.
const MEASURABLE: (f64, f64) = (2.0, 3.0);

/// Why nodes could go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// [Rewriting](bt_chromosome::Library::simplify) keeps the behavior exactly.
    Exact,
    /// They were not entered in any trial. Only a game that gives coverage can show that.
    NeverRan,
    /// Without them no fitness term changes measurably, size aside.
    NoDifference,
}

/// Simplifies a tree by [ask and tell](AskTell): exactly, and then by trials.
///
/// Every cut plays the same seeds as the whole tree did, `final_trials` for each case, and is compared
/// with that. So small losses cannot add up. Last, both trees are scored on fresh seeds. What is
/// [locked](bt_chromosome::Lock) stays.
#[derive(Debug)]
pub struct Pruning {
    experiment: Experiment,
    scorer: Scorer,
    original: Tree,
    steps: Vec<(Reason, Tree)>,
    /// For each trial, the whole tree's points from each term.
    baseline: Vec<Vec<f64>>,
    /// The node to cut next, and the cuts of the one before that are still to be tried, last first.
    place: usize,
    cuts: Vec<Tree>,
    /// Whether this pass over the nodes has cut any.
    has_cut: bool,
    task: Task,
    trials: Evaluation,
    played: u64,
}

#[derive(Debug)]
enum Task {
    Baseline,
    /// A cut, and its points so far.
    Cut(Tree, Vec<Vec<f64>>),
    Scoring,
}

impl Pruning {
    /// Fails if the experiment or the tree is unfit.
    pub fn new(experiment: Experiment, tree: Tree) -> Result<Self, Error> {
        let (scorer, library) = (experiment.check()?, experiment.description().role().library());
        library.validate(&tree)?;
        let exact = library.simplify(&tree);
        let help =
            "raise `evolution.max_nodes` or `evolution.max_depth`, or rewrite it only exactly";
        let within_limits = experiment.evolution().limits().check(&exact);
        within_limits.map_err(|error: Diagnostic| error.with_help(help))?;
        let plan = Plan::open(&experiment, experiment.final_seeds());
        let plan = Plan { set: Seeds::Searching, wants_coverage: true, ..plan };
        let trials = Evaluation::of(&experiment, &scorer, vec![exact.clone()], plan);
        let trials = trials.checked(experiment.evolution().final_trials);
        let steps = Vec::from_iter((exact != tree).then_some((Reason::Exact, exact)));
        let (baseline, place, cuts, has_cut, played) = Default::default();
        let (original, task) = (tree, Task::Baseline);
        Ok(Self {
            experiment,
            scorer,
            original,
            steps,
            baseline,
            place,
            cuts,
            has_cut,
            task,
            trials,
            played,
        })
    }

    /// Each step so far, with the tree that it left. A [`Diff`](bt_chromosome::Diff) tells what went.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Reason, &Tree)> {
        self.steps.iter().map(|(reason, tree)| (*reason, tree))
    }

    /// How many trials have been played.
    pub fn trials(&self) -> u64 {
        self.played + self.trials.trials_done().0 as u64
    }

    /// The scores of the original and of the result, once there is nothing left to ask.
    ///
    /// Where the fitness function pays for size, the result has [padding](Score::padding): the
    /// original's own idle nodes if it has none to spare, and otherwise empty composites.
    pub fn scores(&self) -> Option<[&Score; 2]> {
        let is_over = matches!(self.task, Task::Scoring) && self.trials.is_over();
        is_over.then(|| [&self.trials.scores()[0], &self.trials.scores()[1]])
    }

    fn smallest(&self) -> &Tree {
        self.steps.last().map_or(&self.original, |(_, tree)| tree)
    }

    /// Takes what the last trials have shown, and sets up the next.
    fn advance(&mut self) {
        let points = std::mem::take(&mut self.trials.points);
        self.played = self.trials();
        match std::mem::replace(&mut self.task, Task::Scoring) {
            Task::Cut(cut, mut all) => {
                all.extend(points);
                let is_harmless = !self.differs(&all);
                if is_harmless && all.len() < self.baseline.len() {
                    return self.try_cut(cut, all);
                }
                if is_harmless {
                    self.steps.push((Reason::NoDifference, cut));
                    (self.place, self.cuts, self.has_cut) = (self.place - 1, Vec::new(), true);
                }
            }
            _ => {
                if self.trials.has_refuted_claim() {
                    self.experiment.distrust();
                }
                self.baseline = points;
                self.baseline.truncate(self.experiment.final_seeds() * self.cases());
                let library = self.experiment.description().role().library();
                let trimmed = self.trials.scores()[0].coverage.trimmed(library, self.smallest());
                self.steps.extend(trimmed.map(|tree| (Reason::NeverRan, tree)));
            }
        }
        match self.next_cut() {
            Some(cut) => self.try_cut(cut, Vec::new()),
            None => {
                let trees = vec![self.original.clone(), self.result()];
                self.play(trees, Plan::new(&self.experiment, self.experiment.final_seeds()));
            }
        }
    }

    /// Goes over the nodes from the root down, and again as long as that has cut any.
    fn next_cut(&mut self) -> Option<Tree> {
        while self.cuts.is_empty() {
            if self.place >= self.smallest().size() {
                std::mem::take(&mut self.has_cut).then_some(())?;
                self.place = 0;
            }
            let library = self.experiment.description().role().library();
            self.cuts = gp_ops::cuts(library, self.smallest(), self.place);
            self.cuts.reverse();
            self.place += 1;
        }
        self.cuts.pop()
    }

    fn try_cut(&mut self, cut: Tree, points: Vec<Vec<f64>>) {
        let (done, all) = (points.len() / self.cases(), self.experiment.final_seeds());
        let look = EARLY_LOOKS.iter().map(|(seeds, _)| *seeds).find(|&seeds| seeds > done);
        let seeds = done..look.unwrap_or(all).min(all);
        let plan = Plan { seeds, set: Seeds::Searching, ..Plan::open(&self.experiment, 0) };
        self.play(vec![cut.clone()], plan);
        self.task = Task::Cut(cut, points);
    }

    fn play(&mut self, trees: Vec<Tree>, plan: Plan) {
        let trials = Evaluation::of(&self.experiment, &self.scorer, trees, plan);
        self.trials = trials.starting_at(self.played);
    }

    fn cases(&self) -> usize {
        self.experiment.description().open_cases().count()
    }

    /// Whether these points differ measurably from the whole tree's on the same seeds.
    fn differs(&self, points: &[Vec<f64>]) -> bool {
        let on_size = Vec::from_iter(padding::size_terms(&self.experiment).map(|(name, _)| name));
        let terms = self.scorer.terms().enumerate().filter(|(_, name)| !on_size.contains(name));
        let terms = Vec::from_iter(terms.map(|(index, _)| index));
        let is_off = |terms: &[usize], errors: f64| {
            let gap = |(cut, whole): (&Vec<f64>, &Vec<f64>)| {
                terms.iter().map(|&term| cut[term] - whole[term]).sum::<f64>()
            };
            let seeds = points.chunks(self.cases()).zip(self.baseline.chunks(self.cases()));
            // A seed on which the whole tree has no valid score says nothing about a cut.
            let seeds = seeds.filter(|(_, whole)| whole.iter().flatten().all(|x| x.is_finite()));
            let gaps: Moments =
                seeds.map(|(cut, whole)| mean(cut.iter().zip(whole).map(gap))).collect();
            let gap = gaps.mean().unwrap_or(f64::NAN).abs();
            gap.is_nan() || gap > errors * gaps.standard_error().unwrap_or(0.0)
        };
        let early = EARLY_LOOKS.iter().find(|(seeds, _)| seeds * self.cases() == points.len());
        let early = early.filter(|_| points.len() < self.baseline.len());
        let (sum, each) = early.map_or(MEASURABLE, |&(_, errors)| (errors, errors));
        is_off(&terms, sum) || terms.chunks(1).any(|term| is_off(term, each))
    }

    fn result(&self) -> Tree {
        let padded = Padding::new(&self.experiment).pad(self.smallest());
        if self.original.size() <= padded.size() {
            padding::mark(&self.original, self.smallest())
        } else {
            padded
        }
    }
}

impl AskTell for Pruning {
    fn ask(&mut self) -> Ask {
        self.trials.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        self.trials.tell(id, outcome)?;
        if self.trials.is_over() && !matches!(self.task, Task::Scoring) {
            self.advance();
        }
        Ok(())
    }
}
