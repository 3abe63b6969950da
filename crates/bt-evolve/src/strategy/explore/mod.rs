//! Our own search. It takes turns at breeding a population afresh and at polishing the best tree.
//!
//! Breeding finds the rough shape of a good tree even on noisy scores, since a population averages
//! the noise. Small gains need many plays each, which only a race can afford. Each new population's
//! best trees challenge the best tree so far, and each turn of polishing is longer and looks for
//! smaller gains than the last.

mod challenger;
mod front;
mod lead;
mod polish;
mod population;
mod race;
mod tier;

use bt_chromosome::Tree;
use gp_ops::Random;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::eval::{Request, ScoreSheet};
use crate::experiment::Technique;
use crate::protocol::Error;
use crate::strategy::mutation::{Mutation, check_mutators};
use crate::strategy::{
    Ending, Findings, Kind, Setup, Sizing, Stage, Strategy, from_json, to_json, top_trees,
};
use front::Front;
use polish::Polish;
use population::Population;

/// How many of a population's best trees go on to the race.
const FINALISTS: usize = 5;

pub(super) const KIND: Kind = Kind {
    state: ("explore", 1),
    check: check_mutators,
    start: |setup, starts, random| {
        setup.require_unlocked_starts()?;
        Ok(Box::new(Explorer::new(&Mutation::new(setup).starting_from(starts), random)))
    },
    restore: |setup, source| {
        Ok(Box::new(from_json(setup, source, |explorer: &Explorer| {
            explorer.is_sound(setup).then(|| explorer.trees())
        })?))
    },
    sizing: Sizing::Padded,
    ending: Ending::Confirmed,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Explorer {
    /// While there is one, polishing waits.
    population: Option<Population>,
    polish: Polish,
    front: Front,
}

impl Explorer {
    fn new(mutation: &Mutation<'_>, random: &mut Random) -> Self {
        let (mut polish, front) = (Polish::new(mutation.starts[0].clone()), Front::default());
        let breeds = mutation.setup.evolution().uses(Technique::Breeding);
        if !breeds {
            let rivals = Some(mutation.starts.clone()).filter(|starts| starts.len() > 1);
            polish.begin_turn(mutation, rivals.unwrap_or_default(), random);
        }
        Self { population: breeds.then(|| Population::new(mutation, random)), polish, front }
    }

    fn trees(&self) -> Vec<&Tree> {
        let bred = self.population.iter().flat_map(Population::trees);
        bred.chain(self.polish.trees()).chain(self.front.trees()).collect()
    }

    fn is_sound(&self, setup: &Setup) -> bool {
        self.population.as_ref().map_or(self.polish.has_begun(), |bred| bred.is_sound(setup))
    }
}

impl Strategy for Explorer {
    fn request(&self, setup: &Setup) -> Request {
        match &self.population {
            Some(population) => population.request(setup),
            None => self.polish.request(setup),
        }
    }

    fn stage(&self) -> Stage {
        if self.population.is_some() { Stage::Breeding } else { Stage::Polishing }
    }

    fn advance(
        &mut self,
        setup: &Setup,
        sheet: &ScoreSheet,
        random: &mut Random,
    ) -> Result<(), Error> {
        let (mutation, evolution) = (&Mutation::new(setup), setup.evolution());
        if let Some(population) = &mut self.population {
            if population.advance(mutation, sheet, &mut self.front, random) {
                let best = population.elites().take(FINALISTS).cloned().collect();
                self.polish.begin_turn(mutation, best, random);
                self.population = None;
            }
        } else if self.polish.advance(mutation, sheet, &mut self.front, random) {
            if evolution.uses(Technique::Breeding) && evolution.uses(Technique::Restarts) {
                self.population = Some(Population::new(mutation, random));
            } else {
                self.polish.begin_turn(mutation, Vec::new(), random);
            }
        }
        Ok(())
    }

    fn forget_scores(&mut self, setup: &Setup) {
        // The best tree must answer the new opponents, and cannot while a restart goes on.
        match &mut self.population {
            Some(population) if self.polish.has_begun() => population.wind_up(),
            Some(population) => population.forget_scores(),
            None => {}
        }
        self.polish.forget_scores(setup);
        self.front = Front::default();
    }

    /// Under noise a later population's trees must win a race first. Exact scores speak for themselves.
    fn best(&self, setup: &Setup) -> Vec<&Tree> {
        let proven = self.front.best().filter(|_| setup.is_exact() && !setup.stays_close());
        let polished = self.polish.top().filter(|_| self.polish.has_begun());
        let bred = self.population.iter().flat_map(Population::elites);
        top_trees(proven.into_iter().chain(polished).chain(bred))
    }

    fn findings(&self, setup: &Setup) -> Findings<'_> {
        let bred = self.population.iter().flat_map(Population::elites);
        let candidates = self.best(setup);
        Findings {
            smaller: self.front.below(candidates.first().map_or(0, |best| best.size())),
            notable: self.polish.top().chain(bred).chain(self.front.trees()).collect(),
            cells: Vec::new(),
            candidates,
        }
    }

    fn save(&self) -> Box<RawValue> {
        to_json(self)
    }
}
