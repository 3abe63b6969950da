//! A node together with what a library says about it.

use bt_runtime::Abort;

use crate::builtin::Rules;
use crate::builtin::keys::key_name;
use crate::link::SUBTREE;
use crate::{Access, Builtin, Diagnostic, Library, Node, NodeRole, Param, Signature, Value};

/// A node together with its signature from a library. This is what a binder gets from [`compile`](crate::compile()).
///
/// It finds the node's values, whether they were given by name, by position or not at all. For a node such as
/// `guard has_enemy`, which calls one of the game's nodes, it stands for the game's node.
///
/// ```
/// use bt_chromosome::{Library, Node};
///
/// let library: Library = "condition near { float within default=2 }".parse()?;
/// let node = Node::new("guard").with_argument("near");
/// let call = library.resolve(&node)?;
/// assert_eq!((call.name(), call.float("within")?), ("near", 2.0));
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Copy)]
pub struct Call<'a> {
    library: &'a Library,
    node: &'a Node,
    pub(crate) builtin: Option<&'static Builtin>,
    /// The signature of the node's own name.
    own: &'a Signature,
    /// The signature of the game's node that it names in its first argument.
    callee: Option<&'a Signature>,
}

impl std::fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Call({})", self.node.head())
    }
}

impl Library {
    /// Finds the signature of a node. Its values and children are not checked.
    pub fn resolve<'a>(&'a self, node: &'a Node) -> Result<Call<'a>, Diagnostic> {
        let Some(builtin) = self.builtin(node.name()) else {
            let own = self.game_node(node.name()).map_err(node.locate())?;
            return Ok(Call { library: self, node, builtin: None, own, callee: None });
        };
        let callee = builtin.callee().map(|role| self.callee(node, role)).transpose()?;
        Ok(Call { library: self, node, builtin: Some(builtin), own: builtin.signature(), callee })
    }

    fn game_node(&self, name: &str) -> Result<&Signature, Diagnostic> {
        let Some(signature) = self.declared(name) else {
            return Err(match name {
                SUBTREE => Diagnostic::error("a `subtree` must be linked before it is used"),
                _ => Diagnostic::unknown("node", name, self.signatures().map(Signature::name)),
            });
        };
        let role = signature.role();
        match if role.is_leaf() { None } else { Builtin::caller_of(role) } {
            None => Ok(signature),
            Some(caller) => Err(Diagnostic::error(format!("`{name}` is a {role}"))
                .with_help(format!("write `{} {name} {{ … }}`", caller.signature().name()))),
        }
    }

    fn callee(&self, node: &Node, role: NodeRole) -> Result<&Signature, Diagnostic> {
        let Some(name) = node.arguments().first().and_then(Value::as_text) else {
            return Err(node.error(format!("`{}` must be followed by a {role}", node.name())));
        };
        match self.signature(name) {
            Some(signature) if signature.role() == role => Ok(signature),
            Some(other) => {
                Err(node.error(format!("the {} `{name}` is not a {role}", other.role())))
            }
            None => {
                let known = self.signatures().filter(|signature| signature.role() == role);
                Err(node.unknown(role.word(), name, known.map(Signature::name)))
            }
        }
    }

    /// The role of a node, if the library knows the node.
    pub fn role(&self, node: &Node) -> Option<NodeRole> {
        self.signature(node.name()).map(Signature::role)
    }

    /// The value of one of a node's parameters: the one given, or else the default.
    pub fn value<'a>(&'a self, node: &'a Node, param: &str) -> Option<&'a Value> {
        self.resolve(node).ok()?.value(param)
    }

    /// Sets one of a node's parameters, by position if it can be given that way.
    pub fn set_value(&self, node: &mut Node, param: &str, value: Value) {
        let position = self.resolve(node).ok().and_then(|call| call.position(param));
        match position.filter(|_| node.property(param).is_none()) {
            Some(position) if position < node.arguments.len() => node.arguments[position] = value,
            Some(position) if position == node.arguments.len() => node.arguments.push(value),
            _ => node.set_property(param, value),
        }
    }
}

impl<'a> Call<'a> {
    /// The name of the game's node, or of the built-in one if it names none.
    pub fn name(&self) -> &'a str {
        self.signature().name()
    }

    /// The signature that goes with [`name`](Self::name).
    pub fn signature(&self) -> &'a Signature {
        self.callee.unwrap_or(self.own)
    }

    /// The node as it stands in the tree, with its children and its location.
    pub fn node(&self) -> &'a Node {
        self.node
    }

    /// The library that it was resolved with.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The value of a parameter: the one given, or else the default.
    pub fn value(&self, param: &str) -> Option<&'a Value> {
        self.by_position(param)
            .or_else(|| self.node.property(param))
            .or_else(|| self.params().find(|known| known.name() == param)?.default())
    }

    /// The value of a parameter as a number. It fails if the node has no such number.
    pub fn float(&self, param: &str) -> Result<f64, Diagnostic> {
        self.typed(param, "number", Value::as_float)
    }

    /// The value of a parameter as a whole number. It fails if the node has no such number.
    pub fn integer(&self, param: &str) -> Result<i64, Diagnostic> {
        self.typed(param, "whole number", Value::as_integer)
    }

    /// The value of a parameter as a boolean. It fails if the node has no such boolean.
    pub fn boolean(&self, param: &str) -> Result<bool, Diagnostic> {
        self.typed(param, "boolean", Value::as_boolean)
    }

    /// The value of a key, choice or text parameter. It fails if the node has no such text.
    pub fn text(&self, param: &str) -> Result<&'a str, Diagnostic> {
        self.typed(param, "text", Value::as_text)
    }

    /// The blackboard keys that this node uses in a given way.
    pub fn keys(self, access: Access) -> impl Iterator<Item = &'a str> {
        let declared = self.signature().keys.iter().filter(move |(how, _)| *how == access);
        let declared =
            declared.map(move |(_, name)| self.value(name).and_then(key_name).unwrap_or(name));
        declared.chain(self.references().filter(move |_| access == Access::Reads))
    }

    fn typed<T>(
        &self,
        param: &str,
        what: &str,
        read: fn(&'a Value) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let missing = || self.node.error(format!("`{}` has no {what} `{param}`", self.name()));
        self.value(param).and_then(read).ok_or_else(missing)
    }

    pub(crate) fn role(&self) -> NodeRole {
        self.own.role()
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.role() == NodeRole::Condition
    }

    pub(crate) fn rules(&self) -> &'static Rules {
        self.builtin.filter(|_| self.is_plain()).map_or(&Rules::OPAQUE, |builtin| &builtin.rules)
    }

    /// The built-in node that goes with [`name`](Self::name), if that is not one of the game's.
    pub(crate) fn named_builtin(&self) -> Option<&'static Builtin> {
        match self.callee {
            Some(callee) if callee.role() == NodeRole::Condition => {
                self.library.builtin(callee.name())
            }
            Some(_) => None,
            None => self.builtin,
        }
    }

    /// The abort mode of a guard. Any other node aborts nothing.
    pub(crate) fn abort(&self) -> Abort {
        let is_guard = self.callee.is_some_and(|callee| callee.role() == NodeRole::Condition);
        match self.node.property("abort").filter(|_| is_guard).and_then(Value::as_text) {
            Some("self") => Abort::Own,
            Some("lower") => Abort::Lower,
            Some("both") => Abort::Both,
            _ => Abort::None,
        }
    }

    /// Its parameters: first those of the game's node that it names, if any, and then its own.
    pub fn params(self) -> impl Iterator<Item = &'a Param> {
        self.callee.into_iter().chain([self.own]).flat_map(Signature::params)
    }

    pub(crate) fn param(&self, name: &str) -> Result<&'a Param, Diagnostic> {
        self.params().find(|param| param.name() == name).ok_or_else(|| {
            let error = self.node.error(format!("`{}` has no property `{name}`", self.name()));
            match name {
                "lock" | "locked" => error.with_help(crate::lock::HELP),
                _ => error.suggest(name, self.params().map(Param::name)),
            }
        })
    }

    /// How many arguments the node can take.
    pub(crate) fn positions(&self) -> usize {
        usize::from(self.callee.is_some()) + self.params().filter(|p| p.is_positional()).count()
    }

    pub(crate) fn by_position(&self, param: &str) -> Option<&'a Value> {
        self.node.arguments().get(self.position(param)?)
    }

    fn position(&self, param: &str) -> Option<usize> {
        let place = self.params().filter(|p| p.is_positional()).position(|p| p.name() == param)?;
        Some(usize::from(self.callee.is_some()) + place)
    }
}
