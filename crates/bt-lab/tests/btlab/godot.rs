//! The LimboAI and Beehave trees that people wrote.

use std::path::Path;

use serde_json::{Value, json};

use crate::{Lab, corpus, files_in, finish};

/// Converts each file of a folder to `NAME.kdl`, and checks it with the library that comes with it.
fn converted(folder: &Path, extension: &str) -> Lab {
    let lab = Lab::new();
    let mut files = files_in(folder);
    files.retain(|file| file.extension().is_some_and(|end| end == extension));
    assert!(!files.is_empty());
    for file in files {
        let out = file.with_extension("kdl").file_name().unwrap().display().to_string();
        let convert = &mut lab.command(&format!("convert --force --library-out nodes-{out}"));
        finish(convert.arg(folder.join(&file)).arg(&out), 0);
        lab.run(&format!("check {out} --library nodes-{out}"));
        lab.run(&format!("compile {out} --library nodes-{out} --out tree.btree --force"));
        std::fs::remove_file(lab.path(format!("nodes-{out}"))).unwrap();
    }
    lab
}

/// Compares each tick's status and calls. Every action in `instant` succeeds at once, and is left out of the comparison.
#[track_caller]
fn check(lab: &Lab, tree: &str, instant: &str, mut script: Value, expected: &[&str]) {
    let instant = Vec::from_iter(instant.split_whitespace());
    instant.iter().for_each(|&action| script["actions"][action] = "S".into());
    script["ticks"] = expected.len().into();
    lab.write("script.json", &script.to_string());
    let line = |tick: &Value| {
        let words = [&tick["status"]].into_iter().chain(tick["events"].as_array().unwrap());
        let words = words.map(|word| word.as_str().unwrap());
        Vec::from_iter(words.filter(|word| !instant.contains(&word.trim_end_matches("=S"))))
            .join(" ")
    };
    let trace = lab.json(&format!("trace {tree}.kdl --script script.json"));
    assert_eq!(Vec::from_iter(trace.as_array().unwrap().iter().map(line)), expected);
}

#[test]
fn limboais_trees_convert_and_follow_its_rules() {
    let Some(folder) = corpus("LIMBOAI_DIR", "limboai") else { return };
    let lab = converted(&folder, "tres");
    // The limit counts only a success, and the cooldown starts only after one.
    check(
        &lab,
        "tutorial_06_decorators",
        "play_animation select_random_nearby_pos pursue",
        json!({"conditions": {"in_range": "FFFSS"}, "actions": {"get_first_in_group": "FS", "face_target": "S", "arrive_pos": "R"}}),
        &[
            "F get_first_in_group=F in_range=F in_range=F in_range=F",
            "S get_first_in_group=S",
            "F in_range=F in_range=F in_range=F",
            "S in_range=S face_target=S",
            "R in_range=S arrive_pos=R",
        ],
    );
    // The wait of 0.7 to 1.5 s is over within a step. At the limit of 2 s, the child is ticked before it is aborted.
    let script = json!({"step_seconds": 2, "actions": {"pursue": "R"}});
    let instant = "play_animation get_first_in_group face_target select_flanking_pos move_forward";
    check(
        &lab,
        "01_agent_melee_simple",
        instant,
        script,
        &["R", "R pursue=R", "F pursue=R pursue=aborted"],
    );
    // So a child can still succeed on the deadline's tick.
    let script = json!({"step_seconds": 3, "actions": {"arrive_pos": "RS"}});
    check(
        &lab,
        "02_agent_charger",
        instant,
        script,
        &["R", "R arrive_pos=R", "R arrive_pos=S", "S"],
    );
}

#[test]
fn beehaves_trees_convert_and_follow_its_rules() {
    let Some(folder) = corpus("BEEHAVE_DIR", "beehave") else { return };
    let lab = converted(&folder, "tscn");
    // The reactive selector goes back to its first branch, which then takes over.
    check(
        &lab,
        "beehave_test_scene",
        "",
        json!({"actions": {"HasPositivePosition": "FS", "HasNegativePosition": "S", "SetModulateColor": "R"}}),
        &[
            "R HasPositivePosition=F HasNegativePosition=S SetModulateColor=R",
            "R HasPositivePosition=S SetModulateColor=R SetModulateColor=aborted",
        ],
    );
    check(
        &lab,
        "Patrol",
        "InputNone SetLockedOnFalse ResetWait SetRotateTowardsTargetTrue SetHeadRotationEnabledFalse SetLockedOnTrue
         SetCanMoveTrue SetRootMotionTrue patrol_move_speed",
        json!({
            "keys": {"patrol": [null, true, true], "patrol_move": [false], "patrol_dist": [0.0, 0.5, 0.4]},
            "actions": {"Wait": "R", "InputForwards": "S"},
        }),
        &["F", "S InputForwards=S", "R Wait=R"],
    );
    check(
        &lab,
        "CheckSuspicion",
        "SetRootMotionFalse SetRootMotionTrue InputNone InputLeft InputRight InputForwards ResetWait SetAnimMoveSpeed
         SetRotateTowardsTargetFalse wait_task",
        json!({"actions": {"CheckTargetDist": "S", "IsLookedAroundFalse": "F", "Wait": "RS"}}),
        &["R CheckTargetDist=S IsLookedAroundFalse=F Wait=R", "S Wait=S looked_around:=true"],
    );
}
