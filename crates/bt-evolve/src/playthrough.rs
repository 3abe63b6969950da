//! An episode with its agent, whatever the game's types are.

use std::fmt;
use std::rc::Rc;

use bt_chromosome::runtime::{Agent, Game, Observed, Observer};
use bt_chromosome::{Node, Tree};

use crate::stepped::{AgentOf, NodeOf, compiled};
use crate::{Ending, Failure, Stepped};

/// Any [`Stepped`] game.
pub(crate) trait Stepper: Send + Sync {
    /// `conditions` are those that a [situation](Playthrough::situation) answers.
    fn begin_with(
        &self,
        case: &str,
        seed: u64,
        tree: &Tree,
        conditions: &[Node],
    ) -> Result<Box<dyn Playthrough<'_> + '_>, Failure>;
}

pub(crate) trait Playthrough<'a> {
    fn save(&self) -> Box<dyn Playthrough<'a> + 'a>;

    /// Aborts what runs, and goes on with another tree.
    fn swap(&mut self, tree: &Tree) -> Result<(), Failure>;

    /// The answer of each condition.
    fn situation(&mut self) -> Vec<bool>;

    /// Ticks the tree, and plays the rest of the frame.
    fn step(&mut self, observer: Option<&mut dyn Observer>) -> Result<Option<Ending>, Failure>;

    fn weigh_record(&self, weigh: &dyn Fn(&[f64]) -> f64) -> f64;
}

struct Typed<'a, W: Stepped> {
    world: &'a W,
    conditions: Rc<[NodeOf<W>]>,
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
        let bind = |condition| self.bind(self.library().resolve(condition)?);
        Ok(Box::new(Typed {
            world: self,
            conditions: conditions.iter().map(bind).collect::<Result<_, _>>()?,
            episode: self.begin(case, seed)?,
            agent: Agent::new(&compiled(self, tree)?),
        }))
    }
}

impl<'a, W: Stepped> Playthrough<'a> for Typed<'a, W> {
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
        self.conditions.iter().map(|condition| self.episode.check(condition)).collect()
    }

    fn step(&mut self, observer: Option<&mut dyn Observer>) -> Result<Option<Ending>, Failure> {
        match observer {
            Some(observer) => self.agent.tick(&mut Observed::new(&mut self.episode, observer)),
            None => self.agent.tick(&mut self.episode),
        };
        self.world.step(&mut self.episode)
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
