//! One lesson: play until the reward stops improving, go back a little, and find what would have helped.

use std::collections::{BTreeMap, VecDeque};

use bt_chromosome::Node;
use bt_chromosome::runtime::{Exit, NodeId, Observer, Transition};
use bt_world::replay::MAX_FRAMES;
use bt_world::{Ending, Failure, Playthrough, Stepper};
use gp_ops::Random;

use super::actions::{Merit, Tried};
use super::clause::Clause;
use super::learned::{Frame, Learned, Rule};
use crate::strategy::Setup;

/// The number of moments at which a lesson tries the single actions, and the number of those at
/// which it also breeds action trees.
const MOMENTS: usize = 12;
const BRED_MOMENTS: usize = 2;

/// A moment is picked e times less often for each such share of a window that lies between it and
/// the last gain.
const RECENCY: f64 = 0.5;

/// The most windows by which a lesson goes back from the last gain.
const WINDOWS_BACK: usize = 3;

type Play<'a> = Box<dyn Playthrough<'a> + 'a>;

pub(super) struct Lesson<'a> {
    pub setup: &'a Setup,
    pub frame: &'a Frame,
    pub learned: &'a Learned,
    /// The frames that have been played.
    pub steps: u64,
}

pub(super) enum Finding {
    /// There is nothing to learn.
    Won,
    Rule(Rule),
    /// The safe subtree did not let the learned one run in a single frame.
    Overruled,
    Nothing,
}

/// A game up to where it went wrong.
struct Trouble<'a> {
    /// The best reward, and the frame that gave it.
    record: Record,
    /// The last frames in which the learned subtree ran in a new situation.
    moments: VecDeque<Moment<'a>>,
    /// Every situation in which the learned subtree ran, with the first frame in which it did.
    seen: BTreeMap<Vec<bool>, usize>,
}

#[derive(Clone, Copy)]
struct Record {
    reward: f64,
    frame: usize,
}

struct Moment<'a> {
    frame: usize,
    situation: Vec<bool>,
    play: Play<'a>,
}

/// One description of one moment, and the actions that have been tried for it.
struct Try<'a, 'b> {
    moment: &'a Moment<'b>,
    clause: Clause,
    tried: Tried<'a>,
}

/// Picks the best rule. Where two dangers come close together, one rule can only get past the
/// first. So if no action helps, any gain is accepted.
fn best_of(tries: Vec<Try<'_, '_>>, to_beat: f64) -> Finding {
    let rules = tries.into_iter().filter_map(|Try { moment, clause, tried }| {
        let (merit, action) =
            tried.best.filter(|(merit, _)| merit.helps || merit.reward > to_beat)?;
        Some((merit, Rule { situation: moment.situation.clone(), clause, action }))
    });
    let best = rules.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map_or(Finding::Nothing, |(_, rule)| Finding::Rule(rule))
}

impl<'a> Trouble<'a> {
    /// Picks one of the last moments, preferring those near the last gain, and a clause that tells
    /// it apart from the earlier situations.
    fn describe(&self, window: usize, random: &mut Random) -> Option<(&Moment<'a>, Clause)> {
        let age = |moment: &Moment<'_>| moment.frame.abs_diff(self.record.frame) as f64;
        let chance = |moment| libm::exp(-age(moment) / (RECENCY * window as f64));
        let moment = random
            .weighted(self.moments.iter().map(chance))
            .map_or(self.moments.back(), |at| self.moments.get(at))?;
        let before = self.seen.iter().filter(|(_, first)| **first < moment.frame);
        let before = before.map(|(situation, _)| situation.as_slice()).collect();
        Some((moment, Clause::describing(&moment.situation, before, random)))
    }
}

/// Observes whether a node has run in a tick.
struct Turn {
    node: usize,
    is_running: bool,
    has_ended: bool,
}

impl Observer for Turn {
    fn observe(&mut self, node: NodeId, transition: Transition) {
        if node.index() == self.node {
            self.is_running = transition == Transition::Entered;
            self.has_ended = !self.is_running && transition != Transition::Exited(Exit::Aborted);
        }
    }
}

impl Record {
    /// Takes the reward after a frame, and returns for how many frames there has been no gain.
    fn note(&mut self, reward: f64, frame: usize) -> usize {
        if reward > self.reward || self.reward.is_nan() && !reward.is_nan() {
            *self = Self { reward, frame };
        }
        frame - self.frame
    }
}

impl Lesson<'_> {
    pub(super) fn take(
        &mut self,
        stepper: &dyn Stepper,
        case: &str,
        seed: u64,
        random: &mut Random,
    ) -> Result<Finding, Failure> {
        let tree = self.frame.tree(self.learned);
        let play = stepper.begin_with(case, seed, &tree, &self.frame.vocabulary.conditions)?;
        let Some(trouble) = self.play_into_trouble(play)? else { return Ok(Finding::Won) };
        if trouble.moments.is_empty() {
            return Ok(Finding::Overruled);
        }
        let (vocabulary, learned) = (&self.frame.vocabulary, self.learned);
        let (to_beat, mut tries) = (trouble.record.reward, Vec::<Try<'_, '_>>::new());
        for _ in 0..MOMENTS {
            let Some((moment, clause)) = trouble.describe(self.window(), random) else { break };
            if tries
                .iter()
                .any(|earlier| earlier.moment.frame == moment.frame && earlier.clause == clause)
            {
                continue;
            }
            let mut tried = Tried::new(self.setup);
            let rehearse = &mut |action: &Node| self.rehearse(moment, to_beat, &clause, action);
            tried.try_each(learned.actions().chain(&vocabulary.actions), rehearse)?;
            let helps = tried.helps();
            tries.push(Try { moment, clause, tried });
            if helps {
                return Ok(best_of(tries, to_beat));
            }
        }
        for Try { moment, clause, tried } in tries.iter_mut().take(BRED_MOMENTS) {
            let rehearse = &mut |action: &Node| self.rehearse(moment, to_beat, clause, action);
            tried.breed(vocabulary, rehearse, random)?;
            if tried.helps() {
                break;
            }
        }
        Ok(best_of(tries, to_beat))
    }

    /// Plays until the reward stops rising. It returns `None` if the tree wins.
    fn play_into_trouble<'a>(
        &mut self,
        mut play: Play<'a>,
    ) -> Result<Option<Trouble<'a>>, Failure> {
        let mut record = Record { reward: self.reward(&*play), frame: 0 };
        let (mut moments, mut seen) = (VecDeque::<Moment<'a>>::new(), BTreeMap::new());
        let mut turn =
            Turn { node: self.frame.learned_index(), is_running: false, has_ended: false };
        for frame in 0..MAX_FRAMES {
            let situation = play.situation();
            let is_new = moments.back().is_none_or(|last| last.situation != situation);
            let moment = is_new.then(|| Moment { frame, situation, play: play.save() });
            turn.has_ended = false;
            let ending = play.step(Some(&mut turn))?;
            self.steps += 1;
            if let Some(moment) = moment.filter(|_| turn.is_running || turn.has_ended) {
                seen.entry(moment.situation.clone()).or_insert(frame);
                let reach = WINDOWS_BACK * self.window();
                while moments.pop_front_if(|old| old.frame + reach < record.frame).is_some() {}
                moments.push_back(moment);
            }
            let idle = record.note(self.reward(&*play), frame + 1);
            if ending.is_some() || idle >= self.window() {
                let ending = ending.map_or_else(|| self.play_out(&mut *play), Ok)?;
                return Ok((ending != Ending::Won).then_some(Trouble { record, moments, seen }));
            }
        }
        Err(Failure::endless_episode())
    }

    /// Plays to the end, because a tree may pause for longer than a window and still win.
    fn play_out(&mut self, play: &mut dyn Playthrough<'_>) -> Result<Ending, Failure> {
        let step = |_| {
            self.steps += 1;
            play.step(None).transpose()
        };
        (0..MAX_FRAMES).find_map(step).unwrap_or_else(|| Err(Failure::endless_episode()))
    }

    /// Plays on from a moment with one more branch. The branch helps if the tree wins, or if it
    /// beats `to_beat` and has not lost a window later.
    fn rehearse(
        &mut self,
        moment: &Moment<'_>,
        to_beat: f64,
        clause: &Clause,
        action: &Node,
    ) -> Result<Merit, Failure> {
        let mut play = moment.play.save();
        play.swap(&self.frame.tree(&self.learned.with_branch(clause, action)))?;
        let (mut record, mut beaten) = (Record { reward: self.reward(&*play), frame: 0 }, None);
        for frame in 1..MAX_FRAMES {
            let ending = play.step(None)?;
            self.steps += 1;
            let idle = record.note(self.reward(&*play), frame);
            beaten = beaten.or((record.reward > to_beat).then_some(frame));
            let is_through = beaten.is_some_and(|since| frame >= since + self.window());
            if ending.is_some() || is_through || idle >= self.window() {
                let helps = ending.map_or(is_through, |ending| ending == Ending::Won);
                return Ok(Merit { helps, reward: record.reward });
            }
        }
        Err(Failure::endless_episode())
    }

    fn reward(&self, play: &dyn Playthrough<'_>) -> f64 {
        let size = self.setup.size(&self.setup.starts[0]);
        play.weigh_record(&|record| self.setup.scorer.score(record, size))
    }

    fn window(&self) -> usize {
        self.setup.evolution().window
    }
}
