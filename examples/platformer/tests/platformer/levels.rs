//! The generator, and level files.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::sync::Arc;

use bt_lab::evolve::Ending;
use bt_lab::evolve::chromosome::Source;
use platformer::{Attempt, Buttons, Level, Scenario};
use rayon::prelude::*;

/// Runs a best-first search over the game's states for inputs that finish the level. Each input is
/// held for two frames.
fn solve(level: Level) -> bool {
    let mut games = vec![Attempt::new(Arc::new(level))];
    let (mut open, mut seen) = (BinaryHeap::from([(0, Reverse(0))]), HashSet::new());
    while let Some((_, Reverse(index))) = open.pop() {
        for choice in 0..6 {
            let (right, left, jump) = (choice < 2, choice >= 4, choice % 2 == 1);
            let buttons = Buttons { right, left, jump, ..Buttons::default() };
            let mut game = games[index].clone();
            let ending = game.step(buttons).or_else(|| game.step(buttons));
            let motion = game.motion();
            if ending == Some(Ending::Won) {
                return true;
            } else if ending.is_none()
                && seen.insert((motion.map(|value| value / 16), game.senses()))
            {
                open.push((motion[0], Reverse(games.len())));
                games.push(game);
            }
        }
    }
    false
}

fn parse(text: &str) -> Result<Level, String> {
    Level::parse(&Source::new("mine.txt", text)).map_err(|error| error.to_string())
}

#[test]
fn generated_levels_can_be_finished() {
    // These include the levels that the comparison plays one at a time.
    (10_000..10_040).into_par_iter().for_each(|number| {
        for scenario in Scenario::ALL {
            assert!(solve(scenario.level(number)), "{}", scenario.level(number));
        }
    });
}

#[test]
fn search_finds_no_way_over_a_wall_of_four_or_a_gap_of_nine() {
    let wall = |height: usize| format!("{}@...#...\n########", "....#...\n".repeat(height - 1));
    let gap = |width: usize| format!("@{}\n####{}##", ".".repeat(width + 5), ".".repeat(width));
    let solved = [wall(3), wall(4), gap(4), gap(9)].map(|text| solve(parse(&text).unwrap()));
    assert_eq!(solved, [true, false, true, false]);
}

#[test]
fn scenarios_go_from_walls_alone_to_many_gaps_and_enemies() {
    let count = |scenario: Scenario| {
        let text = scenario.level(1).to_string();
        let gaps = text.lines().last().unwrap().matches("#.").count();
        [gaps, text.lines().skip(2).map(|row| row.matches(['w', 'h']).count()).sum()]
    };
    assert_eq!(Scenario::ALL.map(count), [[0, 0], [5, 0], [5, 5], [7, 9], [10, 15]]);
    assert_ne!(Scenario::ALL[0].level(1), Scenario::ALL[0].level(2));
}

#[test]
fn printed_level_loads_as_it_was_also_with_crlf() {
    for level in Scenario::ALL.map(|scenario| scenario.level(7)) {
        assert_eq!(parse(&level.to_string()).as_ref(), Ok(&level));
        assert_eq!(parse(&(level.to_string().replace('\n', "\r\n") + "\r\n")), Ok(level));
    }
}

#[test]
fn faulty_level_is_refused_with_place_and_cause() {
    for (text, place, cause) in [
        ("", "1:1", "no hero"),
        ("@.é.\n####", "1:3", "'é' is not a tile"),
        ("@.@.\n####", "1:3", "two heroes"),
        ("@.w.\n##.#", "1:3", "`w` must stand on a `#`"),
        ("#...\n@...\n####", "1:1", "the tile above it free"),
        ("...@\n####", "1:4", "which is the goal"),
        ("version 2\n@.\n##", "1:1", "reads up to 1"),
        (&"#\n".repeat(65), "1:1", "at most 64 rows"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(&format!("mine.txt:{place}")) && error.contains(cause), "{error}");
    }
}
