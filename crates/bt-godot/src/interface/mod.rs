//! The node library that an actor's script gives, and the binding of trees to it.

mod script;

use std::collections::BTreeMap;

use bt_chromosome::{
    Diagnostic, Key, Library, Node, NodeRole, Param, Signature, Source, compile_to_bytes,
};
use bt_runtime::Tree;
use bt_runtime::blackboard::{BoundKey, Scope, Slot};
use bt_runtime::file::{BindError, Named};
use godot::classes::Script;
use godot::obj::Gd;
use godot::prelude::{AnyDictionary, StringName, Variant, VariantType};

use crate::blackboard::Shape;
use crate::call::MAX_ARGUMENTS;
use crate::leaves::{Hook, Leaf};
use crate::values::Kind;
use script::{Method, Reflection, items};

/// The type that an action returns.
const STATUS: &str = "Bt.Status";

/// Where a key's value is kept.
pub(crate) struct Place {
    pub name: StringName,
    pub kind: Kind,
    /// Otherwise it is an entry of the player's blackboard.
    pub is_variable: bool,
}

struct Callee {
    role: NodeRole,
    /// Each with the default that the script gives it.
    params: Vec<(String, Kind, Option<Variant>)>,
    enter: Option<Hook>,
    exit: Option<Hook>,
}

/// All that trees can use of one script and one blackboard.
#[derive(Default)]
pub(crate) struct Interface {
    pub library: Library,
    /// In the order of the library's keys.
    pub places: Vec<Place>,
    callees: BTreeMap<String, Callee>,
    /// Why each other method is no node.
    others: BTreeMap<String, String>,
}

/// The constants with which a script says more than its signatures can.
struct Settings {
    /// Each entry is removed when it is used.
    ranges: BTreeMap<String, Vec<Variant>>,
    keys: Vec<String>,
    services: Vec<String>,
    hidden: Vec<String>,
}

impl Settings {
    fn of(script: &Reflection) -> Result<Self, Diagnostic> {
        let misfit = |name: &str, kind| Diagnostic::error(format!("`{name}` must be {kind}"));
        let names = |constant| {
            let lists: Option<Vec<_>> = script.constants(constant).map(items).collect();
            let names =
                lists.map(|lists| Vec::from_iter(lists.concat().iter().map(Variant::to_string)));
            names.ok_or(misfit(constant, "an array of names"))
        };
        let entries = |ranges: &Variant| -> Option<Vec<_>> {
            let entries = ranges.try_to::<AnyDictionary>().ok()?;
            entries
                .iter_shared()
                .map(|(name, limits)| Some((name.to_string(), items(&limits)?)))
                .collect()
        };
        let ranges: Option<Vec<_>> = script.constants("BT_RANGES").map(entries).collect();
        let settings = Self {
            ranges: ranges
                .ok_or(misfit("BT_RANGES", "a dictionary of arrays"))?
                .into_iter()
                .flatten()
                .collect(),
            keys: names("BT_KEYS")?,
            services: names("BT_SERVICES")?,
            hidden: names("BT_HIDDEN")?,
        };
        match settings
            .services
            .iter()
            .chain(&settings.hidden)
            .find(|name| !script.methods.contains_key(*name))
        {
            Some(name) => {
                Err(Diagnostic::unknown("method", name, script.methods.keys().map(String::as_str)))
            }
            None => Ok(settings),
        }
    }

    fn limited(&mut self, name: &str, kind: Kind) -> Result<Kind, Diagnostic> {
        let Some(limits) = self.ranges.remove(name) else { return Ok(kind) };
        kind.limited(&limits).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` in `BT_RANGES` must be [lowest, highest] for a number, or the words for a string"))
        })
    }
}

impl Interface {
    pub(crate) fn new(script: Option<Gd<Script>>, blackboard: &Shape) -> Result<Self, Diagnostic> {
        let (script, mut interface) = (Reflection::new(script), Self::default());
        let mut settings = Settings::of(&script)?;
        interface.declare_keys(&script, blackboard, &mut settings)?;
        for method in script.methods.values() {
            if let Some(reason) = interface.declare_node(&script, method, &mut settings)? {
                interface.others.insert(method.name.clone(), reason);
            }
        }
        if let Some(name) = settings.ranges.keys().next() {
            let help = "name a key, or a parameter as in \"chase.speed\"";
            return Err(Diagnostic::error(format!(
                "`{name}` in `BT_RANGES` is no key and no parameter of a node"
            ))
            .with_help(help));
        }
        let primitives =
            Vec::from_iter(script.constants("BT_PRIMITIVES").map(Variant::to_string)).join("\n");
        interface.library = interface
            .library
            .with_entries(&Node::parse_all(&Source::new("BT_PRIMITIVES", &primitives))?)?;
        Ok(interface)
    }

    fn declare_keys(
        &mut self,
        script: &Reflection,
        blackboard: &Shape,
        settings: &mut Settings,
    ) -> Result<(), Diagnostic> {
        for name in std::mem::take(&mut settings.keys) {
            let unknown = || {
                Diagnostic::unknown(
                    "variable",
                    &name,
                    script.variables.iter().map(|known| &*known.name),
                )
            };
            let variable =
                script.variables.iter().find(|known| known.name == name).ok_or_else(unknown)?;
            let kind = script
                .kind(variable)
                .map(|kind| kind.clone().limited(&variable.exported_range).unwrap_or(kind));
            let kind = kind
                .map(|kind| settings.limited(&name, kind))
                .transpose()?
                .filter(|kind| kind.key_type().is_some());
            let help = "give it the type bool, int, float, an enum, a vector or a class, or list a string's words in `BT_RANGES`";
            let kind = kind.ok_or_else(|| {
                Diagnostic::error(format!("the variable `{name}` cannot be a key")).with_help(help)
            })?;
            self.declare_key(&name, kind, true)?;
        }
        // A script may keep other things there too.
        for (name, kind) in
            blackboard.iter().filter_map(|(name, kind)| Some((name, Kind::of(*kind)?)))
        {
            self.declare_key(name, settings.limited(name, kind)?, false)?;
        }
        Ok(())
    }

    fn declare_key(&mut self, name: &str, kind: Kind, is_variable: bool) -> Result<(), Diagnostic> {
        let Some(key) = kind.key_type().map(|typed| Key::new(name).with_type(typed)) else {
            return Ok(());
        };
        self.places.push(Place { name: name.into(), kind, is_variable });
        self.library.declare_key(if is_variable { key.sensed() } else { key })
    }

    /// Returns the reason if the method is no node.
    fn declare_node(
        &mut self,
        script: &Reflection,
        method: &Method,
        settings: &mut Settings,
    ) -> Result<Option<String>, Diagnostic> {
        let name = &method.name;
        let role = match method.result.kind {
            _ if settings.hidden.contains(name) => {
                return Ok(Some("is listed in `BT_HIDDEN`".into()));
            }
            _ if name.starts_with(['_', '@']) => return Ok(Some("is private".into())),
            _ if settings.services.contains(name) => NodeRole::Service,
            _ if method.result.class == STATUS => NodeRole::Action,
            VariantType::BOOL => NodeRole::Condition,
            _ => return Ok(Some(format!("is declared neither `-> bool` nor `-> {STATUS}`"))),
        };
        let (mut signature, mut params) =
            (Signature::new(role, name).with_about(script.about(name)), Vec::new());
        let required = method.arguments.len() - method.defaults.len();
        for (place, argument) in method.arguments.iter().enumerate() {
            let label = argument.name.trim_start_matches('_');
            let kind = script.kind(argument).filter(|_| place < MAX_ARGUMENTS);
            let kind =
                kind.map(|kind| settings.limited(&format!("{name}.{label}"), kind)).transpose()?;
            let Some((range, kind)) = kind.and_then(|kind| Some((kind.range()?, kind))) else {
                if place < required {
                    return Ok(Some(format!(
                        "has the parameter `{label}`, which is no bool, int, float, string or enum"
                    )));
                }
                break;
            };
            let default = place
                .checked_sub(required)
                .map(|index| &method.defaults[index])
                .filter(|default| !default.is_nil());
            let param = Param::new(label, range).positional();
            signature = signature.with_param(
                default
                    .and_then(|value| kind.default(value))
                    .into_iter()
                    .fold(param, Param::with_default),
            );
            params.push((label.to_owned(), kind, default.cloned()));
        }
        if let Err(error) = self.library.declare(signature) {
            return Err(
                error.with_help(format!("mend the method `{name}`, or list it in `BT_HIDDEN`"))
            );
        }
        let own_types =
            Vec::from_iter(method.arguments[..params.len()].iter().map(|argument| argument.kind));
        let enter = hook(
            script,
            &format!("{name}_enter"),
            &own_types,
            &format!("the parameters of `{name}`"),
        )?;
        let exit = hook(script, &format!("{name}_exit"), &[VariantType::INT], "`reason: Bt.Exit`")?;
        self.callees.insert(name.clone(), Callee { role, params, enter, exit });
        Ok(None)
    }

    /// Checks a tree against the library, and compiles it.
    pub(crate) fn compile(&self, tree: &bt_chromosome::Tree) -> Result<Tree<Leaf>, String> {
        let bytes = compile_to_bytes(tree, &self.library).map_err(|errors| {
            let names = std::collections::BTreeSet::from_iter(
                tree.walk().map(|visit| visit.node.subject()),
            );
            let reasons = names.into_iter().filter_map(|name| {
                Some(format!(
                    "the method `{name}` is no node, because it {}\n",
                    self.others.get(name)?
                ))
            });
            String::from_iter(reasons) + errors.to_string().trim_end()
        })?;
        self.load(&bytes)
    }

    /// Loads a compiled file.
    pub(crate) fn load(&self, bytes: &[u8]) -> Result<Tree<Leaf>, String> {
        Tree::from_bytes_with_keys(bytes, |node| self.bind(node), |key| self.find(key))
            .map_err(|error| error.to_string())
    }

    fn bind(&self, node: &Named) -> Result<Leaf, BindError> {
        let callee = self
            .callees
            .get(node.name())
            .filter(|callee| callee.role == node.role().into())
            .ok_or(BindError::Unknown)?;
        let arguments = callee.params.iter().map(|(name, kind, default)| {
            let given = node.values().find(|(known, _)| known == name);
            let argument = given.map_or(default.clone(), |(_, value)| kind.argument(value));
            argument.ok_or_else(|| {
                BindError::Unfit(format!("`{name}` has no value that fits the method"))
            })
        });
        let arguments = arguments.collect::<Result<_, _>>()?;
        Ok(Leaf {
            method: node.name().into(),
            arguments,
            enter: callee.enter.clone(),
            exit: callee.exit.clone(),
        })
    }

    fn find(&self, key: &BoundKey) -> Result<Slot, BindError> {
        let (index, own) = (0..)
            .zip(self.library.keys())
            .find(|(_, own)| own.name() == key.name())
            .ok_or(BindError::Unknown)?;
        let own = self.library.bind_key(own);
        if own.kind() != key.kind() || own.words() != key.words() {
            return Err(BindError::Unfit("the key has another type in the script".into()));
        }
        Ok(Slot::new(Scope::Agent, index))
    }
}

/// Finds a method that goes with an action. It must take nothing, or arguments of these types.
fn hook(
    script: &Reflection,
    name: &str,
    types: &[VariantType],
    wanted: &str,
) -> Result<Option<Hook>, Diagnostic> {
    let Some(Method { arguments, .. }) = script.methods.get(name) else { return Ok(None) };
    let fits = |(argument, &kind): (&script::Typed, &VariantType)| {
        [kind, VariantType::NIL].contains(&argument.kind)
    };
    if !arguments.is_empty()
        && (arguments.len() != types.len() || !arguments.iter().zip(types).all(fits))
    {
        return Err(Diagnostic::error(format!(
            "the method `{name}` must take nothing, or {wanted}"
        )));
    }
    Ok(Some(Hook { method: name.into(), takes_arguments: !arguments.is_empty() }))
}
