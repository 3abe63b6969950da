//! Collects the trees that an importer makes, and the library of their tasks and variables.

use std::collections::{BTreeMap, BTreeSet};

use super::Godot;
use crate::builtin::WEIGHT;
use crate::builtin::keys::reference;
use crate::formats::dialect::UNSUPPORTED;
use crate::formats::{Dialect, Imported};
use crate::limits::Size;
use crate::link::SUBTREE;
use crate::properties::MAX_PROPERTIES;
use crate::{
    Builtin, Definition, Diagnostic, Document, Key, KeyType, Library, Location, MAX_DEPTH, Node,
    NodeRole, Param, Range, Signature, Value,
};

#[derive(Default)]
pub(super) struct Output {
    /// The trees that run by themselves, and those that others use.
    trees: Vec<Definition>,
    subtrees: Vec<Definition>,
    tree_names: Names,
    /// The game's tasks, by the script, the scene or the class that each is.
    tasks: BTreeMap<String, Task>,
    task_names: Names,
    pub variables: BTreeMap<String, Variable>,
    size: Size,
}

struct Task {
    name: String,
    role: NodeRole,
    /// The values that each property has been given.
    properties: BTreeMap<String, Vec<Value>>,
}

/// A blackboard variable that a file declares.
pub(super) struct Variable {
    pub kind: KeyType,
    pub value: Option<Value>,
}

#[derive(Default)]
struct Names {
    taken: BTreeSet<String>,
    /// The last number that each name was tried with.
    numbers: BTreeMap<String, usize>,
}

impl Names {
    /// Returns a name that is not taken yet, by adding a number if need be.
    fn claim(&mut self, wish: &str) -> String {
        let (mut name, number) =
            (wish.to_owned(), self.numbers.entry(wish.to_owned()).or_insert(1));
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wish}_{number}");
        }
        name
    }
}

/// A node in the place of one that cannot run here. `what` names that one, as the subject of a sentence.
pub(super) fn unsupported(what: &str, children: Vec<Node>) -> Node {
    Node::new("sequence").with_property(UNSUPPORTED, what).with_children(children)
}

pub(super) fn wrap(decorator: &str, child: Node) -> Node {
    Node::new(decorator).with_children([child])
}

/// Gives a branch its weight under a random composite. A leaf is wrapped, because a `subtree` passes no weight on.
pub(super) fn weighted(branch: Node, weight: f64) -> Node {
    if weight == 1.0 {
        return branch;
    }
    let branch = if branch.children().is_empty() { wrap("sequence", branch) } else { branch };
    branch.with_property(WEIGHT.name(), weight.clamp(1e-6, 1e9))
}

/// Gives the nodes that were made for one task the place of that task.
pub(super) fn locate(branch: &mut Node, location: &Location) {
    branch.for_each_mut(&mut |node| _ = node.location.get_or_insert_with(|| location.clone()));
}

/// A built-in node whose first value is a key.
pub(super) fn about_key(name: &str, key: &str) -> Node {
    Node::new(name).with_argument(key)
}

impl Output {
    /// Counts a node against the limits. Instances and shared resources can multiply a file's nodes.
    pub(super) fn count_node(
        &mut self,
        depth: usize,
        values: usize,
        location: &Location,
    ) -> Result<(), Diagnostic> {
        (self.size.nodes, self.size.values) = (self.size.nodes + 1, self.size.values + values);
        self.size.trees = self.tree_names.taken.len();
        if depth > MAX_DEPTH / 2 {
            let message =
                format!("the tree is more than {} nodes deep, or contains itself", MAX_DEPTH / 2);
            return Err(Diagnostic::error(message).at(location.clone()));
        }
        self.size.check("the tree has").map_err(|error| error.at(location.clone()))
    }

    pub(super) fn claim_tree_name(&mut self, wish: &str) -> String {
        self.tree_names.claim(wish)
    }

    pub(super) fn add_tree(&mut self, tree: Definition) {
        self.trees.push(tree);
    }

    /// Returns the node that uses a subtree. An equal one that is there already serves in its place.
    pub(super) fn add_subtree(&mut self, tree: Definition) -> Node {
        let known = self.subtrees.iter().position(|known| known.root == tree.root);
        let place = known.unwrap_or_else(|| {
            self.subtrees.push(tree);
            self.subtrees.len() - 1
        });
        Node::new(SUBTREE).with_argument(self.subtrees[place].name())
    }

    /// Returns the node for one of the game's tasks, and declares that. `id` tells it from all others.
    pub(super) fn task(
        &mut self,
        (id, wish): (&str, &str),
        role: NodeRole,
        values: Vec<(&str, Value)>,
    ) -> Node {
        let is_reserved = Builtin::named(wish).is_some() || wish == SUBTREE;
        let wish = if is_reserved { format!("{wish}_task") } else { wish.to_owned() };
        let new = || Task { name: self.task_names.claim(&wish), role, properties: BTreeMap::new() };
        let task = self.tasks.entry(format!("{role} {id}")).or_insert_with(new);
        let mut node = Node::new(&task.name);
        for (name, value) in values.into_iter().take(MAX_PROPERTIES / 2) {
            // A guard, a weight and a label have these names here.
            let is_taken = ["not", "abort", "weight"].contains(&name) || name.starts_with('_');
            let name = if is_taken {
                format!("own_{}", name.trim_start_matches('_'))
            } else {
                name.to_owned()
            };
            node.set_property(&name, value.clone());
            task.properties.entry(name).or_default().push(value);
        }
        node
    }

    pub(super) fn finish(self, warnings: Vec<Diagnostic>) -> Document {
        let mut document = Document::new(self.trees.into_iter().chain(self.subtrees));
        document.main = document
            .trees
            .first()
            .filter(|_| document.trees.len() > 1)
            .map(|tree| tree.name.clone());
        let (mut library, builtins, mut met) =
            (Library::new(), Library::new(), BTreeMap::<_, Vec<_>>::new());
        for call in document.nodes().filter_map(|node| builtins.resolve(node).ok()) {
            met.entry(call.key_name())
                .or_default()
                .extend(call.operands().filter(|value| reference(value).is_none()));
        }
        // What cannot be declared is reported where a tree uses it.
        for (name, variable) in self.variables {
            _ = library.declare_key(
                variable.key(&name, met.get(&Some(&*name)).map_or(&[], Vec::as_slice)),
            );
        }
        self.tasks.into_values().for_each(|task| _ = library.declare(task.signature()));
        let extras = Node::new(Godot.name()).with_children(library.declaration_nodes());
        Document { imported: Some(Imported { dialect: &Godot, extras }), warnings, ..document }
    }
}

impl Task {
    /// Godot stores no property that has its default, so each may be left out.
    fn signature(self) -> Signature {
        let param = |(name, values): (String, Vec<Value>)| {
            let all = |is: fn(&Value) -> bool| values.iter().all(is);
            let range = if all(|value| matches!(value, Value::Integer(_))) {
                Range::Integer(i64::MIN, i64::MAX)
            } else if all(|value| value.as_float().is_some()) {
                Range::Float(f64::MIN, f64::MAX)
            } else if all(|value| value.as_boolean().is_some()) {
                Range::Boolean
            } else if all(|value| value.as_text().is_some() && reference(value).is_none()) {
                Range::Text
            } else {
                Range::Any
            };
            Param::new(&name, range).optional()
        };
        self.properties
            .into_iter()
            .map(param)
            .fold(Signature::new(self.role, &self.name), Signature::with_param)
    }
}

impl Variable {
    /// The key's range takes in its first value and the values that it has `met` in the trees.
    fn key(self, name: &str, met: &[&Value]) -> Key {
        let values = || self.value.iter().chain(met.iter().copied());
        let numbers = || values().filter_map(Value::as_float);
        let kind = match self.kind.clone() {
            KeyType::Value(Range::Integer(min, max))
                if values().all(|value| value.as_integer().is_some()) =>
            {
                let whole = || values().filter_map(Value::as_integer);
                KeyType::Value(Range::Integer(
                    whole().fold(min, i64::min),
                    whole().fold(max, i64::max),
                ))
            }
            KeyType::Value(Range::Integer(..)) => KeyType::Value(Range::Float(f64::MIN, f64::MAX)),
            KeyType::Value(Range::Float(min, max)) => KeyType::Value(Range::Float(
                numbers().fold(min, f64::min),
                numbers().fold(max, f64::max),
            )),
            KeyType::Value(Range::Choice(words)) => {
                let all =
                    BTreeSet::from_iter(words.into_iter().chain(values().map(Value::plain_text)));
                KeyType::Value(Range::Choice(Vec::from_iter(all)))
            }
            other => other,
        };
        let has_default = matches!(kind, KeyType::Value(_));
        self.value
            .into_iter()
            .filter(|_| has_default)
            .fold(Key::new(name).with_type(kind).sensed(), Key::with_default)
    }
}
