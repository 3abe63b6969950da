//! What a command's output may replace.

use std::fs;

use crate::{Lab, assert_says};

const EVAL: &str = "eval --trials 1 --set world.trial_seconds=1 --set world.map=small";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("a.kdl", "sequence { wander; wait 1 }");
    lab.write("b.kdl", "// Somebody's work.\nwait 2");
    lab.write("nodes.kdl", "// Written by hand.\naction wander");
    lab.write("cases.csv", "e,action\n1,rest\n2,rest\n8,run\n9,run");
    lab
}

/// Runs a command that must be refused for a cause, and leave a file as it was.
#[track_caller]
fn keeps(lab: &Lab, file: &str, command: &str, cause: &str) {
    let read = || fs::read(lab.path(file)).unwrap();
    let before = read();
    lab.fails(command, &[cause]);
    assert_eq!(read(), before, "{command}");
}

#[test]
fn not_even_force_replaces_an_input() {
    let lab = lab();
    lab.write("part.xml", "<root><BehaviorTree ID='s'><Sleep msec='5'/></BehaviorTree></root>");
    let main = "<include path='part.xml'/><BehaviorTree ID='m'><SubTree ID='s'/></BehaviorTree>";
    lab.write("main.xml", &format!("<root>{main}</root>"));
    lab.write("p/experiment.toml", "[evolution]\nreferences = ['../b.kdl']");
    fs::hard_link(lab.path("a.kdl"), lab.path("hard.kdl")).unwrap();
    for (file, command) in [
        ("a.kdl", "convert a.kdl nowhere/../a.kdl"),
        ("a.kdl", "convert a.kdl#main hard.kdl"),
        ("part.xml", "convert main.xml part.xml"),
        ("part.xml", "simplify main.xml --exact --out part.xml"),
        ("nodes.kdl", "convert a.kdl nodes.kdl --library nodes.kdl"),
        ("nodes.kdl", "simplify a.kdl --library nodes.kdl --out nodes.kdl"),
        ("b.kdl", "simplify a.kdl --experiment p --out b.kdl"),
        ("p/experiment.toml", "compile a.kdl --experiment p --out p/experiment.toml"),
        ("a.kdl", "eval a.kdl --report a.kdl"),
    ] {
        keeps(&lab, file, &format!("{command} --force"), "is an input of this command too");
    }
}

#[test]
fn not_even_force_replaces_another_kind_of_file_or_a_hand_written_library() {
    let lab = lab();
    lab.write("yard.kdl", "size width=20 height=20; zombies 25");
    lab.write("package.json", r#"{"name": "game", "private": true}"#);
    lab.write("model.xml", "<root><TreeNodesModel><Action ID='A'/></TreeNodesModel></root>");
    lab.write("plan.dot", "digraph { spring -> summer }");
    for (file, command) in [
        ("nodes.kdl", "learn cases.csv --library-out nodes.kdl"),
        ("b.kdl", "learn cases.csv --library-out b.kdl"),
        ("nodes.kdl", "learn cases.csv --out nodes.kdl"),
        ("yard.kdl", "simplify a.kdl --out yard.kdl"),
        ("package.json", "convert a.kdl package.json"),
        ("model.xml", "convert a.kdl model.xml"),
        ("plan.dot", "convert a.kdl plan.dot"),
        ("cases.csv", "compile a.kdl --out cases.csv"),
        ("cases.csv", "eval a.kdl --report cases.csv"),
    ] {
        keeps(&lab, file, &format!("{command} --force"), "exists, and is not a ");
    }
}

#[test]
fn an_output_follows_its_own_tree_and_no_other_unless_forced() {
    let report = format!("{EVAL} TREE --report out/x.html");
    for (file, command) in [
        ("out/x.btree", "compile TREE --out out/x.btree"),
        ("out/x.xml", "convert TREE out/x.xml"),
        ("out/x.dot", "convert TREE out/x.dot"),
        ("out/x.mmd", "convert TREE out/x.mmd"),
        ("out/x.json", "simplify TREE --exact --out out/x.json"),
        ("out/x.html", &report),
    ] {
        let lab = lab();
        let read = || fs::read(lab.path(file)).unwrap();
        let [of_a, of_b] = ["a.kdl", "b.kdl"].map(|tree| command.replace("TREE", tree));
        lab.run(&of_a);
        let first = read();
        lab.write("a.kdl", "wait 3");
        lab.run(&of_a);
        assert_ne!(read(), first, "{command}");
        keeps(&lab, file, &of_b, "was made from `a.kdl`");
        lab.run(&format!("{of_b} --force"));
        keeps(&lab, file, &of_a, "was made from `b.kdl`");
    }
}

#[test]
fn somebodys_tree_and_an_edited_output_are_replaced_only_by_force() {
    let lab = lab();
    keeps(&lab, "b.kdl", "convert a.kdl b.kdl", "--force");
    lab.run("convert a.kdl b.kdl --force");
    lab.write("b.kdl", &lab.read("b.kdl").replace("wait 1", "wait 5"));
    keeps(&lab, "b.kdl", "convert a.kdl b.kdl", "has been changed since");
}

#[test]
fn trees_whose_default_names_collide_do_not_replace_each_other() {
    let lab = lab();
    lab.run("convert b.kdl a.json");
    lab.run("compile a.kdl");
    keeps(&lab, "a.btree", "compile a.json", "was made from `a.kdl`");
    lab.write("all.kdl", "tree idle { wait 1 }\ntree busy { wander }");
    lab.run("compile all.kdl#idle");
    keeps(&lab, "all.btree", "compile all.kdl#busy", "was made from `all.kdl#idle`");
}

#[test]
fn without_a_record_only_what_is_evidently_a_trees_own_is_replaced() {
    let lab = lab();
    let report = |tree| format!("{EVAL} {tree} --report x.html");
    for command in ["compile a.kdl", "compile a.kdl --out x.btree", &report("a.kdl")] {
        lab.run(command);
    }
    fs::remove_dir_all(lab.path(".btlab")).unwrap();
    lab.write("a.kdl", "wait 3");
    keeps(&lab, "x.btree", "compile a.kdl --out x.btree", "is not known to be");
    keeps(&lab, "x.html", &report("b.kdl"), "is not known to be");
    lab.run("compile a.kdl");
    lab.run(&report("a.kdl"));
}

#[test]
fn outputs_are_still_known_once_their_project_has_moved() {
    let lab = lab();
    lab.write("old/trees/t.kdl", "wait 1");
    lab.run("convert old/trees/t.kdl old/built/t.json");
    fs::rename(lab.path("old"), lab.path("new")).unwrap();
    lab.write("new/trees/t.kdl", "wander");
    lab.ends_in("new/trees", 0, "convert t.kdl ../built/t.json");
    assert_says(&lab.read("new/built/t.json"), &["wander"]);
}

#[test]
fn learn_writes_both_of_its_outputs_or_neither() {
    let lab = lab();
    lab.fails("learn cases.csv --out t.kdl --library-out x/../t.kdl", &["for two outputs"]);
    lab.fails("learn cases.csv --out t.kdl --library-out nodes.kdl", &["is not a library"]);
    lab.fails("learn cases.csv --out t.kdl --library-out a.kdl/n.kdl", &["cannot use"]);
    assert!(!lab.has("t.kdl"));

    lab.run("learn cases.csv --out t.kdl --library-out n.kdl");
    lab.write("more.csv", "e,action\n20,flee\n21,flee");
    lab.run("learn cases.csv more.csv --out t.kdl --library-out n.kdl");
    assert_says(&lab.read("n.kdl"), &["flee"]);
    keeps(&lab, "t.kdl", "learn more.csv --out t.kdl", "was made from `cases.csv`");
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_and_written_by_where_it_leads() {
    let lab = lab();
    let link = |to, name| std::os::unix::fs::symlink(to, lab.path(name)).unwrap();
    link(".", "here");
    link("a.kdl", "alias.kdl");
    keeps(&lab, "a.kdl", "convert a.kdl here/alias.kdl --force", "is an input");
    link("gone.kdl", "broken.kdl");
    lab.fails("convert a.kdl broken.kdl --force", &["exists, and is not a tree file"]);

    lab.run("convert a.kdl real.json");
    link("real.json", "link.json");
    lab.write("a.kdl", "wait 3");
    lab.run("convert a.kdl link.json");
    assert!(lab.path("link.json").is_symlink() && !lab.read("real.json").contains("wander"));
}
