//! Infers the types of keys from the built-in nodes that use them.

use std::collections::{BTreeMap, BTreeSet};

use crate::builtin::keys::reference;
use crate::{Document, Key, KeyType, Library, MAX_NODES, Range, Value};

/// Returns the keys that a document's trees use, and that the library lacks. It looks at linked trees, because a subtree's
/// keys may get other names there.
pub(super) fn infer(document: &Document, library: &Library) -> Vec<Key> {
    let uses_keys = |node| {
        library.resolve(node).is_ok_and(|call| call.key_name().is_some() || call.amount().is_some())
    };
    if !document.nodes().any(uses_keys) {
        return Vec::new();
    }
    // The fixed values that each key meets, and the pairs of keys that meet each other.
    let (mut values, mut pairs) = (BTreeMap::<String, Vec<Value>>::new(), BTreeSet::new());
    let mut nodes_left = MAX_NODES;
    for definition in document.main().into_iter().chain(document.trees()) {
        let tree = document.link_tree(definition);
        for call in tree
            .iter()
            .flat_map(|tree| tree.walk())
            .filter_map(|visit| library.resolve(visit.node).ok())
        {
            call.references().for_each(|key| _ = values.entry(key.to_owned()).or_default());
            let Some(key) = call.key_name() else { continue };
            let fixed = call.operands().filter(|value| reference(value).is_none());
            values.entry(key.to_owned()).or_default().extend(fixed.cloned());
            pairs.extend(call.references().map(|other| [key.to_owned(), other.to_owned()]));
        }
        let Some(left) = nodes_left.checked_sub(tree.map_or(MAX_NODES / 100, |tree| tree.size()))
        else {
            break;
        };
        nodes_left = left;
    }
    let groups = groups(&values, &pairs);
    let mut pooled = BTreeMap::<&str, Vec<&Value>>::new();
    values.iter().for_each(|(key, own)| pooled.entry(groups[&**key]).or_default().extend(own));
    let mut kinds = BTreeMap::from_iter(
        pooled.into_iter().map(|(group, values)| (group, KeyType::Value(range_of(&values)))),
    );
    for (key, group) in &groups {
        kinds.extend(library.key(key).and_then(Key::kind).map(|kind| (*group, kind.clone())));
    }
    let lacking = groups.iter().filter(|(key, _)| library.key(key).is_none());
    lacking.map(|(key, group)| Key::new(key).with_type(kinds[group].clone()).sensed()).collect()
}

/// Keys that meet must have one type. This names each key's group after one of its members.
fn groups<'a>(
    keys: &'a BTreeMap<String, Vec<Value>>,
    pairs: &'a BTreeSet<[String; 2]>,
) -> BTreeMap<&'a str, &'a str> {
    let mut neighbours = BTreeMap::<&str, Vec<&str>>::new();
    for [one, other] in pairs {
        neighbours.entry(one).or_default().push(other);
        neighbours.entry(other).or_default().push(one);
    }
    let mut groups = BTreeMap::new();
    for first in keys.keys() {
        let mut ahead = vec![first.as_str()];
        while let Some(key) = ahead.pop() {
            groups.entry(key).or_insert(first.as_str());
            ahead.extend(neighbours.remove(key).unwrap_or_default());
        }
    }
    groups
}

fn range_of(values: &[&Value]) -> Range {
    if values.iter().all(|value| value.as_float().is_some()) {
        Range::Float(f64::MIN, f64::MAX)
    } else if values.iter().all(|value| value.as_boolean().is_some()) {
        Range::Boolean
    } else {
        Range::Choice(Vec::from_iter(BTreeSet::from_iter(
            values.iter().map(|value| value.plain_text()),
        )))
    }
}
