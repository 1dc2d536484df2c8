//! The shipped network: a belief net that guesses the hands, and a value net that rates actions.
//!
//! Begin with `value.rs`, which makes a [`Network`] an [`Evaluation`](crate::Evaluation), and then
//! `belief.rs`. Each net has a file for its inputs. Both are small MLPs in fixed point (`mlp.rs`), and
//! both see the colours sorted by size (`color_order.rs`). `training/` makes the weights.

mod belief;
mod belief_inputs;
mod color_order;
mod file;
mod mlp;
mod value;
mod value_inputs;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::pieces::Card;

pub(crate) use belief::{NetBelief, scale_to_hand};
use mlp::{Block, Mlp};

/// What a trainer needs of the networks' insides.
#[cfg(feature = "datagen")]
pub mod datagen {
    pub use super::belief::{NetBelief, scale_to_hand};
    pub use super::color_order::ColorOrder;
    pub use super::mlp::{Mlp, ONE, WEIGHT_BITS};
    pub use super::value::{OUTPUT_POINTS, outputs_of};
    pub use super::value_inputs::{ValueEncoder, ValueInputs};
    pub use super::{BeliefNet, ValueNet};
    pub use crate::encoding::CERTAIN;

    /// A network from the weights of its belief net and then its value net, laid out as [`Mlp`] says.
    pub fn network(weights: &[i16]) -> super::Network {
        super::Network::from_weights(bytemuck::cast_slice(weights))
    }

    /// The inverse of [`network`].
    pub fn weights(network: &super::Network) -> &[i16] {
        bytemuck::cast_slice(std::slice::from_ref(network.weights()))
    }
}

/// The layers that revise the odds of a player's cards after their action.
pub type BeliefNet = Mlp<{ belief_inputs::INPUTS }, { Card::COUNT }>;
/// The layers that forecast the points to come after an action.
pub type ValueNet = Mlp<{ value_inputs::INPUTS }, { value::OUTPUTS }>;

/// Whole numbers, so every processor gets the same results from them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
struct Weights {
    belief: [Block; BeliefNet::BLOCKS],
    value: [Block; ValueNet::BLOCKS],
}

/// A trained network. It is both an evaluation and a policy, and a clone shares its weights.
///
/// ```
/// use colorcore::{Deal, Game, Network, Policy, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Network::SHIPPED.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone)]
pub struct Network(Option<Arc<Weights>>);

impl Network {
    /// The one that comes with the engine.
    pub const SHIPPED: Self = Self(None);

    fn from_weights(bytes: &[u8]) -> Self {
        Self(Some(Arc::new(bytemuck::pod_read_unaligned(bytes))))
    }

    fn weights(&self) -> &Weights {
        self.0.as_deref().unwrap_or_else(|| file::shipped())
    }

    /// The same for a network and its clones, and for no other one that exists at the same time.
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref(self.weights()).addr()
    }
}
