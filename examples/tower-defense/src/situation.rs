//! The attributes that the robot senses and the actions that it can take, as a case base sees them.

use bt_derive::Choice;
use bt_lab::evolve::chromosome::{Diagnostic, Location, Source};
use bt_lab::imitate::{Attribute, CaseBase};
use glam::Vec2;

use crate::battle::Battle;
use crate::field::{SHIP, TOWER};

/// The *risk* of a place is the number of droids within this distance, up to `MOST_RISK`.
const RISK_M: f32 = 16.0;
const MOST_RISK: usize = 4;

/// The paper's attributes: the name, the top of the range, and the weight.
pub(crate) const ATTRIBUTES: [(&str, f64, f64); 7] = [
    ("energy", 100.0, 2.0),
    ("tower_risk", 4.0, 1.0),
    ("ship_risk", 4.0, 1.0),
    ("hero_risk", 4.0, 1.0),
    ("ship_life", 1000.0, 0.25),
    ("tower_life", 500.0, 0.25),
    ("hero_life", 500.0, 0.25),
];

pub(crate) type Situation = [f64; ATTRIBUTES.len()];

/// What the robot does. The variants are in the order of a case base's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Behavior {
    ProtectShip,
    ProtectTower,
    ProtectHero,
    Recharge,
}

impl Battle {
    pub(crate) fn risk(&self, place: Vec2) -> usize {
        let near = self.droids.iter().filter(|droid| droid.place.distance(place) <= RISK_M);
        near.take(MOST_RISK).count()
    }

    /// Returns the attributes, rounded down to the whole numbers that a teacher sees on the screen.
    pub(crate) fn situation(&self) -> Situation {
        let [tower, ship, hero] = [TOWER, SHIP, self.hero.place].map(|at| self.risk(at) as f32);
        [self.robot.energy, tower, ship, hero, self.ship_life, self.tower_life, self.hero.life]
            .map(|value| value.floor().into())
    }
}

/// Creates an empty case base for the robot, with the paper's ranges and weights.
pub fn no_cases() -> CaseBase {
    let attribute = |(name, most, weight)| Attribute::new(name, [0.0, most]).with_weight(weight);
    CaseBase::new(ATTRIBUTES.map(attribute), Behavior::WORDS.iter().copied())
        .expect("they are valid")
}

/// Parses a case base for the robot. A JSON file has its own ranges and weights, and a CSV file
/// gets the paper's.
pub fn parse_cases(source: &Source) -> Result<CaseBase, Diagnostic> {
    let mut cases = no_cases();
    if !source.text().trim_start().starts_with('{') {
        return cases.add_csv(source).map(|()| cases);
    }
    let given = CaseBase::from_json(source)?;
    let [expected, found] =
        [&cases, &given].map(|base| base.attributes().iter().map(Attribute::name));
    if expected.ne(found) || cases.actions() != given.actions() {
        let error = Diagnostic::error("the case base's attributes or actions are not the robot's");
        return Err(error.at(Location::whole(source.name())));
    }
    Ok(given)
}
