//! Draws the game for replays.

use bt_derive::Choice;
use bt_lab::evolve::replay::{Color, Recorder, Shape};

use crate::battle::Battle;
use crate::field::{FRAME_S, SHIP, SIZE, STATION, TOWER, WAVES};
use crate::situation::ATTRIBUTES;

pub(crate) fn scenery() -> Recorder {
    let mut recorder = Recorder::new(SIZE.into(), FRAME_S.into());
    for &generator in WAVES.iter().flat_map(|wave| wave.generators) {
        recorder.add_scenery(Shape::ring(2.5).at(generator.into()).colored(Color::Red));
    }
    for (place, side, color) in
        [(SHIP, 3.5, Color::Yellow), (TOWER, 2.5, Color::Orange), (STATION, 2.0, Color::Green)]
    {
        recorder.add_scenery(Shape::rectangle([side; 2]).at(place.into()).colored(color));
    }
    recorder.add_scenery(Shape::text("station").at([STATION.x, STATION.y + 2.0]));
    recorder
}

pub(crate) fn draw(battle: &Battle, recorder: &mut Recorder) {
    for (name, place, life) in
        [("ship", SHIP, battle.ship_life), ("tower", TOWER, battle.tower_life)]
    {
        let label = Shape::text(&format!("{name} {}", life.floor())).at([place.x + 8.0, place.y]);
        recorder.actor(name).show("life", label);
    }
    for droid in &battle.droids {
        let mut actor = recorder.actor(&format!("droid {}", droid.number));
        actor.pose(droid.place.into(), 0.0).show("droid", Shape::disc(0.5).colored(Color::Red));
    }
    let (hero, robot) = (&battle.hero, &battle.robot);
    let hero_body = if hero.is_up() { Shape::disc(0.7) } else { Shape::ring(0.7) };
    for (name, place, gun, body, color) in [
        ("hero", hero.place, &hero.gun, hero_body, Color::Purple),
        ("robot", robot.place, &robot.gun, Shape::disc(1.1), Color::Blue),
    ] {
        let mut actor = recorder.actor(name);
        actor.pose(place.into(), 0.0).show(name, body.colored(color));
        actor.sense("range", Shape::ring(gun.range).colored(color));
        gun.flash.iter().for_each(|&at| _ = actor.show("shot", Shape::link(at.into())));
    }
    let mut actor = recorder.actor("robot");
    robot.behavior.iter().for_each(|now| _ = actor.show("behavior", Shape::text(now.word())));
    for ((name, ..), value) in ATTRIBUTES.into_iter().zip(battle.situation()) {
        actor.note(name, value);
    }
}
