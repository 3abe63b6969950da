//! A game's nodes and callbacks.

use std::ffi::{c_char, c_void};

use crate::code::{BtCode, Fault, guarded};
use crate::handles::Handles;
use crate::pointers::{null, place, texts};

/// The nodes that a game has, and its callbacks.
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
    /// Its name.
    pub name: *const c_char,
    /// A key, a choice or free text. Otherwise null.
    pub text: *const c_char,
    /// A number, or 1 for true and 0 for false.
    pub number: f64,
}

/// One of the game's nodes in a tree. It is valid during the callback that gets it.
#[repr(C)]
#[derive(Debug)]
pub struct BtNode {
    /// The index of its name among those that `bt_game_new` was given.
    pub kind: u32,
    /// The length of `values`.
    pub value_count: u32,
    /// Its name.
    pub name: *const c_char,
    /// All its parameters, in the order in which the node library declares them.
    pub values: *const BtValue,
}

/// Room for an action or a decorator while it runs. It is zeros before each `enter`.
#[repr(C)]
#[derive(Debug, Default)]
pub struct BtMemory {
    /// For the game to use as it likes.
    pub words: [u64; 4],
}

/// What a node or a tree answers to a tick.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtAnswer {
    /// It has finished, and not done what it is for.
    BtFailure = 0,
    /// It has finished, and done it.
    BtSuccess = 1,
    /// It needs another tick.
    BtRunning = 2,
    /// From an action: abort all that runs, and start at the root in the next tick.
    BtInterrupt = 3,
}

/// Why a node stops.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BtExit {
    /// It has answered failure.
    BtFailed = 0,
    /// It has answered success.
    BtSucceeded = 1,
    /// Something else has ended it.
    BtAborted = 2,
}

/// How a tree acts on the game. `user` is what the agent was made with. A callback may be null as long as no
/// tree needs it, and `enter`, `exit`, `supervise` and `conclude` always.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BtCallbacks {
    /// `sizeof(BtCallbacks)`, so that later versions can add to it.
    pub size: usize,
    /// Answers a condition with 0 for false. It must leave the game as it is.
    pub check: Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode) -> i32>,
    /// Runs an action for one tick, and gives a `BtAnswer`.
    pub tick: Option<
        unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory) -> i32,
    >,
    /// Starts an action or a decorator. Exactly one `exit` follows.
    pub enter:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, memory: *mut BtMemory)>,
    /// Ends one, for a reason that is a `BtExit`.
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
    /// Runs a decorator before its child: `BT_RUNNING` goes on, and success or failure aborts the child.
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
    /// Picks the child of a switch. Any index that it has no child for fails it.
    pub choose:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, children: i32) -> i32>,
    /// Rates a child of a utility selector.
    pub score:
        Option<unsafe extern "C" fn(user: *mut c_void, node: *const BtNode, child: i32) -> f32>,
    /// Gives 32 random bits, for random selectors.
    pub random: Option<unsafe extern "C" fn(user: *mut c_void) -> u32>,
}

pub(crate) struct Game {
    pub names: Vec<String>,
    pub callbacks: BtCallbacks,
}

pub(crate) static GAMES: Handles<Game> = Handles::new("game");

/// Makes a game that has nodes of these names. It keeps a copy of the callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bt_game_new(
    names: *const *const c_char,
    name_count: usize,
    callbacks: *const BtCallbacks,
    game: *mut BtGame,
) -> BtCode {
    guarded(|| {
        let (names, game) = unsafe { (texts(names, name_count, "names")?, place(game, "game")?) };
        if let Some((_, twin)) =
            names.iter().enumerate().find(|(index, own)| names[..*index].contains(own))
        {
            return Err(Fault::input(format!("`names` has `{twin}` twice")));
        }
        let size =
            unsafe { callbacks.cast::<usize>().as_ref() }.ok_or_else(|| null("callbacks"))?;
        if *size != size_of::<BtCallbacks>() {
            let ours = size_of::<BtCallbacks>();
            return Err(Fault::input(format!(
                "`callbacks.size` is {size}, and sizeof(BtCallbacks) here is {ours}"
            )));
        }
        game.write(BtGame { id: GAMES.add(Game { names, callbacks: unsafe { *callbacks } }) });
        Ok(())
    })
}

/// Frees a game. Its trees and agents go on working.
#[unsafe(no_mangle)]
pub extern "C" fn bt_game_free(game: BtGame) -> BtCode {
    guarded(|| GAMES.remove(game.id).map(drop))
}
