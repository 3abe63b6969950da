//! Tests of the ant's rules, its trail files and its effort.

use std::io::Write;
use std::process::Command;

use ant::Meadow;
use ant::effort::{Effort, Runs};
use bt_lab::evolve::{Driver, Evaluation, Experiment};

/// Eats what is ahead, or else looks to both sides and steps on.
const LOOKS_AROUND: &str = "selector {
    sequence { food_ahead; move }
    sequence { left; food_ahead; move }
    sequence { right; right; food_ahead; move }
    sequence { left; move }
}";

fn load(path: &str) -> Result<(Experiment, Meadow), String> {
    Experiment::load(None, &[format!("world.trail={path:?}")]).map_err(|error| error.to_string())
}

fn on_trail(text: &str) -> Result<(Experiment, Meadow), String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.trl");
    std::fs::write(&path, text).unwrap();
    load(path.to_str().unwrap())
}

/// Plays a tree, and returns the pellets that it eats and the steps that it takes.
fn walk((experiment, world): &(Experiment, Meadow), tree: &str) -> Vec<f64> {
    let mut evaluation = Evaluation::new(experiment, vec![tree.parse().unwrap()]).unwrap();
    Driver::new(1).unwrap().run(world, &mut evaluation).unwrap();
    evaluation.scores()[0].measures().take(2).map(|(_, value)| value).collect()
}

#[test]
fn moves_and_turns_cost_a_step_each_and_looking_is_free() {
    let bend = on_trail("3 3\n.#\n.#").unwrap();
    assert_eq!(walk(&bend, "sequence { food_ahead; move; right; food_ahead; move }"), [2.0, 3.0]);
    assert_eq!(walk(&bend, "move"), [1.0, 600.0]);
    assert_eq!(walk(&bend, "parallel { move; move }"), [1.0, 600.0]);
}

#[test]
fn grid_wraps_round() {
    let corner = on_trail("4 3\r\n\r\n\r\n#..#\r\n").unwrap();
    assert_eq!(walk(&corner, "sequence { left; move; left; move }"), [2.0, 4.0]);
}

#[test]
fn tree_that_never_acts_is_cut_short() {
    assert_eq!(walk(&on_trail("3 1\n..#").unwrap(), "food_ahead"), [0.0, 0.0]);
}

#[test]
fn faulty_trail_is_refused_with_place_and_cause() {
    for (text, place, cause) in [
        (".#.", "1:1", "width and height"),
        ("2000 2\n#", "1:1", "from 1 to 1000"),
        ("2 2\n..\n..#", "3:3", "outside the grid"),
        ("2 2\n..", "1:1", "no pellet"),
        ("9 1\n\t#", "2:1", "a tab"),
    ] {
        let error = on_trail(text).unwrap_err();
        assert!(error.contains(&format!("mine.trl:{place}")) && error.contains(cause), "{error}");
    }
}

#[test]
fn effort_follows_kozas_formula() {
    // At 42% it takes 9 runs, since 0.58 to the 8th is still over 1%.
    let runs = Runs { runs: 100, cut_off: 25_000, first_seed: 0 };
    let efforts = [42, 100, 0].map(|count| Effort::new(runs, vec![1; count]).individuals);
    assert_eq!(efforts, [Some(225_000.0), Some(25_000.0), None]);
}

#[test]
fn no_success_counts_past_the_cut_off() {
    let (experiment, world) = Experiment::load(None, &[]).unwrap();
    let times = |cut_off| {
        Runs { runs: 12, cut_off, first_seed: 1 }.of_search(&experiment, &world).unwrap().successes
    };
    let long = times(2000);
    let first = *long.iter().min().unwrap();
    assert_eq!((times(first)[0], times(first - 1).len()), (first, 0));
}

#[test]
fn command_line_evolves_an_ant_for_a_given_trail() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my trail.trl"), "6 6\n.##\n..#\n\n..###").unwrap();
    let run = |words: &str| -> serde_json::Value {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ant"));
        command.current_dir(&folder).args(words.split(' '));
        command.args(["--trail", "my trail.trl", "--json"]);
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    };
    assert!(run("evolve --set evolution.trials=500")["best"]["mean"].as_f64().unwrap() > 5.9);
    assert_eq!(run("effort --runs 3 --cut-off 400")["search"]["individuals"], 400.0);
}

#[test]
fn santa_fe_trail_is_eaten_by_the_known_solution_and_by_the_search() {
    let Ok(trail) = std::env::var("SANTA_FE_TRAIL") else {
        // The test harness would hide the output of `eprintln!`.
        let note = "skipped the Santa Fe test: set SANTA_FE_TRAIL to the path of ECJ's santafe.trl";
        return writeln!(std::io::stderr(), "{note}").unwrap();
    };
    let santa_fe = load(&trail).unwrap();
    assert_eq!(walk(&santa_fe, LOOKS_AROUND)[0], 89.0);
    assert_eq!(walk(&santa_fe, "move"), [3.0, 600.0]);
    let effort = Runs { runs: 200, ..Runs::default() }.of_search(&santa_fe.0, &santa_fe.1).unwrap();
    assert!(effort.individuals.unwrap() < 136_000.0, "{effort}");
}
