//! The conditions and actions of the robot's tree.

use std::sync::Arc;

use bt_lab::evolve::chromosome::runtime::{Agent, Exit, Game, Status};
use bt_lab::evolve::chromosome::{Call, Diagnostic, Library, Tree, compile};
use bt_lab::imitate::{CaseBase, Learner, Policy, QueryNode, Threshold};

use crate::battle::Battle;
use crate::field::FRAMES_A_SECOND;
use crate::situation::{Behavior, Situation, no_cases};

pub(crate) const PAPERS_TREE: &str = include_str!("../data/robot.kdl");

/// One of the robot's nodes in a compiled tree.
#[derive(Clone, Debug)]
pub struct Op(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Perceive,
    Query(QueryNode),
    Test(Threshold),
    Do(Behavior),
}

pub(crate) fn library() -> Library {
    let mut library = include_str!("../data/nodes.kdl").parse().expect("the nodes are valid");
    Threshold::offer(no_cases().attributes(), &mut library).expect("their names are free");
    library
}

/// Converts a node to an [`Op`]. `terms` is a case base that supplies the names of the attributes
/// and actions.
pub(crate) fn bind(call: Call<'_>, terms: &CaseBase) -> Result<Op, Diagnostic> {
    Ok(Op(match (call.name(), terms.actions().iter().position(|name| name == call.name())) {
        (_, Some(action)) => Kind::Do(Behavior::ALL[action]),
        ("perceive", _) => Kind::Perceive,
        ("taught", _) => Kind::Query(QueryNode::bind_loosely(call, terms.actions())),
        _ => Kind::Test(Threshold::bind(call, terms.attributes())?),
    }))
}

/// Creates an agent that runs the paper's tree.
pub(crate) fn agent() -> Agent<Op> {
    let (tree, terms): (Tree, _) = (PAPERS_TREE.parse().expect("it is valid"), no_cases());
    Agent::new(&compile(&tree, &library(), |call| bind(call, &terms)).expect("it is valid"))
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
}

impl<M: Mind> Game for Play<M> {
    type Node = Op;
    type Memory = ();

    fn now(&self) -> u64 {
        u64::from(self.battle.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    /// The robot's trees are deterministic, so this returns a constant.
    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, Op(node): &Op) -> bool {
        matches!(node, Kind::Test(threshold) if threshold.holds(&self.battle.situation()))
    }

    fn choose(&mut self, Op(node): &Op, _children: usize) -> Option<usize> {
        let Kind::Query(query) = node else { return None };
        query.child(self.mind.choose(&self.perceived?)?)
    }

    fn tick(&mut self, Op(node): &Op, (): &mut ()) -> Status {
        match node {
            Kind::Do(behavior) => self.battle.robot.behavior = Some(*behavior),
            _ => self.perceived = Some(self.battle.situation()),
        }
        Status::Running
    }

    fn exit(&mut self, Op(node): &Op, (): &mut (), _: Exit) {
        self.battle.robot.behavior.take_if(|now| matches!(node, Kind::Do(ended) if ended == now));
    }
}
