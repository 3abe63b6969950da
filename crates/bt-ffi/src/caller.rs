//! Passes the runtime's calls on to a game's callbacks.

use std::ffi::{CString, c_void};
use std::sync::Arc;

use bt_runtime::blackboard::{BoundKey, Type, Value};
use bt_runtime::{Directive, Exit, Game, NodeId, Observer, Status, Transition};

use crate::code::{BtCode, Fault};
use crate::game::{BtAnswer, BtCallbacks, BtExit, BtMemory};
use crate::tree::{Node, Tree};

const FAILURE: i32 = BtAnswer::BtFailure as i32;
const SUCCESS: i32 = BtAnswer::BtSuccess as i32;
const RUNNING: i32 = BtAnswer::BtRunning as i32;
const INTERRUPT: i32 = BtAnswer::BtInterrupt as i32;

/// What a tree has done in one call.
pub(crate) type Log = Vec<(NodeId, Transition)>;

/// Implements the runtime's `Game` by calling the callbacks. Its `unsafe` code relies on the game's
/// promise that they have the declared types and accept this `user`.
pub(crate) struct Caller {
    pub callbacks: BtCallbacks,
    keys: Arc<[CString]>,
    now: u64,
    /// The least time that the next tick may have.
    earliest: u64,
    /// It is `None` unless the agent's trial wants coverage or a replay.
    pub log: Option<Log>,
    /// The first invalid answer that a callback has given in this call.
    pub fault: Option<Fault>,
    pub user: *mut c_void,
    interrupts: bool,
}

// SAFETY: `user` is only handed back to the game, on the thread on which the game has called.
unsafe impl Send for Caller {}

impl Caller {
    pub(crate) fn new(tree: &Tree, user: *mut c_void) -> Self {
        Self {
            callbacks: tree.callbacks,
            keys: tree.keys.clone(),
            now: 0,
            earliest: 0,
            log: None,
            fault: None,
            user,
            interrupts: false,
        }
    }

    pub(crate) fn advance_to(&mut self, now: u64) -> Result<(), Fault> {
        if now < self.earliest {
            return Err(Fault::input(format!("the time has gone back from {} to {now}", self.now)));
        }
        (self.now, self.earliest) = (now, now);
        Ok(())
    }

    /// Lets the next tick have any time. Until then the clock stands, since an abort may start a cooldown by it.
    pub(crate) fn allow_any_time(&mut self) {
        self.earliest = 0;
    }

    #[cold]
    fn refuse(&mut self, callback: &str, node: &Node, answer: i32) {
        // SAFETY: the node owns its name.
        let name = unsafe { std::ffi::CStr::from_ptr(node.view.name) }.to_string_lossy();
        let message =
            format!("`{callback}` has answered {answer} for `{name}`, which counts as failure");
        self.fault.get_or_insert(Fault(BtCode::BtErrorCallback, message));
    }
}

impl Game for Caller {
    type Node = Node;
    type Memory = BtMemory;

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.callbacks.random.map_or(0, |call| unsafe { call(self.user) })
    }

    fn check(&mut self, node: &Node) -> bool {
        self.callbacks.check.is_some_and(|call| unsafe { call(self.user, &node.view) } != 0)
    }

    fn tick(&mut self, node: &Node, memory: &mut BtMemory) -> Status {
        let call = self.callbacks.tick;
        let answer = call.map_or(FAILURE, |call| unsafe { call(self.user, &node.view, memory) });
        self.interrupts = answer == INTERRUPT;
        match answer {
            SUCCESS => return Status::Success,
            RUNNING | INTERRUPT => return Status::Running,
            FAILURE => {}
            _ => self.refuse("tick", node, answer),
        }
        Status::Failure
    }

    fn enter(&mut self, node: &Node, memory: &mut BtMemory) {
        if let Some(call) = self.callbacks.enter {
            unsafe { call(self.user, &node.view, memory) }
        }
    }

    fn exit(&mut self, node: &Node, memory: &mut BtMemory, reason: Exit) {
        let reason = match reason {
            Exit::Failed => BtExit::BtFailed,
            Exit::Succeeded => BtExit::BtSucceeded,
            Exit::Aborted => BtExit::BtAborted,
        };
        if let Some(call) = self.callbacks.exit {
            unsafe { call(self.user, &node.view, memory, reason as i32) }
        }
    }

    fn serve(&mut self, node: &Node) {
        if let Some(call) = self.callbacks.serve {
            unsafe { call(self.user, &node.view) }
        }
    }

    fn supervise(&mut self, node: &Node, memory: &mut BtMemory) -> Directive {
        let call = self.callbacks.supervise;
        match call.map_or(RUNNING, |call| unsafe { call(self.user, &node.view, memory) }) {
            RUNNING => return Directive::Continue,
            SUCCESS => return Directive::Succeed,
            FAILURE => {}
            other => self.refuse("supervise", node, other),
        }
        Directive::Fail
    }

    fn conclude(&mut self, node: &Node, memory: &mut BtMemory, child: bool) -> bool {
        let Some(call) = self.callbacks.conclude else { return child };
        unsafe { call(self.user, &node.view, memory, child.into()) != 0 }
    }

    fn choose(&mut self, node: &Node, children: usize) -> Option<usize> {
        unsafe { self.callbacks.choose?(self.user, &node.view, children as i32) }.try_into().ok()
    }

    fn score(&mut self, node: &Node, child: usize) -> f32 {
        let Some(call) = self.callbacks.score else { return 0.0 };
        unsafe { call(self.user, &node.view, child as i32) }
    }

    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        let (name, mut value) = (self.keys[key.slot().index()].as_ptr(), [0.0; 3]);
        let is_set = unsafe { self.callbacks.read_key?(self.user, name, value.as_mut_ptr()) } != 0;
        is_set.then(|| match key.kind() {
            Type::Vector => Value::Vector(value.map(|part| part as f32)),
            Type::Handle => Value::Handle(value[0] as u64),
            Type::Boolean => Value::Boolean(value[0] != 0.0),
            _ => Value::Float(value[0]),
        })
    }

    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        let numbers = value.map(|value| match value {
            Value::Vector(parts) => parts.map(f64::from),
            Value::Handle(handle) => [handle as f64, 0.0, 0.0],
            _ => [value.as_number().unwrap_or_default(), 0.0, 0.0],
        });
        if let Some(call) = self.callbacks.write_key {
            let pointer = numbers.as_ref().map_or(std::ptr::null(), |numbers| numbers.as_ptr());
            unsafe { call(self.user, self.keys[key.slot().index()].as_ptr(), pointer) }
        }
    }

    fn take_interrupt(&mut self) -> bool {
        std::mem::take(&mut self.interrupts)
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.log.as_mut().map(|log| log as _)
    }
}
