//! The pruning that removes the nodes which trials show to be of no use.

use bt_chromosome::{Library, Tree};
use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, TrialId};

use super::cutting::{Cutting, Judgement, Method};
use super::padding::{Padding, added_nodes, annotate, size_terms};
use crate::eval::{Evaluation, Plan, Score};
use crate::experiment::Experiment;
use crate::protocol::{Ask, AskTell, Error};
use crate::stats::{Moments, Seeds, mean};

/// Each pair is a number of seeds after which a cut is tested early, and the standard errors by
/// which it must differ to be rejected then. Most cuts ruin the tree, and that shows soon.
const EARLY_LOOKS: [(usize, f64); 2] = [(4, 8.0), (20, 4.0)];

/// The standard errors at which a difference counts in the last test: first for the sum of the
/// terms, and then for any single term.
const MEASURABLE: (f64, f64) = (2.0, 3.0);

/// The reason why a step of a [`Pruning`] could remove nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// [Rewriting](bt_chromosome::Library::simplify) keeps the behavior exactly.
    Exact,
    /// The nodes were not entered in any trial. Only a game that reports coverage can show that.
    NeverRan,
    /// Without the nodes, no fitness term changes measurably, apart from the terms on size.
    NoDifference,
}

/// Makes a tree smaller without changing how it plays, by [ask and tell](AskTell). It first
/// rewrites the tree exactly, and then tests deletions in trials.
///
/// Every smaller tree plays the same seeds as the whole tree did, `final_trials` for each case, and
/// is compared with the whole tree, so small losses cannot add up. At the end, the original and the
/// result are scored on fresh seeds. [Locked](bt_chromosome::Lock) nodes stay.
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Experiment, Pruning, World, chromosome::Tree};
/// fn prune(experiment: Experiment, tree: Tree, world: &dyn World) -> Result<Option<Tree>, Error> {
///     let mut pruning = Pruning::new(experiment, tree)?;
///     while let Ask::Trial(trial) = pruning.ask() {
///         pruning.tell(trial.id(), world.play(&trial))?;
///     }
///     Ok(pruning.scores().map(|[_original, pruned]| pruned.tree().clone()))
/// }
/// ```
#[derive(Debug)]
pub struct Pruning {
    original: Tree,
    cutting: Cutting<SameBehavior>,
    /// The trials that score the original and the result, once the cutting is over.
    scoring: Option<Evaluation>,
}

impl Pruning {
    /// Starts to prune a tree. It fails if the experiment or the tree is invalid.
    pub fn new(experiment: Experiment, tree: Tree) -> Result<Self, Error> {
        let (scorer, library) = (experiment.check()?, experiment.description().role().library());
        library.validate(&tree)?;
        let exact = library.simplify(&tree);
        let help =
            "raise `evolution.max_nodes` or `evolution.max_depth`, or rewrite it only exactly";
        let within_limits = experiment.evolution().limits().check(&exact);
        within_limits.map_err(|error: Diagnostic| error.with_help(help))?;
        let terms = scorer.terms().map(str::to_owned).collect();
        let mut method = SameBehavior { terms, ..SameBehavior::default() };
        if exact != tree {
            method.steps.push((Reason::Exact, exact.clone()));
        }
        let cutting = Cutting::new(experiment, scorer, method, exact, 0).testing_determinism();
        Ok(Self { original: tree, cutting, scoring: None })
    }

    /// Each step so far, with the tree that it left. A [`Diff`](bt_chromosome::Diff) shows what was removed.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (Reason, &Tree)> {
        self.cutting.method.steps.iter().map(|(reason, tree)| (*reason, tree))
    }

    /// How many trials have been played.
    pub fn trials(&self) -> u64 {
        self.cutting.cost().trials
            + self.scoring.as_ref().map_or(0, |scoring| scoring.cost().trials)
    }

    /// The scores of the original and of the result, once there is nothing left to ask.
    pub fn scores(&self) -> Option<[&Score; 2]> {
        let scores = self.scoring.as_ref().filter(|scoring| scoring.is_over())?.scores();
        Some([&scores[0], &scores[1]])
    }

    /// The indices of the result's nodes that change no behavior, and stay only because the fitness function
    /// pays for size. They are the original's own idle nodes if it has none to spare, and otherwise empty
    /// composites.
    pub fn padding(&self) -> Vec<usize> {
        added_nodes(&self.cutting.tree, &self.result())
    }

    fn result(&self) -> Tree {
        let smallest = &self.cutting.tree;
        let padded = Padding::new(&self.cutting.experiment).pad(smallest);
        if self.original.size() <= padded.size() {
            annotate(self.original.clone(), &added_nodes(smallest, &self.original))
        } else {
            padded
        }
    }
}

impl AskTell for Pruning {
    fn ask(&mut self) -> Ask {
        self.scoring.as_mut().map_or_else(|| self.cutting.ask(), AskTell::ask)
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        if let Some(scoring) = &mut self.scoring {
            return scoring.tell(id, outcome);
        }
        self.cutting.tell(id, outcome)?;
        if self.cutting.is_over() {
            let Cutting { experiment, scorer, .. } = &self.cutting;
            let trees = vec![self.original.clone(), self.result()];
            let plan = Plan::new(experiment, experiment.final_seeds());
            let scoring = Evaluation::of(experiment, scorer, trees, plan);
            self.scoring = Some(scoring.starting_at(self.cutting.cost().trials));
        }
        Ok(())
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        Some(self.original.clone())
            .filter(|_| role == self.cutting.experiment.description().role().name())
    }
}

#[derive(Debug, Default)]
struct SameBehavior {
    /// The names of the fitness terms, in the order of their points.
    terms: Vec<String>,
    steps: Vec<(Reason, Tree)>,
    /// For each trial so far, the points from each term: of the whole tree, and of the cut that is playing.
    baseline: Vec<Vec<f64>>,
    points: Vec<Vec<f64>>,
    /// The next node to cut, and the cuts of the node before it that are still to be tried, last first.
    next_node: usize,
    cuts: Vec<Tree>,
    /// Whether this pass over the nodes has kept a cut.
    has_cut: bool,
}

fn cases(experiment: &Experiment) -> usize {
    experiment.description().training_cases().count()
}

impl Method for SameBehavior {
    fn plan(&self, experiment: &Experiment) -> Plan {
        let (done, all) = (self.points.len() / cases(experiment), experiment.final_seeds());
        let plan = Plan { set: Seeds::Searching, ..Plan::training(experiment, all) };
        if self.baseline.is_empty() {
            return Plan { wants_coverage: true, ..plan };
        }
        let look = EARLY_LOOKS.iter().map(|(seeds, _)| *seeds).find(|&seeds| seeds > done);
        Plan { seeds: done..look.unwrap_or(all).min(all), ..plan }
    }

    fn take_baseline(&mut self, experiment: &Experiment, trials: &Evaluation) -> Option<Tree> {
        self.baseline = trials.points.clone();
        self.baseline.truncate(experiment.final_seeds() * cases(experiment));
        let (library, whole) = (experiment.description().role().library(), &trials.scores()[0]);
        let entries = Some(&whole.coverage).filter(|entries| entries.contains(&0))?;
        let trimmed = gp_ops::cut_unentered(library, whole.tree(), entries);
        if trimmed.size() >= whole.tree().size() {
            return None;
        }
        self.steps.push((Reason::NeverRan, trimmed.clone()));
        Some(trimmed)
    }

    fn judge(&mut self, experiment: &Experiment, trials: &Evaluation) -> Judgement {
        self.points.extend_from_slice(&trials.points);
        let differs = self.differs(experiment);
        if !differs && self.points.len() < self.baseline.len() {
            return Judgement::Undecided;
        }
        self.points.clear();
        if differs {
            return Judgement::Reject;
        }
        self.steps.push((Reason::NoDifference, trials.scores()[0].tree().clone()));
        (self.next_node, self.cuts, self.has_cut) = (self.next_node - 1, Vec::new(), true);
        Judgement::Keep
    }

    /// Goes over the nodes from the root down, and again for as long as a pass has kept a cut.
    fn next_cut(&mut self, library: &Library, tree: &mut Tree) -> Option<Tree> {
        while self.cuts.is_empty() {
            if self.next_node >= tree.size() {
                if !std::mem::take(&mut self.has_cut) {
                    return None;
                }
                self.next_node = 0;
            }
            self.cuts = gp_ops::cuts(library, tree, self.next_node);
            self.cuts.reverse();
            self.next_node += 1;
        }
        self.cuts.pop()
    }
}

impl SameBehavior {
    /// Whether the points of the cut differ measurably from the whole tree's on the same seeds.
    fn differs(&self, experiment: &Experiment) -> bool {
        let (points, cases) = (&self.points, cases(experiment));
        let on_size = Vec::from_iter(size_terms(experiment).map(|(name, _)| name));
        let terms =
            self.terms.iter().enumerate().filter(|(_, name)| !on_size.contains(&name.as_str()));
        let terms = Vec::from_iter(terms.map(|(index, _)| index));
        let is_off = |terms: &[usize], errors: f64| {
            let gap = |(cut, whole): (&Vec<f64>, &Vec<f64>)| {
                terms.iter().map(|&term| cut[term] - whole[term]).sum::<f64>()
            };
            let seeds = points.chunks(cases).zip(self.baseline.chunks(cases));
            // A seed on which the whole tree has no valid score says nothing about a cut.
            let seeds = seeds.filter(|(_, whole)| whole.iter().flatten().all(|x| x.is_finite()));
            let gaps: Moments =
                seeds.map(|(cut, whole)| mean(cut.iter().zip(whole).map(gap))).collect();
            let gap = gaps.mean().unwrap_or(f64::NAN).abs();
            gap.is_nan() || gap > errors * gaps.standard_error().unwrap_or(0.0)
        };
        let early = EARLY_LOOKS.iter().find(|(seeds, _)| seeds * cases == points.len());
        let early = early.filter(|_| points.len() < self.baseline.len());
        let (sum, each) = early.map_or(MEASURABLE, |&(_, errors)| (errors, errors));
        is_off(&terms, sum) || terms.chunks(1).any(|term| is_off(term, each))
    }
}
