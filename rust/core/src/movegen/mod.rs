//! Which actions are legal.
//!
//! Begin with `legal_set.rs`. A [`LegalSet`] is the one listing of a position's legal actions, and
//! their count, their list and their mask (`mask.rs`) all follow from it. `legal.rs` makes it for a
//! position, says why one action is illegal, and translates between ids and moves.

mod legal;
mod legal_set;
mod mask;

pub use legal_set::LegalSet;
pub(crate) use legal_set::NonPlacements;
