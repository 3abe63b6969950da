//! Teaching the robot by script, by keyboard and from the command line.

use std::process::Command;

use bt_lab::imitate::Policy;
use tower_defense::demonstration::{Exam, record};
use tower_defense::{Key, Lesson, Style, no_cases};

#[test]
fn one_game_teaches_each_strategy_and_a_small_tree_says_the_same() {
    let mut shares = [0.0; 4];
    for (style, least) in [(Style::Defensive, 0.86), (Style::Aggressive, 0.71)] {
        let exam = Exam::new(&record(style, 5000), style, 5001..5021).unwrap();
        assert!(exam.similarity >= (exam.baseline + 0.15).max(least), "{exam:?}");
        assert!(exam.nodes <= 25 && exam.agreement >= 0.9, "{exam:?}");
        shares = std::array::from_fn(|action| shares[action] + exam.shares[action]);
    }
    assert!(shares.iter().all(|&share| share > 0.0), "{shares:?}");
}

#[test]
fn robot_that_learned_the_other_strategy_fails_the_exam() {
    let exam = Exam::new(&record(Style::Defensive, 1), Style::Aggressive, 2..5).unwrap();
    assert!(exam.similarity < 0.71 && exam.agreement < 0.9, "{exam:?}");
}

/// Presses keys, lets frames pass, and returns the screen.
fn press(lesson: &mut Lesson, keys: &str, frames: usize) -> String {
    keys.chars().for_each(|key| lesson.press(Key::Char(key)));
    (0..frames).for_each(|_| lesson.advance());
    lesson.screen().join("\n")
}

#[test]
fn person_trains_tests_and_corrects_by_keyboard() {
    let mut lesson = Lesson::new(no_cases(), Style::Defensive, 1);
    for (keys, frames, parts) in [
        (" ", 10, ["TRAINING, 0 cases", "Give an order"]),
        ("2", 40, ["TRAINING, 40 cases", "> 2 protect_tower"]),
        ("t", 10, ["TEST, 40 cases", "> 2 protect_tower"]),
        ("3", 10, ["You are correcting", "> 3 protect_hero"]),
        ("0", 10, ["The robot decides", "> 3 protect_hero"]),
    ] {
        let screen = press(&mut lesson, keys, frames);
        assert!(parts.iter().all(|part| screen.contains(part)), "{parts:?}:\n{screen}");
    }
    let (situation, _) = lesson.cases().iter().next().unwrap();
    assert_eq!(Policy::new(lesson.cases()).choose(situation), Ok(2));
    let undone = press(&mut lesson, "u", 1);
    assert!(undone.contains("TEST, 40 cases") && undone.contains("> 2"), "{undone}");
}

#[test]
fn screen_fits_a_small_terminal_until_the_game_ends_and_the_next_waits() {
    let mut lesson = Lesson::new(no_cases(), Style::Aggressive, 1);
    lesson.press(Key::Arrow([1.0, 0.0]));
    let mut screen = press(&mut lesson, "1f", 1);
    for _ in 0..100 {
        screen = press(&mut lesson, "", 20);
        assert!(screen.lines().count() <= 24, "{screen}");
        assert!(screen.lines().all(|line| line.len() <= 80), "{screen}");
    }
    assert!(screen.contains("The ship") && screen.contains("Give an order"), "{screen}");
}

#[test]
fn demonstration_becomes_a_tree_that_evolution_starts_from() {
    let folder = tempfile::tempdir().unwrap();
    let run = |words: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tower-defense"));
        let output = command.current_dir(&folder).args(words.split(' ')).output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let [printed, complaint] = texts;
        if output.status.success() { Ok(printed) } else { Err(complaint) }
    };
    let json = |words| serde_json::from_str::<serde_json::Value>(&run(words).unwrap()).unwrap();
    run("demonstrate cases.csv").unwrap();
    run("demonstrate cases.csv --seed 2").unwrap();
    let taught = record(Style::Defensive, 1).len() + record(Style::Defensive, 2).len();
    assert_eq!(json("learn cases.csv --out tree.kdl --json")["cases"], taught);

    let scores = json("eval --cases cases.csv --trials 5 --json");
    let evolved = json(
        "evolve --set evolution.start=tree.kdl --set evolution.trials=100 --set evolution.final_trials=5 \
        --set evolution.report_trials=0 --json",
    );
    let [query, explicit] =
        [&scores["trees"][0], &evolved["start"]].map(|score| score["mean"].as_f64().unwrap());
    assert!(explicit > 0.95 * query, "{explicit} {query}");
    assert!(run("teach mine.json").unwrap_err().contains("needs a terminal"));
}
