//! Translates the Beehave trees of a scene.

use std::collections::BTreeSet;

use super::expression;
use super::output::{Output, Variable, locate, unsupported, weighted, wrap};
use super::project::{Project, stem};
use super::scene::{self, SceneNode};
use super::text::{Fields, File, Variant};
use crate::{Definition, Diagnostic, KeyType, Node, NodeRole, Range, Value};

/// The properties that every node has in Godot.
const NOT_PARAMETERS: [&str; 5] =
    ["script", "unique_name_in_owner", "process_mode", "editor_description", "process_priority"];

pub(super) fn import(
    file: &File,
    project: &mut Project<'_>,
    output: &mut Output,
) -> Result<(), Diagnostic> {
    let (scene, mut trees) = (scene::build(file, project, output, 0)?, Vec::new());
    find_trees(&mut vec![&scene], &mut trees, output);
    let mut importer = Importer { file, project, output, missing: BTreeSet::new() };
    for (tree, root) in &trees {
        let mut definition =
            Definition::new(&importer.output.claim_tree_name(&tree.name), Default::default());
        definition.root = root.map(|root| importer.branch(root)).transpose()?;
        importer.output.add_tree(definition);
        let rate = tree.properties.integer("tick_rate", 1);
        if rate != 1 {
            let message = format!(
                "`tick_rate` is no part of a tree here, so the game must tick it only once in {rate} frames"
            );
            importer.project.warnings.push(Diagnostic::warning(message).at(tree.location.clone()));
        }
    }
    let (header, missing) = (&file.sections[0], Vec::from_iter(importer.missing));
    match scene.scene.as_ref().filter(|_| scene.is_missing) {
        Some(base) => {
            return Err(
                header.error(format!("the scene inherits from `{base}`, which was not found"))
            );
        }
        None if trees.is_empty() => {
            return Err(header.error("the file holds no tree: the scene has no node of Beehave"));
        }
        None => {}
    }
    if let Some(first) = missing.first() {
        let message = format!(
            "{} scenes of the tree were not found, such as `{first}`, so they become the game's own actions",
            missing.len()
        );
        let help = "to have them read, convert the file where it lies in its project";
        project.warnings.push(header.error(message).into_warning().with_help(help));
    }
    Ok(())
}

/// The name of a node's script, if that is one of Beehave's.
fn class(node: &SceneNode) -> Option<&str> {
    node.script()
        .filter(|script| {
            script.contains("beehave/nodes/") || script.ends_with("beehave/blackboard.gd")
        })
        .map(stem)
}

/// Lists each tree under the last node of `path`, with its root, and declares the variables of its blackboard. A scene may
/// also be a branch for other scenes to use.
fn find_trees<'a>(
    path: &mut Vec<&'a SceneNode>,
    trees: &mut Vec<(&'a SceneNode, Option<&'a SceneNode>)>,
    output: &mut Output,
) {
    let node = path[path.len() - 1];
    match class(node) {
        Some("beehave_tree") => {
            declare_variables(path, output);
            trees.push((node, node.children.first()));
        }
        Some(class) if class != "blackboard" => trees.push((node, Some(node))),
        _ => {
            for child in &node.children {
                path.push(child);
                find_trees(path, trees, output);
                path.pop();
            }
        }
    }
}

fn declare_variables(tree: &[&SceneNode], output: &mut Output) -> Option<()> {
    let mut path = tree.to_vec();
    for step in tree.last()?.properties.text("blackboard")?.split('/').filter(|&step| step != ".") {
        match step {
            ".." => _ = path.pop(),
            name => path.push(path.last()?.children.iter().find(|child| child.name == name)?),
        }
    }
    let Variant::Dictionary(entries) = path.last()?.properties.get("blackboard")? else {
        return None;
    };
    for (name, value) in entries.iter().filter_map(|(name, value)| name.text().zip(value.plain())) {
        let range = match value {
            Value::Boolean(_) => Range::Boolean,
            Value::Text(_) => Range::Choice(Vec::new()),
            _ => Range::Float(f64::MIN, f64::MAX),
        };
        output.variables.insert(
            name.to_owned(),
            Variable { kind: KeyType::Value(range), value: Some(value.clone()) },
        );
    }
    Some(())
}

struct Importer<'a, 'p> {
    file: &'a File,
    project: &'a mut Project<'p>,
    output: &'a mut Output,
    /// The instanced scenes that were not found.
    missing: BTreeSet<String>,
}

impl Importer<'_, '_> {
    /// A scene of several nodes becomes a subtree.
    fn branch(&mut self, node: &SceneNode) -> Result<Node, Diagnostic> {
        let mut children = Vec::new();
        // A script may have helpers as children, such as a timer.
        let is_task = |child: &&SceneNode| {
            class(node).is_some() || child.script().is_some() || child.is_missing
        };
        for child in node.children.iter().filter(is_task) {
            let weight = node.properties.number(&format!("Weights/{}", child.name), 1.0);
            let weight = if node.properties.is_on("use_weights") { weight } else { 1.0 };
            children.push(weighted(self.branch(child)?, weight));
        }
        let mut branch = match class(node) {
            Some(class) => expression::leaf(class, &node.properties, &self.output.variables)
                .unwrap_or_else(|| translate(class, &node.properties, children)),
            None => self.own_node(node, children)?,
        };
        if !node.children.is_empty() || class(node).is_none() && branch.name() != node.name {
            branch.set_property("_name", &*node.name);
        }
        locate(&mut branch, &node.location);
        let Some(scene) =
            node.scene.as_ref().filter(|_| !node.is_missing && !node.children.is_empty())
        else {
            return Ok(branch);
        };
        let name = self.output.claim_tree_name(stem(scene));
        Ok(self.output.add_subtree(Definition::new(&name, branch.into())))
    }

    fn own_node(&mut self, node: &SceneNode, children: Vec<Node>) -> Result<Node, Diagnostic> {
        let missing = node.scene.as_deref().filter(|_| node.is_missing);
        self.missing.extend(missing.map(str::to_owned));
        let Some(id) = node.script().or(missing) else {
            return Ok(unsupported(
                &format!("`{}`, which has no script file,", node.name),
                children,
            ));
        };
        let role = match children.len() {
            0 if self.project.is_condition(id)? => NodeRole::Condition,
            0 => NodeRole::Action,
            1 => NodeRole::Decorator,
            _ => {
                return Ok(unsupported(
                    &format!("the scripted composite `{}`", stem(id)),
                    children,
                ));
            }
        };
        let given = node.properties.0.iter().filter(|(name, _)| {
            !NOT_PARAMETERS.contains(&&**name) && !name.starts_with("metadata/")
        });
        let values = given.filter_map(|(name, value)| Some((&**name, self.file.spell(value)?)));
        Ok(self.output.task((id, stem(id)), role, values.collect()).with_children(children))
    }
}

/// One of Beehave's composites or decorators, as built-in nodes that follow the same rules.
fn translate(class: &str, node: &Fields, mut children: Vec<Node>) -> Node {
    let is_given = |&property: &&str| node.is_on(property) || node.integer(property, 0) != 0;
    let refused =
        ["resume_on_failure", "resume_on_interrupt", "delay_mode", "secondary_node_repeat_count"];
    if let Some(property) = refused.into_iter().find(is_given) {
        return unsupported(&format!("Beehave's `{class}` with `{property}`"), children);
    }
    let timer = |name| Node::new(name).with_argument(node.number("wait_time", 0.0).max(0.0));
    let head = match (class, children.len()) {
        ("sequence" | "selector", _) => Node::new(class),
        ("sequence_reactive", _) => Node::new("reactive_sequence"),
        ("selector_reactive", _) => Node::new("reactive_selector"),
        ("sequence_random", _) => Node::new("random_sequence"),
        ("selector_random", _) => Node::new("random_selector"),
        ("sequence_star", _) => Node::new("memory_sequence").with_property("resets_on_abort", true),
        ("inverter", 1) => Node::new("invert"),
        ("succeeder", 1) => Node::new("force_success"),
        ("failer", 1) => Node::new("force_failure"),
        ("delayer", 1) => timer("delay"),
        ("time_limiter", 1) => timer("time_limit"),
        ("cooldown", 1) => timer("cooldown").with_property("after", "finish"),
        ("repeater", 1) => Node::new("repeat")
            .with_argument(node.integer("repetitions", 1).max(0))
            .with_property("yields", true),
        ("until_fail", 1) => return wrap("invert", wrap("until_failure", children.remove(0))),
        // The first child decides, and the second runs again and again beside it.
        ("simple_parallel", 2) => {
            children[1] = wrap("until_failure", wrap("force_success", children[1].clone()));
            Node::new("parallel").with_property("success", 1)
        }
        (_, count) => {
            return unsupported(&format!("Beehave's `{class}` with {count} children"), children);
        }
    };
    head.with_children(children)
}
