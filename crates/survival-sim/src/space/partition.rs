//! Cuts a field along the edges of its obstacles, until each piece is all free or all blocked.

use super::Rect;

#[derive(Clone, Copy, Debug)]
enum Piece {
    Free(u32),
    Blocked,
    /// A split. The low half is the next piece, and the high half is at the index `high`.
    Cut {
        axis: usize,
        at: f32,
        high: usize,
    },
}

/// A k-d tree whose free leaves are numbered.
#[derive(Debug)]
pub(super) struct Partition {
    pieces: Vec<Piece>,
}

impl Partition {
    /// Builds the tree. Also returns the free rectangles, in the order of their numbers.
    pub(super) fn new(field: Rect, blocked: &[Rect]) -> (Self, Vec<Rect>) {
        let (mut partition, mut free) = (Self { pieces: Vec::new() }, Vec::new());
        partition.cut(field, blocked, &mut free);
        (partition, free)
    }

    fn cut(&mut self, region: Rect, blocked: &[Rect], free: &mut Vec<Rect>) {
        let blocked: Vec<Rect> = blocked.iter().copied().filter(|b| b.overlaps(region)).collect();
        if blocked.iter().any(|b| b.contains(region.min) && b.contains(region.max)) {
            return self.pieces.push(Piece::Blocked);
        }
        let Some((axis, at)) = best_cut(region, &blocked) else {
            self.pieces.push(Piece::Free(free.len() as u32));
            return free.push(region);
        };
        let (mut low, mut high) = (region, region);
        (low.max[axis], high.min[axis]) = (at, at);
        let index = self.pieces.len();
        self.pieces.push(Piece::Blocked);
        self.cut(low, &blocked, free);
        self.pieces[index] = Piece::Cut { axis, at, high: self.pieces.len() };
        self.cut(high, &blocked, free);
    }

    /// Visits the free rectangles that may touch `area`.
    pub(super) fn touching(&self, area: Rect, visit: &mut impl FnMut(u32)) {
        self.descend(0, area, visit);
    }

    fn descend(&self, mut index: usize, area: Rect, visit: &mut impl FnMut(u32)) {
        loop {
            index = match self.pieces[index] {
                Piece::Free(number) => return visit(number),
                Piece::Blocked => return,
                Piece::Cut { axis, at, .. } if area.max[axis] < at => index + 1,
                Piece::Cut { axis, at, high } => {
                    if area.min[axis] <= at {
                        self.descend(index + 1, area, visit);
                    }
                    high
                }
            }
        }
    }
}

/// Picks the obstacle edge nearest to the middle of the longer side. That keeps the tree shallow
/// and the pieces close to square.
fn best_cut(region: Rect, blocked: &[Rect]) -> Option<(usize, f32)> {
    let longer = usize::from(region.size().y > region.size().x);
    [longer, 1 - longer].into_iter().find_map(|axis| {
        let (min, max) = (region.min[axis], region.max[axis]);
        let off_centre = |at: &f32| (at - min.midpoint(max)).abs();
        let edges = blocked.iter().flat_map(|b| [b.min[axis], b.max[axis]]);
        let inner = edges.filter(|&at| min < at && at < max);
        inner.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).map(|at| (axis, at))
    })
}
