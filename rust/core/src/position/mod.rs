//! What lies on the table, and what each action does to it.
//!
//! Begin with `table.rs`: a [`Position`] has no history and no order of draws, so it is small and
//! `Copy`. It asks a dealer for each draw (`draws.rs`), which is a fixed order in a game and a random
//! generator in a rollout. Which actions are legal is the business of `movegen`.

mod action;
mod draws;
mod key;
mod table;
mod undo;
mod winners;

pub use action::{Action, NUM_ACTIONS};
pub(crate) use action::{Decoded, FIRST_REMOVAL, VARIANTS};
pub(crate) use draws::{Bag, Dealer, Hand};
pub(crate) use key::key;
pub(crate) use table::hand_size;
pub use table::{Phase, Position};
pub(crate) use undo::Undo;
pub use winners::{reward, win_shares};
