//! The rules of the game, and the state of one attempt at a level.

use std::sync::Arc;

use bt_derive::Record;
use bt_lab::evolve::Ending;

use crate::body::{Body, TILE, tile};
use crate::enemy::Enemy;
use crate::hero::Hero;
use crate::{Buttons, Level};

pub(crate) const FRAMES_A_SECOND: u32 = 20;

/// The attempt is lost after this long without reaching a new column.
const MOST_IDLE_FRAMES: u32 = 3 * FRAMES_A_SECOND;

/// An enemy moves only while the hero is within this distance.
const WAKING_DISTANCE: i32 = 10 * TILE;

const RELOAD_FRAMES: u32 = 2 * FRAMES_A_SECOND;
const STONE_SPEED: i32 = 160;
const STONE_FRAMES: u32 = 8;
const STONE_RADIUS: i32 = 40;

/// The hero senses a square of tiles, the *field*, that reaches this many tiles to each side.
pub(crate) const FIELD_REACH: i32 = 2;
const FIELD_SIDE: i32 = 2 * FIELD_REACH + 1;

/// The measures of an attempt.
#[derive(Clone, Copy, Debug, Record)]
pub struct Standing {
    /// The share of the level that the hero has reached.
    pub progress: f64,
    /// Whether it has reached the goal.
    pub finished: bool,
    /// The number of enemies that are gone.
    pub kills: usize,
    /// The time that has been played.
    pub seconds: f64,
}

/// One of the 52 conditions that the hero can sense. Each is one bit of [`Attempt::senses`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sense {
    Enemy([i32; 2]),
    Obstacle([i32; 2]),
    CanJump,
    CanShoot,
}

impl Sense {
    pub(crate) fn bit(self) -> u64 {
        let cell = |[x, y]: [i32; 2]| FIELD_SIDE * (x + FIELD_REACH) + y + FIELD_REACH;
        1 << match self {
            Self::CanJump => 0,
            Self::CanShoot => 1,
            Self::Enemy(at) => 2 + cell(at),
            Self::Obstacle(at) => 2 + FIELD_SIDE * FIELD_SIDE + cell(at),
        }
    }
}

/// Lists the cells of the field, relative to the hero's cell.
pub(crate) fn field() -> impl Iterator<Item = [i32; 2]> {
    let side = || -FIELD_REACH..=FIELD_REACH;
    side().flat_map(move |x| side().map(move |y| [x, y]))
}

/// One game in progress on one level. Clone it to save the game.
///
/// ```
/// use platformer::{Attempt, Buttons, Scenario};
///
/// let mut game = Attempt::new(Scenario::ALL[0].level(1).into());
/// while game.step(Buttons { right: true, jump: true, ..Buttons::default() }).is_none() {}
/// let progress = game.standing().progress;
/// assert!(progress > 0.0);
/// ```
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(crate) level: Arc<Level>,
    pub(crate) hero: Hero,
    pub(crate) enemies: Vec<Enemy>,
    /// The sling's stone while it is in the air, with its direction (1 or -1).
    pub(crate) stone: Option<(Body, i32)>,
    pub(crate) frame: u32,
    /// What the tree has pressed so far in this frame.
    pub(crate) pressed: Buttons,
    pub(crate) ending: Option<Ending>,
    /// The frames until the sling is loaded.
    reload: u32,
    /// The furthest column so far, and the frame in which it was reached.
    furthest: (i32, u32),
    senses: u64,
}

impl Attempt {
    /// Starts a game on a level.
    pub fn new(level: Arc<Level>) -> Self {
        let enemy = |(number, &(cell, gait))| Enemy::new(number, gait, cell);
        let (stone, frame, pressed, ending, reload, senses) = Default::default();
        let (hero, furthest) = (Hero::new(level.start), (level.start[0], 0));
        let enemies = level.enemies.iter().enumerate().map(enemy).collect();
        let mut attempt =
            Self { level, hero, enemies, stone, frame, pressed, ending, reload, furthest, senses };
        attempt.look();
        attempt
    }

    /// Plays one frame with these buttons held, and returns the ending if the game is over.
    pub fn step(&mut self, buttons: Buttons) -> Option<Ending> {
        let feet_before = self.hero.body.y;
        self.frame += 1;
        self.hero.step(buttons, &self.level);
        self.sling(buttons.shoot);
        let is_hit = self.meet_enemies(feet_before);
        let column = tile(self.hero.body.x);
        if column > self.furthest.0 {
            self.furthest = (column, self.frame);
        }
        let is_idle = self.frame - self.furthest.1 >= MOST_IDLE_FRAMES;
        self.ending = if is_hit || is_idle || self.hero.body.top() < 0 {
            Some(Ending::Lost)
        } else if column >= self.level.goal() {
            Some(Ending::Won)
        } else {
            None
        };
        self.look();
        self.ending
    }

    fn sling(&mut self, shoots: bool) {
        self.reload = self.reload.saturating_sub(1);
        if shoots && self.senses & Sense::CanShoot.bit() != 0 {
            let Body { x, y, height, .. } = self.hero.body;
            let stone =
                Body { x, y: y + height / 3, half_width: STONE_RADIUS, height: 2 * STONE_RADIUS };
            (self.stone, self.reload) = (Some((stone, self.hero.facing)), RELOAD_FRAMES);
        }
        let is_spent = RELOAD_FRAMES - self.reload >= STONE_FRAMES;
        self.stone
            .take_if(|(stone, way)| is_spent || !stone.slide(*way * STONE_SPEED, &self.level));
    }

    /// Moves the enemies, and returns whether one has hit the hero. An enemy that the hero lands on
    /// is killed instead.
    fn meet_enemies(&mut self, feet_before: i32) -> bool {
        let (hero, mut is_hit) = (&mut self.hero, false);
        self.enemies.retain_mut(|enemy| {
            if (enemy.body.x - hero.body.x).abs() > WAKING_DISTANCE {
                return true;
            }
            let was_below = enemy.body.top() <= feet_before;
            enemy.step(&self.level);
            if self.stone.take_if(|(stone, _)| stone.touches(enemy.body)).is_some() {
                return false;
            }
            let is_met = hero.body.touches(enemy.body);
            if is_met && was_below {
                hero.bounce();
            }
            is_hit |= is_met && !was_below;
            !(is_met && was_below)
        });
        is_hit
    }

    fn look(&mut self) {
        let [column, row] = self.hero.body.cell();
        let strip = |x| {
            Sense::Obstacle([x, -FIELD_REACH]).bit()
                * self.level.strip([column + x, row - FIELD_REACH], FIELD_SIDE)
        };
        let obstacles = (-FIELD_REACH..=FIELD_REACH).map(strip).sum();
        let enemies = self.enemies.iter().map(|enemy| enemy.body.cell());
        let enemies = enemies.map(|[x, y]| [x - column, y - row]);
        let near = enemies.filter(|at| at.iter().all(|offset| offset.abs() <= FIELD_REACH));
        let abilities = [
            self.hero.is_on_ground.then_some(Sense::CanJump),
            (self.reload == 0).then_some(Sense::CanShoot),
        ];
        let others = near.map(Sense::Enemy).chain(abilities.into_iter().flatten());
        self.senses = others.fold(obstacles, |all, sense| all | sense.bit());
    }

    /// Returns one bit for each of the 52 conditions, set if the condition is true.
    pub fn senses(&self) -> u64 {
        self.senses
    }

    /// Returns the hero's x, y, horizontal speed and vertical speed, in 256ths of a tile.
    pub fn motion(&self) -> [i32; 4] {
        [self.hero.body.x, self.hero.body.y, self.hero.speed[0], self.hero.speed[1]]
    }

    /// Returns the measures so far.
    pub fn standing(&self) -> Standing {
        let [reached, all] =
            [self.furthest.0, self.level.goal()].map(|to| to - self.level.start[0]);
        Standing {
            progress: f64::from(reached) / f64::from(all),
            finished: self.ending == Some(Ending::Won),
            kills: self.level.enemies.len() - self.enemies.len(),
            seconds: f64::from(self.frame) / f64::from(FRAMES_A_SECOND),
        }
    }
}
