//! LimboAI's and Beehave's files, and the rules of their nodes.

use std::fs;

use bt_chromosome::runtime::Agent;
use bt_chromosome::{Diagnostic, Document, Format, Source};

use crate::running::compiled;
use crate::script::Script;
use crate::{assert_says, document, reread};

/// Writes a LimboAI resource for an outline. A task whose name does not start with `BT` is a script. Each property's
/// text is written as it stands.
fn resource(outline: &str, plan: &str) -> String {
    let tree = document(outline).link().unwrap();
    let tasks = Vec::from_iter((0..tree.size()).filter_map(|index| tree.node(index)));
    let mut text = "[gd_resource type=\"BehaviorTree\" format=3]\n".to_owned();
    for (id, task) in tasks.iter().enumerate() {
        text += &format!(
            "[ext_resource type=\"Script\" path=\"res://{}.gd\" id=\"s{id}\"]\n",
            task.name()
        );
    }
    text += &format!("[sub_resource type=\"BlackboardPlan\" id=\"plan\"]\n{plan}\n");
    text += "[sub_resource type=\"BBVariant\" id=\"three\"]\ntype = 2\nsaved_value = 3\n";
    for (id, task) in tasks.iter().enumerate().rev() {
        let own = if task.name().starts_with("is_") { "BTCondition" } else { "BTAction" };
        let class = Some(task.name()).filter(|name| name.starts_with("BT"));
        text += &format!("[sub_resource type=\"{}\" id=\"t{id}\"]\n", class.unwrap_or(own));
        text += &class.map_or(format!("script = ExtResource(\"s{id}\")\n"), |_| String::new());
        let id_of = |child| tasks.iter().position(|task| std::ptr::eq(*task, child)).unwrap();
        let children =
            task.children().iter().map(|child| format!("SubResource(\"t{}\")", id_of(child)));
        text +=
            &format!("children = [{}]\n{}", Vec::from_iter(children).join(", "), properties(task));
    }
    text + "[resource]\nblackboard_plan = SubResource(\"plan\")\nroot_task = SubResource(\"t0\")\n"
}

fn properties(node: &bt_chromosome::Node) -> String {
    String::from_iter(node.properties().map(|(name, value)| {
        format!(
            "{name} = {}\n",
            value.as_text().map_or(value.to_string().replace('#', ""), str::to_owned)
        )
    }))
}

/// Writes a scene with a Beehave tree for an outline. A node whose name starts with `bee.` is one of Beehave's scripts.
fn scene(outline: &str) -> String {
    fn add(node: &bt_chromosome::Node, parent: &str, parts: &mut [String; 2]) {
        let (id, script) = (parts[0].len(), node.name().replace("bee.", "addons/beehave/nodes/"));
        parts[0] +=
            &format!("[ext_resource type=\"Script\" path=\"res://{script}.gd\" id=\"{id}\"]\n");
        parts[1] += &format!(
            "[node name=\"N{id}\" type=\"Node\"{}]\n",
            if parent.is_empty() { String::new() } else { format!(" parent=\"{parent}\"") }
        );
        parts[1] += &format!("script = ExtResource(\"{id}\")\n{}", properties(node));
        let path = match parent {
            "" => ".".to_owned(),
            "." => format!("N{id}"),
            _ => format!("{parent}/N{id}"),
        };
        node.children().iter().for_each(|child| add(child, &path, parts));
    }
    let mut parts = ["[gd_scene format=3]\n".to_owned(), String::new()];
    add(
        document(&format!("bee.beehave_tree {{ {outline} }}")).link().unwrap().root(),
        "",
        &mut parts,
    );
    parts.concat()
}

fn parse(text: &str) -> Result<Document, Diagnostic> {
    Document::parse(&Source::new("t.tres", text), Format::Godot)
}

/// The tree must also survive its conversion to KDL.
#[track_caller]
fn check<const N: usize>(text: &str, answers: &str, expected: [&str; N]) {
    let tree = compiled(&reread(&parse(text).unwrap(), Format::Kdl));
    assert_eq!(Script::new(answers).play(&mut Agent::new(&tree), N), expected);
}

#[track_caller]
fn limbo<const N: usize>(outline: &str, answers: &str, expected: [&str; N]) {
    check(&resource(outline, ""), answers, expected);
}

#[track_caller]
fn refusal(text: &str) -> String {
    let document = reread(&parse(text).unwrap(), Format::Kdl);
    document.infer_library(|_| None).validate(&document.link().unwrap()).unwrap_err().to_string()
}

#[test]
fn limboais_decorators_keep_their_rules() {
    limbo("BTRunLimit { a }", "a=FS", ["F: enter a", "S: enter a", "F"]);
    limbo("BTRunLimit count_policy=2 { a }", "a=F", ["F: enter a", "F"]);
    limbo("BTCooldown { a }", "a=FS", ["F: enter a", "S: enter a", "F"]);
    limbo("BTCooldown trigger_on_failure=#true { a }", "a=F", ["F: enter a", "F"]);
    limbo("BTTimeLimit time_limit=0.2 { a }", "a=RRS", ["R: enter a", "R", "S"]);
    limbo("BTTimeLimit time_limit=0.2 { a }", "", ["R: enter a", "R", "F: abort a"]);
    limbo("BTRepeat times=2 { a }", "a=F", ["R: enter a", "S: enter a"]);
    limbo("BTRepeat times=2 abort_on_failure=#true { a }", "a=F", ["F: enter a"]);
    limbo("BTRepeatUntilFailure { a }", "a=SF", ["R: enter a", "S: enter a"]);
    limbo("BTDelay seconds=0.0 { a }", "", ["R", "R: enter a"]);
    limbo("BTProbability run_chance=0.0 { a }", "", ["F"]);
}

#[test]
fn limboais_composites_keep_their_rules() {
    limbo("BTParallel { a; b }", "a=S", ["S: enter a, enter b, abort b"]);
    limbo("BTDynamicSelector { is_near; a }", "is_near=FS", ["R: enter a", "S: abort a"]);
    let trace = Script::new("")
        .play(&mut Agent::new(&compiled(&parse(&resource("BTRandomWait", "")).unwrap())), 300);
    let lengths = Vec::from_iter(trace.concat().split_inclusive('S').take(10).map(str::len));
    assert!(
        lengths.iter().all(|ticks| (11..=21).contains(ticks)) && lengths[0] != lengths[1],
        "{lengths:?}"
    );
}

#[test]
fn a_plans_variables_become_typed_keys_and_scripts_a_library() {
    let plan = "var/hits/name = &\"hits\"\nvar/hits/type = 2\nvar/hits/value = 1\nvar/hits/hint = 1\nvar/hits/hint_string = \"0,9\"";
    let about_hits = r#"variable="&\"hits\"" value="SubResource(\"three\")""#;
    let outline = format!(
        "BTSelector {{ BTCheckVar {about_hits}; BTSequence {{ BTSetVar {about_hits}; shoot speed=2.5 }} }}"
    );
    check(&resource(&outline, plan), "shoot=F", ["F: enter shoot", "S"]);
    let imported = parse(&resource(&outline, plan)).unwrap();
    let library = imported.infer_library(|_| None);
    assert_eq!(imported.replaced_by(imported.link().unwrap()).infer_library(|_| None), library);
    assert_says(imported.to_xml(&library).unwrap_err(), &["first value of the key `hits`"]);
    assert_says(
        library,
        &["key hits integer min=0 max=9 default=1", "action shoot", "speed optional=#true"],
    );
}

#[test]
fn beehaves_nodes_keep_their_rules() {
    check(&scene("bee.until_fail { a }"), "a=SF", ["R: enter a", "S: enter a"]);
    check(&scene("bee.sequence_star { a; b }"), "a=S b=FS", ["F: enter a, enter b", "S: enter b"]);
    check(&scene("bee.cooldown wait_time=9 { a }"), "a=F", ["F: enter a", "F"]);
    check(
        &scene("bee.simple_parallel { a; b }"),
        "a=RRS b=F",
        ["R: enter a, enter b", "R: enter b", "S"],
    );
    let blackboard = r#"bee.selector {
        bee.blackboard_compare left_operand="\"2\"" operator=3 right_operand="\"get_value('n', 0)\""
        bee.failer { bee.blackboard_set key="\"'n'\"" value="\"3\"" }
    }"#;
    check(&scene(blackboard), "", ["F", "S"]);
    let both_null = r#"bee.blackboard_compare left_operand="\"get_value('x')\"" right_operand="\"get_value('y')\"""#;
    check(&scene(both_null), "", ["S"]);
    let timer = "[node name=\"Timer\" type=\"Timer\" parent=\"A\"]";
    let leaf = scene("a");
    let name = leaf.rsplit("[node name=\"").next().unwrap().split('"').next().unwrap();
    check(&format!("{leaf}{}", timer.replace("\"A\"", &format!("\"{name}\""))), "", ["R: enter a"]);
}

#[test]
fn what_cannot_behave_the_same_converts_and_is_refused_by_name() {
    assert_says(
        refusal(&resource("BTCooldown start_cooled=#true { a }", "")),
        &["`BTCooldown` with `start_cooled`"],
    );
    assert_says(refusal(&resource("BTForEach { a }", "")), &["`BTForEach`"]);
    assert_says(refusal(&scene("bee.limiter { a }")), &["`limiter`"]);
    let expression = r#"bee.blackboard_set key="\"'n'\"" value="\"randf() + 1\"""#;
    assert_says(refusal(&scene(expression)), &["`randf() + 1`"]);
}

#[test]
fn a_subtree_is_read_from_the_project_and_may_not_contain_itself() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let user = resource(r#"BTSubtree subtree="ExtResource(\"inner\")""#, "").replacen(
        '\n',
        "\n[ext_resource type=\"BehaviorTree\" path=\"res://inner.tres\" id=\"inner\"]\n",
        1,
    );
    write("project.godot", "");
    write("outer.tres", &user);
    write("inner.tres", &resource("BTInvert { a }", ""));
    let document = Document::read(folder.path().join("outer.tres")).unwrap();
    assert_eq!(Script::new("a=S").play(&mut Agent::new(&compiled(&document)), 1), ["F: enter a"]);
    write("inner.tres", &user);
    assert_says(Document::read(folder.path().join("outer.tres")).unwrap_err(), &["itself"]);
}

#[test]
fn bad_files_are_refused_with_place_and_cause() {
    let good = resource("BTSequence { a }", "");
    let doubling = String::from_iter((0..40).map(|id| {
        format!("[sub_resource type=\"BTSequence\" id=\"{id}\"]\nchildren = [SubResource(\"{0}\"), SubResource(\"{0}\")]\n", id + 1)
    }));
    let doubling = format!(
        "[gd_resource type=\"BehaviorTree\" format=3]\n{doubling}[sub_resource type=\"BTFail\" id=\"40\"]\n[resource]\nroot_task = SubResource(\"0\")"
    );
    for (text, cause) in [
        (good.replace("format=3", "format=2"), "Godot 4"),
        (good.replace("[SubResource(\"t1\")]", "[SubResource(\"t0\")]"), "contains itself"),
        (good.replace("[SubResource(\"t1\")]", "[SubResource(\"t9\")]"), "is not in the file"),
        (good.replace("children = []", &format!("children = {}", "[".repeat(100_000))), "nested"),
        (doubling, "100000 nodes"),
        ("[gd_scene format=3]\n[node name=\"A\" type=\"Node\"]".to_owned(), "holds no tree"),
    ] {
        assert_says(parse(&text).unwrap_err(), &[cause, "t.tres:"]);
    }
}
