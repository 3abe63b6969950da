//! Finds the threshold at which a condition's answer flips.

use serde::{Deserialize, Serialize};

/// The most rungs of a ladder.
pub const MAX_RUNGS: usize = 127;

/// The answers of all rungs of a ladder, in one byte. The rungs below the *flip* give one answer, and the others the
/// opposite one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answers(pub u8);

impl Answers {
    fn new(lowest: bool, flip: usize) -> Self {
        Self((flip as u8) << 1 | u8::from(lowest))
    }

    /// The index of the first rung whose answer differs from the lowest one's, or the number of rungs if none does.
    pub fn flip(self) -> usize {
        usize::from(self.0 >> 1)
    }

    /// The answer of one rung.
    pub fn of(self, rung: usize) -> bool {
        (self.0 & 1 == 1) != (rung >= self.flip())
    }

    /// Finds the answers by bisection. Values change slowly, so it first tries the flip of the `earlier` answers.
    pub(super) fn find(
        rungs: usize,
        earlier: Option<Self>,
        mut check: impl FnMut(usize) -> Option<bool>,
    ) -> Option<Self> {
        let (mut low, mut high) = (0, rungs.checked_sub(1)?);
        if let Some(flip) = earlier.map(Self::flip).filter(|flip| (1..rungs).contains(flip)) {
            let below = check(flip - 1)?;
            if check(flip)? != below {
                return Some(Self::new(below, flip));
            }
        }
        let lowest = check(low)?;
        if high == low || check(high)? == lowest {
            return Some(Self::new(lowest, rungs));
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            if check(middle)? == lowest { low = middle } else { high = middle }
        }
        Some(Self::new(lowest, high))
    }
}
