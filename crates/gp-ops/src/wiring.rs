//! Finds which nodes of a tree depend on each other through blackboard keys.

use std::collections::HashSet;

use bt_chromosome::{Access, Library, Node, Tree};

use crate::Part;

/// Counts the nodes that are probably useless, judging by the keys that they declare. These are
/// nodes that need a key that nothing sets, and actions that write only keys that nothing needs.
pub fn loose_ends(library: &Library, tree: &Tree) -> usize {
    if library.keys().is_empty() {
        return 0;
    }
    let sensed = library.keys().iter().filter(|key| key.needs_no_writer()).map(|key| key.name());
    let written = tree.walk().flat_map(|visit| keys(library, visit.node, Access::Writes));
    let set: HashSet<&str> = written.chain(sensed).collect();
    let starved = tree.walk().filter(|v| needs(library, v.node).any(|key| !set.contains(key)));
    starved.count() + unread_writers(library, tree).len()
}

/// If `child` has more actions whose keys no node reads than its parent, returns it without all such actions.
pub fn without_new_unread_writers(library: &Library, parent: &Tree, child: &Tree) -> Option<Tree> {
    if library.keys().is_empty() {
        return None;
    }
    let unread = unread_writers(library, child);
    if unread.len() <= unread_writers(library, parent).len() {
        return None;
    }
    let mut without = child.clone();
    unread.iter().rev().for_each(|&index| drop(without.splice(index, [])));
    Some(without)
}

pub(crate) fn keys<'a>(
    library: &'a Library,
    node: &'a Node,
    access: Access,
) -> impl Iterator<Item = &'a str> {
    library.resolve(node).into_iter().flat_map(move |call| call.keys(access))
}

fn needs<'a>(library: &'a Library, node: &'a Node) -> impl Iterator<Item = &'a str> {
    keys(library, node, Access::Reads).chain(keys(library, node, Access::Tests))
}

/// Finds the actions that write only keys that no node needs. A key that only such actions need
/// counts as unneeded too.
fn unread_writers(library: &Library, tree: &Tree) -> Vec<usize> {
    let mut unread: Vec<usize> = Vec::new();
    loop {
        let others = tree.walk().filter(|visit| unread.binary_search(&visit.index).is_err());
        let needed: HashSet<&str> = others.flat_map(|visit| needs(library, visit.node)).collect();
        let found = tree.walk().filter(|visit| {
            let mut written = keys(library, visit.node, Access::Writes).peekable();
            Part::of(library, visit.node) == Some(Part::Action)
                // The game may read what a `set` writes.
                && visit.node.key().is_none()
                && written.peek().is_some()
                && written.all(|key| !needed.contains(key))
        });
        let found = Vec::from_iter(found.map(|visit| visit.index));
        if found.len() == unread.len() {
            return found;
        }
        unread = found;
    }
}
