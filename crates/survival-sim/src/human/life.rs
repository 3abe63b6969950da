//! Computes the measures of each human, over all its lives.

use fitness_events::{Ledger, Measures};

use super::Human;
use crate::Arena;

const MEASURES: [&str; 4] = ["alive", "deaths", "damage", "near_misses"];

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

/// Returns the measures that a [ledger](crate::Simulation::human_ledger) holds for each human: the
/// seconds that it was `alive`, its `deaths`, the `damage` that it took, and its `near_misses`.
pub fn human_measures() -> Measures {
    MEASURES.into_iter().collect()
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
}

pub(crate) fn ledger(arena: &Arena, humans: &[Human]) -> Ledger {
    let mut measures = Measures::new();
    let keys = MEASURES.map(|name| measures.register(name));
    let mut ledger = Ledger::new(&measures, humans.len());
    for (index, Human { life, .. }) in humans.iter().enumerate() {
        let damage = f64::from(life.blows) * arena.rules.zombie.melee_damage;
        let values =
            [arena.seconds(life.alive_steps), life.deaths.into(), damage, life.near_misses.into()];
        keys.into_iter().zip(values).for_each(|(key, value)| ledger.set(index, key, value));
    }
    ledger
}
