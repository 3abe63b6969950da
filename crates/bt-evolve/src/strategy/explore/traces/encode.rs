//! Turns the trace that a game has sent into its stored form.

use std::collections::HashMap;

use bt_world::Outcome;
use bt_world::trace::{Event, MAX_EVENTS};

use super::conditions::Tracing;
use super::store::Trace;
use super::word::{
    CUT_OFF, END_OF_TURN, ENTRIES, INTERRUPTS, MAX_AGENTS, NEW_STEP, OVER, call_code,
    has_long_reply, word,
};

/// A trace is cut off when it has reached this many bytes.
const MAX_BYTES: usize = 256 << 10;

pub(in crate::strategy::explore) enum Encoded {
    Trace(Trace),
    /// The game has sent no trace, or one that makes no sense.
    Missing,
    /// The game has compiled the tree without the branch that holds the probes.
    OtherTree,
    /// The condition of this name cannot be probed.
    Unstable(String),
}

/// What a trace has said about one agent so far.
#[derive(Clone, Default)]
struct AgentSoFar {
    now: u64,
    step: u64,
    answers: Vec<u8>,
}

impl Tracing {
    pub(in crate::strategy::explore) fn encode(&self, outcome: &Outcome, role: &str) -> Encoded {
        let events = outcome.trace().map_or(&[][..], |trace| &trace.events);
        let condition_on = |ladder: u32| {
            let node = self
                .probes
                .tree
                .node(*self.probes.ladders.get(ladder as usize)?.first()? as usize)?;
            Some(node.subject().to_owned())
        };
        let fault = events.iter().find_map(|event| match *event {
            Event::Unstable(ladder) => condition_on(ladder).map(Encoded::Unstable),
            Event::OtherTree => Some(Encoded::OtherTree),
            _ => None,
        });
        let finite = |record: &[f64]| {
            record.iter().map(|&value| value.is_finite().then_some(value)).collect()
        };
        let trace = || {
            let records = outcome.records(role).map(finite).collect();
            Some(Encoded::Trace(Trace { records, ..self.words(events)? }.with_id()))
        };
        fault.or_else(trace).unwrap_or(Encoded::Missing)
    }

    fn words(&self, events: &[Event]) -> Option<Trace> {
        if !matches!(events.first(), Some(Event::Begin(..))) {
            return None;
        }
        let mut trace = Trace { columns: self.columns.clone(), ..Trace::default() };
        let fresh = AgentSoFar { answers: vec![0; self.columns.len()], ..AgentSoFar::default() };
        let (mut agents, mut agent) = (vec![fresh; MAX_AGENTS], 0);
        let (mut rows, mut end, mut last) = (HashMap::new(), END_OF_TURN, OVER);
        for event in events {
            match *event {
                Event::Begin(..) if trace.bytes() > MAX_BYTES => {
                    last = CUT_OFF;
                    break;
                }
                Event::Begin(index, entry, now) => {
                    agent = index as usize;
                    let known = agents.get_mut(agent)?;
                    let step = now.wrapping_sub(std::mem::replace(&mut known.now, now));
                    let is_new = std::mem::replace(&mut known.step, step) != step;
                    let entry = ENTRIES.iter().position(|&known| known == entry)?;
                    let reply = (agent << 2 | entry) as u8 | if is_new { NEW_STEP } else { 0 };
                    trace.words.push(word(std::mem::replace(&mut end, END_OF_TURN), reply));
                    trace
                        .words
                        .extend([step as u32, (step >> 32) as u32].iter().filter(|_| is_new));
                }
                Event::Answers(ladder, answers) => {
                    *agents[agent].answers.get_mut(ladder as usize)? = answers.0
                }
                Event::Probed => {
                    let answers = &agents[agent].answers;
                    if !rows.contains_key(answers) {
                        trace.rows.extend(answers);
                        rows.insert(answers.clone(), u16::try_from(rows.len() + 1).ok()?);
                    }
                    trace.row_at.resize(trace.words.len(), 0);
                    trace.row_at.push(rows[answers]);
                }
                Event::Call(call, node, reply) => {
                    let code = call_code(call, *self.keys.get(node as usize)?);
                    if has_long_reply(call) {
                        trace.words.extend([word(code, 0), reply]);
                    } else {
                        trace.words.push(word(code, reply as u8 & !INTERRUPTS));
                    }
                }
                Event::Interrupted => *trace.words.last_mut()? |= u32::from(INTERRUPTS),
                Event::End(status) => end = status.into(),
                Event::Unstable(_) | Event::OtherTree => return None,
            }
        }
        trace.words.push(word(end, if events.len() < MAX_EVENTS { last } else { CUT_OFF }));
        Some(trace)
    }
}
