//! The design tasks of `docs/design-tasks.md` and the game of `docs/your-game.md` do what those pages say.
//!
//! The page's winners are scored here. Finding them again takes the whole budget, which is left to
//! `cargo xtask measure steering`.

use crate::{Lab, assert_says};

const PAGE: &str = include_str!("../../../../docs/design-tasks.md");
const SHORT: &str =
    "--set evolution.trials=100 --set evolution.final_trials=2 --set evolution.report_trials=0";

/// Scores the page's winner of a task and the task's start tree, and returns a function that gives the mean of
/// a measure for both. `index` counts the whole trees on the page.
fn score(lab: &Lab, task: &str, index: usize) -> impl Fn(&str) -> [f64; 2] + use<> {
    lab.copy("../../docs/tasks", "");
    let (winner, _) =
        PAGE.split("```kdl\nselector").nth(index + 1).unwrap().split_once("```").unwrap();
    lab.write("winner.kdl", &format!("selector{winner}"));
    let scores = lab.json(&format!("eval winner.kdl {task}/start.kdl --experiment {task}"));
    assert!(scores["trees"][0]["mean"].as_f64() > scores["trees"][1]["mean"].as_f64());
    move |measure| [0, 1].map(|tree| scores["trees"][tree]["measures"][measure].as_f64().unwrap())
}

#[test]
fn lingering_zombies_search_as_long_as_the_page_says_and_keep_their_locked_chase() {
    let lab = Lab::new();
    let [winner, start] = score(&lab, "linger", 0)("searching");
    assert!(winner > 4.0 * start);
    assert_says(PAGE, &[&format!("{winner:.1} s"), &format!("{start:.1} s")]);
    lab.run(&format!("evolve linger --out run {SHORT}"));
    assert_says(&lab.read("run/top/1.kdl"), &["selector {\n    guard has_enemy abort=both _lock"]);
}

#[test]
fn fair_zombies_have_more_near_misses_and_let_four_chases_in_five_escape() {
    let means = score(&Lab::new(), "fair", 1);
    let (near_misses, escaped) = (means("near_misses"), means("escaped"));
    assert!(near_misses[0] > near_misses[1] && (0.75..=0.85).contains(&escaped[0]));
    for (near_misses, escaped) in near_misses.into_iter().zip(escaped) {
        assert_says(PAGE, &[&format!("| {near_misses:.1} | {escaped:.2} |")]);
    }
}

#[test]
fn the_variety_task_fills_cells_along_both_axes() {
    let lab = Lab::new();
    lab.copy("../../docs/tasks", "");
    let summary = lab.json(&format!("evolve variety {SHORT}"));
    let cells = summary["map"].as_array().unwrap();
    let varies =
        |axis: usize| cells.iter().any(|cell| cell["place"][axis] != cells[0]["place"][axis]);
    assert!(cells.len() >= 6 && varies(0) && varies(1), "{summary}");
}

#[test]
fn the_page_shows_the_whole_orc_in_under_100_lines() {
    let (page, game) =
        (include_str!("../../../../docs/your-game.md"), include_str!("../../examples/orc.rs"));
    assert!(page.contains(&format!("```rust\n{game}```")) && game.lines().count() < 100);
}
