//! Reads and checks a compiled tree file.

use alloc::collections::BTreeSet;
use alloc::{boxed::Box, string::String, vec::Vec};

use super::{
    BindError, KEY_OPERAND, Literal, LoadError, MAGIC, NO_OPERAND, Named, TYPES, VERBS, VERSION,
    checksum,
};
use crate::blackboard::{Access, BoundKey, Operand, Scope, Slot, Value};
use crate::build::{Branch, Part};
use crate::kind::{Kind, Shape};
use crate::{MAX_NODES, NodeId, NodeRole, Tree};

impl<N> Tree<N> {
    /// Loads a [compiled tree file](crate::file). `bind` converts each of the game's nodes to the
    /// game's own type. If `bind` does not know some nodes, the error names all of them. A tree whose built-in nodes
    /// use keys is refused, and needs [`from_bytes_with_keys`](Self::from_bytes_with_keys).
    pub fn from_bytes(
        bytes: &[u8],
        bind: impl FnMut(&Named) -> Result<N, BindError>,
    ) -> Result<Self, LoadError> {
        Self::from_bytes_with_keys(bytes, bind, |_| {
            Err(BindError::Unfit("the game has no keys".into()))
        })
    }

    /// Like [`from_bytes`](Self::from_bytes). `find_key` gives the slot of each key that a built-in node uses, as
    /// `|key| Ok(schema.slot(key.name(), key.kind())?)` does.
    pub fn from_bytes_with_keys(
        bytes: &[u8],
        mut bind: impl FnMut(&Named) -> Result<N, BindError>,
        mut find_key: impl FnMut(&BoundKey) -> Result<Slot, BindError>,
    ) -> Result<Self, LoadError> {
        let mut reader = Reader(bytes.strip_prefix(&MAGIC).ok_or(LoadError::NotATree)?);
        let version = reader.count().ok_or(LoadError::Damaged)?;
        if version > VERSION {
            return Err(LoadError::Newer(version));
        }
        if bytes.split_last_chunk().is_none_or(|(body, hash)| checksum(body) != *hash) {
            return Err(LoadError::Damaged);
        }
        let nodes = reader.nodes().ok_or(LoadError::Damaged)?;

        let (mut unbound, mut unfit, mut bound) = (BTreeSet::new(), None, Vec::new());
        for (node, Part { shape, call, mut access }) in (0..).map(NodeId).zip(nodes) {
            let mut refuse = |name: &str, error| match error {
                BindError::Unknown => drop(unbound.insert(String::from(name))),
                BindError::Unfit(cause) => {
                    _ = unfit.get_or_insert(LoadError::Unfit { node, name: name.into(), cause });
                }
            };
            for key in access.iter_mut().flat_map(|access| keys(access)) {
                match find_key(key) {
                    Ok(slot) => key.slot = slot,
                    Err(error) => refuse(&key.name, error),
                }
            }
            let call = call
                .and_then(|named| bind(&named).map_err(|error| refuse(&named.name, error)).ok());
            bound.push(Part { shape, call, access });
        }
        if !unbound.is_empty() {
            return Err(LoadError::Unbound { names: Vec::from_iter(unbound) });
        }
        match unfit {
            Some(error) => Err(error),
            None => Self::with_identity(Branch { nodes: bound }, bytes).map_err(LoadError::Tree),
        }
    }
}

fn keys(access: &mut Access) -> impl Iterator<Item = &mut BoundKey> {
    let others = access.operands.iter_mut().filter_map(|operand| match operand {
        Operand::Key(key) => Some(key),
        Operand::Value(_) => None,
    });
    [&mut access.key].into_iter().chain(others)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Reads one whole tree, and checks that only the hash follows it.
    fn nodes(&mut self) -> Option<Vec<Part<Named>>> {
        let (mut nodes, mut awaited) = (Vec::new(), 1u64);
        while awaited > 0 && nodes.len() < MAX_NODES {
            let shape = Shape::from_bytes(self.array()?).filter(has_right_children)?;
            awaited = awaited - 1 + u64::from(shape.children);
            let call = match shape.role() {
                Some(role) => Some(self.named(role)?),
                None => None,
            };
            let access = if shape.has_access { Some(Box::new(self.access()?)) } else { None };
            nodes.push(Part { shape, call, access });
        }
        (awaited == 0 && self.0.len() == size_of::<u64>()).then_some(nodes)
    }

    fn named(&mut self, role: NodeRole) -> Option<Named> {
        let name = self.text()?;
        let values = (0..self.count()?).map(|_| Some((self.text()?, self.literal()?)));
        Some(Named { name, role, values: values.collect::<Option<_>>()? })
    }

    fn literal(&mut self) -> Option<Literal> {
        Some(match self.array()? {
            [0] => Literal::Boolean(self.array()? != [0]),
            [1] => Literal::Integer(i64::from_le_bytes(self.array()?)),
            [2] => Literal::Float(f64::from_le_bytes(self.array()?)),
            [3] => Literal::Text(self.text()?),
            _ => return None,
        })
    }

    fn access(&mut self) -> Option<Access> {
        let (verb, key) = (self.one_of(&VERBS)?, self.key()?);
        let operands = (0..self.count()?).map(|_| match self.0.strip_prefix(&[KEY_OPERAND]) {
            Some(rest) => {
                self.0 = rest;
                self.key().map(Operand::Key)
            }
            None => self.value()?.map(Operand::Value),
        });
        Some(Access { verb, key, operands: operands.collect::<Option<_>>()? })
    }

    fn key(&mut self) -> Option<BoundKey> {
        let (name, kind) = (self.text()?, self.one_of(&TYPES)?);
        let words = (0..self.count()?).map(|_| self.text()).collect::<Option<_>>()?;
        Some(BoundKey {
            name,
            kind,
            words,
            default: self.value()?,
            slot: Slot::new(Scope::Agent, 0),
        })
    }

    fn value(&mut self) -> Option<Option<Value>> {
        Some(Some(match self.array()? {
            [0] => Value::Boolean(self.array()? != [0]),
            [1] => Value::Integer(i64::from_le_bytes(self.array()?)),
            [2] => Value::Float(f64::from_le_bytes(self.array()?)),
            [3] => {
                Value::Vector([self.array()?, self.array()?, self.array()?].map(f32::from_le_bytes))
            }
            [4] => Value::Handle(u64::from_le_bytes(self.array()?)),
            [NO_OPERAND] => return Some(None),
            _ => return None,
        }))
    }

    fn one_of<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(usize::from(u8::from_le_bytes(self.array()?))).copied()
    }

    fn text(&mut self) -> Option<String> {
        let length = self.count()? as usize;
        str::from_utf8(self.0.split_off(..length)?).ok().map(String::from)
    }

    fn count(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }
}

fn has_right_children(shape: &Shape) -> bool {
    match shape.kind {
        Kind::Condition | Kind::Action | Kind::Constant(_) | Kind::Interrupt | Kind::Wait(_) => {
            shape.children == 0
        }
        Kind::RandomWait(..) | Kind::Write => shape.children == 0,
        Kind::IfThenElse | Kind::WhileDoElse => (2..=3).contains(&shape.children),
        kind => !kind.is_decorator() || shape.children == 1,
    }
}
