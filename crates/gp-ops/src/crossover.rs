//! Gives the first parent a branch of the second.

use bt_chromosome::Tree;
use serde::{Deserialize, Serialize};

use crate::part::{Site, sites};
use crate::{Context, Operator, graft};

/// How often Koza's crossover picks an inner node.
const INNER_SHARE: f64 = 0.9;

/// Subtree crossover, by how it picks a node in each parent. It never replaces the root or one of the
/// root's decorators.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Crossover {
    /// A uniform depth, then a node there. A node and its decorators count as one level.
    DepthUniform,
    /// An inner node nine times in ten, and otherwise a leaf.
    Koza,
    /// Any child of a composite, so that a node and its guards come and go together.
    Guarded,
    /// Like `Guarded`, but the branch is inserted [anywhere](crate::BranchMutator), and nothing is lost.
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
        match self {
            Self::DepthUniform => "depth_uniform_crossover".to_owned(),
            Self::Koza => "koza_crossover".to_owned(),
            Self::Guarded => "guarded_crossover".to_owned(),
            Self::Inserting => "inserting_crossover".to_owned(),
        }
    }

    fn apply(&self, tree: &mut Tree, context: &mut Context<'_>) -> bool {
        self.cross(tree, context).is_some()
    }
}
