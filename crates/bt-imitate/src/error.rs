//! The errors of queries and of recording.

use std::fmt;

/// Why a situation gets no answer, or cannot be recorded. Creating one allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The situation does not have one value for each attribute.
    #[non_exhaustive]
    WrongLength {
        /// The number of attributes.
        expected: usize,
    },
    /// The value at this index is NaN or infinite.
    NotFinite(usize),
    /// No action has this index.
    NoSuchAction(usize),
    /// Nothing has been taught yet.
    NoCases,
    /// In training, the teacher has not picked an action yet.
    NoOrder,
}

impl Error {
    pub(crate) fn check(situation: &[f64], attributes: usize) -> Result<(), Self> {
        if situation.len() != attributes {
            return Err(Self::WrongLength { expected: attributes });
        }
        let flaw = situation.iter().position(|value| !value.is_finite());
        flaw.map_or(Ok(()), |index| Err(Self::NotFinite(index)))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongLength { expected } => {
                write!(f, "a situation needs a value for each of the {expected} attributes")
            }
            Self::NotFinite(index) => {
                write!(f, "the value at index {index} is not a finite number")
            }
            Self::NoSuchAction(index) => write!(f, "no action has the index {index}"),
            Self::NoCases => f.write_str("the case base is empty"),
            Self::NoOrder => f.write_str("the teacher has not picked an action"),
        }
    }
}

impl std::error::Error for Error {}
