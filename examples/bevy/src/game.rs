//! The rules of the game. Foragers bring berries to their camp while a wolf hunts them. The wolf
//! stands in for the player.

use std::f32::consts::TAU;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bt_derive::runtime::{Status, Tree};
use glam::{Vec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::brain::{Brain, Op, think};

/// The game time of one update, in microseconds. It is independent of the wall clock, so a trial
/// can run as fast as the CPU allows.
pub const FRAME_US: u64 = 100_000;
pub(crate) const SIZE: Vec2 = vec2(30.0, 20.0);
pub(crate) const CAMP: Vec2 = vec2(15.0, 10.0);

/// This and the next two are speeds, in metres per frame.
const WALK: f32 = 0.25;
const RUN: f32 = 0.45;
const WOLF: f32 = 0.3;

const BUSHES_M: f32 = 7.0;
const REACH_M: f32 = 0.6;
const PICKING_FRAMES: u32 = 10;
const EATING_FRAMES: u32 = 15;
const RESPAWN_FRAMES: u32 = 30;

/// The state of the game other than the NPCs.
#[derive(Resource, Debug)]
pub struct Level {
    /// The number of frames played so far.
    pub frame: u32,
    /// The tree that each slot's NPC spawns with. A slot is a slot that one NPC after another
    /// fills.
    pub trees: Vec<Tree<Op>>,
    /// The wolf's position, in metres.
    pub wolf: Vec2,
    pub(crate) bushes: [Vec2; 6],
    /// The frame in which each slot's next NPC spawns.
    births: Vec<u32>,
    wolf_eats_until: u32,
    random: Pcg32,
}

impl Level {
    /// Creates a level with one slot for each tree. All its randomness comes from `seed`.
    pub fn new(seed: u64, trees: Vec<Tree<Op>>) -> Self {
        let mut random = Pcg32::seed_from_u64(seed);
        let bushes =
            [(); 6].map(|()| CAMP + BUSHES_M * Vec2::from_angle(TAU * random.random::<f32>()));
        let wolf = anywhere(&mut random);
        let births = vec![0; trees.len()];
        Self { frame: 0, births, trees, wolf, bushes, wolf_eats_until: 0, random }
    }
}

fn anywhere(random: &mut Pcg32) -> Vec2 {
    SIZE * vec2(random.random(), random.random())
}

/// The physical state of a forager.
#[derive(Component, Debug)]
pub struct Body {
    /// The index of its slot. The NPC that respawns in its place gets the same one.
    pub slot: usize,
    /// Its position, in metres.
    pub place: Vec2,
    /// Whether it has berries.
    pub is_carrying: bool,
    has_delivered: bool,
    is_dead: bool,
    random: Pcg32,
}

impl Body {
    pub(crate) fn random(&mut self) -> u32 {
        self.random.random()
    }

    /// Takes one step toward `goal`, and returns whether the NPC has arrived.
    fn walk(&mut self, goal: Vec2) -> bool {
        self.place = self.place.move_towards(goal, WALK);
        self.place.distance(goal) <= REACH_M
    }

    pub(crate) fn gather(&mut self, level: &Level, picked: &mut u32) -> Status {
        let bushes = level.bushes.into_iter();
        let nearest =
            bushes.min_by(|a, b| a.distance(self.place).total_cmp(&b.distance(self.place)));
        *picked += u32::from(self.walk(nearest.unwrap_or(CAMP)));
        self.is_carrying |= *picked == PICKING_FRAMES;
        if *picked < PICKING_FRAMES { Status::Running } else { Status::Success }
    }

    pub(crate) fn deliver(&mut self) -> Status {
        if self.is_carrying && !self.walk(CAMP) {
            return Status::Running;
        }
        self.has_delivered |= self.is_carrying;
        std::mem::take(&mut self.is_carrying).into()
    }

    pub(crate) fn flee(&mut self, level: &Level) -> Status {
        self.place += (self.place - level.wolf).normalize_or(Vec2::X) * RUN;
        self.place = self.place.clamp(Vec2::ZERO, SIZE);
        Status::Running
    }
}

/// An event that counts toward a measure.
#[derive(Message, Debug)]
pub struct Happened {
    /// The NPC's slot.
    pub slot: usize,
    /// The name of the measure: `deliveries` or `deaths`.
    pub measure: &'static str,
}

/// The systems of one frame. They run while there is a [`Level`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Play;

/// Adds the game's systems to an app.
pub fn plugin(app: &mut App) {
    // These systems run in sequence anyway, and waking threads for them would take most of a frame.
    for schedule in [First.intern(), Update.intern(), Last.intern()] {
        app.edit_schedule(schedule, |it| _ = it.set_executor(SingleThreadedExecutor::new()));
    }
    let systems = (respawn, think, unload, hunt).chain().in_set(Play);
    app.add_message::<Happened>().add_systems(Update, systems.run_if(resource_exists::<Level>));
}

fn respawn(mut commands: Commands, mut level: ResMut<Level>, bodies: Query<(Entity, &Body)>) {
    for (dead, _) in bodies.iter().filter(|(_, body)| body.is_dead) {
        commands.entity(dead).despawn();
    }
    let Level { frame, trees, births, random, .. } = &mut *level;
    for (slot, tree) in trees.iter().enumerate().filter(|(slot, _)| births[*slot] == *frame) {
        let (place, random) = (anywhere(random), Pcg32::from_rng(random));
        let body =
            Body { slot, place, is_carrying: false, has_delivered: false, is_dead: false, random };
        commands.spawn((body, Brain::new(tree)));
    }
    *frame += 1;
}

fn unload(mut bodies: Query<&mut Body>, mut events: MessageWriter<Happened>) {
    for mut body in bodies.iter_mut().filter(|body| body.has_delivered) {
        body.has_delivered = false;
        events.write(Happened { slot: body.slot, measure: "deliveries" });
    }
}

fn hunt(
    mut level: ResMut<Level>,
    mut npcs: Query<(&mut Body, &mut Brain)>,
    mut events: MessageWriter<Happened>,
) {
    // Break ties by slot, because the order of a query is not guaranteed.
    let nearest =
        npcs.iter_mut().min_by_key(|(npc, _)| (npc.place.distance(level.wolf).to_bits(), npc.slot));
    let Some((mut prey, mut brain)) = nearest.filter(|_| level.frame >= level.wolf_eats_until)
    else {
        return;
    };
    level.wolf = level.wolf.move_towards(prey.place, WOLF);
    if level.wolf.distance(prey.place) <= REACH_M {
        brain.stop(&mut prey, &level);
        prey.is_dead = true;
        level.births[prey.slot] = level.frame + RESPAWN_FRAMES;
        level.wolf_eats_until = level.frame + EATING_FRAMES;
        events.write(Happened { slot: prey.slot, measure: "deaths" });
    }
}
