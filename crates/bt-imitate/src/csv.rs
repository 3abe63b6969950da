//! Reads and writes cases as a table, with a column for each attribute, and one called `action`.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use bt_files::{Aggregate, Diagnostic, Notation, Row, Sheet, Source, excerpt};
use unicode_normalization::UnicodeNormalization;

use crate::cases::{ACTION, is_name, is_same_column};
use crate::{Attribute, CaseBase, MAX_ACTIONS};

/// A title and remarks may stand above the header, in fewer rows than this.
const HEADER_WITHIN: usize = 10;

impl CaseBase {
    /// Reads a table. Every column but `action` becomes an attribute of weight 1, whose range is that of its
    /// values. Actions are listed as they first occur. `true` and `false` are 1 and 0. A first column without
    /// a name is taken for the rows' numbers, and left out, as are last rows with totals and no action.
    pub fn from_csv(source: &Source) -> Result<Self, Diagnostic> {
        Self::from_csv_without(source, &[])
    }

    /// Like [`from_csv`](Self::from_csv), but leaves out some columns.
    pub(crate) fn from_csv_without(source: &Source, ignored: &[&str]) -> Result<Self, Diagnostic> {
        let sheet = Sheet::new(source)?;
        let table = Table::new(&sheet)?;
        let mut actions: Vec<&str> = Vec::new();
        for row in table.rows() {
            let name = table.action(row)?;
            if !actions.contains(&name) {
                actions.push(name);
            }
            if actions.len() > MAX_ACTIONS {
                let problem = format!("exceeds the limit of {MAX_ACTIONS} actions");
                return Err(table.error(row, table.action, &problem));
            }
        }
        if actions.is_empty() {
            return Err(table.header.error("the table has no case under its header"));
        }
        table.refuse_total_as_action()?;
        let first = table.rows().chain([table.header]).map(Row::indent).min().unwrap_or(0);
        let is_attribute = |&(column, name): &(usize, &str)| {
            column != table.action
                && (column > first || !name.is_empty())
                && !ignored.iter().any(|other| is_same_column(other, name))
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

    /// Adds the rows of a table, all or none. Its columns may stand in any order, and those that are not
    /// attributes of this case base are left out.
    pub fn add_csv(&mut self, source: &Source) -> Result<(), Diagnostic> {
        self.add_table(&Table::new(&Sheet::new(source)?)?)
    }

    /// Formats the cases as a table. It does not hold the ranges, the weights or the number of neighbours.
    pub fn to_csv(&self) -> String {
        let names = self.attributes().iter().map(Attribute::name).chain([ACTION]);
        let row = |(situation, action): (&[f64], usize)| {
            let values = situation.iter().map(f64::to_string);
            Vec::from_iter(values.chain([self.actions()[action].clone()]))
        };
        Sheet::write([names.map(str::to_owned).collect()].into_iter().chain(self.iter().map(row)))
    }

    /// Finds two actions that a hand-typed table probably means as one. They differ only in letter case, the width
    /// of letters, spaces, or a full stop at the end. Single characters never count, as they may be keys.
    pub fn look_alike_actions(&self) -> Option<[&str; 2]> {
        let mut seen = HashMap::new();
        self.actions().iter().find_map(|name| {
            let plain = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase);
            let letters = Vec::from_iter(plain.filter(|letter| !letter.is_whitespace()));
            let earlier =
                if letters.len() > 1 { seen.insert(letters, name.as_str()) } else { None };
            Some([earlier?, name])
        })
    }

    fn add_table(&mut self, table: &Table<'_>) -> Result<(), Diagnostic> {
        let names = self.attributes().iter().map(Attribute::name);
        let columns =
            names.map(|name| column(table.header, name)).collect::<Result<Vec<_>, _>>()?;
        let cells =
            table.rows().flat_map(|row| columns.iter().map(move |&column| row.cell(column)));
        let (notation, mut new) = (Notation::of(table.sheet, cells), self.without_cases());
        for row in table.rows() {
            let name = table.action(row)?;
            let situation = columns.iter().map(|&column| table.number(notation, row, column));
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

/// The part of a sheet that holds cases.
struct Table<'a> {
    sheet: &'a Sheet<'a>,
    /// The indices of the rows that hold cases.
    cases: Range<usize>,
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
        let (action, below) = (column(header, ACTION)?, sheet.rows().skip(place + 1));
        let is_footer = |row: &Row<'_>| is_total(*row) && row.cell(action).is_empty();
        let cases = place + 1..place + 1 + below.rev().skip_while(is_footer).count();
        Ok(Self { sheet, cases, header, action })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        self.sheet.rows().take(self.cases.end).skip(self.cases.start)
    }

    /// If the actions are in the first column, the label of a last row of totals would be taken for an action.
    fn refuse_total_as_action(&self) -> Result<(), Diagnostic> {
        let last = self.rows().last().filter(|&row| row.indent() == self.action && is_total(row));
        let Some(last) = last else { return Ok(()) };
        let name = last.cell(self.action);
        if self.rows().filter(|row| row.cell(self.action) == name).count() > 1 {
            return Ok(());
        }
        let problem = format!("is `{name}`, which may be an action or label a row of totals");
        let help = "delete the row, or move it up if it is a case";
        Err(self.error(last, self.action, &problem).with_help(help))
    }

    fn number(&self, notation: Notation, row: Row<'_>, column: usize) -> Result<f64, Diagnostic> {
        let is_cell = |word: &&str| word.eq_ignore_ascii_case(row.cell(column));
        let truth = ["false", "true"].iter().position(is_cell).map(|truth| Ok(truth as f64));
        truth.unwrap_or_else(|| notation.number(row, column, || self.place(row, column)))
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
        let [cells, header] = [row, self.header].map(|row| row.cells().len());
        row.too_long(format!("row {} has {cells} cells for {header} columns", row.line()))
    }

    /// `problem` finishes the sentence that the cell's place begins.
    fn error(&self, row: Row<'_>, column: usize, problem: &str) -> Diagnostic {
        row.error(format!("{} {problem}", self.place(row, column)))
    }

    fn place(&self, row: Row<'_>, column: usize) -> String {
        format!("row {}, column `{}`", row.line(), self.header.cell(column))
    }
}

/// Whether a row begins with a label such as `Total` or `Mean`.
fn is_total(row: Row<'_>) -> bool {
    use Aggregate::{Mean, Median, Sum, Total};
    matches!(Aggregate::called(row.cell(row.indent())), Some(Total | Sum | Mean | Median))
}

fn column(header: Row<'_>, name: &str) -> Result<usize, Diagnostic> {
    let mut found = header.cells().enumerate().filter(|(_, cell)| is_same_column(cell, name));
    let error = |count| header.error(format!("row {} has {count} `{name}`", header.line()));
    match (found.next(), found.next()) {
        (Some((column, _)), None) => Ok(column),
        (Some(_), _) => Err(error("more than one column")),
        (None, _) => {
            let names = Vec::from_iter(header.cells().take(20).map(excerpt)).join(", ");
            Err(error("no column").with_help(format!("its columns are: {names}")))
        }
    }
}
