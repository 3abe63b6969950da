//! Runs a behavior tree for a human, instead of the script.

use bt_chromosome::{Call, Diagnostic, Diagnostics};
use bt_runtime::{Agent, Game, NodeId, Observer, Status, Transition};

use super::flight::Weights;
use super::{Human, Turn};

/// The transitions of a tree's nodes, in order.
pub(crate) type Log = Vec<(NodeId, Transition)>;

/// One of the humans' conditions or actions, as it is stored in a [compiled](compile_human) tree.
#[derive(Clone, Copy, Debug)]
pub struct HumanNode(Op);

#[derive(Clone, Copy, Debug)]
enum Op {
    SeesZombie { within: f32 },
    IsTired { below: f64 },
    IsHurt,
    Go { way: Way, sprints: bool },
}

#[derive(Clone, Copy, Debug)]
enum Way {
    Roam,
    RunAway,
    Hide,
    Flee,
}

/// Checks a tree against the [humans' library](crate::human_library), and compiles it.
pub fn compile_human(
    tree: &bt_chromosome::Tree,
) -> Result<bt_runtime::Tree<HumanNode>, Diagnostics> {
    bt_chromosome::compile(tree, crate::human_library(), |call| bind(call).map(HumanNode))
}

fn bind(call: Call<'_>) -> Result<Op, Diagnostic> {
    let go = |way| call.boolean("sprint").map(|sprints| Op::Go { way, sprints });
    match call.name() {
        "sees_zombie" => Ok(Op::SeesZombie { within: call.float("within")? as f32 }),
        "is_tired" => Ok(Op::IsTired { below: call.float("below")? }),
        "is_hurt" => Ok(Op::IsHurt),
        "roam" => go(Way::Roam),
        "run_away" => go(Way::RunAway),
        "hide" => go(Way::Hide),
        "flee" => go(Way::Flee),
        other => Err(Diagnostic::error(format!("humans have no node `{other}`"))),
    }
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

impl Game for View<'_, '_> {
    type Node = HumanNode;
    type Memory = Leg;

    fn now(&self) -> u64 {
        u64::from(self.turn.step) * self.turn.arena.tuning.step_micros
    }

    fn random(&mut self) -> u32 {
        self.turn.chance.bits()
    }

    fn check(&mut self, condition: &HumanNode) -> bool {
        let human = &self.human;
        match condition.0 {
            Op::SeesZombie { within } => human.threat.is_some_and(|distance| distance <= within),
            Op::IsTired { below } => human.is_exhausted || human.stamina(self.turn.arena) < below,
            Op::IsHurt => human.health < self.turn.arena.rules.human.health,
            Op::Go { .. } => false,
        }
    }

    /// A move lasts for `think_seconds`, as a scripted human's choice does.
    fn tick(&mut self, action: &HumanNode, leg: &mut Leg) -> Status {
        let (Op::Go { way, sprints }, rules) = (action.0, &self.turn.arena.tuning.human) else {
            return Status::Failure;
        };
        let weights = match way {
            Way::RunAway | Way::Hide if leg.is_none() && self.human.threat.is_none() => {
                return Status::Failure;
            }
            Way::Roam => Weights { far: 0.0, ahead: 1.0, hidden: 0.0 },
            Way::RunAway => Weights { far: 1.0, ahead: 0.0, hidden: 0.0 },
            // The small weight on `ahead` keeps its heading where there is no cover.
            Way::Hide => Weights { far: 0.0, ahead: 0.1, hidden: 1.0 },
            Way::Flee => Weights::scripted(rules),
        };
        let (goal, end) = *leg.get_or_insert_with(|| {
            let goal = self.human.choose(self.turn, weights);
            (goal, self.turn.step + rules.think_steps)
        });
        (self.human.goal, self.sprints) = (goal, sprints);
        if self.turn.step + 1 < end { Status::Running } else { Status::Success }
    }

    fn observer(&mut self) -> Option<&mut dyn Observer> {
        self.log.as_deref_mut().map(|log| log as &mut dyn Observer)
    }
}
