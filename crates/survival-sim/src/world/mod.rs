//! Connects the game to the search, by implementing `World` and `Loadable`.

mod live;
mod replay;
mod watched;

use std::path::Path;

use bt_chromosome::{Diagnostic, Diagnostics};
use bt_world::live::Live;
use bt_world::{
    Case, Cast, Description, Failure, Loadable, Outcome, Role, Starter, Trial, World, WorldTable,
};

use crate::content::{HAND_MADE, START};
use crate::{Arena, Brain, Map, Rules, Simulation, TreeBrain, human_library, human_measures};

const ZOMBIE: &str = "zombie";
const HUMAN: &str = "human";

/// The survival game as a [`World`], so that trees can be evolved for it. The main role is `zombie`,
/// and the role `human` can run trees too. Each map is one case.
///
/// Load it from an experiment file. In the table `[world]`, `map` names the maps that the search
/// plays, `held_out` names those that only the final scoring plays, and all other keys are [`Rules`].
#[derive(Debug)]
pub struct Survival {
    arenas: Vec<(Case, Arena)>,
}

impl Survival {
    /// Returns the arena of the map that a trial is played on.
    fn arena(&self, trial: &Trial) -> Result<&Arena, Failure> {
        let found = self.arenas.iter().find(|(case, _)| case.name() == trial.case());
        found.map(|(_, arena)| arena).ok_or(Failure::new("the world has no such map"))
    }
}

impl World for Survival {
    fn describe(&self) -> Description {
        let first = self.arenas.first().map(|(_, arena)| (arena.zombies(), arena.rules.humans));
        let (zombies, humans) = first.unwrap_or_default();
        Description::new(Role::new(ZOMBIE, zombies, crate::library().clone(), crate::measures()))
            .with_role(Role::new(HUMAN, humans, human_library().clone(), human_measures()))
            .with_cases(self.arenas.iter().map(|(case, _)| case.clone()))
            .with_controls(live::CONTROLS)
            .with_query(live::query())
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (arena, brains) = (self.arena(trial)?, brains(trial)?);
        let humans =
            trial.cast(HUMAN).map(|cast| cast.compile(crate::compile_human)).transpose()?;
        let humans = humans.into_iter().flatten();
        if trial.wants_coverage()
            || trial.wants_replay()
            || trial.cast(ZOMBIE).is_some_and(Cast::wants_trace)
        {
            return Ok(watched::play(arena, trial, brains, humans));
        }
        let mut simulation = Simulation::new(arena, brains, trial.seed()).with_human_trees(humans);
        simulation.run();
        Ok(outcome(&simulation))
    }

    fn host(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        let simulation = Simulation::new(self.arena(trial)?, brains(trial)?, trial.seed());
        Ok(Box::new(live::Hunt::new(simulation)?))
    }

    fn lesson(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        Ok(Box::new(live::Lesson::new(self.arena(trial)?, trial.seed())?))
    }
}

/// Compiles the trial's trees into one brain for each zombie.
fn brains(trial: &Trial) -> Result<Vec<TreeBrain>, Failure> {
    let cast = trial.cast(ZOMBIE).ok_or(Failure::new("the trial has no trees for zombies"))?;
    Ok(cast.compile(|tree| crate::compile(tree).map(|tree| TreeBrain::new(&tree)))?)
}

/// Collects the records of a finished trial. Humans get records only if they have run trees.
fn outcome<B: Brain>(simulation: &Simulation<'_, B>) -> Outcome {
    let agents = simulation.brains.len() + simulation.human_brains.len();
    let outcome = Outcome::new(agents as u64 * u64::from(simulation.step))
        .with_records(ZOMBIE, simulation.ledger().records());
    match simulation.human_brains[..] {
        [] => outcome,
        _ => outcome.with_records(HUMAN, simulation.human_records()),
    }
}

impl Loadable for Survival {
    fn starter() -> Starter {
        let starter = Starter::new(include_str!("../../data/experiment.toml"))
            .with_file("start.kdl", START)
            .with_file("human.kdl", include_str!("../../data/human/start.kdl"));
        HAND_MADE.iter().fold(starter, |starter, (name, text)| {
            starter.with_file(&format!("manual/{name}.kdl"), text)
        })
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let mut maps = read_maps(table, "map")?;
        let held_out = read_maps(table, "held_out")?;
        maps.extend(held_out.into_iter().map(|(case, map)| (case.held_out(), map)));
        let rules: Rules = table.settings()?;
        rules.check().map_err(|bad| table.error(bad.key, &bad.problem))?;
        let mut arenas = Vec::new();
        for (case, map) in maps {
            let arena = Arena::new(&map, &rules)?;
            let case = case.with_agents(ZOMBIE, arena.zombies()).with_agents(HUMAN, rules.humans);
            arenas.push((case, arena));
        }
        Ok(Self { arenas })
    }

    fn choices(key: &str) -> Vec<String> {
        Map::builtin_names().filter(|_| key == "map").map(str::to_owned).collect()
    }
}

const MAX_MAPS: usize = 100;

/// Reads the maps that a key lists. Each becomes a case with the map's name or its file's name.
fn read_maps(table: &mut WorldTable<'_>, key: &str) -> Result<Vec<(Case, Map)>, Diagnostic> {
    let names = table.take_list(key)?;
    if names.len() > MAX_MAPS {
        return Err(table.error(key, &format!("must list at most {MAX_MAPS} maps")));
    }
    let case =
        |name: &str| Case::from(Path::new(name).file_name().unwrap_or_default().to_string_lossy());
    names.iter().map(|name| Ok((case(name), read_map(table, key, name)?))).collect()
}

/// Returns the built-in map of this name, or reads a file if the name has a dot in it.
fn read_map(table: &mut WorldTable<'_>, key: &str, name: &str) -> Result<Map, Diagnostic> {
    let map = match Map::builtin(name) {
        Some(map) => map,
        None if name.starts_with('[') => {
            let help = format!(
                "quote the names and the setting: --set 'world.{key}=[\"small\", \"large\"]'"
            );
            return Err(table.error(key, "is no valid list").with_help(help));
        }
        None if name.contains('.') => Map::parse(&table.read_file(key, name)?)?,
        None => {
            let problem =
                format!("must be small, medium, large or the path of a .kdl file, not `{name}`");
            return Err(table.error(key, &problem).suggest(name, Map::builtin_names()));
        }
    };
    if map.waypoints.is_empty() {
        let error = Diagnostic::error("the map has no waypoint, so no zombie could patrol");
        return Err(error.at(map.location).with_help("add a line such as `waypoint x=5 y=5`"));
    }
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::Survival;

    #[test]
    fn the_starter_states_the_papers_fitness_function() {
        let (experiment, _) = bt_evolve::Experiment::load::<Survival>(None, &[]).unwrap();
        let terms = experiment.fitness().terms().filter(|(_, term)| term.is_on());
        assert!(terms.eq(crate::fitness().terms()));
    }
}
