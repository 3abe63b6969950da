//! Reads and writes CSV, as spreadsheets save and open it.

mod aggregate;
mod notation;

use std::ops::Range;

use csv::{QuoteStyle, ReaderBuilder, StringRecord, Trim, WriterBuilder};

pub use aggregate::Aggregate;
pub use notation::Notation;

use crate::{Diagnostic, Location, Source, composed};

/// The number of lines that are sampled to detect the delimiter.
const SAMPLE_LINES: usize = 20;

/// This is the number of columns in a spreadsheet.
const MAX_COLUMNS: usize = 16_384;

/// A CSV file, split into rows and cells. Empty rows are left out.
///
/// The delimiter is detected, and may be a comma, a semicolon or a tab. Accents are [composed].
///
/// ```
/// use bt_files::{Notation, Sheet, Source};
///
/// let source = Source::new("scores.csv", "map;score\ncave;2,5\n");
/// let sheet = Sheet::new(&source)?;
/// let row = sheet.rows().nth(1).unwrap();
/// let notation = Notation::of(&sheet, row.cells().skip(1));
/// assert_eq!(notation.number(row, 1, || "the score".to_owned())?, 2.5);
/// # Ok::<(), bt_files::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct Sheet<'a> {
    source: &'a Source,
    delimiter: u8,
    /// The text of all cells, joined. Cell `n` lies between `bounds[n]` and `bounds[n + 1]`.
    text: String,
    bounds: Vec<usize>,
    /// For each row, its offset in the source and its cells.
    rows: Vec<(usize, Range<usize>)>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    sheet: &'a Sheet<'a>,
    index: usize,
}

impl<'a> Sheet<'a> {
    /// A table with more rows than this is refused.
    pub const MAX_ROWS: usize = 1_000_000;

    /// Splits a text into cells. Any text is a valid table, so this fails only if it is too large.
    pub fn new(source: &'a Source) -> Result<Self, Diagnostic> {
        // Excel takes the delimiter from a first line such as `sep=;`.
        let (delimiter, skipped) = match source.text().as_bytes() {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', mark, b'\n', ..] => (*mark, 1),
            _ => (delimiter(source.text()), 0),
        };
        check_size(source, delimiter)?;
        let (text, rows) = Default::default();
        let mut sheet = Self { source, delimiter, text, bounds: vec![0], rows };
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let (mut reader, mut record) =
            (builder.from_reader(source.text().as_bytes()), StringRecord::new());
        (0..skipped).for_each(|_| _ = reader.read_record(&mut record));
        while reader.read_record(&mut record).unwrap_or(false) {
            let width =
                record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count();
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let first = sheet.bounds.len() - 1;
            if width > 0 {
                sheet.rows.push((offset, first..first + width));
            }
            for cell in record.iter().take(width) {
                // Joining two files leaves the second one's byte-order mark in a cell.
                let cell = cell.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
                let cell =
                    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell);
                sheet.text += &composed(cell);
                sheet.bounds.push(sheet.text.len());
            }
        }
        Ok(sheet)
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.rows.len()).map(|index| Row { sheet: self, index })
    }

    /// The location of the whole file.
    pub fn location(&self) -> Location {
        Location::whole(self.source.name())
    }

    /// Formats rows as CSV. Text that a spreadsheet would take for a formula gets a `'` in front, which
    /// reading takes away again.
    pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
        let rows = Vec::from_iter(rows);
        // Without quotes, these could be mistaken for the delimiter.
        let has_marks = rows.iter().flatten().any(|cell| cell.contains([';', '\t']));
        let quotes = if has_marks { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        let mut writer =
            WriterBuilder::new().flexible(true).quote_style(quotes).from_writer(Vec::new());
        let marked =
            |cell: String| if looks_like_formula(&cell) { format!("'{cell}") } else { cell };
        for row in rows {
            writer.write_record(row.into_iter().map(marked)).expect("memory can be written to");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to"))
            .into_owned()
    }
}

impl<'a> Row<'a> {
    /// The trimmed cells, up to the last one that is not empty.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        let Sheet { text, bounds, rows, .. } = self.sheet;
        rows[self.index].1.clone().map(|cell| &text[bounds[cell]..bounds[cell + 1]])
    }

    /// The cell in a column, counted from 0. Past the end of the row it is empty.
    pub fn cell(self, column: usize) -> &'a str {
        let Sheet { text, bounds, rows, .. } = self.sheet;
        let cell = rows[self.index].1.clone().nth(column);
        cell.map_or("", |cell| &text[bounds[cell]..bounds[cell + 1]])
    }

    /// The number of empty cells at the start of the row.
    pub fn indent(self) -> usize {
        self.cells().take_while(|cell| cell.is_empty()).count()
    }

    /// Where the row begins in the file.
    pub fn location(self) -> Location {
        let (source, offset) = (self.sheet.source, self.sheet.rows[self.index].0);
        // The reader counts the blank lines above a row as its start.
        let rest = source.text().get(offset..).unwrap_or_default();
        source.location(offset + rest.len() - rest.trim_start_matches('\n').len())
    }

    /// The row's line in the file, counted from 1.
    pub fn line(self) -> u32 {
        self.location().line_and_column().map_or(0, |(line, _)| line)
    }

    /// Creates an error that points to the row.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location())
    }

    /// Creates the error for a row that has more cells than the header, with the likely cause as help.
    pub fn too_long(self, message: String) -> Diagnostic {
        self.error(message).with_help(match self.sheet.delimiter {
            b',' => "a comma ends a cell, so leave out commas between thousands, and write decimals with a point",
            _ => "give each column a name in the header",
        })
    }
}

fn check_size(source: &Source, delimiter: u8) -> Result<(), Diagnostic> {
    let (mut rows, mut cells, mut last) = (0, 0, b'\n');
    for (offset, byte) in source.text().bytes().enumerate() {
        rows += usize::from(last == b'\n' && byte != b'\n');
        cells = if byte == b'\n' { 0 } else { cells + usize::from(byte == delimiter) };
        last = byte;
        if rows > Sheet::MAX_ROWS || cells >= MAX_COLUMNS {
            let message =
                format!("a table has at most {} rows of {MAX_COLUMNS} cells", Sheet::MAX_ROWS);
            return Err(Diagnostic::error(message).at(source.location(offset)));
        }
    }
    Ok(())
}

/// Detects the delimiter. Commas are only the default, since they may be decimal commas or part of a title.
/// Title lines may have no delimiter at all.
fn delimiter(text: &str) -> u8 {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES);
    let unquoted = |line: &str| String::from_iter(line.split('"').step_by(2)).replace(",\t", ",");
    let lines = Vec::from_iter(lines.map(unquoted));
    let is_common = |mark: &u8| {
        let has_it = |line: &&String| line.as_bytes().contains(mark);
        2 * lines.iter().filter(has_it).count() > lines.len()
            || lines.iter().rev().take_while(has_it).count() >= 2
    };
    [b';', b'\t'].into_iter().find(is_common).unwrap_or(b',')
}

fn looks_like_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
}
