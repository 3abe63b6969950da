//! A player's blackboard: any dictionary of a script, typed or not, which other players may share.

use std::collections::BTreeMap;

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

/// The name and the type of each entry.
pub(crate) type Shape = Vec<(String, VariantType)>;

#[derive(Clone, Debug)]
pub(crate) struct Blackboard(AnyDictionary);

impl Blackboard {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        godot::global::is_same(&self.to_variant(), &other.to_variant())
    }

    pub(crate) fn copy(&self) -> Self {
        Self(self.0.duplicate_deep())
    }

    pub(crate) fn get(&self, name: &StringName) -> Option<Variant> {
        self.0.get(name)
    }

    /// The error is worded to follow the entry's name.
    pub(crate) fn set(&self, name: &Variant, value: &Variant) -> Result<(), String> {
        let is_done = !self.0.is_read_only()
            && self.to_variant().call("set", &[name.clone(), value.clone()]).booleanize();
        if is_done {
            Ok(())
        } else {
            Err(format!(
                "cannot store {value}, because the blackboard is read-only or has another type"
            ))
        }
    }

    /// An entry that is `null` has the type that it is `known` to have had, or else holds an object.
    pub(crate) fn shape(&self, known: &BTreeMap<String, VariantType>) -> Shape {
        let typed = |(name, value): (Variant, Variant)| {
            let earlier = known.get(&name.to_string()).copied().unwrap_or(VariantType::OBJECT);
            (name.to_string(), if value.is_nil() { earlier } else { value.get_type() })
        };
        self.0.iter_shared().map(typed).collect()
    }

    /// Fails if an entry of a saved copy has lost its type, as a vector does in JSON.
    pub(crate) fn check_copy(&self, copy: &Self) -> Result<(), String> {
        let has_changed = |(name, saved): &(Variant, Variant)| {
            self.0.get(name).is_some_and(|own| {
                !own.is_nil() && !saved.is_nil() && own.get_type() != saved.get_type()
            })
        };
        match copy.0.iter_shared().find(has_changed) {
            Some((name, _)) => Err(format!(
                "the entry `{name}` has another type; store the state with `var_to_str` or `store_var`"
            )),
            None => Ok(()),
        }
    }

    /// Takes the entries of a copy in the place of its own.
    pub(crate) fn restore(&mut self, copy: &Self) -> Result<(), String> {
        if !self.0.is_read_only() {
            self.0.clear();
            copy.copy().0.iter_shared().try_for_each(|(name, value)| {
                self.set(&name, &value).map_err(|cause| format!("`{name}` {cause}"))
            })?;
        }
        Ok(())
    }
}

impl Default for Blackboard {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

impl GodotConvert for Blackboard {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Blackboard {
    type Pass = godot::meta::conv::ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone()
    }
}

impl FromGodot for Blackboard {
    fn try_from_godot(entries: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(entries))
    }
}

impl SimpleVar for Blackboard {}

impl Export for Blackboard {}
