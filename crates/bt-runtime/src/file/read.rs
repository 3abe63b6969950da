//! Reads and checks a compiled tree file.

use alloc::collections::BTreeSet;
use alloc::{string::String, vec::Vec};

use super::{BindError, Literal, LoadError, MAGIC, Named, VERSION, checksum};
use crate::build::Branch;
use crate::kind::{Kind, Shape};
use crate::{MAX_NODES, NodeId, NodeRole, Tree};

impl<N> Tree<N> {
    /// Loads a [compiled tree file](crate::file). `bind` converts each of the game's nodes to the
    /// game's own type. If `bind` does not know some nodes, the error names all of them.
    pub fn from_bytes(
        bytes: &[u8],
        mut bind: impl FnMut(&Named) -> Result<N, BindError>,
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
        for (node, (shape, named)) in (0..).map(NodeId).zip(nodes) {
            let Some(named) = named else {
                bound.push((shape, None));
                continue;
            };
            match bind(&named) {
                Ok(call) => bound.push((shape, Some(call))),
                Err(BindError::Unknown) => drop(unbound.insert(named.name)),
                Err(BindError::Unfit(cause)) => {
                    unfit.get_or_insert(LoadError::Unfit { node, name: named.name, cause });
                }
            }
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

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Reads one whole tree, and checks that only the hash follows it.
    fn nodes(&mut self) -> Option<Vec<(Shape, Option<Named>)>> {
        let (mut nodes, mut awaited) = (Vec::new(), 1u64);
        while awaited > 0 && nodes.len() < MAX_NODES {
            let shape = Shape::from_bytes(self.array()?).filter(has_right_children)?;
            awaited = awaited - 1 + u64::from(shape.children);
            let named = match shape.kind.role() {
                Some(role) => Some(self.named(role)?),
                None => None,
            };
            nodes.push((shape, named));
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
        kind => !kind.is_decorator() || shape.children == 1,
    }
}
