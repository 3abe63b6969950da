//! The conditions and actions of the robot's tree.

use std::sync::{Arc, LazyLock};

use bt_derive::runtime::{Agent, Game, Status};
use bt_derive::{Nodes, nodes};
use bt_lab::evolve::chromosome::{Call, Diagnostic, Library};
use bt_lab::imitate::{CaseBase, Learner, Policy, QueryNode, Threshold};

use crate::battle::Battle;
use crate::field::FRAMES_A_SECOND;
use crate::situation::{Behavior, Situation, no_cases};

pub(crate) const PAPERS_TREE: &str = include_str!("../data/robot.kdl");

/// An empty case base, which supplies the names of the attributes and actions.
pub(crate) static TERMS: LazyLock<CaseBase> = LazyLock::new(no_cases);

/// The declared nodes, and the conditions of explicit trees: `energy_below 30`, `ship_risk_at_least 2` and so on.
pub(crate) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Op::library().clone();
    Threshold::offer(TERMS.attributes(), &mut library).expect("their names are free");
    library
});

/// An agent that runs a tree of the robot.
pub(crate) type Brain = Agent<Op, Option<Behavior>>;

/// Creates an agent that runs the paper's tree.
pub(crate) fn agent() -> Brain {
    Agent::new(&Op::compile(&PAPERS_TREE.parse().expect("it is valid")).expect("it is valid"))
}

/// Chooses an action for a situation, when the tree reaches the query node `taught`.
pub trait Mind {
    fn choose(&mut self, situation: &[f64]) -> Option<usize>;

    /// Receives an action that was picked elsewhere, such as in the studio. Most minds ignore it.
    fn tell(&mut self, _action: Option<usize>) {}
}

impl Mind for Learner {
    fn choose(&mut self, situation: &[f64]) -> Option<usize> {
        Learner::choose(self, situation).ok()
    }
}

impl Mind for Arc<Policy> {
    fn choose(&mut self, situation: &[f64]) -> Option<usize> {
        Policy::choose(self, situation).ok()
    }
}

/// A game in progress, together with the robot's mind.
#[derive(Clone, Debug)]
pub struct Play<M> {
    pub(crate) battle: Battle,
    pub(crate) mind: M,
    /// The situation that `perceive` last stored. It serves as the robot's blackboard.
    perceived: Option<Situation>,
}

impl<M> Play<M> {
    pub(crate) fn new(battle: Battle, mind: M) -> Self {
        Self { battle, mind, perceived: None }
    }

    fn follow(&mut self, behavior: Behavior, followed: &mut Option<Behavior>) -> Status {
        (self.battle.robot.behavior, *followed) = (Some(behavior), Some(behavior));
        Status::Running
    }
}

fn threshold(call: Call<'_>) -> Result<Threshold, Diagnostic> {
    Threshold::bind(call, TERMS.attributes())
}

const PRIMITIVES: &str = "mapped { selector; protect_ship; protect_tower; protect_hero; recharge }";

#[nodes(pub Op, keys(situation), primitives = PRIMITIVES)]
impl<M: Mind> Game for Play<M> {
    /// The behavior that an action has set.
    type Memory = Option<Behavior>;

    fn now(&self) -> u64 {
        u64::from(self.battle.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    /// The robot's trees are deterministic, so this returns a constant.
    fn random(&mut self) -> u32 {
        0
    }

    /// Compares an attribute with a number.
    #[condition(rest)]
    fn holds(&self, #[from_source(threshold)] test: &Threshold) -> bool {
        test.holds(&self.battle.situation())
    }

    /// Keeps the seven attributes up to date.
    #[action(writes(situation))]
    fn perceive(&mut self) -> Status {
        self.perceived = Some(self.battle.situation());
        Status::Running
    }

    /// The trained query node.
    #[chooser(reads(situation))]
    fn taught(
        &mut self,
        #[from_source(|call| Ok(QueryNode::bind_loosely(call, TERMS.actions())))] query: &QueryNode,
    ) -> Option<usize> {
        query.child(self.mind.choose(&self.perceived?)?)
    }

    /// Goes to the ship and stays there.
    #[action]
    fn protect_ship(&mut self, followed: &mut Option<Behavior>) -> Status {
        self.follow(Behavior::ProtectShip, followed)
    }

    /// Goes to the mining tower and stays there.
    #[action]
    fn protect_tower(&mut self, followed: &mut Option<Behavior>) -> Status {
        self.follow(Behavior::ProtectTower, followed)
    }

    /// Follows the hero.
    #[action]
    fn protect_hero(&mut self, followed: &mut Option<Behavior>) -> Status {
        self.follow(Behavior::ProtectHero, followed)
    }

    /// Goes to the charging station and stays there.
    #[action]
    fn recharge(&mut self, followed: &mut Option<Behavior>) -> Status {
        self.follow(Behavior::Recharge, followed)
    }

    #[exit(protect_ship, protect_tower, protect_hero, recharge)]
    fn stop_following(&mut self, followed: &mut Option<Behavior>) {
        self.battle.robot.behavior.take_if(|now| Some(*now) == *followed);
    }
}
