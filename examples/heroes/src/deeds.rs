//! The conditions and actions of a hero's tree.

use bt_lab::evolve::chromosome::runtime::{Exit, Game, Status};
use bt_lab::evolve::fitness::{Ledger, MeasureKey, Measures};
use glam::Vec2;

use crate::hero::{FULL_LIFE, Goal, Hero, REACH_M};
use crate::land::{FRAME_S, FRAMES_A_SECOND, GUILD, INNS, Land, MARKET, around};
use crate::nodes::{Behavior, Op, Sought};

const WALK_SPEED: f32 = 2.5;
const RUN_SPEED: f32 = 3.5;
pub(crate) const SIGHT_M: f32 = 16.0;
const STROLL_M: f32 = 9.0;

const CHEST_GOLD: u32 = 25;
const POTION_LIFE: f32 = 60.0;
const HEALING_A_SECOND: f32 = 10.0;

/// How long it takes to open a chest, to buy something or to drink a potion.
const DEED_S: f32 = 1.0;
/// The shortest stay in a refuge.
const HIDING_S: f32 = 3.0;

/// The keys of the measures that are recorded for each hero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    kills: MeasureKey,
    chests: MeasureKey,
    purchases: MeasureKey,
    potions: MeasureKey,
    flights: MeasureKey,
    pub deaths: MeasureKey,
    /// The seconds spent in each behavior.
    pub behaviors: [MeasureKey; Behavior::NAMES.len()],
}

impl Keys {
    pub(crate) fn register() -> (Self, Measures) {
        let mut measures = Measures::new();
        let [kills, chests, purchases, potions, flights, deaths] =
            ["kills", "chests", "purchases", "potions", "flights", "deaths"]
                .map(|name| measures.register(name));
        let behaviors = Behavior::NAMES.map(|name| measures.register(name));
        (Self { kills, chests, purchases, potions, flights, deaths, behaviors }, measures)
    }
}

/// The part of the game that one hero's tree can use during one tick.
pub(crate) struct Turn<'a> {
    pub land: &'a mut Land,
    pub ledger: &'a mut Ledger,
    pub keys: &'a Keys,
    pub index: usize,
}

impl Game for Turn<'_> {
    type Node = Op;
    /// The seconds that an action has run.
    type Memory = f32;

    fn now(&self) -> u64 {
        u64::from(self.land.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    fn random(&mut self) -> u32 {
        self.land.random.bits() as u32
    }

    fn check(&mut self, condition: &Op) -> bool {
        let hero = &self.land.heroes[self.index];
        match *condition {
            Op::IsScared { courage } => hero.is_scared(&self.land.monsters, courage),
            _ => hero.life < 0.8 * FULL_LIFE,
        }
    }

    fn score(&mut self, selector: &Op, child: usize) -> f32 {
        let Op::Desire(appetites) = selector else { return 0.0 };
        appetites[child] * self.land.random.unit() as f32
    }

    fn enter(&mut self, node: &Op, _: &mut f32) {
        if let Op::Behavior(behavior) = *node {
            self.hero().behavior = Some(behavior);
        }
    }

    fn tick(&mut self, action: &Op, seconds: &mut f32) -> Status {
        *seconds += FRAME_S;
        let is_done = match *action {
            Op::Find(sought) => self.find(sought),
            Op::Go => self.go(),
            Op::Fight => self.fight(),
            Op::Open => self.open(*seconds),
            Op::Buy => self.buy(*seconds),
            Op::Hide => self.hide(*seconds),
            _ => self.drink(*seconds),
        };
        match is_done {
            Some(true) => Status::Success,
            Some(false) => Status::Running,
            None => Status::Failure,
        }
    }

    fn exit(&mut self, node: &Op, _: &mut f32, _: Exit) {
        if let Op::Hide = node {
            self.hero().is_inside = false;
        }
    }
}

/// Each action returns `Some(true)` when it is done, `Some(false)` while it runs, and `None` if it
/// fails.
impl Turn<'_> {
    fn hero(&mut self) -> &mut Hero {
        &mut self.land.heroes[self.index]
    }

    fn count(&mut self, key: MeasureKey) -> Option<bool> {
        self.ledger.add(self.index, key, 1.0);
        Some(true)
    }

    /// Returns a goal's position, or `None` if the goal is gone or out of sight.
    fn place_of(&self, goal: Goal) -> Option<Vec2> {
        let (land, here) = (&self.land, self.land.heroes[self.index].place);
        let seen = |place: Vec2, is_there: bool| {
            (is_there && place.distance(here) <= SIGHT_M).then_some(place)
        };
        match goal {
            Goal::Refuge(place) | Goal::Spot(place) => Some(place),
            Goal::Market => Some(MARKET),
            Goal::Monster(index) => {
                seen(land.monsters[index].place, land.monsters[index].is_alive())
            }
            Goal::Chest(index) => {
                seen(land.chests[index].place, land.chests[index].absent_s == 0.0)
            }
        }
    }

    fn nearest(&self, goals: impl Iterator<Item = Goal>) -> Option<Goal> {
        let here = self.land.heroes[self.index].place;
        let distances = goals.filter_map(|goal| Some((self.place_of(goal)?.distance(here), goal)));
        distances.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, goal)| goal)
    }

    fn reached_goal(&mut self) -> Option<Goal> {
        let goal = self.hero().goal?;
        (self.place_of(goal)?.distance(self.hero().place) <= REACH_M).then_some(goal)
    }

    fn find(&mut self, sought: Sought) -> Option<bool> {
        let place = self.hero().place;
        self.hero().goal = match sought {
            Sought::Refuge => {
                self.count(self.keys.flights);
                self.nearest(INNS.into_iter().chain([GUILD]).map(Goal::Refuge))
            }
            Sought::Monster => self.nearest((0..self.land.monsters.len()).map(Goal::Monster)),
            Sought::Chest => self.nearest((0..self.land.chests.len()).map(Goal::Chest)),
            Sought::Market => (self.hero().gold >= self.hero().price()).then_some(Goal::Market),
            Sought::Anywhere => Some(Goal::Spot(around(place, STROLL_M, &mut self.land.random))),
        };
        self.hero().goal.map(|_| true)
    }

    fn go(&mut self) -> Option<bool> {
        let (goal, is_there) = (self.hero().goal?, self.reached_goal().is_some());
        let place = self.place_of(goal)?;
        let speed = if let Goal::Refuge(_) = goal { RUN_SPEED } else { WALK_SPEED };
        if !is_there {
            self.hero().place = self.hero().place.move_towards(place, speed * FRAME_S);
        }
        Some(is_there)
    }

    fn fight(&mut self) -> Option<bool> {
        let Goal::Monster(index) = self.reached_goal()? else { return None };
        let damage = self.hero().damage_a_second() * FRAME_S;
        self.land.monsters[index].life -= damage;
        if self.land.monsters[index].is_alive() {
            return Some(false);
        }
        self.hero().gold += self.land.monsters[index].breed.bounty;
        self.count(self.keys.kills)
    }

    fn open(&mut self, seconds: f32) -> Option<bool> {
        let Goal::Chest(index) = self.reached_goal()? else { return None };
        if seconds < DEED_S {
            return Some(false);
        }
        self.land.chests[index].take(&mut self.land.random);
        self.hero().gold += CHEST_GOLD;
        self.count(self.keys.chests)
    }

    fn buy(&mut self, seconds: f32) -> Option<bool> {
        let Goal::Market = self.reached_goal()? else { return None };
        if seconds < DEED_S {
            return Some(false);
        }
        self.hero().buy()?;
        self.count(self.keys.purchases)
    }

    fn hide(&mut self, seconds: f32) -> Option<bool> {
        let Goal::Refuge(_) = self.reached_goal()? else { return None };
        let hero = self.hero();
        (hero.is_inside, hero.life) = (true, FULL_LIFE.min(hero.life + HEALING_A_SECOND * FRAME_S));
        Some(hero.life == FULL_LIFE && seconds >= HIDING_S)
    }

    fn drink(&mut self, seconds: f32) -> Option<bool> {
        let hero = self.hero();
        let potions = hero.potions.checked_sub(1)?;
        if seconds < DEED_S {
            return Some(false);
        }
        (hero.potions, hero.life) = (potions, FULL_LIFE.min(hero.life + POTION_LIFE));
        self.count(self.keys.potions)
    }
}
