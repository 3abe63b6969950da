//! Every operator, a library to run them on, and the checks on their results. The fuzz targets use
//! this too.

use bt_chromosome::{Library, Lock, Node, Tree, compile};
use gp_ops::{
    BranchMutator, Context, Crossover, Deviation, KeyMutator, Limits, Operator, PointMutator,
    RuleMutator,
};

pub(crate) fn library() -> Library {
    "key k; key l
     condition near { key target k l; float within min=0 default=1; tests target }
     action shoot { integer shots min=1; boolean aim; reads k }
     action aim { writes k }
     decorator hold; service scan; chooser pick
     mapped {
        selector; sequence; parallel success=2; reactive_selector; switch pick
        invert; hold; guard near target=k abort=both; near target=l; succeed; aim
        service scan interval=1
     }
     generated {
        wait { float seconds min=0 max=10 }
        shoot { integer shots min=1 max=5; boolean aim }
        repeat { integer count min=1 max=4 }
        guard near { key target k l; float within min=0.001 max=900; boolean not; choice abort none self }
        service scan { float interval min=0.1 max=2 }
     }"
    .parse()
    .unwrap()
}

/// A user-written operator that breaks the tree in every way it can.
struct Vandal;

impl Operator for Vandal {
    fn name(&self) -> String {
        "vandal".to_owned()
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        let (copy, index) = (tree.root().clone(), context.random().index(tree.size()).unwrap());
        let node = tree.node_mut(index).unwrap();
        match context.random().between(0, 2) {
            0 => node.children_mut().push(copy),
            1 => node.children_mut().clear(),
            _ => *node = Node::new("nonsense"),
        }
        true
    }
}

pub(crate) fn operators() -> Vec<Box<dyn Operator>> {
    let mut operators: Vec<Box<dyn Operator>> =
        vec![Box::new(Crossover::DepthUniform), Box::new(Crossover::Koza), Box::new(Vandal)];
    operators.extend([Crossover::Guarded, Crossover::Inserting].map(|c| Box::new(c) as _));
    operators.extend(BranchMutator::all().map(|m| Box::new(m) as _));
    operators.extend(KeyMutator::all().map(|m| Box::new(m) as _));
    operators.extend(RuleMutator::all().map(|m| Box::new(m) as _));
    for deviation in [Deviation::OfValue(0.1), Deviation::OfRange(2.0)] {
        operators.extend(PointMutator::all(deviation).map(|m| Box::new(m) as Box<dyn Operator>));
    }
    operators
}

pub(crate) fn assert_fit(tree: &Tree, library: &Library, limits: Limits) {
    assert!(tree.size() <= limits.nodes() && tree.depth() <= limits.depth(), "{tree}");
    assert_eq!(compile(tree, library, |_| Ok(())).unwrap().size(), tree.size());
}

/// Describes each locked node by its path from the root and by the locked content.
pub(crate) fn locked_parts(node: &Node, way: &str) -> Vec<String> {
    let mut parts = Vec::from_iter(node.lock().map(|lock| match lock {
        Lock::Node => format!("{way}{}", node.head()),
        _ => format!("{way}{node}"),
    }));
    for (place, child) in node.children().iter().enumerate() {
        parts.extend(locked_parts(child, &format!("{way}{} #{place} > ", node.head())));
    }
    parts
}
