//! Writes the `TreeNodesModel`, which editors need for every custom node.

use std::collections::{BTreeMap, HashMap};

use super::markup::plain;
use super::names;
use crate::foreign::{CLASH_PREFIX, KINDS, MODEL};
use crate::infer::Usage;
use crate::link::SUBTREE;
use crate::{Comments, Document, Library, Node, NodeRole};

/// Marks the model that import makes from generic tags.
pub(super) const INFERRED: &str = "_inferred";

/// The document's own entries, completed by what its trees use.
pub(super) struct Model<'a> {
    library: &'a Library,
    usages: BTreeMap<&'a str, Usage<'a>>,
    element: Node,
    /// The place of each id's entry.
    places: HashMap<String, usize>,
}

impl<'a> Model<'a> {
    pub(super) fn new(document: &'a Document, library: &'a Library) -> Self {
        let mut model = Self {
            library,
            usages: document.usages(),
            element: Node::new(MODEL),
            places: HashMap::new(),
        };
        let mut comments = Comments::default();
        for own in
            document.xml.iter().flat_map(Node::children).filter(|element| element.name() == MODEL)
        {
            comments.above.extend(own.comments().above.iter().cloned());
            comments.below.extend(own.comments().below.iter().cloned());
            let is_inferred = own.property(INFERRED).is_some();
            for (name, value) in own.properties().filter(|_| !is_inferred) {
                model.element.set_property(name, value.clone());
            }
            for entry in own.children() {
                let id = entry.property("ID").map(plain).unwrap_or_default();
                let is_known = model
                    .places
                    .get(&id)
                    .is_some_and(|&place| is_inferred || model.element.children()[place] == *entry);
                if !(is_known || is_inferred && names::is_theirs(&id)) {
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

    /// The generic tag for a node.
    pub(super) fn kind(&self, node: &Node) -> &'static str {
        let role = self.library.role(node).or(self.usages.get(node.name()).map(|usage| usage.role));
        let role = role.map(|role| if role.wraps() { NodeRole::Decorator } else { role });
        KINDS.iter().find(|kind| Some(kind.1) == role).map_or("Action", |kind| kind.0)
    }

    /// Makes sure that there is an entry for the `element` that a node has become, with all its ports.
    pub(super) fn note(&mut self, node: &Node, element: &Node) {
        let is_generic = KINDS.iter().any(|(kind, _)| *kind == element.name());
        let id = if is_generic {
            node.name().strip_prefix(CLASH_PREFIX).unwrap_or(node.name())
        } else {
            element.name()
        };
        if node.name() == SUBTREE || names::is_theirs(id) {
            return;
        }
        let place = self.places.get(id).copied();
        let place = place.unwrap_or_else(|| {
            self.add(id.to_owned(), Node::new(self.kind(node)).with_property("ID", id))
        });
        let ports = self.element.children_mut()[place].children_mut();
        let is_port = |name: &&str| !name.starts_with('_') && !["name", "ID"].contains(name);
        for name in element.properties().map(|(name, _)| name).filter(is_port) {
            if ports
                .iter()
                .all(|port| port.property("name").and_then(|own| own.as_text()) != Some(name))
            {
                ports.push(Node::new("input_port").with_property("name", name));
            }
        }
    }

    /// Our own kinds come last, in order, because import drops them and export adds them again.
    pub(super) fn finish(mut self) -> Node {
        let own_id = |entry: &Node| {
            entry.property("ID").map(plain).filter(|id| id.starts_with(names::OWN_PREFIX))
        };
        self.element.children_mut().sort_by_cached_key(own_id);
        self.element
    }
}
