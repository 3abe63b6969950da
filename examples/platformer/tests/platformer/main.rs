//! Tests of the platformer.

mod commands;
mod levels;
mod rules;
