//! The zombies' nodes in compiled form, and the function that binds them by name.

use bt_chromosome::{Call, Diagnostic, Diagnostics};

use super::Attribute;
use crate::tuning::cos;

/// A key of a zombie's blackboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// `self`: the zombie itself.
    Myself,
    /// `enemy`: the nearest human that the zombie has sensed recently.
    Enemy,
    /// `waypoint`: the waypoint that the zombie last picked.
    Waypoint,
    /// `patrol_point`: the patrol point that the zombie last picked.
    PatrolPoint,
    /// `last_known`: the place where the zombie last sensed a human.
    LastKnown,
}

/// One of the zombies' conditions, actions or decorators, as it is stored in a [compiled](compile)
/// tree.
#[derive(Clone, Copy, Debug)]
pub struct ZombieNode(pub(super) Op);

/// Angles are kept as their cosines.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    HasEnemy,
    Has(Key),
    IsPassive,
    Compare { attribute: Attribute, value: f32, is_below: bool },
    PathExists(Key),
    InCone { target: Key, origin: Key, toward: Key, cos: f32 },
    KeepInCone { target: Key, origin: Key, cos: f32 },
    MoveTo(Key, f32),
    MoveToward(Key, f32),
    Face(Key, f32),
    Wander,
    PickWaypoint,
    PickPatrolPoint(Key),
    ForgetLastKnown,
    MeleeAnimation,
    MakeNoise,
}

/// Checks a tree against the game's [library](crate::library), and compiles it.
pub fn compile(tree: &bt_chromosome::Tree) -> Result<bt_runtime::Tree<ZombieNode>, Diagnostics> {
    bt_chromosome::compile(tree, crate::library(), |call| bind(call).map(ZombieNode))
}

/// The smallest precision of `face`, in degrees. Rounding errors can be this large even when the
/// zombie faces its target.
const FINEST_PRECISION: f64 = 0.1;

fn bind(call: Call<'_>) -> Result<Op, Diagnostic> {
    let key = |param| match call.text(param)? {
        "self" => Ok(Key::Myself),
        "enemy" => Ok(Key::Enemy),
        "waypoint" => Ok(Key::Waypoint),
        "patrol_point" => Ok(Key::PatrolPoint),
        "last_known" => Ok(Key::LastKnown),
        other => Err(Diagnostic::error(format!("the game has no key `{other}`"))),
    };
    let half_angle = || call.float("half_angle").map(cos);
    let compare = |attribute, is_below| {
        call.float("value").map(|value| Op::Compare { attribute, value: value as f32, is_below })
    };
    Ok(match call.name() {
        "has_enemy" => Op::HasEnemy,
        "has_waypoint" => Op::Has(Key::Waypoint),
        "has_last_known" => Op::Has(Key::LastKnown),
        "is_passive" => Op::IsPassive,
        "enemy_distance_below" => compare(Attribute::EnemyDistance, true)?,
        "enemy_distance_at_least" => compare(Attribute::EnemyDistance, false)?,
        "since_sensed_below" => compare(Attribute::SinceSensed, true)?,
        "since_sensed_at_least" => compare(Attribute::SinceSensed, false)?,
        "path_exists" => Op::PathExists(key("target")?),
        "in_cone" => Op::InCone {
            target: key("target")?,
            origin: key("origin")?,
            toward: key("toward")?,
            cos: half_angle()?,
        },
        "keep_in_cone" => {
            Op::KeepInCone { target: key("target")?, origin: key("origin")?, cos: half_angle()? }
        }
        "move_to" => Op::MoveTo(key("target")?, call.float("radius")? as f32),
        "move_toward" => Op::MoveToward(key("target")?, call.float("radius")? as f32),
        "face" => Op::Face(key("target")?, cos(call.float("precision")?.max(FINEST_PRECISION))),
        "wander" => Op::Wander,
        "pick_waypoint" => Op::PickWaypoint,
        "pick_patrol_point" => Op::PickPatrolPoint(Key::Waypoint),
        "pick_search_point" => Op::PickPatrolPoint(Key::LastKnown),
        "forget_last_known" => Op::ForgetLastKnown,
        "melee_animation" => Op::MeleeAnimation,
        "make_noise" => Op::MakeNoise,
        other => return Err(Diagnostic::error(format!("the game has no node `{other}`"))),
    })
}
