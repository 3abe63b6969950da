//! Subtree crossover, which copies a branch of the second parent into the first.

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::part::{Site, sites};
use crate::{Context, Operator, graft};

/// The probability that Koza's crossover picks an inner node.
const INNER_SHARE: f64 = 0.9;

/// Subtree crossover. The variants differ in how they pick the crossover point in each parent. None
/// of them replaces the root or one of the root's decorators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Crossover {
    /// Picks a depth uniformly, and then a node at that depth. A node and its decorators count as
    /// one level.
    DepthUniform,
    /// Picks an inner node nine times in ten, and otherwise a leaf.
    Koza,
    /// Picks any child of a composite, so that a node always moves together with its guards.
    Guarded,
    /// Picks a branch like `Guarded`, but inserts it [anywhere](crate::BranchMutator) instead of
    /// replacing one.
    Inserting,
}

impl Crossover {
    fn pick(self, tree: &Tree, context: &mut Context<'_>) -> Option<usize> {
        let mut sites = sites(context.library, tree);
        sites.retain(|site| site.level > 0);
        match self {
            Self::DepthUniform => {
                let deepest = sites.iter().map(|site| site.level).max()?;
                let level = 1 + context.random.index(deepest)?;
                sites.retain(|site| site.level == level);
            }
            Self::Guarded | Self::Inserting => sites.retain(Site::is_guarded_branch),
            Self::Koza => {
                let inner = |site: &Site| !site.is_leaf;
                let wants_inner = sites.iter().any(inner) && context.random.chance(INNER_SHARE);
                sites.retain(|site| inner(site) == wants_inner);
            }
        }
        context.random.pick(&sites).map(|site| site.index)
    }

    fn cross(self, tree: &mut Tree, context: &mut Context<'_>) -> Option<()> {
        if self == Self::Inserting {
            let donated = self.pick(context.mate, context).unwrap_or(0);
            return graft::insert(tree, context.mate.node(donated)?.clone(), context);
        }
        let place = self.pick(tree, context)?;
        let donated = self.pick(context.mate, context)?;
        *tree.node_mut(place)? = context.mate.node(donated)?.clone();
        Some(())
    }
}

impl Operator for Crossover {
    fn name(&self) -> String {
        let name = match self {
            Self::DepthUniform => "depth_uniform",
            Self::Koza => "koza",
            Self::Guarded => "guarded",
            Self::Inserting => "inserting",
        };
        format!("{name}_crossover")
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        self.cross(tree, context).is_some()
    }
}
