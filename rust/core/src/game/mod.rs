//! Turns and phases, actions and their ids, draws, and what each player can see.

mod action;
mod chance;
mod draws;
mod event;
mod hand;
mod history;
mod key;
mod layout;
mod legal;
mod legal_set;
mod mask;
mod outcomes;
mod position;
mod recolored;
mod secrets;
mod setup;
mod survey;
mod turns;
mod undo;
mod view;
mod winners;

pub(crate) use action::Decoded;
pub use action::{Action, NUM_ACTIONS};
pub use chance::Chance;
pub use event::{Draw, Event};
pub use history::Game;
pub use layout::{Held, Layout};
pub use legal::{Actions, Preview};
pub use legal_set::LegalSet;
pub use outcomes::{Grouping, Outcome, Outcomes};
pub use position::{Phase, Position};
pub use setup::Deal;
pub(crate) use survey::{Others, Survey};
pub use view::View;
pub use winners::{reward, win_shares};
