//! Draws the opponents of a role that co-evolves.

use std::collections::BTreeMap;

use bt_chromosome::Tree;
use gp_ops::Random;

use crate::experiment::Opponents;
use crate::strategy::Setup;

/// How often the opponent is the latest champion. Otherwise it is any from the hall of fame.
const LATEST_SHARE: f64 = 0.5;

/// The champions so far of each role that evolves, by its name.
#[derive(Debug)]
pub(super) struct HallOfFame(pub BTreeMap<String, Vec<Tree>>);

impl HallOfFame {
    pub(super) fn draw(&self, setup: &Setup, random: &mut Random) -> Opponents {
        setup.experiment.opponents().with_champions(|name: &str| {
            let champions = self.0.get(name)?;
            if random.chance(LATEST_SHARE) { champions.last() } else { random.pick(champions) }
                .cloned()
        })
    }
}
