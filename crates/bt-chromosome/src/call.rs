//! A node together with what a library says about it.

use crate::library::{Builtin, builtin, caller_of};
use crate::link::SUBTREE;
use crate::{Access, Diagnostic, Library, Node, NodeRole, Param, Signature, Value};

/// A node whose name a library knows. It finds the node's values, whether they were given by name,
/// by position or not at all. For a guard it stands for the condition, and likewise for a service.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    node: &'a Node,
    pub(crate) builtin: Option<Builtin>,
    /// The signature of the node's own name.
    own: &'a Signature,
    /// The signature of the game's node that it names in its first argument.
    callee: Option<&'a Signature>,
}

impl Library {
    /// Looks up a node. Its values and children are not checked.
    pub fn resolve<'a>(&'a self, node: &'a Node) -> Result<Call<'a>, Diagnostic> {
        let call = match builtin(node.name()) {
            Some((builtin, own)) => builtin
                .callee()
                .map(|role| self.callee(node, role))
                .transpose()
                .map(|callee| Call { node, builtin: Some(*builtin), own, callee }),
            None => {
                self.own(node.name()).map(|own| Call { node, builtin: None, own, callee: None })
            }
        };
        call.map_err(|error| error.at(node.location.clone()))
    }

    fn own(&self, name: &str) -> Result<&Signature, Diagnostic> {
        let Some(signature) = self.declared(name) else {
            return Err(match name {
                SUBTREE => Diagnostic::error("a `subtree` must be linked before it is used"),
                _ => Diagnostic::unknown("node", name, self.signatures().map(Signature::name)),
            });
        };
        match (signature.role(), caller_of(signature.role())) {
            (NodeRole::Condition, _) | (_, None) => Ok(signature),
            (role, Some(caller)) => Err(Diagnostic::error(format!("`{name}` is a {role}"))
                .with_help(format!("write `{} {name} {{ … }}`", caller.name()))),
        }
    }

    fn callee(&self, node: &Node, role: NodeRole) -> Result<&Signature, Diagnostic> {
        let Some(name) = node.arguments().first().and_then(Value::as_text) else {
            return Err(node.error(format!("`{}` must be followed by a {role}", node.name())));
        };
        match self.declared(name) {
            Some(signature) if signature.role() == role => Ok(signature),
            Some(other) => {
                Err(node.error(format!("the {} `{name}` is not a {role}", other.role())))
            }
            None => {
                let known = self.signatures().filter(|signature| signature.role() == role);
                Err(Diagnostic::unknown(role.word(), name, known.map(Signature::name)))
            }
        }
    }

    /// The part that a node plays in its tree, if the library knows the node.
    pub fn role(&self, node: &Node) -> Option<NodeRole> {
        let builtin = builtin(node.name()).map(|(_, signature)| signature);
        builtin.or_else(|| self.declared(node.name())).map(Signature::role)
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

    /// The node itself.
    pub fn node(&self) -> &'a Node {
        self.node
    }

    /// The value of a parameter: the one given, or else the default.
    pub fn value(&self, param: &str) -> Option<&'a Value> {
        self.by_position(param)
            .or_else(|| self.node.property(param))
            .or_else(|| self.params().find(|own| own.name() == param)?.default())
    }

    /// The value of a number.
    pub fn float(&self, param: &str) -> Result<f64, Diagnostic> {
        self.typed(param, "number", Value::as_float)
    }

    /// The value of a whole number.
    pub fn integer(&self, param: &str) -> Result<i64, Diagnostic> {
        self.typed(param, "whole number", Value::as_integer)
    }

    /// The value of a boolean.
    pub fn boolean(&self, param: &str) -> Result<bool, Diagnostic> {
        self.typed(param, "boolean", Value::as_boolean)
    }

    /// The value of a key, a choice or a text.
    pub fn text(&self, param: &str) -> Result<&'a str, Diagnostic> {
        self.typed(param, "text", Value::as_text)
    }

    /// The blackboard keys that this node uses in a given way.
    pub fn keys(self, access: Access) -> impl Iterator<Item = &'a str> {
        let declared = self.signature().keys.iter().filter(move |(how, _)| *how == access);
        declared.map(move |(_, name)| self.value(name).and_then(Value::as_text).unwrap_or(name))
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
