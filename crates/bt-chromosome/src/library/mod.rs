//! The nodes that a game offers, and those of them that evolution may add.

mod key;
mod offers;
mod param;
mod signature;
mod stored;
mod template;
mod text;

use std::collections::{BTreeMap, HashSet};

pub use key::{Key, KeyType};
pub use param::{Param, Range};
pub use signature::{Access, NodeRole, Signature};
pub use template::Template;

use crate::link::SUBTREE;
use crate::{Builtin, Diagnostic, Node, Tree};
use bt_files::look_up;

/// Keys and mapped nodes are found by linear search, so their number is limited.
const MAX_ENTRIES: usize = 4096;

fn check_room(count: usize, what: &str) -> Result<(), Diagnostic> {
    if count >= MAX_ENTRIES {
        return Err(Diagnostic::error(format!("a library has at most {MAX_ENTRIES} {what}")));
    }
    Ok(())
}

/// Refuses a KDL file with too many entries [before it is parsed](crate::limits::Admit).
pub(crate) fn count_entries() -> impl FnMut(&str, usize) -> Result<(), Diagnostic> {
    let (mut keys, mut mapped, mut is_in_mapped) = (0, 0, false);
    move |name, depth| {
        is_in_mapped = if depth == 0 { name == "mapped" } else { is_in_mapped };
        let (count, what) = match (name, depth) {
            ("key", 0) => (&mut keys, "keys"),
            (_, 1) if is_in_mapped => (&mut mapped, "mapped nodes"),
            _ => return Ok(()),
        };
        *count += 1;
        check_room(*count - 1, what)
    }
}

/// The nodes that a game has, and the primitive set that evolution may draw from.
///
/// [Keys](Key) and [signatures](Signature) say which trees are valid. [Built-in nodes](Builtin) need no
/// declaring. *Mapped* nodes, which are fixed, and *generated* [templates](Template) say what evolution may add
/// to a tree. Each entry is checked as it is added, so a library is always consistent. It parses from KDL
/// and displays as KDL.
///
/// ```
/// use bt_chromosome::Library;
///
/// let library: Library = "action jump { float height min=0 max=3 }; mapped { jump height=1 }".parse()?;
/// assert!(library.validate(&"sequence { jump height=2; wait 1 }".parse()?).is_ok());
/// assert!(library.validate(&"jump height=9".parse()?).is_err());
/// # Ok::<(), bt_chromosome::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "stored::Stored", into = "stored::Stored")]
pub struct Library {
    keys: Vec<Key>,
    signatures: BTreeMap<String, Signature>,
    mapped: Vec<Node>,
    generated: Vec<Template>,
}

impl Library {
    /// Creates a library of only the built-in nodes, with nothing for evolution to add.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares a blackboard key.
    pub fn declare_key(&mut self, key: Key) -> Result<(), Diagnostic> {
        if self.key(key.name()).is_some() {
            return Err(Diagnostic::error(format!("the key `{}` is declared twice", key.name())));
        }
        key.check()?;
        check_room(self.keys.len(), "keys")?;
        self.keys.push(key);
        Ok(())
    }

    /// Declares one of the game's nodes. The keys that it uses must be declared first.
    pub fn declare(&mut self, signature: Signature) -> Result<(), Diagnostic> {
        let name = signature.name();
        if Builtin::named(name).is_some_and(|builtin| !builtin.rules.is_replaceable)
            || name == SUBTREE
        {
            return Err(Diagnostic::error(format!("`{name}` is the name of a built-in node")));
        }
        if self.signatures.contains_key(name) {
            return Err(Diagnostic::error(format!("the node `{name}` is declared twice")));
        }
        let callers = Builtin::caller_of(signature.role())
            .map_or(&[][..], |caller| caller.signature().params());
        let mut taken: HashSet<&str> = callers.iter().map(Param::name).collect();
        for param in signature.params() {
            param.check(name)?;
            if !taken.insert(param.name()) {
                let message = format!("`{name}` already has a property `{}`", param.name());
                return Err(Diagnostic::error(message));
            }
            if let Range::Key(keys) = param.range() {
                keys.iter().try_for_each(|key| self.check_key(key))?;
            }
        }
        for (_, key) in &signature.keys {
            let is_param = |p: &Param| p.name() == key && matches!(p.range(), Range::Key(_));
            if !signature.params().iter().any(is_param) {
                self.check_key(key)?;
            }
        }
        self.signatures.insert(name.to_owned(), signature);
        Ok(())
    }

    fn check_key(&self, name: &str) -> Result<(), Diagnostic> {
        let unknown = || Diagnostic::unknown("key", name, self.keys.iter().map(Key::name));
        self.key(name).map(drop).ok_or_else(unknown)
    }

    /// Lets evolution add a node as it is. It must have no children.
    pub fn add_mapped(&mut self, node: Node) -> Result<(), Diagnostic> {
        if !node.children().is_empty() {
            return Err(node.error("a mapped node is written without children"));
        }
        self.check_head(&node)?;
        if !self.mapped.contains(&node) {
            check_room(self.mapped.len(), "mapped nodes")?;
            self.mapped.push(node.head());
        }
        Ok(())
    }

    /// Lets evolution add nodes made from a template, and perturb them. A template for `compare` or `set` draws the
    /// values that it leaves open from its key's range.
    pub fn add_generated(&mut self, template: Template) -> Result<(), Diagnostic> {
        let template = self.with_key_ranges(template);
        template.check(self).map_err(template.node().locate())?;
        self.generated.push(template);
        Ok(())
    }

    /// Adds each node of a tree as a mapped node.
    pub fn adopt(&mut self, tree: &Tree) -> Result<(), Diagnostic> {
        let mut known: HashSet<Node> = self.mapped.iter().cloned().collect();
        for mut node in tree.walk().map(|visit| visit.node.head()) {
            self.check_head(&node)?;
            node.set_lock(None);
            if known.insert(node.clone()) {
                self.mapped.push(node);
            }
        }
        Ok(())
    }

    /// Stops evolution from adding the nodes of a name, such as `wait` or `has_enemy`. They stay
    /// valid in trees. Returns whether the primitive set had any.
    pub fn withdraw(&mut self, name: &str) -> bool {
        let before = self.mapped.len() + self.generated.len();
        let stays = |node: &Node| !node.goes_by(name);
        self.mapped.retain(stays);
        self.generated.retain(|template| stays(template.node()));
        self.mapped.len() + self.generated.len() < before
    }

    /// The blackboard keys, in the order in which they were declared.
    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Finds a blackboard key by its name.
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name() == name)
    }

    /// The built-in nodes, then the game's in the order of their names.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> {
        let builtins = Builtin::all().iter().map(Builtin::signature);
        builtins.filter(|builtin| self.builtin(builtin.name()).is_some()).chain(self.declarations())
    }

    /// The game's own nodes, in the order of their names.
    pub fn declarations(&self) -> impl Iterator<Item = &Signature> {
        self.signatures.values()
    }

    /// Finds one of the game's nodes, or a built-in one, by its name.
    pub fn signature(&self, name: &str) -> Option<&Signature> {
        self.builtin(name).map(Builtin::signature).or_else(|| self.declared(name))
    }

    /// Finds a built-in node, unless one of the game's has taken its place.
    pub(crate) fn builtin(&self, name: &str) -> Option<&'static Builtin> {
        Builtin::named(name)
            .filter(|builtin| !builtin.rules.is_replaceable || !self.signatures.contains_key(name))
    }

    /// The fixed nodes that evolution may add.
    pub fn mapped(&self) -> &[Node] {
        &self.mapped
    }

    /// The templates that evolution may add nodes from.
    pub fn generated(&self) -> &[Template] {
        &self.generated
    }

    pub(crate) fn declared(&self, name: &str) -> Option<&Signature> {
        look_up(&self.signatures, name)
    }
}
