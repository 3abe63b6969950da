//! Connects the game to btlab, by implementing `World` and `Loadable`.

use bt_derive::runtime::Agent;
use bt_derive::{Nodes, Record};
use bt_lab::evolve::chromosome::{Diagnostics, Tree};
use bt_lab::evolve::{
    Description, Failure, Loadable, Outcome, Role, Starter, Trial, Watch, World, WorldTable,
};

use crate::behavior::Op;
use crate::guard::Shift;
use crate::level::Level;
use crate::picture::{self, Playing};
use crate::scene::{FRAMES_A_SECOND, ROLE, Scene};

/// The guards' world: a level with its patrol paths. In each trial, all the guards face one
/// intruder.
#[derive(Debug)]
pub struct Castle {
    pub(crate) level: Level,
}

impl Castle {
    pub(crate) fn agent(&self, tree: &Tree) -> Result<Agent<Op, u32>, Diagnostics> {
        Ok(Agent::new(&Op::compile(tree)?))
    }
}

impl World for Castle {
    fn describe(&self) -> Description {
        let guards = self.level.settings.guards.len();
        Description::new(Role::new(ROLE, guards, Op::library().clone(), Shift::measures()))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        let guards = self.level.settings.guards.len();
        let cast = trial.cast(ROLE).filter(|cast| cast.tree_indices().len() == guards);
        let cast = cast.ok_or(Failure::new("each guard needs a tree"))?;
        let agents = cast.compile(|tree| self.agent(tree))?;
        let mut playing = vec![Playing::default(); guards];
        let frames = self.level.settings.seconds * FRAMES_A_SECOND;
        let mut scene = Scene::new(&self.level, agents, trial.seed());
        let mut watch = Watch::new(trial, || Some(picture::scenery(&self.level)));
        for _ in 0..frames {
            scene.step(&mut watch);
            watch.frame(|recorder| picture::draw(&scene.stage, &mut playing, recorder));
        }
        let outcome = Outcome::new(u64::from(frames) * scene.agents.len() as u64);
        let records = scene.stage.guards.iter().map(|guard| guard.shift().values());
        Ok(watch.finish(outcome.with_records(ROLE, records)))
    }
}

impl Loadable for Castle {
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("flawed.kdl", include_str!("../data/flawed.kdl"))
            .with_file("guard.kdl", include_str!("../data/guard.kdl"))
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        Ok(Self { level: Level::load(table)? })
    }
}
