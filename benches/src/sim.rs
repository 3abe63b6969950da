//! Trials of the survival game, with the paper's hand-made tree R3 both as a tree and as plain
//! Rust.

use bt_chromosome::Source;
use bt_runtime::Status;
use survival_sim::{Arena, Brain, Key, Map, Memory, Rules, Simulation, TreeBrain, Zombie};

/// R3 written by hand as a state machine. It plays the same trial as the tree, bit for bit.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainR3 {
    doing: Doing,
    memory: Memory,
    /// Set if the last chase failed while the enemy is still there. The tree does not try again
    /// either.
    gave_up: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Doing {
    #[default]
    Nothing,
    Chasing,
    Patrolling,
}

impl PlainR3 {
    fn start(&mut self, doing: Doing) {
        (self.doing, self.memory) = (doing, Memory::default());
    }
}

impl Brain for PlainR3 {
    #[inline]
    fn think(&mut self, zombie: &mut Zombie<'_>) {
        if !zombie.has(Key::Enemy) {
            self.gave_up = false;
        } else if !self.gave_up {
            if self.doing != Doing::Chasing {
                self.start(Doing::Chasing);
            }
            match zombie.move_to(Key::Enemy, 0.05, &mut self.memory) {
                Status::Running => return,
                Status::Success => return self.start(Doing::Nothing),
                Status::Failure => self.gave_up = true,
            }
        }
        if self.doing != Doing::Patrolling {
            zombie.pick_waypoint();
            zombie.pick_patrol_point(Key::Waypoint);
            self.start(Doing::Patrolling);
        }
        if zombie.move_to(Key::PatrolPoint, 1.0, &mut self.memory) != Status::Running {
            *self = Self::default();
        }
    }
}

/// Returns a brain that runs R3 as a tree.
pub fn r3() -> TreeBrain {
    let [.., (_, r3)] = survival_sim::hand_made_trees();
    TreeBrain::new(&survival_sim::compile(&r3).expect("R3 is valid"))
}

/// Tiles the medium map in a number of columns and rows. Each tile has the default numbers of
/// zombies and humans. A map file holds 100,000 things, so a huge map keeps only some of each tile's waypoints.
pub fn medium_tiled(columns: usize, rows: usize) -> Arena {
    let tile = Map::builtin("medium").expect("the map is built in");
    let ([width, height], tiles) = (tile.size(), columns * rows);
    let (all_width, all_height) = (width * columns as f32, height * rows as f32);
    let mut text = format!("size width={all_width} height={all_height}; zombies {}\n", 50 * tiles);
    for index in 0..tiles {
        let (left, top) = (width * (index % columns) as f32, height * (index / columns) as f32);
        for [x, y, width, height] in tile.obstacles() {
            text +=
                &format!("obstacle x={} y={} width={width} height={height}\n", left + x, top + y);
        }
        for [x, y] in tile.waypoints().take(99_990 / tiles - tile.obstacles().count()) {
            text += &format!("waypoint x={} y={}\n", left + x, top + y);
        }
    }
    let mut rules = Rules::default();
    rules.humans *= tiles;
    let map = Map::parse(&Source::new("tiles", &text)).expect("the tiles make a map");
    Arena::new(&map, &rules).expect("the tiles have room")
}

/// Plays a whole trial, set-up included, in which every zombie has a copy of one brain.
#[inline(never)]
pub fn play_trial<'a, B: Brain + Clone>(
    arena: &'a Arena,
    brain: &B,
    seed: u64,
) -> Simulation<'a, B> {
    let mut trial = Simulation::new(arena, vec![brain.clone(); arena.zombies()], seed);
    trial.run();
    trial
}
