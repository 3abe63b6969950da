//! What the macros expand to. A game needs nothing from here.
//!
//! The `const` functions run while the game is compiled, so their panics are compile errors.

use bt_runtime::NodeRole;
use bt_runtime::file::BindError;

pub use crate::given::Given;
use crate::{Kind, Literal};

/// The declarations of a game's node type. [`Nodes`](crate::Nodes) is implemented on top of it.
pub trait Declared: Sized {
    /// The nodes.
    const NODES: &'static [NodeSpec];
    /// The typed keys.
    const KEYS: &'static [KeySpec];
    /// The keys without a type.
    const PLAIN_KEYS: &'static [&'static str];
    /// Further entries of the library, as KDL.
    const PRIMITIVES: &'static str;

    /// Converts one node of a tree.
    fn from_given(given: Given<'_>) -> Result<Self, BindError>;

    /// The place where the library is kept once it has been built.
    fn cell() -> &'static LibraryCell;
}

/// What a node's variant holds for a parameter of the type `&str`.
pub type Text = alloc::string::String;

/// What a node's variant holds for an argument that is a slice.
pub type List<T> = alloc::vec::Vec<T>;

/// Holds a node type's library. It is empty without the feature `source`.
#[derive(Debug, Default)]
pub struct LibraryCell(
    #[cfg(feature = "source")] pub(crate) std::sync::OnceLock<bt_chromosome::Library>,
);

impl LibraryCell {
    /// Makes a cell without a library.
    pub const fn new() -> Self {
        Self(
            #[cfg(feature = "source")]
            std::sync::OnceLock::new(),
        )
    }
}

/// One of the game's nodes.
#[derive(Debug)]
pub struct NodeSpec {
    /// The name by which trees use it.
    pub name: &'static str,
    /// The part that it plays.
    pub role: NodeRole,
    /// The first paragraph of its doc comment.
    pub about: &'static str,
    /// Its parameters.
    pub params: &'static [ParamSpec],
    /// How it uses each key or parameter: `reads`, `writes`, `clears` or `tests`.
    pub uses: &'static [(&'static str, &'static str)],
}

/// A parameter of a node.
#[derive(Debug)]
pub struct ParamSpec {
    /// The name under which a tree gives it.
    pub name: &'static str,
    /// Its values.
    pub kind: Kind,
    /// The value that it has when it is left out.
    pub default: Option<Literal<'static>>,
    /// Whether a tree may give it without its name.
    pub is_positional: bool,
    /// Whether the words of its choice are keys.
    pub names_key: bool,
}

/// A typed key.
#[derive(Debug)]
pub struct KeySpec {
    /// The name by which trees use it.
    pub name: &'static str,
    /// Its values.
    pub kind: Kind,
    /// Whether evolution may add nodes that set it.
    pub is_writable: bool,
}

/// Narrows the kind of a number to a range. A limit that is left out is infinite.
pub const fn limited(kind: Kind, min: f64, max: f64) -> Kind {
    assert!(min <= max, "this range is empty");
    match kind {
        Kind::Float(least, most) => Kind::Float(least.max(min), most.min(max)),
        Kind::Integer(least, most) => {
            assert!(
                is_whole(min) && is_whole(max),
                "the range of an integer must have whole numbers"
            );
            let (min, max) = (
                if min.is_finite() { min as i64 } else { least },
                if max.is_finite() { max as i64 } else { most },
            );
            assert!(least <= min && max <= most, "this range goes past what the type can hold");
            Kind::Integer(min, max)
        }
        _ => panic!("only a number can have a range"),
    }
}

const fn is_whole(number: f64) -> bool {
    !number.is_finite() || number as i64 as f64 == number
}

/// Returns a default after checking that it is among a parameter's values.
pub const fn fitting(kind: Kind, default: Literal<'static>) -> Literal<'static> {
    let fits = match (kind, default, default.as_float()) {
        (Kind::Boolean, Literal::Boolean(_), _) | (Kind::Text, Literal::Text(_), _) => true,
        (Kind::Integer(min, max), Literal::Integer(number), _) => min <= number && number <= max,
        (Kind::Float(min, max), _, Some(number)) => min <= number && number <= max,
        (Kind::Choice(words), Literal::Text(word), _) => contains(words, word),
        _ => false,
    };
    assert!(fits, "this default is not among the parameter's values");
    default
}

/// Returns the word for the variant with this index of a choice.
pub const fn word(kind: Kind, index: usize) -> Literal<'static> {
    let Kind::Choice(words) = kind else {
        panic!("the default of this parameter must be a literal")
    };
    Literal::Text(words[index])
}

/// Returns `true` after checking that a parameter whose values are keys is a choice.
pub const fn names_key(kind: Kind) -> bool {
    assert!(
        matches!(kind, Kind::Choice(_)),
        "a parameter that names a key must be an enum with `#[derive(Choice)]`"
    );
    true
}

/// Returns the name of a key after checking that it is a typed one.
pub const fn typed_key(mut keys: &[KeySpec], name: &'static str) -> &'static str {
    while let [key, rest @ ..] = keys {
        if contains(&[key.name], name) {
            return name;
        }
        keys = rest;
    }
    panic!("this is no parameter of the node, no typed key, and is not listed in `keys(…)`")
}

const fn contains(mut words: &[&str], word: &str) -> bool {
    while let [first, rest @ ..] = words {
        let (mut one, mut other) = (first.as_bytes(), word.as_bytes());
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (one, other)
            && *a == *b
        {
            (one, other) = (after_a, after_b);
        }
        if one.is_empty() && other.is_empty() {
            return true;
        }
        words = rest;
    }
    false
}
