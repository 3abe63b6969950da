//! Why a fitness function is refused.

use std::fmt;

/// A fitness function that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A curve has fewer than two points, one that is not finite, or inputs that do not rise.
    BadCurve,
    /// A band is not two finite numbers, the lower first.
    BadBand,
    /// The term of this name has a weight that is not finite.
    BadWeight(String),
    /// A term weighs a measure that was not registered.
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
                "a curve needs two or more finite [measure, value] points, with rising measures",
            ),
            Self::BadBand => {
                f.write_str("a band is two finite numbers [low, high], the lower first")
            }
            Self::BadWeight(term) => write!(f, "the weight of `{term}` must be a finite number"),
            Self::UnknownMeasure { term, measure } => {
                write!(f, "the term `{term}` weighs `{measure}`, which the game does not measure")
            }
        }
    }
}

impl std::error::Error for Error {}
