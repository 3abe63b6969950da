//! The game as a world that can be evolved.

mod live;
mod replay;

use std::path::Path;

use bt_chromosome::{Diagnostic, Diagnostics};
use bt_world::live::Live;
use bt_world::{
    Case, Cast, Description, Failure, Loadable, Outcome, Role, Starter, Trial, World, WorldTable,
};

use crate::content::{HAND_MADE, START};
use crate::log::Log;
use crate::zombie::WatchedBrain;
use crate::{Arena, Brain, Map, Rules, Simulation, TreeBrain};

const ZOMBIE: &str = "zombie";
const HUMAN: &str = "human";

/// The survival game as a [`World`], with the main role `zombie`, the role `human` and a case for each map. In an experiment
/// file, `[world]` holds `map`, `held_out` and the [`Rules`].
#[derive(Debug)]
pub struct Survival {
    arenas: Vec<(Case, Arena)>,
}

impl Survival {
    /// The world whose trials are played in these arenas, each of which is a case.
    pub fn new(arenas: impl IntoIterator<Item = (impl Into<Case>, Arena)>) -> Self {
        let counted = |(case, arena): (Case, Arena)| {
            (
                case.with_agents(ZOMBIE, arena.zombies()).with_agents(HUMAN, arena.rules.humans),
                arena,
            )
        };
        Self {
            arenas: arenas.into_iter().map(|(case, arena)| counted((case.into(), arena))).collect(),
        }
    }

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
            .with_role(Role::new(
                HUMAN,
                humans,
                crate::human_library().clone(),
                crate::human_measures(),
            ))
            .with_cases(self.arenas.iter().map(|(case, _)| case.clone()))
            .with_controls(live::CONTROLS)
            .with_query(live::query())
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let (arena, brains) = (self.arena(trial)?, brains(trial)?);
        let humans =
            trial.cast(HUMAN).map(|cast| cast.compile(crate::compile_human)).transpose()?;
        let humans = humans.into_iter().flatten();
        if !trial.wants_coverage() && !trial.wants_replay() {
            let mut simulation =
                Simulation::new(arena, brains, trial.seed()).with_human_trees(humans);
            simulation.run();
            return Ok(outcome(arena, &simulation));
        }
        let log = |nodes| Log::new(nodes, trial.wants_replay());
        let watched = |brain: TreeBrain| WatchedBrain { log: log(brain.tree().size()), brain };
        let brains = brains.into_iter().map(watched).collect();
        let mut simulation = Simulation::new(arena, brains, trial.seed()).with_human_trees(humans);
        for brain in &mut simulation.human_brains {
            brain.log = Some(log(brain.agent.tree().size()));
        }
        Ok(play_watched(arena, trial, simulation))
    }

    fn host(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        Ok(Box::new(live::Hunt::new(self.arena(trial)?, brains(trial)?, trial.seed())?))
    }

    fn lesson(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        Ok(Box::new(live::Lesson::new(self.arena(trial)?, trial.seed())?))
    }
}

fn brains(trial: &Trial) -> Result<Vec<TreeBrain>, Failure> {
    let cast = trial.cast(ZOMBIE).ok_or(Failure::new("the trial has no trees for zombies"))?;
    Ok(cast.compile(|tree| crate::compile(tree).map(|tree| TreeBrain::new(&tree)))?)
}

fn outcome<B: Brain>(arena: &Arena, simulation: &Simulation<'_, B>) -> Outcome {
    let agents = simulation.brains.len() + simulation.human_brains.len();
    let outcome = Outcome::new(agents as u64 * u64::from(arena.steps()))
        .with_records(ZOMBIE, simulation.ledger().records());
    match simulation.human_brains[..] {
        [] => outcome,
        _ => outcome.with_records(HUMAN, simulation.human_ledger().records()),
    }
}

fn play_watched(
    arena: &Arena,
    trial: &Trial,
    mut simulation: Simulation<'_, WatchedBrain>,
) -> Outcome {
    let replay = trial.wants_replay().then(|| replay::record(arena, &mut simulation));
    simulation.run();
    let zombies = Vec::from_iter(simulation.brains.iter().map(|brain| &brain.log));
    let humans = Vec::from_iter(simulation.human_brains.iter().flat_map(|brain| &brain.log));
    let outcome = replay.into_iter().fold(outcome(arena, &simulation), Outcome::with_replay);
    [(ZOMBIE, zombies), (HUMAN, humans)].into_iter().fold(outcome, |outcome, (role, logs)| {
        match trial.cast(role) {
            Some(cast) => outcome.with_coverage(role, coverage(cast, &logs)),
            None => outcome,
        }
    })
}

fn coverage(cast: &Cast, logs: &[&Log]) -> Vec<Vec<u64>> {
    let mut entries = Vec::from_iter(cast.trees().iter().map(|tree| vec![0; tree.size()]));
    for (&tree, log) in cast.tree_indices().iter().zip(logs) {
        entries[tree].iter_mut().zip(&log.entries).for_each(|(all, own)| *all += own);
    }
    entries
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
        let arenas = maps.into_iter().map(|(case, map)| Ok((case, Arena::new(&map, &rules)?)));
        Ok(Self::new(arenas.collect::<Result<Vec<_>, Diagnostic>>()?))
    }

    fn choices(key: &str) -> Vec<String> {
        Map::builtin_names().filter(|_| key == "map").map(str::to_owned).collect()
    }
}

const MAX_MAPS: usize = 100;

fn read_maps(table: &mut WorldTable<'_>, key: &str) -> Result<Vec<(Case, Map)>, Diagnostic> {
    let names = table.take_list(key)?;
    if names.len() > MAX_MAPS {
        return Err(table.error(key, &format!("must list at most {MAX_MAPS} maps")));
    }
    let case =
        |name: &str| Case::from(Path::new(name).file_name().unwrap_or_default().to_string_lossy());
    names.iter().map(|name| Ok((case(name), read_map(table, key, name)?))).collect()
}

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
        assert!(
            experiment
                .fitness()
                .terms()
                .filter(|(_, term)| term.is_on())
                .eq(crate::fitness().terms())
        );
    }
}
