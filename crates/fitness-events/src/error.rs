//! The error for an invalid fitness function.

use std::fmt;

/// Why a fitness function, or a part of one, is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A curve has fewer than two points, a point that is not finite, or inputs that do not
    /// increase.
    BadCurve,
    /// A band is not two finite numbers with the lower one first.
    BadBand,
    /// A limit is not finite, or its lower bound is above its upper one.
    BadLimit,
    /// The term with this name has a weight that is not finite.
    BadWeight(String),
    /// A term uses a measure that the game has not registered.
    UnknownMeasure {
        /// The term's name.
        term: String,
        /// The measure's name.
        measure: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadCurve => f.write_str(
                "a curve needs two or more finite [measure, value] points, with the measures in rising order",
            ),
            Self::BadBand => {
                f.write_str("a band must be two finite numbers [low, high], the lower first")
            }
            Self::BadLimit => {
                f.write_str("a limit must be finite, and `at_least` must not be above `at_most`")
            }
            Self::BadWeight(term) => write!(f, "the weight of `{term}` must be a finite number"),
            Self::UnknownMeasure { term, measure } => {
                write!(f, "the term `{term}` uses `{measure}`, which the game does not measure")
            }
        }
    }
}

impl std::error::Error for Error {}
