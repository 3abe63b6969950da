//! Lists smaller versions of a tree, for pruning.

use bt_chromosome::{Library, Node, NodeRole, Tree};

use crate::wiring::without_new_unread_writers;

/// Returns the valid trees that result from removing the node at `index`,
/// [simplified](Library::simplify) and smallest first.
///
/// The node is either deleted with its whole branch, or replaced by one of its children. If that
/// leaves actions whose keys no node reads any more, a version without those actions is returned
/// too. No result breaks a [lock](bt_chromosome::Lock).
pub fn cuts(library: &Library, tree: &Tree, index: usize) -> Vec<Tree> {
    let Some(node) = tree.node(index) else { return Vec::new() };
    let mut deleted = tree.clone();
    let deleted = deleted.splice(index, []).map(|_| deleted);
    let hoisted = node.children().iter().filter_map(|child| {
        let mut hoisted = tree.clone();
        *hoisted.node_mut(index)? = child.clone();
        Some(hoisted)
    });
    let mut cuts = Vec::new();
    for cut in deleted.into_iter().chain(hoisted) {
        let versions = without_new_unread_writers(library, tree, &cut).into_iter().chain([cut]);
        let valid = versions.filter(|cut| library.validate(cut).is_ok());
        let allowed = valid.filter_map(|cut| tree.pass_locks_to(cut.unlocked()));
        cuts.extend(allowed.map(|cut| library.simplify(&cut)));
    }
    cuts.sort_by_key(Tree::size);
    cuts.dedup();
    cuts
}

/// Removes the branches that were never entered, and [simplifies](Library::simplify) the result.
/// `entries` holds the number of times that each node was entered, in depth-first order.
///
/// In the trials that were counted, the result behaves exactly like `tree`. Locked parts are kept.
pub fn cut_unentered(library: &Library, tree: &Tree, entries: &[u64]) -> Tree {
    let is_idle = |index: usize| entries.get(index) == Some(&0);
    let (visits, mut cut) = (Vec::from_iter(tree.walk()), tree.clone());
    let has_locks = tree.root().has_locks();
    // Go backwards, so that a cut never changes the index of a node that is still to be visited.
    for visit in visits.iter().rev().filter(|visit| is_idle(visit.index)) {
        let Some(parent) = visit.parent.filter(|&parent| !is_idle(parent)) else { continue };
        let (fail, before) = (|| Node::new("fail"), has_locks.then(|| cut.clone()));
        let above = visits[parent].node;
        match (above.flow(), above.callee()) {
            (flow, _) if flow.continues_on_success().is_some() => drop(cut.splice(visit.index, [])),
            // A child's weight affects the draws even if that child is never picked.
            (flow, _) if flow.is_weighted() => {}
            (_, Some((NodeRole::Condition, _))) => {
                cut.node_mut(parent).into_iter().for_each(|guard| *guard = fail());
            }
            // Other parents need a child in this position.
            _ if visit.node.size() > 1 => drop(cut.splice(visit.index, [fail()])),
            _ => {}
        }
        if let Some(before) = before {
            cut = before.pass_locks_to(cut.unlocked()).unwrap_or(before);
        }
    }
    library.simplify(&cut)
}
