//! The suite's own games, and what turns their rules into a world.

mod courier;
mod duel;
mod lander;
mod tavern;
mod vault;
mod workshop;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use bt_evolve::chromosome::runtime::{Agent, Game, Status};
use bt_evolve::chromosome::{Call, Diagnostic, Library, compile};
use bt_evolve::fitness::{Fitness, TREE_SIZE, Term};
use bt_evolve::operators::Random;
use bt_evolve::{Description, Failure, Outcome, Role, Trial, Watch, World};

use crate::Task;
pub(crate) use {
    courier::Courier, duel::Duel, lander::Lander, tavern::Tavern, vault::Vault, workshop::Workshop,
};

const ROLE: &str = "npc";
const TICK_MICROSECONDS: u64 = 100_000;

/// A condition or an action. The games' nodes have at most a number `value` and a key `target`.
pub(crate) struct Op {
    name: String,
    value: f64,
    target: String,
}

/// The state and the rules of one game.
pub(crate) trait Rules: 'static {
    const NAME: &str;
    const NODES: &str;
    const HAND_MADE: &str;
    /// The most ticks of a trial.
    const TICKS: u64;
    const AGENTS: usize = 1;
    /// What the fitness function takes away for each node.
    const NODE_COST: f64 = 0.0;
    /// Whether an agent can act only once in a tick. A further action then runs until the next tick.
    const HAS_TURNS: bool = false;
    /// Whether the same seed and trees always give the same trial.
    const REPEATS: bool = true;

    fn new(random: Random) -> Self;

    fn check(&self, agent: usize, condition: &Op) -> bool;

    fn act(&mut self, agent: usize, action: &Op) -> Status;

    /// Plays the rest of a tick, and returns whether the game goes on.
    fn step(&mut self) -> bool;

    fn points(&self, agent: usize) -> f64;

    /// Something that earning points uses up. No fitness function of the suite weighs it, but a limit can be put on it.
    fn spent(&self) -> f64 {
        0.0
    }
}

pub(crate) fn task<R: Rules>() -> Task {
    let fitness = Fitness::new()
        .with_term("points", Term::new("points", 1.0))
        .with_term("size", Term::new(TREE_SIZE, -R::NODE_COST));
    let library = R::NODES.parse().expect("a game's library is valid");
    let world = SmallWorld::<R> { library, trials: AtomicU64::new(0), rules: PhantomData };
    Task::new(R::NAME, world, fitness, R::HAND_MADE)
}

struct SmallWorld<R> {
    library: Library,
    /// The trials so far. A game that does not repeat mixes this number into its seed.
    trials: AtomicU64,
    rules: PhantomData<fn() -> R>,
}

fn bind(call: Call<'_>) -> Result<Op, Diagnostic> {
    let text = |param| call.value(param).and_then(|value| value.as_text());
    Ok(Op {
        name: call.name().to_owned(),
        value: call.value("value").and_then(|value| value.as_float()).unwrap_or_default(),
        target: text("target").unwrap_or_default().to_owned(),
    })
}

impl<R: Rules> World for SmallWorld<R> {
    fn describe(&self) -> Description {
        let measures = ["points", "spent"].into_iter().collect();
        Description::new(Role::new(ROLE, R::AGENTS, self.library.clone(), measures))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.cast(ROLE).ok_or(Failure::new("the trial has no trees"))?;
        let mut agents =
            cast.compile(|tree| compile(tree, &self.library, bind).map(|tree| Agent::new(&tree)))?;
        let drift = if R::REPEATS { 0 } else { self.trials.fetch_add(1, Ordering::Relaxed) };
        let mut rules = R::new(Random::stream(trial.seed(), &[drift]));
        let (mut watch, mut ticks) = (Watch::new(trial, || None), 0);
        loop {
            for (index, agent) in agents.iter_mut().enumerate() {
                let turn = &mut Turn { rules: &mut rules, agent: index, ticks, has_acted: false };
                watch.tick((ROLE, index), agent, turn);
            }
            ticks += 1;
            if !rules.step() || ticks == R::TICKS {
                break;
            }
        }
        let records = (0..R::AGENTS).map(|agent| [rules.points(agent), rules.spent()]);
        Ok(watch.finish(Outcome::new(ticks * R::AGENTS as u64).with_records(ROLE, records)))
    }
}

/// What one agent's tree acts on during one tick.
struct Turn<'a, R> {
    rules: &'a mut R,
    agent: usize,
    ticks: u64,
    has_acted: bool,
}

impl<R: Rules> Game for Turn<'_, R> {
    type Node = Op;
    type Memory = ();

    fn now(&self) -> u64 {
        self.ticks * TICK_MICROSECONDS
    }

    /// No game offers a random selector.
    fn random(&mut self) -> u32 {
        0
    }

    fn check(&mut self, condition: &Op) -> bool {
        self.rules.check(self.agent, condition)
    }

    fn tick(&mut self, action: &Op, (): &mut ()) -> Status {
        if std::mem::replace(&mut self.has_acted, true) && R::HAS_TURNS {
            return Status::Running;
        }
        self.rules.act(self.agent, action)
    }
}

/// A uniform number between two bounds.
fn uniform(random: &mut Random, low: f64, high: f64) -> f64 {
    low + (high - low) * random.unit()
}
