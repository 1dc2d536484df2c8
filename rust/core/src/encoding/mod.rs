//! A position as numbers for users' networks. These are released formats: no value may change.
//!
//! `observation.rs` writes the whole table from one seat. `features.rs` writes a short row for the
//! result of one action, from what the cards would score (`prospects.rs`), how the regions can change
//! (`shape.rs`, `losses.rs`) and a guess of the other hands (`guess.rs`). `groups.rs` collects a
//! position's rows.

mod features;
mod groups;
mod guess;
mod losses;
mod observation;
mod prospects;
mod recolored;
mod shape;

pub use features::{FEATURE_LIMIT, FEATURE_NAMES, Features, NUM_FEATURES};
pub(crate) use features::{FeatureBlock, FeatureEncoder, write_features};
pub use groups::{GroupFeatures, PADDED_GROUPS, PaddedGroups};
pub(crate) use guess::HeuristicBelief;
pub(crate) use losses::NextSizes;
pub(crate) use observation::{Entry, write_observation};
pub use observation::{Half, OBSERVATION_COLUMNS, OBSERVATION_ROWS, Observation, observe};
pub use prospects::CERTAIN;
pub(crate) use prospects::certain;
pub(crate) use shape::{HEXAGON, Shape, Shapes, count_hexagons};

/// 1 for true, and 0 for false.
fn flag(set: bool) -> f32 {
    f32::from(u8::from(set))
}
