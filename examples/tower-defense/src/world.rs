//! Connects the game to btlab, by implementing `Stepped` and `Loadable`.

use std::sync::Arc;

use bt_derive::runtime::Agent;
use bt_derive::{Nodes, Record, stepped};
use bt_lab::evolve::chromosome::{Diagnostics, Library, compile};
use bt_lab::evolve::live::Live;
use bt_lab::evolve::replay::Recorder;
use bt_lab::evolve::{Description, Ending, Failure, Loadable, Starter, Stepped, Trial, WorldTable};
use bt_lab::imitate::Policy;

use crate::battle::Battle;
use crate::live::{self, Session};
use crate::robot::{self, LIBRARY, Op, Play, TERMS};
use crate::situation::parse_cases;
use crate::teacher::Style;
use crate::{demonstration, picture};

/// The tower defense world: the level, and what the robot has been taught.
#[derive(Clone, Debug)]
pub struct Outpost {
    strategy: Arc<Policy>,
    style: Style,
}

/// The measures of one battle.
#[derive(Record)]
struct Aftermath {
    ship_life: f32,
    tower_life: f32,
    hero_life: f32,
    kills: u32,
}

#[stepped(role = "robot")]
impl Stepped for Outpost {
    type Episode = Play<Arc<Policy>>;

    fn library(&self) -> &Library {
        &LIBRARY
    }

    fn describe(&self, game: Description) -> Description {
        game.with_controls(live::CONTROLS).with_query(live::query(&TERMS))
    }

    fn begin(&self, _case: &str, seed: u64) -> Result<Self::Episode, Failure> {
        Ok(Play::new(Battle::new(self.style, seed), self.strategy.clone()))
    }

    fn step(&self, play: &mut Self::Episode) -> Result<Option<Ending>, Failure> {
        Ok(play.battle.step())
    }

    fn measure(&self, Play { battle, .. }: &Self::Episode) -> Aftermath {
        let Battle { ship_life, tower_life, kills, .. } = *battle;
        Aftermath { ship_life, tower_life, hero_life: battle.hero.life, kills }
    }

    fn scenery(&self, _: &Self::Episode) -> Option<Recorder> {
        Some(picture::scenery())
    }

    fn draw(&self, play: &Self::Episode, recorder: &mut Recorder) {
        picture::draw(&play.battle, recorder);
    }

    fn host(&self, trial: &Trial) -> Result<Box<dyn Live + '_>, Failure> {
        let tree = trial.cast("robot").and_then(|cast| cast.trees().first());
        let tree = tree.ok_or(Failure::new("the trial has no tree for the robot"))?;
        let agent = Agent::new(&compile(tree, &LIBRARY, Op::bind)?);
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
        Ok(Self { strategy, style })
    }

    fn choices(key: &str) -> Vec<String> {
        let styles = ["defensive", "aggressive"].into_iter().filter(|_| key == "strategy");
        styles.map(str::to_owned).collect()
    }
}
