//! Reads what a script says about itself: its methods, variables, constants and doc comments.

use std::collections::BTreeMap;

use godot::classes::Script;
use godot::prelude::*;

use crate::values::Kind;

/// An argument, a result or a variable, as Godot describes it.
pub(super) struct Typed {
    pub name: String,
    pub kind: VariantType,
    /// The class or the enum, such as `Bt.Status`.
    pub class: String,
    /// The limits of an `@export_range`.
    pub exported_range: Vec<Variant>,
}

pub(super) struct Method {
    pub name: String,
    pub arguments: Vec<Typed>,
    /// Those of the last arguments.
    pub defaults: Vec<Variant>,
    pub result: Typed,
}

/// A script together with those that it extends. What it declares itself comes first.
pub(super) struct Reflection {
    pub methods: BTreeMap<String, Method>,
    pub variables: Vec<Typed>,
    constants: BTreeMap<String, Variant>,
    /// It is empty in an exported game.
    source: String,
}

fn field(entry: &AnyDictionary, name: &str) -> Variant {
    entry.get(name).unwrap_or_default()
}

/// The items of any kind of array.
pub(super) fn items(list: &Variant) -> Option<Vec<Variant>> {
    let packed = || {
        Some(
            list.try_to::<PackedStringArray>()
                .ok()?
                .as_slice()
                .iter()
                .map(GString::to_variant)
                .collect(),
        )
    };
    list.try_to::<AnyArray>().ok().map(|list| list.iter_shared().collect()).or_else(packed)
}

fn typed(entry: &AnyDictionary) -> Typed {
    let number = |name| field(entry, name).try_to::<i32>().unwrap_or(0);
    let hint = Some(field(entry, "hint_string").to_string())
        .filter(|_| number("hint") == 1)
        .unwrap_or_default();
    Typed {
        name: field(entry, "name").to_string(),
        kind: VariantType::from_ord(number("type")),
        class: field(entry, "class_name").to_string(),
        exported_range: hint
            .split(',')
            .take(2)
            .filter_map(|limit| Some(limit.trim().parse::<f64>().ok()?.to_variant()))
            .collect(),
    }
}

fn method(entry: &AnyDictionary) -> Method {
    let list = |name| items(&field(entry, name)).unwrap_or_default();
    let described = |value: &Variant| typed(&value.to());
    Method {
        name: field(entry, "name").to_string(),
        arguments: list("args").iter().map(described).collect(),
        defaults: list("default_args"),
        result: described(&field(entry, "return")),
    }
}

impl Reflection {
    pub(super) fn new(script: Option<Gd<Script>>) -> Self {
        let (methods, variables, constants, source) = Default::default();
        let mut all = Self { methods, variables, constants, source };
        for script in std::iter::successors(script, |script| script.get_base_script()) {
            for method in script.get_script_method_list().iter_shared().map(|entry| method(&entry))
            {
                all.methods.entry(method.name.clone()).or_insert(method);
            }
            for (name, value) in script.get_script_constant_map().iter_shared() {
                all.constants.entry(name.to_string()).or_insert(value);
            }
            all.variables
                .extend(script.get_script_property_list().iter_shared().map(|entry| typed(&entry)));
            all.source += &format!("\n{}", script.get_source_code());
        }
        all
    }

    /// The constants whose names start so. GDScript lets no script repeat a constant of the one that it extends.
    pub(super) fn constants(&self, start: &str) -> impl Iterator<Item = &Variant> {
        self.constants
            .iter()
            .filter(move |(name, _)| name.starts_with(start))
            .map(|(_, value)| value)
    }

    /// An enum of another script counts as a plain integer.
    pub(super) fn kind(&self, typed: &Typed) -> Option<Kind> {
        let members = typed
            .class
            .rsplit_once('.')
            .and_then(|(_, name)| self.constants.get(name)?.try_to().ok());
        members.as_ref().map(Kind::of_enum).or(Kind::of(typed.kind))
    }

    /// The first line of a method's doc comment.
    pub(super) fn about(&self, method: &str) -> &str {
        let above =
            self.source.split_once(&format!("\nfunc {method}(")).map_or("", |(above, _)| above);
        let comment = above.lines().rev().map_while(|line| line.strip_prefix("##"));
        comment.last().unwrap_or_default().trim().trim_end_matches('.')
    }
}
