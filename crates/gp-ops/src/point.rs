//! Mutators that replace, remove, add or perturb one node.

use std::mem;

use bt_chromosome::{Node, Template, Tree};

use crate::graft::put_over;
use crate::part::sites;
use crate::{Context, Deviation, Operator, Part, values};

/// A mutator that changes one randomly picked node.
///
/// ```
/// use gp_ops::{Operator, Part, PointMutator};
///
/// let mutator = PointMutator::add(Part::Decorator, Part::Action);
/// assert_eq!(mutator.name(), "add_decorator_on_action");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointMutator {
    part: Part,
    change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Replace,
    Remove,
    Add { onto: Part },
    Perturb(Deviation),
}

impl PointMutator {
    /// Replaces a node with a new node of the same part, and keeps its children.
    pub fn replace(part: Part) -> Self {
        Self { part, change: Change::Replace }
    }

    /// Removes a node, and moves its children up into its place. An action or a composite is
    /// removed with its decorators, and only if it is not the root.
    pub fn remove(part: Part) -> Self {
        Self { part, change: Change::Remove }
    }

    /// Adds a new action or an empty composite as the last child of a composite.
    pub fn append(part: Part) -> Self {
        Self::add(part, Part::Composite)
    }

    /// Adds a new decorator or service directly above a node of the part `onto`, inside any
    /// decorators that the node already has. For an action or a composite, this is the same as
    /// [`append`](Self::append).
    pub fn add(part: Part, onto: Part) -> Self {
        Self { part, change: Change::Add { onto } }
    }

    /// Changes one value of a node that matches a template. A number gets Gaussian noise and is
    /// clamped to its range. Any other value is drawn again.
    pub fn perturb(part: Part, deviation: Deviation) -> Self {
        Self { part, change: Change::Perturb(deviation) }
    }

    /// Lists the twelve point mutators of the EvolvingBehavior paper, followed by five for
    /// services. Those five do nothing if the library has no services.
    pub fn all(deviation: Deviation) -> impl Iterator<Item = Self> {
        use Part::{Action, Composite, Decorator, Service};
        [
            Self::replace(Action),
            Self::replace(Decorator),
            Self::replace(Composite),
            Self::remove(Action),
            Self::remove(Decorator),
            Self::remove(Composite),
            Self::append(Action),
            Self::append(Composite),
            Self::add(Decorator, Action),
            Self::add(Decorator, Composite),
            Self::perturb(Action, deviation),
            Self::perturb(Decorator, deviation),
            Self::replace(Service),
            Self::remove(Service),
            Self::add(Service, Action),
            Self::add(Service, Composite),
            Self::perturb(Service, deviation),
        ]
        .into_iter()
    }
}

impl Operator for PointMutator {
    fn name(&self) -> String {
        let part = self.part.word();
        match self.change {
            Change::Replace => format!("replace_{part}"),
            Change::Remove => format!("remove_{part}"),
            Change::Add { onto } if self.part.wraps() => format!("add_{part}_on_{}", onto.word()),
            Change::Add { .. } => format!("add_{part}"),
            Change::Perturb(_) => format!("perturb_{part}"),
        }
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        let part = self.part;
        let done = match self.change {
            Change::Replace => replace(part, tree, context),
            Change::Remove if part.wraps() => unwrap(part, tree, context),
            Change::Remove => remove(part, tree, context),
            Change::Add { onto } if part.wraps() => wrap(part, onto, tree, context),
            Change::Add { .. } => append(part, tree, context),
            Change::Perturb(deviation) => perturb(part, deviation, tree, context),
        };
        done.is_some()
    }
}

fn replace(part: Part, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let index = context.pick_node(tree, part)?;
    let (old, new) = (tree.node_mut(index)?, context.new_node(part)?);
    *old = new.with_children(mem::take(old.children_mut()));
    Some(())
}

fn unwrap(part: Part, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let index = context.pick_node(tree, part)?;
    let wrapper = tree.node_mut(index)?;
    *wrapper = wrapper.children_mut().pop()?;
    Some(())
}

fn remove(part: Part, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let mut sites = sites(context.library, tree);
    sites.retain(|site| site.part == Some(part) && site.level > 0);
    let site = context.random.pick(&sites)?;
    let orphans = mem::take(tree.node_mut(site.index)?.children_mut());
    tree.splice(site.top, orphans).map(drop)
}

fn wrap(part: Part, onto: Part, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let index = context.pick_node(tree, onto)?;
    put_over(tree.node_mut(index)?, context.new_node(part)?);
    Some(())
}

fn append(part: Part, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
    let new = context.new_node(part)?;
    // A tree without a composite gets one, or it could never grow.
    let index = context.pick_node(tree, Part::Composite).or_else(|| {
        put_over(tree.root_mut(), context.new_node(Part::Composite)?);
        Some(0)
    })?;
    tree.node_mut(index)?.children_mut().push(new);
    Some(())
}

fn perturb(
    part: Part,
    deviation: Deviation,
    tree: &mut Tree,
    context: &mut Context<'_>,
) -> Option<()> {
    let library = context.library;
    let templates = |node: &Node| -> Vec<&Template> {
        library.generated().iter().filter(|template| template.matches(library, node)).collect()
    };
    let generated: Vec<_> = tree
        .walk()
        .filter(|visit| Part::of(library, visit.node) == Some(part))
        .map(|visit| (visit.index, templates(visit.node)))
        .filter(|(_, templates)| !templates.is_empty())
        .collect();
    let (index, templates) = context.random.pick(&generated)?;
    let template = context.random.pick(templates)?;
    let param = context.random.pick(template.varied())?;
    let node = tree.node_mut(*index)?;
    let old = library.value(node, param.name())?;
    let new = values::perturb(old, param.range(), deviation, context.random);
    library.set_value(node, param.name(), new);
    Some(())
}
