//! The native bases of Python's `Game` and `View`.
//!
//! What a loop calls on every move is a method here, so it needs no Python frame. The rest are
//! functions, which the Python classes wrap, and whose names a user's subclass cannot shadow.
//!
//! Begin with `whole.rs`, the game. `game_or_view.rs` has what it shares with `view.rs`, and `questions.rs`
//! has the functions.

mod actions;
mod chance;
mod class;
mod game_or_view;
mod ids;
pub mod questions;
mod request;
mod source;
mod view;
mod whole;

pub use actions::{ActionsOf, LegalActions, action_at_index};
pub use chance::Chance;
pub use game_or_view::GameOrView;
pub use request::Request;
pub use source::Source;
pub use view::View;
pub use whole::Game;
