//! Finds traps: parts of a tree that are valid, but are almost surely not what was meant.

use std::collections::HashSet;

use bt_runtime::Abort;

use crate::analysis::Analysis;
use crate::builtin::WEIGHT;
use crate::{Access, Diagnostic, Flow, Library, NodeRole, Order, Signature, Tree};

impl Library {
    /// Warns of branches that can never run, abort modes that can never fire, keys that are read but
    /// never written, reactive sequences that keep restarting, cooldowns that work against a guard, and unused weights. An invalid tree gets no
    /// warnings.
    pub fn lint(&self, tree: &Tree) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(root) = Analysis::of(self, tree) {
            root.lint(LowerBranches::default(), &mut warnings);
            unwritten_keys(self, tree, &mut warnings);
        }
        warnings
    }
}

/// Whether a branch to the right of a node may be running.
#[derive(Clone, Copy, Default)]
struct LowerBranches {
    /// Under a selector that a guard in the node's place is armed for.
    within_reach: bool,
    /// Under any selector above the node.
    anywhere: bool,
}

impl Analysis<'_> {
    fn lint(&self, lower: LowerBranches, warnings: &mut Vec<Diagnostic>) {
        let traps = [
            self.dead_abort(lower),
            self.restart_trap(),
            self.stray_weight(),
            self.spent_cooldown(),
            self.starved_cooldown(lower),
        ];
        warnings.extend(traps.into_iter().flatten());
        let last_running = self.live().iter().rposition(|child| child.may.run);
        for (place, child) in self.live().iter().enumerate() {
            let has_lower = last_running.is_some_and(|last| place < last);
            let lower = match self.flow() {
                Flow::Selector(Order::Fixed) if has_lower => {
                    LowerBranches { within_reach: true, anywhere: true }
                }
                Flow::Selector(Order::Fixed) => lower,
                _ if self.call.role().wraps() => lower,
                _ => LowerBranches { within_reach: false, ..lower },
            };
            child.lint(lower, warnings);
        }
        warnings.extend(self.dead_branch());
    }

    fn dead_branch(&self) -> Option<Diagnostic> {
        let dead = self.children.get(self.reachable)?;
        let cause = match (self.live().last(), self.flow()) {
            (Some(last), Flow::Sequence(_)) => {
                format!("`{}` before it never succeeds", last.call.name())
            }
            (Some(last), _) => format!("`{}` before it never fails", last.call.name()),
            (None, _) => format!("the number given to `{}` above it is zero", self.call.name()),
        };
        let message = format!("`{}` can never run, because {cause}", dead.call.name());
        Some(dead.node().warning(message).with_help("move it, or remove it"))
    }

    fn dead_abort(&self, lower: LowerBranches) -> Option<Diagnostic> {
        let abort = self.call.abort();
        let can_fire = self.may.run || abort.lower() && lower.within_reach;
        let (cause, help) = match abort {
            Abort::Lower | Abort::Both if lower.anywhere && !lower.within_reach => (
                "can never abort a lower branch, because only selectors and decorators may lie between it and its selector",
                "move the guard up, to just under the selector",
            ),
            Abort::Lower if !lower.within_reach => (
                "can never abort a lower branch, because no branch after it in a selector can keep running",
                "leave out `abort`, or make it `self`",
            ),
            Abort::Own | Abort::Both if !can_fire => (
                "can never abort its own branch, which always ends within a tick",
                "leave out `abort`",
            ),
            _ => return None,
        };
        let message = format!("the guard `{}` {cause}", self.call.name());
        Some(self.node().warning(message).with_help(help))
    }

    fn restart_trap(&self) -> Option<Diagnostic> {
        let is_reactive = self.flow() == Flow::Sequence(Order::Reactive);
        let mut running = self.live().iter().filter(|child| is_reactive && child.may.run);
        let (first, later) = (running.next()?.call, running.next()?.call.name());
        let message = format!(
            "each time that `{}` runs for more than a tick, it restarts `{later}` after it",
            first.name()
        );
        let help = "put only conditions before the last child of a `reactive_sequence`, or use a `sequence`";
        Some(first.node().warning(message).with_help(help))
    }

    /// The nodes that are entered one after another as soon as this one is, and whose failure is its own.
    fn entry_path(&self) -> impl Iterator<Item = &Self> {
        let passes_failure = |node: &&Self| {
            matches!(node.flow(), Flow::Sequence(Order::Fixed | Order::Reactive))
                || ["guard", "cooldown", "time_limit", "service"].contains(&node.node().name())
        };
        std::iter::successors(Some(self), move |node| {
            Some(*node).filter(passes_failure)?.live().first()
        })
        .skip(1)
    }

    /// The name of a condition, with its key if it is a built-in one.
    fn condition_name(&self) -> String {
        let name = self.call.name();
        self.call.key_name().map_or(name.to_owned(), |key| format!("{name} {key}"))
    }

    fn spent_cooldown(&self) -> Option<Diagnostic> {
        if self.node().name() != "cooldown"
            || matches!(self.call.text("after"), Ok("success" | "failure"))
        {
            return None;
        }
        let test =
            self.entry_path().find(|node| node.call.signature().role() == NodeRole::Condition)?;
        let message = format!(
            "this cooldown starts whenever `{}` under it fails, though nothing has been done",
            test.condition_name()
        );
        Some(self.node().warning(message).with_help("add `after=success`"))
    }

    fn starved_cooldown(&self, lower: LowerBranches) -> Option<Diagnostic> {
        if !(self.call.abort().lower() && lower.within_reach) {
            return None;
        }
        let cooldown = self.entry_path().find(|node| node.node().name() == "cooldown")?;
        let message = format!(
            "when this cooldown is over, the guard `{}` above it does not fire again until its condition has been false",
            self.condition_name()
        );
        Some(
            cooldown
                .node()
                .warning(message)
                .with_help("put the cooldown above the guard, with `after=success`"),
        )
    }

    fn stray_weight(&self) -> Option<Diagnostic> {
        // A game's node may have a parameter of the same name.
        let has_weight = |child: &&Self| {
            child.node().property(WEIGHT.name()).is_some()
                && child.call.param(WEIGHT.name()).is_err()
        };
        let child = self.children.iter().find(has_weight).filter(|_| !self.flow().is_weighted())?;
        let message = "`weight` counts only under a `random_selector` or a `random_sequence`";
        Some(child.node().warning(message).with_help("remove it"))
    }
}

fn unwritten_keys(library: &Library, tree: &Tree, warnings: &mut Vec<Diagnostic>) {
    let calls = || tree.walk().filter_map(|visit| library.resolve(visit.node).ok());
    let sensed = library.keys().iter().filter(|key| key.needs_no_writer()).map(|key| key.name());
    let mut written_or_reported: HashSet<&str> =
        calls().flat_map(|call| call.keys(Access::Writes)).chain(sensed).collect();
    for call in calls() {
        let read = call.keys(Access::Reads).chain(call.keys(Access::Tests));
        for key in read.filter(|key| written_or_reported.insert(key)) {
            let writes = |node: &&Signature| node.keys.contains(&(Access::Writes, key.to_owned()));
            let help = match library.signatures().find(writes) {
                Some(writer) => format!("`{}` writes it", writer.name()),
                None => "add a node that writes it".to_owned(),
            };
            let name = call.name();
            let message =
                format!("`{name}` reads the key `{key}`, which nothing in the tree writes");
            warnings.push(call.node().warning(message).with_help(help));
        }
    }
}
