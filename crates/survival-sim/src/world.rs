//! The game as a world for `bt-evolve`.

use bt_chromosome::{Diagnostic, Diagnostics};
use bt_evolve::{Description, Failure, Loadable, Outcome, Role, Starter, Trial, World, WorldTable};

use crate::content::{HAND_MADE, START};
use crate::{Arena, Map, Rules, Simulation, TreeBrain};

const ZOMBIE: &str = "zombie";

/// The survival game as a [`World`], with the role `zombie`. In an experiment file, `[world]` holds
/// `map` and the [`Rules`].
#[derive(Debug)]
pub struct Survival {
    arena: Arena,
}

impl Survival {
    /// The world whose trials are played in this arena.
    pub fn new(arena: Arena) -> Self {
        Self { arena }
    }
}

impl World for Survival {
    fn describe(&self) -> Description {
        Description::new(Role::new(
            ZOMBIE,
            self.arena.zombies(),
            crate::library().clone(),
            crate::measures(),
        ))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let cast = trial.cast(ZOMBIE).ok_or(Failure::new("the trial has no trees for zombies"))?;
        let brains = cast.compile(|tree| crate::compile(tree).map(|tree| TreeBrain::new(&tree)))?;
        let agent_steps = brains.len() as u64 * u64::from(self.arena.steps());
        let mut simulation = Simulation::new(&self.arena, brains, trial.seed());
        simulation.run();
        Ok(Outcome::new(agent_steps).with_records(ZOMBIE, simulation.ledger().records()))
    }
}

impl Loadable for Survival {
    fn starter() -> Starter {
        let starter =
            Starter::new(include_str!("../data/experiment.toml")).with_file("start.kdl", START);
        HAND_MADE.iter().fold(starter, |starter, (name, text)| {
            starter.with_file(&format!("manual/{name}.kdl"), text)
        })
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let map = read_map(table)?;
        if map.waypoints.is_empty() {
            let error = Diagnostic::error("the map has no waypoint, so no zombie could patrol");
            return Err(error
                .at(map.location)
                .with_help("add a line such as `waypoint x=5 y=5`")
                .into());
        }
        let rules: Rules = table.settings()?;
        rules.check().map_err(|bad| table.error(bad.key, &bad.problem))?;
        Ok(Self::new(Arena::new(&map, &rules)?))
    }
}

fn read_map(table: &mut WorldTable<'_>) -> Result<Map, Diagnostic> {
    let name: String = table.take("map")?.unwrap_or_default();
    match Map::builtin(&name) {
        Some(map) => Ok(map),
        None if name.contains('.') => Map::parse(&table.read_file("map", &name)?),
        None => {
            let problem =
                format!("must be small, medium, large or the path of a .kdl file, not `{name}`");
            Err(table.error("map", &problem).suggest(&name, Map::builtin_names()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Survival;

    #[test]
    fn the_starter_states_the_papers_fitness_function() {
        let (experiment, _) = bt_evolve::Experiment::load::<Survival>(None, &[]).unwrap();
        assert!(experiment.fitness().terms().eq(crate::fitness().terms()));
    }
}
