//! The extension module `colorcore._native`: it converts, calls the core and maps errors.
//!
//! The Python package checks types and ranges first, except on the hot path of single moves.

#![expect(clippy::needless_pass_by_value, reason = "PyO3 hands over owned arguments")]

mod arrays;
mod batch;
mod board;
mod errors;
mod game;
mod moves;
mod network;
mod numba;
mod outcomes;
mod policy;
mod rollout;
mod search;
mod setup;
mod symmetry;
mod tracker;
mod values;

#[pyo3::pymodule(name = "_native", gil_used = false)]
mod native {
    #[pymodule_export]
    use super::{
        batch::{Batch, samples},
        board::Board,
        errors::check_memory,
        game::questions::{
            bag_tiles, board, cards, convert, digest, groups_by_sizes, history, layout,
            legal_moves, observe, order, phase, played, played_cards, preview, rewards, rules,
            same_game, same_view, seen, tiles, why_illegal, write_mask,
        },
        game::{ActionsOf, Chance, Game, GameOrView, LegalActions, View},
        moves::BaseMove,
        network::{Network, card_chances, forecasts},
        numba::{numba_error, numba_table},
        outcomes::{outcomes, write_padded_groups},
        policy::Policy,
        rollout::{Starts, evaluate, rollout, rollouts, sample, short_rollout, tally_deals},
        search::{GuidedRating, GuidedSearch, Leaves, rate, search, solve},
        setup::{check_rules, deal, from_layout},
        symmetry::{color_orders, recolor_game, recolor_rows, recolor_view},
        tracker::{Tracker, at, steps},
        values::{card_name, card_names, card_points, parse_move, tile_name, tile_names, triangle},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const NUM_ACTIONS: usize = colorcore::NUM_ACTIONS;
    #[pymodule_export]
    const NUM_SLOTS: usize = colorcore::PADDED_GROUPS;
    #[pymodule_export]
    const NUM_FEATURES: usize = colorcore::NUM_FEATURES;
    #[pymodule_export]
    const FEATURE_NAMES: [&str; NUM_FEATURES] = colorcore::FEATURE_NAMES;
    #[pymodule_export]
    const FEATURE_LIMIT: f32 = colorcore::FEATURE_LIMIT;
    #[pymodule_export]
    const OBSERVATION_SHAPE: (usize, usize) =
        (colorcore::OBSERVATION_ROWS, colorcore::OBSERVATION_COLUMNS);
    #[pymodule_export]
    const MAX_THREADS: usize = colorcore::MAX_THREADS;
    #[pymodule_export]
    const MAX_SCORE: i32 = colorcore::Layout::MAX_SCORE;

    /// rust-numpy sets itself up at its first use, and panics if Ctrl-C or a lack of memory meets that.
    #[pymodule_init]
    fn set_up_numpy(module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        module.py().import("numpy")?;
        let array = numpy::PyArrayDyn::<u8>::zeros(module.py(), vec![1], false);
        super::arrays::write(&array, |_| Ok(()))
    }

    #[pyo3::pyfunction]
    fn cores() -> usize {
        colorcore::cores().min(MAX_THREADS)
    }
}
