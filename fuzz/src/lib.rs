//! Checks and helpers that several fuzz targets share.

use std::hint::black_box;
use std::path::PathBuf;

use bt_chromosome::runtime::blackboard::{BoundKey, Value};
use bt_chromosome::runtime::{Agent, Game, Status, Tree as Compiled};
use bt_chromosome::{
    Definition, Diff, Document, Format, Library, Node, NodeRole, Source, Tree, compile,
    compile_to_bytes,
};
use bt_evolve::{Ask, AskTell, World};
use gp_ops::Random;

/// Larger trees take longer without reaching more code.
const MOST_NODES: usize = 300;

/// Decodes an input as text, in the same way as a user's file.
pub fn source(bytes: &[u8]) -> Option<Source> {
    Source::decode("input", bytes).ok()
}

/// Returns the value of an input that was accepted. For an error, checks that it has a message.
pub fn accepted<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Resolves a path relative to the workspace's root.
pub fn path(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A game whose conditions and actions return random results. The number is its clock.
pub struct Dice(Random, u64);

impl Game for Dice {
    type Node = ();
    type Memory = ();

    fn now(&self) -> u64 {
        self.1
    }

    fn random(&mut self) -> u32 {
        self.0.bits() as u32
    }

    fn check(&mut self, (): &()) -> bool {
        self.random().is_multiple_of(2)
    }

    fn tick(&mut self, (): &(), (): &mut ()) -> Status {
        [Status::Success, Status::Failure, Status::Running][self.random() as usize % 3]
    }

    /// A value may have another type than its key.
    fn read(&mut self, _: &BoundKey) -> Option<Value> {
        let values = [
            Value::Boolean(true),
            Value::Integer(-1),
            Value::Integer(2),
            Value::Float(0.3),
            Value::Float(f64::NAN),
            Value::Handle(1),
        ];
        values.get(self.random() as usize % 7).copied()
    }

    fn write(&mut self, _: &BoundKey, _: Option<Value>) {}

    fn choose(&mut self, (): &(), children: usize) -> Option<usize> {
        self.0.index(children + 1)
    }
}

/// Ticks an agent, and restores it from a snapshot after each tick.
pub fn play(mut agent: Agent<()>) -> Agent<()> {
    let mut game = Dice(Random::new(1), 0);
    for _ in 0..12 {
        game.1 += 200_000;
        agent.tick(&mut game);
        agent = Agent::restore(agent.tree(), agent.snapshot()).unwrap();
    }
    agent
}

/// Checks that a tree file that parses can be written and read again, and passes through every tool
/// that takes a tree.
pub fn check_tree_file(bytes: &[u8], format: Format) -> Option<()> {
    let document = accepted(Document::parse(&source(bytes)?, format))?;
    for other in [Format::Kdl, Format::Json, Format::Xml] {
        let Some(text) = accepted(document.to_text(other)) else { continue };
        let back = Document::parse(&Source::new("written", &text), other).expect(&text);
        if other != Format::Xml {
            assert!(back == document, "{text}");
        } else if format == other {
            // XML has different names and no types, so only a tree that came from XML round-trips.
            // Writing adds to the file's node model, so only the trees are compared.
            // An empty composite is written as a leaf, because BehaviorTree.CPP would refuse it.
            let has_empty_composite = |tree: &Definition| {
                let tree = Tree::new(tree.root().cloned().unwrap_or(Node::new("fail")));
                tree.walk().any(|visit| {
                    visit.node.children().is_empty()
                        && Library::new().role(visit.node) == Some(NodeRole::Composite)
                })
            };
            if !document.trees().iter().any(has_empty_composite) {
                assert_eq!(back.trees(), document.trees(), "{text}");
            }
        }
    }
    black_box([Format::Dot, Format::Mermaid].map(|diagram| document.to_text(diagram).unwrap()));

    let tree = accepted(document.link()).filter(|tree| tree.size() <= MOST_NODES)?;
    let library = document.infer_library(|_| None);
    black_box(library.lint(&tree));
    accepted(library.validate(&tree))?;
    let simple = library.simplify(&tree);
    library.validate(&simple).unwrap();
    assert!(simple.size() <= tree.size());
    assert_eq!(Diff::new(&tree, &simple).changes().count() == 0, tree == simple);
    play(Agent::new(&accepted(compile(&tree, &library, |_| Ok(())))?));
    let bytes = compile_to_bytes(&tree, &library).unwrap();
    let loaded = Compiled::from_bytes_with_keys(&bytes, |_| Ok(()), |key| Ok(key.slot()));
    assert_eq!(loaded.unwrap().size(), tree.size());
    Some(())
}

/// Plays up to `trials` trials, and stops if the search rejects an outcome.
pub fn go_on(search: &mut impl AskTell, world: &impl World, trials: usize) -> Option<()> {
    for _ in 0..trials {
        let Ask::Trial(trial) = search.ask() else { break };
        accepted(search.tell(trial.id(), world.play(&trial)))?;
    }
    Some(())
}
