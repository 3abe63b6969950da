//! Lets a search play an episode frame by frame without knowing the game's types.

use std::fmt;
use std::rc::Rc;

use bt_chromosome::runtime::{self, Agent, Game, NodeId, Observed, Observer};
use bt_chromosome::{Node, Tree};

use crate::stepped::{AgentOf, NodeOf, compiled};
use crate::{Ending, Failure, Stepped};

/// A [`Stepped`] game with its types erased, as a search holds it. Every `Stepped` game implements it.
pub trait Stepper: Send + Sync {
    /// Begins an episode in which the agent runs `tree`. Its [situation](Playthrough::situation) evaluates
    /// `conditions`.
    fn begin_with(
        &self,
        case: &str,
        seed: u64,
        tree: &Tree,
        conditions: &[Node],
    ) -> Result<Box<dyn Playthrough<'_> + '_>, Failure>;
}

/// An episode in progress, together with its agent.
pub trait Playthrough<'a> {
    /// Returns a copy that can be played on independently.
    fn save(&self) -> Box<dyn Playthrough<'a> + 'a>;

    /// Aborts the running nodes, and goes on with another tree.
    fn swap(&mut self, tree: &Tree) -> Result<(), Failure>;

    /// Evaluates each of the conditions that the episode was begun with.
    fn situation(&mut self) -> Vec<bool>;

    /// Ticks the tree, and plays the rest of the frame.
    fn step(&mut self, observer: Option<&mut dyn Observer>) -> Result<Option<Ending>, Failure>;

    /// Calls `weigh` with the current value of each measure, and returns its result.
    fn weigh_record(&self, weigh: &dyn Fn(&[f64]) -> f64) -> f64;
}

struct TypedPlaythrough<'a, W: Stepped> {
    world: &'a W,
    /// Each as a tree of one node.
    conditions: Rc<[runtime::Tree<NodeOf<W>>]>,
    episode: W::Episode,
    agent: AgentOf<W>,
}

impl<W: Stepped> Stepper for W {
    fn begin_with(
        &self,
        case: &str,
        seed: u64,
        tree: &Tree,
        conditions: &[Node],
    ) -> Result<Box<dyn Playthrough<'_> + '_>, Failure> {
        let bind = |condition: &Node| compiled(self, &condition.clone().into());
        Ok(Box::new(TypedPlaythrough {
            world: self,
            conditions: conditions.iter().map(bind).collect::<Result<_, _>>()?,
            episode: self.begin(case, seed)?,
            agent: Agent::new(&compiled(self, tree)?),
        }))
    }
}

impl<'a, W: Stepped> Playthrough<'a> for TypedPlaythrough<'a, W> {
    fn save(&self) -> Box<dyn Playthrough<'a> + 'a> {
        Box::new(Self {
            world: self.world,
            conditions: self.conditions.clone(),
            episode: self.episode.clone(),
            agent: self.agent.clone(),
        })
    }

    fn swap(&mut self, tree: &Tree) -> Result<(), Failure> {
        self.agent.swap(&compiled(self.world, tree)?, &mut self.episode);
        Ok(())
    }

    fn situation(&mut self) -> Vec<bool> {
        let holds = |tree: &runtime::Tree<_>| match (
            tree.node(NodeId::new(0)),
            tree.access(NodeId::new(0)),
        ) {
            (Some(condition), _) => self.episode.check(condition),
            (None, test) => test.and_then(|test| test.perform(&mut self.episode)) == Some(1),
        };
        self.conditions.iter().map(holds).collect()
    }

    fn step(&mut self, observer: Option<&mut dyn Observer>) -> Result<Option<Ending>, Failure> {
        match observer {
            Some(observer) => self.agent.tick(&mut Observed::new(&mut self.episode, observer)),
            None => self.agent.tick(&mut self.episode),
        };
        let ending = self.world.step(&mut self.episode)?;
        if ending.is_none() && self.world.interrupts(&self.episode) {
            self.agent.interrupt(&mut self.episode);
        }
        Ok(ending)
    }

    fn weigh_record(&self, weigh: &dyn Fn(&[f64]) -> f64) -> f64 {
        weigh(self.world.record(&self.episode).as_ref())
    }
}

impl fmt::Debug for dyn Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Stepper")
    }
}
