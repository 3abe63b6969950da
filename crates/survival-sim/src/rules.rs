//! The adjustable rules of the game. Lengths are in metres, times in seconds and angles in degrees.

use serde::{Deserialize, Serialize};

/// The maximum number of zombies or of humans. It only keeps a typo from using up all memory.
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
    /// The adjustable rules of the game. The defaults are the paper's. Lengths are in metres, times
    /// in seconds and angles in degrees. Times are rounded to whole steps.
    ///
    /// ```
    /// let mut rules = survival_sim::Rules::default();
    /// rules.trial_seconds = 30.0;
    /// rules.zombie.sprint_speed = 6.0;
    /// ```
    Rules, "" {
        /// How long a trial lasts.
        trial_seconds = 90.0 in TIME,
        /// How long a step lasts.
        step_seconds = 0.1 in 0.001..=1.0,
        /// The radius of every body.
        body_radius = 0.42 in 0.01..=10.0,
        /// A zombie whose actual speed is below this counts as standing still.
        still_speed = 0.1 in 0.001..=100.0,
        /// A zombie without a target counts as searching within this distance of `last_known`.
        search_radius = 2.0 in LENGTH,
        /// A zombie counts as searching for at most this long after it last sensed a human.
        search_seconds = 8.0 in TIME,
        /// A zombie within this distance of its target counts as an attacker. An attack in which no
        /// blow lands is a near miss.
        attack_range = 2.0 in LENGTH,
    }
    /// The number of humans. Default: 6.
    humans: usize = 6,
    /// The number of zombies, or `None` to use the map's number.
    zombies: Option<usize> = None,
    /// The speed, senses and attack of zombies.
    zombie: ZombieRules = ZombieRules::default(),
    /// The health, speed and escape behavior of humans.
    human: HumanRules = HumanRules::default(),
    /// The thresholds that define a chase.
    chase: ChaseRules = ChaseRules::default(),
}

rules! {
    /// The speed, senses and attack of zombies.
    ZombieRules, "zombie." {
        /// The speed of a zombie that has no target.
        walk_speed = 1.5 in SPEED,
        /// The speed of a zombie that has a target.
        sprint_speed = 4.5 in SPEED,
        /// How fast a zombie turns, in degrees per second.
        turn_speed = 360.0 in AMOUNT,
        /// The time between two updates of a zombie's sight and hearing.
        sense_seconds = 0.5 in TIME,
        /// How far a zombie can see.
        sight_range = 10.0 in LENGTH,
        /// Half the angle of a zombie's field of view.
        sight_half_angle = 45.0 in ANGLE,
        /// Within this distance a zombie always notices a human in view. Beyond it, the probability
        /// is `sure_sight_range` / distance.
        sure_sight_range = 4.0 in LENGTH,
        /// How far a zombie can hear when nothing is in the way.
        hearing_range = 4.8 in LENGTH,
        /// How far a zombie can hear through obstacles.
        muffled_hearing_range = 1.6 in LENGTH,
        /// How long a zombie keeps a target that it no longer senses.
        memory_seconds = 2.0 in TIME,
        /// The damage of a blow.
        melee_damage = 24.0 in AMOUNT,
        /// The time between two blows, and the length of `melee_animation`.
        melee_seconds = 1.0 in TIME,
        /// How far a blow reaches, from centre to centre.
        melee_range = 1.26 in LENGTH,
        /// Half the angle of the arc that a blow can hit.
        melee_half_angle = 90.0 in ANGLE,
        /// The maximum distance of a patrol point from the waypoint or `last_known`.
        patrol_radius = 2.0 in LENGTH,
        /// A move fails if the zombie has not covered `stuck_distance` in this time.
        stuck_seconds = 5.0 in TIME,
        /// The distance that a move must cover in `stuck_seconds`.
        stuck_distance = 0.3 in LENGTH,
    }
}

rules! {
    /// The health, speed and escape behavior of humans.
    HumanRules, "human." {
        /// A human's health at the start of a life.
        health = 100.0 in 0.001..=1e9,
        /// The time from a human's death to its respawn.
        respawn_seconds = 2.0 in TIME,
        /// The speed of a human that is calm or out of stamina.
        walk_speed = 4.0 in SPEED,
        /// The speed of a human that sees a zombie.
        sprint_speed = 10.0 in SPEED,
        /// How far a human can see, in every direction.
        sight_range = 9.0 in LENGTH,
        /// How long a human can sprint on full stamina.
        stamina_seconds = 8.0 in 0.001..=100_000.0,
        /// How long stamina takes to refill from empty.
        refill_seconds = 16.0 in 0.001..=100_000.0,
        /// The fraction of stamina that an exhausted human needs before it can sprint again.
        recovered_share = 0.5 in 0.0..=1.0,
        /// The time between two choices of where to go.
        think_seconds = 0.5 in TIME,
        /// The radius of the circle of candidate places that a human chooses from.
        choice_radius = 6.0 in 0.01..=1000.0,
        /// The weight in a place's score of its distance from the visible zombies.
        far_weight = 3.0 in AMOUNT,
        /// The weight in a place's score of being in the direction that the human is heading.
        heading_weight = 2.0 in AMOUNT,
        /// The weight in a place's score of being hidden from the nearest zombie.
        hidden_weight = 5.0 in AMOUNT,
        /// A human picks at random among the places with at least this fraction of the best score.
        good_share = 0.75 in 0.0..=1.0,
    }
}

rules! {
    /// The thresholds that define a chase. Angles are measured between a zombie's actual velocity
    /// and the direction to its target.
    ChaseRules, "chase." {
        /// A chase starts once a zombie has stayed within `start_range` and `start_angle` for this
        /// long.
        start_seconds = 0.7 in TIME,
        /// The maximum distance to the target at which a chase can start.
        start_range = 6.0 in LENGTH,
        /// The maximum angle at which a chase can start.
        start_angle = 20.0 in ANGLE,
        /// A chase ends once the zombie has been beyond `end_range` or `end_angle` for this long.
        end_seconds = 1.0 in TIME,
        /// The distance to the target beyond which a chase begins to end.
        end_range = 8.0 in LENGTH,
        /// The angle beyond which a chase begins to end.
        end_angle = 30.0 in ANGLE,
        /// A pending start or end is cancelled if its condition is false for longer than this.
        lapse_seconds = 0.2 in TIME,
        /// Chases of the same human form a series if each starts within this time of the end of the
        /// last.
        series_seconds = 30.0 in TIME,
        /// Each chase of a series counts toward `chasing_again`, starting with the chase of this
        /// number.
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
