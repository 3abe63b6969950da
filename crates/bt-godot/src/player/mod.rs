//! The node that runs a tree for its actor.
//!
//! A leaf may call any method of its player. So the player is never borrowed while a script runs, and a method that would
//! disturb a running tick only leaves a wish for its end.

mod loading;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use bt_runtime::Status;
use godot::classes::Engine;
use godot::prelude::*;

use crate::blackboard::Blackboard;
use crate::brain::{Brain, Seat};
use crate::call;
use crate::leaves::status_code;
use crate::tree::BtTree;

/// What a tick needs.
#[derive(Default)]
struct Core {
    brain: RefCell<Option<Brain>>,
    wants_interrupt: Rc<Cell<bool>>,
    wants_restart: Cell<bool>,
    wants_load: Cell<bool>,
}

thread_local! {
    /// The core of each player that is ready. To borrow a player takes a system call, which would double the cost of a tick.
    static CORES: RefCell<BTreeMap<InstanceId, Weak<Core>>> = const { RefCell::new(BTreeMap::new()) };
}

impl Drop for BtPlayer {
    fn drop(&mut self) {
        _ = CORES.try_with(|cores| self.id.map(|id| cores.borrow_mut().remove(&id)));
    }
}

#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub(crate) struct BtPlayer {
    base: Base<Node>,
    #[export]
    #[var(set = set_behavior_tree)]
    behavior_tree: Option<Gd<BtTree>>,
    #[export]
    #[var(set = set_actor_path)]
    #[init(val = "..".into())]
    actor_path: NodePath,
    #[export]
    #[var(set = set_blackboard)]
    blackboard: Blackboard,
    /// It is no enum, because the bindings would abort the game for a number outside that.
    #[export(enum = (Physics, Idle, Manual))]
    #[var(set = set_update_mode)]
    update_mode: i64,
    #[export]
    #[var(set = set_active)]
    #[init(val = true)]
    active: bool,
    #[export_group(name = "Evolution")]
    #[export]
    #[init(val = "agent".into())]
    role: StringName,
    #[export]
    #[init(val = -1)]
    agent_index: i64,
    /// The type of each entry of the blackboards that it has been given, for when one is `null` later.
    entry_types: BTreeMap<String, VariantType>,
    core: Rc<Core>,
    /// Why it has stopped, if it has.
    error: Option<String>,
    linked: Option<Rc<bt_chromosome::Tree>>,
    /// In a trial, the tree comes from there.
    seat: Option<Seat>,
    /// It is known once the player is ready.
    id: Option<InstanceId>,
}

#[godot_api]
impl INode for BtPlayer {
    #[func(gd_self)]
    fn ready(this: Gd<Self>) {
        Self::begin(this);
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        Self::tick(this, delta);
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        Self::tick(this, delta);
    }

    /// A pooled actor leaves the scene tree too, and then keeps its place in the tree.
    #[func(gd_self)]
    fn exit_tree(this: Gd<Self>) {
        let mut owners =
            std::iter::successors(Some(this.clone().upcast::<Node>()), |node| node.get_parent());
        if owners.any(|node| node.is_queued_for_deletion()) {
            Self::interrupt(this);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.findings().iter().map(GString::from).collect()
    }
}

#[godot_api]
impl BtPlayer {
    #[constant]
    const UPDATE_PHYSICS: i64 = 0;
    #[constant]
    const UPDATE_IDLE: i64 = 1;
    #[constant]
    const UPDATE_MANUAL: i64 = 2;

    #[signal]
    fn action_started(action: StringName);
    #[signal]
    fn action_ended(action: StringName, reason: i64);
    #[signal]
    fn tree_finished(status: i64);
    #[signal]
    fn tree_loaded();
    #[signal]
    fn failed(message: GString);

    /// Returns a `Bt.Status`, or 0 if there is no tree that can run.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, delta: f64) -> i64 {
        let tick = |brain: &mut Brain| {
            if brain.leaves.fault.is_some() {
                return 0;
            }
            let status = brain.tick(delta.max(0.0));
            if brain.leaves.fault.is_some() {
                return 0;
            } else if status != Status::Running {
                brain.finished.emit(|| [status_code(status).to_variant()]);
            }
            status_code(status)
        };
        Self::between_ticks(&this, "tick", tick).unwrap_or(0)
    }

    #[func(gd_self)]
    fn interrupt(this: Gd<Self>) {
        Self::wish(&this, |core| &core.wants_interrupt);
    }

    #[func(gd_self)]
    fn restart(this: Gd<Self>) {
        Self::wish(&this, |core| &core.wants_restart);
    }

    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> VarDictionary {
        let save = |brain: &mut Brain| vdict! { "agent" => brain.save(), "blackboard" => &brain.leaves.blackboard.copy().to_variant() };
        Self::between_ticks(&this, "save_state", save).unwrap_or_default()
    }

    #[func(gd_self)]
    fn restore_state(this: Gd<Self>, state: AnyDictionary) -> bool {
        let restore = |brain: &mut Brain| {
            let blackboard =
                state.get("blackboard").and_then(|entries| entries.try_to::<Blackboard>().ok());
            let (blackboard, agent) =
                blackboard.zip(state.get("agent")).ok_or("it is not what `save_state` returns")?;
            brain.leaves.blackboard.check_copy(&blackboard)?;
            brain.restore(&agent.to_string())?;
            brain.leaves.blackboard.restore(&blackboard)
        };
        let result = Self::between_ticks(&this, "restore_state", restore)
            .unwrap_or(Err("no tree is ready to run".into()));
        result
            .inspect_err(|cause| {
                godot_error!("{}: cannot restore the state: {cause}", Self::label(&this))
            })
            .is_ok()
    }

    #[func]
    fn get_error(&self) -> GString {
        self.error.as_deref().unwrap_or_default().into()
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<Node>> {
        self.base().get_node_or_null(&self.actor_path)
    }

    /// The node library, as KDL. It is empty if the script has a mistake, which is reported.
    #[func]
    fn get_library(&self) -> GString {
        let library = self.interface().map(|interface| interface.library.to_string());
        (&library.inspect_err(|error| godot_error!("{error}")).unwrap_or_default()).into()
    }

    /// A line for each node, which is indented by a tab for each node above it.
    #[func]
    fn get_outline(&self) -> PackedStringArray {
        let visits = self.linked.iter().flat_map(|tree| tree.walk());
        visits
            .map(|visit| {
                GString::from(&format!("{}{}", "\t".repeat(visit.depth), visit.node.head()))
            })
            .collect()
    }

    #[func]
    fn get_running_nodes(&self) -> PackedInt32Array {
        let brain = self.core.brain.try_borrow();
        let running = brain
            .iter()
            .flat_map(|brain| brain.iter())
            .flat_map(|brain| brain.agent.active_nodes());
        running.map(|node| node.index() as i32).collect()
    }

    /// The value of each key, as text.
    #[func]
    fn get_keys(&self) -> VarDictionary {
        let mut keys = VarDictionary::new();
        if let Ok(Some(Brain { leaves, .. })) = self.core.brain.try_borrow_mut().as_deref_mut() {
            for place in &leaves.interface.clone().places {
                keys.set(
                    place.name.to_string(),
                    place.kind.shown(&leaves.held(place).unwrap_or_default()),
                );
            }
        }
        keys
    }

    #[func]
    fn _note_script_error(text: String) {
        call::note_script_error(text);
    }

    #[func(gd_self)]
    fn _reload(this: Gd<Self>) {
        if Engine::singleton().is_editor_hint() {
            this.upcast::<Node>().update_configuration_warnings();
        } else if this.bind().id.is_some() {
            Self::wish(&this, |core| &core.wants_load);
        }
    }

    #[func]
    fn set_behavior_tree(&mut self, tree: Option<Gd<BtTree>>) {
        if self.seat.is_some() && self.id.is_some() && tree != self.behavior_tree {
            let this = self.to_gd();
            let _lent = self.base_mut();
            return Self::report(
                this,
                "in a trial it runs btlab's tree; to change its tree there, give it an empty role",
            );
        }
        let reload = self.base().callable("_reload");
        let old = std::mem::replace(&mut self.behavior_tree, tree.clone());
        old.into_iter().for_each(|old| old.upcast::<Object>().disconnect("changed", &reload));
        tree.into_iter().for_each(|new| _ = new.upcast::<Object>().connect("changed", &reload));
        self.reload();
    }

    #[func]
    fn set_actor_path(&mut self, path: NodePath) {
        self.actor_path = path;
        self.reload();
    }

    #[func]
    fn set_blackboard(&mut self, blackboard: Blackboard) {
        // GDScript may assign the property again after it has changed one entry.
        if !self.blackboard.is_same(&blackboard) {
            self.entry_types.extend(blackboard.shape(&self.entry_types));
            self.blackboard = blackboard;
            self.reload();
        }
    }

    #[func]
    fn set_update_mode(&mut self, mode: i64) {
        self.update_mode = mode;
        self.update_processing();
    }

    #[func]
    fn set_active(&mut self, active: bool) {
        self.active = active;
        self.update_processing();
    }
}

impl BtPlayer {
    fn reload(&mut self) {
        let this = self.to_gd();
        let _lent = self.base_mut();
        Self::_reload(this);
    }

    fn update_processing(&mut self) {
        let mode = Some(self.update_mode)
            .filter(|_| self.active && self.id.is_some() && self.error.is_none());
        self.base_mut().set_physics_process(mode == Some(Self::UPDATE_PHYSICS));
        self.base_mut().set_process(mode == Some(Self::UPDATE_IDLE));
    }

    /// Does something that a leaf must not ask for. It returns `None` then, and also if there is no tree.
    fn between_ticks<T>(
        this: &Gd<Self>,
        method: &str,
        work: impl FnOnce(&mut Brain) -> T,
    ) -> Option<T> {
        let known = CORES
            .with_borrow(|cores| cores.get(&this.instance_id_unchecked()).and_then(Weak::upgrade));
        let core = known.unwrap_or_else(|| this.bind().core.clone());
        let Ok(mut brain) = core.brain.try_borrow_mut() else {
            godot_error!(
                "{}: `{method}` cannot be called while its own tree is being ticked",
                Self::label(this)
            );
            return None;
        };
        let result = brain.as_mut().map(work);
        drop(brain);
        Self::settle(this, &core);
        result
    }

    fn wish(this: &Gd<Self>, flag: impl FnOnce(&Core) -> &Cell<bool>) {
        let core = this.bind().core.clone();
        flag(&core).set(true);
        Self::settle(this, &core);
    }

    /// Grants the wishes and reports a fault, unless a tick is running. An exit method's wish to interrupt is fulfilled already.
    fn settle(this: &Gd<Self>, core: &Core) {
        let Ok(mut guard) = core.brain.try_borrow_mut() else { return };
        let (restarts, mut has_recovered) = (core.wants_restart.take(), false);
        let mut fault = None;
        if let Some(brain) = guard.as_mut() {
            if restarts {
                has_recovered = brain.leaves.fault.take().is_some();
                brain.reset();
            } else if core.wants_interrupt.get() || brain.leaves.fault.is_some() {
                brain.interrupt();
            }
            fault.clone_from(&brain.leaves.fault);
        }
        core.wants_interrupt.set(false);
        drop(guard);
        if (fault.is_some() || has_recovered) && this.is_instance_valid() {
            Self::set_error(this.clone(), fault);
        }
        if core.wants_load.take() && this.is_instance_valid() {
            Self::load(this.clone());
        }
    }

    /// Stops or resumes the ticks, and reports an error that is new.
    fn set_error(mut this: Gd<Self>, error: Option<String>) {
        let old = std::mem::replace(&mut this.bind_mut().error, error.clone());
        this.bind_mut().update_processing();
        if let Some(error) = error.filter(|error| Some(error) != old.as_ref()) {
            Self::report(this, &error);
        }
    }

    fn report(this: Gd<Self>, error: &str) {
        let message = format!("{}: {}", Self::label(&this), error.trim_start_matches("error: "));
        godot_error!("{message}");
        this.upcast::<Object>().emit_signal("failed", &[message.to_variant()]);
    }

    fn label(this: &Gd<Self>) -> String {
        let node = this.upcast_ref::<Node>();
        if node.is_inside_tree() {
            node.get_path().to_string()
        } else {
            node.get_name().to_string()
        }
    }
}
