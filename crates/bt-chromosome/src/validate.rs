//! Checks a tree against a library.

use bt_runtime::Flaw;

use crate::builtin::{WEIGHT, keys};
use crate::formats::{is_label, refuse_scripts};
use crate::{
    Call, Diagnostic, DiagnosticKind, Diagnostics, Library, MAX_DEPTH, MAX_NODES, Node, NodeRole,
    Tree, Visit,
};

impl Library {
    /// Finds what would keep a tree from compiling: unknown names, missing or wrong values, the
    /// wrong number of children, and too many nodes.
    pub fn validate(&self, tree: &Tree) -> Result<(), Diagnostics> {
        Diagnostics::check(tree.walk().filter_map(|visit| self.check_visit(visit).err()))
    }

    fn check_visit(&self, visit: Visit<'_>) -> Result<(), Diagnostic> {
        if visit.depth == MAX_DEPTH {
            return Err(visit.node.error(Flaw::TooDeep.to_string()));
        }
        if visit.index == MAX_NODES {
            return Err(visit.node.error(Flaw::TooLarge.to_string()));
        }
        refuse_scripts(visit.node)?;
        let call = self.resolve(visit.node)?;
        check_values(call)?;
        check_children(call)
    }

    /// Checks a node without its children.
    pub(crate) fn check_head(&self, node: &Node) -> Result<(), Diagnostic> {
        refuse_scripts(node)?;
        check_values(self.resolve(node)?)
    }
}

fn check_values(call: Call<'_>) -> Result<(), Diagnostic> {
    let (node, name) = (call.node(), call.name());
    if call.signature().is_foreign {
        let error =
            node.error(format!("`{name}` is a node of another engine, and cannot run here"));
        return Err(error.with_kind(DiagnosticKind::Unsupported));
    }
    let has_cases = call.builtin.is_some_and(|builtin| builtin.rules.has_cases);
    if let Some(extra) = node.arguments().get(call.positions()).filter(|_| !has_cases) {
        let error = node.error(format!("`{name}` does not take the argument {extra}"));
        let meant =
            call.params().find(|param| !param.is_positional() && param.range().contains(extra));
        let help = meant.map(|param| format!("did you mean `{}={extra}`?", param.name()));
        return Err(help.into_iter().fold(error, Diagnostic::with_help));
    }
    node.check_lock()?;
    for (property, value) in node.properties().filter(|(name, value)| !is_label(name, value)) {
        if property == WEIGHT.name() && call.params().all(|param| param.name() != property) {
            WEIGHT.check_value(name, value).map_err(node.locate())?;
        } else if call.by_position(call.param(property)?.name()).is_some() {
            return Err(node.error(format!("`{property}` of `{name}` is given twice")));
        }
    }
    let from_key = call.amount().map(|(param, _)| param.name());
    for param in call.params().filter(|param| Some(param.name()) != from_key) {
        match call.value(param.name()) {
            Some(value) => param.check_value(name, value).map_err(node.locate())?,
            None if param.is_optional() => {}
            None => {
                return Err(node.error(format!(
                    "`{name}` needs `{}`: {}",
                    param.name(),
                    param.range()
                )));
            }
        }
    }
    keys::amount(call)?;
    // The check of a composite is about its children.
    let checked = call.named_builtin().filter(|_| call.role() != NodeRole::Composite);
    checked.map_or(Ok(()), |builtin| (builtin.rules.check)(call))
}

fn check_children(call: Call<'_>) -> Result<(), Diagnostic> {
    let node = call.node();
    let (name, children) = (node.name(), node.children().len());
    match call.role() {
        NodeRole::Condition if children > 0 => Err(node
            .error(format!("the condition `{name}` takes no children"))
            .with_help(format!("write `guard {name} {{ … }}`"))),
        NodeRole::Action if children > 0 => {
            Err(node.error(format!("the action `{name}` takes no children")))
        }
        role if role.wraps() && children != 1 => {
            let error = node.error(format!("`{name}` takes one child, and has {children}"));
            Err(if children == 0 { error } else { error.with_help("put them in a `sequence`") })
        }
        NodeRole::Composite => match call.builtin {
            Some(builtin) => (builtin.rules.check)(call),
            None => Err(node
                .error(format!("`{name}` is a composite of another engine, and cannot run here"))
                .with_kind(DiagnosticKind::Unsupported)),
        },
        _ => Ok(()),
    }
}
