//! What sizes and shapes are worth by hand-made measures.

pub(crate) mod appraiser;
mod features;
pub(crate) mod groups;
mod leanings;
pub(crate) mod prospects;
pub(crate) mod shape;
pub(crate) mod slots;

pub(crate) use features::hexagons;
pub use features::{FEATURE_LIMIT, Features, NUM_FEATURES};
pub(crate) use leanings::Leanings;
