//! `btlab learn`

use std::path::{Path, PathBuf};

use bt_chromosome::{Diagnostic, DiagnosticKind, Document, Format, Location, Tree};
use bt_evolve::Error;
use bt_imitate::{CaseBase, RuleLimits, Rules};
use clap::value_parser;
use serde_json::json;

use crate::project::trees;
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::output::{Output, warn};
use crate::support::text::counted;

const IGNORE_HELP: &str = "if the column is not an attribute, leave it out with --ignore";

#[derive(clap::Args)]
pub(crate) struct Learn {
    /// A table with a column of numbers for each attribute and a column `action`, or a case base in JSON.
    /// Several files are combined
    #[arg(required = true, value_name = "CASES.csv")]
    cases: Vec<PathBuf>,
    /// The tree file to write
    #[arg(long, value_name = "TREE")]
    out: Option<PathBuf>,
    /// Measure agreement on these cases [default: cross-validation on the training cases]
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// The most nodes that the tree may have
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = value_parser!(u16).range(1..))]
    max_nodes: u16,
    /// Keep a guard only if it corrects at least this many cases. Lower it to learn rare actions [default: 1 in
    /// 400]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    min_cases: Option<u32>,
    /// Leave out a column that is not an attribute, such as a time or a remark. It can be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// Also write the tree's node library as a KDL file, for the --library flag of other commands
    #[arg(long, value_name = "FILE")]
    library_out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
}

impl Learn {
    pub(super) fn run(self) -> Result<Output, Error> {
        trees::check_library_out(self.library_out.as_deref())?;
        let format = self.out.as_ref().map_or(Ok(Format::Kdl), Format::of)?;
        let (cases, mut limits) = (self.read()?, RuleLimits::new(self.max_nodes.into()));
        limits.min_cases = self.min_cases.map(|cases| cases as usize);
        let empty = |path| file_error(path, "the file has no cases");
        let rules = Rules::learn(&cases, limits).map_err(|_| empty(&self.cases[0]))?;
        let mut tested = cases.without_cases();
        let (agreement, tested, source) = if let Some(path) = &self.test {
            tested.add_file(path)?;
            let agreement = rules.agreement(&tested).map_err(|_| empty(path))?;
            (Some(agreement), &tested, format!("of {}", path.display()))
        } else {
            (Rules::held_out_agreement(&cases, limits), &cases, "when held out".to_owned())
        };

        let (tree, (commonest, share)) = (rules.tree(), commonest(&cases, tested));
        warn_of_leaves(&cases, &rules, &tree);
        let (nodes, learned_from) = (counted(tree.size(), "node"), counted(cases.len(), "case"));
        let mut text = format!("{tree}\n\n{nodes} from {learned_from}.\n");
        if let Some(agreement) = agreement {
            text += &format!(
                "Agreement with the {} {source}: {:.1}%. Always `{commonest}` would have {:.1}%.\n",
                counted(tested.len(), "case"),
                100.0 * agreement,
                100.0 * share,
            );
        }
        let json = json!({
            "nodes": tree.size(),
            "agreement": agreement,
            "commonest_share": share,
            "cases": cases.len(),
            "tested_cases": tested.len(),
            "tree": tree.to_string(),
        });
        let document = Document::from(tree);
        let written = trees::text(&document, format, &rules.library())?;
        let library = rules.library().to_string();
        let mut outputs = Vec::new();
        for (path, kind, content) in
            [(self.out, Kind::Tree(format), &written), (self.library_out, Kind::Library, &library)]
        {
            if let Some(path) = path {
                outputs.push((Destination::new(&path, kind), content.as_bytes()));
                text += &format!("wrote {}\n", path.display());
            }
        }
        let mut writer = Writer::new(&self.cases, self.force);
        writer.protect(self.test.as_slice());
        writer.write(&outputs)?;
        Ok(Output::new(text, json))
    }

    /// Reads all the cases. The first file defines the attributes, and any file can add actions.
    fn read(&self) -> Result<CaseBase, Diagnostic> {
        let ignored = Vec::from_iter(self.ignore.iter().map(String::as_str));
        let read = |path: &PathBuf| {
            CaseBase::read_without(path, &ignored).map_err(|error| match error.kind() {
                DiagnosticKind::NotANumber => error.with_help(IGNORE_HELP),
                _ => error,
            })
        };
        let mut cases = read(&self.cases[0])?;
        for path in &self.cases[1..] {
            read(path)?.actions().iter().try_for_each(|name| cases.add_action(name).map(drop))?;
            cases.add_file(path)?;
        }
        let table = self.cases.iter().find(|path| Format::of(path) != Ok(Format::Json));
        if let (Some(table), Some([one, other])) = (table, cases.look_alike_actions()) {
            let message = format!("`{one}` and `{other}` may be one action or two");
            let help = "spell one action in one way, or give two actions names that differ more";
            return Err(file_error(table, &message).with_help(help));
        }
        Ok(cases)
    }
}

fn file_error(path: &Path, message: &str) -> Diagnostic {
    Diagnostic::error(message).at(Location::of_path(path))
}

fn count(cases: &CaseBase, action: usize) -> usize {
    cases.iter().filter(|(_, other)| *other == action).count()
}

/// Returns the action that was taught most often, and its share of the tested cases.
fn commonest<'a>(taught: &'a CaseBase, tested: &CaseBase) -> (&'a str, f64) {
    let action = (0..taught.actions().len()).max_by_key(|&index| count(taught, index)).unwrap_or(0);
    (&taught.actions()[action], count(tested, action) as f64 / tested.len() as f64)
}

fn warn_of_leaves(cases: &CaseBase, rules: &Rules, tree: &Tree) {
    let (actions, mut left_out) = (cases.actions(), Vec::new());
    for (index, (action, leaf)) in actions.iter().zip(rules.leaf_names()).enumerate() {
        let is_used = tree.walk().any(|visit| visit.node.name() == leaf);
        let taught = count(cases, index);
        if is_used && *action != leaf {
            warn(format!("the action `{action}` is the leaf `{leaf}`, as that name is taken"));
        } else if !is_used && taught > 0 {
            left_out.push(format!("`{action}` ({})", counted(taught, "case")));
        }
    }
    if !left_out.is_empty() {
        let list = left_out.join(", ");
        warn(format!("the tree leaves out {list}\nhelp: raise --max-nodes, or lower --min-cases"));
    }
}
