//! Runs a tree against the traces of one seed, in place of the game.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bt_chromosome::runtime::blackboard::{Access, Purpose};
use bt_chromosome::runtime::{self, Agent, Directive, Exit, Game, NodeId, Status};
use bt_chromosome::{Library, Tree, compile};
use bt_world::trace::{Call, Entry, TOO_LARGE, UNSET, status_code};

use super::conditions::{Conditions, is_condition};
use super::store::{Trace, TraceId, Traces};
use super::word::{END_OF_TURN, ENTRIES, INTERRUPTS, NEW_STEP, OVER, call_code, is_call, key};

/// A tree that is compiled for replays.
pub(in crate::strategy::explore) struct Program {
    tree: runtime::Tree<Leaf>,
    /// The family and the threshold of each condition that can be probed.
    conditions: Vec<(u32, f32)>,
    /// The built-in nodes that use keys, by their indices.
    key_nodes: BTreeMap<usize, Leaf>,
}

/// One of the game's nodes.
struct Leaf {
    key: u32,
    /// Its index among the program's conditions.
    condition: Option<usize>,
}

/// How far the traces of one seed tell what a tree would do.
pub(in crate::strategy::explore) struct Replay {
    /// The trace that it has followed last, and for how many words.
    pub trace: Arc<Trace>,
    pub words: usize,
    /// It is `None` if the tree has followed that trace to the end of the trial.
    pub departure: Option<Departure>,
    /// If it has left the incumbent's trace before it has left all others, the places of those others.
    pub side_path: Option<Range<usize>>,
}

/// The position at which a tree leaves all traces, and the call that it makes there.
pub(in crate::strategy::explore) type Departure = (usize, u32);

impl Program {
    pub(in crate::strategy::explore) fn new(
        tree: &Tree,
        library: &Library,
        known: &Conditions,
    ) -> Option<Self> {
        let mut conditions = Vec::new();
        let mut leaf = |call: bt_chromosome::Call<'_>| {
            let place = is_condition(call).then(|| known.place(call)).flatten();
            conditions.extend(place.map(|(family, threshold)| (family, threshold as f32)));
            Leaf { key: key(call, None), condition: place.map(|_| conditions.len() - 1) }
        };
        let compiled = compile(tree, library, |call| Ok(leaf(call))).ok()?;
        let has_keys = library.keys().iter().any(|key| key.kind().is_some());
        let visits = has_keys.then(|| tree.walk()).into_iter().flatten();
        let key_nodes =
            visits.filter(|visit| compiled.access(NodeId::new(visit.index as u32)).is_some());
        let key_nodes = key_nodes
            .map(|visit| Some((visit.index, leaf(library.resolve(visit.node).ok()?))))
            .collect::<Option<_>>()?;
        Some(Self { tree: compiled, conditions, key_nodes })
    }

    /// Begins with the incumbent's trace, and changes to others wherever they fit better. It returns `None` if
    /// there are no traces.
    pub(in crate::strategy::explore) fn replay(
        &self,
        traces: &Traces,
        incumbent: Option<TraceId>,
    ) -> Option<Replay> {
        let first = incumbent.and_then(|id| traces.find(id));
        let place = first.unwrap_or(0);
        let mut cursor = Cursor {
            conditions: &self.conditions,
            key_nodes: &self.key_nodes,
            traces,
            place,
            trace: traces.get(place)?,
            position: 0,
            rungs: vec![None; self.conditions.len()],
            now: 0,
            has_entered: false,
            interrupts: false,
            has_left: false,
            sought: 0,
        };
        let is_complete = cursor.play(&self.tree).is_some();
        let departure = (!is_complete).then_some((cursor.position, cursor.sought));
        let others = traces.around(cursor.place, cursor.position);
        let is_on_side_path = first.is_some_and(|first| !others.contains(&first));
        let side_path = Some(others).filter(|_| is_on_side_path);
        Some(Replay { trace: cursor.trace.clone(), words: cursor.position, departure, side_path })
    }
}

/// Where a threshold lies on the ladder of one trace.
#[derive(Clone, Copy)]
struct Rung {
    column: usize,
    /// The nearest rungs at or below it, and at or above it.
    between: [usize; 2],
}

impl Rung {
    fn find(trace: &Trace, (family, threshold): (u32, f32)) -> Option<Self> {
        let (column, rungs) = trace.column(family)?;
        let above = rungs.partition_point(|&rung| rung < threshold);
        let below = if *rungs.get(above)? == threshold { above } else { above.checked_sub(1)? };
        Some(Self { column, between: [below, above] })
    }

    fn answer(self, trace: &Trace, position: usize) -> Option<bool> {
        let answers = trace.answers(position, self.column)?;
        let [below, above] = self.between.map(|rung| answers.of(rung));
        (below == above).then_some(below)
    }
}

/// A position in the trie of traces. It stands in for the game.
struct Cursor<'a> {
    conditions: &'a [(u32, f32)],
    key_nodes: &'a BTreeMap<usize, Leaf>,
    traces: &'a Traces,
    place: usize,
    trace: &'a Arc<Trace>,
    position: usize,
    /// For each condition that has been evaluated on this trace, its rung if the trace has one.
    rungs: Vec<Option<Option<Rung>>>,
    now: u64,
    has_entered: bool,
    interrupts: bool,
    /// Whether the tree has done something that no trace knows. Its tick is then interrupted.
    has_left: bool,
    /// The last call that another trace was sought for.
    sought: u32,
}

impl Cursor<'_> {
    /// Gives the agents their turns. It returns `None` unless they reach the end of the trial.
    fn play(&mut self, tree: &runtime::Tree<Leaf>) -> Option<()> {
        // Each agent, with its time and the length of its last time step.
        let (mut agents, mut end) = (Vec::<(Agent<Leaf>, u64, u64)>::new(), END_OF_TURN);
        loop {
            let next = self.follow(end)?;
            if next >= 2 * NEW_STEP {
                return (next == OVER).then_some(());
            }
            let index = usize::from((next & !NEW_STEP) >> 2);
            agents.resize_with(agents.len().max(index + 1), || (Agent::new(tree), 0, 0));
            let (agent, now, step) = &mut agents[index];
            if next & NEW_STEP != 0 {
                *step = u64::from(self.long_reply()?) | u64::from(self.long_reply()?) << 32;
            }
            *now = now.wrapping_add(*step);
            (self.now, end) = (*now, END_OF_TURN);
            match ENTRIES[usize::from(next & 3)] {
                Entry::Tick => end = status_code(agent.tick(self)).into(),
                Entry::Interrupt => agent.interrupt(self),
                Entry::Reset => agent.reset(self),
                Entry::Replace => *agent = Agent::new(tree),
            }
        }
    }

    /// Moves along a trace that has this call next, and returns its reply.
    #[inline]
    fn follow(&mut self, call: u32) -> Option<u8> {
        if self.has_left {
            return None;
        }
        let word = self.trace.words.get(self.position).copied().filter(|&word| is_call(word, call));
        let word = word.or_else(|| self.branch_off(call))?;
        self.position += 1;
        Some(word as u8)
    }

    #[cold]
    fn branch_off(&mut self, call: u32) -> Option<u32> {
        let found = self.traces.around(self.place, self.position).find_map(|place| {
            let trace = self.traces.get(place)?;
            let word = *trace.words.get(self.position)?;
            is_call(word, call).then_some((place, trace, word))
        });
        self.has_left = found.is_none();
        self.sought = call;
        let word;
        (self.place, self.trace, word) = found?;
        self.rungs.fill(None);
        Some(word)
    }

    fn long_reply(&mut self) -> Option<u32> {
        let word = self.trace.words.get(self.position).copied();
        self.position += usize::from(word.is_some());
        word
    }

    fn call(&mut self, call: Call, node: &Leaf) -> Option<u8> {
        let reply = self.follow(call_code(call, node.key))?;
        (self.has_entered, self.interrupts) = (false, reply & INTERRUPTS != 0);
        Some(reply & !INTERRUPTS)
    }

    /// Makes a call whose reply is a status. A tree that has left the traces is left running.
    fn status(&mut self, call: Call, node: &Leaf) -> Status {
        let reply = self.call(call, node);
        let is_reply = |&status: &Status| Some(status_code(status)) == reply;
        [Status::Failure, Status::Success].into_iter().find(is_reply).unwrap_or(Status::Running)
    }

    /// Looks an answer up in the other traces that pass through this position.
    #[cold]
    fn ask_others(&mut self, condition: (u32, f32)) -> bool {
        let others = self.traces.around(self.place, self.position).filter(|_| !self.has_left);
        let answer = others
            .filter_map(|place| self.traces.get(place))
            .find_map(|trace| Rung::find(trace, condition)?.answer(trace, self.position));
        self.has_left = answer.is_none();
        answer.unwrap_or(false)
    }
}

impl Game for Cursor<'_> {
    type Node = Leaf;
    type Memory = ();

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.follow(call_code(Call::Random, 0)).and_then(|_| self.long_reply()).unwrap_or(0)
    }

    fn check(&mut self, leaf: &Leaf) -> bool {
        let Some(index) = leaf.condition else { return self.call(Call::Check, leaf) == Some(1) };
        let (condition, trace) = (self.conditions[index], self.trace);
        let rung = self.rungs[index].get_or_insert_with(|| Rung::find(trace, condition));
        rung.and_then(|rung| rung.answer(trace, self.position))
            .unwrap_or_else(|| self.ask_others(condition))
    }

    fn enter(&mut self, _: &Leaf, (): &mut ()) {
        self.has_entered = true;
    }

    fn tick(&mut self, action: &Leaf, (): &mut ()) -> Status {
        self.status(if self.has_entered { Call::Start } else { Call::Tick }, action)
    }

    fn exit(&mut self, node: &Leaf, (): &mut (), reason: Exit) {
        if reason == Exit::Aborted {
            self.call(Call::Abort, node);
        }
    }

    fn serve(&mut self, service: &Leaf) {
        self.call(Call::Serve, service);
    }

    fn supervise(&mut self, decorator: &Leaf, (): &mut ()) -> Directive {
        match self.status(if self.has_entered { Call::Open } else { Call::Supervise }, decorator) {
            Status::Failure => Directive::Fail,
            Status::Success => Directive::Succeed,
            Status::Running => Directive::Continue,
        }
    }

    fn conclude(&mut self, decorator: &Leaf, (): &mut (), child: bool) -> bool {
        self.call(if child { Call::ConcludeSuccess } else { Call::ConcludeFailure }, decorator)
            == Some(1)
    }

    fn choose(&mut self, switch: &Leaf, children: usize) -> Option<usize> {
        self.call(Call::Choose(children as u32), switch)?;
        self.long_reply().filter(|&choice| choice != u32::MAX).map(|choice| choice as usize)
    }

    fn score(&mut self, selector: &Leaf, child: usize) -> f32 {
        let bits = self.call(Call::Score(child as u32), selector).and_then(|_| self.long_reply());
        bits.map_or(f32::NAN, f32::from_bits)
    }

    fn access(&mut self, node: NodeId, access: &Access) -> Option<u64> {
        let leaf = self.key_nodes.get(&node.index())?;
        match access.purpose() {
            Purpose::Test => Some(self.check(leaf).into()),
            Purpose::Write => self.call(Call::Start, leaf).map(u64::from),
            Purpose::Choose | Purpose::Amount => {
                let reply = self.call(Call::Amount, leaf).and_then(|_| self.long_reply())?;
                self.has_left = reply == TOO_LARGE;
                Some(reply.into()).filter(|_| reply < UNSET)
            }
        }
    }

    fn take_interrupt(&mut self) -> bool {
        std::mem::take(&mut self.interrupts) || self.has_left
    }
}
