//! The roles besides the main one: the table `[roles]`.

use bt_chromosome::Tree;
use bt_files::Diagnostic;
use bt_world::{Case, Cast, Role};
use fitness_events::Fitness;
use serde::{Deserialize, Serialize};

use super::{Experiment, Preset, Problem, RoleSettings};

/// What the agents of another role run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    /// They run no tree, and the game plays them in its own way.
    Off,
    /// They run their start tree.
    Fixed,
    /// They run trees from a population of their own.
    Evolve,
}

/// A role that runs trees beside the main one.
#[derive(Clone)]
pub(super) struct Other {
    pub role: String,
    pub evolves: bool,
    pub settings: RoleSettings,
}

/// The tree that each of the other roles runs in a trial.
#[derive(Clone, Debug, Default)]
pub(crate) struct Opponents(Vec<(Role, Tree)>);

impl Opponents {
    /// Replaces the tree of each role for which `champion` gives one.
    pub(crate) fn with_champions(mut self, mut champion: impl FnMut(&str) -> Option<Tree>) -> Self {
        for (role, tree) in &mut self.0 {
            if let Some(champion) = champion(role.name()) {
                *tree = champion;
            }
        }
        self
    }

    pub(crate) fn casts<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Cast> + 'a {
        self.0.iter().map(move |(role, tree)| Cast::uniform(role, case, tree))
    }
}

impl Experiment {
    /// Makes all agents of [another role](crate::Description::with_role) run one fixed tree.
    pub fn fix_role(&mut self, role: &str, tree: Tree) {
        self.set_role(role, false, RoleSettings::new(tree, Fitness::new()));
    }

    /// Gives [another role](crate::Description::with_role) a population, which evolves against the
    /// main role's. The roles take turns of `era_trials` trials, and each plays against the other's
    /// champions so far.
    pub fn evolve_role(&mut self, role: &str, start: Tree, fitness: Fitness) {
        self.set_role(role, true, RoleSettings::new(start, fitness));
    }

    pub(crate) fn set_role(&mut self, role: &str, evolves: bool, settings: RoleSettings) {
        self.others.retain(|other| other.role != role);
        self.others.push(Other { role: role.to_owned(), evolves, settings });
    }

    /// Returns this experiment with another role as the main one, so that the trees of that role
    /// can be scored. It fails if the role runs no trees here.
    pub fn for_role(&self, role: &str) -> Result<Self, Diagnostic> {
        let (mut view, main) =
            (self.clone(), self.world.find_role(role).map(|_| self.world.role())?);
        if role == main.name() {
            return Ok(view);
        }
        let other = view.others.iter_mut().find(|other| other.role == role).ok_or_else(|| {
            Diagnostic::error(format!("the role `{role}` runs no trees in this experiment"))
                .with_help(format!("set `roles.{role}.mode` to \"fixed\" or \"evolve\""))
        })?;
        std::mem::swap(&mut view.main, &mut other.settings);
        other.role = main.name().to_owned();
        view.world = view.world.with_main_role(role);
        view.references.clear();
        if view.evolution.keeps_many_trees() {
            view.evolution.preset = Preset::Explore;
            (view.evolution.axes, view.evolution.objectives) = Default::default();
        }
        Ok(view)
    }

    /// The names of the roles that have a population, the main one first.
    pub fn evolving_roles(&self) -> impl Iterator<Item = &str> {
        let others = self.others.iter().filter(|other| other.evolves);
        [self.world.role().name()].into_iter().chain(others.map(|other| other.role.as_str()))
    }

    /// The names of the roles that run trees besides the main one.
    pub fn other_roles(&self) -> impl Iterator<Item = &str> {
        self.others.iter().map(|other| other.role.as_str())
    }

    /// The settings of each role that runs trees, with its name unless it is the main one.
    pub(crate) fn role_settings(&self) -> impl Iterator<Item = (Option<&str>, &RoleSettings)> {
        let others = self.others.iter().map(|other| (Some(other.role.as_str()), &other.settings));
        [(None, &self.main)].into_iter().chain(others)
    }

    /// The first start tree of a role, if that role runs trees.
    pub(crate) fn start_of(&self, role: &str) -> Option<&Tree> {
        let main = self.world.role().name();
        let (_, settings) = self.role_settings().find(|(name, _)| name.unwrap_or(main) == role)?;
        settings.starts.first()
    }

    pub(crate) fn coevolves(&self) -> bool {
        self.others.iter().any(|other| other.evolves)
    }

    /// The other roles with their start trees.
    pub(crate) fn opponents(&self) -> Opponents {
        let opponent = |other: &Other| {
            let role = self.world.find_role(&other.role).ok()?;
            Some((role.clone(), other.settings.starts[0].clone()))
        };
        Opponents(self.others.iter().filter_map(opponent).collect())
    }

    pub(super) fn check_other(&self, other: &Other) -> Result<(), Problem> {
        let key = ["roles", other.role.as_str()];
        if other.role == self.world.role().name() {
            return Err(Problem::new(&key, "is the main role, which the other tables are for"));
        }
        if other.evolves && self.evolution.keeps_many_trees() {
            let problem = "cannot be \"evolve\" with `map-elites` or `pareto`, whose trees' measures would keep shifting";
            return Err(Problem::new(&[key[0], key[1], "mode"], problem));
        }
        let view = self.for_role(&other.role).map_err(|error| Problem::of(&key, error))?;
        let mut checked = view.check_playable();
        if other.evolves {
            checked = checked.and_then(|()| view.check_evolvable().map(drop));
        }
        checked.map_err(|mut problem| {
            // The problem names a key of the main role, so it is moved into this role's table.
            let replaced = match Vec::from_iter(problem.key.iter().map(String::as_str))[..] {
                ["fitness" | "library", ..] => 0,
                ["evolution", "start"] => 1,
                _ => return problem,
            };
            problem.key.splice(..replaced, key.map(str::to_owned));
            problem
        })
    }
}
