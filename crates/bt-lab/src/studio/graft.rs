//! Takes a suggestion, or one branch of it, into the designer's tree.

use bt_chromosome::{Change, Definition, Diff, Document, Library, Node, NodeRole, Tree, Visit};
use bt_evolve::Error;
use bt_evolve::operators::{Limits, Refusal, admit};

use super::editor::Editor;
use super::outline::{self, Outline, Place};
use crate::support::{error, error_with_help};

/// A take that has passed the gate of the operators.
pub(super) struct Taken {
    pub text: String,
    /// The number of the branch in the file.
    pub number: usize,
    /// A sentence on what has been done.
    pub words: String,
}

/// Where a branch goes. It replaces the node `old`, and then moves to a `place` if it has one. A new branch has only that.
#[derive(Clone, Copy)]
struct Graft {
    old: Option<usize>,
    place: Option<(usize, Place)>,
}

/// Takes the branch at `index` of `other` into the open file. Parts that do not change keep their comments and subtrees.
pub(super) fn take(
    editor: &Editor,
    limits: Limits,
    other: &Tree,
    index: usize,
) -> Result<Taken, Error> {
    let (mut open, library) = (editor.linked()?, &editor.library);
    // The comments above the root stay at the top of the file, whatever becomes of the root.
    let mut comments = open.root().comments().clone();
    comments.above.clear();
    open.root_mut().set_comments(comments);
    other.node(index).ok_or_else(|| error("the tree has no such node"))?;
    let diff = Diff::new(&open, other);
    let (graft, branch) = (
        Graft::new(library, &diff, [&open, other], index),
        commented(&diff, [&open, other], index),
    );
    let mut outline = Outline { trees: vec![open.clone()], library };
    let at = graft.apply(&mut outline, branch)?;
    let taken = admit(library, limits, &open, outline.trees.remove(0))
        .map_err(|refusal| refused(refusal, &open))?;
    if taken == open {
        return Err(error("your tree already has that, so nothing was taken"));
    }

    // The same change is made where the nodes are written, which may be in a subtree.
    let (document, branch) = (editor.document()?, taken.node(at).expect("it has been grafted"));
    let numbers = written_numbers(document, editor.main);
    let in_place = |graft: Graft, branch: &Node| {
        editor.rewrite(|document| {
            let branch = folded(document, branch);
            let number =
                outline::change(document, library, |outline| graft.apply(outline, branch))?;
            Some(number)
                .filter(|_| editor.link(document).is_ok_and(|linked| linked == taken))
                .ok_or_else(|| error("it changes more"))
        })
    };
    let words = graft.words(&open, branch, index == 0);
    let old = graft.old.and_then(|old| numbers.get(old)?.last().copied());
    let place = graft.place.and_then(|(target, place)| {
        let numbers = numbers.get(target)?;
        Some((*if place == Place::Inside { numbers.last() } else { numbers.first() }?, place))
    });
    if let Ok((text, number)) = in_place(Graft { old, place }, branch) {
        return Ok(Taken { text, number, words });
    }
    let root = numbers[0][0];
    let (text, _) = in_place(Graft { old: Some(root), place: None }, taken.root())?;
    Ok(Taken {
        text,
        number: root,
        words: words
            + " A subtree had to be written out for that, so that its other uses stay as they are.",
    })
}

fn refused(refusal: Refusal, open: &Tree) -> Error {
    let Refusal::Invalid(errors) = refusal else {
        let locked = open.walk().filter(|visit| visit.node.lock().is_some());
        let locked = Vec::from_iter(locked.map(|visit| label(visit.node))).join(", ");
        let message =
            format!("nothing was taken, because it would change or move what is locked ({locked})");
        return error_with_help(message, "take another branch, or unlock that first");
    };
    error(format!("nothing was taken, because your tree would not be valid: {errors:#}"))
}

fn label(node: &Node) -> String {
    format!("`{}`", Tree::new(node.head()).unlocked())
}

/// The other tree's branch, with the comments of the nodes that the open tree has too.
fn commented(diff: &Diff<'_>, [open, other]: [&Tree; 2], index: usize) -> Node {
    let mut commented = other.clone().bare();
    for (new, old) in (0..other.size()).filter_map(|new| Some((new, diff.origin(new)?))) {
        let comments = open.node(old).map(|node| node.comments().clone()).unwrap_or_default();
        commented.node_mut(new).into_iter().for_each(|node| node.set_comments(comments.clone()));
    }
    commented.node(index).expect("the index has been checked").clone()
}

fn ancestors<'a>(visits: &'a [Visit<'_>], index: usize) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(visits[index].parent, |&above| visits[above].parent)
}

impl Graft {
    /// A branch replaces the one that it descends from. One that is new or has moved goes beside the nearest node that has kept
    /// its place, or else first or last, as it is in the other tree.
    fn new(library: &Library, diff: &Diff<'_>, [open, other]: [&Tree; 2], index: usize) -> Self {
        let (ours, theirs) = (Vec::from_iter(open.walk()), Vec::from_iter(other.walk()));
        let has_moved = |node: usize| {
            diff.changes().any(|change| matches!(change, Change::Moved { new, .. } if new == node))
        };
        let old = match diff.origin(index) {
            _ if index == 0 => Some(0),
            // This is a new decorator around a branch that both trees have.
            None if theirs[index].node.children().len() == 1 => diff.origin(index + 1),
            origin => origin,
        };
        if index == 0 || old.is_some() && !has_moved(index) {
            return Self { old, place: None };
        }
        let anchor =
            ancestors(&theirs, index).find(|&above| diff.origin(above).is_some()).unwrap_or(0);
        let parent = diff.origin(anchor).unwrap_or(0);
        // The child of that parent which holds a node of the other tree.
        let holder = |node: usize| {
            let origin = diff.origin(node).filter(|_| !has_moved(node))?;
            let mut line = [origin].into_iter().chain(ancestors(&ours, origin));
            line.find(|&own| ours[own].parent == Some(parent)).filter(|&own| Some(own) != old)
        };
        let before = (anchor + 1..index).rev().find_map(holder).zip(Some(Place::After));
        let after = (index + theirs[index].node.size()..anchor + theirs[anchor].node.size())
            .find_map(holder);
        let is_first = ancestors(&theirs, index).take_while(|&above| above != anchor).count()
            == index - anchor - 1;
        let fallback = match ours[parent].node {
            node if is_first && !node.children().is_empty() => (parent + 1, Place::Before),
            node if library.role(node).is_some_and(NodeRole::is_leaf) => (parent, Place::Before),
            _ => (parent, Place::Inside),
        };
        let place = before.or(after.zip(Some(Place::Before))).unwrap_or(fallback);
        let is_within = |old: usize| (old..old + ours[old].node.size()).contains(&place.0);
        Self { old, place: Some(place).filter(|_| !old.is_some_and(is_within)) }
    }

    /// Returns the number that the branch has afterwards.
    fn apply(self, outline: &mut Outline<'_>, branch: Node) -> Result<usize, Error> {
        let number = match (self.old, self.place) {
            (None, Some((target, place))) => return outline.insert(branch, target, place),
            (Some(old), Some((target, place))) => outline.move_node(old, target, place)?,
            (old, None) => old.ok_or_else(|| error("the tree has no such node"))?,
        };
        outline.replace(number, vec![branch]).map(|_| number)
    }

    fn words(self, open: &Tree, branch: &Node, is_whole: bool) -> String {
        let (new, named) = (label(branch), |index| open.node(index).map(label).unwrap_or_default());
        match (self.old, self.place) {
            _ if is_whole => "It is your tree now.".to_owned(),
            (old, Some((target, place))) => {
                let verb = if old.is_some() { "moved" } else { "added" };
                let side = match place {
                    Place::Before => "before",
                    Place::After => "after",
                    Place::Inside | Place::Around => "at the end of",
                };
                format!("{new} was {verb} {side} {}.", named(target))
            }
            (old, None) => {
                format!("{new} has replaced your branch {}.", old.map(named).unwrap_or_default())
            }
        }
    }
}

/// For each node of the linked tree, the numbers of the `subtree` nodes that lead to it in the file, and then its own. The
/// document must link.
fn written_numbers(document: &Document, main: usize) -> Vec<Vec<usize>> {
    let trees = outline::trees(document);
    let first: usize = trees[..main].iter().map(Tree::size).sum();
    let of_node = |visit: Visit<'_>| {
        let called = visit
            .node
            .arguments()
            .first()
            .and_then(|name| name.as_text())
            .filter(|_| is_subtree(visit.node));
        match document.trees().iter().position(|tree| Some(tree.name()) == called) {
            Some(inner) => {
                let mut numbers = written_numbers(document, inner);
                numbers[0].insert(0, first + visit.index);
                numbers
            }
            None => vec![vec![first + visit.index]],
        }
    };
    trees[main].walk().flat_map(of_node).collect()
}

fn is_subtree(node: &Node) -> bool {
    node.name() == "subtree"
}

/// Restores each `subtree` node of the document, wherever a branch has its expansion unchanged.
fn folded(document: &Document, branch: &Node) -> Node {
    let (written, mut tree) = (outline::trees(document), Tree::new(branch.clone()));
    for node in
        written.iter().flat_map(Tree::walk).map(|visit| visit.node).filter(|node| is_subtree(node))
    {
        let Ok(meant) = document.link_tree(&Definition::new("", node.clone().into())) else {
            continue;
        };
        let at = tree.walk().position(|visit| visit.node == meant.root());
        at.and_then(|at| tree.node_mut(at))
            .into_iter()
            .for_each(|expansion| *expansion = node.clone());
    }
    tree.into()
}

#[cfg(test)]
mod tests {
    use bt_chromosome::Document;
    use bt_evolve::operators::Limits;

    use super::Editor;
    use crate::project::trees::Libraries;

    const TWO_LEAVES: &str = "selector { a; b }";

    /// The file and the sentence after a take, or its error.
    fn taken(open: &str, other: &str, index: usize) -> Result<(String, String), String> {
        let main = "action a; action b; action c; action d".parse().unwrap();
        let libraries = Libraries { main, ..Libraries::default() };
        let editor = Editor::new("open.kdl", None, Ok(Some(open.into())), &libraries);
        let taken = super::take(&editor, Limits::new(8, 8), &other.parse().unwrap(), index);
        taken.map(|taken| (taken.text, taken.words)).map_err(|error| format!("{error:#}"))
    }

    /// Returns the sentence.
    #[track_caller]
    fn check(open: &str, other: &str, index: usize, expected: &str) -> String {
        let (text, words) = taken(open, other, index).unwrap();
        assert_eq!(text.trim(), expected.parse::<Document>().unwrap().to_string().trim());
        words
    }

    #[track_caller]
    fn check_refused(open: &str, other: &str, index: usize, cause: &str) {
        let error = taken(open, other, index).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }

    #[test]
    fn a_whole_tree_keeps_the_comments_of_the_nodes_that_stay() {
        let open = "// Top.\nselector {\na // first\nb // gone\n}";
        check(
            open,
            "invert { selector { c; a } }",
            0,
            "// Top.\ninvert { selector { c\na // first\n} }",
        );
    }

    #[test]
    fn a_branch_replaces_the_one_that_it_came_from_and_leaves_the_rest() {
        let (other, taken) = (
            "selector { d; sequence { a; wait 2; c } }",
            "selector { b; sequence { a; wait 2; c } }",
        );
        check("selector { b; sequence { a; wait 1 } }", other, 2, taken);
        let words =
            check(TWO_LEAVES, "selector { c; invert { b } }", 2, "selector { a; invert { b } }");
        assert_eq!(words, "`invert` has replaced your branch `b`.");
    }

    #[test]
    fn a_lock_stays_and_nothing_that_it_covers_is_changed_or_moved() {
        let open = "selector { invert _lock=branch { wait 1 }; b }";
        check(
            open,
            "selector { invert { wait 1 }; c _lock=node }",
            0,
            "selector { invert _lock=branch { wait 1 }; c }",
        );
        for index in [0, 1, 2] {
            check_refused(
                open,
                "selector { invert { wait 2 }; b }",
                index,
                "what is locked (`invert`)",
            );
        }
        check_refused(open, "selector { c; invert { wait 1 }; b }", 1, "what is locked");
    }

    #[test]
    fn a_take_that_changes_nothing_or_passes_the_size_limit_is_refused() {
        check_refused(TWO_LEAVES, "selector { a; b; c }", 1, "already has that");
        check_refused(TWO_LEAVES, "selector { a; b; sequence { c; c; c; c; c } }", 3, "limit of 8");
    }

    #[test]
    fn a_moved_branch_is_moved() {
        let words =
            check("selector { a; b; c }", "selector { c; a; b; d }", 1, "selector { c; a; b }");
        assert_eq!(words, "`c` was moved before `a`.");
    }

    #[test]
    fn a_new_branch_keeps_its_priority_even_if_it_is_nested() {
        check(
            TWO_LEAVES,
            "selector { a; invert { c }; b; d }",
            2,
            "selector { a; invert { c }; b }",
        );
        check(TWO_LEAVES, "selector { invert { c }; d }", 1, "selector { invert { c }; a; b }");
        check(TWO_LEAVES, "selector { a; b; sequence { c; d } }", 4, "selector { a; b; c }");
    }

    #[test]
    fn a_change_within_a_subtree_is_made_there_unless_it_has_other_uses() {
        let file = |main: &str, seconds| {
            format!(
                "tree main {{ selector {{\n// First.\n{main}\n}} }}\ntree t {{ sequence {{\na // why\nwait {seconds}\n}} }}"
            )
        };
        let other = "selector { sequence { a; wait 2 }; b }";
        check(&file("subtree t\nb", 1), other, 3, &file("subtree t\nb", 2));
        check(
            &file("subtree t\nb", 1),
            "selector { sequence { a; wait 1 }; c }",
            0,
            &file("subtree t\nc", 1),
        );
        let other = "selector { sequence { a; wait 1 }; sequence { a; wait 2 } }";
        let words = check(
            &file("subtree t\nsubtree t", 1),
            other,
            6,
            &file("subtree t\nsequence { a; wait 2 }", 1),
        );
        assert!(words.ends_with("its other uses stay as they are."));
    }
}
