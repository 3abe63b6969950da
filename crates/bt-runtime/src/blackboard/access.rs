//! What the built-in nodes do with keys.

use alloc::{string::String, vec, vec::Vec};
use core::cmp::Ordering;

use super::{Slot, Type, Value};
use crate::Game;

/// A key as a tree holds it. [`Game::read`] and [`Game::write`] receive one.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundKey {
    pub(crate) name: String,
    pub(crate) kind: Type,
    pub(crate) words: Vec<String>,
    pub(crate) default: Option<Value>,
    pub(crate) slot: Slot,
}

impl BoundKey {
    /// Describes the key of this name and type, whose value is stored in `slot`.
    pub fn new(name: &str, kind: Type, slot: Slot) -> Self {
        Self { name: name.into(), kind, words: Vec::new(), default: None, slot }
    }

    /// Makes it a choice among words. Its value is the index of one, as an integer.
    #[must_use]
    pub fn with_words(self, words: Vec<String>) -> Self {
        Self { words, ..self }
    }

    /// Gives it the value that built-in nodes assume while it is not set.
    #[must_use]
    pub fn with_default(self, default: Option<Value>) -> Self {
        Self { default, ..self }
    }

    /// The name by which trees refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of its values.
    pub fn kind(&self) -> Type {
        self.kind
    }

    /// The words of a choice. It is empty for any other key.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Where a [`Board`](super::Board) keeps its value.
    pub fn slot(&self) -> Slot {
        self.slot
    }

    fn value(&self, game: &mut (impl Game + ?Sized)) -> Option<Value> {
        game.read(self).or(self.default)
    }
}

/// The second value of a comparison or an assignment.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// A fixed value.
    Value(Value),
    /// The value of another key.
    Key(BoundKey),
}

impl Operand {
    fn value(&self, game: &mut (impl Game + ?Sized)) -> Option<Value> {
        match self {
            Self::Value(value) => Some(*value),
            Self::Key(key) => key.value(game),
        }
    }
}

/// How a key is compared. Every comparison is false if a key is not set, or if a number is NaN. A number with a fraction equals
/// the `f32` that is nearest to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`
    Is,
    /// `!=`
    IsNot,
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

impl Comparison {
    fn holds(self, left: Value, right: Value) -> Option<bool> {
        let order = match (left, right) {
            (Value::Integer(left), Value::Integer(right)) => left.cmp(&right),
            (Value::Vector(_) | Value::Handle(_), _) if left == right => Ordering::Equal,
            (Value::Vector(_) | Value::Handle(_), _) => return Some(self == Self::IsNot),
            (Value::Float(left), Value::Float(right))
                if is_rounded(left, right) || is_rounded(right, left) =>
            {
                Ordering::Equal
            }
            _ => left.as_number()?.partial_cmp(&right.as_number()?)?,
        };
        Some(match self {
            Self::Is => order.is_eq(),
            Self::IsNot => order.is_ne(),
            Self::Below => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Above => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        })
    }
}

/// Whether a number with a fraction is what another becomes in 32 bits. Games keep numbers so, and `0.1` must equal such a one.
fn is_rounded(narrow: f64, wide: f64) -> bool {
    narrow == f64::from(wide as f32) && narrow != narrow as i64 as f64
}

/// What an [`Access`] is for, and so what it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A condition. It returns 1 if that holds.
    Test,
    /// An assignment. It returns 1 if it has succeeded.
    Write,
    /// A switch's choice. It returns the index of a child.
    Choose,
    /// A node's time in microseconds, its count, or its chance in parts of 2³².
    Amount,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verb {
    Compare(Comparison),
    IsSet,
    /// Without an operand it clears the key.
    Set,
    Choose,
    /// The operands are a factor, and the number below which the amount has no limit.
    Amount,
}

/// One built-in node's use of the blackboard. [`build`](crate::build) has the nodes that take one.
#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    pub(crate) verb: Verb,
    pub(crate) key: BoundKey,
    pub(crate) operands: Vec<Operand>,
}

impl Access {
    /// Makes a condition that compares a key with a value or with another key.
    pub fn compare(key: BoundKey, comparison: Comparison, with: Operand) -> Self {
        Self { verb: Verb::Compare(comparison), key, operands: vec![with] }
    }

    /// Makes a condition that holds while a key is set. The key's default does not count.
    pub fn is_set(key: BoundKey) -> Self {
        Self { verb: Verb::IsSet, key, operands: Vec::new() }
    }

    /// Makes the source of a node's time or count: a key's value times `factor`, rounded. A value below
    /// `unlimited_below` stands for no limit, and any other negative one for 0.
    pub fn amount(key: BoundKey, factor: f64, unlimited_below: f64) -> Self {
        let operands = [factor, unlimited_below].map(|number| Operand::Value(Value::Float(number)));
        Self { verb: Verb::Amount, key, operands: operands.into() }
    }

    /// What it is for.
    pub fn purpose(&self) -> Purpose {
        match self.verb {
            Verb::Compare(_) | Verb::IsSet => Purpose::Test,
            Verb::Set => Purpose::Write,
            Verb::Choose => Purpose::Choose,
            Verb::Amount => Purpose::Amount,
        }
    }

    /// The key that it reads or writes.
    pub fn key(&self) -> &BoundKey {
        &self.key
    }

    /// Reads or writes the game's keys, and returns the result that its [purpose](Purpose) names. `None` means that
    /// a key is not set, which makes the node fail.
    pub fn perform(&self, game: &mut (impl Game + ?Sized)) -> Option<u64> {
        let Self { verb, key, operands } = self;
        match *verb {
            Verb::Compare(comparison) => {
                comparison.holds(key.value(game)?, operands.first()?.value(game)?).map(u64::from)
            }
            Verb::IsSet => Some(game.read(key).is_some().into()),
            Verb::Set => {
                let value = match operands.first() {
                    Some(operand) => Some(operand.value(game)?.converted(key.kind)?),
                    None => None,
                };
                game.write(key, value);
                Some(1)
            }
            Verb::Choose => {
                let value = key.value(game);
                let mut is_equal = |case: &Operand| Comparison::Is.holds(value?, case.value(game)?);
                let case = operands.iter().position(|case| is_equal(case) == Some(true));
                Some(case.unwrap_or(operands.len()) as u64)
            }
            Verb::Amount => {
                let number = key.value(game)?.as_number().filter(|number| !number.is_nan())?;
                let mut operand = |index: usize| operands.get(index)?.value(game)?.as_number();
                let rounded = (number * operand(0)? + 0.5) as u64;
                Some(if number < operand(1)? { u64::MAX } else { rounded })
            }
        }
    }
}
