//! Mutators that work on whole rules.

use bt_chromosome::{Access, Flow, Library, Node, NodeRole, Order, Tree};

use crate::keys::{sequence, with_writers};
use crate::part::{Site, sites};
use crate::wiring::keys;
use crate::{Context, Operator, graft};

const SECOND_CONDITION_SHARE: f64 = 0.2;
const SECOND_ACTION_SHARE: f64 = 0.08;
const INVERTED_SHARE: f64 = 0.25;

/// The probability that the condition for an action tests a blackboard key that the action reads, if one does.
const RELATED_SHARE: f64 = 0.5;

/// The probability that a new rule gets the highest priority.
const FIRST_SHARE: f64 = 0.5;

/// How often a new condition or action is drawn again, if the tree has one of its name already.
const REDRAWS: usize = 2;

/// A mutator that adds or changes a *rule*, which is a condition and the action that it allows. Neither is of use
/// without the other, so mutators that add one node at a time rarely find the pair.
///
/// A rule is a guard over its action, or a sequence of a condition and its action, depending on what the primitive
/// set offers. Some rules have two conditions or two actions. An action that reads a blackboard key comes with one
/// that writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleMutator {
    /// Inserts a new rule under the topmost selector, half the time as its first child. A tree that has no selector
    /// gets one as its new root.
    InsertRule,
    /// Puts a new rule ahead of any node, as an exception to it.
    InsertException,
    /// Makes any node depend on a new condition.
    AddCondition,
    /// Replaces a condition with another condition, or an action with another action.
    ReplaceLeaf,
    /// Copies a child of a composite, and replaces one condition or action in the copy.
    CopyBranch,
    /// Has one or two new actions follow an action, or one precede it.
    ExtendAction,
}

impl RuleMutator {
    /// Lists every rule mutator.
    pub fn all() -> impl Iterator<Item = Self> {
        use RuleMutator::*;
        [InsertRule, InsertException, AddCondition, ReplaceLeaf, CopyBranch, ExtendAction]
            .into_iter()
    }

    fn mutate(self, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
        match self {
            Self::InsertRule => insert_rule(tree, context),
            Self::InsertException => {
                let (rule, selector) = (rule(context)?, context.new_node_like(is_selector)?);
                graft::put_over(any_node(tree, context)?, selector.with_children([rule]));
                Some(())
            }
            Self::AddCondition => {
                let node = any_node(tree, context)?;
                *node = conditional(node.clone(), context)?;
                Some(())
            }
            Self::ReplaceLeaf => replace_leaf(tree, context),
            Self::CopyBranch => copy_branch(tree, context),
            Self::ExtendAction => extend_action(tree, context),
        }
    }
}

impl Operator for RuleMutator {
    fn name(&self) -> String {
        match self {
            Self::InsertRule => "insert_rule",
            Self::InsertException => "insert_exception",
            Self::AddCondition => "add_condition",
            Self::ReplaceLeaf => "replace_leaf",
            Self::CopyBranch => "copy_branch",
            Self::ExtendAction => "extend_action",
        }
        .to_owned()
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        self.mutate(tree, context).is_some()
    }
}

fn is_selector(node: &Node) -> bool {
    matches!(node.flow(), Flow::Selector(Order::Fixed | Order::Reactive))
}

fn is_guard(node: &Node) -> bool {
    matches!(node.callee(), Some((NodeRole::Condition, _)))
}

fn has_role(library: &Library, role: NodeRole) -> impl Fn(&Node) -> bool + Copy {
    move |node| library.role(node) == Some(role)
}

fn any_node<'a>(tree: &'a mut Tree, context: &mut Context<'_>) -> Option<&'a mut Node> {
    tree.node_mut(context.random.index(tree.size())?)
}

/// Draws a node, and prefers one whose name is not in use yet, because most nodes of a library are good for something.
/// The mate stands for the tree, which is being changed. It is the parent itself unless there is a second one.
fn unused_node(context: &mut Context<'_>, fits: impl Fn(&Node) -> bool) -> Option<Node> {
    let mut node = context.new_node_like(&fits)?;
    for _ in 0..REDRAWS {
        if !context.mate.walk().any(|visit| visit.node.goes_by(node.subject())) {
            break;
        }
        node = context.new_node_like(&fits)?;
    }
    Some(node)
}

fn action(context: &mut Context<'_>) -> Option<Node> {
    let action = unused_node(context, has_role(context.library, NodeRole::Action))?;
    let needs_writers = !context.library.keys().is_empty() && context.random.chance(0.5);
    let prepared = if needs_writers { with_writers(action.clone(), context) } else { None };
    Some(prepared.unwrap_or(action))
}

/// Makes `branch` depend on a new condition.
fn conditional(branch: Node, context: &mut Context<'_>) -> Option<Node> {
    let is_condition = has_role(context.library, NodeRole::Condition);
    let (library, is_test) = (context.library, |node: &Node| is_guard(node) || is_condition(node));
    let read = Vec::from_iter(keys(library, &branch, Access::Reads));
    let tests_read = |node: &Node| {
        is_test(node) && keys(library, node, Access::Tests).any(|key| read.contains(&key))
    };
    let prefers_keys = !read.is_empty() && context.random.chance(RELATED_SHARE);
    let related = if prefers_keys { context.new_node_like(tests_read) } else { None };
    let mut test = related.or_else(|| unused_node(context, is_test))?;
    if is_guard(&test) {
        return Some(test.with_children([branch]));
    }
    if context.random.chance(INVERTED_SHARE)
        && let Some(invert) = context.new_node_like(|node| node.name() == "invert")
    {
        graft::put_over(&mut test, invert);
    }
    sequence(vec![test, branch], context)
}

fn rule(context: &mut Context<'_>) -> Option<Node> {
    let mut rule = action(context)?;
    if context.random.chance(SECOND_ACTION_SHARE) {
        rule = sequence(vec![rule.clone(), action(context)?], context).unwrap_or(rule);
    }
    if context.random.chance(SECOND_CONDITION_SHARE) {
        rule = conditional(rule, context)?;
    }
    conditional(rule, context)
}

fn insert_rule(tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let selectors = tree.walk().filter(|visit| is_selector(visit.node));
    let topmost = selectors.min_by_key(|visit| visit.depth).map(|visit| visit.index);
    // A selector deep in one branch is not always where the tree's priorities are.
    let selector = topmost.filter(|&index| index == 0 || context.random.chance(0.5));
    if selector.is_none() {
        graft::put_over(tree.root_mut(), context.new_node_like(is_selector)?);
    }
    let rules = tree.node_mut(selector.unwrap_or(0))?.children_mut();
    let place = if context.random.chance(FIRST_SHARE) {
        0
    } else {
        context.random.index(rules.len() + 1)?
    };
    rules.insert(place, rule(context)?);
    Some(())
}

fn replace_leaf(tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let library = context.library;
    let is_leaf = |node: &Node| is_guard(node) || library.role(node).is_some_and(NodeRole::is_leaf);
    let leaves =
        Vec::from_iter(tree.walk().filter(|visit| is_leaf(visit.node)).map(|visit| visit.index));
    let old = tree.node_mut(*context.random.pick(&leaves)?)?;
    let kind = |node: &Node| (library.role(node), is_guard(node));
    let new = context.new_node_like(|node| kind(node) == kind(old))?;
    *old = new.with_children(std::mem::take(old.children_mut()));
    Some(())
}

fn copy_branch(tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let mut sites = sites(context.library, tree);
    sites.retain(Site::is_guarded_branch);
    let index = context.random.pick(&sites)?.index;
    let original = tree.node(index)?.clone();
    let mut copy = Tree::new(original.clone()).bare();
    replace_leaf(&mut copy, context)?;
    let mut pair = [original, copy.into()];
    context.random.shuffle(&mut pair);
    tree.splice(index, pair).map(drop)
}

fn extend_action(tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let is_action = has_role(context.library, NodeRole::Action);
    let actions =
        Vec::from_iter(tree.walk().filter(|visit| is_action(visit.node)).map(|visit| visit.index));
    let old = tree.node_mut(*context.random.pick(&actions)?)?;
    let mut steps = vec![old.clone(), action(context)?];
    match context.random.index(4)? {
        0 => steps.reverse(),
        1 => steps.push(action(context)?),
        _ => {}
    }
    *old = sequence(steps, context)?;
    Some(())
}
