//! Our own search, behind `explore`, `fine-tune` and `pareto`. It is a local search with one incumbent, and no population.
//!
//! Children of the incumbent [race](race) against it on a [window] of seeds, and most drop out after one trial.
//! Where the game gives [traces], many are scored or vetoed without any. Where a trial holds many agents, they are
//! first [screened](screening) in shared trials. Limits and objectives bring an [archive] of trees, which sets the race's [aim].

mod aim;
mod archive;
mod children;
mod comparison;
mod front;
mod generation;
mod incumbent;
mod lead;
mod preview;
mod race;
mod screening;
mod traces;
mod trust;
mod window;

use std::collections::VecDeque;

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::stats::Moments;
use crate::strategy::{
    Ending, Findings, Kind, Setup, Sizing, Stage, Strategy, Work, from_json, to_json, top_trees,
};
use archive::Archive;
use children::{Child, Origin};
use front::Front;
use generation::Generation;
use incumbent::Incumbent;
use race::Race;
use screening::Screening;
use trust::{Trust, Use};
use window::Window;

/// How many former incumbents are kept. Their children may still be playing, and they are candidates too.
const FORMER_INCUMBENTS: usize = 4;

/// A lead of this many standard deviations of one trial over the start tree takes few trials to confirm.
const FAR_AHEAD: f64 = 2.0;

pub(super) const KIND: Kind = Kind {
    state: ("explore", 2),
    check: children::check_mutators,
    start: |setup, starts, _| {
        setup.require_unlocked_starts()?;
        Ok(Box::new(Explorer::new(setup, starts)))
    },
    restore: |setup, source| {
        Ok(Box::new(from_json(setup, source, |explorer: &Explorer| {
            (explorer.window.fits(setup) && explorer.archive.fits(setup)).then(|| explorer.trees())
        })?))
    },
    sizing: Sizing::Padded,
    ending: Ending::Confirmed,
};

/// The search between two generations. No trial is pending then.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Explorer {
    incumbent: Incumbent,
    /// The latest first.
    former: VecDeque<Incumbent>,
    /// The best incumbent from before a restart.
    champion: Option<Incumbent>,
    window: Window,
    trust: Trust,
    race: Race,
    screening: Screening,
    /// Children that come before any new mutation.
    queue: VecDeque<Child>,
    /// The incumbent's next node to try deleting, and how many of its nodes have not been tried.
    pruning: (usize, usize),
    front: Front,
    #[serde(default, skip_serializing_if = "Archive::is_unused")]
    archive: Archive,
    /// The start tree's scores in the first generation.
    start_scores: Moments,
    generations: u64,
    trials: u64,
    /// The generations since the last gain or restart.
    stalled: usize,
}

impl Explorer {
    fn new(setup: &Setup, starts: &[Tree]) -> Self {
        let mut starts = setup.tidy_starts(starts).into_iter();
        let incumbent = Incumbent::new(0, starts.next().unwrap_or_default());
        Self {
            queue: starts.map(|tree| Child { tree, origin: Origin::Start, parent: 0 }).collect(),
            pruning: (0, incumbent.tree.size()),
            incumbent,
            former: VecDeque::new(),
            champion: None,
            window: Window::default(),
            trust: Trust::new(setup),
            race: Race::default(),
            screening: Screening::default(),
            front: Front::default(),
            archive: Archive::new(setup),
            start_scores: Moments::default(),
            generations: 0,
            trials: 0,
            stalled: 0,
        }
    }

    /// The incumbent or the champion, whichever has the better estimate.
    fn leader(&self) -> &Incumbent {
        let leads = |champion: &&Incumbent| !self.incumbent.outscores(champion);
        self.champion.as_ref().filter(leads).unwrap_or(&self.incumbent)
    }

    /// The tree that would be the winner, with the scores behind its estimate.
    fn best_with_scores(&self) -> (&Tree, Moments) {
        match self.archive.best() {
            Some(best) => (&best.tree, best.results.scores),
            None => (&self.leader().tree, self.leader().fresh),
        }
    }

    fn renew_aim(&mut self, setup: &Setup) {
        self.race.aim = self.archive.aim(setup, &self.incumbent.tree);
    }

    /// Before a generation, goes on from another tree if the archive has one that suits its aim better.
    fn steer(&mut self, setup: &Setup, random: &mut Random) {
        if let Some(known) = self.archive.steer(setup, &self.incumbent.tree, random) {
            let (tree, fresh) = (known.tree.clone(), known.results.scores);
            self.race.challengers.retain(|challenger| challenger.child.tree != tree);
            self.replace_incumbent(Incumbent { fresh, ..self.incumbent.followed_by(tree) });
            self.queue.retain(|child| child.origin == Origin::Start);
            self.screening.entrants.clear();
            self.screening.forget_tried(self.trials);
        }
        self.renew_aim(setup);
    }

    /// Makes another tree the incumbent.
    fn replace_incumbent(&mut self, new: Incumbent) {
        self.pruning = (self.pruning.0, new.tree.size());
        self.former.push_front(std::mem::replace(&mut self.incumbent, new));
        self.former.truncate(FORMER_INCUMBENTS);
    }

    /// Makes deletions the next children, in place of the changes of former incumbents that are still waiting.
    fn queue_cuts(&mut self, setup: &Setup) {
        let parent = self.incumbent.number;
        self.queue.retain(|child| child.origin == Origin::Start);
        let cuts = children::deepest_cuts(setup, &self.incumbent.tree).into_iter();
        self.queue.extend(cuts.map(|tree| Child { tree, origin: Origin::Mutated, parent }));
    }

    /// Applies the change that a child has made to a former incumbent to the present one.
    fn rebased(&self, setup: &Setup, child: &Child) -> Option<Child> {
        let Incumbent { tree, number, .. } = &self.incumbent;
        let merged = gp_ops::merge(
            &self.incumbent.or_former(&self.former, child.parent)?.tree,
            tree,
            &child.tree,
        )?;
        let merged =
            setup.admit(setup.gate.admit(tree, merged)?).filter(|merged| merged != tree)?;
        Some(Child { tree: merged, origin: Origin::Rebased, parent: *number })
    }

    /// Sets the best tree aside, and begins again at the start tree.
    fn restart(&mut self, setup: &Setup) {
        self.champion = Some(self.leader().clone());
        self.replace_incumbent(self.incumbent.followed_by(setup.tidy_start()));
        self.archive.set_all_aside();
        self.former.clear();
        self.queue.clear();
        (self.race, self.screening, self.stalled) = Default::default();
    }

    /// Forgets all seeds, with their scores and traces.
    fn clear_window(&mut self) {
        self.window.clear();
        self.incumbent.samples.clear();
        self.former.iter_mut().for_each(|former| former.samples.clear());
        self.race.challengers.iter_mut().for_each(race::Challenger::forget_samples);
    }

    fn ranked(&self) -> impl Iterator<Item = &Tree> {
        let best = [self.leader(), &self.incumbent].into_iter().chain(&self.champion);
        let others = self.race.leaders().chain(self.former.iter().map(|former| &former.tree));
        let archived = self.archive.trees().filter(|_| self.archive.best().is_some());
        archived.chain(best.map(|best| &best.tree)).chain(others)
    }

    fn trees(&self) -> Vec<&Tree> {
        let racing = self.race.challengers.iter().map(|challenger| &challenger.child);
        let children = racing.chain(self.screening.children()).chain(&self.queue);
        let others = children.map(|child| &child.tree).chain(self.front.trees());
        self.ranked().chain(others).chain(self.archive.trees()).collect()
    }
}

impl Strategy for Explorer {
    fn work(&self, setup: &Setup, random: Random, wasted: u64) -> Work {
        Work::Stream(Box::new(Generation::new(self.clone(), setup, random, wasted)))
    }

    fn stage(&self) -> Stage {
        Stage::Racing
    }

    fn forget_scores(&mut self, setup: &Setup) {
        self.incumbent = Incumbent::new(self.incumbent.number, self.best_with_scores().0.clone());
        self.archive = Archive::new(setup);
        self.clear_window();
        (self.champion, self.screening, self.front, self.stalled) = Default::default();
    }

    fn best(&self, _: &Setup) -> Vec<&Tree> {
        top_trees(self.ranked())
    }

    fn findings(&self, setup: &Setup) -> Findings<'_> {
        let size = self.best_with_scores().0.size();
        Findings {
            smaller: match setup.criteria.objectives().is_empty() {
                true => [self.front.below(size), self.archive.smaller(setup, size)].concat(),
                false => Vec::new(),
            },
            front: self.archive.front(setup),
            excesses: self.archive.excesses(setup),
            notable: self.ranked().chain(self.front.trees()).collect(),
            cells: Vec::new(),
            candidates: self.best(setup),
        }
    }

    fn stop_tracing(&mut self) -> bool {
        std::mem::replace(&mut self.trust.level, Use::Nothing) != Use::Nothing
    }

    fn is_far_ahead(&self) -> bool {
        let (start, best) = (self.start_scores, self.leader().fresh);
        // In a crowd the start tree has played only one trial.
        let spread = best.deviation().map(|own| own.max(start.deviation().unwrap_or(0.0)));
        let lead = best.mean().zip(start.mean()).map(|(best, start)| best - start);
        lead.zip(spread).is_some_and(|(lead, spread)| lead > FAR_AHEAD * spread)
    }

    fn save(&self) -> Box<RawValue> {
        to_json(self)
    }
}
