//! Compiled trees, bound to a game's nodes.

use std::ffi::CString;
use std::sync::Arc;

use bt_runtime::blackboard::{BoundKey, Purpose, Scope, Slot};
use bt_runtime::file::{BindError, Literal, Named};
use bt_runtime::{NodeId, NodeRole};

use crate::code::{BtCode, Fault, c_text, guarded};
use crate::game::{BtCallbacks, BtGame, BtNode, BtValue, GAMES, Game};
use crate::handles::Handles;
use crate::pointers::{give, list};

/// A handle to a tree, which any number of agents can share.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtTree {
    /// Opaque.
    pub id: u64,
}

/// A node as the game sees it, together with the buffers that its pointers lead into.
#[derive(Debug)]
pub(crate) struct Node {
    pub view: BtNode,
    _values: Vec<BtValue>,
    _texts: Vec<CString>,
}

// SAFETY: its pointers lead only into its own buffers on the heap, which never change.
unsafe impl Send for Node {}
unsafe impl Sync for Node {}

pub(crate) struct Tree {
    pub nodes: bt_runtime::Tree<Node>,
    pub callbacks: BtCallbacks,
    /// The name of each key that its built-in nodes use, by the index of the key's slot.
    pub keys: Arc<[CString]>,
}

pub(crate) static TREES: Handles<Tree> = Handles::new("tree");

impl Tree {
    pub(crate) fn new(game: BtGame, bytes: &[u8]) -> Result<Self, Fault> {
        let game = GAMES.get(game.id)?;
        let (mut keys, callbacks) = (Vec::new(), game.callbacks);
        let find_key = |key: &BoundKey| {
            keys.push(c_text(key.name()));
            Ok(Slot::new(Scope::Agent, keys.len() as u32 - 1))
        };
        let nodes =
            bt_runtime::Tree::from_bytes_with_keys(bytes, |named| bind(&game, named), find_key)
                .map_err(Fault::input)?;
        if callbacks.random.is_none() && nodes.needs_random() {
            return Err(Fault::input(
                "a node that draws something, such as `random_selector`, needs the callback `random`",
            ));
        }
        for access in (0..nodes.size() as u32).filter_map(|index| nodes.access(NodeId::new(index)))
        {
            let lacking = match access.purpose() {
                _ if callbacks.read_key.is_none() => "read_key",
                Purpose::Write if callbacks.write_key.is_none() => "write_key",
                _ => continue,
            };
            return Err(Fault::input(format!(
                "the key `{}` needs the callback `{lacking}`",
                access.key().name()
            )));
        }
        Ok(Self { nodes, callbacks, keys: keys.into() })
    }
}

fn bind(Game { names, callbacks }: &Game, named: &Named) -> Result<Node, BindError> {
    let kind = names.iter().position(|name| name == named.name()).ok_or(BindError::Unknown)?;
    let lacking = match named.role() {
        NodeRole::Condition => callbacks.check.is_none().then_some("check"),
        NodeRole::Action => callbacks.tick.is_none().then_some("tick"),
        NodeRole::Service => callbacks.serve.is_none().then_some("serve"),
        NodeRole::Chooser => callbacks.choose.is_none().then_some("choose"),
        NodeRole::Scorer => callbacks.score.is_none().then_some("score"),
        _ => None,
    };
    if let Some(callback) = lacking {
        return Err(BindError::Unfit(format!("it needs the callback `{callback}`")));
    }
    let mut texts = Vec::new();
    let mut keep = |text: &str| texts.push_mut(c_text(text)).as_ptr();
    let values = Vec::from_iter(named.values().map(|(name, value)| {
        let text = named.text(name).map_or(std::ptr::null(), &mut keep);
        let number = named.float(name).unwrap_or(f64::from(*value == Literal::Boolean(true)));
        BtValue { name: keep(name), text, number }
    }));
    let (kind, value_count) = (kind as u32, values.len() as u32);
    let view = BtNode { kind, value_count, name: keep(named.name()), values: values.as_ptr() };
    Ok(Node { view, _values: values, _texts: texts })
}

/// Loads the bytes of a file that `btlab compile` has written. If the game lacks nodes, the error names them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_tree_load(
    game: BtGame,
    bytes: *const u8,
    length: usize,
    tree: *mut BtTree,
) -> BtCode {
    let load = || Tree::new(game, unsafe { list(bytes, length, "bytes") }?);
    unsafe { give(tree, "tree", || Ok(BtTree { id: TREES.add(load()?) })) }
}

/// Frees a tree. The agents that run it go on working.
#[unsafe(no_mangle)]
pub extern "C" fn bt_tree_free(tree: BtTree) -> BtCode {
    guarded(|| TREES.remove(tree.id).map(drop))
}
