//! Draws the game for replays.

use bt_evolve::replay::{Color, Recorder, Shape};

use crate::evolve::ROLE;
use crate::game::{Body, CAMP, FRAME_US, Level, SIZE};

pub(crate) fn scenery(level: &Level) -> Recorder {
    let mut recorder = Recorder::new(SIZE.into(), FRAME_US as f64 / 1e6);
    recorder.add_scenery(Shape::outline([2.0; 2]).at(CAMP.into()));
    recorder.add_scenery(Shape::text("camp").at([CAMP.x, CAMP.y + 1.6]));
    for bush in level.bushes {
        recorder.add_scenery(Shape::ring(0.8).at(bush.into()).colored(Color::Green));
    }
    recorder
}

pub(crate) fn draw<'a>(
    level: &Level,
    bodies: impl Iterator<Item = &'a Body>,
    recorder: &mut Recorder,
) {
    for body in bodies {
        let (name, color) =
            if body.is_carrying { ("with berries", Color::Purple) } else { (ROLE, Color::Blue) };
        let mut actor = recorder.actor(&format!("{ROLE} {}", body.slot + 1));
        actor.plays(ROLE, body.slot).pose(body.place.into(), 0.0);
        actor.show(name, Shape::disc(0.3).colored(color));
    }
    let mut wolf = recorder.actor("wolf");
    wolf.pose(level.wolf.into(), 0.0).show("wolf", Shape::disc(0.5).colored(Color::Red));
}
