//! Generates levels: stretches of ground that are separated by walls and gaps.

use bt_lab::evolve::operators::Random;

use crate::Level;
use crate::enemy::Gait;

const GROUND_ROWS: i32 = 3;
const MOST_GROUND_ROWS: i32 = 5;
const END_STRETCH: i32 = 8;
const HIGHEST_WALL: i32 = 3;

/// One of five difficulty settings for generated levels.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    number: u8,
    walls: usize,
    gaps: usize,
    widest_gap: i32,
    walkers: usize,
    hoppers: usize,
    /// The shortest and the longest stretch of ground.
    stretch: (i32, i32),
    /// Whether the ground may be a tile higher or lower after a wall or a gap.
    is_uneven: bool,
}

#[derive(Clone, Copy)]
enum Hurdle {
    Wall,
    Gap,
}

impl Scenario {
    /// All five scenarios, from the easiest to the hardest.
    #[rustfmt::skip]
    pub const ALL: [Self; 5] = [
        Self { number: 1, walls: 10, gaps: 0, widest_gap: 0, walkers: 0, hoppers: 0, stretch: (6, 11), is_uneven: false },
        Self { number: 2, walls: 5, gaps: 5, widest_gap: 3, walkers: 0, hoppers: 0, stretch: (6, 11), is_uneven: false },
        Self { number: 3, walls: 5, gaps: 5, widest_gap: 3, walkers: 4, hoppers: 1, stretch: (6, 11), is_uneven: false },
        Self { number: 4, walls: 5, gaps: 7, widest_gap: 3, walkers: 6, hoppers: 3, stretch: (6, 10), is_uneven: true },
        Self { number: 5, walls: 5, gaps: 10, widest_gap: 4, walkers: 9, hoppers: 6, stretch: (5, 9), is_uneven: true },
    ];

    /// Returns the scenario with this number, or `None` if the number is not from 1 to 5.
    pub fn new(number: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|scenario| scenario.number == number)
    }

    /// Returns the scenario's number, from 1 to 5.
    pub fn number(self) -> u8 {
        self.number
    }

    /// Generates a level, with `number` as the seed.
    pub fn level(self, number: u64) -> Level {
        let random = &mut Random::stream(number, &[self.number.into()]);
        let mut hurdles = [vec![Hurdle::Wall; self.walls], vec![Hurdle::Gap; self.gaps]].concat();
        let mut gaits =
            [vec![Some(Gait::Walks); self.walkers], vec![Some(Gait::Hops); self.hoppers]].concat();
        gaits.resize(hurdles.len(), None);
        random.shuffle(&mut hurdles);
        random.shuffle(&mut gaits);

        let mut draw = |least: i32, most: i32| random.between(least.into(), most.into()) as i32;
        let (mut heights, mut enemies, mut ground) =
            (vec![GROUND_ROWS; END_STRETCH as usize], Vec::new(), GROUND_ROWS);
        for (hurdle, gait) in hurdles.into_iter().zip(gaits) {
            let (height, width) = match hurdle {
                Hurdle::Wall => (ground + draw(1, HIGHEST_WALL), draw(1, 2)),
                Hurdle::Gap => (0, draw(2, self.widest_gap)),
            };
            heights.extend((0..width).map(|_| height));
            if self.is_uneven {
                ground = (ground + draw(-1, 1)).clamp(GROUND_ROWS - 1, MOST_GROUND_ROWS);
            }
            let length = draw(self.stretch.0, self.stretch.1);
            if let Some(gait) = gait {
                enemies.push(([heights.len() as i32 + draw(0, length - 1), ground], gait));
            }
            heights.extend((0..length).map(|_| ground));
        }
        heights.extend((0..END_STRETCH / 2).map(|_| ground));
        let columns = heights.into_iter().map(|height| (1 << height) - 1).collect();
        Level { columns, start: [1, GROUND_ROWS], enemies }
    }
}
