//! The learned player: one network that reads the other hands, and one that judges actions.

mod choice;
mod file;
mod forecast;
mod frame;
mod holdings;
mod layers;
mod lessons;
mod reader;
mod scene;
mod tells;
mod worth;

use bytemuck::{Pod, Zeroable};

use crate::pieces::Card;

#[cfg(test)]
pub(crate) use frame::Frame;
pub(crate) use holdings::Holdings;
use layers::{Block, Stack};
pub use lessons::{Lessons, Moment};
pub(crate) use reader::Beliefs;
pub(crate) use scene::Scene;

/// What a trainer must know of a [`Network`].
pub mod anatomy {
    pub use super::forecast::{POINTS, output_of};
    pub use super::layers::{MAX_WEIGHT, ONE};
    pub use super::lessons::Reading;
    pub use super::scene::Judgement;
    pub use crate::eval::prospects::CERTAIN;

    /// The widths of the reader's layers, from its inputs to its outputs.
    pub const READER: [usize; 4] = super::Reader::WIDTHS;
    /// The same for the judge.
    pub const JUDGE: [usize; 4] = super::Judge::WIDTHS;
}

type Reader = Stack<{ tells::INPUTS }, { Card::COUNT }>;
pub(crate) type Judge = Stack<{ scene::INPUTS }, { forecast::OUTPUTS }>;

/// Trained weights. They are whole numbers, so every processor gets the same results from them.
///
/// ```
/// use colorcore::{Deal, Game, Network, Rules};
///
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(Network::shipped().choose(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Network {
    reader: [Block; Reader::BLOCKS],
    judge: [Block; Judge::BLOCKS],
}

impl Network {
    /// Rounds a trainer's numbers. Each layer has a row of weights for each input, then one of biases.
    pub fn rounded(reader: [&[f32]; 3], judge: [&[f32]; 3]) -> Box<Self> {
        let mut network = bytemuck::zeroed_box::<Self>();
        Reader::round(reader, &mut network.reader);
        Judge::round(judge, &mut network.judge);
        network
    }
}
