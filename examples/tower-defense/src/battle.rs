//! The rules of the game: everything that happens in a frame after the robot's tree has been
//! ticked.

use bt_lab::evolve::Ending;
use bt_lab::evolve::operators::Random;
use glam::{Vec2, vec2};

use crate::droid::{self, Droid, Gun, Target};
use crate::field::{
    FRAME_S, FRAMES_A_SECOND, GAME_S, SHIP, SHIP_LIFE, STATION, TOWER, TOWER_LIFE, WAVES, approach,
};
use crate::hero::Hero;
use crate::situation::Behavior;
use crate::teacher::Style;

pub(crate) const FULL_ENERGY: f32 = 100.0;
pub(crate) const SHOT_ENERGY: f32 = 3.0;
const CHARGE_A_SECOND: f32 = 2.2;
const ROBOT_SPEED: f32 = 1.8;

/// The robot stops at this distance from its goal.
const VICINITY_M: f32 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Battle {
    pub frame: u32,
    pub ship_life: f32,
    pub tower_life: f32,
    pub hero: Hero,
    pub robot: Robot,
    pub droids: Vec<Droid>,
    pub kills: u32,
    waiting: Vec<Droid>,
}

#[derive(Clone, Debug)]
pub(crate) struct Robot {
    pub place: Vec2,
    pub energy: f32,
    pub gun: Gun,
    /// The behavior that its tree has chosen for this frame.
    pub behavior: Option<Behavior>,
}

impl Battle {
    pub(crate) fn new(style: Style, seed: u64) -> Self {
        let (place, gun) = (SHIP + vec2(2.0, -2.0), Gun::new(9.0, 60.0, 1.2));
        Self {
            frame: 0,
            ship_life: SHIP_LIFE,
            tower_life: TOWER_LIFE,
            hero: Hero::new(style),
            robot: Robot { place, energy: FULL_ENERGY, gun, behavior: None },
            droids: Vec::new(),
            kills: 0,
            waiting: droid::schedule(&mut Random::new(seed)),
        }
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.frame as f32 * FRAME_S
    }

    pub(crate) fn waves_begun(&self) -> usize {
        WAVES.iter().filter(|wave| wave.start_s <= self.seconds()).count()
    }

    /// Returns whether a wave is in progress. A wave lasts until its last droid is destroyed.
    pub(crate) fn is_wave_on(&self) -> bool {
        let next_start = WAVES.get(self.waves_begun()).map_or(f32::MAX, |next| next.start_s);
        !self.droids.is_empty() || self.waiting.last().is_some_and(|next| next.due_s < next_start)
    }

    pub(crate) fn step(&mut self) -> Option<Ending> {
        let now = self.seconds();
        while let Some(droid) = self.waiting.pop_if(|next| next.due_s <= now) {
            self.droids.push(droid);
        }
        let is_jammed = self.move_droids();
        self.move_robot(is_jammed);
        if self.hero.is_up() {
            self.hero.walk(self.waves_begun() - usize::from(self.is_wave_on()));
        }
        self.shoot();
        self.frame += 1;
        if self.ship_life <= 0.0 {
            return Some(Ending::Lost);
        }
        (self.frame >= GAME_S * FRAMES_A_SECOND).then_some(Ending::Won)
    }

    /// Moves the droids, and returns whether one of them is jamming the charging station.
    fn move_droids(&mut self) -> bool {
        let hurt = |life: &mut f32| *life = (*life - droid::DAMAGE_A_SECOND * FRAME_S).max(0.0);
        let mut is_jammed = false;
        for Droid { place, target, .. } in &mut self.droids {
            if self.hero.is_up() && place.distance(self.hero.place) <= droid::REACH {
                hurt(&mut self.hero.life);
                continue;
            }
            let mut reach = |goal| approach(place, goal, droid::SPEED, droid::REACH);
            match target {
                Target::Tower if self.tower_life <= 0.0 => *target = Target::Ship,
                Target::Station { seconds_left: ..=0.0 } => *target = Target::Ship,
                Target::Ship if reach(SHIP) => hurt(&mut self.ship_life),
                Target::Tower if reach(TOWER) => hurt(&mut self.tower_life),
                Target::Station { seconds_left } if reach(STATION) => {
                    (*seconds_left, is_jammed) = (*seconds_left - FRAME_S, true);
                }
                _ => {}
            }
        }
        is_jammed
    }

    fn move_robot(&mut self, is_jammed: bool) {
        let Robot { place, energy, behavior: Some(behavior), .. } = &mut self.robot else { return };
        let goal = match behavior {
            Behavior::ProtectShip => SHIP,
            Behavior::ProtectTower => TOWER,
            Behavior::ProtectHero => self.hero.place,
            Behavior::Recharge => STATION,
        };
        let is_there = approach(place, goal, ROBOT_SPEED, VICINITY_M);
        if is_there && *behavior == Behavior::Recharge && !is_jammed {
            *energy = (*energy + CHARGE_A_SECOND * FRAME_S).min(FULL_ENERGY);
        }
    }

    /// Fires both guns. The robot shoots at any droid in range, whatever its behavior is.
    fn shoot(&mut self) {
        let Self { robot, hero, droids, .. } = self;
        if robot.gun.update(robot.place, droids, robot.energy >= SHOT_ENERGY) {
            robot.energy -= SHOT_ENERGY;
        }
        hero.gun.update(hero.place, droids, hero.is_up());
        self.kills += droids.extract_if(.., |droid| droid.life <= 0.0).count() as u32;
    }
}
