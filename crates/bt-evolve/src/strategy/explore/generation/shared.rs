//! Plans the shared trials of the screening, and takes their outcomes.

use bt_chromosome::Tree;
use bt_world::{Cast, Outcome};

use super::{Generation, Pending};
use crate::stats::{Profile, ScoreTotals};
use crate::strategy::explore::children::Child;
use crate::strategy::explore::race::Challenger;
use crate::strategy::explore::screening::Standing;
use crate::strategy::explore::window::Samples;
use crate::strategy::{Play, Setup};

/// The search for new children for one trial ends after this many misses in a row.
const MAX_MISSES: usize = 30;

/// The incumbent gets a quarter of the agents until it has had this many plays, and then a sixth.
const SETTLED_PLAYS: f64 = 200.0;
const HELD_DIVISORS: (usize, usize) = (4, 6);

/// No entrant gets more than this part of the other agents, so that each meets several seeds.
const LEAST_ENTRANTS: usize = 3;

/// The change of a former incumbent's child is tried on the present one if it has this much evidence.
const EVIDENCE_TO_REBASE: f64 = 0.5;

impl Generation {
    pub(super) fn plan_shared(&mut self, setup: &Setup) -> Option<Play> {
        let seed = self.explorer.window.fresh_number();
        let case = self.random.index(setup.cases())?;
        let (seats, incumbent) = (setup.agents(case), &self.explorer.incumbent);
        let divisor = if incumbent.shared.weight() < SETTLED_PLAYS {
            HELD_DIVISORS.0
        } else {
            HELD_DIVISORS.1
        };
        let free = seats - (seats / divisor).max(1);
        let (mut trees, mut agents, parent) =
            (vec![incumbent.tree.clone()], Vec::new(), incumbent.number);
        let (mut index, mut misses) = (0, 0);
        while agents.len() < free && misses < MAX_MISSES {
            let Some(entrant) = self.explorer.screening.entrants.get_mut(index) else {
                misses = if self.enter_screening(setup) { 0 } else { misses + 1 };
                continue;
            };
            let count = entrant
                .wanted_agents(setup)
                .min(free - agents.len())
                .min(free.div_ceil(LEAST_ENTRANTS));
            if count > 0 && entrant.child.parent == parent {
                entrant.pending += count;
                agents.extend(std::iter::repeat_n(trees.len(), count));
                trees.push(entrant.child.tree.clone());
            }
            index += 1;
        }
        if misses == MAX_MISSES && !setup.is_exact() {
            // All children have been tried, so they may have another chance.
            self.explorer.screening.tried.clear();
        }
        if agents.is_empty() && free > 0 && setup.is_exact() {
            return None;
        }
        agents.resize(seats, 0);
        self.random.shuffle(&mut agents);
        let cast = Cast::new(setup.role(), agents.iter().map(|&index| &trees[index]));
        self.pending.push_back(Pending::Shared { trees, agents, parent });
        Some(Play { seed, case, cast })
    }

    fn enter_screening(&mut self, setup: &Setup) -> bool {
        let Some(child) = self.next_child(setup) else { return false };
        let explorer = &mut self.explorer;
        let child = Child { parent: explorer.incumbent.number, ..child };
        let has_entered = !explorer.race.holds(&child.tree)
            && explorer.screening.enter(child, &explorer.incumbent.tree);
        explorer
            .screening
            .children()
            .last()
            .filter(|_| has_entered)
            .inspect(|child| self.counts.add_tree(&child.tree));
        has_entered
    }

    pub(super) fn take_shared(
        &mut self,
        setup: &Setup,
        outcome: &Outcome,
        trees: &[Tree],
        agents: &[usize],
        parent: u64,
    ) {
        let sizes = Vec::from_iter(trees.iter().map(|tree| setup.size(tree)));
        let mut plays = vec![(ScoreTotals::default(), Profile::default()); trees.len()];
        for (&index, record) in agents.iter().zip(outcome.records(setup.role())) {
            plays[index].0.add(setup.scorer.score(record, sizes[index]));
            plays[index].1.add(record);
        }
        let invalid = ScoreTotals::from_iter(plays.iter().map(|(totals, _)| *totals)).stand_in();
        let score =
            |totals: &ScoreTotals| Some(totals.mean(invalid)).filter(|score| score.is_finite());
        for (tree, (totals, _)) in trees.iter().zip(&plays) {
            self.counts.add_score(tree, score(totals).filter(|_| totals.invalid == 0));
        }
        let (explorer, held) = (&mut self.explorer, score(&plays[0].0));
        let incumbents = [&mut explorer.incumbent].into_iter().chain(&mut explorer.former);
        for (incumbent, held) in incumbents.filter(|known| known.number == parent).zip(held) {
            let before = incumbent.shared;
            incumbent.shared.add_weighted(held, plays[0].0.count() as f64);
            incumbent.shared = if incumbent.shared.is_finite() { incumbent.shared } else { before };
            incumbent.profile.merge(&plays[0].1);
        }
        for (tree, (totals, profile)) in trees.iter().zip(&plays).skip(1) {
            let entrants = &mut self.explorer.screening.entrants;
            let Some(index) = entrants
                .iter()
                .position(|known| known.child.parent == parent && known.child.tree == *tree)
            else {
                continue;
            };
            let entrant = &mut entrants[index];
            entrant.pending = entrant.pending.saturating_sub(totals.count());
            let [own, held] = [score(totals), held].map(|score| score.unwrap_or(f64::NAN));
            entrant.pairs.add(own, held, totals.count() as f64);
            entrant.profile.merge(profile);
            self.judge_entrant(setup, index);
        }
    }

    /// Drops the entrant at an index, lets it go on, or passes it on to the race.
    pub(super) fn judge_entrant(&mut self, setup: &Setup, index: usize) {
        let is_frozen = self.is_frozen(setup);
        let explorer = &mut self.explorer;
        let Some(entrant) = explorer.screening.entrants.get(index) else { return };
        let parent = std::iter::once(&explorer.incumbent)
            .chain(&explorer.former)
            .find(|known| known.number == entrant.child.parent);
        let Some(parent) = parent.filter(|_| entrant.pairs.is_finite()) else {
            explorer.screening.entrants.remove(index);
            return;
        };
        let (is_stale, is_playing) =
            (parent.number != explorer.incumbent.number, entrant.pending > 0);
        if is_stale && is_playing || entrant.pairs.plays() == 0.0 && !is_stale {
            return;
        }
        let (standing, lead) = explorer.screening.judge(setup, index, parent, explorer.trials);
        let level = parent.shared.mean().unwrap_or(f64::NAN);
        if !is_stale && matches!(standing, Standing::Open)
            || is_frozen && !is_stale && matches!(standing, Standing::Harmless)
        {
            return;
        }
        let entrant = explorer.screening.remove(index);
        explorer.front.offer(
            &entrant.child.tree,
            level + lead.mean - 2.0 * lead.deviation / lead.plays.sqrt(),
        );
        match standing {
            Standing::Loses => {}
            _ if is_stale => {
                if entrant.evidence > EVIDENCE_TO_REBASE {
                    explorer.rebase(setup, &entrant.child);
                }
            }
            Standing::Qualifies(origin) => self.enter_race(
                setup,
                Challenger::new(Child { origin, ..entrant.child }, Samples::new()),
            ),
            Standing::Harmless | Standing::Open => {
                let gain = setup.size_points(&entrant.child.tree)
                    - setup.size_points(&explorer.incumbent.tree);
                let pruned = explorer.incumbent.pruned_to(entrant.child.tree, gain);
                self.succeed(setup, pruned);
            }
        }
    }
}
