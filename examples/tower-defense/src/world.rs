//! Connects the game to btlab, by implementing `Stepped`, `World` and `Loadable`.

use std::sync::Arc;

use bt_lab::evolve::chromosome::runtime::Agent;
use bt_lab::evolve::chromosome::{Call, Diagnostic, Diagnostics, Library, compile};
use bt_lab::evolve::live::Live;
use bt_lab::evolve::replay::Recorder;
use bt_lab::evolve::{
    Description, Ending, Failure, Loadable, Outcome, Role, Starter, Stepped, Trial, World,
    WorldTable,
};
use bt_lab::imitate::{CaseBase, Policy};

use crate::battle::Battle;
use crate::live::{self, Session};
use crate::robot::{self, Op, Play};
use crate::situation::{no_cases, parse_cases};
use crate::teacher::Style;
use crate::{demonstration, picture};

const MEASURES: [&str; 4] = ["ship_life", "tower_life", "hero_life", "kills"];

/// The tower defense world: the level, and what the robot has been taught.
#[derive(Debug)]
pub struct Outpost {
    library: Library,
    /// An empty case base, which supplies the names of the attributes and actions.
    terms: CaseBase,
    strategy: Arc<Policy>,
    style: Style,
}

impl Stepped for Outpost {
    type Episode = Play<Arc<Policy>>;

    fn library(&self) -> &Library {
        &self.library
    }

    fn bind(&self, call: Call<'_>) -> Result<Op, Diagnostic> {
        robot::bind(call, &self.terms)
    }

    fn begin(&self, _case: &str, seed: u64) -> Result<Self::Episode, Failure> {
        Ok(Play::new(Battle::new(self.style, seed), self.strategy.clone()))
    }

    fn step(&self, play: &mut Self::Episode) -> Result<Option<Ending>, Failure> {
        Ok(play.battle.step())
    }

    fn record(&self, Play { battle, .. }: &Self::Episode) -> impl AsRef<[f64]> {
        [battle.ship_life, battle.tower_life, battle.hero.life, battle.kills as f32].map(f64::from)
    }

    fn scenery(&self, _: &Self::Episode) -> Option<Recorder> {
        Some(picture::scenery())
    }

    fn draw(&self, play: &Self::Episode, recorder: &mut Recorder) {
        picture::draw(&play.battle, recorder);
    }
}

impl World for Outpost {
    fn describe(&self) -> Description {
        let robot = Role::new("robot", 1, self.library.clone(), MEASURES.into_iter().collect());
        Description::new(robot).with_controls(live::CONTROLS).with_query(live::query(&self.terms))
    }

    fn play(&self, trial: &Trial) -> Result<Outcome, Failure> {
        self.play_episodes(trial)
    }

    fn host(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        let tree = trial.cast("robot").and_then(|cast| cast.trees().first());
        let tree = tree.ok_or(Failure::new("the trial has no tree for the robot"))?;
        let agent = Agent::new(&compile(tree, &self.library, |call| self.bind(call))?);
        let play = self.begin(trial.case(), trial.seed())?;
        Ok(Box::new(Session { play, agent, focus: "hero" }))
    }

    fn lesson(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        let play = Play::new(Battle::new(self.style, trial.seed()), None);
        Ok(Box::new(Session { play, agent: robot::agent(), focus: "robot" }))
    }
}

impl Loadable for Outpost {
    fn starter() -> Starter {
        Starter::new(include_str!("../data/experiment.toml"))
            .with_file("robot.kdl", robot::PAPERS_TREE)
    }

    fn load(table: &mut WorldTable<'_>) -> Result<Self, Diagnostics> {
        let style = table.take("strategy")?.unwrap_or_default();
        let cases = match table.take::<String>("cases")? {
            Some(path) => parse_cases(&table.read_file("cases", &path)?)?,
            None => demonstration::record(style, 1),
        };
        if cases.is_empty() {
            return Err(table.error("cases", "names a file without cases").into());
        }
        let strategy = Arc::new(Policy::new(&cases));
        Ok(Self { library: robot::library(), terms: no_cases(), strategy, style })
    }

    fn choices(key: &str) -> Vec<String> {
        let styles = ["defensive", "aggressive"].into_iter().filter(|_| key == "strategy");
        styles.map(str::to_owned).collect()
    }
}
