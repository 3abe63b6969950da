//! A lesson in which a person teaches the robot: what each key does, and what the screen shows.

use bt_derive::Choice;
use bt_lab::evolve::Ending;
use bt_lab::imitate::{CaseBase, Learner, Mode};
use glam::Vec2;

use crate::battle::Battle;
use crate::field::{GAME_S, SHIP, SIZE, STATION, TOWER, WAVES};
use crate::robot::{self, Brain, Play};
use crate::situation::Behavior;
use crate::teacher::Style;

/// The size of the field in characters. With the panel and two more lines, it fits a terminal of 80
/// by 24.
const COLUMNS: usize = 56;
const ROWS: usize = 20;

/// The number of frames played for each one shown, in fast-forward.
const FAST: usize = 5;

/// How many orders can be taken back.
const UNDOS: usize = 20;

const LEGEND: &str = "
R robot  H hero
S ship   T tower
C charging station
* droid  O generator";

const HELP: &str =
    "t train/test  u undo  arrows walk  s stand  a auto  f fast  space pause  q quit";

/// A key press that a [`Lesson`] handles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// A letter, a digit or the space.
    Char(char),
    /// An arrow key, as a direction `[x, y]` in which y points down.
    Arrow([f32; 2]),
}

/// A series of games in which a person gives orders and watches what the robot learns. It does no
/// I/O: call [`press`](Self::press) and [`advance`](Self::advance), and show its
/// [`screen`](Self::screen).
#[derive(Debug)]
pub struct Lesson {
    play: Play<Learner>,
    agent: Brain,
    /// The case base as it was before each of the last orders, for undo.
    earlier: Vec<CaseBase>,
    seed: u64,
    is_paused: bool,
    is_fast: bool,
    /// How the last game ended. It is shown until the next game starts.
    ending: Option<Ending>,
}

impl Lesson {
    /// Creates a paused lesson. It starts in training mode if there are no cases, and otherwise in
    /// test mode.
    pub fn new(cases: CaseBase, hero: Style, seed: u64) -> Self {
        let mode = if cases.is_empty() { Mode::Training } else { Mode::Execution };
        let play = Play::new(Battle::new(hero, seed), Learner::new(cases, mode));
        let (agent, earlier) = (robot::agent(), Vec::new());
        Self { play, agent, earlier, seed, is_paused: true, is_fast: false, ending: None }
    }

    /// Returns all the cases that the robot has learned.
    pub fn cases(&self) -> &CaseBase {
        self.play.mind.cases()
    }

    /// Handles a key press.
    pub fn press(&mut self, key: Key) {
        let Play { mind, battle, .. } = &mut self.play;
        match key {
            Key::Char(digit @ '1'..='4') => {
                self.earlier.drain(..self.earlier.len().saturating_sub(UNDOS - 1));
                self.earlier.push(mind.cases().clone());
                mind.set_order(Some(digit as usize - '1' as usize));
                self.is_paused = false;
            }
            Key::Char('u') => {
                mind.set_order(None);
                self.earlier.pop().into_iter().for_each(|cases| *mind.cases_mut() = cases);
            }
            Key::Char('0') => mind.set_order(None),
            Key::Char('t') if mind.mode() == Mode::Training => mind.set_mode(Mode::Execution),
            Key::Char('t') => mind.set_mode(Mode::Training),
            Key::Char(' ') => self.is_paused = !self.is_paused,
            Key::Char('f') => self.is_fast = !self.is_fast,
            Key::Char('s') => battle.hero.steering = Some(Vec2::ZERO),
            Key::Char('a') => battle.hero.steering = None,
            Key::Arrow(way) => battle.hero.steering = Some(Vec2::from(way).normalize_or_zero()),
            Key::Char(_) => {}
        }
    }

    /// Advances the game by a twentieth of a second, unless it is paused or waiting for an order.
    pub fn advance(&mut self) {
        for _ in 0..if self.is_fast { FAST } else { 1 } {
            if self.is_paused || self.awaits_order() {
                return;
            }
            self.agent.tick(&mut self.play);
            self.ending = self.play.battle.step();
            if self.ending.is_some() {
                self.agent.reset(&mut self.play);
                (self.seed, self.is_paused) = (self.seed.wrapping_add(1), true);
                self.play.battle = Battle::new(self.play.battle.hero.style, self.seed);
                self.play.mind.set_order(None);
            }
        }
    }

    fn awaits_order(&self) -> bool {
        self.play.mind.mode() == Mode::Training && self.play.mind.order().is_none()
    }

    /// Returns the lines of text to show.
    pub fn screen(&self) -> Vec<String> {
        let edge = || [format!("+{}+", "-".repeat(COLUMNS))];
        let rows = self.field().map(|row| format!("|{}|", String::from_iter(row)));
        let panel = self.panel().into_iter().chain(std::iter::repeat(String::new()));
        let lines = edge().into_iter().chain(rows).chain(edge()).zip(panel);
        let lines = lines.map(|(field, panel)| format!("{field} {panel}"));
        lines.chain([self.advice(), HELP.to_owned()]).collect()
    }

    fn field(&self) -> [[char; COLUMNS]; ROWS] {
        let (mut cells, battle) = ([[' '; COLUMNS]; ROWS], &self.play.battle);
        let generators = WAVES.iter().flat_map(|wave| wave.generators).map(|&place| (place, 'O'));
        let droids = battle.droids.iter().map(|droid| (droid.place, '*'));
        let buildings = [(SHIP, 'S'), (TOWER, 'T'), (STATION, 'C')];
        let allies = [(battle.hero.place, 'H'), (battle.robot.place, 'R')];
        for (place, sign) in generators.chain(droids).chain(buildings).chain(allies) {
            let cell = |share: f32, count: usize| ((share * count as f32) as usize).min(count - 1);
            cells[cell(place.y / SIZE.y, ROWS)][cell(place.x / SIZE.x, COLUMNS)] = sign;
        }
        cells
    }

    fn panel(&self) -> Vec<String> {
        let Play { mind, battle, .. } = &self.play;
        let mode = if mind.mode() == Mode::Training { "TRAINING" } else { "TEST" };
        let mut lines = vec![
            format!("{mode}, {} cases", mind.cases().len()),
            format!("{:.0} of {GAME_S} s, wave {}", battle.seconds(), battle.waves_begun()),
            String::new(),
        ];
        let values = mind.cases().attributes().iter().zip(battle.situation());
        lines
            .extend(values.map(|(attribute, value)| format!("{:<12}{value:>5}", attribute.name())));
        lines.push(String::new());
        for (key, &name) in (1..).zip(Behavior::WORDS) {
            let mark =
                if battle.robot.behavior.is_some_and(|now| now.word() == name) { '>' } else { ' ' };
            lines.push(format!("{mark} {key} {name}"));
        }
        lines.extend(LEGEND.lines().map(str::to_owned));
        lines
    }

    fn advice(&self) -> String {
        let past = match self.ending {
            Some(Ending::Won) => "The ship has held. ",
            Some(_) => "The ship is lost. ",
            None => "",
        };
        let next = match (self.play.mind.mode(), self.play.mind.order()) {
            _ if self.awaits_order() => "Give an order with 1 to 4, or press t to test.",
            _ if self.is_paused => "Paused. Press space to go on.",
            (Mode::Training, _) => "The robot obeys and learns. Give orders with 1 to 4.",
            (_, None) if self.cases().is_empty() => {
                "The robot knows nothing yet. Press t to train it."
            }
            (_, None) => "The robot decides. If it is wrong, correct it with 1 to 4.",
            (_, Some(_)) => "You are correcting the robot. Press 0 to let it decide again.",
        };
        format!("{past}{next}")
    }
}
