//! Infers a node library from how a document uses its nodes.

use std::collections::BTreeMap;

use crate::link::SUBTREE;
use crate::properties::MAX_PROPERTIES;
use crate::{Builtin, Document, Library, Node, NodeRole, Param, Range, Signature};

/// How a document uses one of the game's nodes.
#[derive(Default)]
struct Usage<'a> {
    /// The role that the document states, or that a built-in node such as `guard` implies.
    role: Option<NodeRole>,
    /// The number of children in its first use, unless a later use has several.
    children: usize,
    arguments: usize,
    properties: Vec<&'a str>,
}

impl Usage<'_> {
    fn role(&self) -> NodeRole {
        let guesses = [NodeRole::Action, NodeRole::Decorator, NodeRole::Composite];
        self.role.unwrap_or(guesses[self.children.min(2)])
    }
}

impl Document {
    /// Infers a library, for when the game's own is not at hand.
    ///
    /// A node has the role that an imported document declares for it, or else the role that its place in the
    /// trees suggests. For a leaf, `role_of` overrides both. Each property that is used takes any value.
    pub fn infer_library(&self, role_of: impl Fn(&str) -> Option<NodeRole>) -> Library {
        let mut library = Library::new();
        for (name, usage) in self.usages() {
            let role = role_of(name).filter(|_| usage.role().is_leaf()).unwrap_or(usage.role());
            let param = |name: &str| Param::new(name, Range::Any).with_default("");
            let by_position =
                (1..=usage.arguments).map(|place| param(&format!("argument {place}")).positional());
            let params = by_position.chain(usage.properties.into_iter().map(param));
            // A node that cannot be declared is reported when the tree is validated.
            let _ = library.declare(params.fold(Signature::new(role, name), Signature::with_param));
        }
        library
    }

    /// The inferred role of each of the game's nodes.
    #[cfg(feature = "xml")]
    pub(crate) fn infer_roles(&self) -> BTreeMap<&str, NodeRole> {
        self.usages().iter().map(|(name, usage)| (*name, usage.role())).collect()
    }

    /// Every node of every tree, as written.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let roots = self.trees.iter().filter_map(|tree| tree.root());
        roots.flat_map(Node::walk).map(|visit| visit.node)
    }

    fn usages(&self) -> BTreeMap<&str, Usage<'_>> {
        let declared =
            self.dialect().map(|dialect| dialect.declared_roles(self)).unwrap_or_default();
        let mut usages = BTreeMap::new();
        for node in self.nodes().filter(|node| node.name() != SUBTREE) {
            let (name, role, callers_params) = match (Builtin::named(node.name()), node.callee()) {
                (None, _) => (node.name(), declared.get(node.name()).copied(), &[][..]),
                (Some(caller), Some((role, name))) => {
                    (name, Some(role), caller.signature().params())
                }
                (Some(_), None) => continue,
            };
            let children = node.children().len();
            let usage = usages.entry(name).or_insert(Usage { children, ..Usage::default() });
            usage.role = usage.role.or(role);
            if children > 1 {
                usage.children = children;
            }
            let arguments = node.arguments().len() - usize::from(name != node.name());
            usage.arguments = usage.arguments.max(arguments);
            for (property, _) in node.properties().filter(|(name, _)| !name.starts_with('_')) {
                let is_new = !usage.properties.contains(&property)
                    && callers_params.iter().all(|param| param.name() != property);
                if is_new && usage.properties.len() < MAX_PROPERTIES {
                    usage.properties.push(property);
                }
            }
        }
        usages
    }
}
