//! Works out a library from how a document uses its nodes.

use std::collections::BTreeMap;

use crate::foreign::{self, CLASH_PREFIX, KINDS};
use crate::library::builtin;
use crate::link::SUBTREE;
use crate::{Document, Library, Node, NodeRole, Param, Range, Signature};

/// How one of the game's nodes is used.
pub(crate) struct Usage<'a> {
    pub role: NodeRole,
    /// Whether the role is more than a guess from the number of children.
    is_certain: bool,
    pub properties: Vec<&'a str>,
    arguments: usize,
}

impl Document {
    /// A library for when the game's own is not at hand. A node's role is what `role_of` says, or else
    /// what the document's model says, or else what its place in the trees suggests. It takes any value
    /// for each property that is used.
    pub fn infer_library(&self, role_of: impl Fn(&str) -> Option<NodeRole>) -> Library {
        let mut library = Library::new();
        for (name, usage) in self.usages() {
            let role = role_of(name).filter(|_| usage.role.is_leaf()).unwrap_or(usage.role);
            let param = |name: &str| Param::new(name, Range::Any).with_default("");
            let by_position =
                (1..=usage.arguments).map(|place| param(&format!("argument {place}")).positional());
            let params = by_position.chain(usage.properties.into_iter().map(param));
            // A node that cannot be declared is reported where the tree is validated.
            let _ = library.declare(params.fold(Signature::new(role, name), Signature::with_param));
        }
        library
    }

    /// Every node of every tree, as written.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut ahead: Vec<&Node> =
            self.trees.iter().rev().filter_map(|tree| tree.root.as_ref()).collect();
        std::iter::from_fn(move || {
            ahead.pop().inspect(|node| ahead.extend(node.children().iter().rev()))
        })
    }

    pub(crate) fn usages(&self) -> BTreeMap<&str, Usage<'_>> {
        let role_of =
            |entry: &Node| KINDS.iter().find(|(tag, _)| *tag == entry.name()).map(|kind| kind.1);
        let entries = self.xml.iter().flat_map(foreign::model_entries);
        let modelled: BTreeMap<&str, NodeRole> =
            entries.filter_map(|(id, entry)| Some((id, role_of(entry)?))).collect();
        let mut usages = BTreeMap::new();
        for node in self.nodes().filter(|node| node.name() != SUBTREE) {
            let (name, role, own) = match builtin(node.name()) {
                None => (
                    node.name(),
                    modelled.get(node.name().trim_start_matches(CLASH_PREFIX)).copied(),
                    &[][..],
                ),
                Some((builtin, signature)) => match (
                    builtin.callee(),
                    node.arguments().first().and_then(|name| name.as_text()),
                ) {
                    (Some(role), Some(name)) => (name, Some(role), signature.params()),
                    _ => continue,
                },
            };
            let guess = [NodeRole::Action, NodeRole::Decorator, NodeRole::Composite]
                [node.children().len().min(2)];
            let usage = usages.entry(name).or_insert(Usage {
                role: guess,
                is_certain: false,
                properties: Vec::new(),
                arguments: 0,
            });
            if !usage.is_certain && (role.is_some() || guess == NodeRole::Composite) {
                (usage.role, usage.is_certain) = (role.unwrap_or(guess), role.is_some());
            }
            usage.arguments =
                usage.arguments.max(node.arguments().len() - usize::from(name != node.name()));
            for (property, _) in node.properties() {
                let is_new = !usage.properties.contains(&property)
                    && own.iter().all(|param| param.name() != property);
                if is_new
                    && !property.starts_with('_')
                    && usage.properties.len() < crate::properties::MAX_PROPERTIES
                {
                    usage.properties.push(property);
                }
            }
        }
        usages
    }
}
