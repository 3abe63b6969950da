//! Which nodes evolution may add: the table `[library]`.

use bt_chromosome::{Diagnostic, Library, Node, Signature, Source, Tree};
use serde::{Deserialize, Serialize};

use super::Problem;

/// Changes to what the game offers. Nodes are written as KDL.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub(super) struct Offer {
    exclude: Vec<String>,
    mapped: Vec<String>,
    generated: Vec<String>,
}

impl Offer {
    /// The game's offer and the start tree's nodes, less what is excluded, plus what is added.
    pub(super) fn apply(&self, game: &Library, start: &Tree) -> Result<Library, Problem> {
        let mut library = game.clone();
        library.adopt(start).map_err(|error| Problem::of(&["evolution", "start"], error))?;
        for name in &self.exclude {
            if !library.withdraw(name) && game.signatures().all(|known| known.name() != name) {
                let error =
                    Diagnostic::unknown("node", name, game.signatures().map(Signature::name));
                return Err(Problem::of(&["library", "exclude"], error));
            }
        }
        add_each("mapped", &self.mapped, |node| library.add_mapped(node))?;
        add_each("generated", &self.generated, |node| library.add_generated((&node).try_into()?))?;
        Ok(library)
    }
}

fn add_each(
    key: &str,
    texts: &[String],
    mut add: impl FnMut(Node) -> Result<(), Diagnostic>,
) -> Result<(), Problem> {
    texts.iter().try_for_each(|text| {
        let added = Source::new(key, text)
            .parse_kdl()
            .and_then(|nodes| nodes.into_iter().try_for_each(&mut add));
        // The place within the snippet says less than the place of the key, which it gets instead.
        added.map_err(|error| {
            let plain = Diagnostic::error(format!("in `{text}`: {}", error.message()));
            Problem::of(
                &["library", key],
                error.help().into_iter().fold(plain, Diagnostic::with_help),
            )
        })
    })
}
