//! Deletes the branches that a crowd has never entered, which screening would find only one at a time.

use bt_chromosome::Tree;
use bt_world::Outcome;

use super::Generation;
use crate::strategy::Setup;

/// A branch counts as unused after this many plays.
const LEAST_PLAYS: usize = 40;

/// How often each of the incumbent's nodes was entered in the trials of its estimate.
#[derive(Debug, Default)]
pub(super) struct Coverage {
    entries: Vec<u64>,
    plays: usize,
}

impl Coverage {
    pub(super) fn add(&mut self, setup: &Setup, tree: &Tree, outcome: &Outcome) {
        let entries = outcome.coverage(setup.role(), 0).filter(|all| all.len() == tree.size());
        if let Some(entries) = entries.filter(|entries| entries[0] > 0) {
            self.entries.resize(entries.len(), 0);
            self.entries
                .iter_mut()
                .zip(entries)
                .for_each(|(all, new)| *all = all.saturating_add(*new));
            self.plays += outcome.records(setup.role()).count();
        }
    }
}

impl Generation {
    pub(super) fn prune_unentered(&mut self, setup: &Setup) {
        let (tree, Coverage { entries, plays }) = (&self.explorer.incumbent.tree, &self.coverage);
        if *plays >= LEAST_PLAYS
            && let Some(cut) =
                setup.admit(gp_ops::cut_unentered(setup.gate.library(), tree, entries))
            && cut.size() < tree.size()
            && setup.size_points(&cut) >= setup.size_points(tree)
        {
            self.prune_to(setup, cut);
        }
    }
}
