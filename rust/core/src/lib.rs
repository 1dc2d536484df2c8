//! A fast, exact engine for Campos, a tile game for 2 to 4 players.
//!
//! This crate is the core of the Python package `colorcore`. Its Rust interface is unstable.
//!
//! ```
//! use colorcore::{Deal, Game, Rollouts, Rules};
//!
//! let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
//! game.play(game.position().legal_actions()[0])?;
//! let tally = Rollouts::default().tally(&(&game).into(), 0..1000)?;
//! assert!(tally.win_rates()[0] > 0.0);
//! # Ok::<(), colorcore::Error>(())
//! ```

mod batch;
mod bits;
mod board;
mod cpu;
mod error;
mod eval;
mod game;
mod geometry;
mod moves;
mod net;
mod notation;
mod observation;
mod parallel;
mod pieces;
mod rng;
mod rollout;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod tuning;

pub use batch::{Batch, Opponents, Stepped};
pub use board::Board;
pub use error::{Error, Reason, Result};
pub use eval::groups::Groups;
pub use eval::slots::{NUM_SLOTS, SlotActions, SlotFeatures};
pub use eval::{FEATURE_LIMIT, Features, NUM_FEATURES};
pub use game::{
    Action, Actions, Chance, Deal, Draw, Event, Game, Grouping, Held, Layout, LegalSet,
    NUM_ACTIONS, Outcome, Outcomes, Phase, Position, Preview, View, reward, win_shares,
};
pub use geometry::Cell;
pub use moves::{Move, Placement};
pub use net::{Lessons, Moment, Network, anatomy};
pub use observation::{OBSERVATION_COLUMNS, OBSERVATION_ROWS, Observation};
pub use parallel::{MAX_THREADS, Workers, cores};
pub use pieces::{Card, Cards, Color, MAX_TILES, Recoloring, Sizes, Tile};
pub use rollout::{Origin, Policy, Rollouts, Tally};
pub use rules::{Removal, Rules};
pub use search::{
    Analysis, Budget, Guidance, GuidedSearch, Leaves, Rating, Search, Solution, solve,
};
