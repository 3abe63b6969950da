//! Connects the game to btlab. Each level is a *case*: one of the test problems that every tree is
//! scored on.

use std::path::Path;
use std::sync::Arc;

use bt_derive::stepped;
use bt_lab::evolve::chromosome::Diagnostics;
use bt_lab::evolve::replay::Recorder;
use bt_lab::evolve::{Case, Description, Ending, Failure, Loadable, Starter, Stepped, WorldTable};
use serde::{Deserialize, Serialize};

use crate::{Attempt, Level, Scenario, Standing, picture};

pub(crate) const ROLE: &str = "hero";

const MAX_LEVELS: u32 = 10_000;

/// Held-out levels use seeds from here on, which no setting can give to a training level.
const FIRST_UNSEEN: u64 = 1 << 40;

/// The platformer's world: the training levels and held-out levels of an experiment.
#[derive(Clone, Debug)]
pub struct Platformer {
    levels: Arc<[(Case, Arc<Level>)]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    scenario: u8,
    levels: u32,
    first_level: u32,
    unseen: u32,
}

impl Platformer {
    /// Starts a game on each held-out level, or on each training level.
    pub(crate) fn attempts(&self, is_held_out: bool) -> Vec<Attempt> {
        let levels = self.levels.iter().filter(|(case, _)| case.is_held_out() == is_held_out);
        levels.map(|(_, level)| Attempt::new(level.clone())).collect()
    }
}

#[stepped(role = ROLE)]
impl Stepped for Platformer {
    type Episode = Attempt;

    fn describe(&self, game: Description) -> Description {
        game.with_cases(self.levels.iter().map(|(case, _)| case.clone())).deterministic()
    }

    fn begin(&self, case: &str, _seed: u64) -> Result<Attempt, Failure> {
        let found = self.levels.iter().find(|(known, _)| known.name() == case);
        let (_, level) =
            found.ok_or_else(|| Failure::new(format!("there is no level `{case}`")))?;
        Ok(Attempt::new(level.clone()))
    }

    fn step(&self, attempt: &mut Attempt) -> Result<Option<Ending>, Failure> {
        let buttons = std::mem::take(&mut attempt.pressed);
        Ok(attempt.step(buttons))
    }

    fn measure(&self, attempt: &Attempt) -> Standing {
        attempt.standing()
    }

    fn scenery(&self, attempt: &Attempt) -> Option<Recorder> {
        Some(picture::scenery(&attempt.level))
    }

    fn draw(&self, attempt: &Attempt, recorder: &mut Recorder) {
        picture::draw(attempt, recorder);
    }
}

impl Loadable for Platformer {
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("start.kdl", include_str!("../data/start.kdl"))
            .with_file("run-and-jump.kdl", include_str!("../data/run-and-jump.kdl"))
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let mut levels = Vec::new();
        for path in table.take_list("level")? {
            let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy();
            levels.push((Case::new(&name), Level::parse(&table.read_file("level", &path)?)?));
        }
        let settings: Settings = table.settings()?;
        let scenario = Scenario::new(settings.scenario)
            .ok_or_else(|| table.error("scenario", "must be from 1 to 5"))?;
        table.within("levels", settings.levels, 1..=MAX_LEVELS)?;
        table.within("unseen", settings.unseen, 0..=MAX_LEVELS)?;
        if levels.is_empty() {
            let numbers = (u64::from(settings.first_level)..).take(settings.levels as usize);
            levels.extend(numbers.map(|n| (Case::new(&format!("level {n}")), scenario.level(n))));
        }
        let unseen =
            |n| (Case::new(&format!("unseen {n}")).held_out(), scenario.level(FIRST_UNSEEN + n));
        levels.extend((1..=settings.unseen.into()).map(unseen));
        Ok(Self {
            levels: levels.into_iter().map(|(case, level)| (case, Arc::new(level))).collect(),
        })
    }
}
