//! The primitive set of a library that lists none, and the ranges that templates take from keys.

use super::{Key, KeyType, Library, NodeRole, Param, Range, Signature, Template};
use crate::{Builtin, Node};

/// The range of the interval that a service is offered with, in seconds.
const SERVICE_INTERVALS: Range = Range::Float(0.1, 2.0);

impl Library {
    /// Returns the library as evolution uses it. If it lists no mapped node and no template, it gains these:
    ///
    /// - `selector` and `sequence`.
    /// - Each of the game's nodes, with its parameters drawn from their declared ranges. A condition becomes a guard that
    ///   aborts both ways, and may be negated. A parameter without a range to draw from keeps its default, and a node is
    ///   left out if it has none.
    /// - For each typed key a guard that compares it, or that tests whether it is set. A key that is not sensed also gets
    ///   a `set`.
    #[must_use]
    pub fn with_default_primitives(mut self) -> Self {
        self.offer_all();
        self
    }

    /// The nodes and keys that [`with_default_primitives`](Self::with_default_primitives) leaves out, for lack of a range.
    pub fn lacking_ranges(&self) -> Vec<String> {
        self.clone().offer_all()
    }

    /// Returns the names of those that it could not offer.
    fn offer_all(&mut self) -> Vec<String> {
        let mut refused = Vec::new();
        if !self.mapped.is_empty() || !self.generated.is_empty() {
            return refused;
        }
        let composites = ["selector", "sequence"].map(|name| Template::new(Node::new(name)));
        let own = self
            .signatures
            .values()
            .filter_map(offer_node)
            .chain(self.keys.iter().flat_map(offer_key));
        for offer in Vec::from_iter(composites.into_iter().chain(own)) {
            let (name, offer) = (offer.node().subject().to_owned(), self.with_key_ranges(offer));
            let added = if offer.varied().is_empty() {
                self.add_mapped(offer.node().clone())
            } else {
                self.add_generated(offer)
            };
            refused.extend(added.err().map(|_| name));
        }
        refused.dedup();
        refused
    }

    /// Lets a template for `compare` or `set` draw the values that it leaves open from its key's range.
    pub(super) fn with_key_ranges(&self, mut template: Template) -> Template {
        let node = template.node().clone();
        let Ok(call) = self.resolve(&node) else { return template };
        let Some(range) = call.key().and_then(Key::range).filter(|range| range.can_be_drawn())
        else {
            return template;
        };
        let tests = match range {
            Range::Integer(..) | Range::Float(..) => &["below", "at_least"][..],
            Range::Boolean => &["is"],
            _ => &["is", "is_not"],
        };
        for (param, range) in [
            ("test", Range::Choice(tests.iter().map(|&test| test.to_owned()).collect())),
            ("value", range.clone()),
        ] {
            let is_varied = template.varied().iter().any(|varied| varied.name() == param);
            if call.param(param).is_ok() && call.value(param).is_none() && !is_varied {
                template = template.with_range(param, range);
            }
        }
        template
    }
}

fn guard(condition: &str) -> Node {
    Node::new("guard").with_argument(condition).with_property("abort", "both")
}

fn offer_node(signature: &Signature) -> Option<Template> {
    let (name, role) = (signature.name(), signature.role());
    let node = match (role, Builtin::caller_of(role)) {
        (NodeRole::Composite, _) => return None,
        (NodeRole::Condition, _) => guard(name),
        (_, Some(caller)) => Node::new(caller.signature().name()).with_argument(name),
        (_, None) => Node::new(name),
    };
    let drawn = signature.params().iter().filter(|param| param.range().can_be_drawn());
    let vary = |template: Template, param: &Param| {
        template.with_range(param.name(), param.range().clone())
    };
    let template = drawn.fold(Template::new(node), vary);
    Some(match role {
        NodeRole::Condition => template.with_range("not", Range::Boolean),
        NodeRole::Service => template.with_range("interval", SERVICE_INTERVALS),
        _ => template,
    })
}

fn offer_key(key: &Key) -> Vec<Template> {
    let about_key = |node: Node| Template::new(node.with_argument(key.name()));
    match key.kind() {
        Some(KeyType::Value(_)) if key.is_sensed() => vec![about_key(guard("compare"))],
        Some(KeyType::Value(_)) => vec![about_key(guard("compare")), about_key(Node::new("set"))],
        Some(_) => vec![about_key(guard("is_set")).with_range("not", Range::Boolean)],
        None => Vec::new(),
    }
}
