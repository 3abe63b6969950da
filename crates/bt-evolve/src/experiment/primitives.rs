//! Which nodes evolution may add: the table `[library]`.

use std::collections::BTreeMap;

use bt_chromosome::{Library, Node, Signature, Template, Tree};
use bt_files::{Diagnostic, Source};
use gp_ops::{Limits, Variation};
use serde::{Deserialize, Serialize};

use super::{MAX_WEIGHT, Problem};

/// An experiment's changes to the nodes that the game lets evolution add. Nodes are written as KDL.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct PrimitiveSet {
    exclude: Vec<String>,
    mapped: Vec<String>,
    generated: Vec<String>,
    pub weights: BTreeMap<String, f64>,
}

impl PrimitiveSet {
    /// Returns a variation without operators. Its primitive set has the nodes of the game and of
    /// the start trees, without the excluded nodes and with the added ones.
    pub(super) fn gate(
        &self,
        game: &Library,
        starts: &[Tree],
        limits: Limits,
    ) -> Result<Variation, Problem> {
        let mut library = game.clone().with_default_primitives();
        let adopted = starts.iter().try_for_each(|start| library.adopt(start));
        adopted.map_err(|error| Problem::of(&["evolution", "start"], error))?;
        for name in &self.exclude {
            if !library.withdraw(name) && game.signatures().all(|known| known.name() != name) {
                let error =
                    Diagnostic::unknown("node", name, game.signatures().map(Signature::name));
                return Err(Problem::of(&["library", "exclude"], error));
            }
        }
        add_each("mapped", &self.mapped, |node| library.add_mapped(node))?;
        add_each("generated", &self.generated, |node| library.add_generated((&node).try_into()?))?;
        if library.mapped().is_empty() && library.generated().is_empty() {
            return Err(Problem::new(
                &["library", "exclude"],
                "leaves no action or condition for evolution to use",
            ));
        }
        let weights =
            self.weights.iter().map(|(text, &weight)| read_weight(&library, text, weight));
        let weights = weights.collect::<Result<Vec<_>, _>>()?;
        let weight = |node: &Node| {
            weights
                .iter()
                .filter(|(pattern, _)| fits(pattern, node))
                .map(|(_, factor)| factor)
                .product()
        };
        let gate = Variation::new(library, limits);
        let gate = gate.map_err(|error| Problem::of(&["library", "exclude"], error))?;
        gate.with_node_weights(weight).map_err(|error| Problem::of(&["library", "weights"], error))
    }
}

/// Reads a key of `library.weights`. It is a name or a node, and must match at least one node of
/// the primitive set.
fn read_weight(library: &Library, text: &str, weight: f64) -> Result<(Node, f64), Problem> {
    let key = ["library", "weights", text];
    if !(0.0..=MAX_WEIGHT).contains(&weight) {
        return Err(Problem::new(&key, &format!("must be from 0 to {MAX_WEIGHT}, not {weight}")));
    }
    let primitives =
        || library.mapped().iter().chain(library.generated().iter().map(Template::node));
    let parsed = Node::parse_all(&Source::new("weights", text)).unwrap_or_default();
    let mut patterns = [Node::new(text)].into_iter().chain(parsed);
    if let Some(pattern) = patterns.find(|pattern| primitives().any(|node| fits(pattern, node))) {
        return Ok((pattern, weight));
    }
    let error =
        Diagnostic::error(format!("none of the nodes that evolution may add is like `{text}`"));
    if text.contains(' ') {
        let help = "give values as the library's mapped nodes have them";
        return Err(Problem::of(&key, error.with_help(help)));
    }
    let is_primitive = |name: &&str| primitives().any(|node| node.goes_by(name));
    let known = library.signatures().map(Signature::name).filter(is_primitive);
    Err(Problem::of(&key, error.suggest(text, known)))
}

/// Whether a node has the name and all the values that a pattern gives.
fn fits(pattern: &Node, node: &Node) -> bool {
    node.goes_by(pattern.name())
        && node.arguments().starts_with(pattern.arguments())
        && pattern.properties().all(|(name, value)| node.property(name) == Some(value))
}

fn add_each(
    key: &str,
    texts: &[String],
    mut add: impl FnMut(Node) -> Result<(), Diagnostic>,
) -> Result<(), Problem> {
    texts.iter().try_for_each(|text| {
        let added = Node::parse_all(&Source::new(key, text))
            .and_then(|nodes| nodes.into_iter().try_for_each(&mut add));
        // The key's location is more useful than a position within the snippet, so the error gets
        // that one.
        added.map_err(|error| {
            let plain = Diagnostic::error(format!("in `{text}`: {}", error.message()));
            let plain = error.help().into_iter().fold(plain, Diagnostic::with_help);
            Problem::of(&["library", key], plain)
        })
    })
}

impl super::Experiment {
    /// Returns a warning if some of the game's nodes or keys cannot get into a tree, though its library offers all.
    pub(crate) fn unused_nodes(&self) -> Option<String> {
        let lacking = self.description().role().library().lacking_ranges();
        let PrimitiveSet { exclude, mapped, generated, .. } = &self.main.primitives;
        let added = mapped
            .iter()
            .chain(generated)
            .flat_map(|text| Node::parse_all(&Source::new("", text)).unwrap_or_default());
        let listed =
            Vec::from_iter(added.map(|node| node.subject().to_owned()).chain(exclude.clone()));
        let is_listed = |name: &&String| listed.contains(name);
        let names = Vec::from_iter(
            lacking.iter().filter(|name| !is_listed(name)).map(|name| format!("`{name}`")),
        );
        (!names.is_empty()).then(|| {
            format!("evolution cannot draw values for {}; give each number a lowest and a highest value, or a default", names.join(", "))
        })
    }
}
