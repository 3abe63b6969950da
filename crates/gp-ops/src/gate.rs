//! The gate that every changed tree must pass.

use bt_chromosome::{Diagnostics, Library, Tree};

use crate::Limits;

/// Why a child may not take its parent's place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Refusal {
    /// It is too large or too deep, or is not valid for the library.
    Invalid(Diagnostics),
    /// It changes or moves a part that the parent has locked.
    Locked,
}

/// Returns a child with its parent's locks and no others, if it is valid, is within the limits and keeps the locked parts.
pub fn admit(
    library: &Library,
    limits: Limits,
    parent: &Tree,
    child: Tree,
) -> Result<Tree, Refusal> {
    limits.check(&child).map_err(|error| Refusal::Invalid(error.into()))?;
    library.validate(&child).map_err(Refusal::Invalid)?;
    parent.pass_locks_to(child.unlocked()).ok_or(Refusal::Locked)
}
