//! The trials behind a report: what each node is worth, which trees differ, and replays.

mod ablation;
mod drawing;
mod report;
mod variety;
mod warnings;

use bt_chromosome::{Diagnostic, Tree};
use bt_world::{Failure, Outcome, Replay, Trial, TrialId};
use fitness_events::Scorer;

use crate::eval::{Batch, Evaluation, Plan, Score};
use crate::experiment::{Experiment, Opponents};
use crate::protocol::{Ask, AskTell, Error};
use crate::search::{Search, Summary};
use ablation::Ablation;
pub use drawing::Drawing;
use report::{Chronicle, Entry, Kind};
pub use report::{Recording, Report};

/// Takes a closer look at trees that have been scored, by [ask and tell](AskTell), and gives a
/// [`Report`]. A [`Run`](crate::Run) does that by itself.
#[derive(Debug)]
pub struct Review {
    experiment: Experiment,
    scorer: Scorer,
    /// For the replays and the worth of nodes.
    opponents: Opponents,
    batch: Batch,
    subjects: Vec<Subject>,
    /// The part of the batch with the replays, and whose they are.
    replays: (usize, Vec<String>),
    run: Option<Finished>,
}

#[derive(Debug)]
struct Subject {
    name: String,
    kind: Kind,
    score: Score,
    ablation: Option<Ablation>,
}

#[derive(Debug)]
struct Finished {
    summary: Summary,
    chronicle: Chronicle,
    /// The part of the batch with the trees that may be shown beside the winner.
    candidates: usize,
}

impl Review {
    /// Inspects and records each of some named trees, which an [`Evaluation`] of this experiment has
    /// scored.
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
        review.record(Vec::from_iter(0..review.subjects.len()));
        Ok(review)
    }

    /// Inspects the winner of a search that is over, and records it and the best reference tree. Without
    /// references, that is the best start tree. Other roles that evolve run their last champions in
    /// those trials.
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
        let merit = |index: &usize| {
            let Subject { kind, score, .. } = &review.subjects[*index];
            (*kind == Kind::Reference, score.mean().max(f64::MIN))
        };
        let rival = (1..review.subjects.len())
            .max_by(|a, b| merit(a).0.cmp(&merit(b).0).then(merit(a).1.total_cmp(&merit(b).1)));
        review.record([0].into_iter().chain(rival).collect());

        let trees = variety::candidates(summary.best().tree(), search.notable());
        let plan = Plan::training(&review.experiment, review.seeds().div_ceil(2));
        let candidates = review.play(trees, plan);
        review.run =
            Some(Finished { chronicle: Chronicle::new(search, &summary), summary, candidates });
        Ok(review)
    }

    fn empty(experiment: &Experiment, first_id: u64) -> Result<Self, Error> {
        let (subjects, replays, run) = Default::default();
        let (scorer, batch) = (experiment.check()?, Batch::new(first_id));
        Ok(Self {
            experiment: experiment.clone(),
            scorer,
            opponents: experiment.opponents(),
            batch,
            subjects,
            replays,
            run,
        })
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

    /// On the first fresh seed of the first case.
    fn record(&mut self, subjects: Vec<usize>) {
        let mut plan = Plan { wants_replay: true, ..self.plan(self.seeds().min(1)) };
        plan.cases.truncate(1);
        let subjects = subjects.into_iter().map(|index| &self.subjects[index]);
        let (names, trees) =
            subjects.map(|own| (own.name.clone(), own.score.tree().clone())).unzip();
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
        self.batch.is_over().then_some(())?;
        let mut scores = Vec::from_iter(self.subjects.iter().map(|subject| &subject.score));
        let mut report = Report::new(&self.experiment, &scores);
        report.trees = self.subjects.iter().map(|subject| self.entry(subject)).collect();
        let (part, names) = &self.replays;
        let recording = |(trial, replay): &(Trial, Replay)| {
            // A game may have recorded only some. There is one trial for each name, in a row.
            let name = &names[(u64::from(trial.id()) - self.batch.first_id_of(*part)) as usize];
            Recording::new(&self.experiment, name, trial, replay)
        };
        report.recordings = self.batch[*part].replays.iter().map(recording).collect();
        if let Some(Finished { summary, chronicle, candidates }) = &self.run {
            let candidates = self.batch[*candidates].scores();
            scores.extend(candidates);
            let different = variety::pick(summary, candidates, &scores);
            report.add_run(&self.experiment, summary, chronicle.clone(), different);
        }
        Some(report)
    }

    fn entry(&self, Subject { name, kind, score, ablation }: &Subject) -> Entry {
        let mut entry = Entry::new(&self.experiment, name, *kind, score);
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
}
