//! Records the trace of one agent.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bt_chromosome::runtime::{Agent, Game, NodeId, Status, Tree};

use super::status_code;
use super::traced::Traced;
use super::{Answers, Entry, Event, MAX_RUNGS, Probes};

/// Evaluates a condition for a probe, and returns `None` if that fails.
pub(super) type Probe<G> = fn(&mut G, &<G as Game>::Node) -> Option<bool>;

/// Records what one agent does, for a game that cannot lend its [`Watch`](crate::Watch) to each tick, such as one
/// that ticks agents on several threads.
///
/// ```
/// # use bt_world::chromosome::runtime::{Agent, Game};
/// # use bt_world::Watch;
/// fn play<G: Game>(watch: &mut Watch, wolf: &mut Agent<G::Node, G::Memory>, game: &mut G) {
///     let mut tracer = watch.tracer(("wolf", 0));
///     for _ in 0..100 {
///         match &mut tracer {
///             Some(tracer) => tracer.tick(wolf, game),
///             None => wolf.tick(game),
///         };
///         tracer.iter_mut().for_each(|tracer| watch.collect(tracer));
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Tracer {
    probes: Arc<Probes>,
    agent: u32,
    pub(crate) events: Vec<Event>,
    /// Whether the trace needs no more events.
    pub(crate) is_done: bool,
    /// Whether the agent was running after its last call. It is `None` before the first.
    was_running: Option<bool>,
    /// The ladder and the rung of each node that is on one.
    rungs: Vec<Option<(usize, usize)>>,
    answers: Vec<Option<Answers>>,
    /// The index of each of the game's nodes by its address, since a call names a node only by reference.
    indices: Vec<(usize, u32)>,
    /// How often all ladders have been probed.
    rounds: usize,
}

impl Tracer {
    pub(crate) fn new(probes: Arc<Probes>, agent: usize) -> Self {
        let mut rungs = vec![None; probes.tree.size()];
        for (ladder, nodes) in probes.ladders.iter().enumerate() {
            for (rung, &node) in nodes.iter().enumerate() {
                rungs.get_mut(node as usize).into_iter().for_each(|at| *at = Some((ladder, rung)));
            }
        }
        let (answers, agent) = (vec![None; probes.ladders.len()], agent as u32);
        let (events, is_done, was_running, indices, rounds) = Default::default();
        Self { probes, agent, events, is_done, was_running, rungs, answers, indices, rounds }
    }

    /// [Ticks](Agent::tick) the agent. A condition that panics in a probe is left out of later traces.
    pub fn tick<G: Game>(&mut self, agent: &mut Agent<G::Node, G::Memory>, game: &mut G) -> Status {
        self.tick_probing_with(agent, game, check_or_catch)
    }

    /// Like [`tick`](Self::tick), for a game whose conditions fail in another way than by a panic. `probe` evaluates
    /// a condition that the tree has not asked for, and returns `None` if that fails.
    pub fn tick_probing_with<G: Game>(
        &mut self,
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
        probe: fn(&mut G, &G::Node) -> Option<bool>,
    ) -> Status {
        self.call(Entry::Tick, agent, game, probe)
    }

    /// [Interrupts](Agent::interrupt) the agent.
    pub fn interrupt<G: Game>(&mut self, agent: &mut Agent<G::Node, G::Memory>, game: &mut G) {
        self.call(Entry::Interrupt, agent, game, check_or_catch);
    }

    /// [Resets](Agent::reset) the agent.
    pub fn reset<G: Game>(&mut self, agent: &mut Agent<G::Node, G::Memory>, game: &mut G) {
        self.call(Entry::Reset, agent, game, check_or_catch);
    }

    #[inline(never)]
    fn call<G: Game>(
        &mut self,
        entry: Entry,
        agent: &mut Agent<G::Node, G::Memory>,
        game: &mut G,
        probe: Probe<G>,
    ) -> Status {
        let (tree, now) = (agent.tree().clone(), game.now());
        if tree.size() != self.rungs.len() && !self.is_done {
            self.push(Event::OtherTree);
            self.is_done = true;
        }
        if self.was_running != Some(agent.is_running()) {
            self.push(Event::Begin(self.agent, Entry::Replace, now));
        }
        self.push(Event::Begin(self.agent, entry, now));
        let traced = &mut Traced::new(game, self, &tree, probe);
        let mut status = Status::Running;
        match entry {
            Entry::Tick => {
                traced.probe();
                status = agent.tick(traced);
                self.push(Event::End(status_code(status)));
            }
            Entry::Interrupt => agent.interrupt(traced),
            Entry::Reset | Entry::Replace => agent.reset(traced),
        }
        self.was_running = Some(agent.is_running());
        status
    }

    pub(super) fn push(&mut self, event: Event) {
        if !self.is_done {
            self.events.push(event);
        }
    }

    /// Returns the index of one of the game's nodes in its tree.
    pub(super) fn index_of<N>(&mut self, tree: &Tree<N>, node: &N) -> u32 {
        let address = |node: &N| std::ptr::from_ref(node).addr();
        let find = |indices: &[(usize, u32)]| {
            let place = indices.binary_search_by_key(&address(node), |(address, _)| *address);
            place.ok().map(|place| indices[place].1)
        };
        find(&self.indices).unwrap_or_else(|| {
            let entry = |index| Some((address(tree.node(NodeId::new(index))?), index));
            self.indices = (0..tree.size() as u32).filter_map(entry).collect();
            self.indices.sort_unstable();
            find(&self.indices).unwrap_or_default()
        })
    }

    /// Returns the ladder and the rung of a node, if it is on one.
    pub(super) fn rung_of(&self, node: u32) -> Option<(usize, usize)> {
        *self.rungs.get(node as usize)?
    }

    /// Finds the answers of all ladders. It then evaluates one rung again, another each time, so that a condition
    /// shows that it cannot be probed before any tree relies on it.
    pub(super) fn probe(&mut self, mut check: impl FnMut(u32) -> Option<bool>) {
        if self.is_done {
            return;
        }
        for (ladder, (nodes, earlier)) in
            (0..).zip(self.probes.ladders.iter().zip(&mut self.answers))
        {
            let rungs = nodes.len().min(MAX_RUNGS);
            match Answers::find(rungs, *earlier, |rung| check(nodes[rung])) {
                Some(answers) if earlier.replace(answers) == Some(answers) => {}
                Some(answers) => self.events.push(Event::Answers(ladder, answers)),
                None => {
                    self.events.push(Event::Unstable(ladder));
                    self.is_done = true;
                    return;
                }
            }
        }
        self.events.push(Event::Probed);
        self.rounds += 1;
        if let Some(ladder) = self.rounds.checked_rem(self.answers.len()) {
            let nodes = &self.probes.ladders[ladder];
            let rung = self.rounds / self.answers.len() % nodes.len();
            let answer = check(nodes[rung]);
            self.verify((ladder, rung), answer);
        }
    }

    /// Compares a real answer with the one that the last probe implies.
    pub(super) fn verify(&mut self, (ladder, rung): (usize, usize), answer: Option<bool>) {
        if self.answers[ladder].map(|answers| answers.of(rung)) != answer {
            self.push(Event::Unstable(ladder as u32));
        }
    }
}

fn check_or_catch<G: Game>(game: &mut G, condition: &G::Node) -> Option<bool> {
    catch_unwind(AssertUnwindSafe(|| game.check(condition))).ok()
}
