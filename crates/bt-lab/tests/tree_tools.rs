//! The commands that work on tree files.
#![cfg(feature = "survival")]

mod common;

use common::Lab;

#[test]
fn check_reports_every_file_and_every_tree_in_it() {
    let lab = Lab::new();
    lab.write("good.kdl", "wander");
    lab.write("bad.kdl", "wander\ntree unused {\n  wait -1\n}");
    let [out, errors] = lab.ends(1, "check bad.kdl good.kdl");
    assert!(out == "good.kdl: ok, 1 node\n" && errors.contains("bad.kdl:3:3"), "{out}{errors}");
    let report: serde_json::Value =
        serde_json::from_str(&lab.ends(1, "check bad.kdl --json")[0]).unwrap();
    assert_eq!(report["files"][0]["errors"][0]["line"], 3);
}

#[test]
fn check_takes_another_games_library() {
    let lab = Lab::new();
    lab.write("nodes.kdl", "action dig");
    lab.write("miner.kdl", "sequence { dig }");
    lab.fails("check miner.kdl", &["unknown node `dig`"]);
    lab.run("check miner.kdl --library nodes.kdl");
}

#[test]
fn fmt_rewrites_only_what_it_can_read() {
    let lab = Lab::new();
    lab.write("messy.kdl", "// why\nselector{any_node x=1;wait 2 // rest\n}");
    lab.write("broken.kdl", "selector {");
    assert_eq!(lab.ends(1, "fmt --check messy.kdl")[0], "would format messy.kdl\n");
    lab.fails("fmt broken.kdl messy.kdl", &["broken.kdl:1:10"]);
    assert_eq!(lab.read("broken.kdl"), "selector {");
    assert_eq!(
        lab.read("messy.kdl"),
        "// why\nselector {\n    any_node x=1\n    wait 2 // rest\n}\n"
    );
    lab.run("fmt --check messy.kdl");
}
