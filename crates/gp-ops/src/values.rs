//! Draws and perturbs the values of generated nodes.

use bt_chromosome::{Range, Value};

use crate::Random;

/// The standard deviation of the noise that perturbs a number. The default is 10% of the number's
/// value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Deviation {
    /// This fraction of the current value, as in the EvolvingBehavior paper. If the value is zero,
    /// the fraction applies to the width of the range.
    OfValue(f64),
    /// This fraction of the width of the range, as in the paper's plugin.
    OfRange(f64),
}

impl Default for Deviation {
    fn default() -> Self {
        Self::OfValue(0.1)
    }
}

impl Deviation {
    fn step(self, value: f64, width: f64, random: &mut Random) -> f64 {
        let deviation = match self {
            Self::OfValue(share) if value != 0.0 => share * value.abs(),
            Self::OfValue(share) | Self::OfRange(share) => share * width,
        };
        deviation * random.gaussian()
    }
}

/// Draws a value from a range, with every value equally likely. A number is rounded to be [`readable`].
pub fn draw(range: &Range, random: &mut Random) -> Value {
    match *range {
        Range::Integer(min, max) => random.between(min, max).into(),
        Range::Float(min, max) => {
            let share = random.unit();
            readable(min * (1.0 - share) + max * share, min, max).into()
        }
        Range::Key(ref words) | Range::Choice(ref words) => {
            random.pick(words).map_or("", String::as_str).into()
        }
        _ => random.chance(0.5).into(),
    }
}

pub(crate) fn perturb(
    old: &Value,
    range: &Range,
    deviation: Deviation,
    random: &mut Random,
) -> Value {
    match (range, old.as_integer(), old.as_float()) {
        (&Range::Integer(min, max), Some(old), _) => {
            let step = deviation.step(old as f64, max as f64 - min as f64, random);
            // Move by at least one, or small integers would hardly ever change.
            let step = step.abs().round().max(1.0).copysign(step) as i64;
            old.saturating_add(step).clamp(min, max).into()
        }
        (&Range::Float(min, max), _, Some(old)) => {
            readable(old + deviation.step(old, max - min, random), min, max).into()
        }
        _ => draw(range, random),
    }
}

/// Rounds to three significant digits of the value or of the range's width, whichever is finer, and
/// clamps to the range. People read these trees, and `wait 2.37` is clearer than `wait 2.3718462`.
pub fn readable(value: f64, min: f64, max: f64) -> f64 {
    let scale = value.abs().min(max - min);
    let decimals = (2.0 - libm::log10(scale).floor()).clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value).clamp(min, max)
}
