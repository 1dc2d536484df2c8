//! Uniformly random play, without ever listing the legal actions.
//!
//! It draws among *candidates*, which are cheap to count and include every legal action. A candidate
//! that proves illegal is struck out, and another is drawn. That leaves each legal one equally likely,
//! and usually only one candidate has to be tested.
//!
//! Laying a tile is bound by latency: each step waits for the one before. So 16 games are interleaved.
//! All pick a placement and then all lay it, and the processor works on several at once:
//!
//! ```text
//!    pick 0  pick 1  ...  pick 15  |  lay 0  lay 1  ...  lay 15  |  pick 0  ...
//! ```
//!
//! Removing is bound by mispredicted branches instead, so there each game runs alone. It remembers
//! which tiles were refused, and measures colours only before a turn's second action.

use crate::bits::bounded;
use crate::board::{LazyRemovability, SizeCache, Spot};
use crate::cpu::{Cpu, Portable, dispatch};
use crate::pieces::{Card, Cards};
use crate::position::{Action, Dealer, Phase, Position, VARIANTS};
use crate::rng::{Rng, Stream};

/// How many games are played side by side.
pub(super) const GAMES: usize = 16;

/// One game while it is played out.
///
/// Its alignment keeps the field's vectors within cache lines. `Position` itself asks for less, since
/// such memory is slow to allocate.
#[repr(C, align(64))]
pub(super) struct Playout<D> {
    pub position: Position,
    /// It chooses the actions, and the dealer decides the draws.
    pub rng: Rng,
    pub dealer: D,
    pub actions: u32,
}

/// Plays up to [`GAMES`] games to their end.
pub(super) fn play_out(games: &mut [Playout<impl Dealer>]) {
    // Plain loops: an adapter that is not inlined would be compiled without the processor's features.
    dispatch!(|cpu| {
        let mut picks = [None; GAMES];
        let mut building = true;
        while std::mem::take(&mut building) {
            for (pick, game) in picks.iter_mut().zip(&mut *games) {
                *pick = pick_placement(cpu, game);
            }
            for (pick, Playout { position, dealer, .. }) in picks.iter().zip(&mut *games) {
                if let Some(Pick { anchor, index, slot, rotation }) = *pick {
                    let [anchor, index] = [anchor, index].map(|n| bounded::<32>(n.into()));
                    let spot = Spot { anchor, index };
                    dealer.record(position, Action::lay(spot, (3 * slot + rotation).into()), 0);
                    position.lay(cpu, (spot, slot.into(), rotation.into()), dealer);
                    building = true;
                }
            }
        }
        for Playout { position, rng, dealer, actions } in games {
            let mut removability = LazyRemovability::new(&position.board);
            let mut sizes = SizeCache::new(&position.board);
            // A copy can stay in a register.
            let rng = &mut rng.clone();
            while position.phase == Phase::Dismantle {
                *actions += dismantle(cpu, position, &mut removability, &mut sizes, rng, dealer);
            }
        }
    });
}

/// A placement that has been drawn and waits to be laid. It fits one register.
#[derive(Clone, Copy)]
struct Pick {
    anchor: u8,
    index: u8,
    slot: u8,
    rotation: u8,
}

/// Plays the cards that come up before the next placement. `None` once the first phase is over.
#[inline(always)]
fn pick_placement(cpu: impl Cpu, game: &mut Playout<impl Dealer>) -> Option<Pick> {
    let Playout { position, rng, dealer, actions } = game;
    let mut cards = position.cards_on_offer();
    while position.phase == Phase::Build {
        let spots = position.board.open.len();
        let variants = position.variants() as u32;
        // `any` decides between a card and a placement. Sampling the spot and the way beside it is
        // quicker than dividing one number.
        let [spot, way, any] =
            rng.below_each([spots, VARIANTS as u32, spots * variants + cards.len() as u32]);
        if any >= cards.len() as u32 {
            let Spot { anchor, index } = position.board.open.nth(cpu, spot);
            let way = way as u8;
            *actions += 1;
            // The lowest bit picks the tile, if the hand has two kinds.
            let slot = way & u8::from(variants == VARIANTS as u32);
            let rotation = way / 2;
            return Some(Pick { anchor: anchor as u8, index: index as u8, slot, rotation });
        }
        let card = Card::nth(cpu.nth_bit(cards.0.into(), any));
        cards -= card;
        if let Some(points) = position.board.points(card) {
            dealer.record(position, Action::score(card), points);
            position.score(cpu, card, points, dealer);
            cards = position.cards_on_offer();
            *actions += 1;
        }
    }
    None
}

/// Plays a removal, or a card and then the next player's removal. Returns the number of actions.
///
/// A card is played only once a removable tile is found, since a jam would change its odds. That
/// tile is uniform among the removable ones, so it serves as the next action.
#[inline(always)]
fn dismantle(
    cpu: impl Cpu,
    position: &mut Position,
    removability: &mut LazyRemovability,
    size_cache: &mut SizeCache,
    rng: &mut Rng,
    dealer: &mut impl Dealer,
) -> u32 {
    let mut tiles = removability.candidates(&position.board);
    let mut cards = position.cards_on_offer();
    let mut sizes = [0; 4];
    if position.actions_left == 1 {
        sizes = size_cache.sizes(&position.board);
        cards &= Cards::playable(cpu, sizes);
    }
    // A card is played if it comes up before any tile that passes. Both draws are made at once.
    let mut scoring = false;
    while !tiles.is_empty() {
        let count = tiles.len() as u32;
        let held = cards.len() as u32;
        let [tile, any] = rng.below_each([count, count + held]);
        let tile = cpu.nth_bit(tiles.bits().into(), tile);
        scoring |= any < held;
        if removability.passes(cpu, &position.board, tile, position.removal) {
            if scoring {
                let card = Card::nth(rng.pick(cpu, cards.0.into()));
                let points = card.points(sizes).unwrap_or(0);
                dealer.record(position, Action::score(card), points);
                position.score(cpu, card, points, dealer);
            }
            dealer.record(position, Action::remove(tile), 0);
            removability.removed(&position.board, tile);
            position.remove(tile);
            return 1 + u32::from(scoring);
        }
        tiles = tiles.without(tile);
    }
    *removability = LazyRemovability::default();
    play_in_jam(position, rng.next(), dealer);
    1
}

/// The field is jammed, so any tile that does not split it may go. That is rare, so all actions are listed.
#[cold]
fn play_in_jam(position: &mut Position, seed: u64, dealer: &mut impl Dealer) {
    let rng = &mut Rng::new(seed, Stream::Rollout);
    position.play(position.legal().sample(Portable, rng), dealer);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// The mean final scores of uniform play from the full lists of legal actions.
    fn plain_means(start: &Position, games: u32) -> [f64; 2] {
        let mut sums = [0; 2];
        let mut rng = rng(1);
        for _ in 0..games {
            let mut position = *start;
            while position.phase() != Phase::Over {
                let actions = position.legal_actions();
                position.play(actions[rng.below(actions.len() as u32) as usize], &mut rng);
            }
            sums = [0, 1].map(|player| sums[player] + position.scores()[player]);
        }
        sums.map(|sum| f64::from(sum) / f64::from(games))
    }

    #[test]
    fn rollouts_from_a_jam_score_as_plain_uniform_play_does() {
        let cards = vec![known("G>B:R G>Y:B G>Y:R"), known("R>B:G")];
        let game = begin(&Layout { cards, ..dismantling(JAMS[0]) });
        let means = Rollouts::default().statistics(&(&game).into(), 0..2000).unwrap().mean_scores();
        for (fast, plain) in means.into_iter().zip(plain_means(game.position(), 2000)) {
            // A score varies by less than 2, so this is over three standard errors.
            assert!((fast - plain).abs() < 0.2, "{fast} against {plain}");
        }
    }
}
