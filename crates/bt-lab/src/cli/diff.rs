//! `btlab diff`

use std::path::PathBuf;

use bt_chromosome::{Change, Tree};
use bt_evolve::Error;
use serde_json::json;

use crate::project::trees;
use crate::support::output::Output;

#[derive(clap::Args)]
pub(crate) struct Diff {
    /// The original tree
    old: PathBuf,
    /// The changed tree
    new: PathBuf,
}

impl Diff {
    pub(super) fn run(self) -> Result<Output, Error> {
        let (old, new) = (trees::read(&self.old)?.link()?, trees::read(&self.new)?.link()?);
        let diff = bt_chromosome::Diff::new(&old, &new);
        let heads = |tree: &Tree| Vec::from_iter(tree.walk().map(|v| v.node.head().to_string()));
        let (old_heads, new_heads) = (heads(&old), heads(&new));
        let describe = |change: Change| {
            let mut entry = json!(change);
            for (side, heads) in [("old", &old_heads), ("new", &new_heads)] {
                if let Some(index) = entry[side].as_u64() {
                    entry[format!("{side}_node")] = json!(heads[index as usize]);
                }
            }
            entry
        };
        let changes = Vec::from_iter(diff.changes().map(describe));
        let count = |kind: &str| changes.iter().filter(|entry| entry["change"] == kind).count();
        let text = if changes.is_empty() {
            let locks = |tree: &Tree| Vec::from_iter(tree.walk().map(|visit| visit.node.lock()));
            let but = if locks(&old) == locks(&new) { "" } else { ", but for their locks" };
            format!("The trees are the same{but}.\n")
        } else {
            let [added, removed, edited, moved] =
                ["added", "removed", "edited", "moved"].map(count);
            format!(
                "{diff}\n{added} added (+), {removed} removed (-), {edited} edited (~), {moved} moved (>)\n"
            )
        };
        let json = json!({ "old_nodes": old.size(), "new_nodes": new.size(), "changes": changes });
        Ok(Output::new(text, json))
    }
}
