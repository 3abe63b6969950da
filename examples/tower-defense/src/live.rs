//! The game in the studio, where a person plays the hero or teaches the robot.

use bt_lab::evolve::chromosome::Node;
use bt_lab::evolve::live::{Input, Live, Query};
use bt_lab::evolve::replay::Recorder;
use bt_lab::evolve::{Ending, Failure};
use bt_lab::imitate::CaseBase;

use crate::field::{FRAMES_A_SECOND, GAME_S};
use crate::picture;
use crate::robot::{Brain, Mind, Play};

pub(crate) const CONTROLS: &str = "You are the hero, beside a robot that runs the tree. Walk with the arrow keys, and keep the ship whole until the time is up.";

pub(crate) fn query(terms: &CaseBase) -> Query {
    let query = terms.attributes().iter().fold(Query::new(), |query, attribute| {
        query.with_attribute(attribute.name(), attribute.range(), attribute.weight())
    });
    let with_action = |query: Query, name: &String| query.with_action(name, Node::new(name));
    terms.actions().iter().fold(query, with_action).with_cases_key("cases")
}

/// A mind that does whatever the person has picked in the studio.
impl Mind for Option<usize> {
    fn choose(&mut self, _situation: &[f64]) -> Option<usize> {
        *self
    }

    fn tell(&mut self, action: Option<usize>) {
        *self = action;
    }
}

pub(crate) struct Session<M> {
    pub play: Play<M>,
    pub agent: Brain,
    /// The actor that the view follows. If that is not the hero, the script plays him until a key
    /// moves him.
    pub focus: &'static str,
}

impl<M: Mind> Live for Session<M> {
    fn scenery(&self) -> Recorder {
        picture::scenery()
    }

    fn step(&mut self, input: Input) -> Result<Option<Ending>, Failure> {
        let steering = &mut self.play.battle.hero.steering;
        if self.focus == "hero" || steering.is_some() || input.direction != [0.0; 2] {
            *steering = Some(input.direction.into());
        }
        self.play.mind.tell(input.action);
        self.agent.tick(&mut self.play);
        Ok(self.play.battle.step())
    }

    fn draw(&self, recorder: &mut Recorder) {
        picture::draw(&self.play.battle, recorder);
        if self.focus == "hero" {
            recorder.actor("robot").plays("robot", 0).runs(&self.agent);
            let left = GAME_S.saturating_sub(self.play.battle.frame / FRAMES_A_SECOND);
            recorder.actor("hero").note("time left", format_args!("{left} s"));
        }
    }

    fn focus(&self) -> &str {
        self.focus
    }

    fn situation(&self) -> Vec<f64> {
        self.play.battle.situation().into()
    }
}
