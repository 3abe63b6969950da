//! The physics, the enemies and the senses.

use std::sync::Arc;

use bt_lab::evolve::chromosome::runtime::Game;
use bt_lab::evolve::chromosome::{Source, Tree};
use bt_lab::evolve::{Ending, Experiment, Stepped};
use platformer::{Attempt, Buttons, Level, Platformer};

const TILE: i32 = 256;
const FLAT: &str = "@...................\n####################";

/// Plays a script in which each entry holds some buttons, named by their first letters, for a
/// number of frames. Returns the state after each frame, and the ending if the game ended.
fn play(level: &str, script: &[(&str, usize)]) -> (Vec<Attempt>, Option<Ending>) {
    let mut game = Attempt::new(Arc::new(Level::parse(&Source::new("level", level)).unwrap()));
    let mut frames = Vec::new();
    for held in script.iter().flat_map(|&(held, frames)| std::iter::repeat_n(held, frames)) {
        let [left, right, jump, crouch, shoot] =
            ['l', 'r', 'j', 'c', 's'].map(|c| held.contains(c));
        let ending = game.step(Buttons { left, right, jump, crouch, shoot });
        frames.push(game.clone());
        if ending.is_some() {
            return (frames, ending);
        }
    }
    (frames, None)
}

fn end_and_kills(level: &str, script: &[(&str, usize)]) -> (Option<Ending>, f64) {
    let (frames, ending) = play(level, script);
    (ending, frames.last().unwrap().standing().kills as f64)
}

#[test]
fn hero_gathers_speed_and_slides_to_a_stop() {
    let (frames, _) = play(FLAT, &[("r", 9), ("", 9)]);
    let speeds = Vec::from_iter(frames.iter().map(|game| game.motion()[2] / 8));
    assert_eq!(speeds, [1, 2, 3, 4, 5, 6, 7, 8, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0]);
}

#[test]
fn jump_is_higher_the_longer_the_button_is_held() {
    let height = |held| {
        let (frames, _) = play(FLAT, &[("j", held), ("", 20)]);
        frames.iter().map(|game| game.motion()[1]).max().unwrap() / TILE - 1
    };
    assert_eq!([1, 5, 13].map(height), [1, 2, 3]);
}

#[test]
fn gap_kills_and_so_does_standing_still() {
    assert_eq!(play("@.......\n###..###", &[("r", 40)]).1, Some(Ending::Lost));
    assert_eq!(play("@.......\n###..###", &[("r", 8), ("rj", 40)]).1, Some(Ending::Won));
    assert_eq!(play(FLAT, &[("", 100)]).0.len(), 60);
}

#[test]
fn enemy_kills_from_the_side_and_dies_of_a_stomp_or_a_stone() {
    let level = "@...w.......\n############";
    assert_eq!(end_and_kills(level, &[("r", 59)]), (Some(Ending::Lost), 0.0));
    assert_eq!(end_and_kills(level, &[("rs", 59)]), (Some(Ending::Won), 1.0));
    assert_eq!(end_and_kills(level, &[("r", 4), ("rj", 2), ("r", 53)]), (Some(Ending::Won), 1.0));
}

#[test]
fn crouching_hero_slides_into_a_low_passage() {
    let level = "....#..\n@......\n#######";
    let reach = |script| play(level, script).0.last().unwrap().motion()[0];
    assert!(reach(&[("r", 40)]) < 4 * TILE);
    assert!(reach(&[("r", 15), ("c", 2), ("r", 23)]) > 5 * TILE);
}

#[test]
fn conditions_count_cells_from_the_heros_feet() {
    let (_, world) = Experiment::load::<Platformer>(None, &[]).unwrap();
    let mut game = play("....w.\n....#.\n.#@...\n######", &[("s", 1)]).0.remove(0);
    let cells = (-2..=2).flat_map(|x| (-2..=2).map(move |y| format!("x={x} y={y}")));
    let field = cells.flat_map(|cell| [format!("enemy {cell}"), format!("obstacle {cell}")]);
    let mut conditions = Vec::from_iter(field.chain(["can_jump".into(), "can_shoot".into()]));
    assert_eq!(conditions.len(), 52);
    conditions.retain(|text| {
        let tree: Tree = text.parse().unwrap();
        game.check(&world.bind(world.library().resolve(tree.root()).unwrap()).unwrap())
    });
    conditions.retain(|text| !text.ends_with("y=-1"));
    assert_eq!(conditions, ["obstacle x=-1 y=0", "obstacle x=2 y=1", "enemy x=2 y=2", "can_jump"]);
}
