//! Replays are compared with a game that uses every kind of call.

use std::collections::BTreeSet;
use std::sync::Arc;

use bt_chromosome::runtime::blackboard::{BoundKey, Value};
use bt_chromosome::runtime::{Agent, Directive, Exit, Game, Status};
use bt_chromosome::{Library, Tree, compile};
use bt_world::{Cast, Outcome, Trial, Watch};
use gp_ops::{BranchMutator, Deviation, Limits, PointMutator, Random, RuleMutator, Variation};

use super::{Conditions, Encoded, Program, Trace, Traces};

const NODES: &str = "
    key heat float min=0 max=100 sensed=#true; key count integer min=0 max=3
    condition even; condition above { float value positional=#true }
    action step; action climb; action shout; decorator patient; service breathe; chooser pick; scorer rate
    mapped {
        selector; sequence; reactive_selector; parallel; random_selector; switch pick; utility_selector rate
        invert; patient; service breathe interval=0.3; cooldown 0.4; time_limit 0.2; repeat 2
        even; guard even abort=both; step; climb; shout; wait 0.2
        random_sequence; memory_sequence; full_parallel; chance 0.5; run_limit 3; wait 0.1 max=0.3
        is_set count; clear count; repeat \"{count}\"; cooldown \"{heat}\" unit=ms; switch_on count 0 1 2 3 4 5 6 7
    }
    generated {
        guard compare heat abort=both; compare count; set count
        above { float value min=0 max=100 }
        guard above abort=lower { float value min=0 max=100 }
    }";

/// Every call changes the state, and every reply depends on it. So two trees end in the same state only if they have
/// made the same calls.
struct Chaos {
    state: u64,
    now: u64,
    interrupts: bool,
}

impl Chaos {
    fn stir(&mut self, call: u64, node: &(String, f64)) -> u64 {
        self.state =
            Random::stream(self.state, &[call, node.0.len() as u64, node.0.as_bytes()[1].into()])
                .bits();
        self.state >> 8
    }
}

impl Game for Chaos {
    type Node = (String, f64);
    type Memory = ();

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.stir(0, &("chance".to_owned(), 0.0)) as u32
    }

    fn check(&mut self, (name, value): &Self::Node) -> bool {
        if name == "even" {
            self.state.is_multiple_of(2)
        } else {
            (self.state % 1000) as f64 > 10.0 * value
        }
    }

    fn tick(&mut self, action: &Self::Node, (): &mut ()) -> Status {
        let roll = self.stir(1, action);
        self.interrupts = action.0 == "shout" && roll.is_multiple_of(5);
        [Status::Success, Status::Failure, Status::Running][roll as usize % 3]
    }

    fn enter(&mut self, node: &Self::Node, (): &mut ()) {
        self.stir(2, node);
    }

    fn exit(&mut self, node: &Self::Node, (): &mut (), reason: Exit) {
        self.stir(3 + reason as u64, node);
    }

    fn serve(&mut self, service: &Self::Node) {
        self.stir(6, service);
    }

    fn supervise(&mut self, decorator: &Self::Node, (): &mut ()) -> Directive {
        let roll = self.stir(7, decorator) as usize % 8;
        [Directive::Fail, Directive::Succeed].get(roll).copied().unwrap_or(Directive::Continue)
    }

    fn conclude(&mut self, decorator: &Self::Node, (): &mut (), child: bool) -> bool {
        self.stir(8 + u64::from(child), decorator).is_multiple_of(2)
    }

    fn choose(&mut self, switch: &Self::Node, children: usize) -> Option<usize> {
        (self.stir(10 + children as u64, switch) as usize % (children + 1)).checked_sub(1)
    }

    fn score(&mut self, selector: &Self::Node, child: usize) -> f32 {
        self.stir(100 + child as u64, selector) as f32
    }

    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        match key.name() {
            "heat" => Some(Value::Float((self.state % 997) as f64 / 10.0)),
            _ => (self.state % 5).checked_sub(1).map(|count| Value::Integer(count as i64)),
        }
    }

    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        self.stir(
            200 + value.and_then(Value::as_number).unwrap_or(9.0) as u64,
            &(key.name().to_owned(), 0.0),
        );
    }

    fn take_interrupt(&mut self) -> bool {
        std::mem::take(&mut self.interrupts)
    }
}

/// Plays two agents at an uneven frame rate, and returns the trace and the final state.
fn play(library: &Library, conditions: &Conditions, tree: &Tree, ticks: u64) -> (Arc<Trace>, u64) {
    let tracing = conditions.tracing(library, tree, true);
    let cast = Cast::new("npc", [tree; 2]).with_probes(tracing.probes.clone());
    let agent = |tree: &Tree| {
        compile(tree, library, |call| {
            Ok((call.name().to_owned(), call.float("value").unwrap_or(0.0)))
        })
        .map(|tree| Agent::new(&tree))
    };
    let mut agents = cast.compile(agent).unwrap();
    let mut watch = Watch::new(&Trial::new(0.into(), 0, "default", [cast]), || None);
    let game = &mut Chaos { state: 1, now: 0, interrupts: false };
    for tick in 0..ticks {
        game.now += if tick % 4 == 0 { 150_000 } else { 100_000 };
        for (index, agent) in agents.iter_mut().enumerate() {
            let status = watch.tick(("npc", index), agent, game);
            game.stir(20 + status as u64, &("status".to_owned(), 0.0));
        }
        if tick % 7 == 6 {
            watch.interrupt(("npc", 1), &mut agents[1], game);
        }
    }
    let Encoded::Trace(trace) = tracing.encode(&watch.finish(Outcome::new(0)), "npc") else {
        panic!("there is no trace of {tree}");
    };
    (trace.into(), game.state)
}

fn setting() -> (Library, Variation, Conditions) {
    let library: Library = NODES.parse().unwrap();
    let variation = Variation::new(library.clone(), Limits::new(25, 8))
        .unwrap()
        .with_each(PointMutator::all(Deviation::OfRange(0.1)), 1.0)
        .with_each(BranchMutator::all(), 1.0)
        .with_each(RuleMutator::all(), 1.0);
    let conditions = Conditions::new(&variation, &BTreeSet::new());
    (library, variation, conditions)
}

#[test]
fn a_replay_is_complete_only_for_a_tree_that_would_have_played_the_same_trial() {
    let ((library, variation, conditions), random) = (setting(), &mut Random::new(1));
    let (mut tree, mut traces, mut states) = (Tree::default(), Traces::default(), Vec::new());
    let mut foretold = 0;
    for _ in 0..1500 {
        tree = variation.vary_once(&tree, &tree, random).unwrap_or(tree);
        let program = Program::new(&tree, &library, &conditions).unwrap();
        let (trace, state) = play(&library, &conditions, &tree, 15);
        if let Some(replay) = program.replay(&traces, None) {
            assert!(trace.shared_words(&replay.trace) >= replay.words, "{tree}");
            assert!(
                replay.departure.is_some() || states.contains(&(replay.trace.id, state)),
                "{tree}"
            );
            foretold += usize::from(replay.departure.is_none());
        }
        states.push((trace.id, state));
        traces.add(trace.clone(), (0.0, Vec::new()), None);
        assert!(program.replay(&traces, Some(trace.id)).unwrap().departure.is_none(), "{tree}");
    }
    assert!((200..1300).contains(&foretold), "{foretold}");
}

#[test]
fn long_trials_are_cut_off_and_old_traces_make_room_except_for_the_incumbents() {
    let ((library, _, conditions), mut traces) = (setting(), Traces::default());
    let mut ids = Vec::new();
    for text in ["step", "climb", "sequence { step; climb }", "selector { climb; step }"] {
        let tree = text.parse().unwrap();
        let (trace, _) = play(&library, &conditions, &tree, 40_000);
        assert!(trace.bytes() < 300_000);
        ids.push(trace.id);
        traces.add(trace, (0.0, Vec::new()), Some(ids[0]));
        let replay = Program::new(&tree, &library, &conditions).unwrap().replay(&traces, None);
        assert!(replay.unwrap().departure.is_some());
    }
    assert!(traces.find(ids[0]).is_some() && traces.find(ids[1]).is_none());
}
