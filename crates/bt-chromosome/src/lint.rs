//! Finds traps: things that are valid, and are almost surely not what was meant.

use std::collections::HashSet;

use bt_runtime::Abort;

use crate::library::{Builtin, UNLIMITED, WEIGHT};
use crate::{Access, Call, Diagnostic, Library, Node, Role, Tree, compile};

impl Library {
    /// Warns of branches that can never run, abort modes that can never fire, keys that are read but
    /// never written, and reactive sequences that keep restarting. An invalid tree gets no warnings.
    pub fn lint(&self, tree: &Tree) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(root) = self.validate(tree).ok().and_then(|()| Branch::new(self, tree.root())) {
            root.lint(Rivals::default(), &mut warnings);
            unwritten_keys(self, tree, &mut warnings);
        }
        warnings
    }
}

fn warning(node: &Node, message: String, help: &str) -> Diagnostic {
    node.error(message).with_help(help).into_warning()
}

/// The answers that a branch may give. It errs on the side of "may".
#[derive(Clone, Copy)]
struct May {
    succeed: bool,
    fail: bool,
    run: bool,
}

impl May {
    const ANYTHING: Self = Self { succeed: true, fail: true, run: true };

    fn finish(self, succeeded: bool) -> bool {
        if succeeded { self.succeed } else { self.fail }
    }
}

/// What may be running to the right of a node.
#[derive(Clone, Copy, Default)]
struct Rivals {
    /// Under a selector that a guard here is armed for.
    within_reach: bool,
    /// Under any selector above.
    anywhere: bool,
}

struct Branch<'a> {
    call: Call<'a>,
    children: Vec<Branch<'a>>,
    /// How many of the children can ever be entered.
    reachable: usize,
    may: May,
}

impl<'a> Branch<'a> {
    fn new(library: &'a Library, node: &'a Node) -> Option<Self> {
        let children =
            node.children().iter().map(|child| Self::new(library, child)).collect::<Option<_>>()?;
        let mut branch =
            Self { call: library.resolve(node).ok()?, children, reachable: 0, may: May::ANYTHING };
        branch.reachable = branch.count_reachable();
        branch.may = branch.answers();
        Some(branch)
    }

    fn name(&self) -> &str {
        self.call.name()
    }

    /// For a sequence `true` and for a selector `false`: the result after which the next child runs.
    fn moves_on(&self) -> Option<bool> {
        match self.call.builtin? {
            Builtin::Sequence | Builtin::ReactiveSequence => Some(true),
            Builtin::Selector | Builtin::ReactiveSelector => Some(false),
            _ => None,
        }
    }

    fn is_zero(&self, param: &str) -> bool {
        self.call.float(param) == Ok(0.0)
    }

    fn count_reachable(&self) -> usize {
        match (self.call.builtin, self.moves_on()) {
            (Some(Builtin::Repeat | Builtin::Retry), _) if self.is_zero("count") => 0,
            (Some(Builtin::TimeLimit), _) if self.is_zero("seconds") => 0,
            (_, Some(result)) => {
                let last = self.children.iter().position(|child| !child.may.finish(result));
                last.map_or(self.children.len(), |last| last + 1)
            }
            _ => self.children.len(),
        }
    }

    fn answers(&self) -> May {
        let any = |ask: fn(May) -> bool| {
            self.children[..self.reachable].iter().any(|child| ask(child.may))
        };
        let all = |result| self.children.iter().all(|child| child.may.finish(result));
        let inner @ May { succeed, fail, run } = May {
            succeed: any(|may| may.succeed),
            fail: any(|may| may.fail),
            run: any(|may| may.run),
        };
        let (ends, is_counted) = (succeed || fail, self.call.integer("count") != Ok(UNLIMITED));
        let Some(builtin) = self.call.builtin else {
            return May { run: self.call.role() == Role::Action || run, ..May::ANYTHING };
        };
        match builtin {
            Builtin::Sequence | Builtin::ReactiveSequence => May { succeed: all(true), ..inner },
            Builtin::Selector | Builtin::ReactiveSelector | Builtin::RandomSelector => {
                May { fail: all(false), ..inner }
            }
            Builtin::Guard
            | Builtin::Cooldown
            | Builtin::TimeLimit
            | Builtin::Switch
            | Builtin::UtilitySelector => May { fail: true, ..inner },
            Builtin::Parallel => May { succeed: succeed || self.children.is_empty(), ..inner },
            Builtin::Invert => May { succeed: fail, fail: succeed, run },
            Builtin::ForceSuccess => May { succeed: ends, fail: false, run },
            Builtin::ForceFailure => May { succeed: false, fail: ends, run },
            Builtin::Repeat => May {
                succeed: is_counted && (succeed || self.reachable == 0),
                fail,
                run: run || succeed,
            },
            Builtin::Retry => {
                May { succeed, fail: is_counted && (fail || self.reachable == 0), run: run || fail }
            }
            Builtin::UntilFailure => May { succeed: false, fail, run: run || succeed },
            Builtin::Delay => May { run: run || !self.is_zero("seconds"), ..inner },
            Builtin::Service => inner,
            Builtin::Wait => May { succeed: true, fail: false, run: !self.is_zero("seconds") },
            Builtin::Succeed | Builtin::Fail | Builtin::Interrupt => May {
                succeed: builtin == Builtin::Succeed,
                fail: builtin == Builtin::Fail,
                run: false,
            },
        }
    }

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
            Abort::Own | Abort::Both
                if !self.may.run && !(abort.lower() && rivals.within_reach) =>
            {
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
