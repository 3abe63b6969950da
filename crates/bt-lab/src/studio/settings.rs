//! Describes the experiment's settings for the page, and changes them without disturbing the rest of the file.

use bt_chromosome::{Library, Node, Source, Template, Tree};
use bt_evolve::Error;
use bt_evolve::fitness::{TREE_SIZE, Term};
use serde::Deserialize;
use serde_json::json;
use toml_edit::{Array, DocumentMut, Item, RawString, Table, TableLike, TomlError, Value};

use super::setup::Setup;
use super::{Project, palette};
use crate::report::fitness;
use crate::support::error;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Change {
    /// Sets a fitness term, or with `None` removes it.
    Term { name: String, term: Option<Term> },
    /// Replaces the whole fitness function with the one that has been learned from the choices.
    Learned,
    /// Sets a key of `[world]`. Text that is not a TOML value is taken as a string.
    World { key: Vec<String>, text: String },
    /// Sets whether evolution may add the nodes with this name.
    Allow { name: String, is_allowed: bool },
}

impl Change {
    /// Returns the new text of the project's experiment.
    pub(super) fn apply(self, project: &Project) -> Result<String, Error> {
        let (setup, text) = (project.setup()?, project.experiment_text());
        let mut file: DocumentMut =
            text.parse().map_err(|cause: TomlError| error(cause.to_string()))?;
        match self {
            Self::Term { name, term } => {
                // A `[fitness]` table replaces the whole default, so the default terms are written out first.
                let defaults = setup.experiment.fitness().terms();
                let defaults = Vec::from_iter(defaults.filter(|_| !file.contains_key("fitness")));
                let fitness = table(&mut file, &["fitness"])?;
                defaults.into_iter().for_each(|(name, term)| set_term(fitness, name, term));
                match term {
                    Some(term) => set_term(fitness, &name, &term),
                    None => remove(fitness, &name),
                }
            }
            Self::Learned => {
                let learned = project.choosing.fitness(&setup.experiment)?;
                let terms = table(&mut file, &["fitness"])?;
                let old = Vec::from_iter(terms.iter().map(|(name, _)| name.to_owned()));
                let is_dropped = |name: &&String| learned.terms().all(|(kept, _)| kept != *name);
                old.iter().filter(is_dropped).for_each(|name| _ = terms.remove(name));
                learned.terms().for_each(|(name, term)| set_term(terms, name, term));
            }
            Self::World { key, text } => {
                let mut path = vec!["world"];
                path.extend(key.iter().map(String::as_str));
                let (last, within) = path.split_last().expect("the path is not empty");
                let value = text.trim().parse().unwrap_or_else(|_| text.trim().into());
                set(table(&mut file, within)?, last, value);
            }
            Self::Allow { name, is_allowed } => {
                let start = project.open_tree();
                set_allowed(table(&mut file, &["library"])?, setup, start, &name, is_allowed)
            }
        }
        Ok(file.to_string())
    }
}

fn table<'a>(file: &'a mut DocumentMut, path: &[&str]) -> Result<&'a mut dyn TableLike, Error> {
    path.iter().try_fold(file.as_table_mut() as &mut dyn TableLike, |outer, key| {
        if !outer.contains_key(key) {
            outer.insert(key, Item::Table(Table::new()));
        }
        let inner = outer.get_mut(key).and_then(Item::as_table_like_mut);
        inner.ok_or_else(|| error(format!("`{key}` is not a table")))
    })
}

/// Sets a key, and keeps the comments around it.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

/// Removes a key. The comments above it may be about other keys, so they move to the next key, or else below the
/// previous one.
fn remove(table: &mut dyn TableLike, key: &str) {
    let names = Vec::from_iter(table.iter().map(|(name, _)| name.to_owned()));
    let Some(at) = names.iter().position(|name| name == key) else { return };
    let text =
        |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let above = text(table.key(key).and_then(|key| key.leaf_decor().prefix()));
    table.remove(key);
    if !above.contains('#') {
        return;
    }
    if let Some(mut next) = names.get(at + 1).and_then(|name| table.key_mut(name)) {
        let prefix = text(next.leaf_decor().prefix());
        next.leaf_decor_mut().set_prefix(above + &prefix);
    } else if let Some(last) =
        names[..at].last().and_then(|name| table.get_mut(name)?.as_value_mut())
    {
        let suffix = text(last.decor().suffix());
        last.decor_mut().set_suffix(format!("{suffix}\n{}", above.trim_end()));
    }
}

fn set_term(terms: &mut dyn TableLike, name: &str, term: &Term) {
    let Some(table) = terms.get_mut(name).and_then(Item::as_table_mut) else {
        return set(terms, name, fitness::value(name, term));
    };
    for (key, value) in fitness::keys(name, term) {
        match value {
            Some(value) => set(table, key, value),
            None => _ = table.remove(key),
        }
    }
}

/// `start` is the tree that evolution would start from.
fn set_allowed(
    table: &mut dyn TableLike,
    setup: &Setup,
    start: Option<&Tree>,
    name: &str,
    is_allowed: bool,
) {
    let list = |key: &str| {
        let all = setup.resolved["library"][key].as_array().into_iter().flatten();
        Vec::from_iter(all.filter_map(|item| Some(item.as_str()?.to_owned())))
    };
    let is_other = |text: &String| {
        let nodes = Node::parse_all(&Source::new("", text)).unwrap_or_default();
        !nodes.iter().any(|node| node.goes_by(name))
    };
    let mut lists = ["exclude", "mapped", "generated"].map(|key| (key, list(key)));
    let [(_, exclude), (_, mapped), (_, generated)] = &mut lists;
    let mut library =
        setup.experiment.description().role().library().clone().with_default_primitives();
    start.iter().for_each(|start| _ = library.adopt(start));
    exclude.retain(|excluded| excluded != name);
    mapped.retain(|text| is_allowed || is_other(text));
    generated.retain(|text| is_allowed || is_other(text));
    if !is_allowed {
        exclude.push(name.to_owned());
    } else if !allows(&library, name) {
        mapped.extend(palette::first_form(&library, name).as_ref().map(Node::to_string));
    }
    for (key, texts) in lists.into_iter().filter(|(key, texts)| *texts != list(key)) {
        set(table, key, Array::from_iter(texts).into());
    }
}

fn allows(library: &Library, name: &str) -> bool {
    let generated = library.generated().iter().map(Template::node);
    library.mapped().iter().chain(generated).any(|node| node.goes_by(name))
}

/// Describes the settings, if the project has a valid experiment.
pub(super) fn view(project: &Project) -> Option<serde_json::Value> {
    let (game, setup) = (project.game?, project.setup().ok()?);
    let mut experiment = setup.experiment.clone();
    project.open_tree().into_iter().for_each(|start| experiment.set_start(start.clone()));
    let (role, primitives) =
        (experiment.description().role(), experiment.primitive_set().unwrap_or_default());
    let nodes = palette::signatures(role.library())
        .filter(|node| palette::first_form(role.library(), node.name()).is_some());
    let nodes = nodes.map(|node| json!({ "name": node.name(), "about": node.about(), "is_allowed": allows(&primitives, node.name()) }));
    let file = project.experiment_text().parse::<DocumentMut>().unwrap_or_default();
    // The comment beside a term says what it counts.
    let about = |name: &str| {
        let beside = file.get("fitness")?.get(name)?.as_value()?.decor().suffix()?.as_str()?;
        Some(beside.lines().next()?.trim().strip_prefix('#')?.trim())
    };
    let terms = (experiment.fitness().terms())
        .map(|(name, term)| json!({ "name": name, "term": term, "about": about(name) }));
    let kdl_files = project.other_files.iter().filter(|file| file.ends_with(".kdl"));
    let rules = list_rules(&setup.resolved["world"], file.get("world"), Vec::new());
    // These are changed in the text, if at all.
    let is_hidden = |(key, _, is_given): &Rule| {
        setup.log.is_some() && (["command", "folder"].contains(&key[0]) || !is_given)
    };
    let rules = rules.into_iter().filter(|rule| !is_hidden(rule)).map(|(key, text, is_given)| {
        let mut choices = (game.choices)(&key.join("."));
        if !choices.is_empty() {
            choices.extend(kdl_files.clone().cloned());
        }
        json!({ "key": key, "text": text, "is_given": is_given, "choices": choices })
    });
    let evolution = experiment.evolution();
    Some(json!({
        "role": role.name(),
        "terms": Vec::from_iter(terms),
        "measures": Vec::from_iter(role.measures().names().chain([TREE_SIZE])),
        "rules": Vec::from_iter(rules),
        "nodes": Vec::from_iter(nodes),
        "preset": evolution.preset(),
        "has_axes": !evolution.axes.is_empty(),
        "objectives": experiment.objectives(),
        "is_stepped": experiment.description().stepper().is_some(),
        "controls": experiment.description().controls(),
        "can_teach": experiment.description().query().is_some(),
    }))
}

/// A key of `[world]`, its value as text, and whether the file sets it.
type Rule<'a> = (Vec<&'a str>, String, bool);

/// Lists the rules at and below `key`. A path is listed as the file writes it.
fn list_rules<'a>(resolved: &'a Item, given: Option<&Item>, key: Vec<&'a str>) -> Vec<Rule<'a>> {
    let Some(table) = resolved.as_table_like() else {
        let item = given.unwrap_or(resolved);
        let bare = item.as_value().map(|value| value.clone().decorated("", "").to_string());
        let text = item.as_str().map(str::to_owned).or(bare);
        return Vec::from_iter(text.map(|text| (key, text, given.is_some())));
    };
    Vec::from_iter(table.iter().flat_map(|(name, item)| {
        list_rules(item, given.and_then(|table| table.get(name)), [&key[..], &[name]].concat())
    }))
}
