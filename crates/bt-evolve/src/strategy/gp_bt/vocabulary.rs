//! The conditions, actions and control nodes that GP-BT builds with.

use std::collections::HashSet;

use bt_chromosome::{Library, Node, NodeRole, Range, Template, Value};
use bt_files::Diagnostic;
use gp_ops::Variation;

/// The most values that are taken from one range of numbers, and the most nodes from one template.
const VALUES_OF_A_RANGE: usize = 9;
const NODES_OF_A_TEMPLATE: usize = 256;

#[derive(Debug)]
pub(super) struct Vocabulary {
    /// The conditions as leaves, even where the library lists them as guards.
    pub(super) conditions: Vec<Node>,
    pub(super) actions: Vec<Node>,
    pub(super) controls: Vec<Node>,
    /// A gate that adds only actions and control nodes.
    pub(super) gate: Variation,
}

impl Vocabulary {
    pub(super) fn new(gate: &Variation) -> Result<Self, Diagnostic> {
        let library = gate.library();
        let (mut conditions, mut actions, mut controls) = (Vec::new(), Vec::new(), Vec::new());
        let (offers, mut known) = (Vec::from_iter(gate.offers()), HashSet::new());
        let nodes = offers.iter().flat_map(|template| spread(library, template));
        for node in nodes.map(|node| as_leaf(library, node)).filter(|n| known.insert(n.clone())) {
            match library.role(&node) {
                Some(NodeRole::Condition) => conditions.push(node),
                Some(NodeRole::Action) => actions.push(node),
                Some(NodeRole::Composite) => controls.push(node),
                _ => {}
            }
        }
        if actions.is_empty() {
            return Err(Diagnostic::error("the library has no action that `gp-bt` may add")
                .with_help("list at least one among its mapped or generated nodes"));
        }
        let fits = |node: &Node| {
            matches!(library.role(node), Some(NodeRole::Action | NodeRole::Composite))
                && offers.iter().any(|template| template.node() == node)
        };
        let gate = gate.clone().with_node_weights(|node| f64::from(fits(node)))?;
        Ok(Self { conditions, actions, controls, gate })
    }
}

/// Turns a guard or a condition into a leaf with all its values written out. Any other node is
/// returned as it is.
fn as_leaf(library: &Library, node: Node) -> Node {
    let call = library.resolve(&node).ok();
    let Some(call) = call.filter(|call| call.signature().role() == NodeRole::Condition) else {
        return node;
    };
    let mut leaf = Node::new(call.name());
    for param in call.signature().params() {
        let given = call.value(param.name()).cloned();
        given.into_iter().for_each(|value| library.set_value(&mut leaf, param.name(), value));
    }
    leaf
}

/// Every node that a template can make, or some that are evenly spread where there are many.
fn spread(library: &Library, template: &Template) -> Vec<Node> {
    let choices = Vec::from_iter(template.varied().iter().map(|param| values(param.range())));
    let all = choices.iter().fold(1_usize, |all, values| all.saturating_mul(values.len()));
    let count = all.min(NODES_OF_A_TEMPLATE);
    let node = |number: usize| {
        let mut place = (number as u128 * all as u128 / count as u128) as usize;
        let mut choices = choices.iter();
        template.generate(library, |_| {
            let values = choices.next().expect("there are values for each range");
            let value = values[place % values.len()].clone();
            place /= values.len();
            value
        })
    };
    (0..count).map(node).collect()
}

fn values(range: &Range) -> Vec<Value> {
    let shares = (0..VALUES_OF_A_RANGE).map(|step| step as f64 / (VALUES_OF_A_RANGE - 1) as f64);
    let between = |min: f64, max: f64| shares.map(move |share| min * (1.0 - share) + max * share);
    let mut values: Vec<Value> = match *range {
        Range::Integer(min, max) => between(min as f64, max as f64)
            .map(|number| (number.round() as i64).clamp(min, max).into())
            .collect(),
        Range::Float(min, max) => between(min, max)
            .map(|number| format!("{number:.3e}").parse().unwrap_or(number).clamp(min, max).into())
            .collect(),
        Range::Key(ref words) | Range::Choice(ref words) => {
            words.iter().map(|word| word.as_str().into()).collect()
        }
        _ => vec![false.into(), true.into()],
    };
    values.dedup();
    values
}
