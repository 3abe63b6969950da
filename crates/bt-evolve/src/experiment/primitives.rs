//! Which nodes evolution may add: the table `[library]`.

use std::collections::BTreeMap;

use bt_chromosome::{Diagnostic, Library, Node, Signature, Source, Template, Tree};
use gp_ops::{Limits, Variation};
use serde::{Deserialize, Serialize};

use super::{MAX_WEIGHT, Problem};

/// Changes to what the game offers. Nodes are written as KDL.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(crate) struct PrimitiveSet {
    exclude: Vec<String>,
    mapped: Vec<String>,
    generated: Vec<String>,
    pub weights: BTreeMap<String, f64>,
}

impl PrimitiveSet {
    /// A variation without operators. It offers the game's nodes and the start trees', less what is
    /// excluded, plus what is added.
    pub(super) fn gate(
        &self,
        game: &Library,
        starts: &[Tree],
        limits: Limits,
    ) -> Result<Variation, Problem> {
        let mut library = game.clone();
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
        let weights =
            self.weights.iter().map(|(text, &weight)| read_weight(&library, text, weight));
        let weights = weights.collect::<Result<Vec<_>, _>>()?;
        let weight = |node: &Node| {
            weights.iter().filter(|(pattern, _)| fits(pattern, node)).map(|(_, own)| own).product()
        };
        let gate = Variation::new(library, limits);
        let gate = gate.map_err(|error| Problem::of(&["library", "exclude"], error))?;
        gate.with_node_weights(weight).map_err(|error| Problem::of(&["library", "weights"], error))
    }
}

/// Reads a name or a node, which must fit at least one that is on offer.
fn read_weight(library: &Library, text: &str, weight: f64) -> Result<(Node, f64), Problem> {
    let key = ["library", "weights", text];
    if !(0.0..=MAX_WEIGHT).contains(&weight) {
        return Err(Problem::new(&key, &format!("must be from 0 to {MAX_WEIGHT}, not {weight}")));
    }
    let offered = || library.mapped().iter().chain(library.generated().iter().map(Template::node));
    let parsed = Node::parse_all(&Source::new("weights", text)).unwrap_or_default();
    let mut patterns = [Node::new(text)].into_iter().chain(parsed);
    match patterns.find(|pattern| offered().any(|node| fits(pattern, node))) {
        Some(pattern) => Ok((pattern, weight)),
        None => {
            let is_offered = |name: &&str| offered().any(|node| node.goes_by(name));
            let known = library.signatures().map(Signature::name).filter(is_offered);
            let error = Diagnostic::error(format!("evolution is offered no node like `{text}`"));
            Err(Problem::of(
                &key,
                if text.contains(' ') {
                    error.with_help("give values as the library's mapped nodes have them")
                } else {
                    error.suggest(text, known)
                },
            ))
        }
    }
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
        // The place within the snippet says less than the place of the key, which it gets instead.
        added.map_err(|error| {
            let plain = Diagnostic::error(format!("in `{text}`: {}", error.message()));
            Problem::of(
                &["library", key],
                error.help().into_iter().fold(plain, Diagnostic::with_help),
            )
        })
    })
}
