//! A game whose answers are scripted or drawn from a seed, and that logs the calls it gets.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use bt_chromosome::runtime::blackboard::{BoundKey, Value};
use bt_chromosome::runtime::{Agent, Directive, Exit, Game, Status};

#[derive(Default)]
pub(crate) struct Script {
    answers: HashMap<String, Vec<char>>,
    /// How often each action has been ticked.
    turns: HashMap<String, usize>,
    seed: Option<u64>,
    tick: usize,
    pub now: u64,
    pub step: u64,
    random: u32,
    pub keys: HashMap<String, Value>,
    /// What the trace shows of the current tick.
    events: Vec<String>,
    /// Every call so far, except those to conditions.
    pub calls: Vec<String>,
}

impl Script {
    /// Answers are given as `name=LETTERS`. A condition has a letter for each tick. An action has one for
    /// each call, and runs for ever by default. The last letter stays.
    pub(crate) fn new(answers: &str) -> Self {
        let pairs = answers.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        let answers =
            pairs.map(|(name, letters)| (name.to_owned(), letters.chars().collect())).collect();
        Self { answers, step: 100_000, ..Self::default() }
    }

    /// Answers by a hash of the seed and the number of calls so far.
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { seed: Some(seed), random: seed as u32, ..Self::new("") }
    }

    /// The scripted letter for a turn, or one of `choices` if the game is seeded.
    fn letter(&self, name: &str, turn: usize, choices: &[u8]) -> char {
        if let Some(seed) = self.seed {
            let mut hasher = DefaultHasher::new();
            (seed, name, self.calls.len()).hash(&mut hasher);
            return choices[hasher.finish() as usize % choices.len()].into();
        }
        self.answers.get(name).map_or('R', |letters| letters[turn.min(letters.len() - 1)])
    }

    fn log(&mut self, what: &str, name: &str) {
        self.calls.push(format!("{}: {what} {name}", self.tick));
    }

    /// Each tick as its status and its events, such as `R: abort patrol, enter chase`.
    pub(crate) fn play(&mut self, agent: &mut Agent<String>, ticks: usize) -> Vec<String> {
        let tick = |_| {
            let status = format!("{:?}", agent.tick(self));
            (self.tick, self.now) = (self.tick + 1, self.now + self.step);
            let line = format!("{}: {}", &status[..1], std::mem::take(&mut self.events).join(", "));
            line.trim_end_matches([' ', ':']).to_owned()
        };
        (0..ticks).map(tick).collect()
    }
}

impl Game for Script {
    type Node = String;
    type Memory = ();

    fn now(&self) -> u64 {
        self.now
    }

    fn random(&mut self) -> u32 {
        self.log("random", "");
        self.random = self.random.wrapping_add(0x9E37_79B9);
        self.random
    }

    fn check(&mut self, name: &String) -> bool {
        self.letter(name, self.tick, b"SF") == 'S'
    }

    fn enter(&mut self, name: &String, (): &mut ()) {
        self.log("enter", name);
        self.events.push(format!("enter {name}"));
    }

    fn tick(&mut self, name: &String, (): &mut ()) -> Status {
        self.log("tick", name);
        let turn = *self.turns.entry(name.clone()).and_modify(|turn| *turn += 1).or_default();
        match self.letter(name, turn, b"SFRR") {
            'R' => Status::Running,
            letter => (letter == 'S').into(),
        }
    }

    fn exit(&mut self, name: &String, (): &mut (), reason: Exit) {
        self.log(&format!("{reason:?}"), name);
        if reason == Exit::Aborted {
            self.events.push(format!("abort {name}"));
        }
    }

    fn read(&mut self, key: &BoundKey) -> Option<Value> {
        self.keys.get(key.name()).copied()
    }

    fn write(&mut self, key: &BoundKey, value: Option<Value>) {
        self.log(&format!("write {value:?}"), key.name());
        self.keys.remove(key.name());
        self.keys.extend(value.map(|value| (key.name().to_owned(), value)));
    }

    fn serve(&mut self, name: &String) {
        self.log("serve", name);
        self.events.push(name.clone());
    }

    fn supervise(&mut self, name: &String, (): &mut ()) -> Directive {
        self.log("supervise", name);
        let fails = self.letter(name, self.tick, b"FRRRR") == 'F';
        if fails { Directive::Fail } else { Directive::Continue }
    }

    fn choose(&mut self, name: &String, children: usize) -> Option<usize> {
        self.log("choose", name);
        let letter = self.letter(name, self.tick, &b"0123456789"[..=children]);
        letter.to_digit(10).map(|digit| digit as usize)
    }

    fn score(&mut self, name: &String, child: usize) -> f32 {
        self.log(&format!("score {child}"), name);
        self.letter(name, child, b"012") as u8 as f32
    }
}
