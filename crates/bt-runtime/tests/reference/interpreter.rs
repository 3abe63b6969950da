//! The rules of the nodes, as a plain interpreter that walks down from the root on every tick.

use bt_runtime::{Directive, Ends, Exit, Game, Status, Transition};

use crate::recorder::Recorder;
use crate::spec::{Kind, Spec, uses_key, weight};

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Done(bool),
    Running,
    Interrupted,
}

use Answer::{Done, Interrupted, Running};

/// The game, and the number of the tick.
pub(crate) struct Now<'a>(pub &'a mut Recorder, pub u32);

#[derive(Default)]
pub(crate) struct Node {
    kind: Kind,
    id: usize,
    children: Vec<Node>,
    active: bool,
    memory: u32,
    timer: u64,
    last_answer: bool,
    passes: u64,
    /// The time or the count that it has read on entry, or `None` if its key was not set.
    amount: Option<u64>,
    /// The runs that a limit has counted, or the children of a memory sequence that have succeeded.
    count: u64,
    first_result: Option<bool>,
    pass_began: u32,
    /// For each child, its result in this run of the node.
    results: Vec<Option<bool>>,
}

impl Node {
    pub(crate) fn new(spec: &Spec, next: &mut usize) -> Self {
        let id = std::mem::replace(next, *next + 1);
        let children = spec.1.iter().map(|child| Self::new(child, next)).collect();
        Self { kind: spec.0, id, children, ..Self::default() }
    }

    pub(crate) fn tick_root(&mut self, now: &mut Now) -> Status {
        match self.tick(now, &[]) {
            Done(succeeded) => return succeeded.into(),
            Interrupted => self.abort(now.0),
            Running => {}
        }
        Status::Running
    }

    pub(crate) fn active_nodes(&self) -> Vec<usize> {
        let below = self.children.iter().flat_map(Self::active_nodes);
        self.active.then_some(self.id).into_iter().chain(below).collect()
    }

    pub(crate) fn abort(&mut self, game: &mut Recorder) {
        if self.active {
            self.leave(game, Exit::Aborted, true);
        }
    }

    fn leave(&mut self, game: &mut Recorder, reason: Exit, was_let_in: bool) {
        self.children.iter_mut().for_each(|child| child.abort(game));
        let counts = |ends| match reason {
            Exit::Succeeded => ends != Ends::Failure,
            Exit::Failed => ends != Ends::Success,
            Exit::Aborted => ends == Ends::Any,
        };
        match self.kind {
            Kind::Action | Kind::Decorator => game.exit(&self.id, &mut self.memory, reason),
            Kind::Cooldown(time, starts) if was_let_in && counts(starts) => {
                self.timer = game.now.saturating_add(self.read(game, time).unwrap_or(0));
            }
            Kind::RunLimit(_, counted) if was_let_in && counts(counted) => self.count += 1,
            Kind::Once(_) if was_let_in && reason != Exit::Aborted => {
                self.first_result = Some(reason == Exit::Succeeded)
            }
            Kind::Memory(_, resets)
                if reason == Exit::Succeeded || resets && reason == Exit::Aborted =>
            {
                self.count = 0
            }
            _ => {}
        }
        self.active = false;
        game.transition(self.id, Transition::Exited(reason));
    }

    fn read(&self, game: &mut Recorder, fixed: u64) -> Option<u64> {
        if uses_key(self.id) { game.amount(self.id) } else { Some(fixed) }
    }

    /// The result of a node that does not let its child run now.
    fn refusal(&self, game: &mut Recorder) -> Option<bool> {
        match self.kind {
            Kind::Cooldown(..) if game.now < self.timer => Some(false),
            Kind::RunLimit(most, _) if self.count >= self.read(game, most.into()).unwrap_or(0) => {
                Some(false)
            }
            Kind::Once(later) => self.first_result.map(|first| later.unwrap_or(first)),
            _ => None,
        }
    }

    /// A copy without the children.
    fn head(&self) -> Self {
        Self { children: Vec::new(), results: Vec::new(), ..*self }
    }

    /// Makes the guards from the index `from` on forget their last answers.
    fn forget(&mut self, from: usize) {
        self.last_answer &= self.id < from;
        self.children.iter_mut().for_each(|child| child.forget(from));
    }

    /// `way` is empty, or lists the ids from this node down to a guard that has fired.
    fn tick(&mut self, now: &mut Now, way: &[usize]) -> Answer {
        let is_new = !std::mem::replace(&mut self.active, true);
        if is_new {
            now.0.transition(self.id, Transition::Entered);
            self.begin(now, way);
        }
        let refusal = if is_new { self.refusal(now.0) } else { None };
        let answer = refusal.map_or_else(|| self.answer(now, is_new, way), Done);
        if let Done(succeeded) = answer {
            self.leave(
                now.0,
                if succeeded { Exit::Succeeded } else { Exit::Failed },
                refusal.is_none(),
            );
        }
        // An action that has just been ticked may raise an interrupt, whatever it answered.
        if self.kind == Kind::Action && now.0.take_interrupt() { Interrupted } else { answer }
    }

    fn begin(&mut self, now: &mut Now, way: &[usize]) {
        if way.is_empty() {
            self.forget(0);
        }
        (self.passes, self.results) = (0, vec![None; self.children.len()]);
        self.amount = Some(u64::MAX);
        match self.kind {
            Kind::Wait(time) | Kind::Delay(time) | Kind::TimeLimit(time) => {
                self.amount = self.read(now.0, time);
                self.timer = now.0.now.saturating_add(self.amount.unwrap_or(0));
            }
            Kind::RandomWait(least, more) => {
                self.timer = now.0.now + least + ((more * u64::from(now.0.random())) >> 32);
            }
            Kind::Loop(_, Some(count)) | Kind::YieldingRepeat(Some(count)) => {
                self.amount = self.read(now.0, count.into())
            }
            Kind::Chance(quarters) => {
                let parts = self.read(now.0, quarters << 30).unwrap_or(0);
                self.amount = (u64::from(now.0.random()) < parts).then_some(parts);
            }
            Kind::Action | Kind::Decorator => {
                self.memory = 0;
                now.0.enter(&self.id, &mut self.memory);
            }
            _ => {}
        }
    }

    fn answer(&mut self, now: &mut Now, is_new: bool, way: &[usize]) -> Answer {
        let (is_due, onward) = (now.0.now >= self.timer, way.get(1..).unwrap_or(&[]));
        match self.kind {
            _ if self.amount.is_none() => Done(false),
            Kind::Write => Done(now.0.write_key(self.id)),
            Kind::Action => match now.0.tick(&self.id, &mut self.memory) {
                Status::Running => Running,
                status => Done(status == Status::Success),
            },
            Kind::Condition => Done(now.0.check(&self.id)),
            Kind::Constant(result) => Done(result),
            Kind::Interrupt => Interrupted,
            Kind::Wait(_) | Kind::RandomWait(..) | Kind::Delay(_) if !is_due => Running,
            Kind::Wait(_) | Kind::RandomWait(..) => Done(true),
            Kind::TimeLimit(_) if is_due => Done(false),
            Kind::Chain(moves_on) => self.chain(now, moves_on, onward),
            Kind::Reactive(moves_on) => self.reactive(now, moves_on),
            Kind::Parallel(successes, failures) => self.parallel(now, successes, failures),
            Kind::Random | Kind::RandomSequence | Kind::Utility => self.chooser(now),
            Kind::Memory(yields, _) => self.remembering(now, yields),
            Kind::Branching(is_reactive) => self.branching(now, is_reactive),
            Kind::FullParallel(successes, failures, repeats) => {
                self.full_parallel(now, [failures, successes], repeats)
            }
            Kind::YieldingRepeat(_) => self.passes(now, true, true, onward),
            Kind::Switch => self.switch(now),
            Kind::Loop(again_on, _) => self.passes(now, again_on, false, onward),
            Kind::Guard(negate, abort) if if is_new { way.is_empty() } else { abort.own() } => {
                self.last_answer = now.0.check(&self.id) != negate;
                if self.last_answer { self.children[0].tick(now, &[]) } else { Done(false) }
            }
            Kind::Service(interval) if is_due => {
                self.timer = now.0.now.saturating_add(self.read(now.0, interval).unwrap_or(0));
                now.0.serve(&self.id);
                if now.0.take_interrupt() {
                    Interrupted
                } else {
                    self.children[0].tick(now, onward)
                }
            }
            Kind::Decorator => match now.0.supervise(&self.id, &mut self.memory) {
                Directive::Continue => self.pass_through(now, onward),
                directive => Done(directive == Directive::Succeed),
            },
            _ => self.pass_through(now, onward),
        }
    }

    fn pass_through(&mut self, now: &mut Now, way: &[usize]) -> Answer {
        match (self.children[0].tick(now, way), self.kind) {
            (Done(result), Kind::Invert) => Done(!result),
            (Done(_), Kind::Force(result)) => Done(result),
            (Done(true), Kind::UntilFailure) => Running,
            (Done(result), Kind::Decorator) => {
                Done(now.0.conclude(&self.id, &mut self.memory, result))
            }
            (answer, _) => answer,
        }
    }

    fn running_child(&self) -> Option<usize> {
        self.children.iter().position(|child| child.active)
    }

    fn chain(&mut self, now: &mut Now, moves_on: bool, way: &[usize]) -> Answer {
        let (running, mut way) = (self.running_child(), way.to_vec());
        let armed = if moves_on { 0 } else { running.unwrap_or(0) };
        if let Some(fired) =
            self.children[..armed].iter_mut().find_map(|child| child.poll(now.0, &[]))
        {
            self.children[armed].abort(now.0);
            self.forget(fired[fired.len() - 1] + 1);
            way = fired;
        }
        let first =
            self.children.iter().position(|child| way.first() == Some(&child.id)).or(running);
        for child in &mut self.children[first.unwrap_or(0)..] {
            match child.tick(now, &std::mem::take(&mut way)) {
                Done(result) if result == moves_on => {}
                answer => return answer,
            }
        }
        Done(moves_on)
    }

    /// Evaluates the armed guards of a branch, and returns the path to the first that fires.
    /// `above` holds the nodes on the path to this one.
    fn poll(&mut self, game: &mut Recorder, above: &[&Self]) -> Option<Vec<usize>> {
        if let Kind::Guard(negate, abort) = self.kind
            && abort.lower()
        {
            let holds = game.check(&self.id) != negate;
            let lets_in = |node: &&Self| match node.kind {
                Kind::Guard(_, abort) if abort.lower() => node.last_answer,
                Kind::Guard(negate, _) => game.check(&node.id) != negate,
                _ => node.refusal(game).is_none(),
            };
            let fires = holds && !self.last_answer && above.iter().all(lets_in);
            self.last_answer = fires || (holds && self.last_answer);
            if fires {
                return Some(above.iter().map(|node| node.id).chain([self.id]).collect());
            }
        }
        use Kind::*;
        if matches!(self.kind, Chain(true) | Reactive(_) | Parallel(..) | Random | Utility | Switch)
            || matches!(self.kind, RandomSequence | Memory(..) | Branching(_) | FullParallel(..))
        {
            return None;
        }
        let head = self.head();
        let way = [above, &[&head]].concat();
        self.children.iter_mut().find_map(|child| child.poll(game, &way))
    }

    fn reactive(&mut self, now: &mut Now, moves_on: bool) -> Answer {
        for index in 0..self.children.len() {
            match self.children[index].tick(now, &[]) {
                Done(result) if result == moves_on => {}
                Running => {
                    self.children[index + 1..].iter_mut().for_each(|later| later.abort(now.0));
                    return Running;
                }
                answer => return answer,
            }
        }
        Done(moves_on)
    }

    fn parallel(&mut self, now: &mut Now, successes: u32, failures: u32) -> Answer {
        let all = self.children.len();
        let count = |count: u32| Some(count as usize % (all + 1)).filter(|&n| n > 0).unwrap_or(all);
        for index in 0..all {
            if self.results[index].is_none() {
                match self.children[index].tick(now, &[]) {
                    Done(result) => self.results[index] = Some(result),
                    Interrupted => return Interrupted,
                    Running => {}
                }
            }
            let tally = |result| self.results.iter().filter(|&&got| got == Some(result)).count();
            if tally(true) >= count(successes) {
                return Done(true);
            }
            if tally(false) >= count(failures) || all - tally(false) < count(successes) {
                return Done(false);
            }
        }
        if all == 0 { Done(true) } else { Running }
    }

    fn full_parallel(&mut self, now: &mut Now, enough: [u32; 2], repeats: bool) -> Answer {
        for (child, result) in self.children.iter_mut().zip(&mut self.results) {
            if repeats || result.is_none() {
                *result = match child.tick(now, &[]) {
                    Done(result) => Some(result),
                    Running => None,
                    Interrupted => return Interrupted,
                };
            }
        }
        let ended = Vec::from_iter(self.results.iter().flatten().copied());
        for (place, &result) in ended.iter().enumerate() {
            if ended[..=place].iter().filter(|&&other| other == result).count() as u32
                >= enough[usize::from(result)]
            {
                return Done(result);
            }
        }
        if !repeats && ended.len() == self.children.len() { Done(false) } else { Running }
    }

    fn remembering(&mut self, now: &mut Now, yields: bool) -> Answer {
        let all = self.children.len() as u64;
        while let Some(child) = self.children.get_mut(self.count as usize) {
            let is_new = !child.active;
            match child.tick(now, &[]) {
                Done(true) => self.count += 1,
                answer => return answer,
            }
            if yields && is_new && self.count < all {
                return Running;
            }
        }
        Done(true)
    }

    fn branching(&mut self, now: &mut Now, is_reactive: bool) -> Answer {
        if is_reactive || self.results[0].is_none() {
            match self.children[0].tick(now, &[]) {
                Done(holds) => self.results[0] = Some(holds),
                answer => return answer,
            }
        }
        let (taken, other) = if self.results[0] == Some(true) { (1, 2) } else { (2, 1) };
        self.children.get_mut(other).into_iter().for_each(|child| child.abort(now.0));
        self.children.get_mut(taken).map_or(Done(false), |child| child.tick(now, &[]))
    }

    fn chooser(&mut self, now: &mut Now) -> Answer {
        let moves_on = self.kind == Kind::RandomSequence;
        while let Some(index) = self.running_child().or_else(|| self.pick(now.0)) {
            match self.children[index].tick(now, &[]) {
                Done(result) if result == moves_on => self.results[index] = Some(result),
                answer => return answer,
            }
        }
        Done(moves_on)
    }

    fn pick(&self, game: &mut Recorder) -> Option<usize> {
        let untried: Vec<usize> =
            (0..self.children.len()).filter(|&i| self.results[i].is_none()).collect();
        if self.kind == Kind::Utility {
            let scores = untried
                .iter()
                .map(|&i| (game.score(&self.id, i), i))
                .filter(|(score, _)| !score.is_nan());
            return scores.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, i)| i);
        }
        let tickets: Vec<usize> =
            untried.iter().flat_map(|&i| vec![i; weight(i) as usize]).collect();
        (!tickets.is_empty()).then(|| tickets[(game.random() as usize * tickets.len()) >> 32])
    }

    fn switch(&mut self, now: &mut Now) -> Answer {
        let choice = now.0.choose(&self.id, self.children.len());
        if let Some(old) = self.running_child().filter(|&old| Some(old) != choice) {
            self.children[old].abort(now.0);
        }
        choice
            .and_then(|index| self.children.get_mut(index))
            .map_or(Done(false), |child| child.tick(now, &[]))
    }

    fn passes(&mut self, now: &mut Now, again_on: bool, yields: bool, mut way: &[usize]) -> Answer {
        while self.amount != Some(self.passes) {
            if !self.children[0].active {
                self.pass_began = now.1;
            }
            match self.children[0].tick(now, std::mem::take(&mut way)) {
                Done(result) if result == again_on => self.passes += 1,
                answer => return answer,
            }
            if (yields || self.pass_began == now.1) && self.amount != Some(self.passes) {
                return Running;
            }
        }
        Done(again_on)
    }
}
