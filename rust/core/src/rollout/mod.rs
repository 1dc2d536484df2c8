//! Playing games to their end, fast.

pub(crate) mod greedy;
pub(crate) mod net;
mod origin;
mod playout;
mod policy;
pub(crate) mod random;
mod run;
mod tally;

pub use origin::Origin;
pub use policy::Policy;
pub use run::Rollouts;
pub use tally::Tally;
