//! Builds a scene's nodes as Godot does: with its instances, the scene that it inherits from, and its overrides of both.

use super::output::Output;
use super::project::Project;
use super::text::{Fields, File, Section, Variant};
use crate::{Diagnostic, Location};

pub(super) struct SceneNode {
    pub name: String,
    /// A value that refers to a file is that file's path here.
    pub properties: Fields,
    /// The scene that it is an instance of, and whether that was not found.
    pub scene: Option<String>,
    pub is_missing: bool,
    pub children: Vec<SceneNode>,
    pub location: Location,
}

impl SceneNode {
    pub(super) fn script(&self) -> Option<&str> {
        self.properties.text("script")
    }

    fn find(&mut self, path: &str) -> Option<&mut Self> {
        let mut names = path.split('/').filter(|&name| name != ".");
        names
            .try_fold(self, |node, name| node.children.iter_mut().rfind(|child| child.name == name))
    }

    fn take_properties(&mut self, section: &Section, file: &File) {
        for (name, value) in &section.properties.0 {
            let path = file.outer(value).map(|path| Variant::Plain(path.into()));
            self.properties.0.push((name.clone(), path.unwrap_or_else(|| value.clone())));
        }
    }
}

pub(super) fn build(
    file: &File,
    project: &mut Project<'_>,
    output: &mut Output,
    depth: usize,
) -> Result<SceneNode, Diagnostic> {
    let mut sections = file.sections.iter().filter(|section| section.kind == "node");
    let first = sections.next().ok_or_else(|| file.sections[0].error("the scene has no node"))?;
    let mut root = create(first, file, project, output, depth)?;
    for section in sections {
        let (path, name) =
            (section.attributes.text("parent").unwrap_or("."), section.attributes.text("name"));
        // The parent is not there if it is part of a scene that was not found.
        let Some(parent) = root.find(path) else { continue };
        if section.attributes.get("type").or(section.attributes.get("instance")).is_none() {
            name.and_then(|name| parent.find(name))
                .into_iter()
                .for_each(|node| node.take_properties(section, file));
            continue;
        }
        let index = section.attributes.text("index").and_then(|index| index.parse().ok());
        let node = create(section, file, project, output, depth + path.split('/').count())?;
        parent.children.insert(index.unwrap_or(usize::MAX).min(parent.children.len()), node);
    }
    Ok(root)
}

fn create(
    section: &Section,
    file: &File,
    project: &mut Project<'_>,
    output: &mut Output,
    depth: usize,
) -> Result<SceneNode, Diagnostic> {
    output.count_node(depth, section.properties.0.len(), &section.location)?;
    let scene = section.attributes.get("instance").and_then(|instance| file.outer(instance));
    let found = scene.map(|path| project.file(path)).transpose()?.flatten();
    let base = found.map(|base| build(&base, project, output, depth + 1)).transpose()?;
    let missing = base
        .as_ref()
        .map_or(scene, |base| base.scene.as_deref().filter(|_| base.is_missing))
        .map(str::to_owned);
    let (is_missing, scene) = (missing.is_some(), missing.or(scene.map(str::to_owned)));
    let (properties, children) =
        base.map(|base| (base.properties, base.children)).unwrap_or_default();
    let name = section.attributes.text("name").unwrap_or_default().to_owned();
    let mut node = SceneNode {
        name,
        properties,
        scene,
        is_missing,
        children,
        location: section.location.clone(),
    };
    node.take_properties(section, file);
    Ok(node)
}
