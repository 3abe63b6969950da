//! The tests of `bt-evolve`, through its public API.

mod checkpoint;
mod choices;
mod coevolution;
mod common;
mod executor;
mod experiment_files;
mod explore;
mod external;
mod forfeits;
mod gp_bt;
mod limits;
mod map;
mod pruning;
mod retired;
mod review;
mod run_folder;
mod safety;
mod scoreboard;
mod search;
mod steering;
mod target;
mod traces;
mod trade_offs;
