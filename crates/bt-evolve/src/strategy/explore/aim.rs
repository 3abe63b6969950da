//! What the race climbs toward where there are limits or objectives.
//!
//! A tree is charged for its mean costs, and steeply beyond a kink. No single trial can be charged in that way. But between two
//! given trees the charge rises at some average *price* for each unit, and with those prices they can be compared seed by seed.
//! Unlike a fixed weight, this leads up to a limit and stops there, even where score and cost rise in step.

use super::window::Sample;

/// The scale of a logistic curve that is most like a normal distribution with a standard deviation of 1.
const LOGISTIC_SCALE: f64 = 0.6;

/// Without limits and objectives it is empty, and only the score counts.
#[derive(Clone, Debug, Default)]
pub(super) struct Aim {
    pub ignores_score: bool,
    /// One for each criterion.
    pub charges: Vec<Charge>,
}

/// The charge for one criterion's mean cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Charge {
    /// The charge for each unit of cost, and the further one for each unit beyond the kink.
    pub slope: f64,
    pub penalty: f64,
    pub kink: f64,
    /// The incumbent's mean cost, and its standard error, which rounds the kink.
    pub level: f64,
    pub error: f64,
}

impl Charge {
    pub(super) fn at(self, cost: f64) -> f64 {
        let (beyond, width) = (cost - self.kink, LOGISTIC_SCALE * self.error);
        let rounding = match width > 0.0 {
            true => width * libm::log1p(libm::exp(-beyond.abs() / width)),
            false => 0.0,
        };
        self.slope * cost + self.penalty * (beyond.max(0.0) + rounding)
    }

    /// The slope of the charge at a cost.
    pub(super) fn price_at(self, cost: f64) -> f64 {
        let (beyond, width) = (cost - self.kink, LOGISTIC_SCALE * self.error);
        let share = match width > 0.0 {
            true => 1.0 / (1.0 + libm::exp(-beyond / width)),
            false => f64::from(beyond > 0.0),
        };
        self.slope + self.penalty * share
    }

    /// The average slope on the way from the incumbent to a tree whose cost is higher by `step`.
    pub(super) fn price(self, step: f64) -> f64 {
        let average = (self.at(self.level + step) - self.at(self.level)) / step;
        match average.is_finite() {
            true => average.max(self.slope).min(self.slope + self.penalty),
            false => self.price_at(self.level),
        }
    }
}

/// An aim as a weighted sum.
pub(super) struct Prices {
    of_score: f64,
    of_costs: Vec<f64>,
}

impl Aim {
    /// The prices for a tree whose costs are above the incumbent's by these steps.
    pub(super) fn prices(&self, step: impl Fn(usize) -> f64) -> Prices {
        let charges = self.charges.iter().enumerate();
        Prices {
            of_score: if self.ignores_score { 0.0 } else { 1.0 },
            of_costs: charges.map(|(index, charge)| charge.price(step(index))).collect(),
        }
    }

    /// The prices for a tree that is much like the incumbent.
    pub(super) fn marginal_prices(&self) -> Prices {
        self.prices(|_| 0.0)
    }
}

impl Prices {
    pub(super) fn value(&self, score: f64, costs: &[f64]) -> f64 {
        let charges = self.of_costs.iter().zip(costs).map(|(price, cost)| price * cost);
        charges.fold(self.of_score * score, |value, charge| value - charge)
    }

    /// It is `None` for an invalid score.
    pub(super) fn of(&self, sample: &Sample) -> Option<f64> {
        Some(self.value(sample.score?, &sample.costs)).filter(|value| value.is_finite())
    }

    /// The standard deviation of a value whose score and costs vary independently by so much.
    pub(super) fn deviation(&self, score: f64, costs: &[f64]) -> f64 {
        let parts = self.of_costs.iter().zip(costs).map(|(price, cost)| price * cost);
        parts.fold(self.of_score * score, libm::hypot)
    }
}

#[cfg(test)]
mod tests {
    use super::Charge;

    #[test]
    fn only_the_part_of_a_step_beyond_the_limit_is_charged() {
        let charge = Charge { penalty: 10.0, kink: 3.0, level: 2.0, ..Charge::default() };
        assert_eq!([-1.0, 0.0, 1.0, 4.0].map(|step| charge.price(step)), [0.0, 0.0, 0.0, 7.5]);
    }
}
