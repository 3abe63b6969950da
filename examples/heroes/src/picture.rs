//! Draws the game for replays.

use bt_derive::Choice;
use bt_lab::evolve::replay::{Color, Recorder, Shape};

use crate::deeds::SIGHT_M;
use crate::hero::FEAR_M;
use crate::land::{FRAME_S, GUILD, INNS, Land, MARKET, SIZE};
use crate::world::{ROLES, Slot};

/// The color of each role.
const COLORS: [Color; ROLES.len()] = [Color::Blue, Color::Orange, Color::Green, Color::Purple];

pub(crate) fn scenery() -> Recorder {
    let mut recorder = Recorder::new(SIZE.into(), FRAME_S.into());
    for (name, place) in [("guild", GUILD), ("market", MARKET), ("inn", INNS[0]), ("inn", INNS[1])]
    {
        recorder.add_scenery(Shape::outline([3.6; 2]).at(place.into()));
        recorder.add_scenery(Shape::text(name).at([place.x, place.y + 2.6]));
    }
    recorder
}

pub(crate) fn draw(land: &Land, slots: &[Slot], recorder: &mut Recorder) {
    for (index, chest) in (0..).zip(&land.chests).filter(|(_, chest)| chest.absent_s == 0.0) {
        let shape = Shape::rectangle([1.0, 0.7]).at(chest.place.into()).colored(Color::Yellow);
        recorder.actor(&format!("chest {index}")).show("chest", shape);
    }
    for (number, monster) in (1..).zip(&land.monsters).filter(|(_, monster)| monster.is_alive()) {
        let body = Shape::disc(0.1 * monster.breed.life.sqrt()).colored(Color::Red);
        let mut actor = recorder.actor(&format!("{} {number}", monster.breed.name));
        actor.pose(monster.place.into(), 0.0).show("monster", body);
        actor.note("life", monster.life.ceil());
    }
    for (hero, &Slot { role, place }) in land.heroes.iter().zip(slots) {
        let ((name, _), color) = (ROLES[role], COLORS[role]);
        let body = if hero.is_inside { Shape::ring(0.6) } else { Shape::disc(0.6) };
        let mut actor = recorder.actor(&format!("{name} {}", place + 1));
        actor.plays(name, place).pose(hero.place.into(), 0.0).show(name, body.colored(color));
        if let Some(behavior) = hero.behavior {
            actor.show("behavior", Shape::text(behavior.word()));
        }
        actor.sense("sight", Shape::ring(SIGHT_M));
        actor.sense("fear", Shape::ring(FEAR_M).colored(Color::Red));
        actor.note("life", hero.life.ceil()).note("gold", hero.gold);
        actor.note("potions", hero.potions).note("weapon", hero.weapon);
    }
}
