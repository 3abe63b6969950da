//! Translates a LimboAI resource.

mod plan;
mod tasks;

use plan::Scope;

use super::output::{Output, locate, unsupported, weighted};
use super::project::{Project, stem};
use super::text::{File, Section, Variant};
use crate::builtin::keys::reference;
use crate::{Comments, Definition, Diagnostic, Node, NodeRole, Value};

/// The properties that say where a task stands and how the editor shows it.
const NOT_PARAMETERS: [&str; 6] =
    ["children", "script", "custom_name", "_enabled", "resource_name", "resource_local_to_scene"];

pub(super) fn import(
    file: &File,
    project: &mut Project<'_>,
    output: &mut Output,
) -> Result<(), Diagnostic> {
    let resource = main_resource(file)?;
    let (name, mut scope) =
        (output.claim_tree_name(stem(resource.location.file())), Scope::default());
    scope.declare(plan::of(file, resource), "", output);
    let tree = Importer { file, project, output }.tree(&name, resource, &scope, 0)?;
    output.add_tree(tree);
    Ok(())
}

fn main_resource(file: &File) -> Result<&Section, Diagnostic> {
    let (header, resource) =
        (&file.sections[0], file.sections.iter().find(|section| section.kind == "resource"));
    let found = resource.filter(|_| header.attributes.text("type") == Some("BehaviorTree"));
    found.ok_or_else(|| header.error("the file holds no tree: it is no `BehaviorTree` of LimboAI"))
}

struct Importer<'a, 'p> {
    file: &'a File,
    project: &'a mut Project<'p>,
    output: &'a mut Output,
}

impl Importer<'_, '_> {
    fn tree(
        &mut self,
        name: &str,
        resource: &Section,
        scope: &Scope,
        depth: usize,
    ) -> Result<Definition, Diagnostic> {
        let root = Vec::from_iter(resource.properties.get("root_task").cloned());
        let mut tree = Definition::new(name, Default::default());
        tree.root = self.branches(&root, resource, scope, depth)?.pop();
        tree.comments.above = comment(resource.properties.text("description").unwrap_or_default());
        Ok(tree)
    }

    /// Translates the tasks that some values refer to. A comment or a disabled task becomes a comment on the next one.
    fn branches(
        &mut self,
        tasks: &[Variant],
        parent: &Section,
        scope: &Scope,
        depth: usize,
    ) -> Result<Vec<Node>, Diagnostic> {
        let (mut nodes, mut above) = (Vec::<Node>::new(), Vec::new());
        let is_weighted = parent.attributes.text("type") == Some("BTProbabilitySelector");
        for reference in tasks.iter().filter(|&reference| *reference != Variant::Null) {
            let Some(task) = self.file.inner(reference) else {
                let path = self
                    .file
                    .outer(reference)
                    .ok_or_else(|| parent.error("a task of this one is not in the file"))?;
                nodes.push(unsupported(&format!("the task in the file `{path}`"), Vec::new()));
                continue;
            };
            self.output.count_node(depth, task.properties.0.len(), &task.location)?;
            let (class, label) = (
                task.attributes.text("type").unwrap_or_default(),
                task.properties.text("custom_name"),
            );
            let weight =
                if is_weighted { task.properties.number("metadata/_weight_", 1.0) } else { 1.0 };
            if class == "BTComment" {
                above.extend(comment(label.unwrap_or_default()));
            } else if task.properties.get("_enabled") == Some(&Variant::Plain(false.into()))
                || weight <= 0.0
            {
                above.extend(comment(&format!(
                    "`{}` never runs, and is left out",
                    label.unwrap_or(class)
                )));
            } else {
                let mut node = self.branch(task, scope, depth)?;
                label.into_iter().for_each(|label| node.set_property("_name", label));
                node = weighted(node, weight);
                locate(&mut node, &task.location);
                above.extend_from_slice(&node.comments().above);
                nodes.push(node.with_comments(Comments {
                    above: std::mem::take(&mut above),
                    ..Comments::default()
                }));
            }
        }
        if let Some(last) = nodes.last_mut() {
            last.set_comments(Comments { beside: above, ..last.comments().clone() });
        }
        Ok(nodes)
    }

    fn branch(&mut self, task: &Section, scope: &Scope, depth: usize) -> Result<Node, Diagnostic> {
        let class = task.attributes.text("type").unwrap_or_default();
        let listed = if let Some(Variant::List(children)) = task.properties.get("children") {
            &children[..]
        } else {
            &[]
        };
        if class == "BTSubtree" {
            return self.subtree(task, scope, depth);
        }
        if class == "BTNewScope" {
            let inner = scope.inner(
                [plan::of(self.file, task), None],
                &self.output.claim_tree_name("scope"),
                self.output,
            );
            return Ok(self
                .branches(listed, task, &inner, depth + 1)?
                .pop()
                .unwrap_or(Node::new("fail")));
        }
        let children = self.branches(listed, task, scope, depth + 1)?;
        let script = task.properties.get("script").filter(|&script| *script != Variant::Null);
        if script.is_none() && !tasks::is_left_to_the_game(class) {
            let operand =
                task.properties.get("value").and_then(|value| self.parameter(value, scope));
            return Ok(tasks::translate(class, &task.properties, operand, scope, children));
        }
        Ok(self.own_task(task, script.and_then(|script| self.file.outer(script)), scope, children))
    }

    /// Each use of a subtree gets a tree of its own if it has variables of its own.
    fn subtree(&mut self, task: &Section, scope: &Scope, depth: usize) -> Result<Node, Diagnostic> {
        let reference = task.properties.get("subtree").unwrap_or(&Variant::Null);
        let path = self.file.outer(reference);
        let other = path.map(|path| self.project.file(path)).transpose()?.flatten();
        let (file, resource) = match (&other, self.file.inner(reference)) {
            (Some(file), _) => (&**file, main_resource(file)?),
            (None, Some(resource)) => (self.file, resource),
            (None, None) => {
                let what =
                    format!("the subtree `{}`, which was not found,", path.unwrap_or_default());
                return Ok(unsupported(&what, Vec::new()));
            }
        };
        let name = self.output.claim_tree_name(path.map_or("subtree", stem));
        let scope =
            scope.inner([plan::of(file, resource), plan::of(self.file, task)], &name, self.output);
        let tree = Importer { file, project: self.project, output: self.output }.tree(
            &name,
            resource,
            &scope,
            depth + 1,
        )?;
        Ok(self.output.add_subtree(tree))
    }

    /// A scripted task, or one of LimboAI's that acts on the scene.
    fn own_task(
        &mut self,
        task: &Section,
        script: Option<&str>,
        scope: &Scope,
        children: Vec<Node>,
    ) -> Node {
        let class = task.attributes.text("type").unwrap_or_default();
        let name = script.map_or_else(
            || tasks::snake_case(class.trim_start_matches("BT")),
            |script| stem(script).to_owned(),
        );
        let role = match (class, children.len()) {
            _ if script.is_none()
                && task.properties.get("script").is_some_and(|script| *script != Variant::Null) =>
            {
                return unsupported(
                    &format!("a `{class}` whose script is not a file of its own"),
                    children,
                );
            }
            ("BTCondition" | "BTCheckAgentProperty", 0) => NodeRole::Condition,
            ("BTComposite", _) | (_, 2..) => {
                return unsupported(&format!("the scripted composite `{name}`"), children);
            }
            (_, 0) => NodeRole::Action,
            (_, 1) => NodeRole::Decorator,
        };
        let given = task.properties.0.iter().filter(|(name, _)| {
            !NOT_PARAMETERS.contains(&&**name) && !name.starts_with("metadata/")
        });
        let values = given.filter_map(|(name, value)| match value.text() {
            // By LimboAI's convention, such a property names a variable.
            Some(variable) if name.ends_with("_var") && !variable.is_empty() => {
                Some((&**name, scope.key(variable).into()))
            }
            _ => {
                Some((&**name, self.parameter(value, scope).or_else(|| spelled(self.file, value))?))
            }
        });
        self.output
            .task((script.unwrap_or(class), &name), role, values.collect())
            .with_children(children)
    }

    /// A plain value, or what a `BBParam` stands for: its saved value, or a variable as `{name}`.
    fn parameter(&self, value: &Variant, scope: &Scope) -> Option<Value> {
        let Some(param) = self.file.inner(value).map(|param| &param.properties) else {
            return value.plain().cloned();
        };
        if param.integer("value_source", 0) == 1 {
            return Some(format!("{{{}}}", scope.key(param.text("variable")?)).into());
        }
        let class = self.file.inner(value)?.attributes.text("type")?;
        match (param.get("saved_value"), class, param.integer("type", 0)) {
            // Here text in braces would name a key.
            (Some(saved), ..) => saved.plain().filter(|value| reference(value).is_none()).cloned(),
            (None, "BBBool", _) | (None, "BBVariant", 1) => Some(false.into()),
            (None, "BBInt", _) | (None, "BBVariant", 2) => Some(0.into()),
            (None, "BBFloat", _) | (None, "BBVariant", 3) => Some(0.0.into()),
            (None, "BBString" | "BBStringName", _) | (None, "BBVariant", 4 | 21) => Some("".into()),
            _ => None,
        }
    }
}

/// Text for a value that has no type here.
fn spelled(file: &File, value: &Variant) -> Option<Value> {
    let saved = |param: &Section| match param
        .properties
        .get("variable")
        .filter(|_| param.properties.integer("value_source", 0) == 1)
    {
        Some(variable) => Some(Variant::Other(format!("{{{}}}", variable.text()?))),
        None => param
            .properties
            .get("saved_value")
            .filter(|saved| !matches!(saved, Variant::Inner(_) | Variant::List(_)))
            .cloned(),
    };
    match value {
        Variant::Inner(_) => file.spell(&saved(file.inner(value)?)?),
        Variant::List(items) => {
            let item = |item: &Variant| {
                file.inner(item).map_or(Some(item.clone()), saved).unwrap_or(Variant::Null)
            };
            file.spell(&Variant::List(items.iter().map(item).collect()))
        }
        _ => file.spell(value),
    }
}

fn comment(text: &str) -> Vec<String> {
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| format!("// {line}"))
        .collect()
}
