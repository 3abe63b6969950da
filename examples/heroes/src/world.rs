//! Connects the game to btlab, by implementing `World` and `Loadable`.

use bt_derive::Nodes;
use bt_derive::runtime::Agent;
use bt_lab::evolve::chromosome::Diagnostics;
use bt_lab::evolve::fitness::Ledger;
use bt_lab::evolve::{
    Description, Failure, Loadable, Outcome, Role, Starter, Trial, Watch, World, WorldTable,
};

use crate::deeds::{Keys, Op, Turn};
use crate::hero::Hero;
use crate::land::{FRAME_S, FRAMES_A_SECOND, GUILD, Land};
use crate::picture;

/// The roles (kinds of hero), each with its number of heroes. Only the first evolves.
pub(crate) const ROLES: [(&str, usize); 4] =
    [("recruit", 3), ("warrior", 1), ("rogue", 1), ("scholar", 1)];

const MAX_SECONDS: u32 = 3600;

type Mind = Agent<Op, f32>;

/// A hero's role, and its index among the heroes of that role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub role: usize,
    pub place: usize,
}

/// The heroes' world. Each trial has heroes of all four roles on one map.
#[derive(Debug)]
pub struct Kingdom {
    seconds: u32,
}

impl Kingdom {
    /// Creates the heroes' agents. A role for which the trial has no trees gets no heroes.
    fn spawn_agents(&self, trial: &Trial) -> Result<(Vec<Slot>, Vec<Mind>), Diagnostics> {
        let (mut slots, mut agents) = (Vec::new(), Vec::new());
        for (role, (name, _)) in ROLES.into_iter().enumerate() {
            let Some(cast) = trial.cast(name) else { continue };
            let trees = cast.compile(Op::compile)?;
            slots.extend((0..trees.len()).map(|place| Slot { role, place }));
            agents.extend(trees.iter().map(Agent::new));
        }
        Ok((slots, agents))
    }
}

impl World for Kingdom {
    fn describe(&self) -> Description {
        let role =
            |(name, heroes)| Role::new(name, heroes, Op::library().clone(), Keys::register().1);
        let [main, others @ ..] = ROLES.map(role);
        others.into_iter().fold(Description::new(main), Description::with_role)
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (slots, mut agents) = self.spawn_agents(trial)?;
        let (keys, measures) = Keys::register();
        let mut land = Land::new(slots.len(), trial.seed());
        let mut ledger = Ledger::new(&measures, slots.len());
        let mut watch = Watch::new(trial, || Some(picture::scenery()));
        for _ in 0..self.seconds * FRAMES_A_SECOND {
            for (index, (agent, slot)) in agents.iter_mut().zip(&slots).enumerate() {
                let mut turn = Turn { land: &mut land, ledger: &mut ledger, keys: &keys, index };
                let slot = (ROLES[slot.role].0, slot.place);
                if turn.land.heroes[index].life <= 0.0 {
                    watch.interrupt(slot, agent, &mut turn);
                    turn.land.heroes[index] = Hero::new(GUILD);
                    turn.ledger.add(index, keys.deaths, 1.0);
                }
                watch.tick(slot, agent, &mut turn);
                if let Some(behavior) = land.heroes[index].behavior {
                    ledger.add(index, keys.behaviors[behavior as usize], FRAME_S.into());
                }
            }
            watch.frame(|recorder| picture::draw(&land, &slots, recorder));
            land.step();
        }
        let with_role = |outcome: Outcome, role: usize| {
            let records = ledger.records().zip(&slots).filter(|(_, slot)| slot.role == role);
            outcome.with_records(ROLES[role].0, records.map(|(record, _)| record))
        };
        let outcome = Outcome::new(u64::from(land.frame) * slots.len() as u64);
        Ok(watch.finish((0..ROLES.len()).fold(outcome, with_role)))
    }
}

impl Loadable for Kingdom {
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("heroes.kdl", include_str!("../data/heroes.kdl"))
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let seconds = table.take("seconds")?;
        let seconds = table.within("seconds", seconds, 1..=MAX_SECONDS)?;
        Ok(Self { seconds })
    }
}
