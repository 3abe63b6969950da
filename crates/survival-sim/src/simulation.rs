//! Plays one trial, step by step.

use fitness_events::Ledger;
use glam::Vec2;

use crate::body::{Body, Crowd};
use crate::chance::Chance;
use crate::human::{Human, HumanBrain, Turn};
use crate::perception::Perception;
use crate::space::Pathfinder;
use crate::zombie::{Mind, Scene};
use crate::{Arena, Brain, HumanNode, Zombie, melee, tally};

/// One trial of the game. [`run`](Self::run) it to the end or [`step`](Self::step) through it, and
/// then read its [`ledger`](Self::ledger). The same arena, brains and seed always give the same
/// result.
///
/// The [crate's front page](crate) has an example.
#[derive(Debug)]
pub struct Simulation<'a, B> {
    pub(crate) arena: &'a Arena,
    pub(crate) step: u32,
    chance: Chance,
    pub(crate) brains: Vec<B>,
    /// The trees of the first humans. The remaining humans follow the script.
    pub(crate) human_brains: Vec<HumanBrain>,
    pub(crate) minds: Vec<Mind>,
    pub(crate) humans: Vec<Human>,
    pub(crate) crowd: Crowd,
    /// The direction in which a player steers the last human, and whether it sprints.
    steering: Option<(Vec2, bool)>,
    perception: Perception,
    pathfinder: Pathfinder,
}

/// The visible state of a zombie or a human.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Its position, in metres from the top left corner of the map.
    pub position: [f32; 2],
    /// Whether a zombie has a target, or a human sees a zombie.
    pub alert: bool,
    /// This is `false` for a human that is waiting to respawn.
    pub alive: bool,
}

impl<'a, B: Brain> Simulation<'a, B> {
    /// Spawns one zombie for each brain, and the humans, at random places. All the memory that the
    /// trial needs is allocated here.
    pub fn new(arena: &'a Arena, brains: Vec<B>, seed: u64) -> Self {
        let mut chance = Chance::new(seed);
        let (zombies, humans) = (brains.len(), arena.rules.humans);
        let bodies = (0..zombies + humans)
            .map(|_| Body::new(&arena.mesh, arena.mesh.random_place(&mut chance)));
        let crowd = Crowd::new(arena, bodies.collect(), zombies);
        let minds = (0..zombies).map(|_| Mind::new(arena, &mut chance)).collect();
        let human =
            |_| Human::new(arena, chance.below(arena.tuning.human.think_steps), &mut chance);
        let humans = (0..humans).map(human).collect();
        Self {
            arena,
            step: 0,
            chance,
            brains,
            human_brains: Vec::new(),
            minds,
            humans,
            steering: None,
            perception: Perception::new(arena, &crowd),
            pathfinder: Pathfinder::new(&arena.mesh),
            crowd,
        }
    }

    /// Gives each human, in order, one [compiled](crate::compile_human) tree to run. If there are
    /// fewer trees than humans, the rest follow the script.
    #[must_use]
    pub fn with_human_trees(
        mut self,
        trees: impl IntoIterator<Item = bt_runtime::Tree<HumanNode>>,
    ) -> Self {
        let brain = |tree| HumanBrain { agent: bt_runtime::Agent::new(&tree), log: None };
        self.human_brains = trees.into_iter().take(self.humans.len()).map(brain).collect();
        self
    }

    /// Lets a player control the last human, instead of its script or tree. The human keeps moving
    /// in `direction` until this is called again, and stands still if `direction` is zero.
    pub fn steer(&mut self, direction: [f32; 2], sprints: bool) {
        self.steering = Some((Vec2::from(direction).normalize_or_zero(), sprints));
    }

    /// Plays all the remaining steps.
    pub fn run(&mut self) {
        while self.step() {}
    }

    /// Plays one step and returns `true`, or returns `false` if the trial is already over.
    pub fn step(&mut self) -> bool {
        let (arena, step) = (self.arena, self.step);
        if step == arena.steps() {
            return false;
        }
        self.perception.update(arena, &mut self.crowd, &mut self.minds, &mut self.chance, step);
        self.think();
        let mut humans = (self.minds.len()..self.crowd.bodies.len()).zip(&mut self.humans);
        let (crowd, chance) = (&mut self.crowd, &mut self.chance);
        if let Some(steering) = self.steering
            && let Some((index, human)) = humans.next_back()
        {
            human.obey(steering, &mut Turn { arena, crowd, chance, index, step });
        }
        for (brain, (index, human)) in self.human_brains.iter_mut().zip(&mut humans) {
            brain.act(human, &mut Turn { arena, crowd, chance, index, step });
        }
        for (index, human) in humans {
            human.act(&mut Turn { arena, crowd, chance, index, step });
        }
        self.crowd.separate(arena);
        self.crowd.advance(arena);
        melee::strike(arena, &mut self.crowd, &mut self.minds, &mut self.humans, step);
        tally::count_step(arena, &mut self.minds, &self.crowd, step);
        self.step += 1;
        true
    }

    #[inline(never)] // If this is inlined, the compiler runs out of registers.
    fn think(&mut self) {
        let (bodies, humans) = self.crowd.bodies.split_at_mut(self.minds.len());
        let scene = Scene { arena: self.arena, humans, step: self.step };
        let (chance, pathfinder) = (&mut self.chance, &mut self.pathfinder);
        let mut turns = self.minds.iter_mut().zip(bodies);
        let Some((mind, body)) = turns.next() else { return };
        // Reusing one `Zombie` avoids setting its shared fields again for each zombie.
        let mut zombie = Zombie { scene, mind, body, chance, pathfinder };
        for brain in &mut self.brains {
            brain.think(&mut zombie);
            zombie.mind.turn(&zombie.scene.arena.tuning.zombie);
            let Some(next) = turns.next() else { return };
            (zombie.mind, zombie.body) = next;
        }
    }

    /// Returns each zombie's [measures](crate::measures) so far.
    pub fn ledger(&self) -> Ledger {
        tally::ledger(self.arena, &self.minds, &self.humans, self.step)
    }

    /// Returns each human's [measures](crate::human_measures) so far.
    pub fn human_records(&self) -> impl ExactSizeIterator<Item = [f64; 4]> {
        self.humans.iter().map(|human| human.life.record(self.arena))
    }

    /// Returns the zombies' brains in their current state.
    pub fn brains(&self) -> &[B] {
        &self.brains
    }

    /// Lists the zombies' visible state, in the order of their brains.
    pub fn zombies(&self) -> impl ExactSizeIterator<Item = Figure> {
        let minds = self.minds.iter().zip(&self.crowd.bodies);
        minds.map(|(mind, body)| Figure::new(body, mind.enemy.is_some()))
    }

    /// Lists the humans' visible state.
    pub fn humans(&self) -> impl ExactSizeIterator<Item = Figure> {
        let humans = self.humans.iter().zip(self.crowd.humans());
        humans.map(|(human, body)| Figure::new(body, human.threat.is_some()))
    }
}

impl Figure {
    fn new(body: &Body, alert: bool) -> Self {
        Self { position: body.place.at.into(), alert, alive: body.alive }
    }
}
