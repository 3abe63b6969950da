//! The commands that work on tree files.

use crate::{Lab, assert_says};
use bt_chromosome::runtime::file::{BindError, Named};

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
    let tidy = "// why\nselector {\n    any_node x=1\n    wait 2 // rest\n}\n";
    assert_eq!(lab.read("messy.kdl"), tidy);
    lab.run("fmt --check messy.kdl");
}

#[test]
fn check_warns_of_traps_but_not_in_the_papers_trees() {
    let lab = Lab::with_project(".");
    lab.run("check --strict start.kdl manual/r1.kdl manual/r2.kdl manual/r3.kdl");
    lab.write("trap.kdl", "reactive_sequence {\n  wander\n  move_to target=waypoint\n}");
    lab.notes("check trap.kdl", &["warning", "trap.kdl:2:3", "`pick_waypoint` writes it"]);
    lab.fails("check trap.kdl --strict", &["restarts `move_to`"]);
}

#[test]
fn a_tree_plays_the_same_after_every_format() {
    let lab = Lab::with_project(".");
    lab.run("convert manual/r1.kdl r1.xml");
    for files in ["r1.xml r1.json", "r1.json r1.kdl", "r1.kdl r1.dot", "r1.kdl r1.mmd"] {
        lab.run(&format!("convert {files}"));
    }
    let scores = lab.json("eval manual/r1.kdl r1.xml r1.kdl --trials 1");
    assert!((1..3).all(|tree| scores["trees"][tree]["terms"] == scores["trees"][0]["terms"]));
    lab.fails("convert r1.kdl r1.kdl", &["is an input"]);
    lab.fails("convert r1.dot back.kdl", &["cannot be read"]);
}

#[test]
fn what_compile_writes_loads_with_the_runtime_alone() {
    let lab = Lab::new();
    lab.write("t.kdl", "guard has_enemy { sequence { face target=enemy; wander } }");
    lab.run("compile t.kdl");
    let bytes = std::fs::read(lab.path("t.btree")).unwrap();
    lab.fails("compile t.kdl --out other.kdl", &["end a compiled tree's name in .btree"]);
    lab.fails("check t.btree", &["only for bt-runtime"]);
    let bind = |node: &Named| node.float("precision").or(Err(BindError::Unknown));
    let error = bt_chromosome::runtime::Tree::from_bytes(&bytes, bind).unwrap_err();
    assert_eq!(error.to_string(), "the game has no node for `has_enemy`, `wander`");
}

#[test]
fn trace_prints_each_tick_and_names_what_the_script_lacks() {
    let lab = Lab::new();
    let tree = "selector { guard enemy abort=both { chase }; sequence { wait 0.1; patrol } }";
    let answers = r#""conditions": {"enemy": "FFS"}, "actions": {"chase": "S", "patrol": "R"}"#;
    lab.write("t.kdl", tree);
    lab.write("s.json", &format!("{{\"ticks\": 3, {answers}}}"));
    let expected =
        "   0  R  enemy=F\n   1  R  enemy=F, patrol=R\n   2  S  enemy=S, patrol=aborted, chase=S\n";
    assert_eq!(lab.run("trace t.kdl --script s.json"), expected);

    lab.write("s.json", r#"{"ticks": 3, "conditions": {"enemy": "FFS"}}"#);
    lab.fails("trace t.kdl --script s.json", &["no answers for `chase`", "t.kdl:1:37"]);
    lab.write("s.json", "{\"ticks\": 3,\n\"conditions\": {\"enemy\": \"R\"}}");
    lab.fails("trace t.kdl --script s.json", &["S and F", "s.json:2:"]);
}

#[test]
fn another_engines_tree_checks_with_warnings_and_does_not_run() {
    let lab = Lab::new();
    lab.write("t.xml", "<root BTCPP_format='4'><BehaviorTree ID='t'><RoundRobin><A/><A/></RoundRobin></BehaviorTree></root>");
    lab.write("s.json", r#"{"ticks": 1, "actions": {"A": "S"}}"#);
    assert_eq!(lab.run("check t.xml"), "t.xml: 1 warning, 3 nodes\n");
    lab.fails("trace t.xml --script s.json", &["`RoundRobin`"]);
    lab.fails("compile t.xml", &["`RoundRobin`"]);
}

#[test]
fn simplify_says_why_each_node_went() {
    let lab = Lab::new();
    lab.write(
        "t.kdl",
        "selector {
            guard is_passive { wait 3 }
            guard has_enemy abort=both { selector { move_to target=enemy } }
            sequence { make_noise; pick_waypoint; move_to target=waypoint radius=1.0 }
        }",
    );

    let reasons = [
        "`selector` (line 3): it changes nothing",
        "`wait 3` (line 2): it never ran",
        "`make_noise` (line 4): it makes no measurable difference",
        "6 nodes of 10 left",
    ];
    lab.notes("simplify t.kdl --out s.kdl --trials 10 --set world.map=small", &reasons);
    assert_eq!(lab.json("simplify t.kdl --exact")["nodes"], 9);
    let diff = lab.run("diff t.kdl s.kdl");
    assert!(diff.ends_with("0 added (+), 4 removed (-), 0 edited (~), 0 moved (>)\n"));
    assert_eq!(lab.json("diff t.kdl s.kdl")["changes"][0]["old_node"], "guard is_passive");
    lab.fails("simplify t.kdl --out t.kdl", &["is an input"]);
}

#[test]
fn simplify_names_the_nodes_that_are_only_padding() {
    let lab = Lab::new();
    lab.write("t.kdl", "selector { guard has_enemy abort=both { move_to target=enemy }; sequence { wander; make_noise } }");
    let [tree, notes] = lab.ends(0, "simplify t.kdl --trials 10 --set world.map=small");
    assert_says(&notes, &["Only padding: 2 nodes", "`make_noise`", "`too_small` pays"]);
    assert!(tree.contains("make_noise // padding") && !notes.contains("removed"), "{tree}{notes}");
}

#[test]
fn traces_on_the_reactivity_page_are_what_the_command_prints() {
    let page = include_str!("../../../../docs/reactivity.md");
    let blocks = page.split("```").skip(1).step_by(2);
    let blocks = Vec::from_iter(blocks.map(|block| block.split_once('\n').unwrap().1));
    assert_eq!(blocks.len(), 6);
    for [tree, script, trace] in blocks.as_chunks().0 {
        let lab = Lab::new();
        lab.write("tree.kdl", tree);
        lab.write("script.json", script);
        assert_eq!(lab.run("trace tree.kdl --script script.json"), *trace);
    }
}

#[test]
fn path_can_name_one_of_a_files_trees() {
    let lab = Lab::new();
    lab.write("all.kdl", "tree idle { wait 1 }\ntree busy { sequence { subtree idle; wander } }");
    let scores = lab.json("eval all.kdl all.kdl#busy --trials 2");
    assert_eq!([0, 1].map(|tree| scores["trees"][tree]["nodes"].as_u64()), [Some(1), Some(3)]);
    lab.fails("eval all.kdl#bussy", &["`bussy`", "did you mean `busy`"]);
    let settings = "--set evolution.start=all.kdl#busy --set evolution.final_trials=2";
    let budget = "--set evolution.trials=10 --set evolution.report_trials=0";
    lab.run(&format!("evolve --out run {settings} {budget}"));
    let trees = &lab.json("eval --experiment run --trials 2")["trees"];
    assert!(trees[0]["nodes"] == 3 && trees.as_array().unwrap().len() == 4, "{trees}");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Lab::new().run(&format!("completions {shell}"));
        assert_says(&script, &["btlab", "simplify", "resume"]);
    }
}

#[test]
fn convert_writes_the_library_that_it_was_given_and_guesses_none_for_our_own_trees() {
    let lab = Lab::new();
    lab.write("nodes.kdl", "key mood choice calm angry; condition near");
    lab.write("tree.kdl", "switch_on mood { near; fail }");
    lab.fails("convert tree.kdl tree.json --library-out out.kdl", &["unknown"]);
    lab.run("convert tree.kdl tree.json --library nodes.kdl --library-out out.kdl");
    assert_eq!(lab.read("out.kdl"), "version 1\nkey mood choice calm angry\ncondition near\n");
}
