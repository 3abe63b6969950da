//! Trail files: a width and a height, and then a row of the grid on each line.

use bt_lab::evolve::chromosome::{Diagnostic, Source};

const MAX_SIDE: usize = 1000;

/// A grid that wraps round at its edges.
#[derive(Clone, Debug)]
pub(crate) struct Trail {
    pub size: [usize; 2],
    /// Row by row.
    food: Vec<bool>,
    pub pellets: usize,
}

impl Trail {
    /// `#` is a pellet, and all else is empty. Rows may be short, or missing at the end.
    pub(crate) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let refuse = |at, message: String| Diagnostic::error(message).at(source.location(at));
        let mut lines = source.text().split_inclusive('\n');
        let header = lines.next().unwrap_or_default();
        let sides = header.split_whitespace().map(|word| word.parse().unwrap_or(0));
        let [width @ 1..=MAX_SIDE, height @ 1..=MAX_SIDE] = Vec::from_iter(sides)[..] else {
            let message =
                format!("a trail begins with its width and height, each from 1 to {MAX_SIDE}");
            return Err(refuse(0, message));
        };
        let (mut food, mut offset) = (vec![false; width * height], header.len());
        for (y, line) in lines.enumerate() {
            if let Some(at) = line.trim_end().find('\t') {
                let error =
                    refuse(offset + at, "a tab does not say how many cells it is".to_owned());
                return Err(error.with_help("put a space or a `.` for each"));
            }
            for (x, (at, _)) in
                line.char_indices().enumerate().filter(|(_, (_, sign))| *sign == '#')
            {
                if x >= width || y >= height {
                    return Err(refuse(
                        offset + at,
                        format!("this pellet is outside the grid of {width} by {height}"),
                    ));
                }
                food[y * width + x] = true;
            }
            offset += line.len();
        }
        match food.iter().filter(|&&is_there| is_there).count() {
            0 => {
                Err(refuse(0, "the trail has no pellet".to_owned()).with_help("mark each with `#`"))
            }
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
