//! Uniformly random play.
//!
//! Nothing lists the legal moves. A candidate is drawn, and struck out if it proves illegal, which
//! leaves each legal one equally likely.

use crate::board::{Shrinking, Sieve};
use crate::cpu::{Cpu, Portable};
use crate::game::{Action, Others, Phase, Position};
use crate::pieces::Card;
use crate::rng::{Rng, Stream};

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

/// Plays to the end, and returns the number of actions.
#[inline(always)]
pub(crate) fn play_out(cpu: impl Cpu, position: &mut Position, rng: &mut Rng) -> u32 {
    let mut actions = 0;
    while position.phase == Phase::Build {
        build(cpu, position, rng);
        actions += 1;
    }
    let (mut sieve, mut sizes) = (Sieve::new(&position.board), Shrinking::new(&position.board));
    while position.phase == Phase::Dismantle {
        actions += dismantle(cpu, position, &mut sieve, &mut sizes, rng);
    }
    actions
}

#[inline(always)]
fn build(cpu: impl Cpu, position: &mut Position, rng: &mut Rng) {
    let (spots, variants) = (position.board.spot_count(), position.variants() as u32);
    let mut cards = position.cards_on_offer();
    loop {
        // Three draws are quicker than one that has to be divided: they do not wait for each other.
        if rng.below(spots * variants + cards.len() as u32) >= cards.len() as u32 {
            let spot = position.board.nth_spot(cpu, rng.below(spots));
            let variant = rng.below(6) as usize;
            return position.lay(
                cpu,
                (spot, variant & usize::from(variants == 6), variant / 2),
                rng,
            );
        }
        let card = Card::nth(rng.pick(cpu, cards.0.into()));
        if let Some(points) = position.points(card) {
            return position.score(cpu, card, points, rng);
        }
        cards = cards - card;
    }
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
    sizes: &mut Shrinking,
    rng: &mut Rng,
) -> u32 {
    let tiles = u64::from(sieve.candidates(&position.board).bits());
    let mut candidates = tiles | u64::from(position.cards_on_offer().0) << 32;
    let mut scoring = None;
    while candidates as u32 != 0 {
        let index = rng.pick(cpu, candidates);
        candidates ^= 1 << index;
        if index >= 32 {
            let card = Card::nth(index - 32);
            if let Some(points) = card.points(sizes.sizes(&position.board)) {
                scoring = Some((card, points));
                candidates &= tiles;
            }
        } else if sieve.passes(cpu, &position.board, index, position.removal) {
            if let Some((card, points)) = scoring {
                position.score(cpu, card, points, rng);
            }
            sieve.removed(&position.board, index);
            position.remove(index);
            return 1 + u32::from(scoring.is_some());
        }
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
