//! A whole game, with its past and its draws to come, and what each player can know of it.
//!
//! A [`Game`] (`play.rs`) is a position and a [`History`], from which any earlier position can be
//! replayed. Begin with `history.rs`. A game starts from a [`Deal`] or from a [`Layout`] made by hand.
//! A [`View`] is a game without its secrets, and a [`Chance`] takes its draws from outside.
//! A [`Tracker`] makes a view from what one player sees happen.

mod chance;
mod deal;
mod hands;
mod history;
mod layout;
mod play;
mod recolored;
mod secrets;
mod steps;
mod tracker;
mod view;

pub use chance::{Chance, Draw, Event};
pub use deal::Deal;
pub use hands::ByCard;
pub(crate) use hands::HandDistribution;
pub(crate) use history::{History, MAX_ACTIONS};
pub use layout::{Held, Layout};
pub use play::Game;
pub use steps::PlayedMove;
pub use tracker::{Due, Tracker};
pub use view::View;
