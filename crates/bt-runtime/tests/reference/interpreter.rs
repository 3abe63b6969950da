//! The rules of the nodes, as a plain interpreter that walks down from the root on every tick.

use bt_runtime::{Directive, Exit, Game, Status, Transition};

use crate::recorder::Recorder;
use crate::spec::{Kind, Spec, weight};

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
    passes: u32,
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
        match self.kind {
            Kind::Action | Kind::Decorator => game.exit(&self.id, &mut self.memory, reason),
            Kind::Cooldown(time) if was_let_in => self.timer = game.now + time,
            _ => {}
        }
        self.active = false;
        game.transition(self.id, Transition::Exited(reason));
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
        let is_closed = is_new && matches!(self.kind, Kind::Cooldown(_)) && now.0.now < self.timer;
        let answer = if is_closed { Done(false) } else { self.answer(now, is_new, way) };
        if let Done(succeeded) = answer {
            self.leave(now.0, if succeeded { Exit::Succeeded } else { Exit::Failed }, !is_closed);
        }
        // An action that has just been ticked may raise an interrupt, whatever it answered.
        if self.kind == Kind::Action && now.0.take_interrupt() { Interrupted } else { answer }
    }

    fn begin(&mut self, now: &mut Now, way: &[usize]) {
        if way.is_empty() {
            self.forget(0);
        }
        (self.passes, self.results) = (0, vec![None; self.children.len()]);
        match self.kind {
            Kind::Wait(time) | Kind::Delay(time) | Kind::TimeLimit(time) => {
                self.timer = now.0.now + time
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
            Kind::Action => match now.0.tick(&self.id, &mut self.memory) {
                Status::Running => Running,
                status => Done(status == Status::Success),
            },
            Kind::Condition => Done(now.0.check(&self.id)),
            Kind::Constant(result) => Done(result),
            Kind::Interrupt => Interrupted,
            Kind::Wait(_) | Kind::Delay(_) if !is_due => Running,
            Kind::Wait(_) => Done(true),
            Kind::TimeLimit(_) if is_due => Done(false),
            Kind::Chain(moves_on) => self.chain(now, moves_on, onward),
            Kind::Reactive(moves_on) => self.reactive(now, moves_on),
            Kind::Parallel(successes, failures) => self.parallel(now, successes, failures),
            Kind::Random | Kind::Utility => self.chooser(now),
            Kind::Switch => self.switch(now),
            Kind::Loop(again_on, count) => self.passes(now, again_on, count, onward),
            Kind::Guard(negate, abort) if if is_new { way.is_empty() } else { abort.own() } => {
                self.last_answer = now.0.check(&self.id) != negate;
                if self.last_answer { self.children[0].tick(now, &[]) } else { Done(false) }
            }
            Kind::Service(interval) if is_due => {
                self.timer = now.0.now + interval;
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
    /// `above` holds the id, kind, timer and last result of each node on the path to this one.
    fn poll(
        &mut self,
        game: &mut Recorder,
        above: &[(usize, Kind, u64, bool)],
    ) -> Option<Vec<usize>> {
        if let Kind::Guard(negate, abort) = self.kind
            && abort.lower()
        {
            let holds = game.check(&self.id) != negate;
            let lets_in = |&(id, kind, timer, last_answer): &(usize, Kind, u64, bool)| match kind {
                Kind::Guard(_, abort) if abort.lower() => last_answer,
                Kind::Guard(negate, _) => game.check(&id) != negate,
                Kind::Cooldown(_) => game.now >= timer,
                _ => true,
            };
            let fires = holds && !self.last_answer && above.iter().all(lets_in);
            self.last_answer = fires || (holds && self.last_answer);
            if fires {
                return Some(above.iter().map(|node| node.0).chain([self.id]).collect());
            }
        }
        use Kind::{Chain, Parallel, Random, Reactive, Switch, Utility};
        if matches!(self.kind, Chain(true) | Reactive(_) | Parallel(..) | Random | Utility | Switch)
        {
            return None;
        }
        let way = [above, &[(self.id, self.kind, self.timer, self.last_answer)]].concat();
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

    fn chooser(&mut self, now: &mut Now) -> Answer {
        while let Some(index) = self.running_child().or_else(|| self.pick(now.0)) {
            match self.children[index].tick(now, &[]) {
                Done(false) => self.results[index] = Some(false),
                answer => return answer,
            }
        }
        Done(false)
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

    fn passes(
        &mut self,
        now: &mut Now,
        again_on: bool,
        count: Option<u32>,
        mut way: &[usize],
    ) -> Answer {
        while count != Some(self.passes) {
            if !self.children[0].active {
                self.pass_began = now.1;
            }
            match self.children[0].tick(now, std::mem::take(&mut way)) {
                Done(result) if result == again_on => self.passes += 1,
                answer => return answer,
            }
            if self.pass_began == now.1 && count != Some(self.passes) {
                return Running;
            }
        }
        Done(again_on)
    }
}
