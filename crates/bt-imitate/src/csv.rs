//! Cases as a table: a column for each attribute, and one called `action`.

use std::cmp::Reverse;

use bt_chromosome::{Diagnostic, Row, Sheet, Source};

use crate::cases::{ACTION, is_name, is_same_column};
use crate::{Attribute, CaseBase, MAX_ACTIONS};

/// A title and remarks may stand above the header, in fewer rows than this.
const HEADER_WITHIN: usize = 10;

impl CaseBase {
    /// Reads a table. Every column but `action` becomes an attribute of weight 1, whose range is that of its
    /// values. Actions are listed as they first occur. `true` and `false` are 1 and 0. A first column without
    /// a name is taken for the rows' numbers, and left out.
    pub fn from_csv(source: &Source) -> Result<Self, Diagnostic> {
        Self::from_csv_without(source, &[])
    }

    /// The same without some columns.
    pub(crate) fn from_csv_without(source: &Source, ignored: &[&str]) -> Result<Self, Diagnostic> {
        let sheet = Sheet::new(source)?;
        let table = Table::new(&sheet)?;
        let mut actions: Vec<&str> = Vec::new();
        for row in table.rows() {
            let name = table.action(row)?;
            actions.extend((!actions.contains(&name)).then_some(name));
            if actions.len() > MAX_ACTIONS {
                return Err(table.error(
                    row,
                    table.action,
                    &format!("is past {MAX_ACTIONS} actions"),
                ));
            }
        }
        if actions.is_empty() {
            return Err(table.header.error("the table has no case under its header"));
        }
        let is_attribute = |&(column, name): &(usize, &str)| {
            column != table.action
                && (column, name) != (0, "")
                && !ignored.iter().any(|own| is_same_column(own, name))
        };
        let names = table.header.cells().enumerate().filter(is_attribute);
        let attribute = |(column, name): (usize, &str)| match name {
            "" => Err(table.header.error(format!("column {} has no name", column + 1))),
            _ => Ok(Attribute::new(name, [0.0; 2])),
        };
        let attributes = names.map(attribute).collect::<Result<Vec<_>, _>>()?;
        let mut cases = Self::new(attributes.clone(), actions)
            .map_err(|error| error.at(table.header.location()))?;
        cases.add_table(&table)?;
        for (index, attribute) in attributes.iter().enumerate() {
            let values = cases.iter().map(|(situation, _)| situation[index]);
            let range = [values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max)];
            cases.set_range(attribute.name(), range)?;
        }
        Ok(cases)
    }

    /// Adds the rows of a table, all or none. Its columns may stand in any order, and those that are no
    /// attribute here are left out.
    pub fn add_csv(&mut self, source: &Source) -> Result<(), Diagnostic> {
        self.add_table(&Table::new(&Sheet::new(source)?)?)
    }

    /// The cases as a table. Ranges, weights and the number of neighbours are not in it.
    pub fn to_csv(&self) -> String {
        let names = self.attributes().iter().map(Attribute::name).chain([ACTION]);
        let row = |(situation, action): (&[f64], usize)| {
            let values = situation.iter().map(f64::to_string);
            Vec::from_iter(values.chain([self.actions()[action].clone()]))
        };
        Sheet::write([names.map(str::to_owned).collect()].into_iter().chain(self.iter().map(row)))
    }

    fn add_table(&mut self, table: &Table<'_>) -> Result<(), Diagnostic> {
        let columns = self.attributes().iter().map(|own| column(table.header, own.name()));
        let columns = columns.collect::<Result<Vec<_>, _>>()?;
        let mut new = self.without_cases();
        for row in table.rows() {
            let name = table.action(row)?;
            let situation = columns.iter().map(|&column| table.number(row, column));
            let situation = situation.collect::<Result<Vec<_>, _>>()?;
            let action = self.action(name).map_err(|_| {
                let error =
                    table.error(row, table.action, &format!("is the unknown action `{name}`"));
                error.suggest(name, self.actions().iter().map(String::as_str))
            })?;
            new.push(situation.into_iter(), action);
        }
        self.append(&new)
    }
}

struct Table<'a> {
    sheet: &'a Sheet<'a>,
    /// The number of rows down to the header.
    above: usize,
    header: Row<'a>,
    /// The column of actions.
    action: usize,
}

impl<'a> Table<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Result<Self, Diagnostic> {
        let first = || sheet.rows().enumerate().take(HEADER_WITHIN);
        // A title may have the word too, but is narrower.
        let named = first().filter(|(_, row)| row.cells().any(|cell| is_same_column(cell, ACTION)));
        let header = named
            .min_by_key(|(_, row)| Reverse(row.cells().len()))
            .or_else(|| first().find(|(_, row)| row.cells().len() > 1))
            .or_else(|| first().next());
        let (place, header) = header.ok_or_else(|| {
            let error = Diagnostic::error("the table is empty").at(sheet.location());
            error.with_help("begin with a line such as `energy,enemies,action`")
        })?;
        Ok(Self { sheet, above: place + 1, header, action: column(header, ACTION)? })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.sheet.rows().skip(self.above)
    }

    fn number(&self, row: Row<'_>, column: usize) -> Result<f64, Diagnostic> {
        let is_cell = |word: &&str| word.eq_ignore_ascii_case(row.cell(column));
        let truth = ["false", "true"].iter().position(is_cell).map(|own| Ok(own as f64));
        truth.unwrap_or_else(|| row.number(column, || self.place(row, column)))
    }

    fn action(&self, row: Row<'a>) -> Result<&'a str, Diagnostic> {
        match row.cell(self.action) {
            _ if row.cells().len() > self.header.cells().len() => Err(self.too_long(row)),
            "" => Err(self.error(row, self.action, "has no value")),
            name if is_name(name) => Ok(name),
            _ => Err(self
                .error(row, self.action, "must be a name on one line")
                .with_help("look for a quotation mark that is not closed")),
        }
    }

    fn too_long(&self, row: Row<'_>) -> Diagnostic {
        let [own, header] = [row, self.header].map(|row| row.cells().len());
        let error = row.error(format!("row {} has {own} cells for {header} columns", row.line()));
        error.with_help("with decimal commas, cells need semicolons between them")
    }

    /// `problem` finishes the sentence that the cell's place begins.
    fn error(&self, row: Row<'_>, column: usize, problem: &str) -> Diagnostic {
        row.error(format!("{} {problem}", self.place(row, column)))
    }

    fn place(&self, row: Row<'_>, column: usize) -> String {
        format!("row {}, column `{}`", row.line(), self.header.cell(column))
    }
}

fn column(header: Row<'_>, name: &str) -> Result<usize, Diagnostic> {
    let mut found = header.cells().enumerate().filter(|(_, cell)| is_same_column(cell, name));
    let error = |count| header.error(format!("row {} has {count} `{name}`", header.line()));
    match (found.next(), found.next()) {
        (Some((column, _)), None) => Ok(column),
        (Some(_), _) => Err(error("more than one column")),
        (None, _) => {
            let names = Vec::from_iter(header.cells().take(20).map(start)).join(", ");
            Err(error("no column").with_help(format!("its columns are: {names}")))
        }
    }
}

/// A cell may be as long as its file.
fn start(cell: &str) -> &str {
    &cell[..cell.floor_char_boundary(60)]
}
