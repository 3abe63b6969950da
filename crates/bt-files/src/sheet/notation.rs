//! Reads the numbers of a table, whichever decimal separator it uses.

use super::{Row, Sheet};
use crate::typos::THOUSANDS_MARKS;
use crate::{Diagnostic, DiagnosticKind, excerpt};

const DECIMAL_MARKS: [char; 2] = ['.', ','];

/// Reads a table's numbers, which may have a decimal point or a decimal comma.
///
/// An ambiguous number such as `1.187` is refused unless the rest of the table shows that its point is a
/// decimal separator and not a thousands separator. [`Sheet`] has an example.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// The decimal separator, if the table shows which one it uses.
    decimal_mark: Option<char>,
}

impl Notation {
    /// Detects the decimal separator from `cells`. Pass only the cells that must hold numbers, since a title
    /// or a name says nothing about it.
    pub fn of<'a>(sheet: &Sheet<'_>, cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut is_used, mut is_proven) = ([false; 2], [false; 2]);
        for cell in cells {
            let mark = DECIMAL_MARKS.iter().position(|&mark| cell.contains(mark));
            if let Some(mark) = mark.filter(|_| parse(cell).is_some()) {
                is_used[mark] = true;
                is_proven[mark] |= !has_thousands(cell);
            }
        }
        // Spreadsheets choose the delimiter to go with their decimal separator. Tabs say nothing, as they come
        // from the clipboard in every country.
        let decimal_mark = match (is_proven, is_used, sheet.delimiter) {
            ([true, false], ..) | ([false, false], [_, false], b',') => Some('.'),
            ([false, true], ..) | ([false, false], [false, _], b';') => Some(','),
            _ => None,
        };
        Self { decimal_mark }
    }

    /// Reads the finite number in a cell. `name` describes the cell, and begins the message of an error.
    pub fn number(
        self,
        row: Row<'_>,
        column: usize,
        name: impl FnOnce() -> String,
    ) -> Result<f64, Diagnostic> {
        let cell = row.cell(column);
        let shown = excerpt(cell);
        let refuse = |problem: &str| row.error(format!("{} {problem}", name()));
        let is_decimal = self.decimal_mark.is_some_and(|mark| cell.contains(mark));
        match parse(cell) {
            Some(_) if !is_decimal && has_thousands(cell) => {
                let whole = cell.replace(DECIMAL_MARKS, "");
                let problem = format!(
                    "is `{cell}`, whose mark may be a decimal separator or a thousands separator"
                );
                Err(refuse(&problem).with_help(format!(
                    "write `{whole}` if it separates thousands, and `{cell}0` if it is a decimal separator"
                )))
            }
            Some(number) => Ok(number),
            None if cell.is_empty() => Err(refuse("has no value")),
            None if has_thousands(cell) => {
                Err(refuse(&format!("is `{shown}`, which has marks between thousands"))
                    .with_help("save the numbers without them"))
            }
            None => Err(refuse(&format!("must be a number, not `{shown}`"))
                .with_kind(DiagnosticKind::NotANumber)),
        }
    }

    /// Whether a cell is meant as a number, in any notation.
    pub fn looks_like_number(cell: &str) -> bool {
        parse(cell).is_some() || has_thousands(cell)
    }
}

/// Accepts either a point or a comma as the decimal separator.
fn parse(cell: &str) -> Option<f64> {
    let plain = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    plain.ok().filter(|number: &f64| number.is_finite())
}

/// Whether a cell can be read as a number with thousands separators, such as `1,890` or `1.234,5`.
fn has_thousands(cell: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_mark = |mark: &char| DECIMAL_MARKS.contains(mark) || THOUSANDS_MARKS.contains(mark);
    let unsigned = cell.trim_start_matches(['-', '−', '+']);
    let Some(mark) = unsigned.chars().find(is_mark) else { return false };
    let (whole, decimals) = unsigned
        .split_once(|other| other != mark && DECIMAL_MARKS.contains(&other))
        .unwrap_or((unsigned, "0"));
    let mut groups = whole.split(mark);
    let first = groups.next().unwrap_or_default();
    is_digits(first)
        && first.len() <= 3
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
        && is_digits(decimals)
}
