//! Reads trail files. The first line has the width and the height, and each further line is a row
//! of the grid.

use bt_lab::evolve::chromosome::{Diagnostic, Source};

const MAX_SIDE: usize = 1000;

/// A grid of cells, some of which hold a pellet.
#[derive(Clone, Debug)]
pub(crate) struct Trail {
    pub size: [usize; 2],
    /// Whether each cell has a pellet, row by row.
    food: Vec<bool>,
    /// The number of pellets that are left.
    pub pellets: usize,
}

impl Trail {
    /// Parses a trail, in which `#` is a pellet and any other character is an empty cell. Rows may
    /// be short, and the last rows may be missing.
    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let error_at = |at, message: &str| Diagnostic::error(message).at(source.location(at));
        let mut lines = source.text().split_inclusive('\n');
        let header = lines.next().unwrap_or_default();
        let sides = header.split_whitespace().map(|word| word.parse().unwrap_or(0));
        let [width @ 1..=MAX_SIDE, height @ 1..=MAX_SIDE] = Vec::from_iter(sides)[..] else {
            let message =
                format!("a trail must begin with its width and height, each from 1 to {MAX_SIDE}");
            return Err(error_at(0, &message));
        };
        let (mut food, mut offset) = (vec![false; width * height], header.len());
        for (y, line) in lines.enumerate() {
            if let Some(at) = line.trim_end().find('\t') {
                let error =
                    error_at(offset + at, "a tab is not allowed, because its width is unknown");
                return Err(error.with_help("write a space or a `.` for each empty cell"));
            }
            let cells = line.char_indices().enumerate();
            for (x, (at, _)) in cells.filter(|(_, (_, sign))| *sign == '#') {
                if x >= width || y >= height {
                    let message = format!("this pellet is outside the grid of {width} by {height}");
                    return Err(error_at(offset + at, &message));
                }
                food[y * width + x] = true;
            }
            offset += line.len();
        }
        match food.iter().filter(|&&is_there| is_there).count() {
            0 => Err(error_at(0, "the trail has no pellet").with_help("mark each with `#`")),
            pellets => Ok(Self { size: [width, height], food, pellets }),
        }
    }

    pub(crate) fn has_food(&self, [x, y]: [usize; 2]) -> bool {
        self.food[y * self.size[0] + x]
    }

    pub(crate) fn eat(&mut self, [x, y]: [usize; 2]) {
        self.pellets -= usize::from(std::mem::take(&mut self.food[y * self.size[0] + x]));
    }
}
