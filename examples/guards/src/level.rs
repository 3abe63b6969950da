//! The level designer's settings, which come from the experiment's `[world]` table.

use bt_lab::evolve::WorldTable;
use bt_lab::evolve::chromosome::Diagnostic;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::map::Map;
use crate::patrol::Path;

const MAX_GUARDS: usize = 32;
const MAX_SECONDS: u32 = 3600;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub seconds: u32,
    pub tokens: usize,
    pub flinches: f32,
    pub shot_seconds: f32,
    map: String,
    pub guards: Vec<Path>,
    pub script: Vec<ScriptLine>,
}

/// Sets whether walls block the guards' sight, from the given second on.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScriptLine {
    pub second: u32,
    pub line_of_sight: bool,
}

#[derive(Debug)]
pub(crate) struct Level {
    pub settings: Settings,
    pub map: Map,
    /// The cells that the first guard can reach, where the intruder roams.
    pub floor: Vec<IVec2>,
}

impl Level {
    pub(crate) fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostic> {
        let settings: Settings = table.settings()?;
        table.within("seconds", settings.seconds, 1..=MAX_SECONDS)?;
        if !(1..=MAX_GUARDS).contains(&settings.guards.len()) {
            return Err(table.error("guards", &format!("must list 1 to {MAX_GUARDS}")));
        } else if settings.flinches.is_nan() || settings.flinches <= 0.0 {
            return Err(table.error("flinches", "must be above 0"));
        } else if settings.shot_seconds.is_nan() || settings.shot_seconds < 0.0 {
            return Err(table.error("shot_seconds", "must be 0 or more"));
        }
        let map = Map::parse(&settings.map).map_err(|problem| table.error("map", &problem))?;
        for (number, path) in (1..).zip(&settings.guards) {
            path.check(&map).map_err(|problem| {
                table.error("guards", &format!("gives guard {number} {problem}"))
            })?;
        }
        let home = settings.guards[0].cell(0);
        let is_reachable = |&cell: &IVec2| cell == home || map.next_cell(cell, home).is_some();
        let floor = map.cells().filter(is_reachable).collect();
        Ok(Self { settings, map, floor })
    }

    pub(crate) fn has_line_of_sight(&self, second: u32) -> bool {
        let past = self.settings.script.iter().filter(|line| line.second <= second);
        past.max_by_key(|line| line.second).is_none_or(|line| line.line_of_sight)
    }
}
