//! Levels, and their text form.

use std::fmt;

use bt_lab::evolve::chromosome::{Diagnostic, Source};

use crate::enemy::Gait;

const VERSION: u32 = 1;
const MAX_ROWS: usize = 64;
const MAX_COLUMNS: usize = 10_000;
const MAX_ENEMIES: usize = 1000;

const LEGEND: &str =
    "`#` is solid, `.` or a space is air, `@` the hero, `w` a walker and `h` a hopper";

/// A level: its tiles, its enemies and the hero's start. The goal is to reach the last column.
/// `Display` writes it as a level file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// A bit for each solid tile, from the bottom up.
    pub(crate) columns: Vec<u64>,
    pub(crate) start: [i32; 2],
    /// The enemies' start cells and kinds, from left to right.
    pub(crate) enemies: Vec<([i32; 2], Gait)>,
}

impl Level {
    /// Parses a level file, which has one character for each tile. Lines that start with `//` are
    /// comments, and the first line may be `version 1`.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let error_at = |at, message: &str| Diagnostic::error(message).at(source.location(at));
        let rows = rows(source)?;
        let width = rows.iter().map(|(_, line)| line.len()).max().unwrap_or(0);
        if rows.len() > MAX_ROWS || width > MAX_COLUMNS {
            let message = format!("a level has at most {MAX_ROWS} rows of {MAX_COLUMNS} tiles");
            return Err(error_at(0, &message));
        }
        let mut level = Self { columns: vec![0; width], start: [0; 2], enemies: Vec::new() };
        let mut start = None;
        // Go from the bottom up, so that the floor under the hero and each enemy is already known.
        for (row, (offset, line)) in (0..).zip(rows.into_iter().rev()) {
            for (column, sign) in line.char_indices() {
                let cell = [column as i32, row];
                let error = |message: &str| error_at(offset + column, message);
                match sign {
                    '.' | ' ' => {}
                    '#' if start == Some([cell[0], row - 1]) => {
                        return Err(error("the hero needs the tile above it free"));
                    }
                    '#' => level.columns[column] |= 1 << row,
                    '@' | 'w' | 'h' if !level.is_solid([cell[0], row - 1]) => {
                        return Err(error(&format!("`{sign}` must stand on a `#`")));
                    }
                    '@' if start.is_some() => return Err(error("the level has two heroes")),
                    '@' if column + 1 == width => {
                        return Err(error("the hero is in the last column, which is the goal"));
                    }
                    '@' => start = Some(cell),
                    'w' | 'h' if level.enemies.len() == MAX_ENEMIES => {
                        return Err(error(&format!("a level has at most {MAX_ENEMIES} enemies")));
                    }
                    'w' => level.enemies.push((cell, Gait::Walks)),
                    'h' => level.enemies.push((cell, Gait::Hops)),
                    _ => return Err(error(&format!("{sign:?} is not a tile")).with_help(LEGEND)),
                }
            }
        }
        let no_hero = || error_at(0, "the level has no hero").with_help(LEGEND);
        level.start = start.ok_or_else(no_hero)?;
        level.enemies.sort_by_key(|(cell, _)| *cell);
        Ok(level)
    }

    /// Returns one bit for each of `tiles` tiles from a cell upward, set if the tile is solid.
    /// Everything to the left of the level is solid, and to its right the last column repeats.
    pub(crate) fn strip(&self, [column, row]: [i32; 2], tiles: i32) -> u64 {
        let all = usize::try_from(column.min(self.goal())).map_or(u64::MAX, |column| {
            let (bits, shift) = (self.columns[column], row.unsigned_abs());
            if row < 0 { bits.unbounded_shl(shift) } else { bits.unbounded_shr(shift) }
        });
        all & ((1 << tiles) - 1)
    }

    pub(crate) fn is_solid(&self, cell: [i32; 2]) -> bool {
        self.strip(cell, 1) != 0
    }

    pub(crate) fn goal(&self) -> i32 {
        self.columns.len() as i32 - 1
    }

    /// Returns the level's height: one row more than its highest solid tile.
    pub(crate) fn rows(&self) -> i32 {
        let all = self.columns.iter().fold(0, |all, column| all | column);
        (u64::BITS - all.leading_zeros() + 1).min(u64::BITS) as i32
    }
}

/// Returns the lines that hold tiles, each with its byte offset.
fn rows(source: &Source) -> Result<Vec<(usize, &str)>, Diagnostic> {
    let lines = source.text().split_inclusive('\n').scan(0, |offset, line| {
        Some((std::mem::replace(offset, *offset + line.len()), line.trim_end()))
    });
    let lines = lines.filter(|(_, line)| !line.starts_with("//"));
    let mut lines = lines.skip_while(|(_, line)| line.is_empty());
    // Even if one line is the version, these lines and the next are enough to tell that there are
    // too many.
    let mut rows = Vec::from_iter(lines.by_ref().take(MAX_ROWS + 1));
    rows.extend(lines.find(|(_, line)| !line.is_empty()));
    while rows.pop_if(|(_, line)| line.is_empty()).is_some() {}
    if let Some((at, version)) =
        rows.first().and_then(|(at, line)| Some((*at, line.strip_prefix("version")?)))
    {
        let version = version.trim().parse();
        (version.map_err(|_| Diagnostic::error("`version` takes a whole number")))
            .and_then(|version| Diagnostic::check_version("level", version, VERSION))
            .map_err(|error| error.at(source.location(at)))?;
        rows.remove(0);
    }
    Ok(rows)
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version {VERSION}\n// {LEGEND}.")?;
        let sign = |cell| match self.enemies.binary_search_by_key(&cell, |(start, _)| *start) {
            Ok(found) if self.enemies[found].1 == Gait::Walks => 'w',
            Ok(_) => 'h',
            _ if cell == self.start => '@',
            _ if self.is_solid(cell) => '#',
            _ => '.',
        };
        for row in (0..self.rows()).rev() {
            let line = String::from_iter((0..=self.goal()).map(|column| sign([column, row])));
            writeln!(f, "{line}")?;
        }
        Ok(())
    }
}
