//! Writes the `TreeNodesModel`, which editors need for every custom node.

use std::collections::{BTreeMap, HashMap};

use super::dialect::{CLASH_PREFIX, KINDS, MODEL, Xml, role_of};
use super::names::{OWN_PREFIX, is_theirs};
use crate::link::SUBTREE;
use crate::{Comments, Document, Library, Node, NodeRole, Value};

/// Marks the model that an import has made from generic tags.
pub(super) const INFERRED: &str = "_inferred";

/// The entries that the document was imported with, and new ones for the other nodes that its trees use.
pub(super) struct Model<'a> {
    library: &'a Library,
    inferred_roles: BTreeMap<&'a str, NodeRole>,
    element: Node,
    /// The index of each id's entry among the element's children.
    places: HashMap<String, usize>,
}

impl<'a> Model<'a> {
    pub(super) fn new(document: &'a Document, library: &'a Library) -> Self {
        let (inferred_roles, mut comments) = (document.infer_roles(), Comments::default());
        let mut model =
            Self { library, inferred_roles, element: Node::new(MODEL), places: HashMap::new() };
        let extras = document.extras(&Xml).map_or(&[][..], Node::children);
        for imported in extras.iter().filter(|element| element.name() == MODEL) {
            comments.above.extend_from_slice(&imported.comments().above);
            comments.below.extend_from_slice(&imported.comments().below);
            let is_inferred = imported.property(INFERRED).is_some();
            for (name, value) in imported.properties().filter(|_| !is_inferred) {
                model.element.set_property(name, value.clone());
            }
            for entry in imported.children() {
                let id = entry.property("ID").map(Value::plain_text).unwrap_or_default();
                let earlier = model.places.get(&id).map(|&place| &model.element.children()[place]);
                if earlier != Some(entry) && !(is_inferred && (earlier.is_some() || is_theirs(&id)))
                {
                    model.add(id, entry.clone());
                }
            }
        }
        model.element.set_comments(comments);
        model
    }

    fn add(&mut self, id: String, entry: Node) -> usize {
        self.element.children_mut().push(entry);
        *self.places.entry(id).or_insert(self.element.children().len() - 1)
    }

    /// The generic tag for a node, such as `Action`.
    pub(super) fn kind(&self, node: &Node) -> &'static str {
        let role = self.library.role(node).or(self.inferred_roles.get(node.name()).copied());
        let role = role.map(|role| if role.wraps() { NodeRole::Decorator } else { role });
        KINDS.iter().find(|kind| Some(kind.1) == role).map_or("Action", |kind| kind.0)
    }

    /// Makes sure that there is an entry for the `element` that a node has become, with all its ports.
    pub(super) fn note(&mut self, node: &Node, element: &Node) {
        let id = match role_of(element.name()) {
            Some(_) => node.name().strip_prefix(CLASH_PREFIX).unwrap_or(node.name()),
            None => element.name(),
        };
        if node.name() == SUBTREE || is_theirs(id) {
            return;
        }
        let place = match self.places.get(id) {
            Some(&place) => place,
            None => self.add(id.to_owned(), Node::new(self.kind(node)).with_property("ID", id)),
        };
        let ports = self.element.children_mut()[place].children_mut();
        let is_port = |name: &&str| !name.starts_with('_') && !["name", "ID"].contains(name);
        for name in element.properties().map(|(name, _)| name).filter(is_port) {
            if !ports.iter().any(|port| port.property("name") == Some(&name.into())) {
                ports.push(Node::new("input_port").with_property("name", name));
            }
        }
    }

    /// Our own nodes come last and sorted, so that they stay in place when an import drops them and an export
    /// adds them again.
    pub(super) fn finish(mut self) -> Node {
        let our_id = |entry: &Node| {
            entry.property("ID").map(Value::plain_text).filter(|id| id.starts_with(OWN_PREFIX))
        };
        self.element.children_mut().sort_by_cached_key(our_id);
        self.element
    }
}
