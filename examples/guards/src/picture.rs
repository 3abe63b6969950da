//! Draws the game for replays.

use bt_lab::evolve::replay::{Color, Recorder, Shape};

use crate::behavior::REACH_M;
use crate::level::Level;
use crate::map::middle;
use crate::scene::{FRAME_S, ROLE, Stage};
use crate::senses::{SIGHT_ANGLE, SIGHT_RANGE_M};

/// How long the text of a sound is shown above a guard.
const SOUND_FRAMES: u32 = 15;

pub(crate) fn scenery(Level { map, .. }: &Level) -> Recorder {
    let mut recorder = Recorder::new(map.size.as_vec2().into(), FRAME_S.into());
    for wall in map.cells().filter(|&cell| !map.is_floor(cell)) {
        recorder.add_scenery(Shape::rectangle([1.04; 2]).at(middle(wall).into()));
    }
    recorder
}

/// The animation and the sound that a real engine would be playing for one guard.
#[derive(Clone, Default)]
pub(crate) struct Playing {
    animation: &'static str,
    /// The sound's text, and the frame at which it ends.
    sound: (&'static str, u32),
}

pub(crate) fn draw(stage: &Stage<'_>, playing: &mut [Playing], recorder: &mut Recorder) {
    for cue in &stage.cues {
        playing[cue.guard].animation = cue.animation;
        if let Some(sound) = cue.sound {
            playing[cue.guard].sound = (sound, stage.frame + SOUND_FRAMES);
        }
    }
    playing.iter().enumerate().for_each(|(index, now)| draw_guard(stage, index, now, recorder));
    let (intruder, mut actor) = (&stage.intruder, recorder.actor("intruder"));
    actor.pose(intruder.place.into(), 0.0);
    actor.show("intruder", Shape::disc(0.35).colored(Color::Green));
    if let Some(noise) = intruder.noise {
        actor.show("noise", Shape::ring(noise.range_m()));
    }
    if let Some(victim) = intruder.victim {
        actor.show("shot", Shape::link(stage.guards[victim].place.into()).colored(Color::Red));
    }
    if !stage.has_line_of_sight() {
        let label = Shape::text("Alarm: the guards see through walls").colored(Color::Red);
        let top = [stage.level.map.size.x as f32 / 2.0, 0.5];
        recorder.actor("script").show("alarm", label.at(top));
    }
}

fn draw_guard(stage: &Stage<'_>, index: usize, playing: &Playing, recorder: &mut Recorder) {
    let (guard, path) = (&stage.guards[index], &stage.level.settings.guards[index]);
    let mut actor = recorder.actor(&format!("{ROLE} {}", index + 1));
    actor.plays(ROLE, index).pose(guard.place.into(), guard.facing.to_angle());
    let (name, color) = match (path.fights, guard.intruder) {
        (false, _) => ("never fights", Color::Purple),
        (true, None) => ("calm guard", Color::Blue),
        (true, Some(_)) => ("guard in a fight", Color::Red),
    };
    actor.show(name, Shape::dart(0.35).colored(color)).note("animation", playing.animation);
    let next_point = Shape::ring(0.3).at(path.place(guard.passed).into());
    actor.sense("next point", next_point.colored(Color::Blue));
    if path.fights {
        actor.sense("sight", Shape::cone(SIGHT_RANGE_M, SIGHT_ANGLE).colored(Color::Yellow));
        actor.sense("reach", Shape::ring(REACH_M).colored(Color::Red));
    }
    if let Some(noise) = guard.noise {
        actor.sense("noise", Shape::link(noise.into()).colored(Color::Purple));
    }
    if stage.tokens.is_held_by(index) {
        actor.show("token", Shape::ring(0.65).colored(Color::Orange));
    }
    if stage.frame < playing.sound.1 {
        actor.show("sound", Shape::text(playing.sound.0));
    }
}
