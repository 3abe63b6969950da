//! The numbers of the game. Lengths are in metres, times in seconds and angles in degrees.

use serde::{Deserialize, Serialize};

/// The most bodies of one kind. It only guards against a slip of the finger eating all memory.
pub(crate) const MAX_BODIES: usize = 1_000_000;

/// Declares a table of rules, each with its default and the range that it must lie in.
macro_rules! rules {
    (
        $(#[$about:meta])* $name:ident, $prefix:literal {
            $($(#[$doc:meta])* $field:ident = $default:literal in $range:expr,)*
        }
        $($(#[$other_doc:meta])* $other:ident: $type:ty = $other_default:expr,)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$other_doc])* pub $other: $type,)*
            $($(#[$doc])* #[doc = concat!("Default: ", $default, ".")] pub $field: f64,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($other: $other_default,)* }
            }
        }

        impl $name {
            fn check_numbers(&self) -> Result<(), BadRule> {
                $(within(concat!($prefix, stringify!($field)), self.$field, $range)?;)*
                Ok(())
            }
        }
    };
}

type Bounds = std::ops::RangeInclusive<f64>;
const TIME: Bounds = 0.0..=100_000.0;
const LENGTH: Bounds = 0.0..=1000.0;
const SPEED: Bounds = 0.0..=100.0;
const ANGLE: Bounds = 0.0..=180.0;
const AMOUNT: Bounds = 0.0..=1e6;

rules! {
    /// All the rules. The defaults are the paper's game. Times are rounded to whole steps.
    Rules, "" {
        /// How long a trial lasts.
        trial_seconds = 90.0 in TIME,
        /// How long a step lasts.
        step_seconds = 0.1 in 0.001..=1.0,
        /// The radius of every body.
        body_radius = 0.42 in 0.01..=10.0,
        /// Below this real speed a zombie stands still.
        still_speed = 0.1 in 0.001..=100.0,
        /// A zombie without a target searches while it is this close to `last_known`…
        search_radius = 2.0 in LENGTH,
        /// …for this long after it last sensed a human.
        search_seconds = 8.0 in TIME,
        /// A zombie attacks its target while it is this close. If no blow lands, that is a near miss.
        attack_range = 2.0 in LENGTH,
    }
    /// The number of humans. Default: 6.
    humans: usize = 6,
    /// The number of zombies, if not the one that the map gives.
    zombies: Option<usize> = None,
    /// What zombies can do.
    zombie: ZombieRules = ZombieRules::default(),
    /// What humans can do.
    human: HumanRules = HumanRules::default(),
    /// What counts as a chase.
    chase: ChaseRules = ChaseRules::default(),
}

rules! {
    /// What zombies can do.
    ZombieRules, "zombie." {
        /// Speed without a target.
        walk_speed = 1.5 in SPEED,
        /// Speed with a target.
        sprint_speed = 4.5 in SPEED,
        /// Degrees a second.
        turn_speed = 360.0 in AMOUNT,
        /// The time between two looks and listens.
        sense_seconds = 0.5 in TIME,
        /// How far it sees.
        sight_range = 10.0 in LENGTH,
        /// How far to each side it sees.
        sight_half_angle = 45.0 in ANGLE,
        /// Beyond this, a look succeeds with probability `sure_sight_range` / distance.
        sure_sight_range = 4.0 in LENGTH,
        /// How far it hears in the open.
        hearing_range = 4.8 in LENGTH,
        /// How far it hears through obstacles.
        muffled_hearing_range = 1.6 in LENGTH,
        /// How long it keeps a target that it does not sense.
        memory_seconds = 2.0 in TIME,
        /// The damage of a blow.
        melee_damage = 24.0 in AMOUNT,
        /// The time between two blows, and the length of `melee_animation`.
        melee_seconds = 1.0 in TIME,
        /// How far a blow reaches, from centre to centre.
        melee_range = 1.26 in LENGTH,
        /// How far to each side a blow reaches.
        melee_half_angle = 90.0 in ANGLE,
        /// How far from its centre a patrol point is picked.
        patrol_radius = 2.0 in LENGTH,
        /// A move fails after this long…
        stuck_seconds = 5.0 in TIME,
        /// …without getting this far.
        stuck_distance = 0.3 in LENGTH,
    }
}

rules! {
    /// What humans can do.
    HumanRules, "human." {
        /// Health at the start of a life.
        health = 100.0 in 0.001..=1e9,
        /// The time from death to the next life.
        respawn_seconds = 2.0 in TIME,
        /// Speed when calm or spent.
        walk_speed = 4.0 in SPEED,
        /// Speed while a zombie is in sight.
        sprint_speed = 10.0 in SPEED,
        /// How far it sees, all round.
        sight_range = 9.0 in LENGTH,
        /// How long full stamina lasts.
        stamina_seconds = 8.0 in 0.001..=100_000.0,
        /// How long empty stamina takes to fill.
        refill_seconds = 16.0 in 0.001..=100_000.0,
        /// The share of stamina that it needs to sprint again after running out.
        recovered_share = 0.5 in 0.0..=1.0,
        /// The time between two choices of where to go.
        think_seconds = 0.5 in TIME,
        /// The radius of the circle of places that it chooses from.
        choice_radius = 6.0 in 0.01..=1000.0,
        /// How much it likes a place for being far from the zombies in sight.
        far_weight = 3.0 in AMOUNT,
        /// How much it likes a place for lying ahead.
        heading_weight = 2.0 in AMOUNT,
        /// How much it likes a place for being hidden from the nearest zombie.
        hidden_weight = 5.0 in AMOUNT,
        /// It picks among the places with at least this share of the best score.
        good_share = 0.75 in 0.0..=1.0,
    }
}

rules! {
    /// What counts as a chase. Angles lie between a zombie's real velocity and its target.
    ChaseRules, "chase." {
        /// A chase starts after this long…
        start_seconds = 0.7 in TIME,
        /// …within this distance…
        start_range = 6.0 in LENGTH,
        /// …and this angle.
        start_angle = 20.0 in ANGLE,
        /// It ends after this long…
        end_seconds = 1.0 in TIME,
        /// …beyond this distance…
        end_range = 8.0 in LENGTH,
        /// …or this angle.
        end_angle = 30.0 in ANGLE,
        /// A longer break than this cancels a start or an end that is under way.
        lapse_seconds = 0.2 in TIME,
        /// Chases of one human form a series while each starts this soon after the last one ended.
        series_seconds = 30.0 in TIME,
        /// From this chase of a series on, each counts as chasing again.
        again_from = 3.0 in AMOUNT,
    }
}

/// A rule whose value is out of range.
#[derive(Debug)]
pub(crate) struct BadRule {
    pub key: &'static str,
    pub problem: String,
}

fn within(key: &'static str, value: f64, bounds: Bounds) -> Result<(), BadRule> {
    if bounds.contains(&value) {
        return Ok(());
    }
    let value = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
    let problem = format!("must be from {} to {}, not {value}", bounds.start(), bounds.end());
    Err(BadRule { key, problem })
}

impl Rules {
    pub(crate) fn check(&self) -> Result<(), BadRule> {
        within("humans", self.humans as f64, 0.0..=MAX_BODIES as f64)?;
        within("zombies", self.zombies.unwrap_or(1) as f64, 1.0..=MAX_BODIES as f64)?;
        self.check_numbers()?;
        within("trial_seconds", self.trial_seconds, self.step_seconds..=*TIME.end())?;
        self.zombie.check_numbers()?;
        self.human.check_numbers()?;
        self.chase.check_numbers()
    }
}
