//! Uniformly random play.
//!
//! Nothing lists the legal moves. A candidate is drawn, and struck out if it proves illegal, which
//! leaves each legal one equally likely.

use crate::bits::bounded;
use crate::board::{Shrinking, Sieve, Spot};
use crate::cpu::{Cpu, Portable};
use crate::game::{Action, Others, Phase, Position};
use crate::pieces::{Card, Cards};
use crate::rng::{Rng, Stream};

use super::playout::Playout;

/// One legal action, from the full lists. The game must not be over.
#[inline(always)]
pub(crate) fn choose(cpu: impl Cpu, position: &Position, others: Others, rng: &mut Rng) -> Action {
    let variants = position.variants() as u32;
    let placements = position.board.spot_count() * variants;
    let others = others.bits();
    let n = rng.below(placements + others.count_ones());
    if n < placements {
        return Action::lay(position.board.nth_spot(cpu, n / variants), (n % variants) as usize);
    }
    match cpu.nth_bit(others, n - placements) {
        tile @ ..32 => Action::remove(tile),
        card => Action::score(Card::nth(card - 32)),
    }
}

/// Plays each game to its end.
///
/// Laying a tile is one long chain of steps that wait for each other, so the games take turns at
/// each half of it, and the processor works on several chains at once.
#[inline(always)]
pub(super) fn play_out(cpu: impl Cpu, games: &mut [Playout]) {
    // Plain loops: an adapter that is not inlined would be compiled without the processor's features.
    let (mut picks, mut building) = ([None; Playout::ABREAST], true);
    while std::mem::take(&mut building) {
        for (pick, game) in picks.iter_mut().zip(&mut *games) {
            *pick = pick_placement(cpu, game);
        }
        for (pick, Playout { position, rng, .. }) in picks.iter().zip(&mut *games) {
            if let Some(Pick { anchor, index, slot, rotation }) = *pick {
                let spot = Spot {
                    anchor: bounded::<32>(anchor.into()),
                    index: bounded::<32>(index.into()),
                };
                position.lay(cpu, (spot, slot.into(), rotation.into()), rng);
                building = true;
            }
        }
    }
    for Playout { position, rng: kept, actions } in games {
        let (mut sieve, mut sizes) = (Sieve::new(&position.board), Shrinking::new(&position.board));
        let rng = &mut kept.clone();
        while position.phase == Phase::Dismantle {
            *actions += dismantle(cpu, position, &mut sieve, &mut sizes, rng);
        }
    }
}

/// A placement that has been drawn and waits to be laid.
#[derive(Clone, Copy)]
struct Pick {
    anchor: u8,
    index: u8,
    slot: u8,
    rotation: u8,
}

/// Plays the cards that are drawn before the next placement. `None` once the first phase is over.
#[inline(always)]
fn pick_placement(cpu: impl Cpu, Playout { position, rng, actions }: &mut Playout) -> Option<Pick> {
    let mut cards = position.cards_on_offer();
    while position.phase == Phase::Build {
        let (spots, variants) = (position.board.spot_count(), position.variants() as u32);
        // Three numbers are quicker than one that has to be divided.
        let [spot, variant, any] =
            rng.below_each([spots, 6, spots * variants + cards.len() as u32]);
        if any >= cards.len() as u32 {
            let (Spot { anchor, index }, variant) =
                (position.board.nth_spot(cpu, spot), variant as u8);
            *actions += 1;
            let slot = variant & u8::from(variants == 6);
            return Some(Pick {
                anchor: anchor as u8,
                index: index as u8,
                slot,
                rotation: variant / 2,
            });
        }
        let card = Card::nth(cpu.nth_bit(cards.0.into(), any));
        cards = cards - card;
        if let Some(points) = position.board.points(card) {
            position.score(cpu, card, points, rng);
            (cards, *actions) = (position.cards_on_offer(), *actions + 1);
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
    sieve: &mut Sieve,
    shrinking: &mut Shrinking,
    rng: &mut Rng,
) -> u32 {
    let (mut tiles, mut cards) = (sieve.candidates(&position.board), position.cards_on_offer());
    let mut sizes = [0; 4];
    if position.actions_left == 1 {
        sizes = shrinking.sizes(&position.board);
        cards = cards & Cards::playable(cpu, sizes);
    }
    // A card is drawn if it comes up before any tile that passes. Both draws are made at once.
    let mut scoring = false;
    while !tiles.is_empty() {
        let (count, held) = (tiles.len() as u32, cards.len() as u32);
        let [tile, any] = rng.below_each([count, count + held]);
        let tile = cpu.nth_bit(tiles.bits().into(), tile);
        scoring |= any < held;
        if sieve.passes(cpu, &position.board, tile, position.removal) {
            if scoring {
                let card = Card::nth(rng.pick(cpu, cards.0.into()));
                position.score(cpu, card, card.points(sizes).unwrap_or(0), rng);
            }
            sieve.removed(&position.board, tile);
            position.remove(tile);
            return 1 + u32::from(scoring);
        }
        tiles = tiles.without(tile);
    }
    *sieve = Sieve::default();
    play_in_jam(position, rng.next());
    1
}

#[cold]
fn play_in_jam(position: &mut Position, seed: u64) {
    let (cpu, mut rng) = (Portable, Rng::new(seed, Stream::Rollout));
    let action = choose(cpu, position, position.legal_others(cpu), &mut rng);
    position.apply(cpu, action, &mut rng);
}
