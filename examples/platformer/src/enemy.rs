//! Enemies, which walk back and forth between walls and ledges.

use crate::Level;
use crate::body::{Body, tile};

const HALF_WIDTH: i32 = 90;
const HEIGHT: i32 = 200;
const SPEED: i32 = 16;

/// A hop is a little over two tiles high.
const HOP_SPEED: i32 = 120;
const GRAVITY: i32 = 12;
const REST_FRAMES: u8 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gait {
    Walks,
    Hops,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Enemy {
    /// Its index among the level's enemies.
    pub number: usize,
    pub gait: Gait,
    pub body: Body,
    /// The row that it stands in.
    row: i32,
    way: i32,
    rise: i32,
    rested: u8,
}

impl Enemy {
    pub(crate) fn new(number: usize, gait: Gait, cell: [i32; 2]) -> Self {
        let body = Body::new(cell, HALF_WIDTH, HEIGHT);
        Self { number, gait, body, row: cell[1], way: -1, rise: 0, rested: 0 }
    }

    pub(crate) fn step(&mut self, level: &Level) {
        let ahead = tile(self.body.x + self.way * (HALF_WIDTH + SPEED));
        let has_floor = level.is_solid([ahead, self.row - 1]) && !level.is_solid([ahead, self.row]);
        if !has_floor || !self.body.slide(self.way * SPEED, level) {
            self.way = -self.way;
        }
        if self.gait == Gait::Hops {
            self.hop(level);
        }
    }

    fn hop(&mut self, level: &Level) {
        if self.rested < REST_FRAMES {
            (self.rested, self.rise) = (self.rested + 1, HOP_SPEED);
            return;
        }
        self.rise -= GRAVITY;
        if !self.body.rise(self.rise, level) {
            self.rested = if self.rise < 0 { 0 } else { self.rested };
            self.rise = 0;
        }
    }
}
