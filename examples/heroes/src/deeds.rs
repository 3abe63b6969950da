//! The conditions and actions of a hero's tree.

use bt_derive::runtime::{Game, Status};
use bt_derive::{Choice, Nodes, nodes};
use bt_lab::evolve::chromosome::{Call, Diagnostic, Node};
use bt_lab::evolve::fitness::{Ledger, MeasureKey, Measures};
use glam::Vec2;

use crate::hero::{FULL_LIFE, Goal, Hero, REACH_M};
use crate::land::{FRAME_S, FRAMES_A_SECOND, GUILD, INNS, Land, MARKET, around};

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

#[derive(Clone, Copy, Debug, PartialEq, Choice)]
pub(crate) enum Behavior {
    Fear,
    Attack,
    Treasure,
    Shopping,
    Wandering,
}

#[derive(Clone, Copy, Debug, Choice)]
pub(crate) enum Sought {
    Refuge,
    Monster,
    Chest,
    Market,
    Anywhere,
}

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
    pub behaviors: [MeasureKey; Behavior::WORDS.len()],
}

impl Keys {
    pub(crate) fn register() -> (Self, Measures) {
        let mut measures = Measures::new();
        let [kills, chests, purchases, potions, flights, deaths] =
            ["kills", "chests", "purchases", "potions", "flights", "deaths"]
                .map(|name| measures.register(name));
        let behaviors = std::array::from_fn(|index| measures.register(Behavior::WORDS[index]));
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

/// An action that returns `None` fails.
#[nodes(pub(crate) Op, keys(goal), primitives = include_str!("../data/primitives.kdl"))]
impl Game for Turn<'_> {
    /// The seconds that an action has run.
    type Memory = f32;

    fn now(&self) -> u64 {
        u64::from(self.land.frame) * u64::from(1_000_000 / FRAMES_A_SECOND)
    }

    fn random(&mut self) -> u32 {
        self.land.random.bits() as u32
    }

    /// Rates each `behavior` under it: its appetite, times chance.
    #[scorer]
    fn desire(&mut self, child: usize, #[from_source(appetites)] appetites: &[f32]) -> f32 {
        appetites[child] * self.land.random.unit() as f32
    }

    /// Names what the hero is doing, over its head.
    #[decorator]
    fn behavior(
        &self,
        #[param(positional)] _name: Behavior,
        #[param(0.0..=1.0, default = 0)] _appetite: f32,
    ) {
    }

    #[enter(behavior)]
    fn take_up(&mut self, name: Behavior) {
        self.hero().behavior = Some(name);
    }

    /// Are the monsters nearby, or its wounds, more than it can face?
    #[condition]
    fn is_scared(&self, #[param(0.0..=1.0)] courage: f32) -> bool {
        self.land.heroes[self.index].is_scared(&self.land.monsters, courage)
    }

    /// Has it lost a fifth of its life?
    #[condition]
    fn is_wounded(&mut self) -> bool {
        self.hero().life < 0.8 * FULL_LIFE
    }

    /// Makes the nearest such thing its goal. It must see a monster or a chest, and have the price of a ware.
    #[action(writes(goal))]
    fn find(&mut self, #[param(positional)] what: Sought) -> bool {
        let place = self.hero().place;
        self.hero().goal = match what {
            Sought::Refuge => {
                self.count(self.keys.flights);
                self.nearest(INNS.into_iter().chain([GUILD]).map(Goal::Refuge))
            }
            Sought::Monster => self.nearest((0..self.land.monsters.len()).map(Goal::Monster)),
            Sought::Chest => self.nearest((0..self.land.chests.len()).map(Goal::Chest)),
            Sought::Market => (self.hero().gold >= self.hero().price()).then_some(Goal::Market),
            Sought::Anywhere => Some(Goal::Spot(around(place, STROLL_M, &mut self.land.random))),
        };
        self.hero().goal.is_some()
    }

    /// Walks to its goal, or runs if that is a refuge. It fails if the goal is gone.
    #[action(reads(goal))]
    fn go(&mut self) -> Option<Status> {
        let (goal, is_there) = (self.hero().goal?, self.reached_goal().is_some());
        let place = self.place_of(goal)?;
        let speed = if let Goal::Refuge(_) = goal { RUN_SPEED } else { WALK_SPEED };
        if !is_there {
            self.hero().place = self.hero().place.move_towards(place, speed * FRAME_S);
        }
        Some(success_once(is_there))
    }

    /// Trades blows with the monster until that falls.
    #[action(reads(goal))]
    fn fight(&mut self) -> Option<Status> {
        let Goal::Monster(index) = self.reached_goal()? else { return None };
        let damage = self.hero().damage_a_second() * FRAME_S;
        self.land.monsters[index].life -= damage;
        if self.land.monsters[index].is_alive() {
            return Some(Status::Running);
        }
        self.hero().gold += self.land.monsters[index].breed.bounty;
        self.count(self.keys.kills)
    }

    /// Takes the gold from the chest.
    #[action(reads(goal))]
    fn open(&mut self, seconds: &mut f32) -> Option<Status> {
        let Goal::Chest(index) = self.reached_goal()? else { return None };
        if !has_lasted(seconds, DEED_S) {
            return Some(Status::Running);
        }
        self.land.chests[index].take(&mut self.land.random);
        self.hero().gold += CHEST_GOLD;
        self.count(self.keys.chests)
    }

    /// Buys a potion, or with two in hand a better weapon.
    #[action(reads(goal))]
    fn buy(&mut self, seconds: &mut f32) -> Option<Status> {
        let Goal::Market = self.reached_goal()? else { return None };
        if !has_lasted(seconds, DEED_S) {
            return Some(Status::Running);
        }
        self.hero().buy()?;
        self.count(self.keys.purchases)
    }

    /// Stays in the inn or the guild until it is healed.
    #[action(reads(goal))]
    fn hide(&mut self, seconds: &mut f32) -> Option<Status> {
        let Goal::Refuge(_) = self.reached_goal()? else { return None };
        let hero = self.hero();
        (hero.is_inside, hero.life) = (true, FULL_LIFE.min(hero.life + HEALING_A_SECOND * FRAME_S));
        Some(success_once(has_lasted(seconds, HIDING_S) && hero.life == FULL_LIFE))
    }

    #[exit(hide)]
    fn come_out(&mut self) {
        self.hero().is_inside = false;
    }

    /// Heals at once. It fails without a potion.
    #[action]
    fn drink_potion(&mut self, seconds: &mut f32) -> Option<Status> {
        let hero = self.hero();
        let potions = hero.potions.checked_sub(1)?;
        if !has_lasted(seconds, DEED_S) {
            return Some(Status::Running);
        }
        (hero.potions, hero.life) = (potions, FULL_LIFE.min(hero.life + POTION_LIFE));
        self.count(self.keys.potions)
    }
}

/// Returns the appetite of each child of a utility selector.
fn appetites(call: Call<'_>) -> Result<Vec<f32>, Diagnostic> {
    let appetite = |child: &Node| Op::library().value(child, "appetite")?.as_float();
    Ok(call.node().children().iter().map(|child| appetite(child).unwrap_or(0.0) as f32).collect())
}

/// Adds this frame to the seconds that an action has run, and returns whether they have reached `least`.
fn has_lasted(seconds: &mut f32, least: f32) -> bool {
    *seconds += FRAME_S;
    *seconds >= least
}

fn success_once(is_done: bool) -> Status {
    if is_done { Status::Success } else { Status::Running }
}

impl Turn<'_> {
    fn hero(&mut self) -> &mut Hero {
        &mut self.land.heroes[self.index]
    }

    fn count(&mut self, key: MeasureKey) -> Option<Status> {
        self.ledger.add(self.index, key, 1.0);
        Some(Status::Success)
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
}
