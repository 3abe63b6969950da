//! A game's nodes and callbacks.

use std::ffi::{c_char, c_void};

use bt_runtime::Status;

use crate::code::{BtCode, Fault, guarded};
use crate::handles::Handles;
use crate::pointers::{give, null, texts};

/// A handle to the nodes that a game implements, with its callbacks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtGame {
    /// Opaque.
    pub id: u64,
}

/// One of a node's parameters.
#[repr(C)]
#[derive(Debug)]
pub struct BtValue {
    /// The parameter's name.
    pub name: *const c_char,
    /// The value if it is a key, a choice or free text, and otherwise null.
    pub text: *const c_char,
    /// The value if it is a number. True is 1, and false is 0.
    pub number: f64,
}

/// One of the game's nodes in a tree. It is valid only during the callback that receives it.
#[repr(C)]
#[derive(Debug)]
pub struct BtNode {
    /// The index of its name among those that `bt_game_new` was given.
    pub kind: u32,
    /// The length of `values`.
    pub value_count: u32,
    /// The node's name.
    pub name: *const c_char,
    /// All its parameters, in the order in which the node library declares them.
    pub values: *const BtValue,
}

/// Memory that an action or a decorator can use while it runs. It is set to zeros before each
/// `enter`.
#[repr(C)]
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct BtMemory {
    /// The game may use these as it likes.
    pub words: [u64; 4],
}

/// The status that a node or a tree returns from a tick.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtAnswer {
    /// It has finished without reaching its goal.
    BtFailure = 0,
    /// It has finished and reached its goal.
    BtSuccess = 1,
    /// It needs another tick.
    BtRunning = 2,
    /// An action returns this to abort all running nodes, so that the next tick starts at the root.
    BtInterrupt = 3,
}

impl From<Status> for BtAnswer {
    fn from(status: Status) -> Self {
        match status {
            Status::Failure => Self::BtFailure,
            Status::Success => Self::BtSuccess,
            Status::Running => Self::BtRunning,
        }
    }
}

/// Why a node stops.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtExit {
    /// It has returned failure.
    BtFailed = 0,
    /// It has returned success.
    BtSucceeded = 1,
    /// Another node has aborted it, or the game has.
    BtAborted = 2,
}

/// The functions through which a tree acts on the game. `user` is the pointer that the agent was
/// made with. `enter`, `exit`, `supervise` and `conclude` may always be null, and the others may be
/// null as long as no tree needs them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtCallbacks {
    /// Set this to `sizeof(BtCallbacks)`, so that later versions can add fields.
    pub size: usize,
    /// Evaluates a condition, and returns 0 if it is false. It must not change the game.
    pub check: Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode) -> i32>,
    /// Runs an action for one tick, and returns a `BtAnswer`.
    pub tick: Option<
        unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory) -> i32,
    >,
    /// Starts an action or a decorator. Exactly one `exit` follows.
    pub enter:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory)>,
    /// Ends an action or a decorator. `reason` is a `BtExit`.
    pub exit: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            node: *const BtNode,
            memory: *mut BtMemory,
            reason: i32,
        ),
    >,
    /// Runs a service whose interval has passed.
    pub serve: Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode)>,
    /// Runs a decorator before its child is ticked. `BT_RUNNING` lets the child go on, and success
    /// or failure aborts it.
    pub supervise: Option<
        unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory) -> i32,
    >,
    /// Says whether a decorator succeeds, given whether its child did.
    pub conclude: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            node: *const BtNode,
            memory: *mut BtMemory,
            child: i32,
        ) -> i32,
    >,
    /// Returns the index of the child that a switch runs. An index that has no child makes the
    /// switch fail.
    pub choose:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, children: i32) -> i32>,
    /// Rates a child of a utility selector.
    pub score:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, child: i32) -> f32>,
    /// Returns 32 random bits, for the built-in nodes that draw something.
    pub random: Option<unsafe extern "C" fn(user: *mut c_void) -> u32>,
    /// Writes the value of a typed key to `value`, and returns 0 if the key is not set. True is 1, a choice is the index
    /// of its word, a vector is three numbers, and a handle is a whole number below 2^53. It must not change the game.
    pub read_key:
        Option<unsafe extern "C" fn(user: *mut c_void, key: *const c_char, value: *mut f64) -> i32>,
    /// Sets a typed key to a value in that form, or unsets it if `value` is null.
    pub write_key:
        Option<unsafe extern "C" fn(user: *mut c_void, key: *const c_char, value: *const f64)>,
}

pub(crate) struct Game {
    pub names: Vec<String>,
    pub callbacks: BtCallbacks,
}

pub(crate) static GAMES: Handles<Game> = Handles::new("game");

/// Makes a game that implements the nodes of these names. It keeps a copy of the callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_game_new(
    names: *const *const c_char,
    name_count: usize,
    callbacks: *const BtCallbacks,
    game: *mut BtGame,
) -> BtCode {
    let make = || {
        let names = unsafe { texts(names, name_count, "names") }?;
        if let Some(index) = (0..names.len()).find(|&index| names[..index].contains(&names[index]))
        {
            return Err(Fault::input(format!("`names` has `{}` twice", names[index])));
        }
        let size =
            unsafe { callbacks.cast::<usize>().as_ref() }.ok_or_else(|| null("callbacks"))?;
        let ours = size_of::<BtCallbacks>();
        if *size != ours && *size != std::mem::offset_of!(BtCallbacks, read_key) {
            let message =
                format!("`callbacks.size` is {size}, and sizeof(BtCallbacks) here is {ours}");
            return Err(Fault::input(message));
        }
        // A game that was built with an earlier header lacks the last fields.
        let mut copy = BtCallbacks::default();
        unsafe { callbacks.cast::<u8>().copy_to_nonoverlapping((&raw mut copy).cast(), *size) };
        Ok(BtGame { id: GAMES.add(Game { names, callbacks: copy }) })
    };
    unsafe { give(game, "game", make) }
}

/// Frees a game. Its trees and agents go on working.
#[unsafe(no_mangle)]
pub extern "C" fn bt_game_free(game: BtGame) -> BtCode {
    guarded(|| GAMES.remove(game.id).map(drop))
}
