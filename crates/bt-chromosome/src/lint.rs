//! Finds traps: things that are valid, and are almost surely not what was meant.

use std::collections::HashSet;

use bt_runtime::Abort;

use crate::library::{Builtin, WEIGHT};
use crate::outlook::Branch;
use crate::{Access, Diagnostic, Library, Node, Tree, compile};

impl Library {
    /// Warns of branches that can never run, abort modes that can never fire, keys that are read but
    /// never written, and reactive sequences that keep restarting. An invalid tree gets no warnings.
    pub fn lint(&self, tree: &Tree) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(root) = Branch::of(self, tree) {
            root.lint(Rivals::default(), &mut warnings);
            unwritten_keys(self, tree, &mut warnings);
        }
        warnings
    }
}

fn warning(node: &Node, message: String, help: &str) -> Diagnostic {
    node.error(message).with_help(help).into_warning()
}

/// What may be running to the right of a node.
#[derive(Clone, Copy, Default)]
struct Rivals {
    /// Under a selector that a guard here is armed for.
    within_reach: bool,
    /// Under any selector above.
    anywhere: bool,
}

impl Branch<'_> {
    fn lint(&self, rivals: Rivals, warnings: &mut Vec<Diagnostic>) {
        warnings.extend(
            [self.dead_abort(rivals), self.restart_trap(), self.stray_weight()]
                .into_iter()
                .flatten(),
        );
        let live = &self.children[..self.reachable];
        let last_lasting = live.iter().rposition(|child| child.may.run);
        for (place, child) in live.iter().enumerate() {
            let has_rival = last_lasting.is_some_and(|last| place < last);
            let rivals = match self.call.builtin {
                Some(Builtin::Selector) => Rivals {
                    within_reach: rivals.within_reach || has_rival,
                    anywhere: rivals.anywhere || has_rival,
                },
                _ if self.call.role().wraps() => rivals,
                _ => Rivals { within_reach: false, ..rivals },
            };
            child.lint(rivals, warnings);
        }
        warnings.extend(self.dead_branch());
    }

    fn dead_branch(&self) -> Option<Diagnostic> {
        let dead = self.children.get(self.reachable)?;
        let cause = match (self.reachable.checked_sub(1), self.moves_on()) {
            (Some(last), Some(true)) => {
                format!("`{}` before it never succeeds", self.children[last].name())
            }
            (Some(last), _) => format!("`{}` before it never fails", self.children[last].name()),
            (None, _) => format!("`{}` above it is zero", self.name()),
        };
        Some(warning(
            dead.call.node(),
            format!("`{}` can never run, because {cause}", dead.name()),
            "move it, or remove it",
        ))
    }

    fn dead_abort(&self, rivals: Rivals) -> Option<Diagnostic> {
        let abort =
            compile::abort(self.call).ok().filter(|_| self.call.builtin == Some(Builtin::Guard))?;
        let (cause, help) = match abort {
            Abort::Lower | Abort::Both if rivals.anywhere && !rivals.within_reach => (
                "can never abort a lower branch, as more than selectors and decorators lie above it",
                "move the guard up, to just under the selector",
            ),
            Abort::Lower if !rivals.within_reach => (
                "can never abort a lower branch, as nothing that lasts comes after it in a selector",
                "leave out `abort`, or make it `self`",
            ),
            Abort::Own | Abort::Both if !(self.may.run || abort.lower() && rivals.within_reach) => {
                (
                    "can never abort its own branch, which always ends within a tick",
                    "leave out `abort`",
                )
            }
            _ => return None,
        };
        Some(warning(self.call.node(), format!("the guard `{}` {cause}", self.name()), help))
    }

    fn restart_trap(&self) -> Option<Diagnostic> {
        let mut lasting = self.children[..self.reachable].iter().filter(|child| child.may.run);
        let (first, later) = (lasting.next()?, lasting.next()?);
        let message = format!(
            "each time that `{}` runs for more than a tick, it restarts `{}` after it",
            first.name(),
            later.name()
        );
        let help = "put only conditions before the last child of a `reactive_sequence`, or use a `sequence`";
        (self.call.builtin == Some(Builtin::ReactiveSequence))
            .then(|| warning(first.call.node(), message, help))
    }

    fn stray_weight(&self) -> Option<Diagnostic> {
        let is_weighted = |child: &&Self| {
            child.call.node().property(WEIGHT.name()).is_some()
                && child.call.param(WEIGHT.name()).is_err()
        };
        let child = self
            .children
            .iter()
            .find(is_weighted)
            .filter(|_| self.call.builtin != Some(Builtin::RandomSelector))?;
        Some(warning(
            child.call.node(),
            "`weight` counts only under a `random_selector`".to_owned(),
            "remove it",
        ))
    }
}

fn unwritten_keys(library: &Library, tree: &Tree, warnings: &mut Vec<Diagnostic>) {
    let calls = || tree.walk().filter_map(|visit| library.resolve(visit.node).ok());
    let sensed = library.keys().iter().filter(|key| key.is_sensed()).map(|key| key.name());
    let mut settled: HashSet<&str> =
        calls().flat_map(|call| call.keys(Access::Writes)).chain(sensed).collect();
    for call in calls() {
        for key in call
            .keys(Access::Reads)
            .chain(call.keys(Access::Tests))
            .filter(|key| settled.insert(key))
        {
            let writer = library
                .signatures()
                .find(|node| node.keys.contains(&(Access::Writes, key.to_owned())));
            let help = writer.map_or("add a node that writes it".to_owned(), |node| {
                format!("`{}` writes it", node.name())
            });
            let message = format!(
                "`{}` reads the key `{key}`, which nothing in the tree writes",
                call.name()
            );
            warnings.push(warning(call.node(), message, &help));
        }
    }
}
