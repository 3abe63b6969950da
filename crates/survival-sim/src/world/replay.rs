//! Draws the game for replays and live games.

use bt_world::replay::{Actor, Color, Recorder, Shape};
use glam::Vec2;

use super::{HUMAN, ZOMBIE};
use crate::{Arena, Simulation};

const FRAME_SECONDS: f64 = 0.1;

/// The limit on bodies times frames. A longer or more crowded trial is recorded with fewer frames.
const MOST_POSES: f64 = 100_000.0;

const WAYPOINT_RADIUS_M: f32 = 0.12;
const MARK_RADIUS_M: f32 = 0.3;

/// Returns the number of steps from one frame of a replay to the next.
pub(super) fn steps_per_frame(arena: &Arena, bodies: usize) -> u32 {
    let poses = bodies as f64 * f64::from(arena.steps());
    let stride = (FRAME_SECONDS / arena.seconds(1)).round().max((poses / MOST_POSES).ceil()) as u32;
    stride.min(arena.steps())
}

/// Creates a recorder with the map drawn in it, for one frame every `stride` steps.
pub(super) fn scenery(arena: &Arena, stride: u32) -> Recorder {
    let mut recorder = Recorder::new(arena.bounds.size().into(), arena.seconds(stride));
    for obstacle in &arena.obstacles {
        let middle = obstacle.min.midpoint(obstacle.max);
        recorder.add_scenery(Shape::rectangle(obstacle.size().into()).at(middle.into()));
    }
    for waypoint in &arena.waypoints {
        recorder.add_scenery(Shape::ring(WAYPOINT_RADIUS_M).at(waypoint.at.into()));
    }
    recorder
}

pub(super) fn actor_name(role: &str, index: usize) -> String {
    format!("{role} {}", index + 1)
}

/// Describes one frame. The actor of each zombie, and of each human that runs a tree, is tied to
/// its agent.
pub(super) fn describe<B>(simulation: &Simulation<'_, B>, recorder: &mut Recorder) {
    describe_bodies(simulation, recorder);
    let zombies = (0..simulation.brains.len()).map(|index| (ZOMBIE, index));
    let humans = (0..simulation.human_brains.len()).map(|index| (HUMAN, index));
    for (role, index) in zombies.chain(humans) {
        recorder.actor(&actor_name(role, index)).plays(role, index);
    }
}

pub(super) fn describe_bodies<B>(simulation: &Simulation<'_, B>, recorder: &mut Recorder) {
    for index in 0..simulation.minds.len() {
        describe_zombie(simulation, index, &mut recorder.actor(&actor_name(ZOMBIE, index)));
    }
    for index in 0..simulation.humans.len() {
        describe_human(simulation, index, &mut recorder.actor(&actor_name(HUMAN, index)));
    }
}

fn angle(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x)
}

fn describe_zombie<B>(simulation: &Simulation<'_, B>, index: usize, actor: &mut Actor<'_>) {
    let Simulation { arena, minds, crowd, .. } = simulation;
    let (mind, body, rules) = (&minds[index], &crowd.bodies[index], &arena.tuning.zombie);
    let (name, color) = match mind.enemy {
        Some(_) => ("zombie with a target", Color::Red),
        None => (ZOMBIE, Color::Green),
    };
    actor.pose(body.place.at.into(), angle(mind.facing));
    actor.show(name, Shape::dart(arena.tuning.body_radius).colored(color));
    let sight = Shape::cone(rules.sight_range, libm::acosf(rules.sight_cos));
    actor.sense("sight", sight.colored(Color::Yellow));
    actor.sense("hearing", Shape::ring(rules.hearing_range));
    match mind.enemy {
        Some(human) => actor
            .sense("enemy", Shape::link(crowd.humans()[human].place.at.into()).colored(Color::Red))
            .note("enemy", actor_name(HUMAN, human)),
        None => actor.note("enemy", "none"),
    };
    let places = [
        ("last_known", mind.last_known, Color::Orange),
        ("waypoint", mind.waypoint, Color::Purple),
        ("patrol_point", mind.patrol_point, Color::Pink),
    ];
    for (key, place, color) in places {
        if let Some(place) = place {
            actor.sense(key, Shape::ring(MARK_RADIUS_M).at(place.at.into()).colored(color));
        }
    }
}

fn describe_human<B>(simulation: &Simulation<'_, B>, index: usize, actor: &mut Actor<'_>) {
    let Simulation { arena, humans, crowd, .. } = simulation;
    let (human, body) = (&humans[index], &crowd.humans()[index]);
    actor.pose(body.place.at.into(), angle(human.heading));
    actor.note("health", human.health.max(0.0).ceil());
    if !body.alive {
        actor.show("dead human", Shape::disc(arena.tuning.body_radius).colored(Color::Brown));
        return;
    }
    actor.show(HUMAN, Shape::dart(arena.tuning.body_radius).colored(Color::Blue));
    actor.sense("sight", Shape::ring(arena.tuning.human.sight_range).colored(Color::Yellow));
    actor.note("stamina", format_args!("{:.0}%", (10.0 * human.stamina(arena)).round() * 10.0));
    actor.note("sees a zombie", if human.threat.is_some() { "yes" } else { "no" });
    if let Some(goal) = human.goal {
        actor.sense("goal", Shape::link(goal.into()).colored(Color::Purple));
    }
}
