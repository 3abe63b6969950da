//! Where control goes next, in one machine word.

/// A [`Move`] packed into 32 bits. A step that enters a node is just that node's index, so one
/// bounds check both finds the node and separates this most common move from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step(pub u32);

/// Where control goes next. `Enter` and `Return` continue within a tick. The other moves stop a
/// lane, and are stored as its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Enter(u32),
    /// This child has succeeded or failed, and its parent must react.
    Return(u32, bool),
    /// This node is running, and resumes on the next tick.
    Rest(u32),
    /// The tree is to be interrupted. This node and its ancestors are still active.
    Interrupt(u32),
    /// The lane's root has succeeded or failed.
    Done(bool),
    Idle,
}

const TAG_SHIFT: u32 = 29;

impl Step {
    pub(crate) const MAX_INDEX: u32 = (1 << TAG_SHIFT) - 1;
    pub(crate) const IDLE: Self = Self::new(Move::Idle);

    #[inline(always)]
    pub(crate) const fn new(next: Move) -> Self {
        let (tag, index) = match next {
            Move::Enter(node) => (0, node),
            Move::Return(child, succeeded) => (1 + succeeded as u32, child),
            Move::Rest(node) => (3, node),
            Move::Interrupt(node) => (4, node),
            Move::Done(succeeded) => (5, succeeded as u32),
            Move::Idle => (6, 0),
        };
        Self(tag << TAG_SHIFT | index)
    }

    #[inline(always)]
    pub(crate) fn unpack(self) -> Move {
        let index = self.0 & Self::MAX_INDEX;
        match self.0 >> TAG_SHIFT {
            0 => Move::Enter(index),
            1 => Move::Return(index, false),
            2 => Move::Return(index, true),
            3 => Move::Rest(index),
            4 => Move::Interrupt(index),
            5 => Move::Done(index == 1),
            _ => Move::Idle,
        }
    }

    /// Returns the node in which a lane rests. For any other step the result is not a valid node
    /// index.
    #[inline(always)]
    pub(crate) fn resting_index(self) -> u32 {
        self.0 ^ Self::new(Move::Rest(0)).0
    }

    /// The deepest active node of a lane that stopped with this step.
    #[inline]
    pub(crate) fn active(self) -> Option<u32> {
        match self.unpack() {
            Move::Rest(node) | Move::Interrupt(node) => Some(node),
            _ => None,
        }
    }
}

impl From<Move> for Step {
    #[inline(always)]
    fn from(next: Move) -> Self {
        Self::new(next)
    }
}
