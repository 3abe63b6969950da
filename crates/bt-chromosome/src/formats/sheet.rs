//! CSV, as spreadsheets save and open it.

use std::ops::Range;

use csv::{QuoteStyle, ReaderBuilder, StringRecord, Trim, WriterBuilder};

use crate::{Diagnostic, Location, Source};

/// The lines from which the mark between cells is told.
const SAMPLE_LINES: usize = 20;

/// The rows of a CSV file that are not empty.
///
/// Commas, semicolons or tabs stand between cells, and with the last two a number may have a decimal comma.
#[derive(Debug)]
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
pub struct Row<'a> {
    sheet: &'a Sheet<'a>,
    index: usize,
}

impl<'a> Sheet<'a> {
    /// Any text is a table, so this cannot fail.
    pub fn new(source: &'a Source) -> Self {
        let delimiter = delimiter(source.text());
        let mut sheet =
            Self { source, delimiter, text: String::new(), bounds: vec![0], rows: vec![] };
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        let (mut reader, mut record) =
            (builder.from_reader(source.text().as_bytes()), StringRecord::new());
        while reader.read_record(&mut record).unwrap_or(false) {
            let width =
                record.len() - record.iter().rev().take_while(|cell| cell.is_empty()).count();
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            let first = sheet.bounds.len() - 1;
            sheet.rows.extend((width > 0).then_some((offset, first..first + width)));
            for cell in record.iter().take(width) {
                sheet.text += cell.strip_prefix('\'').filter(|own| needs_mark(own)).unwrap_or(cell);
                sheet.bounds.push(sheet.text.len());
            }
        }
        sheet
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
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

    /// The finite number in a cell.
    pub fn number(self, column: usize) -> Option<f64> {
        let comma = if self.sheet.delimiter == b',' { "," } else { "." };
        let plain = self.cell(column).replace(',', comma).replace('−', "-");
        plain.parse().ok().filter(|number: &f64| number.is_finite())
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
}

/// Commas prove nothing, since they may be decimal ones or part of a title.
fn delimiter(text: &str) -> u8 {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_LINES);
    let unquoted = |line: &str| String::from_iter(line.split('"').step_by(2)).replace(",\t", ",");
    let lines = Vec::from_iter(lines.map(unquoted));
    let is_common = |mark: &u8| {
        2 * lines.iter().filter(|line| line.as_bytes().contains(mark)).count() > lines.len()
    };
    [b';', b'\t'].into_iter().find(is_common).unwrap_or(b',')
}

fn needs_mark(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
}
