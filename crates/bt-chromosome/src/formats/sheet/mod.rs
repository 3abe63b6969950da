//! CSV, as spreadsheets save and open it.

mod aggregate;
mod notation;

use std::ops::Range;

use csv::{QuoteStyle, ReaderBuilder, StringRecord, Trim, WriterBuilder};

pub use aggregate::Aggregate;
pub use notation::Notation;

use crate::{Diagnostic, Location, Source, composed};

/// The lines from which the mark between cells is told.
const SAMPLE_LINES: usize = 20;

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;

/// The rows of a CSV file that are not empty.
///
/// Commas, semicolons or tabs stand between cells. Accents are [composed], and a [`Notation`] reads the numbers.
#[derive(Debug)]
#[doc(hidden)]
pub struct Sheet<'a> {
    source: &'a Source,
    delimiter: u8,
    /// One cell after another, and where each begins and the last ends.
    text: String,
    bounds: Vec<usize>,
    /// For each row, its offset in the source and its cells.
    rows: Vec<(usize, Range<usize>)>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Row<'a> {
    sheet: &'a Sheet<'a>,
    index: usize,
}

impl<'a> Sheet<'a> {
    /// The most rows that are read.
    pub const MAX_ROWS: usize = 1_000_000;

    /// Any text is a table, so this fails only for one that is too large.
    pub fn new(source: &'a Source) -> Result<Self, Diagnostic> {
        // Excel takes the mark between cells from a first line such as `sep=;`.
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
            sheet.rows.extend((width > 0).then_some((offset, first..first + width)));
            for cell in record.iter().take(width) {
                // Joining two files leaves the second one's byte-order mark in a cell.
                let cell =
                    cell.trim_start_matches(|own: char| own == '\u{feff}' || own.is_whitespace());
                let cell = cell.strip_prefix('\'').filter(|own| needs_mark(own)).unwrap_or(cell);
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

    /// The place of the whole file.
    pub fn location(&self) -> Location {
        Location::whole(self.source.name())
    }

    /// The CSV of some rows. Text that a spreadsheet would take for a formula gets a `'` in front, which
    /// reading takes away again.
    pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
        let rows = Vec::from_iter(rows);
        // Bare, these could be taken for the mark between cells.
        let has_marks = rows.iter().flatten().any(|cell| cell.contains([';', '\t']));
        let quotes = if has_marks { QuoteStyle::NonNumeric } else { QuoteStyle::Necessary };
        let mut writer =
            WriterBuilder::new().flexible(true).quote_style(quotes).from_writer(Vec::new());
        let marked = |cell: String| if needs_mark(&cell) { format!("'{cell}") } else { cell };
        for row in rows {
            writer.write_record(row.into_iter().map(marked)).expect("memory can be written to");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory can be written to"))
            .into_owned()
    }
}

impl<'a> Row<'a> {
    /// Its cells without the space round them, up to the last that is not empty.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        let Sheet { text, bounds, rows, .. } = self.sheet;
        rows[self.index].1.clone().map(|cell| &text[bounds[cell]..bounds[cell + 1]])
    }

    /// One cell, which is empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        let Sheet { text, bounds, rows, .. } = self.sheet;
        rows[self.index]
            .1
            .clone()
            .nth(column)
            .map_or("", |cell| &text[bounds[cell]..bounds[cell + 1]])
    }

    /// The number of empty cells before its first other one.
    pub fn indent(self) -> usize {
        self.cells().take_while(|cell| cell.is_empty()).count()
    }

    /// Where it begins.
    pub fn location(self) -> Location {
        let (source, offset) = (self.sheet.source, self.sheet.rows[self.index].0);
        // The reader counts the blank lines above a row as its start.
        let rest = source.text().get(offset..).unwrap_or_default();
        source.location(offset + rest.len() - rest.trim_start_matches('\n').len())
    }

    /// Its line in the file, from 1.
    pub fn line(self) -> u32 {
        self.location().line_and_column().map_or(0, |(line, _)| line)
    }

    /// An error at its place.
    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location())
    }

    /// The error for a row with more cells than the header, with the likely cause.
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

/// Commas prove nothing, since they may be decimal ones or part of a title. Nor does a title need any mark.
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

fn needs_mark(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
}
