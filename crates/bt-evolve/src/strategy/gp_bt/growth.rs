//! The state of GP-BT between two generations, and the step to the next.

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::Failure;
use gp_ops::Random;
use serde::{Deserialize, Serialize};

use super::learned::{Frame, Learned};
use super::lesson::{Finding, Lesson};
use crate::eval::ScoreSheet;
use crate::experiment::Technique;
use crate::protocol::Error;
use crate::stats::Seeds;
use crate::strategy::Setup;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Growth {
    #[serde(rename = "holder")]
    incumbent: Candidate,
    /// What the last lesson has proposed, and the frames that it took.
    proposals: Vec<Candidate>,
    pub lesson_steps: u64,
    /// In a deterministic world: the best tree so far with its score, and for each case the score with
    /// which the incumbent was seen to win it.
    best: Option<(Tree, f64)>,
    wins: Vec<Option<f64>>,
    /// The generations since the incumbent's last gain.
    stalled: usize,
    /// Whether the incumbent wins every case, and a generation has accounted for the frames that showed it.
    pub is_over: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Candidate {
    learned: Learned,
    tree: Tree,
}

impl Candidate {
    fn new(frame: &Frame, learned: Learned) -> Self {
        Self { tree: frame.tree(&learned), learned }
    }
}

impl Growth {
    pub(super) fn new(setup: &Setup, frame: &Frame) -> Self {
        let (proposals, lesson_steps, best, stalled, is_over) = Default::default();
        let wins = vec![None; setup.cases()];
        let incumbent = Candidate::new(frame, Learned::default());
        Self { incumbent, proposals, lesson_steps, best, wins, stalled, is_over }
    }

    fn candidates(&self) -> impl Iterator<Item = &Candidate> {
        [&self.incumbent].into_iter().chain(&self.proposals)
    }

    /// The trees of the next generation: the incumbent, and then the proposals.
    pub(super) fn playing(&self) -> impl Iterator<Item = &Tree> {
        self.candidates().map(|candidate| &candidate.tree)
    }

    pub(super) fn forget_scores(&mut self) {
        self.wins.fill(None);
        (self.best, self.is_over) = (None, false);
    }

    pub(super) fn best(&self) -> &Tree {
        self.best.as_ref().map_or(&self.incumbent.tree, |(tree, _)| tree)
    }

    pub(super) fn trees(&self) -> Vec<&Tree> {
        self.playing().chain([self.best()]).collect()
    }

    pub(super) fn fits(&self, setup: &Setup, frame: &Frame) -> bool {
        let fits = |Candidate { learned, tree }: &Candidate| {
            learned.is_within(frame.vocabulary.conditions.len()) && frame.tree(learned) == *tree
        };
        self.candidates().all(fits) && self.wins.len() == setup.cases()
    }

    /// Returns the state after a generation and the lesson that follows it.
    pub(super) fn next(
        &self,
        setup: &Setup,
        frame: &Frame,
        sheet: &ScoreSheet,
        random: &mut Random,
    ) -> Result<Self, Error> {
        let (scores, evolution) = (sheet.scores(), setup.evolution());
        let winner = gp_ops::elites(&scores, 1).pop().unwrap_or(0);
        let incumbent = self.candidates().nth(winner).unwrap_or(&self.incumbent).clone();
        let mut next = Self { incumbent, best: self.best.clone(), ..Self::new(setup, frame) };
        let by_case = sheet.rows().swap_remove(winner);
        if setup.is_exact() {
            next.stalled = if winner == 0 { self.stalled.saturating_add(1) } else { 0 };
            next.wins = (self.wins.iter().zip(&by_case))
                .map(|(won, now)| won.filter(|then| then == now))
                .collect();
            if self.best.as_ref().is_none_or(|(_, best)| scores[winner] > *best) {
                next.best = Some((next.incumbent.tree.clone(), scores[winner]));
            }
            next.is_over = next.wins.iter().all(Option::is_some);
        }
        if next.stalled >= evolution.patience
            && evolution.uses(Technique::Restarts)
            && !next.is_over
        {
            return Ok(Self { best: next.best, ..Self::new(setup, frame) });
        }
        next.learn(setup, frame, &by_case, random)?;
        Ok(next)
    }

    /// Plays the cases in random order up to one that the incumbent does not win, and takes a
    /// lesson there.
    fn learn(
        &mut self,
        setup: &Setup,
        frame: &Frame,
        by_case: &[f64],
        random: &mut Random,
    ) -> Result<(), Error> {
        let world = setup.experiment.description();
        let Some(stepper) = world.stepper() else { return Ok(()) };
        let open =
            world.training_cases().enumerate().filter(|(place, _)| self.wins[*place].is_none());
        let mut open = Vec::from_iter(open);
        random.shuffle(&mut open);
        let mut lesson = Lesson { setup, frame, learned: &self.incumbent.learned, steps: 0 };
        let mut overruled = 0;
        for (place, case) in open {
            let seed = Seeds::Searching.get(setup.evolution().seed, random.bits());
            let finding = Failure::catch(|| lesson.take(&**stepper, case.name(), seed, random));
            match finding.map_err(|failure| self.error(case.name(), seed, &failure))? {
                Finding::Won => {
                    self.wins[place] =
                        Some(by_case[place]).filter(|s| setup.is_exact() && s.is_finite());
                }
                Finding::Overruled => overruled += 1,
                Finding::Nothing => break,
                Finding::Rule(rule) => {
                    let ways = self.incumbent.learned.with_rule(&rule).into_iter();
                    let fits = |candidate: &Candidate| {
                        setup.evolution().limits().check(&candidate.tree).is_ok()
                    };
                    self.proposals =
                        ways.map(|way| Candidate::new(frame, way)).filter(fits).collect();
                    break;
                }
            }
        }
        if setup.is_exact() && overruled == self.wins.len() {
            let message = "`gp-bt` cannot learn anything: the start tree is the safe subtree, and \
                never gives way before the score stops rising";
            let help = "make the start tree fail wherever it is not needed, or leave it empty";
            return Err(Diagnostic::error(message).with_help(help).into());
        }
        self.lesson_steps = lesson.steps;
        Ok(())
    }

    fn error(&self, case: &str, seed: u64, failure: &Failure) -> Diagnostic {
        Diagnostic::error(format!(
            "a lesson (seed {seed}, case `{case}`) failed: {failure}\nIt began with the tree:\n{}",
            self.incumbent.tree
        ))
    }
}
