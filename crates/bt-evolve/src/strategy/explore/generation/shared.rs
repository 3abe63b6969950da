//! Plans the shared trials of the screening, and takes their outcomes.

use bt_chromosome::Tree;
use bt_world::{Cast, Outcome};

use super::{Generation, Pending};
use crate::stats::{Profile, ScoreTotals};
use crate::strategy::explore::children::{Child, Origin};
use crate::strategy::explore::race::Challenger;
use crate::strategy::explore::screening::Standing;
use crate::strategy::explore::window::Samples;
use crate::strategy::{Play, Setup};

/// The search for new children for one trial ends after this many misses in a row.
const MAX_MISSES: usize = 30;

/// After this many generations without a gain, this share of the children are lean, until this many attempts in a row
/// have given no new one. The usual mutators would take long to try them all.
const LEAN_CHILDREN: (usize, f64, usize) = (2, 0.5, 300);

/// The incumbent gets a quarter of the agents until it has had this many plays, and then a sixth.
const SETTLED_PLAYS: f64 = 200.0;
const HELD_DIVISORS: (usize, usize) = (4, 6);

/// No entrant gets more than this part of the other agents, so that each meets several seeds.
const LEAST_ENTRANTS: usize = 3;

/// The change of a former incumbent's child is tried on the present one if it has this much evidence.
const EVIDENCE_TO_REBASE: f64 = 0.2;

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
        self.explorer.screening.entrants.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let (mut index, mut misses) = (0, 0);
        while agents.len() < free && misses < MAX_MISSES {
            let Some(entrant) = self.explorer.screening.entrants.get_mut(index) else {
                misses = if self.enter_screening(setup) { 0 } else { misses + 1 };
                continue;
            };
            let count = entrant
                .wanted_agents(setup, &trees[0], self.explorer.trials)
                .min(free - agents.len())
                .min(free.div_ceil(LEAST_ENTRANTS));
            if count > 0 && entrant.child.parent == parent {
                entrant.pending += count;
                agents.extend(std::iter::repeat_n(trees.len(), count));
                trees.push(entrant.child.tree.clone());
            }
            index += 1;
        }
        let (screening, trials) = (&mut self.explorer.screening, self.explorer.trials);
        if !setup.is_exact() && (misses == MAX_MISSES || screening.is_retry_due(trials)) {
            screening.forget_tried(trials);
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

    /// Tries to add a new entrant, and returns whether it has.
    fn enter_screening(&mut self, setup: &Setup) -> bool {
        let (stalled, share, most_misses) = LEAN_CHILDREN;
        let wants_lean = self.explorer.queue.is_empty()
            && self.explorer.stalled >= stalled
            && self.random.chance(share * (1.0 - setup.evolution().tuning_share));
        while wants_lean && self.explorer.screening.lean_misses < most_misses {
            let lean =
                self.breeder.lean_child(setup, &self.explorer.incumbent.tree, &mut self.random);
            if lean.is_some_and(|tree| self.screen(tree, Origin::Mutated)) {
                self.explorer.screening.lean_misses = 0;
                return true;
            }
            self.explorer.screening.lean_misses += 1;
        }
        self.next_child(setup).is_some_and(|child| self.screen(child.tree, child.origin))
    }

    /// Makes a tree an entrant, unless one like it has been tried.
    fn screen(&mut self, tree: Tree, origin: Origin) -> bool {
        let explorer = &mut self.explorer;
        let child = Child { tree, origin, parent: explorer.incumbent.number };
        let has_entered = !explorer.race.holds(&child.tree)
            && explorer.screening.enter(child, &explorer.incumbent.tree);
        if let Some(entrant) = explorer.screening.entrants.last().filter(|_| has_entered) {
            self.counts.add_tree(&entrant.child.tree);
        }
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
        let parent = explorer.incumbent.or_former(&explorer.former, entrant.child.parent);
        let Some(parent) = parent.filter(|_| entrant.pairs.is_finite()) else {
            explorer.screening.entrants.remove(index);
            return;
        };
        let (is_stale, is_playing) =
            (parent.number != explorer.incumbent.number, entrant.pending > 0);
        if is_stale && is_playing || entrant.pairs.plays() == 0.0 && !is_stale {
            return;
        }
        let (standing, lead) =
            explorer.screening.judge(setup, index, (parent, &explorer.race.aim), explorer.trials);
        let level = parent.shared.mean().unwrap_or(f64::NAN);
        if !is_stale && matches!(standing, Standing::Open)
            || is_frozen && !is_stale && matches!(standing, Standing::Harmless)
        {
            return;
        }
        let entrant = explorer.screening.remove(index);
        if setup.criteria.is_empty() {
            let low = level + lead.mean - 2.0 * lead.deviation / lead.plays.sqrt();
            explorer.front.offer(&entrant.child.tree, low);
        }
        let standing = match standing {
            Standing::Loses
                if explorer.archive.is_new_ground(setup, &entrant.child.tree, &entrant.profile) =>
            {
                Standing::Qualifies(Origin::Distinct)
            }
            standing => standing,
        };
        match standing {
            Standing::Loses => {}
            _ if is_stale => {
                if entrant.evidence > EVIDENCE_TO_REBASE {
                    explorer.queue.extend(explorer.rebased(setup, &entrant.child));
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
