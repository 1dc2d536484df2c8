//! A fast, exact engine for Campos, a tile game for 2 to 4 players.
//!
//! This crate is the core of the Python package `colorcore`. Its Rust interface is unstable.
//!
//! ```
//! use colorcore::{Deal, Game, Rollouts, Rules};
//!
//! let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
//! game.play(game.position().legal_actions()[0])?;
//! let statistics = Rollouts::default().statistics(&(&game).into(), 0..1000)?;
//! assert!(statistics.win_rates()[0] > 0.0);
//! # Ok::<(), colorcore::Error>(())
//! ```
//!
//! A [`Board`] is the field, a [`Position`] is all that lies on the table, and a [`Game`] adds the
//! history and the draws to come. A [`Context`] is a position that is being played on: a [`Policy`]
//! chooses in it, and an [`Evaluation`] says what it is worth.

mod batch;
mod bits;
mod board;
mod context;
mod cpu;
mod encoding;
mod error;
mod eval;
mod game;
mod geometry;
mod memory;
mod movegen;
mod moves;
mod net;
mod notation;
mod parallel;
mod pieces;
mod policy;
mod position;
mod rng;
mod rollout;
mod rules;
mod search;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod vectors;

pub use batch::{Batch, Opponents, Stepped, VectorEnv};
pub use board::Board;
pub use context::{Belief, Context, Grouping, Outcome, Preview};
pub use encoding::{
    FEATURE_LIMIT, FEATURE_NAMES, Features, GroupFeatures, Half, NUM_FEATURES, OBSERVATION_COLUMNS,
    OBSERVATION_ROWS, Observation, PADDED_GROUPS, PaddedGroups, observe,
};
pub use error::{Error, Reason, Result};
pub use eval::{CardProbabilities, Evaluation, HandGuess, Rated};
pub use game::{
    ByCard, Chance, Deal, Draw, Due, Event, Game, Held, Layout, PlayedMove, Tracker, View,
};
pub use geometry::Cell;
pub use memory::{check_growth, check_memory};
pub use movegen::LegalSet;
pub use moves::{Move, Placement};
pub use net::Network;
#[cfg(feature = "datagen")]
pub use net::datagen;
pub use parallel::{Cost, MAX_THREADS, Workers, cores};
pub use pieces::{Card, Cards, Color, MAX_TILES, Recoloring, Sizes, Tile};
pub use policy::{Exploring, Fast, Greedy, Mlp, POLICIES, Policy, Random};
pub use position::{Action, NUM_ACTIONS, Phase, Position, reward, win_shares};
pub use rng::Rng;
pub use rollout::{Evaluated, Record, RolloutStart, Rollouts, Statistics};
pub use rules::{Removal, Rules};
pub use search::{
    Analysis, Budget, Guidance, GuidedRating, GuidedSearch, Leaves, Rating, Search, Solution, solve,
};
