//! `btlab simplify`

use std::path::PathBuf;

use bt_chromosome::{Change, Diff, Document, Format, Library, Node, Tree};
use bt_evolve::{Error, Experiment, Loadable, Pruning, Reason, World};
use serde_json::{Value, json};

use super::{Play, Scoring};
use crate::destination::{Destination, ForceFlag, Kind, Writer};
use crate::output::{Output, counted, note};
use crate::project::Choice;
use crate::trees::{Libraries, LibraryFlag};
use crate::{table, trees};

#[derive(clap::Args)]
pub(crate) struct Simplify {
    /// The tree file
    tree: PathBuf,
    /// The file to write [default: print the tree]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Only rewrite in ways that keep behavior exactly, and play no trials. That is also all that is
    /// done for a tree of another game
    #[arg(long, conflicts_with_all = ["trials", "set", "seed", "role"])]
    exact: bool,
    #[command(flatten)]
    library: LibraryFlag,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    play: Play,
}

/// The result, and what there is to say about it besides the nodes that went.
struct Simplified {
    tree: Tree,
    steps: Vec<(Reason, Tree)>,
    remarks: String,
    json: Value,
}

impl Simplify {
    pub(super) fn run<W: Loadable>(self) -> Result<Output, Error> {
        let format = self.out.as_ref().map_or(Ok(Format::Kdl), Format::of)?;
        let out = self.out.as_ref().map(|path| Destination::new(path, Kind::Tree(format)));
        let (document, includes) = trees::read_with_includes(&self.tree)?;
        let (libraries, choice) = self.surroundings::<W>()?;
        let mut writer = Writer::new(std::slice::from_ref(&self.tree), self.force);
        writer.protect(&[&includes[..], &libraries.files].concat());

        let (original, library) = (document.link()?, libraries.of(&document));
        let is_to_be_played = !self.exact
            && (self.scoring.experiment.is_some()
                || self.scoring.role.is_some()
                || libraries.is_own(&library));
        let Simplified { tree, steps, remarks, mut json } = match choice {
            Some(choice) if is_to_be_played => {
                let (experiment, world) = self.scoring.load::<W>(&choice, &self.play)?;
                writer.protect(experiment.sources());
                out.iter().try_for_each(|out| writer.check(out))?;
                self.prune(experiment, &world, &original)?
            }
            _ => {
                library.validate(&original).inspect_err(|errors| libraries.hint(errors))?;
                rewrite(&library, &original)
            }
        };

        let removed = removed(&original, &steps, &tree);
        removed
            .iter()
            .for_each(|(reason, node)| note(&format!("{}: {}", cite(node), why(*reason))));
        note(&format!("{remarks}{} of {} left", counted(tree.size(), "node"), original.size()));
        let text = Document::from(tree.clone()).to_text(format)?;
        let entry = |(reason, node): &(Reason, Node)| {
            let line = node.location().and_then(|place| place.line_and_column()).map(|at| at.0);
            json!({ "node": node.to_string(), "line": line, "reason": reason })
        };
        json["nodes_before"] = json!(original.size());
        json["nodes"] = json!(tree.size());
        json["removed"] = removed.iter().map(entry).collect();
        json["tree"] = json!(tree.to_string());
        let Some(out) = out else { return Ok(Output::new(text, json)) };
        writer.write(&[(&out, text.as_bytes())])?;
        Ok(Output::new(format!("wrote {}\n", out.path.display()), json))
    }

    /// The tree's nodes, and its experiment unless the tree is another game's.
    fn surroundings<W: Loadable>(&self) -> Result<(Libraries, Option<Choice>), Error> {
        let choose =
            || Choice::find(self.scoring.experiment.as_deref(), Some(&self.tree)).announced();
        match self.library.load()? {
            Some(given) if self.scoring.experiment.is_none() && self.scoring.role.is_none() => {
                Ok((given, None))
            }
            Some(given) => Ok((given, Some(choose()))),
            None => {
                let choice = choose();
                let libraries = Libraries::of_experiment::<W>(&choice, &self.play.set)?;
                let playable = Some(choice).filter(|_| !libraries.is_given);
                Ok((libraries, playable))
            }
        }
    }

    fn prune(
        &self,
        experiment: Experiment,
        world: &impl World,
        original: &Tree,
    ) -> Result<Simplified, Error> {
        let mut pruning = Pruning::new(experiment.clone(), original.clone())?;
        note(&"trying the tree without each of its nodes");
        self.play.driver()?.run(world, &mut pruning)?;
        let [before, after] = pruning.scores().expect("the driver has played every trial");
        let scores = table::explained(&experiment, &[("before", before), ("after", after)], "");
        Ok(Simplified {
            tree: after.tree().clone(),
            steps: pruning.steps().map(|(reason, tree)| (reason, tree.clone())).collect(),
            remarks: format!("\n{scores}\n{}", table::padding(&experiment, after)),
            json: json!({
                "trials": pruning.trials(), "before": before, "after": after, "padding": after.padding(),
            }),
        })
    }
}

fn rewrite(library: &Library, original: &Tree) -> Simplified {
    let tree = library.simplify(original);
    let steps = vec![(Reason::Exact, tree.clone())];
    Simplified { tree, steps, remarks: String::new(), json: json!({}) }
}

/// The nodes that each step took out. There are none if all have stayed as padding.
fn removed(original: &Tree, steps: &[(Reason, Tree)], result: &Tree) -> Vec<(Reason, Node)> {
    let befores = [original].into_iter().chain(steps.iter().map(|(_, tree)| tree));
    let mut removed = Vec::new();
    for (before, (reason, after)) in befores.zip(steps).filter(|_| result != original) {
        let nodes = Vec::from_iter(before.walk());
        for change in Diff::new(before, after).changes() {
            if let Change::Removed { old, .. } = change {
                removed.push((*reason, nodes[old].node.head()));
            }
        }
    }
    // Those without a place were put in by an earlier step.
    removed.retain(|(_, node)| node.location().is_some() == original.root().location().is_some());
    removed
}

fn cite(node: &Node) -> String {
    match node.location().and_then(|place| place.line_and_column()) {
        Some((line, _)) => format!("removed `{node}` (line {line})"),
        None => format!("removed `{node}`"),
    }
}

fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::Exact => "it changes nothing",
        Reason::NeverRan => "it never ran",
        _ => "it makes no measurable difference",
    }
}
