//! Small scenes with known answers, one for each rule of the game.

mod chases;
mod drama;
mod humans;
mod nodes;
mod senses;
mod terms;

use bt_chromosome::Source;
use glam::Vec2;

use crate::body::{Body, Crowd};
use crate::{Arena, HumanRules, Map, Rules, Simulation, TreeBrain};

/// A thin wall across the middle of the field, from y = 30 to y = 70.
const WALL: &str = "obstacle x=50.5 y=30 width=0.1 height=40";

/// The middle of the field, just left of [`WALL`].
const MIDDLE: [f32; 2] = [50.0, 50.0];

/// Builds a test scene: a field of 100 by 100 with zombies that face along x, and humans that stay
/// where they are put.
struct Stage {
    map: String,
    rules: Rules,
    zombies: Vec<(String, [f32; 2])>,
    humans: Vec<[f32; 2]>,
    human_tree: Option<&'static str>,
    seed: u64,
}

struct Scene(Simulation<'static, TreeBrain>);

impl Stage {
    fn new() -> Self {
        let mut rules = Rules::default();
        (rules.human.walk_speed, rules.human.sprint_speed) = (0.0, 0.0);
        let map = "size width=100 height=100; zombies 1".to_owned();
        Self { map, rules, zombies: Vec::new(), humans: Vec::new(), human_tree: None, seed: 1 }
    }

    fn with(self, map_entry: &str) -> Self {
        Self { map: format!("{}; {map_entry}", self.map), ..self }
    }

    fn zombie(mut self, tree: &str, at: [f32; 2]) -> Self {
        self.zombies.push((tree.to_owned(), at));
        self
    }

    fn human(mut self, at: [f32; 2]) -> Self {
        self.humans.push(at);
        self
    }

    fn rules(mut self, change: impl FnOnce(&mut Rules)) -> Self {
        change(&mut self.rules);
        self
    }

    fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn start(mut self) -> Scene {
        self.rules.humans = self.humans.len();
        let map = Map::parse(&Source::new("stage", &self.map)).unwrap();
        let arena = Box::leak(Box::new(Arena::new(&map, &self.rules).unwrap()));
        let brain = |tree: &str| TreeBrain::new(&crate::compile(&tree.parse().unwrap()).unwrap());
        let brains = self.zombies.iter().map(|(tree, _)| brain(tree)).collect();
        let humans =
            self.human_tree.map(|tree| crate::compile_human(&tree.parse().unwrap()).unwrap());
        let mut scene = Scene(Simulation::new(arena, brains, self.seed).with_human_trees(humans));
        for (body, &at) in self.zombies.iter().map(|(_, at)| at).chain(&self.humans).enumerate() {
            scene.put(body, at);
        }
        scene.0.minds.iter_mut().for_each(|mind| mind.facing = Vec2::X);
        scene
    }

    fn after(self, steps: u32) -> Scene {
        let mut scene = self.start();
        scene.play(steps);
        scene
    }
}

impl Scene {
    fn play(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| assert!(self.0.step()));
        self
    }

    /// Moves a body to a position. Bodies are numbered from 0, zombies first.
    fn put(&mut self, body: usize, at: [f32; 2]) -> &mut Self {
        let (mesh, mut bodies) = (&self.0.arena.mesh, self.0.crowd.bodies.clone());
        bodies[body] = Body::new(mesh, mesh.locate(at.into()).unwrap());
        self.0.crowd = Crowd::new(self.0.arena, bodies, self.0.minds.len());
        self
    }

    fn at(&self, body: usize) -> Vec2 {
        self.0.crowd.bodies[body].place.at
    }

    /// The first zombie's mind.
    fn mind(&self) -> &crate::zombie::Mind {
        &self.0.minds[0]
    }

    /// One of the first zombie's measures.
    fn measure(&self, name: &str) -> f64 {
        self.0.ledger().get(0, crate::measures().key(name).unwrap())
    }
}

/// An empty stage on which humans move at their default speeds.
fn runner() -> Stage {
    Stage::new().rules(|rules| rules.human = HumanRules::default())
}

/// A stage with one zombie in the middle that does nothing.
fn idle() -> Stage {
    Stage::new().zombie("fail", MIDDLE)
}

/// Starts a scene with an idle zombie and a human that chooses where to go in the first step.
fn facing_a_zombie(stage: Stage, zombie: [f32; 2], heading: Vec2) -> Scene {
    let mut scene = stage.zombie("fail", zombie).human(MIDDLE).start();
    (scene.0.humans[0].next_turn, scene.0.humans[0].heading) = (0, heading);
    scene
}

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
