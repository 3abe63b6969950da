//! Draws the game for replays.

use bt_lab::evolve::Ending;
use bt_lab::evolve::replay::{Color, Recorder, Shape};

use crate::body::{Body, TILE};
use crate::enemy::Gait;
use crate::game::{FIELD_REACH, FRAMES_A_SECOND, Sense, field};
use crate::world::ROLE;
use crate::{Attempt, Buttons, Level};

/// Room to jump above the highest tile.
const SKY_ROWS: i32 = 4;

/// Converts a position in tiles to the replay's coordinates, in which y points down.
fn place(level: &Level, x: f32, y: f32) -> [f32; 2] {
    [x, (level.rows() + SKY_ROWS) as f32 - y]
}

fn tiles(length: i32) -> f32 {
    length as f32 / TILE as f32
}

pub(crate) fn scenery(level: &Level) -> Recorder {
    let size = [level.goal() + 1, level.rows() + SKY_ROWS].map(|side| side as f32);
    let mut recorder = Recorder::new(size, 1.0 / f64::from(FRAMES_A_SECOND));
    let mut left = 0.0;
    for alike in level.columns.chunk_by(PartialEq::eq) {
        let (width, mut bottom) = (alike.len() as f32, 0.0);
        let column = Vec::from_iter((0..level.rows()).map(|row| alike[0] >> row & 1 == 1));
        for run in column.chunk_by(PartialEq::eq) {
            let height = run.len() as f32;
            if run[0] {
                let middle = place(level, left + width / 2.0, bottom + height / 2.0);
                recorder.add_scenery(Shape::rectangle([width, height]).at(middle));
            }
            bottom += height;
        }
        left += width;
    }
    let goal = level.goal() as f32;
    recorder.add_scenery(Shape::line([goal, 0.0], [goal, size[1]]).colored(Color::Green));
    recorder
}

pub(crate) fn draw(attempt: &Attempt, recorder: &mut Recorder) {
    let level = &attempt.level;
    let middle = |body: Body| place(level, tiles(body.x), tiles(body.y + body.height / 2));
    let outline = |body: Body| Shape::rectangle([2 * body.half_width, body.height].map(tiles));
    let mut hero = recorder.actor(ROLE);
    hero.pose(middle(attempt.hero.body), 0.0);
    hero.show(ROLE, outline(attempt.hero.body).colored(Color::Blue));
    if let Some((stone, _)) = attempt.stone {
        let shape = Shape::disc(tiles(stone.half_width)).at(middle(stone));
        hero.show("stone", shape.colored(Color::Yellow));
    }
    let [column, row] = attempt.hero.body.cell();
    let cell = |[x, y]: [i32; 2]| place(level, (column + x) as f32 + 0.5, (row + y) as f32 + 0.5);
    let side = (2 * FIELD_REACH + 1) as f32;
    hero.sense("field", Shape::outline([side; 2]).at(cell([0, 0])).colored(Color::Purple));
    let seen = field().filter(|&at| attempt.senses() & Sense::Enemy(at).bit() != 0);
    let seen = Vec::from_iter(seen.map(|[x, y]| format!("x={x} y={y}")));
    hero.note("enemy", if seen.is_empty() { "none".to_owned() } else { seen.join(", ") });
    match attempt.ending {
        Some(Ending::Won) => hero.note("end", "won"),
        Some(_) => hero.note("end", "lost"),
        None => hero.note("buttons", names(attempt.pressed)),
    };
    for enemy in &attempt.enemies {
        let (kind, color) = match enemy.gait {
            Gait::Walks => ("walker", Color::Red),
            Gait::Hops => ("hopper", Color::Orange),
        };
        let mut actor = recorder.actor(&format!("{kind} {}", enemy.number + 1));
        actor.pose(middle(enemy.body), 0.0).show(kind, outline(enemy.body).colored(color));
    }
}

fn names(Buttons { left, right, jump, crouch, shoot }: Buttons) -> String {
    let all =
        [(left, "left"), (right, "right"), (jump, "jump"), (crouch, "crouch"), (shoot, "shoot")];
    let held =
        Vec::from_iter(all.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)));
    if held.is_empty() { "none".to_owned() } else { held.join(" + ") }
}
