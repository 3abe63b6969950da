//! Runs a behavior tree for a human, instead of the script.

use bt_chromosome::Diagnostics;
use bt_derive::{Nodes, nodes};
use bt_runtime::{Agent, Game, NodeId, Observer, Status, Transition};

use super::flight::Weights;
use super::{Human, Turn};

/// The transitions of a tree's nodes, in order.
pub(crate) type Log = Vec<(NodeId, Transition)>;

/// Checks a tree against the [humans' library](crate::human_library), and compiles it.
pub fn compile_human(
    tree: &bt_chromosome::Tree,
) -> Result<bt_runtime::Tree<HumanNode>, Diagnostics> {
    HumanNode::compile(tree)
}

#[derive(Clone, Debug)]
pub(crate) struct HumanBrain {
    pub agent: Agent<HumanNode, Leg>,
    /// What its tree has done since this was last drained, or `None` if the trial is not watched.
    pub log: Option<Log>,
}

/// A running move's destination, and the step at which the move ends.
pub(crate) type Leg = Option<(Option<glam::Vec2>, u32)>;

/// The `Game` that a human's tree acts on during one tick.
struct View<'a, 't> {
    turn: &'a mut Turn<'t>,
    human: &'a mut Human,
    log: Option<&'a mut Log>,
    sprints: bool,
}

impl HumanBrain {
    /// Plays one step for a human, who rests unless its tree moves it.
    pub(crate) fn act(&mut self, human: &mut Human, turn: &mut Turn<'_>) {
        human.look_if_due(turn);
        human.goal = None;
        let mut view = View { turn, human, log: self.log.as_mut(), sprints: false };
        if !view.turn.body().alive {
            return self.agent.reset(&mut view);
        }
        self.agent.tick(&mut view);
        let sprints = view.sprints;
        human.go(&turn.arena.tuning.human, turn.body(), sprints);
    }
}

#[nodes(pub HumanNode, derive(Copy), keys(threat), primitives = include_str!("../../data/human/primitives.kdl"))]
impl Game for View<'_, '_> {
    type Memory = Leg;

    fn now(&self) -> u64 {
        u64::from(self.turn.step) * self.turn.arena.tuning.step_micros
    }

    fn random(&mut self) -> u32 {
        self.turn.chance.bits()
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.log.as_deref_mut().map(|log| log as &mut dyn Observer)
    }

    /// Is a zombie in sight, within this many metres?
    #[condition(tests(threat))]
    fn sees_zombie(&self, #[param(0.0..=1000.0, default = 1000.0)] within: f32) -> bool {
        self.human.threat.is_some_and(|distance| distance <= within)
    }

    /// Is there less than this share of stamina left, or none to sprint with?
    #[condition]
    fn is_tired(&self, #[param(0.0..=1.0, default = 0.25)] below: f64) -> bool {
        self.human.is_exhausted || self.human.stamina(self.turn.arena) < below
    }

    /// Has it been struck in this life?
    #[condition]
    fn is_hurt(&self) -> bool {
        self.human.health < self.turn.arena.rules.human.health
    }

    /// Goes on, roughly ahead.
    #[action]
    fn roam(&mut self, #[param(default = false)] sprint: bool, leg: &mut Leg) -> Status {
        self.go(Weights { far: 0.0, ahead: 1.0, hidden: 0.0 }, sprint, leg)
    }

    /// Heads away from the zombies in sight. Fails if there are none.
    #[action(reads(threat))]
    fn run_away(&mut self, #[param(default = false)] sprint: bool, leg: &mut Leg) -> Status {
        self.evade(Weights { far: 1.0, ahead: 0.0, hidden: 0.0 }, sprint, leg)
    }

    /// Heads for cover from the nearest zombie in sight. Fails if there is none.
    #[action(reads(threat))]
    fn hide(&mut self, #[param(default = false)] sprint: bool, leg: &mut Leg) -> Status {
        // The small weight on `ahead` keeps its heading where there is no cover.
        self.evade(Weights { far: 0.0, ahead: 0.1, hidden: 1.0 }, sprint, leg)
    }

    /// Weighs distance, cover and its heading, as a scripted human does.
    #[action]
    fn flee(&mut self, #[param(default = false)] sprint: bool, leg: &mut Leg) -> Status {
        self.go(Weights::scripted(&self.turn.arena.tuning.human), sprint, leg)
    }
}

impl View<'_, '_> {
    /// A move that begins only while a zombie is in sight.
    fn evade(&mut self, weights: Weights, sprints: bool, leg: &mut Leg) -> Status {
        if leg.is_none() && self.human.threat.is_none() {
            return Status::Failure;
        }
        self.go(weights, sprints, leg)
    }

    /// A move lasts for `think_seconds`, as a scripted human's choice does.
    fn go(&mut self, weights: Weights, sprints: bool, leg: &mut Leg) -> Status {
        let (goal, end) = *leg.get_or_insert_with(|| {
            let goal = self.human.choose(self.turn, weights);
            (goal, self.turn.step + self.turn.arena.tuning.human.think_steps)
        });
        (self.human.goal, self.sprints) = (goal, sprints);
        if self.turn.step + 1 < end { Status::Running } else { Status::Success }
    }
}
