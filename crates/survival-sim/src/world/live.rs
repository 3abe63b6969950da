//! Live games, in which a person plays a human or teaches a zombie by demonstration.

use std::sync::LazyLock;

use bt_chromosome::{Document, Tree};
use bt_world::live::{Input, Live, Query};
use bt_world::replay::{Color, Recorder, Shape};
use bt_world::{Ending, Failure};

use super::replay::{actor_name, describe_bodies, scenery};
use super::{HUMAN, ZOMBIE};
use crate::zombie::{Attribute, Scene};
use crate::{Arena, Brain, Simulation, TreeBrain, Zombie, ZombieNode};

pub(super) const CONTROLS: &str = "You are a human: stay alive until the time is up. Walk with the arrow \
    keys or W, A, S and D, and hold Shift to sprint while your stamina lasts.";

const ATTRIBUTES: [(&str, Attribute); 2] =
    [("enemy_distance", Attribute::EnemyDistance), ("since_sensed", Attribute::SinceSensed)];

static ORDERS: LazyLock<Document> =
    LazyLock::new(|| include_str!("../../data/orders.kdl").parse().expect("it is tested"));

pub(super) fn query() -> Query {
    let query = ATTRIBUTES.into_iter().fold(Query::new(), |query, (name, attribute)| {
        query.with_attribute(name, [0.0, attribute.most().into()], 1.0)
    });
    let orders = ORDERS.trees().iter().filter_map(|tree| Some((tree.name(), tree.root()?.clone())));
    orders.fold(query, |query, (name, root)| query.with_action(name, Tree::new(root).bare().into()))
}

/// Returns the name of the actor that a person steers, which is the last human.
fn player<B>(simulation: &Simulation<'_, B>) -> Option<String> {
    Some(actor_name(HUMAN, simulation.humans.len().checked_sub(1)?))
}

fn label_player(recorder: &mut Recorder, actor: &str) {
    recorder.actor(actor).show("you", Shape::text("you").colored(Color::Blue));
}

/// A game in which a person plays the last human.
pub(super) struct Hunt<'a> {
    simulation: Simulation<'a, TreeBrain>,
    name: String,
}

impl<'a> Hunt<'a> {
    pub(super) fn new(simulation: Simulation<'a, TreeBrain>) -> Result<Self, Failure> {
        let name = player(&simulation).ok_or(Failure::new("there is no human to play"))?;
        Ok(Self { simulation, name })
    }
}

impl Live for Hunt<'_> {
    fn scenery(&self) -> Recorder {
        scenery(self.simulation.arena, 1)
    }

    fn step(&mut self, input: Input) -> Result<Option<Ending>, Failure> {
        self.simulation.steer(input.direction, input.is_shift_held);
        self.simulation.step();
        Ok(match self.simulation.humans().last() {
            Some(player) if !player.alive => Some(Ending::Lost),
            _ => (self.simulation.step == self.simulation.arena.steps()).then_some(Ending::Won),
        })
    }

    fn draw(&self, recorder: &mut Recorder) {
        describe_bodies(&self.simulation, recorder);
        for (index, brain) in self.simulation.brains.iter().enumerate() {
            recorder.actor(&actor_name(ZOMBIE, index)).plays(ZOMBIE, index).runs(brain);
        }
        label_player(recorder, &self.name);
        let Simulation { arena, step, .. } = &self.simulation;
        recorder
            .actor(&self.name)
            .note("time left", format_args!("{:.0} s", arena.seconds(arena.steps() - step).ceil()));
    }

    fn focus(&self) -> &str {
        &self.name
    }
}

/// A demonstration in which one zombie follows a person's orders. The humans follow their script,
/// except that the person takes over the last human by pressing a movement key.
pub(super) struct Lesson<'a> {
    simulation: Simulation<'a, Pupil>,
    is_steered: bool,
}

struct Pupil {
    trees: Vec<bt_runtime::Tree<ZombieNode>>,
    agent: TreeBrain,
    order: Option<usize>,
    /// The order whose tree the agent is running.
    following: usize,
}

impl Brain for Pupil {
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        let Some(order) = self.order.filter(|&order| order < self.trees.len()) else { return };
        if order != std::mem::replace(&mut self.following, order) {
            self.agent.swap(&self.trees[order], zombie);
        }
        self.agent.tick(zombie);
    }
}

impl<'a> Lesson<'a> {
    pub(super) fn new(arena: &'a Arena, seed: u64) -> Result<Self, Failure> {
        let trees = ORDERS.trees().iter().map(|order| crate::compile(&ORDERS.link_tree(order)?));
        let trees = trees.collect::<Result<Vec<_>, _>>()?;
        let pupil = Pupil { agent: TreeBrain::new(&trees[0]), trees, order: None, following: 0 };
        Ok(Self { simulation: Simulation::new(arena, vec![pupil], seed), is_steered: false })
    }
}

impl Live for Lesson<'_> {
    fn scenery(&self) -> Recorder {
        scenery(self.simulation.arena, 1)
    }

    fn step(&mut self, input: Input) -> Result<Option<Ending>, Failure> {
        self.is_steered |= input.direction != [0.0; 2];
        if self.is_steered {
            self.simulation.steer(input.direction, input.is_shift_held);
        }
        self.simulation.brains[0].order = input.action;
        self.simulation.step();
        Ok((self.simulation.step == self.simulation.arena.steps()).then_some(Ending::Won))
    }

    fn draw(&self, recorder: &mut Recorder) {
        describe_bodies(&self.simulation, recorder);
        if let Some(name) = player(&self.simulation).filter(|_| self.is_steered) {
            label_player(recorder, &name);
        }
    }

    fn focus(&self) -> &str {
        "zombie 1"
    }

    fn situation(&self) -> Vec<f64> {
        let Simulation { arena, minds, crowd, step, .. } = &self.simulation;
        let scene = Scene { arena, humans: crowd.humans(), step: *step };
        // Round to one decimal, which is what the person sees.
        let value = |what: Attribute| {
            (10.0 * f64::from(what.of(&minds[0], &crowd.bodies[0], &scene))).round() / 10.0
        };
        ATTRIBUTES.map(|(_, attribute)| value(attribute)).into()
    }
}
