//! The nodes that every game has. This file says what an entry of their table holds, and its modules list them.
//!
//! A new node needs a signature, a `build` function and [`Rules::OPAQUE`]. Any rule that it states beyond
//! those lets the linter find more traps and the simplifier remove more nodes.

mod composites;
mod decorators;
pub(crate) mod keys;
mod leaves;
mod values;

use std::sync::LazyLock;

use bt_runtime::build::Branch;

use crate::analysis::{Analysis, Statuses};
use crate::{Call, Diagnostic, Node, NodeRole, Param, Range, Signature};

/// The count that means "all" or "for ever".
pub(crate) const UNLIMITED: i64 = -1;

/// The longest time, about 30 years. In microseconds it is still exact as a float.
pub(crate) const MAX_SECONDS: f64 = 1e9;

/// The property that any node may have, for a parent that draws its children by weight.
pub(crate) static WEIGHT: LazyLock<Param> =
    LazyLock::new(|| Param::new("weight", Range::Float(1e-6, 1e9)).with_default(1));

static TABLE: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    [composites::entries, decorators::entries, leaves::entries, keys::entries]
        .into_iter()
        .flat_map(|entries| entries())
        .collect()
});

/// The table by the first byte of each name. A search looks names up millions of times.
static BY_INITIAL: LazyLock<Vec<Vec<&Builtin>>> = LazyLock::new(|| {
    let starting_with = |initial| {
        Vec::from_iter(
            TABLE.iter().filter(|builtin| builtin.signature.name().as_bytes()[0] == initial),
        )
    };
    (0..=u8::MAX).map(starting_with).collect()
});

/// A node that needs no declaring, such as `selector`, `guard` or `wait`.
///
/// Editors and operators should ask this type what a node is, rather than compare names.
///
/// ```
/// use bt_chromosome::{Builtin, NodeRole};
///
/// let guard = Builtin::caller_of(NodeRole::Condition).unwrap().signature();
/// assert_eq!((guard.name(), guard.role()), ("guard", NodeRole::Decorator));
/// assert!(Builtin::all().iter().all(|node| !node.signature().about().is_empty()));
/// ```
#[derive(Debug)]
pub struct Builtin {
    signature: Signature,
    /// Builds the runtime's node from a valid node and its compiled children.
    pub(crate) build: for<'a> fn(Call<'a>, Vec<Branch<Call<'a>>>) -> Branch<Call<'a>>,
    pub(crate) rules: Rules,
}

/// What the validator, the status analysis, the linter and the simplifier may assume about a node.
#[derive(Debug)]
pub(crate) struct Rules {
    /// The role of the game's node that it names in its first argument.
    callee: Option<NodeRole>,
    /// Whether its first value names a typed key, and whether any number of cases may follow that.
    pub names_key: bool,
    pub has_cases: bool,
    /// Whether a library may declare a node of the same name, which then takes its place. The others are reserved,
    /// because the operators and the simplifier build trees from them.
    pub is_replaceable: bool,
    pub flow: Flow,
    /// Checks what the ranges of its parameters cannot express.
    pub check: fn(Call<'_>) -> Result<(), Diagnostic>,
    /// The parameter that keeps its child from ever running if it is zero.
    pub skips_child_at_zero: Option<&'static str>,
    /// The statuses that it may return, given those that any of its children may return.
    pub statuses: fn(&Analysis<'_>, Statuses) -> Statuses,
    /// Whether the node itself has no side effect: no state that lasts, no random number and no call to the
    /// game except to a condition.
    pub is_pure: bool,
    /// Whether it can be replaced by its only child, which is the second argument.
    pub is_redundant: fn(&Analysis<'_>, &Analysis<'_>) -> bool,
    /// For a decorator, a smaller branch that does the same as it and its child together.
    pub merge: fn(&Analysis<'_>, &Analysis<'_>) -> Option<Node>,
}

impl Rules {
    /// Assumes nothing, which is safe for any node. The game's own nodes have these rules.
    pub(crate) const OPAQUE: Self = Self {
        callee: None,
        names_key: false,
        has_cases: false,
        is_replaceable: false,
        flow: Flow::Other,
        check: |_| Ok(()),
        skips_child_at_zero: None,
        statuses: |node, _| Statuses { run: !node.call.is_condition(), ..Statuses::ANY },
        is_pure: false,
        is_redundant: |_, _| false,
        merge: |_, _| None,
    };

    const PURE: Self = Self { is_pure: true, ..Self::OPAQUE };

    const fn replaceable(self) -> Self {
        Self { is_replaceable: true, ..self }
    }
}

/// How a composite passes control from one child to the next. [`Node::flow`] returns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// It runs one child after another until one fails.
    Sequence(Order),
    /// It runs one child after another until one succeeds.
    Selector(Order),
    /// Any other node, including leaves and decorators.
    Other,
}

/// The order in which a sequence or a selector tries its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// From first to last, resuming at the running child on the next tick.
    Fixed,
    /// From first to last, starting at the first child again on every tick.
    Reactive,
    /// At random, by the property `weight` of each child.
    Weighted,
    /// By the scores that the game gives.
    Scored,
}

impl Flow {
    /// For a node that tries its children from first to last, whether the next child runs after a success
    /// (`true`, as in a sequence) or after a failure (`false`, as in a selector).
    pub fn continues_on_success(self) -> Option<bool> {
        match self {
            Self::Sequence(Order::Fixed | Order::Reactive) => Some(true),
            Self::Selector(Order::Fixed | Order::Reactive) => Some(false),
            _ => None,
        }
    }

    /// Whether the `weight` of each child counts.
    pub fn is_weighted(self) -> bool {
        matches!(self, Self::Sequence(Order::Weighted) | Self::Selector(Order::Weighted))
    }
}

impl Builtin {
    /// Every built-in node: the composites, the decorators, the leaves, and last those that name a key.
    pub fn all() -> &'static [Self] {
        &TABLE
    }

    /// Finds a built-in node by its name.
    pub fn named(name: &str) -> Option<&'static Self> {
        let alike = &BY_INITIAL[usize::from(*name.as_bytes().first()?)];
        alike.iter().copied().find(|builtin| builtin.signature.name() == name)
    }

    /// Finds the built-in node that calls the game's nodes of a role, as `guard` calls conditions.
    pub fn caller_of(role: NodeRole) -> Option<&'static Self> {
        TABLE.iter().find(|builtin| builtin.callee() == Some(role))
    }

    /// Its name, role, parameters and one-line description.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The role of the game's node that it names in its first argument, as in `guard has_enemy`.
    pub fn callee(&self) -> Option<NodeRole> {
        self.rules.callee
    }
}

impl Node {
    /// How this node passes control among its children.
    pub fn flow(&self) -> Flow {
        Builtin::named(self.name()).map_or(Flow::Other, |builtin| builtin.rules.flow)
    }

    /// What this node is about: the [key](Self::key) that it names, the game's node that it [calls](Self::callee), or else
    /// its own name.
    pub fn subject(&self) -> &str {
        self.key().or(self.callee().map(|(_, callee)| callee)).unwrap_or(self.name())
    }

    /// The role and the name of the game's node that this built-in node calls. For `guard has_enemy` that is
    /// the condition `has_enemy`.
    pub fn callee(&self) -> Option<(NodeRole, &str)> {
        Builtin::named(self.name())?.callee().zip(self.arguments().first()?.as_text())
    }
}
