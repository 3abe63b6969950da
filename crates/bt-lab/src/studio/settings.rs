//! Describes the experiment's settings for the page, and changes them without disturbing the rest of the file.

use bt_chromosome::{Library, Node, Source, Template};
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
    /// Sets a key of `[world]`. Text that is neither a TOML value nor a number is taken as a string, and no text removes the key.
    World { key: Vec<String>, text: String },
    /// Sets whether evolution may add the nodes with this name. `weight` is the one that they had before they were forbidden.
    Allow { name: String, is_allowed: bool, weight: Option<f64> },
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
                let (text, table) = (text.trim(), table(&mut file, within)?);
                let number = text
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .map(fitness::number);
                match text.parse().ok().or(number) {
                    _ if text.is_empty() => remove(table, last),
                    value => set(table, last, value.unwrap_or(text.into())),
                }
            }
            Self::Allow { name, is_allowed, weight } => {
                let library = table(&mut file, &["library"])?;
                if is_allowed {
                    allow(library, project, &name, weight)?
                } else {
                    forbid(library, setup, &name)?
                }
            }
        }
        Ok(file.to_string())
    }
}

fn table<'a>(file: &'a mut DocumentMut, path: &[&str]) -> Result<&'a mut dyn TableLike, Error> {
    let is_inner = std::iter::once(false).chain(std::iter::repeat(true));
    path.iter()
        .zip(is_inner)
        .try_fold(file.as_table_mut() as &mut dyn TableLike, |outer, (key, is_inner)| {
            inner(outer, key, is_inner)
        })
}

/// Finds or makes a table. Within another, a new one is `dotted`: a heading would take over the comments that follow.
fn inner<'a>(
    outer: &'a mut dyn TableLike,
    key: &str,
    dotted: bool,
) -> Result<&'a mut dyn TableLike, Error> {
    if !outer.contains_key(key) {
        let mut new = Table::new();
        new.set_dotted(dotted);
        outer.insert(key, Item::Table(new));
    }
    outer
        .get_mut(key)
        .and_then(Item::as_table_like_mut)
        .ok_or_else(|| error(format!("`{key}` is not a table")))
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

/// One of the lists of `[library]`.
fn listed(setup: &Setup, key: &str) -> Vec<String> {
    let all = setup.resolved["library"][key].as_array().into_iter().flatten();
    all.filter_map(|item| Some(item.as_str()?.to_owned())).collect()
}

fn weight_of(setup: &Setup, name: &str) -> Option<f64> {
    setup.resolved["library"].get("weights")?.get(name)?.as_float()
}

/// Excludes a node. If the experiment has forms or weights of its own for it, those stay, and a weight of 0 forbids it.
fn forbid(library: &mut dyn TableLike, setup: &Setup, name: &str) -> Result<(), Error> {
    let weighted = setup.resolved["library"].get("weights").and_then(Item::as_table_like);
    let weighted = weighted.into_iter().flat_map(|all| all.iter().map(|(text, _)| text.to_owned()));
    let mut texts =
        [listed(setup, "mapped"), listed(setup, "generated")].concat().into_iter().chain(weighted);
    let is_own = |text: String| {
        Node::parse_all(&Source::new("", &text))
            .unwrap_or_default()
            .iter()
            .any(|node| node.goes_by(name))
    };
    if texts.any(is_own) {
        set(inner(library, "weights", true)?, name, 0.into());
    } else {
        let excluded = listed(setup, "exclude").into_iter().chain([name.to_owned()]);
        set(library, "exclude", Array::from_iter(excluded).into());
    }
    Ok(())
}

/// Takes back what has forbidden a node, and adds a form of it if it has none.
fn allow(
    library: &mut dyn TableLike,
    project: &Project,
    name: &str,
    weight: Option<f64>,
) -> Result<(), Error> {
    let setup = project.setup()?;
    if weight_of(setup, name) == Some(0.0) {
        let weights = inner(library, "weights", true)?;
        match weight {
            Some(weight) => set(weights, name, fitness::number(weight)),
            None => remove(weights, name),
        }
        return Ok(());
    }
    let mut excluded = listed(setup, "exclude");
    if excluded.extract_if(.., |excluded| excluded == name).count() > 0 {
        set(library, "exclude", Array::from_iter(excluded).into());
    }
    let mut offered =
        setup.experiment.description().role().library().clone().with_default_primitives();
    project.open_tree().iter().for_each(|start| _ = offered.adopt(start));
    if !allows(&offered, name) {
        let form = palette::first_form(&offered, name).as_ref().map(Node::to_string);
        set(
            library,
            "mapped",
            Array::from_iter(listed(setup, "mapped").into_iter().chain(form)).into(),
        );
    }
    Ok(())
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
    let nodes = nodes.map(|node| {
        let (name, weight) = (node.name(), weight_of(setup, node.name()));
        json!({ "name": name, "about": node.about(), "weight": weight, "is_allowed": allows(&primitives, name) && weight != Some(0.0) })
    });
    let file = project.experiment_text().parse::<DocumentMut>().unwrap_or_default();
    // The comment beside a term says what it counts.
    let about = |name: &str| {
        let beside = file.get("fitness")?.get(name)?.as_value()?.decor().suffix()?.as_str()?;
        Some(beside.lines().next()?.trim().strip_prefix('#')?.trim())
    };
    let terms = (experiment.fitness().terms())
        .map(|(name, term)| json!({ "name": name, "term": term, "about": about(name) }));
    let mut rules = list_rules(&setup.resolved["world"], file.get("world"), Vec::new());
    let default = project.default_experiment();
    let optional = optional_keys(&default)
        .filter(|key| setup.log.is_none() && setup.resolved["world"].get(key).is_none());
    rules.extend(optional.map(|key| (vec![key], String::new(), false)));
    // These are changed in the text, if at all.
    let is_hidden = |(key, _, is_given): &Rule| {
        setup.log.is_some() && (["command", "folder"].contains(&key[0]) || !is_given)
    };
    let rules = rules.into_iter().filter(|rule| !is_hidden(rule)).map(|(key, text, is_given)| {
        let mut choices = (game.choices)(&key.join("."));
        if !choices.is_empty() {
            choices.extend(project.catalog.others().cloned());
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

/// The keys of `[world]` that an experiment has only as comments. Those without a default appear nowhere else.
fn optional_keys(experiment: &str) -> impl Iterator<Item = &str> {
    let lines = experiment.lines().skip_while(|line| line.trim() != "[world]").skip(1);
    let keys = lines
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.strip_prefix("# ")?.split_once(" = "));
    keys.map(|(key, _)| key).filter(|key| key.chars().all(|c| c.is_alphanumeric() || c == '_'))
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
