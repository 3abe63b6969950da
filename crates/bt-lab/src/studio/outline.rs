//! Applies the page's edits to the trees of a file.
//!
//! A node is identified by its number, counted depth first through all the file's trees, with subtrees not
//! expanded.

use std::collections::BTreeSet;

use bt_chromosome::{Document, Library, Lock, Node, NodeRole, Source, Tree, Value};
use bt_evolve::Error;
use serde::Deserialize;

use crate::support::error;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Edit {
    /// Inserts the node that `text` gives in KDL.
    Insert { text: String, target: usize, place: Place },
    /// Moves a branch, with its comments.
    Move { node: usize, target: usize, place: Place },
    /// Inserts a copy of a branch after that branch.
    Copy { node: usize },
    /// Removes a node and everything below it.
    Delete { node: usize },
    /// Removes a node, and leaves its children in its place.
    Unwrap { node: usize },
    /// Sets a parameter, if the value is in its range.
    Set { node: usize, param: String, value: Value },
    /// Locks a node or a branch against evolution, or with `None` unlocks it.
    Lock { node: usize, lock: Option<Lock> },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Place {
    Before,
    After,
    /// As the target's last child.
    Inside,
    /// As the target's parent.
    Around,
}

impl Edit {
    /// Edits the document, and returns the number of the node to select. An edit that leaves every node in its place
    /// selects none, because the designer may have clicked the next node before the answer arrives.
    pub(super) fn apply(
        self,
        document: &mut Document,
        library: &Library,
    ) -> Result<Option<usize>, Error> {
        let moves_nodes = !matches!(self, Self::Set { .. } | Self::Lock { .. });
        let node = change(document, library, |outline| outline.apply(self))?;
        Ok(Some(node).filter(|_| moves_nodes))
    }
}

/// Changes the trees of a document.
pub(super) fn change<T>(
    document: &mut Document,
    library: &Library,
    change: impl FnOnce(&mut Outline<'_>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut outline = Outline { trees: trees(document), library };
    let result = change(&mut outline)?;
    for (definition, tree) in document.trees_mut().iter_mut().zip(outline.trees) {
        // A tree that is written without a root stays that way until it gets a node.
        if definition.root().is_some() || tree != Tree::default() {
            *definition.root_mut() = Some(tree.into());
        }
    }
    Ok(result)
}

/// Returns a file's trees, with subtrees not expanded.
pub(super) fn trees(document: &Document) -> Vec<Tree> {
    let roots = document.trees().iter().map(|definition| definition.root().cloned());
    roots.map(|root| root.map_or_else(Tree::default, Tree::new)).collect()
}

pub(super) struct Outline<'a> {
    pub trees: Vec<Tree>,
    pub library: &'a Library,
}

impl Outline<'_> {
    fn apply(&mut self, edit: Edit) -> Result<usize, Error> {
        match edit {
            Edit::Insert { text, target, place } => {
                let node = Node::parse_all(&Source::new("<node>", &text))?.pop();
                self.insert(node.ok_or_else(|| error("there is no node to add"))?, target, place)
            }
            Edit::Move { node, target, place } => self.move_node(node, target, place),
            Edit::Copy { node } => {
                let copy = Tree::new(self.node(node)?.clone()).bare();
                self.insert(copy.into(), node, Place::After)
            }
            Edit::Delete { node } => self.replace(node, Vec::new()).map(|_| node.saturating_sub(1)),
            Edit::Unwrap { node } => {
                let children = self.node(node)?.children().to_vec();
                if children.len() > 1 && self.wrapper(node)?.is_some() {
                    return Err(error("only one node fits here, so first remove the others"));
                }
                self.replace(node, children).map(|_| node)
            }
            Edit::Set { node, param, value } => self.set(node, &param, value).map(|()| node),
            Edit::Lock { node, lock } => {
                self.node(node).map(|found| found.set_lock(lock)).map(|()| node)
            }
        }
    }

    /// Removes the branches at some numbers, each with the decorators above it.
    pub(super) fn cut_all(&mut self, numbers: &BTreeSet<usize>) -> Result<(), Error> {
        let mut tops = BTreeSet::new();
        for &(mut number) in numbers {
            while self.find(number)?.1 > 0 && self.wrapper(number)?.is_some() {
                number -= 1;
            }
            tops.insert(number);
        }
        tops.into_iter().rev().try_for_each(|top| self.replace(top, Vec::new()).map(drop))
    }

    /// Returns the tree that contains a node, and the node's index in it.
    fn find(&mut self, mut number: usize) -> Result<(&mut Tree, usize), Error> {
        for tree in &mut self.trees {
            match number.checked_sub(tree.size()) {
                Some(rest) => number = rest,
                None => return Ok((tree, number)),
            }
        }
        Err(error("the tree has no such node"))
    }

    fn node(&mut self, number: usize) -> Result<&mut Node, Error> {
        self.find(number).map(|(tree, index)| tree.node_mut(index).expect("it has been found"))
    }

    /// If only one node fits in this node's place, returns the composite that could hold several there.
    fn wrapper(&mut self, number: usize) -> Result<Option<Node>, Error> {
        let (library, (tree, index)) = (self.library, self.find(number)?);
        Ok(match tree.walk().nth(index).and_then(|visit| tree.node(visit.parent?)) {
            None => Some(Node::new("selector")),
            Some(parent) if is_full(library, parent) => Some(Node::new("sequence")),
            Some(_) => None,
        })
    }

    /// Replaces a branch with any number of nodes, and returns the branch. The comments above a root may be
    /// about the whole file, so they stay at the top.
    pub(super) fn replace(&mut self, number: usize, mut nodes: Vec<Node>) -> Result<Node, Error> {
        let (tree, index) = self.find(number)?;
        if index > 0 {
            return Ok(tree.splice(index, nodes).expect("it has been found"));
        }
        let mut old =
            std::mem::replace(tree.root_mut(), nodes.pop().unwrap_or(Tree::default().into()));
        let (mut theirs, mut ours) = (old.comments().clone(), tree.root().comments().clone());
        ours.above.splice(..0, std::mem::take(&mut theirs.above));
        tree.root_mut().set_comments(ours);
        old.set_comments(theirs);
        Ok(old)
    }

    /// Inserts a node, and returns its number.
    pub(super) fn insert(
        &mut self,
        mut new: Node,
        target: usize,
        place: Place,
    ) -> Result<usize, Error> {
        let (library, wrapper) = (self.library, self.wrapper(target)?);
        let takes_children = |node: &Node| library.role(node).is_some_and(|role| !role.is_leaf());
        let old = self.node(target)?;
        let size = old.size();
        match place {
            Place::Inside if !takes_children(old) => {
                Err(error(format!("`{}` takes no children", old.name())))
            }
            Place::Inside if is_full(library, old) => {
                let is_composite = library.role(&old.children()[0]) == Some(NodeRole::Composite);
                self.insert(new, target + 1, if is_composite { place } else { Place::After })
            }
            Place::Inside => {
                old.children_mut().push(new);
                Ok(target + size)
            }
            Place::Around if !takes_children(&new) || !new.children().is_empty() => {
                Err(error(format!("`{}` cannot wrap a node", new.name())))
            }
            Place::Around => {
                new.children_mut().push(Node::new("succeed"));
                let wrapped = self.replace(target, vec![new])?;
                *self.node(target + 1)? = wrapped;
                Ok(target)
            }
            Place::Before | Place::After => {
                let target = match wrapper {
                    Some(wrapper) => self.insert(wrapper, target, Place::Around)? + 1,
                    None => target,
                };
                let mut pair = vec![new, self.node(target)?.clone()];
                pair.rotate_left(usize::from(place == Place::After));
                self.replace(target, pair)?;
                Ok(if place == Place::After { target + size } else { target })
            }
        }
    }

    pub(super) fn move_node(
        &mut self,
        node: usize,
        target: usize,
        place: Place,
    ) -> Result<usize, Error> {
        let (size, is_root) = (self.node(node)?.size(), self.find(node)?.1 == 0);
        if (node..node + size).contains(&target) {
            return Err(error("a branch cannot be moved into itself"));
        }
        self.find(target)?;
        let branch = self.replace(node, Vec::new())?;
        // Moving a root leaves the empty tree in its place.
        let target = if target > node { target - size + usize::from(is_root) } else { target };
        self.insert(branch, target, place)
    }

    fn set(&mut self, number: usize, param: &str, value: Value) -> Result<(), Error> {
        let (library, node) = (self.library, self.node(number)?);
        let call = library.resolve(node).ok();
        let declared = call.and_then(|call| call.params().find(|known| known.name() == param));
        if let Some(range) =
            declared.map(|param| param.range()).filter(|range| !range.contains(&value))
        {
            return Err(error(format!("`{param}` must be {range}, not {value}")));
        }
        library.set_value(node, param, value);
        Ok(())
    }
}

/// Whether a node is a decorator that already has its one child.
fn is_full(library: &Library, node: &Node) -> bool {
    library.role(node).is_some_and(NodeRole::wraps) && node.children().len() == 1
}

#[cfg(test)]
mod tests {
    use bt_chromosome::Document;
    use serde_json::{Value, json};

    use super::Edit;

    /// Returns the file after an edit, and the node that is selected.
    fn edited(text: &str, edit: Value) -> Result<(String, Option<usize>), String> {
        let library =
            "action a; action b; action c { float speed min=0 max=2 default=1 }".parse().unwrap();
        let mut document: Document = text.parse().unwrap();
        let edit: Edit = serde_json::from_value(edit).unwrap();
        let selected = edit.apply(&mut document, &library).map_err(|error| format!("{error:#}"))?;
        Ok((document.to_string(), selected))
    }

    #[track_caller]
    fn check(before: &str, edit: Value, after: &str, selected: usize) {
        let after = after.parse::<Document>().unwrap().to_string();
        assert_eq!(edited(before, edit), Ok((after, Some(selected))));
    }

    fn insert(text: &str, place: &str, target: usize) -> Value {
        json!({ "op": "insert", "text": text, "place": place, "target": target })
    }

    fn shift(node: usize, place: &str, target: usize) -> Value {
        json!({ "op": "move", "node": node, "place": place, "target": target })
    }

    #[test]
    fn a_second_child_of_a_decorator_or_a_second_root_gets_a_composite() {
        check("invert { a }", insert("b", "inside", 0), "invert { sequence { a; b } }", 3);
        check("invert { a }", insert("b", "before", 1), "invert { sequence { b; a } }", 2);
        let nested = "invert { selector { a } }";
        check(nested, insert("b", "inside", 0), "invert { selector { a; b } }", 3);
        check("a", insert("b", "after", 0), "selector { a; b }", 2);
    }

    #[test]
    fn a_branch_moves_either_way_and_between_trees_with_its_comments() {
        let before = "sequence {\ninvert { a } // why\nb; c }";
        check(before, shift(1, "after", 3), "sequence { b\ninvert { a } // why\nc }", 2);
        check(before, shift(4, "before", 1), "sequence { c\ninvert { a } // why\nb }", 1);
        let two = "tree one { a }; tree two { sequence { b } }";
        let after = "tree one { selector }; tree two { sequence { b; a } }";
        check(two, shift(0, "after", 2), after, 3);
    }

    #[test]
    fn the_comment_at_the_top_of_a_file_outlasts_its_root() {
        check("// Mine.\na", insert("invert", "around", 0), "// Mine.\ninvert { a }", 0);
        check("// Mine.\ninvert { a }", json!({ "op": "unwrap", "node": 0 }), "// Mine.\na", 0);
        check("// Mine.\na", json!({ "op": "delete", "node": 0 }), "// Mine.\nselector", 0);
    }

    #[test]
    fn an_edit_that_makes_no_sense_is_refused() {
        let set = json!({ "op": "set", "node": 2, "param": "speed", "value": 3 });
        for (edit, message) in [
            (shift(0, "inside", 1), "a branch cannot be moved into itself"),
            (shift(1, "after", 9), "the tree has no such node"),
            (insert("b", "inside", 1), "`a` takes no children"),
            (insert("b", "around", 1), "`b` cannot wrap a node"),
            (set, "`speed` must be a number from 0 to 2, not 3"),
        ] {
            assert_eq!(edited("sequence { a; c }", edit), Err(message.to_owned()));
        }
    }
}
