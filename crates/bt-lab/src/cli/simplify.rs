//! `btlab simplify`

use std::path::PathBuf;

use bt_chromosome::{Change, Diff, Format, Node, Tree};
use bt_evolve::{Error, Pruning, Reason};
use serde_json::{Value, json};

use super::flags::ScoreFlags;
use crate::project::trees::{self, Libraries, LibraryFlag};
use crate::project::{Choice, Game, Loaded, WorldKeys};
use crate::report::scores;
use crate::support::destination::{Destination, ForceFlag, Kind, Writer};
use crate::support::output::{Output, note};
use crate::support::text::counted;

#[derive(clap::Args)]
pub(crate) struct Simplify {
    /// The tree file
    tree: PathBuf,
    /// The file to write [default: print the tree]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Only make changes that keep the behavior exactly, and play no trials. A tree of a game that btlab cannot
    /// play is always simplified in this way
    #[arg(long, conflicts_with_all = ["trials", "set", "seed", "role"])]
    exact: bool,
    #[command(flatten)]
    library: LibraryFlag,
    #[command(flatten)]
    scoring: ScoreFlags,
}

/// The simplified tree, the steps that led to it, and what else the command has to report.
struct Simplified {
    tree: Tree,
    steps: Vec<(Reason, Tree)>,
    remarks: String,
    json: Value,
}

impl Simplify {
    pub(super) fn run(self, game: Game) -> Result<Output, Error> {
        let format = self.out.as_ref().map_or(Ok(Format::Kdl), Format::of)?;
        let out = self.out.as_ref().map(|path| Destination::new(path, Kind::Tree(format)));
        let mut writer = Writer::new(std::slice::from_ref(&self.tree), self.force);
        let document = trees::read_input(&self.tree, &mut writer)?;
        let (libraries, choice) = self.find_game(game)?;
        writer.protect(&libraries.files);

        let library = libraries.of(&document);
        let original = document.link_for(&library)?;
        let plays_trials = !self.exact && (self.names_game() || libraries.is_playable(&library));
        let Simplified { tree, steps, remarks, mut json } = match choice {
            Some(choice) if plays_trials => {
                let (experiment, world) = self.scoring.load(game, &choice)?;
                writer.protect(experiment.sources());
                out.iter().try_for_each(|out| writer.check(out))?;
                self.prune((experiment, world), &original)?
            }
            _ => {
                library.validate(&original).inspect_err(|errors| libraries.hint(errors))?;
                let tree = library.simplify(&original);
                let steps = vec![(Reason::Exact, tree.clone())];
                Simplified { tree, steps, remarks: String::new(), json: json!({}) }
            }
        };

        let mut entries = Vec::new();
        for (reason, node) in removed_nodes(&original, &steps, &tree) {
            let line = trees::line(node.location());
            let place = line.map_or(String::new(), |line| format!(" (line {line})"));
            note(format!("removed `{node}`{place}: {}", why(reason)));
            entries.push(json!({ "node": node.to_string(), "line": line, "reason": reason }));
        }
        note(format!("{remarks}{} of {} left", counted(tree.size(), "node"), original.size()));
        let text = trees::text(&document.replaced_by(tree.clone()), format, &library)?;
        json["nodes_before"] = json!(original.size());
        json["nodes"] = json!(tree.size());
        json["removed"] = json!(entries);
        json["tree"] = json!(tree.to_string());
        let Some(out) = out else { return Ok(Output::new(text, json)) };
        let written = format!("wrote {}\n", out.path.display());
        writer.write(&[(out, text.as_bytes())])?;
        Ok(Output::new(written, json))
    }

    /// Whether the flags name an experiment or a role, which asks for trials whatever the library.
    fn names_game(&self) -> bool {
        self.scoring.experiment.is_some() || self.scoring.role.is_some()
    }

    /// Returns the libraries for the tree, and its experiment unless the tree is another game's.
    fn find_game(&self, game: Game) -> Result<(Libraries, Option<Choice>), Error> {
        let choose =
            || Choice::find(self.scoring.experiment.as_deref(), Some(&self.tree)).announced();
        if let Some(given) = self.library.load()? {
            return Ok((given, self.names_game().then(choose)));
        }
        let choice = choose();
        let libraries =
            if !self.exact && WorldKeys::of(choice.file.as_deref()).leave_nodes_to_game() {
                Libraries::of_game(self.scoring.play.load(game, &choice)?.0.description())
            } else {
                choice.libraries(game, &self.scoring.play.set)?
            };
        if !self.exact && !libraries.can_play {
            note(
                "note: the experiment has no `world.command` to play trials with, so only exact changes are made",
            );
        }
        let playable = Some(choice).filter(|_| libraries.can_play);
        Ok((libraries, playable))
    }

    fn prune(&self, (experiment, world): Loaded, original: &Tree) -> Result<Simplified, Error> {
        let mut pruning = Pruning::new(experiment.clone(), original.clone())?;
        let world = world.start(self.scoring.play.threads())?.world;
        note("trying the tree without each of its nodes");
        self.scoring.play.driver()?.run(&*world, &mut pruning)?;
        let [before, after] = pruning.scores().expect("the driver has played every trial");
        let scores = scores::explained(&experiment, &[("before", before), ("after", after)], "");
        let padding = scores::padding(&experiment, after, &pruning.padding());
        Ok(Simplified {
            tree: after.tree().clone(),
            steps: pruning.steps().map(|(reason, tree)| (reason, tree.clone())).collect(),
            remarks: format!("\n{scores}\n{padding}"),
            json: json!({
                "trials": pruning.trials(), "before": before, "after": after, "padding": pruning.padding(),
            }),
        })
    }
}

/// Lists the nodes that each step removed. The list is empty if they were all kept as padding.
fn removed_nodes(original: &Tree, steps: &[(Reason, Tree)], result: &Tree) -> Vec<(Reason, Node)> {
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
    // A node without a location was added by an earlier step, so the user has never seen it.
    removed.retain(|(_, node)| node.location().is_some() == original.root().location().is_some());
    removed
}

fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::Exact => "it changes nothing",
        Reason::NeverRan => "it never ran",
        _ => "it makes no measurable difference",
    }
}
