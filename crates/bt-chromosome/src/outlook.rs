//! What each branch of a tree may do, whatever the game answers.

use crate::library::{Builtin, UNLIMITED};
use crate::{Call, Library, Node, NodeRole, Tree, compile};

/// The answers that a branch may give. It errs on the side of "may".
#[derive(Clone, Copy)]
pub(crate) struct May {
    pub succeed: bool,
    pub fail: bool,
    pub run: bool,
}

impl May {
    const ANYTHING: Self = Self { succeed: true, fail: true, run: true };

    pub(crate) fn finish(self, succeeded: bool) -> bool {
        if succeeded { self.succeed } else { self.fail }
    }
}

pub(crate) struct Branch<'a> {
    pub call: Call<'a>,
    pub children: Vec<Branch<'a>>,
    /// How many of the children can ever be entered.
    pub reachable: usize,
    pub may: May,
    /// Whether a guard in this place could abort a lower branch of a selector above.
    pub is_armed: bool,
    /// Whether it is a guard that aborts lower branches, or has one under nothing but selectors and
    /// decorators.
    pub offers_abort: bool,
}

impl<'a> Branch<'a> {
    /// `None` if the tree is not valid.
    pub(crate) fn of(library: &'a Library, tree: &'a Tree) -> Option<Self> {
        library.validate(tree).ok()?;
        Self::new(library, tree.root(), false)
    }

    fn new(library: &'a Library, node: &'a Node, is_armed: bool) -> Option<Self> {
        let call = library.resolve(node).ok()?;
        let is_selector = call.builtin == Some(Builtin::Selector);
        let is_open = is_selector || call.role().wraps();
        let mut children = Vec::with_capacity(node.children().len());
        for (count, child) in (1..).zip(node.children()) {
            let has_lower = is_selector && count < node.children().len();
            children.push(Self::new(library, child, has_lower || is_open && is_armed)?);
        }
        let aborts_lower = call.builtin == Some(Builtin::Guard)
            && compile::abort(call).is_ok_and(bt_runtime::Abort::lower);
        let offers_abort = aborts_lower || is_open && children.iter().any(|c| c.offers_abort);
        let mut branch =
            Self { call, children, reachable: 0, may: May::ANYTHING, is_armed, offers_abort };
        branch.reachable = branch.count_reachable();
        branch.may = branch.answers();
        Some(branch)
    }

    pub(crate) fn name(&self) -> &str {
        self.call.name()
    }

    /// For a sequence `true` and for a selector `false`: the result after which the next child runs.
    pub(crate) fn moves_on(&self) -> Option<bool> {
        match self.call.builtin? {
            Builtin::Sequence | Builtin::ReactiveSequence => Some(true),
            Builtin::Selector | Builtin::ReactiveSelector => Some(false),
            _ => None,
        }
    }

    pub(crate) fn is_zero(&self, param: &str) -> bool {
        self.call.float(param) == Ok(0.0)
    }

    /// Whether a guard in it can fire while a branch outside it runs, and so enter it in the middle.
    pub(crate) fn can_cut_in(&self) -> bool {
        self.is_armed && self.offers_abort
    }

    /// The last child at which control can come in.
    fn last_entry(&self) -> usize {
        let entry = self.children.iter().rposition(|child| child.offers_abort);
        entry.filter(|_| self.can_cut_in()).unwrap_or(0)
    }

    fn count_reachable(&self) -> usize {
        match (self.call.builtin, self.moves_on()) {
            (Some(Builtin::Repeat | Builtin::Retry), _) if self.is_zero("count") => 0,
            (Some(Builtin::TimeLimit), _) if self.is_zero("seconds") => 0,
            (_, Some(result)) => (self.last_entry()..self.children.len())
                .find(|&place| !self.children[place].may.finish(result))
                .map_or(self.children.len(), |last| last + 1),
            _ => self.children.len(),
        }
    }

    fn answers(&self) -> May {
        let any = |ask: fn(May) -> bool| {
            self.children[..self.reachable].iter().any(|child| ask(child.may))
        };
        let all = |result| self.children[self.last_entry()..].iter().all(|c| c.may.finish(result));
        let inner @ May { succeed, fail, run } = May {
            succeed: any(|may| may.succeed),
            fail: any(|may| may.fail),
            run: any(|may| may.run),
        };
        let (ends, is_counted) = (succeed || fail, self.call.integer("count") != Ok(UNLIMITED));
        let Some(builtin) = self.call.builtin else {
            return May { run: self.call.role() != NodeRole::Condition, ..May::ANYTHING };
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
}
