//! Gives a player its tree, from its resource or from a trial.

use std::rc::Rc;

use bt_runtime::Agent;
use godot::classes::{Engine, Script};
use godot::prelude::*;

use super::{BtPlayer, CORES};
use crate::blackboard::Shape;
use crate::brain::{Brain, Seat};
use crate::call::Actor;
use crate::interface::Interface;
use crate::leaves::{Announcer, Leaves};
use crate::tree::Bound;

/// The group of all players, and the script that looks after them.
const GROUP: &str = "bt_players";
const SERVICES: &str = "res://addons/btlab/runtime/services.gd";

/// The method of a `BtTrial` that gives a player its seat.
const ENROL: &str = "_enrol";

impl BtPlayer {
    pub(super) fn begin(mut this: Gd<Self>) {
        let mut node = this.clone().upcast::<Node>();
        // A pool may have asked for `ready` again.
        if Engine::singleton().is_editor_hint() || this.bind().id.is_some() {
            return this.bind_mut().update_processing();
        }
        node.add_to_group(GROUP);
        if let Ok(mut services) = try_load::<Script>(SERVICES) {
            services.call("install", &[]);
        }
        let mut owners = std::iter::successors(node.get_parent(), |node| node.get_parent());
        if let Some(mut trial) = owners.find(|owner| owner.has_method(ENROL)) {
            trial.call(ENROL, &[node.to_variant()]);
        }
        this.bind_mut().id = Some(node.instance_id());
        CORES.with_borrow_mut(|cores| {
            cores.insert(node.instance_id(), Rc::downgrade(&this.bind().core))
        });
        Self::load(this);
    }

    pub(crate) fn take_seat(&mut self, seat: Seat) {
        self.seat = Some(seat);
    }

    /// If the new tree cannot run, one that is running goes on.
    pub(super) fn load(mut this: Gd<Self>) {
        let (core, made) = (this.bind().core.clone(), this.bind().new_brain());
        let (mut brain, linked) = match made {
            Ok(made) => made.unzip(),
            Err(error) if core.brain.borrow().is_some() && this.bind().error.is_none() => {
                return Self::report(this, &error);
            }
            Err(error) => return Self::set_error(this, Some(error)),
        };
        let mut held = core.brain.borrow_mut();
        if let Some(old) = held.as_mut() {
            old.reset();
            // A trial's records need a clock that never goes back.
            brain.iter_mut().for_each(|new| new.leaves.seconds = old.leaves.seconds);
        }
        *held = brain;
        drop(held);
        core.wants_interrupt.set(false);
        if this.is_instance_valid() {
            this.bind_mut().linked = linked;
            Self::set_error(this.clone(), None);
            this.upcast::<Object>().emit_signal("tree_loaded", &[]);
        }
    }

    fn actor(&self) -> Result<Gd<Node>, String> {
        self.get_actor().ok_or_else(|| format!("there is no actor at `{}`", self.actor_path))
    }

    fn shape(&self) -> Shape {
        self.blackboard.shape(&self.entry_types)
    }

    pub(super) fn interface(&self) -> Result<Interface, String> {
        Interface::new(self.actor()?.get_script(), &self.shape()).map_err(|error| error.to_string())
    }

    fn bound(&self) -> Result<Option<Bound>, String> {
        let from_trial = self.seat.as_ref().and_then(|seat| {
            seat.with_tally(|tally, agent| {
                let bytes = tally.tree(agent).map_err(|error| error.to_string())?;
                let interface = self.interface()?;
                Ok(Bound {
                    compiled: interface.load(bytes)?,
                    interface: interface.into(),
                    linked: Default::default(),
                })
            })
        });
        if let Some(bound) = from_trial {
            return bound.map(Some);
        }
        let Some(mut tree) = self.behavior_tree.clone() else { return Ok(None) };
        tree.bind_mut().bound_for(self.actor()?.get_script(), &self.shape()).map(Some)
    }

    fn new_brain(&self) -> Result<Option<(Brain, Rc<bt_chromosome::Tree>)>, String> {
        // The seed is drawn whatever the tree is, so that a game's own draws never depend on that.
        let random = fastrand::Rng::with_seed(godot::global::randi() as u64);
        let Some(Bound { interface, compiled, linked }) = self.bound()? else { return Ok(None) };
        let announcer = |name| Announcer::new(&self.to_gd().upcast(), name);
        let leaves = Leaves {
            actor: Actor::new(self.actor()?),
            interface,
            blackboard: self.blackboard.clone(),
            seconds: 0.0,
            random,
            wants_interrupt: self.core.wants_interrupt.clone(),
            fault: None,
            log: None,
            started: announcer("action_started"),
            ended: announcer("action_ended"),
        };
        Ok(Some((
            Brain::new(
                Agent::new(&compiled),
                leaves,
                announcer("tree_finished"),
                self.seat.clone(),
            ),
            linked,
        )))
    }

    /// The errors and warnings that the editor shows beside the node.
    pub(super) fn findings(&self) -> Vec<String> {
        let Some(tree) = &self.behavior_tree else {
            return self.interface().err().into_iter().collect();
        };
        match self
            .actor()
            .and_then(|actor| tree.bind().bind_anew(actor.get_script(), &self.shape()))
        {
            Ok(Bound { interface, linked, .. }) => {
                interface.library.lint(&linked).iter().map(ToString::to_string).collect()
            }
            Err(error) => vec![error],
        }
    }
}
