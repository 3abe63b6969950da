//! Computes the measures of each human, over all its lives.

use fitness_events::Measures;

use crate::Arena;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Life {
    pub alive_steps: u32,
    /// The number of lives after the first.
    pub respawns: u32,
    deaths: u32,
    blows: u32,
    pub near_misses: u32,
    pub most_attackers: u32,
    /// Whether the current attackers have landed a blow, or `None` if there are no attackers.
    peril: Option<bool>,
}

/// Returns the measures in each human's [record](crate::Simulation::human_records): the
/// seconds that it was `alive`, its `deaths`, the `damage` that it took, and its `near_misses`.
pub fn human_measures() -> Measures {
    ["alive", "deaths", "damage", "near_misses"].into_iter().collect()
}

impl Life {
    /// Counts a step that the human began alive.
    #[inline]
    pub(crate) fn count(&mut self, attackers: u32, blows: u32, has_died: bool) {
        self.alive_steps += 1;
        if attackers + blows == 0 {
            self.near_misses += u32::from(self.peril.take() == Some(false));
            return;
        }
        self.most_attackers = self.most_attackers.max(attackers);
        self.blows += blows;
        self.deaths += u32::from(has_died);
        self.peril = if has_died { None } else { Some(self.peril == Some(true) || blows > 0) };
    }

    pub(crate) fn record(&self, arena: &Arena) -> [f64; 4] {
        let damage = f64::from(self.blows) * arena.rules.zombie.melee_damage;
        [arena.seconds(self.alive_steps), self.deaths.into(), damage, self.near_misses.into()]
    }
}
