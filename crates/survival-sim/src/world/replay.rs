//! Records a trial's frames for the replay viewer.

use bt_runtime::Observer;
use bt_world::Replay;
use bt_world::replay::{Actor, Color, Recorder, Shape};
use glam::Vec2;

use super::{HUMAN, ZOMBIE};
use crate::body::Body;
use crate::human::Human;
use crate::log::Log;
use crate::zombie::{Mind, WatchedBrain};
use crate::{Arena, Simulation};

const FRAME_SECONDS: f64 = 0.1;

/// The limit on bodies times frames. A longer or more crowded trial is recorded with fewer frames.
const MOST_POSES: f64 = 100_000.0;

const WAYPOINT_RADIUS_M: f32 = 0.12;
const MARK_RADIUS_M: f32 = 0.3;

/// Plays a whole trial and records it. The first frame shows the state before the first step.
pub(super) fn record(arena: &Arena, simulation: &mut Simulation<'_, WatchedBrain>) -> Replay {
    let poses = simulation.crowd.bodies.len() as f64 * f64::from(arena.steps());
    let stride = (FRAME_SECONDS / arena.seconds(1)).round().max((poses / MOST_POSES).ceil()) as u32;
    let stride = stride.min(arena.steps());
    let mut recorder = scenery(arena, stride);
    describe(arena, simulation, &mut recorder);
    while (0..stride).filter(|_| simulation.step()).count() > 0 {
        describe(arena, simulation, &mut recorder);
    }
    recorder.finish()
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

fn describe(arena: &Arena, simulation: &mut Simulation<'_, WatchedBrain>, recorder: &mut Recorder) {
    describe_bodies(arena, simulation, recorder);
    for (index, brain) in simulation.brains.iter_mut().enumerate() {
        pass_on(&mut brain.log, recorder.actor(&actor_name(ZOMBIE, index)).plays(ZOMBIE, index));
    }
    let logs = simulation.human_brains.iter_mut().flat_map(|brain| &mut brain.log);
    for (index, log) in logs.enumerate() {
        pass_on(log, recorder.actor(&actor_name(HUMAN, index)).plays(HUMAN, index));
    }
    recorder.end_frame();
}

pub(super) fn describe_bodies<B>(
    arena: &Arena,
    simulation: &Simulation<'_, B>,
    recorder: &mut Recorder,
) {
    let Simulation { minds, humans, crowd, .. } = simulation;
    for (index, (mind, body)) in minds.iter().zip(&crowd.bodies).enumerate() {
        let actor = &mut recorder.actor(&actor_name(ZOMBIE, index));
        describe_zombie(arena, actor, mind, body, crowd.humans());
    }
    for (index, (human, body)) in humans.iter().zip(crowd.humans()).enumerate() {
        describe_human(arena, &mut recorder.actor(&actor_name(HUMAN, index)), human, body);
    }
}

fn pass_on(log: &mut Log, actor: &mut Actor<'_>) {
    for (node, transition) in log.transitions.iter_mut().flat_map(|all| all.drain(..)) {
        actor.observe(node, transition);
    }
}

fn angle(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x)
}

fn describe_zombie(
    arena: &Arena,
    actor: &mut Actor<'_>,
    mind: &Mind,
    body: &Body,
    humans: &[Body],
) {
    let rules = &arena.tuning.zombie;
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
            .sense("enemy", Shape::link(humans[human].place.at.into()).colored(Color::Red))
            .note("enemy", actor_name(HUMAN, human)),
        None => actor.note("enemy", "none"),
    };
    let places = [
        ("last_known", mind.last_known, Color::Orange),
        ("waypoint", mind.waypoint, Color::Purple),
        ("patrol_point", mind.patrol_point, Color::Blue),
    ];
    for (key, place, color) in places {
        if let Some(place) = place {
            actor.sense(key, Shape::ring(MARK_RADIUS_M).at(place.at.into()).colored(color));
        }
    }
}

fn describe_human(arena: &Arena, actor: &mut Actor<'_>, human: &Human, body: &Body) {
    actor.pose(body.place.at.into(), angle(human.heading));
    actor.note("health", human.health.max(0.0).ceil());
    if !body.alive {
        actor.show("dead human", Shape::disc(arena.tuning.body_radius).colored(Color::Purple));
        return;
    }
    actor.show(HUMAN, Shape::dart(arena.tuning.body_radius).colored(Color::Blue));
    actor.sense("sight", Shape::ring(arena.tuning.human.sight_range).colored(Color::Yellow));
    actor.note("stamina", format_args!("{:.0}%", (10.0 * human.stamina(arena)).round() * 10.0));
    actor.note("sees a zombie", if human.threat.is_some() { "yes" } else { "no" });
    if let Some(goal) = human.goal {
        actor.sense("goal", Shape::link(goal.into()).colored(Color::Blue));
    }
}
