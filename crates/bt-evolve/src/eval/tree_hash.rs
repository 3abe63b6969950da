//! Fingerprints of trees. They ignore comments and labels.

use bt_chromosome::{Tree, Value};

use crate::stats::Fingerprint;

impl Fingerprint {
    /// Equal trees get the same fingerprint, however their numbers are written.
    pub(crate) fn of(tree: &Tree) -> Self {
        Self::of_tree(tree, |value| value.as_integer().map_or(value.clone(), Value::from))
    }

    /// Trees get the same fingerprint if their numbers have the same orders of magnitude.
    pub(crate) fn roughly(tree: &Tree) -> Self {
        let magnitude = |number: f64| libm::log10(number.abs()).floor().into();
        Self::of_tree(tree, |value| value.as_float().map_or(value.clone(), magnitude))
    }

    /// `counts_as` gives the value that is hashed in place of each of the tree's.
    fn of_tree(tree: &Tree, counts_as: impl Fn(&Value) -> Value) -> Self {
        let mut print = Self::EMPTY;
        for node in tree.walk().map(|visit| visit.node) {
            let mut named = Vec::from_iter(node.properties().filter(|p| !p.0.starts_with('_')));
            named.sort_by_key(|(name, _)| *name);
            print.add(format_args!("{:?}{}", node.name(), node.children().len()));
            for (name, value) in node.arguments().iter().map(|value| ("", value)).chain(named) {
                print.add(format_args!(" {name}={}", counts_as(value)));
            }
        }
        print
    }
}
