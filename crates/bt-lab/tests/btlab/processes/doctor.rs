//! `btlab doctor`

use serde_json::{Value, json};

use super::{LISTED, boat};
use crate::{Lab, assert_says, finish};

#[test]
fn it_finds_the_measures_that_never_move_and_the_nodes_that_always_fail() {
    let lab = boat("");
    let found = lab.json_in_mood("rust", "doctor boat");
    assert_eq!([&found["starts"], &found["repeats"], &found["seeds_differ"]], [true; 3]);
    assert_eq!(found["constant_measures"], json!({ "fish": 0.0 }));
    assert_eq!(found["failing_nodes"], json!(["is_dry", "nap"]));
    assert!((0.05..0.6).contains(&found["score_deviation"].as_f64().unwrap()));
    assert!((150..250).contains(&found["budget_trials"].as_u64().unwrap()));
    let [text, _] = finish(&mut lab.in_mood("rust", "doctor boat"), 0);
    assert_says(
        &text,
        &["A seed repeats", "`fish` (always 0)", "`is_dry`, `nap`", "A trial takes", "no replay"],
    );
}

#[test]
fn it_says_that_two_seeds_gave_one_outcome_or_one_seed_two() {
    let lab = boat(LISTED);
    for (mood, facts, text) in [
        ("unseeded", [true, false], "Different seeds gave one outcome"),
        ("forgetful", [false, true], "One seed gave two different outcomes"),
    ] {
        let found = lab.json_in_mood(mood, "doctor boat");
        assert_eq!([&found["repeats"], &found["seeds_differ"]], facts);
        assert_eq!(found["failing_nodes"], Value::Null);
        assert_says(&finish(&mut lab.in_mood(mood, "doctor boat"), 0)[0], &[text]);
    }
}

#[test]
fn it_fails_for_a_game_that_does_and_names_the_node_at_fault() {
    let lab = boat(LISTED);
    let doctor = |mood| {
        serde_json::from_str::<Value>(&finish(&mut lab.in_mood(mood, "doctor boat --json"), 1)[0])
            .unwrap()
    };
    assert_eq!(doctor("future")["starts"], false);
    assert_says(
        doctor("broken")["error"].as_str().unwrap(),
        &["fails on the start tree", "man overboard"],
    );
    assert_eq!(doctor("crashes")["breaking_nodes"], json!(["splash"]));
}

#[test]
fn it_examines_a_game_that_is_compiled_in_too() {
    let found = Lab::new().json("doctor --set world.trial_seconds=5");
    assert_eq!([&found["repeats"], &found["seeds_differ"], &found["has_replay"]], [true; 3]);
    assert!(found["failing_nodes"].as_array().unwrap().contains(&json!("is_passive")));
}
