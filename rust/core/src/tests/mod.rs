//! Unit tests, a module for each topic. Everything random in them is seeded.

mod actions;
mod beliefs;
mod chance;
#[cfg(target_arch = "x86_64")]
mod cpu;
mod edge;
mod features;
mod fields;
mod keys;
mod layouts;
mod notation;
mod outcomes;
mod pieces;
mod previews;
mod regions;
mod removal;
mod rollouts;
mod samples;
mod search;
mod solver;
mod spots;
mod turns;
mod vectors;
mod views;
mod winners;
