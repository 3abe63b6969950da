//! Connects the game to btlab, by implementing `World` and `Loadable`.

use bt_lab::evolve::chromosome::runtime::Agent;
use bt_lab::evolve::chromosome::{Diagnostics, Library, compile};
use bt_lab::evolve::fitness::Ledger;
use bt_lab::evolve::{
    Description, Failure, Loadable, Outcome, Role, Starter, Trial, Watch, World, WorldTable,
};

use crate::deeds::{Keys, Turn};
use crate::hero::Hero;
use crate::land::{FRAME_S, FRAMES_A_SECOND, GUILD, Land};
use crate::nodes::{Op, bind};
use crate::picture;

/// The roles (kinds of hero), each with its number of heroes. Only the first evolves.
pub(crate) const ROLES: [(&str, usize); 4] =
    [("recruit", 3), ("warrior", 1), ("rogue", 1), ("scholar", 1)];

const MAX_SECONDS: u32 = 3600;

type Mind = Agent<Op, f32>;

/// A hero's role, and its index among the heroes of that role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    pub role: usize,
    pub place: usize,
}

/// The heroes' world. Each trial has heroes of all four roles on one map.
#[derive(Debug)]
pub struct Kingdom {
    library: Library,
    seconds: u32,
}

impl Kingdom {
    /// Creates the heroes' agents. A role for which the trial has no trees gets no heroes.
    fn spawn_agents(&self, trial: &Trial) -> Result<(Vec<Seat>, Vec<Mind>), Diagnostics> {
        let (mut seats, mut agents) = (Vec::new(), Vec::new());
        for (role, (name, _)) in ROLES.into_iter().enumerate() {
            let Some(cast) = trial.cast(name) else { continue };
            let trees = cast
                .compile(|tree| compile(tree, &self.library, |call| bind(call, &self.library)))?;
            seats.extend((0..trees.len()).map(|place| Seat { role, place }));
            agents.extend(trees.iter().map(Agent::new));
        }
        Ok((seats, agents))
    }
}

impl World for Kingdom {
    fn describe(&self) -> Description {
        let role =
            |(name, heroes)| Role::new(name, heroes, self.library.clone(), Keys::register().1);
        let [main, others @ ..] = ROLES.map(role);
        others.into_iter().fold(Description::new(main), Description::with_role)
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (seats, mut agents) = self.spawn_agents(trial)?;
        let (keys, measures) = Keys::register();
        let mut land = Land::new(seats.len(), trial.seed());
        let mut ledger = Ledger::new(&measures, seats.len());
        let mut watch = Watch::new(trial, || Some(picture::scenery()));
        for _ in 0..self.seconds * FRAMES_A_SECOND {
            for (index, (agent, seat)) in agents.iter_mut().zip(&seats).enumerate() {
                let mut turn = Turn { land: &mut land, ledger: &mut ledger, keys: &keys, index };
                let seat = (ROLES[seat.role].0, seat.place);
                if turn.land.heroes[index].life <= 0.0 {
                    watch.interrupt(seat, agent, &mut turn);
                    turn.land.heroes[index] = Hero::new(GUILD);
                    turn.ledger.add(index, keys.deaths, 1.0);
                }
                watch.tick(seat, agent, &mut turn);
                if let Some(behavior) = land.heroes[index].behavior {
                    ledger.add(index, keys.behaviors[behavior as usize], FRAME_S.into());
                }
            }
            watch.frame(|recorder| picture::draw(&land, &seats, recorder));
            land.step();
        }
        let with_role = |outcome: Outcome, role: usize| {
            let records = ledger.records().zip(&seats).filter(|(_, seat)| seat.role == role);
            outcome.with_records(ROLES[role].0, records.map(|(record, _)| record))
        };
        let outcome = Outcome::new(u64::from(land.frame) * seats.len() as u64);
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
        Ok(Self { library: include_str!("../data/nodes.kdl").parse()?, seconds })
    }
}
