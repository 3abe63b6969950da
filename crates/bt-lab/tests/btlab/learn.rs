//! `btlab learn`

use crate::{Lab, assert_says};

/// A robot that waits below some energy, and else attacks if there are enemies.
fn lesson(low: u32) -> String {
    let row = |n: u32| {
        let (energy, enemies) = (n * 37 % 100, n % 3);
        let action =
            if energy < low { "wait" } else { ["patrol", "attack"][enemies.min(1) as usize] };
        format!("{energy},{enemies},{action}\n")
    };
    format!("energy,enemies,action\n{}", String::from_iter((0..600).map(row)))
}

#[test]
fn learned_tree_is_a_file_that_the_other_commands_take() {
    let lab = Lab::new();
    lab.write("cases.csv", &lesson(30));
    let [text, warnings] = lab.ends(0, "learn cases.csv --out tree.kdl --library-out nodes.kdl");
    assert_says(&text, &["6 nodes from 600 cases", "when held out: 100.0%", "Always `attack`"]);
    assert_says(&warnings, &["the action `wait` is the leaf `do_wait`"]);
    let tree = lab.read("tree.kdl");
    assert_says(&tree, &["guard energy_below 30 abort=both", "do_wait // 180 of 180"]);
    lab.run("check tree.kdl --library nodes.kdl");
}

#[test]
fn agreement_is_measured_on_the_test_file_and_size_can_be_capped() {
    let lab = Lab::new();
    lab.write("cases.csv", &lesson(30));
    lab.write("later.csv", &lesson(40));
    let learned = lab.json("learn cases.csv --test later.csv");
    assert_eq!((learned["nodes"].as_u64(), learned["agreement"].as_f64()), (Some(6), Some(0.9)));
    assert_eq!(lab.json("learn cases.csv later.csv")["cases"], 1200);
    let [text, warnings] = lab.ends(0, "learn cases.csv --max-nodes 5");
    assert_says(&(text + &warnings), &["4 nodes", "leaves out `patrol`"]);
}

#[test]
fn faulty_cases_write_nothing_and_inputs_are_never_overwritten() {
    let lab = Lab::new();
    lab.write("cases.csv", &lesson(30));
    lab.write("other.csv", "energy,enemies,action\n1,2,dance");
    lab.fails("learn cases.csv --test other.csv --out tree.kdl", &["other.csv:2", "`dance`"]);
    lab.fails("learn cases.csv --out cases.csv", &["cases.csv"]);
    assert!(!lab.has("tree.kdl") && lab.read("cases.csv") == lesson(30));
}

#[test]
fn later_files_bring_actions_and_rare_ones_can_be_learned() {
    let lab = Lab::new();
    lab.write("cases.csv", &lesson(30));
    lab.write("rare.csv", "energy,enemies,action\n50,9,flee");
    lab.notes("learn cases.csv rare.csv", &["`flee` (1 case)", "--min-cases"]);
    assert_says(&lab.run("learn cases.csv rare.csv --min-cases 1"), &["flee // 1 of 1"]);
}

#[test]
fn data_frame_with_row_numbers_truths_and_remarks_is_read() {
    let lab = Lab::new();
    lab.write("frame.csv", ",seen,note,action\n0,True,a,run\n1,False,,idle\n2,TRUE,c,run\n");
    lab.fails("learn frame.csv", &["row 2, column `note`", "--ignore"]);
    assert_says(&lab.run("learn frame.csv --ignore note"), &["guard seen_below 1"]);
}

#[test]
fn one_action_in_two_spellings_never_becomes_two() {
    let lab = Lab::new();
    lab.write("t.csv", "x,action\n1,caf\u{e9}\n2,caf\u{e9}\n8,cafe\u{301}\n9,cafe\u{301}");
    assert_eq!(lab.json("learn t.csv --min-cases 1")["tree"], "caf\u{e9} // 4 of 4 cases");
    for stray in ["Go home", "go home.", "go\u{a0}home", "\u{ff47}o home"] {
        lab.write("t.csv", &format!("x,action\n1,go home\n2,{stray}"));
        lab.fails("learn t.csv", &["t.csv", &format!("`go home` and `{stray}` may be one action")]);
    }
    lab.write("keys.csv", "x,action\n1,a\n2,A");
    assert_eq!(lab.json("learn keys.csv --min-cases 1")["nodes"], 4);
}
