//! CSV, as spreadsheets save and open it.

use std::ops::Range;

use csv::{QuoteStyle, ReaderBuilder, StringRecord, Trim, WriterBuilder};

use crate::{Diagnostic, Location, Source};

/// The lines from which the mark between cells is told.
const SAMPLE_LINES: usize = 20;

/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;

/// A cell may be as long as its file, so a message shows only its start.
const SHOWN_BYTES: usize = 60;

/// The rows of a CSV file that are not empty.
///
/// Commas, semicolons or tabs stand between cells, and with the last two a number may have a decimal comma.
/// A number such as `1,890` is refused where the table does not show whether its mark groups thousands.
#[derive(Debug)]
#[doc(hidden)]
pub struct Sheet<'a> {
    source: &'a Source,
    delimiter: u8,
    /// The marks that may group thousands here.
    doubtful: Vec<char>,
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
        let (doubtful, text, rows) = Default::default();
        let mut sheet = Self { source, delimiter, doubtful, text, bounds: vec![0], rows };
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
                sheet.text += cell.strip_prefix('\'').filter(|own| needs_mark(own)).unwrap_or(cell);
                sheet.bounds.push(sheet.text.len());
            }
        }
        sheet.doubtful = sheet.doubtful_marks();
        Ok(sheet)
    }

    /// A mark begins decimals if some number shows that, or if it is the usual one and the only one in use.
    fn doubtful_marks(&self) -> Vec<char> {
        if self.delimiter == b',' {
            return Vec::new();
        }
        let numbers = |mark: char| {
            let cells = self.rows().flat_map(Row::cells);
            cells.filter(move |cell| cell.contains(mark) && self.parse(cell).is_some())
        };
        let (usual, other) = if self.delimiter == b';' { (',', '.') } else { ('.', ',') };
        let suspects = [other].into_iter().chain(numbers(other).next().map(|_| usual));
        suspects.filter(|&mark| numbers(mark).all(|cell| may_group(cell, mark))).collect()
    }

    fn parse(&self, cell: &str) -> Option<f64> {
        let comma = if self.delimiter == b',' { "," } else { "." };
        let plain = cell.replace(',', comma).replace('−', "-");
        plain.parse().ok().filter(|number: &f64| number.is_finite())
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

    /// The finite number in a cell. An error begins with what `name` calls the cell.
    pub fn number(self, column: usize, name: impl FnOnce() -> String) -> Result<f64, Diagnostic> {
        let cell = self.cell(column);
        let refuse = |problem: &str| self.error(format!("{} {problem}", name()));
        match self.sheet.parse(cell) {
            Some(_) if cell.contains(&self.sheet.doubtful[..]) => Err(refuse(&format!(
                "is `{cell}`, whose mark may begin decimals or group thousands"
            ))
            .with_help("leave out marks between thousands, or add a 0 to the decimals")),
            Some(number) => Ok(number),
            None if cell.is_empty() => Err(refuse("has no value")),
            None => {
                let start = &cell[..cell.floor_char_boundary(SHOWN_BYTES)];
                Err(refuse(&format!("must be a number, not `{start}`")))
            }
        }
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

fn may_group(number: &str, mark: char) -> bool {
    number.trim_start_matches(['-', '−', '+']).split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit())
    })
}

fn needs_mark(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err()
}
