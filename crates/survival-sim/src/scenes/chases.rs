//! Tests of when a chase starts, when it ends and when it counts as repeated.

use glam::Vec2;

use crate::Rules;
use crate::chase::{Chase, Pursuit};
use crate::tuning::{Tuning, direction};

/// Plays one step for each letter. Returns the number of steps spent chasing and the number of
/// repeated chases.
///
/// - `a` and `b` follow the first and the second human closely.
/// - `l` follows the first loosely, which is enough to continue a chase but not to start one.
/// - `f` is too far away, `w` is at too wide an angle, and `s` stands still.
/// - `-` has no target.
fn play(script: &str) -> (usize, u32) {
    let rules = Tuning::new(&Rules::default()).chase;
    let mut chase = Chase::new(&rules, 2);
    let chasing = (0..).zip(script.chars()).filter(|&(step, letter)| {
        let (distance, degrees) = match letter {
            'l' => (7.9, 29.0),
            'f' => (8.1, 0.0),
            'w' => (1.0, 31.0),
            _ => (5.9, 19.0),
        };
        let motion = (letter != 's').then(|| direction(degrees));
        let pursuit =
            Pursuit { human: usize::from(letter == 'b'), offset: Vec2::X * distance, motion };
        chase.aim_at(&rules, (letter != '-').then_some(pursuit.human), step);
        letter != '-' && chase.pursue(&rules, pursuit, step)
    });
    (chasing.count(), chase.again)
}

const START: &str = "aaaaaaa";

#[test]
fn a_chase_starts_after_seven_close_steps() {
    assert_eq!(play(START).0, 0);
    assert_eq!(play(&format!("{START}aaa")).0, 3);
    assert_eq!(play(&"l".repeat(30)).0, 0);
}

#[test]
fn only_a_lapse_of_over_two_steps_cancels_a_start() {
    assert_eq!(play("aaawwaaa").0, 1);
    assert_eq!(play("aaawwwaaaaaaa").0, 0);
}

#[test]
fn a_chase_goes_on_within_wider_bounds_and_ends_after_a_second_outside_them() {
    assert_eq!(play(&format!("{START}{}", "l".repeat(30))).0, 30);
    for outside in ["f", "w", "s"] {
        assert_eq!(play(&format!("{START}{}", outside.repeat(30))).0, 10);
    }
}

#[test]
fn only_a_recovery_of_over_two_steps_cancels_an_end() {
    assert_eq!(play(&format!("{START}fffffll{}", "f".repeat(30))).0, 10);
    assert_eq!(play(&format!("{START}ffffflll{}", "f".repeat(30))).0, 18);
}

#[test]
fn a_chase_ends_at_once_when_the_target_changes_or_is_lost() {
    assert_eq!(play(&format!("{START}aabbb")).0, 2);
    assert_eq!(play(&format!("{START}aa-aa")).0, 2);
}

#[test]
fn chases_of_one_human_count_from_the_third_unless_they_are_far_apart() {
    let chases = |count, gap| play(&format!("{START}{}", "-".repeat(gap)).repeat(count)).1;
    assert_eq!([chases(2, 1), chases(3, 1), chases(5, 1)], [0, 1, 3]);
    assert_eq!([chases(3, 294), chases(3, 295)], [1, 0]);
    assert_eq!(play(&format!("{START}bbbbbbb").repeat(3)).1, 2);
}
