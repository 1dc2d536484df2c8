//! Unit tests, a module for each topic. Everything random in them is seeded.

mod actions;
mod chance;
#[cfg(target_arch = "x86_64")]
mod cpu;
mod edge;
mod fields;
mod keys;
mod layouts;
mod notation;
mod outcome;
mod pieces;
mod previews;
mod regions;
mod removal;
mod rollouts;
mod samples;
mod spots;
mod turns;
mod vectors;
mod views;
