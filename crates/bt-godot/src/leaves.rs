//! Runs a tree's leaves as the methods of an actor, and its keys as variables and entries of a blackboard.

use std::cell::Cell;
use std::rc::Rc;

use bt_runtime::blackboard::{BoundKey, Value};
use bt_runtime::{Exit, Game, NodeId, Observer, Status, Transition};
use godot::prelude::*;

use crate::blackboard::Blackboard;
use crate::call::Actor;
use crate::interface::{Interface, Place};

/// The members of `Bt.Status` and of `Bt.Exit` count from 1, because a method with a script error returns 0.
const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];
const EXITS: [Exit; 3] = [Exit::Succeeded, Exit::Failed, Exit::Aborted];

pub(crate) fn status_code(status: Status) -> i64 {
    (1..).zip(STATUSES).find(|&(_, known)| known == status).map_or(0, |(code, _)| code)
}

fn exit_code(reason: Exit) -> i64 {
    (1..).zip(EXITS).find(|&(_, known)| known == reason).map_or(0, |(code, _)| code)
}

/// One of the actor's nodes in a compiled tree.
#[derive(Debug)]
pub(crate) struct Leaf {
    pub method: StringName,
    pub arguments: Vec<Variant>,
    pub enter: Option<Hook>,
    pub exit: Option<Hook>,
}

/// A method that is called when an action starts or ends.
#[derive(Clone, Debug)]
pub(crate) struct Hook {
    pub method: StringName,
    pub takes_arguments: bool,
}

/// A signal of a player that is sent during ticks.
pub(crate) struct Announcer {
    player: Gd<Node>,
    name: StringName,
}

impl Announcer {
    pub(crate) fn new(player: &Gd<Node>, name: &str) -> Self {
        Self { player: player.clone(), name: name.into() }
    }

    pub(crate) fn emit<const N: usize>(&mut self, arguments: impl FnOnce() -> [Variant; N]) {
        if self.player.is_instance_valid() && self.player.has_connections(&self.name) {
            self.player.emit_signal(&self.name, &arguments());
        }
    }
}

/// The game, as one agent's tree sees it.
pub(crate) struct Leaves {
    pub actor: Actor,
    pub interface: Rc<Interface>,
    pub blackboard: Blackboard,
    pub seconds: f64,
    pub random: fastrand::Rng,
    /// A script sets it while the tree is being ticked.
    pub wants_interrupt: Rc<Cell<bool>>,
    /// The first thing that has gone wrong. From then on only the exit methods are called.
    pub fault: Option<String>,
    pub log: Option<Vec<(NodeId, Transition)>>,
    pub started: Announcer,
    pub ended: Announcer,
}

impl Leaves {
    fn fail<T>(&mut self, what: &str, name: &StringName, result: Result<T, String>) -> Option<T> {
        result
            .map_err(|cause| {
                self.fault.get_or_insert_with(|| format!("the {what} `{name}` {cause}"))
            })
            .ok()
    }

    fn call(&mut self, leaf: &Leaf, method: &StringName, arguments: &[Variant]) -> Option<Variant> {
        let result = self.actor.call(method, arguments);
        self.fail("node", &leaf.method, result)
    }

    fn run(&mut self, leaf: &Leaf) -> Option<Variant> {
        if self.fault.is_some() { None } else { self.call(leaf, &leaf.method, &leaf.arguments) }
    }

    pub(crate) fn held(&mut self, place: &Place) -> Option<Variant> {
        if !place.is_variable {
            return self.blackboard.get(&place.name);
        }
        let held = self.actor.node().map(|owner| owner.get(&place.name));
        self.fail("node that reads", &place.name, held)
    }
}

impl Game for Leaves {
    type Node = Leaf;
    type Memory = ();

    fn now(&self) -> u64 {
        (self.seconds * 1e6).round() as u64
    }

    fn random(&mut self) -> u32 {
        self.random.u32(..)
    }

    fn check(&mut self, condition: &Leaf) -> bool {
        self.run(condition).is_some_and(|answer| answer.booleanize())
    }

    fn tick(&mut self, action: &Leaf, (): &mut ()) -> Status {
        let status = self.run(action).and_then(|answer| {
            let index =
                answer.try_to::<i64>().map_or(usize::MAX, |code| code.wrapping_sub(1) as usize);
            let status = STATUSES
                .get(index)
                .ok_or_else(|| format!("has returned {answer}, which is no `Bt.Status`"));
            self.fail("node", &action.method, status.copied())
        });
        status.unwrap_or(Status::Running)
    }

    fn enter(&mut self, action: &Leaf, (): &mut ()) {
        if let Some(hook) = &action.enter {
            self.call(
                action,
                &hook.method,
                if hook.takes_arguments { &action.arguments } else { &[] },
            );
        }
        self.started.emit(|| [action.method.to_variant()]);
    }

    fn exit(&mut self, action: &Leaf, (): &mut (), reason: Exit) {
        let code = || exit_code(reason).to_variant();
        if let Some(hook) = &action.exit {
            self.call(action, &hook.method, &[code()][..hook.takes_arguments.into()]);
        }
        self.ended.emit(|| [action.method.to_variant(), code()]);
    }

    fn serve(&mut self, service: &Leaf) {
        self.run(service);
    }

    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        let interface = self.interface.clone();
        let place = &interface.places[key.slot().index()];
        place.kind.read(&self.held(place)?)
    }

    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        let interface = self.interface.clone();
        let place = &interface.places[key.slot().index()];
        let value = value.or(place.kind.zero().filter(|_| place.is_variable));
        let value = value.and_then(|value| place.kind.written(value)).unwrap_or_default();
        let done = match place.is_variable {
            true => self.actor.node().map(|owner| owner.set(&place.name, &value)),
            false => self.blackboard.set(&place.name.to_variant(), &value),
        };
        self.fail("node that writes", &place.name, done);
    }

    fn take_interrupt(&mut self) -> bool {
        self.wants_interrupt.take() || self.fault.is_some()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.log.as_mut().map(|log| log as &mut dyn Observer)
    }
}
