//! Unit tests, a module for each topic. Everything random in them is seeded.

mod actions;
mod batch;
mod beliefs;
mod chance;
#[cfg(target_arch = "x86_64")]
mod cpu;
mod edge;
mod features;
mod fields;
mod guided;
mod keys;
mod layouts;
mod legal_sets;
mod net;
mod notation;
mod observation;
mod outcomes;
mod parallel;
mod pieces;
mod previews;
mod regions;
mod removal;
mod rollouts;
mod samples;
mod search;
mod solver;
mod spots;
mod surveys;
mod turns;
mod vectors;
mod views;
mod winners;
