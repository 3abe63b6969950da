//! Chooses the next trial.

use bt_chromosome::Tree;
use bt_world::Cast;

use super::{Generation, Pending, Purpose};
use crate::strategy::explore::preview::{Knowledge, Preview};
use crate::strategy::explore::screening::is_crowd;
use crate::strategy::explore::trust::Use;
use crate::strategy::explore::window::Seed;
use crate::strategy::{Play, Setup};

/// In a crowd, the race gets only this share of the pending trials, so that the screening never stands still.
const RACING_SHARE_IN_CROWD: f64 = 0.4;

impl Generation {
    pub(super) fn plan(&mut self, setup: &Setup) -> Option<Play> {
        if self.left.racing > 0 {
            let play = self.plan_racing(setup);
            // If there is nothing to play, only an outcome can change that.
            if play.is_some() || !self.pending.is_empty() {
                self.left.racing -= usize::from(play.is_some());
                return play;
            }
            self.left.racing = 0;
        }
        if self.left.retests > 0 {
            self.retests =
                self.explorer.archive.retests(setup, std::mem::take(&mut self.left.retests));
        }
        if let Some((tree, case)) = self.retests.pop() {
            let seed = self.explorer.window.fresh_number();
            return Some(self.play(setup, tree, (seed, case), Purpose::Retest));
        }
        if std::mem::take(&mut self.left.audits) > 0
            && let Some(audit) = self.plan_audit(setup)
        {
            return Some(audit);
        }
        self.left.estimating = self.left.estimating.checked_sub(1)?;
        let seed = self.explorer.window.fresh_seed(setup);
        let place = (seed.number, seed.case);
        self.fresh_seeds.push(seed);
        Some(self.play(setup, self.explorer.incumbent.tree.clone(), place, Purpose::Estimate))
    }

    /// The incumbent comes first, then the children that are racing, and then new ones.
    fn plan_racing(&mut self, setup: &Setup) -> Option<Play> {
        let own = self.pending.iter().filter(|trial| matches!(trial, Pending::Own { .. })).count();
        let is_race_full =
            own as f64 >= RACING_SHARE_IN_CROWD * setup.evolution().parallel_trials as f64;
        if is_race_full && is_crowd(setup) && !setup.is_exact() && !self.is_opening {
            return self.plan_shared(setup);
        }
        let mut effort = 0;
        loop {
            let play = self.plan_incumbent(setup).or_else(|| self.plan_challenger(setup));
            if play.is_some() || is_crowd(setup) {
                return play.or_else(|| self.plan_shared(setup));
            }
            if !self.breed(setup, &mut effort) {
                return None;
            }
        }
    }

    /// Plays the newest seed that the incumbent lacks. In a crowd it needs none until a child is racing.
    fn plan_incumbent(&mut self, setup: &Setup) -> Option<Play> {
        loop {
            let explorer = &self.explorer;
            let (tree, samples) = (&explorer.incumbent.tree, &explorer.incumbent.samples);
            let is_playing = |number: u64| {
                self.pending.iter().any(|trial| matches!(trial, Pending::Own { tree: own, seed, .. } if *seed == number && own == tree))
            };
            let is_needed = self.is_opening
                || setup.is_exact()
                || !is_crowd(setup)
                || !explorer.race.challengers.is_empty();
            let is_missing = |seed: &&Seed| {
                is_needed && !samples.contains_key(&seed.number) && !is_playing(seed.number)
            };
            let seed = explorer.window.seeds.iter().find(is_missing)?;
            let (place, tree) = ((seed.number, seed.case), tree.clone());
            let Knowledge::Result(sample) =
                Preview::new(setup, explorer, &self.conditions, &tree).on(seed)
            else {
                return Some(self.play(setup, tree, place, Purpose::Race(None)));
            };
            self.explorer.incumbent.samples.insert(place.0, sample);
            self.judge_all(setup);
        }
    }

    /// Plays the newest seed that a racing child lacks.
    fn plan_challenger(&mut self, setup: &Setup) -> Option<Play> {
        loop {
            let (explorer, challengers) = (&self.explorer, &self.explorer.race.challengers);
            let (index, seed) = explorer.race.ready().find_map(|index| {
                let (samples, pending) = (&challengers[index].samples, &challengers[index].pending);
                let is_missing = |seed: &&Seed| {
                    !samples.contains_key(&seed.number) && !pending.contains(&seed.number)
                };
                Some((index, explorer.window.seeds.iter().find(is_missing)?))
            })?;
            let (tree, place) = (challengers[index].child.tree.clone(), (seed.number, seed.case));
            let foretold = match Preview::new(setup, explorer, &self.conditions, &tree).on(seed) {
                Knowledge::Result(sample) => {
                    self.explorer.race.challengers[index].samples.insert(place.0, sample);
                    self.judge(setup, index);
                    continue;
                }
                Knowledge::Prefix { trace, words, .. } => Some((trace, words)),
                Knowledge::Nothing => None,
            };
            self.explorer.race.challengers[index].pending.insert(place.0);
            return Some(self.play(setup, tree, place, Purpose::Race(foretold)));
        }
    }

    /// Plays one of the incumbent's seeds again, without probes.
    fn plan_audit(&mut self, setup: &Setup) -> Option<Play> {
        let (incumbent, seeds) = (&self.explorer.incumbent, self.explorer.window.seeds.iter());
        let known = |seed: &Seed| {
            Some(((seed.number, seed.case), incumbent.samples.get(&seed.number)?.score))
        };
        let &(place, score) = self.random.pick(&Vec::from_iter(seeds.filter_map(known)))?;
        Some(self.play(setup, incumbent.tree.clone(), place, Purpose::Audit(score)))
    }

    fn play(
        &mut self,
        setup: &Setup,
        tree: Tree,
        (seed, case): (u64, usize),
        purpose: Purpose,
    ) -> Play {
        let trust = &self.explorer.trust;
        let is_traced =
            trust.level != Use::Nothing && !matches!(purpose, Purpose::Audit(_) | Purpose::Retest);
        let tracing = is_traced
            .then(|| self.conditions.tracing(setup.gate.library(), &tree, trust.probes_all));
        let cast = Cast::new(setup.role(), std::iter::repeat_n(&tree, setup.agents(case)));
        let cast =
            tracing.iter().fold(cast, |cast, tracing| cast.with_probes(tracing.probes.clone()));
        self.pending.push_back(Pending::Own { tree, seed, purpose, tracing });
        Play { seed, case, cast }
    }
}
