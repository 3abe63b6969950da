//! Infers a node library from how a document uses its nodes.

mod keys;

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
    /// A node has the role and the parameters that an imported document declares for it, or else the role that its place
    /// in the trees suggests. For a leaf, `role_of` overrides both. Any other property that is used takes any value. A key
    /// has the type of the values that it is compared with or set to.
    pub fn infer_library(&self, role_of: impl Fn(&str) -> Option<NodeRole>) -> Library {
        let (mut library, declared) = (Library::new(), self.declared_library());
        // An entry that cannot be declared is reported when the tree is validated.
        declared.keys().iter().for_each(|key| _ = library.declare_key(key.clone()));
        for (name, usage) in self.usages(&declared, &role_of) {
            let given = role_of(name).filter(|_| usage.role().is_leaf());
            let mut signature = Signature::new(given.unwrap_or(usage.role()), name);
            signature.is_foreign =
                given.is_none() && self.dialect().is_some_and(|dialect| dialect.cannot_run(name));
            let known = declared.declared(name).map_or(&[][..], Signature::params);
            let param = |name: &str| Param::new(name, Range::Any).with_default("");
            let by_position =
                (1..=usage.arguments).map(|place| param(&format!("argument {place}")).positional());
            let others = usage
                .properties
                .into_iter()
                .filter(|&name| known.iter().all(|param| param.name() != name));
            let params = by_position.chain(known.iter().cloned()).chain(others.map(param));
            _ = library.declare(params.fold(signature, Signature::with_param));
        }
        keys::infer(self, &library).into_iter().for_each(|key| _ = library.declare_key(key));
        library
    }

    /// The nodes and keys that an imported document declares.
    pub(crate) fn declared_library(&self) -> Library {
        self.imported
            .as_ref()
            .map(|imported| imported.dialect.library(&imported.extras))
            .unwrap_or_default()
    }

    /// The inferred role of each of the game's nodes.
    #[cfg(feature = "xml")]
    pub(crate) fn infer_roles(&self) -> BTreeMap<&str, NodeRole> {
        self.usages(&self.declared_library(), &|_| None)
            .iter()
            .map(|(name, usage)| (*name, usage.role()))
            .collect()
    }

    /// Every node of every tree, as written.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Node> {
        let roots = self.trees.iter().filter_map(|tree| tree.root());
        roots.flat_map(Node::walk).map(|visit| visit.node)
    }

    fn usages(
        &self,
        declared: &Library,
        role_of: &dyn Fn(&str) -> Option<NodeRole>,
    ) -> BTreeMap<&str, Usage<'_>> {
        let is_replaced = |builtin: &&Builtin| {
            builtin.rules.is_replaceable && role_of(builtin.signature().name()).is_some()
        };
        let builtin = |name| declared.builtin(name).filter(|builtin| !is_replaced(builtin));
        let mut usages = BTreeMap::new();
        for node in self.nodes().filter(|node| node.name() != SUBTREE) {
            let (name, role, callers_params) = match (builtin(node.name()), node.callee()) {
                (None, _) => (node.name(), declared.role(node), &[][..]),
                (Some(caller), Some((role, name))) if builtin(name).is_none() => {
                    (name, Some(role), caller.signature().params())
                }
                (Some(_), _) => continue,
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
