//! What the robot can sense and do, in the terms of a case base.

use bt_lab::evolve::chromosome::{Diagnostic, Location, Source};
use bt_lab::imitate::{Attribute, CaseBase};
use glam::Vec2;

use crate::battle::Battle;
use crate::field::{SHIP, TOWER};

/// The droids within this distance of something are its risk, up to the most.
const RISK_M: f32 = 16.0;
const MOST_RISK: usize = 4;

/// The paper's attributes: the name, the top of the range, and the weight.
const ATTRIBUTES: [(&str, f64, f64); 7] = [
    ("energy", 100.0, 2.0),
    ("tower_risk", 4.0, 1.0),
    ("ship_risk", 4.0, 1.0),
    ("hero_risk", 4.0, 1.0),
    ("ship_life", 1000.0, 0.25),
    ("tower_life", 500.0, 0.25),
    ("hero_life", 500.0, 0.25),
];

pub(crate) type Situation = [f64; ATTRIBUTES.len()];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behavior {
    ProtectShip,
    ProtectTower,
    ProtectHero,
    Recharge,
}

impl Behavior {
    /// In the order of a case base's actions.
    pub(crate) const ALL: [Self; 4] =
        [Self::ProtectShip, Self::ProtectTower, Self::ProtectHero, Self::Recharge];

    pub(crate) fn name(self) -> &'static str {
        ["protect_ship", "protect_tower", "protect_hero", "recharge"][self as usize]
    }
}

impl Battle {
    pub(crate) fn risk(&self, place: Vec2) -> usize {
        self.droids
            .iter()
            .filter(|droid| droid.place.distance(place) <= RISK_M)
            .take(MOST_RISK)
            .count()
    }

    /// In whole numbers, as a teacher sees them on the screen.
    pub(crate) fn situation(&self) -> Situation {
        let [tower, ship, hero] = [TOWER, SHIP, self.hero.place].map(|at| self.risk(at) as f32);
        [self.robot.energy, tower, ship, hero, self.ship_life, self.tower_life, self.hero.life]
            .map(|value| value.floor().into())
    }
}

/// A case base for the robot, with the paper's ranges and weights.
pub fn no_cases() -> CaseBase {
    let attribute = |(name, most, weight)| Attribute::new(name, [0.0, most]).with_weight(weight);
    CaseBase::new(ATTRIBUTES.map(attribute), Behavior::ALL.map(Behavior::name))
        .expect("they are sound")
}

/// Reads cases for the robot. A JSON file brings its own ranges and weights, and a table gets the paper's.
pub fn parse_cases(source: &Source) -> Result<CaseBase, Diagnostic> {
    let mut cases = no_cases();
    if !source.text().trim_start().starts_with('{') {
        return cases.add_csv(source).map(|()| cases);
    }
    let given = CaseBase::from_json(source)?;
    let [own, others] = [&cases, &given].map(|base| base.attributes().iter().map(Attribute::name));
    if own.ne(others) || cases.actions() != given.actions() {
        let error =
            Diagnostic::error("the case base has other attributes or actions than the robot");
        return Err(error.at(Location::whole(source.name())));
    }
    Ok(given)
}
