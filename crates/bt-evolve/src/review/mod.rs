//! The trials behind a report: the ablation of each node, trees that behave differently, and
//! replays.

mod ablation;
mod drawing;
mod report;
mod variety;
mod warnings;

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::{Failure, Outcome, Replay, Trial, TrialId};
use fitness_events::Scorer;

use crate::eval::{Batch, Evaluation, Plan, Score};
use crate::experiment::{Experiment, Opponents};
use crate::protocol::{Ask, AskTell, Error};
use crate::search::{Search, Summary};
use ablation::Ablation;
pub use drawing::Drawing;
use report::{Entry, Estimate, Kind, SearchHistory};
pub use report::{Recording, Report};

/// Plays the trials behind a [`Report`] on trees that have been scored, by [ask and tell](AskTell).
/// It records replays, counts how often each node runs, and measures what the score loses without
/// each node. A [`Run`](crate::Run) plays its review by itself.
///
/// ```
/// # use bt_evolve::{Ask, AskTell, Error, Report, Review, Search, World};
/// fn report_on(finished: &Search, world: &dyn World) -> Result<Option<Report>, Error> {
///     let mut review = Review::of_search(finished)?;
///     while let Ask::Trial(trial) = review.ask() {
///         review.tell(trial.id(), world.play(&trial))?;
///     }
///     Ok(review.report())
/// }
/// ```
#[derive(Debug)]
pub struct Review {
    experiment: Experiment,
    scorer: Scorer,
    /// The opponents in the replays and in the ablations.
    opponents: Opponents,
    batch: Batch,
    subjects: Vec<Subject>,
    /// The part of the batch with the replays, and the name of the tree in each.
    replays: (usize, Vec<String>),
    run: Option<FinishedSearch>,
}

#[derive(Debug)]
struct Subject {
    name: String,
    kind: Kind,
    score: Score,
    ablation: Option<Ablation>,
}

impl Subject {
    fn named_tree(&self) -> (String, Tree) {
        (self.name.clone(), self.score.tree().clone())
    }
}

#[derive(Debug)]
struct FinishedSearch {
    summary: Summary,
    history: SearchHistory,
    /// The part of the batch with the trees that may be shown beside the winner.
    candidates: usize,
    /// The part with earlier best trees, and the generation of each.
    milestones: (usize, Vec<usize>),
}

impl Review {
    /// Starts a review of some named trees, which an [`Evaluation`] of this experiment has scored.
    /// Each gets an ablation and a replay.
    pub fn new<'a>(
        experiment: &Experiment,
        scores: impl IntoIterator<Item = (&'a str, &'a Score)>,
    ) -> Result<Self, Error> {
        let mut review = Self::empty(experiment, 0)?;
        for (name, score) in scores {
            experiment.description().role().library().validate(score.tree())?;
            let terms = score.terms().map(|(name, _)| name);
            let measures = score.measures().map(|(name, _)| name);
            if !terms.eq(review.scorer.terms())
                || !measures.eq(experiment.description().role().measures().names())
            {
                let message = format!("the score of `{name}` comes from another experiment");
                return Err(Diagnostic::error(message).into());
            }
            if !score.is_exact() {
                review.experiment.distrust();
            }
            review.add(name, Kind::Given, score);
        }
        review.record(review.subjects.iter().map(Subject::named_tree).collect());
        Ok(review)
    }

    /// Starts a review of a search that is over. The winner gets an ablation and a replay. The best
    /// reference tree gets a replay too, or the best start tree if there are no references, and so does each tree of a front. Other
    /// roles that evolve run their last champions in these trials.
    pub fn of_search(search: &Search) -> Result<Self, Error> {
        let summary = search.summary().ok_or(Diagnostic::error("the search is not over"))?;
        let mut review = Self::empty(search.experiment(), search.next_id())?;
        if !summary.best().is_exact() {
            review.experiment.distrust();
        }
        review.opponents = search.last_champions();
        review.add("winner", Kind::Winner, summary.best());
        summary.starts().for_each(|(name, score)| review.add(&name, Kind::Start, score));
        summary.references().for_each(|(name, score)| review.add(name, Kind::Reference, score));
        let rivals = 1..review.subjects.len();
        (1..).zip(summary.smaller()).for_each(|(rank, score)| {
            review.add(&format!("smaller/{rank}.kdl"), Kind::Smaller, score)
        });
        let merit = |index: &usize| {
            let Subject { kind, score, .. } = &review.subjects[*index];
            (*kind == Kind::Reference, score.mean().max(f64::MIN))
        };
        let rival = rivals
            .max_by(|a, b| merit(a).0.cmp(&merit(b).0).then(merit(a).1.total_cmp(&merit(b).1)));
        let shown = [0].into_iter().chain(rival).map(|index| review.subjects[index].named_tree());
        let front =
            summary.front().iter().map(|point| (point.file(), point.score().tree().clone()));
        review.record(shown.chain(front).collect());

        let trees = variety::candidates(&summary, search.notable());
        let plan = Plan::training(&review.experiment, review.seeds().div_ceil(2));
        let candidates = review.play(trees, plan);
        let (generations, trees) = search.milestones().into_iter().unzip();
        let milestones = (review.play(trees, review.plan(review.seeds().div_ceil(3))), generations);
        review.run = Some(FinishedSearch {
            milestones,
            history: SearchHistory::new(search, &summary),
            summary,
            candidates,
        });
        Ok(review)
    }

    fn empty(experiment: &Experiment, first_id: u64) -> Result<Self, Error> {
        let (subjects, replays, run) = Default::default();
        let (scorer, opponents) = (experiment.check()?, experiment.opponents());
        let (experiment, batch) = (experiment.clone(), Batch::new(first_id));
        Ok(Self { experiment, scorer, opponents, batch, subjects, replays, run })
    }

    fn seeds(&self) -> usize {
        self.experiment.report_seeds().min(self.experiment.evolution().report_trials)
    }

    fn plan(&self, seeds: usize) -> Plan {
        Plan { opponents: self.opponents.clone(), ..Plan::training(&self.experiment, seeds) }
    }

    fn add(&mut self, name: &str, kind: Kind, score: &Score) {
        let plan = self.plan(self.seeds());
        let ablation = matches!(kind, Kind::Winner | Kind::Given).then(|| {
            Ablation::new(&self.experiment, &self.scorer, score.tree(), plan, &mut self.batch)
        });
        self.subjects.push(Subject { name: name.to_owned(), kind, score: score.clone(), ablation });
    }

    /// Plans a replay of each of these named trees, on the first fresh seed of the first case.
    fn record(&mut self, trees: Vec<(String, Tree)>) {
        let mut plan = Plan { wants_replay: true, ..self.plan(self.seeds().min(1)) };
        plan.cases.truncate(1);
        let (names, trees) = trees.into_iter().unzip();
        self.replays = (self.play(trees, plan), names);
    }

    fn play(&mut self, trees: Vec<Tree>, plan: Plan) -> usize {
        self.batch.add(Evaluation::of(&self.experiment, &self.scorer, trees, plan))
    }

    /// How many trials have been counted, and how many there are.
    pub fn trials_done(&self) -> (usize, usize) {
        self.batch.progress()
    }

    /// The report, once there is nothing left to ask.
    pub fn report(&self) -> Option<Report> {
        if !self.batch.is_over() {
            return None;
        }
        let mut scores = Vec::from_iter(self.subjects.iter().map(|subject| &subject.score));
        let mut report = Report::new(&self.experiment, &scores);
        let leader = self.leader();
        report.trees = self.subjects.iter().map(|subject| self.entry(subject)).collect();
        for (entry, score) in report.trees.iter_mut().zip(&scores) {
            entry.behind = leader.and_then(|leader| Estimate::of_lead(scores[leader], score));
        }
        report.leader = leader;
        let (part, names) = &self.replays;
        let recording = |(trial, replay): &(Trial, Replay)| {
            // There is one trial for each name, with consecutive ids. A game may have recorded only
            // some of them.
            let name = &names[(u64::from(trial.id()) - self.batch.first_id_of(*part)) as usize];
            Recording::new(&self.experiment, name, trial, replay)
        };
        report.recordings = self.batch[*part].replays.iter().map(recording).collect();
        if let Some(FinishedSearch { summary, history, candidates, milestones }) = &self.run {
            let (mut history, earlier) = (history.clone(), self.batch[milestones.0].scores());
            let milestone =
                |(generation, score): (&usize, _)| Some((*generation, Estimate::of(score)?));
            history.milestones = milestones.1.iter().zip(earlier).filter_map(milestone).collect();
            let candidates = self.batch[*candidates].scores();
            scores.extend(candidates);
            let different = variety::pick(summary, candidates, &scores);
            report.add_run(&self.experiment, summary, history, different);
        }
        Some(report)
    }

    /// The start tree's score, if that is among the subjects.
    fn start(&self) -> Option<&Score> {
        self.subjects
            .iter()
            .map(|subject| &subject.score)
            .find(|score| score.tree() == self.experiment.start())
    }

    /// The index of the winner, or else of the tree that breaks the fewest limits and scores highest.
    fn leader(&self) -> Option<usize> {
        let merit = |index: usize| {
            let Subject { kind, score, .. } = &self.subjects[index];
            let kept = score.limits(self.start()).iter().filter(|check| check.is_kept).count();
            ((*kind == Kind::Winner, kept), score.mean().max(f64::MIN))
        };
        (0..self.subjects.len())
            .rev()
            .max_by(|&a, &b| merit(a).0.cmp(&merit(b).0).then(merit(a).1.total_cmp(&merit(b).1)))
    }

    fn entry(&self, Subject { name, kind, score, ablation }: &Subject) -> Entry {
        let mut entry = Entry::new(&self.experiment, name, *kind, score, self.start());
        if let Some(ablation) = ablation {
            entry.drawing.mark_changes(self.experiment.starts(), score.tree());
            ablation.annotate(&self.batch, &mut entry.drawing);
        }
        entry
    }
}

impl AskTell for Review {
    fn ask(&mut self) -> Ask {
        self.batch.ask()
    }

    fn tell(&mut self, id: TrialId, outcome: Result<Outcome, Failure>) -> Result<(), Error> {
        self.batch.tell(id, outcome)
    }

    fn start_tree(&self, role: &str) -> Option<Tree> {
        self.experiment.start_of(role).cloned()
    }
}
