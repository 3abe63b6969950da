//! Binds the nodes of a tree, whether it is compiled from its source or loaded from a compiled file.

use alloc::format;

#[cfg(feature = "source")]
use bt_chromosome::{Call, Diagnostic, Diagnostics, Library, Value};
use bt_runtime::blackboard::{BoundKey, Scope, Slot};
use bt_runtime::file::{self, BindError, LoadError, Named};
use bt_runtime::{NodeRole, Tree};

use crate::declared::Declared;
use crate::{Kind, Literal, Parameter};

/// The library and the binders of a node type that [`nodes`](crate::nodes) has made.
pub trait Nodes: Declared {
    /// Loads a compiled tree file. The error names every node and key that the game lacks.
    fn load(bytes: &[u8]) -> Result<Tree<Self>, LoadError> {
        Tree::from_bytes_with_keys(
            bytes,
            |named| Self::from_given(Given(Origin::Compiled(named))),
            find_key::<Self>,
        )
    }

    /// The node library.
    ///
    /// # Panics
    /// If the text of `primitives` is not valid for these nodes, or if a node has the name of a reserved built-in one.
    #[cfg(feature = "source")]
    fn library() -> &'static Library {
        Self::cell().0.get_or_init(|| {
            crate::library::build::<Self>().unwrap_or_else(|error| panic!("{error}"))
        })
    }

    /// Checks a tree against the [library](Self::library), and compiles it.
    #[cfg(feature = "source")]
    fn compile(tree: &bt_chromosome::Tree) -> Result<Tree<Self>, Diagnostics> {
        bt_chromosome::compile(tree, Self::library(), Self::bind)
    }

    /// The binder for [`compile`](bt_chromosome::compile), for a game that adds to the library.
    #[cfg(feature = "source")]
    fn bind(call: Call<'_>) -> Result<Self, Diagnostic> {
        Self::from_given(Given(Origin::Source(call))).map_err(|error| match error {
            BindError::Unfit(cause) => Diagnostic::error(cause),
            _ => Diagnostic::error(format!("the game has no code for `{}`", call.name())),
        })
    }
}

impl<N: Declared> Nodes for N {}

fn find_key<N: Declared>(key: &BoundKey) -> Result<Slot, BindError> {
    let (index, own) =
        (0..).zip(N::KEYS).find(|(_, own)| own.name == key.name()).ok_or(BindError::Unknown)?;
    let words = if let Kind::Choice(words) = own.kind { words } else { &[] };
    if own.kind.stored_as() != key.kind() || words != key.words() {
        return Err(BindError::Unfit(
            "the key has another type in the game; compile the tree again".into(),
        ));
    }
    Ok(Slot::new(Scope::Agent, index))
}

/// One node of a tree, with its values.
#[derive(Clone, Copy, Debug)]
pub struct Given<'a>(Origin<'a>);

#[derive(Clone, Copy, Debug)]
enum Origin<'a> {
    Compiled(&'a Named),
    #[cfg(feature = "source")]
    Source(Call<'a>),
}

impl<'a> Given<'a> {
    /// The node's name, and the part that it plays in the tree.
    pub fn head(self) -> (&'a str, NodeRole) {
        match self.0 {
            Origin::Compiled(named) => (named.name(), named.role()),
            #[cfg(feature = "source")]
            Origin::Source(call) => {
                (call.name(), call.signature().role().in_runtime().unwrap_or(NodeRole::Action))
            }
        }
    }

    /// The value of a parameter. A tree that was compiled before the node had it gets the default.
    pub fn value<T: Parameter>(
        self,
        name: &str,
        default: Option<Literal<'static>>,
    ) -> Result<T, BindError> {
        let literal = self
            .literal(name)
            .or(default)
            .ok_or_else(|| BindError::Unfit(format!("`{name}` has no value")))?;
        T::from_literal(literal).ok_or_else(|| {
            BindError::Unfit(format!("`{name}` has a value that its type cannot hold"))
        })
    }

    /// Works a value out from the node as it stands in the tree's source.
    #[cfg(feature = "source")]
    pub fn from_source<T>(
        self,
        make: impl FnOnce(Call<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, BindError> {
        match self.0 {
            Origin::Source(call) => {
                make(call).map_err(|error| BindError::Unfit(error.message().into()))
            }
            Origin::Compiled(_) => {
                Err(BindError::Unfit("this node needs the source of its tree".into()))
            }
        }
    }

    fn literal(self, name: &str) -> Option<Literal<'a>> {
        match self.0 {
            Origin::Compiled(named) => match named.values().find(|(known, _)| *known == name)?.1 {
                file::Literal::Boolean(value) => Some(Literal::Boolean(*value)),
                file::Literal::Integer(value) => Some(Literal::Integer(*value)),
                file::Literal::Float(value) => Some(Literal::Float(*value)),
                _ => named.text(name).ok().map(Literal::Text),
            },
            #[cfg(feature = "source")]
            Origin::Source(call) => match call.value(name)? {
                Value::Boolean(value) => Some(Literal::Boolean(*value)),
                Value::Integer(value) => Some(Literal::Integer(*value)),
                Value::Float(value) => Some(Literal::Float(*value)),
                other => other.as_text().map(Literal::Text),
            },
        }
    }
}
