//! The nodes that both sides have, but whose values differ in more than their names and units.

use super::ports::{boolean, typed};
use crate::builtin::keys::{key_name, reference};
use crate::properties::Properties;
use crate::{Node, Value};

/// Those of their tags that are not listed anywhere else.
pub(super) const TAGS: [&str; 3] = ["SequenceWithMemory", "SetBlackboard", "UnsetBlackboard"];

/// How many cases their switches can have.
const CASES: std::ops::RangeInclusive<usize> = 2..=6;

/// Returns our node for one of theirs, and removes the ports that it has used.
pub(super) fn import(tag: &str, ports: &mut Properties) -> Option<Node> {
    let mut key = |port| {
        Some(format!("{{{}}}", key_name(&ports.remove(port)?).filter(|name| !name.is_empty())?))
    };
    Some(match tag {
        "SequenceWithMemory" => Node::new("memory_sequence").with_property("yields", true),
        "UnsetBlackboard" => Node::new("clear").with_argument(key("key")?),
        "SetBlackboard" => Node::new("set")
            .with_argument(key("output_key")?)
            .with_argument(typed(&ports.remove("value")?)),
        "RunOnce" if ports.remove("then_skip").as_ref().and_then(boolean) == Some(false) => {
            Node::new("once")
        }
        _ => {
            let cases =
                tag.strip_prefix("Switch")?.parse().ok().filter(|cases| CASES.contains(cases))?;
            let variable =
                ports.remove("variable").filter(|variable| reference(variable).is_some())?;
            let mut node = Node::new("switch_on").with_argument(variable);
            for case in 1..=cases {
                node.arguments.push(typed(&ports.remove(&format!("case_{case}"))?));
            }
            node
        }
    })
}

/// Their `RunOnce` is *skipped* after its first run, by default. This returns the result that stands for that under a parent:
/// the one that moves on. There is none if all children can be skipped, since the parent is then skipped itself.
pub(super) fn result_for_skipped(parent: &Node) -> Option<&'static str> {
    let can_be_skipped = |child: &Node| {
        child.name() == "RunOnce" || child.name() == "once" && child.property("later").is_some()
    };
    let moves_on = parent
        .flow()
        .continues_on_success()
        .filter(|_| !parent.children().iter().all(can_be_skipped))?;
    Some(if moves_on { "success" } else { "failure" })
}

/// Translates the children that `import` has left as `RunOnce`, where their parent allows that.
pub(super) fn import_skipping_children(parent: &mut Node) {
    let Some(later) = result_for_skipped(parent) else { return };
    for child in parent.children_mut().iter_mut().filter(|child| child.name() == "RunOnce") {
        if child.property("then_skip").map_or(Some(true), boolean) == Some(true) {
            child.remove_property("then_skip");
            *child = std::mem::replace(child, Node::new(""))
                .renamed("once")
                .with_property("later", later);
        }
    }
}

/// Returns their element for one of our nodes, if it can say exactly the same, and removes the values that it has used
/// from `rest`. `skipped` is the [result](result_for_skipped) that stands for a skipped child in the node's place.
pub(super) fn export(rest: &mut Node, children: usize, skipped: Option<&str>) -> Option<Node> {
    let is_on = |flag| rest.property(flag) == Some(&true.into());
    let key = rest.key().map(str::to_owned);
    let (element, used) = match (rest.name(), rest.arguments()) {
        ("memory_sequence", []) if is_on("yields") && !is_on("resets_on_abort") => {
            (Node::new("SequenceWithMemory"), &["yields", "resets_on_abort"][..])
        }
        ("once", []) => {
            let later =
                rest.property("later").and_then(Value::as_text).filter(|&later| later != "same");
            if later.is_some() && later != skipped {
                return None;
            }
            (Node::new("RunOnce").with_property("then_skip", later.is_some()), &["later"][..])
        }
        ("clear", [_]) => (Node::new("UnsetBlackboard").with_property("key", key?), &[][..]),
        ("set", [_, value]) => (
            Node::new("SetBlackboard")
                .with_property("output_key", key?)
                .with_property("value", value.clone()),
            &[][..],
        ),
        ("switch_on", [_, cases @ ..])
            if CASES.contains(&cases.len()) && children == cases.len() + 1 =>
        {
            let mut element = Node::new(&format!("Switch{}", cases.len()))
                .with_property("variable", format!("{{{}}}", key?));
            (1..).zip(cases).for_each(|(number, case)| {
                element.set_property(&format!("case_{number}"), case.clone())
            });
            (element, &[][..])
        }
        _ => return None,
    };
    rest.arguments.clear();
    used.iter().for_each(|property| _ = rest.remove_property(property));
    Some(element)
}

/// They refuse a composite without children. This returns the leaf that does the same.
pub(super) fn leaf_for_empty(node: &Node) -> Option<&'static str> {
    match node.name() {
        _ if !node.children().is_empty() => None,
        "sequence" | "reactive_sequence" | "random_sequence" | "memory_sequence" | "parallel" => {
            Some("succeed")
        }
        "selector" | "reactive_selector" | "random_selector" => Some("fail"),
        _ => None,
    }
}
