//! Drawing the hidden hands by a table of who holds each card how often.
//!
//! Hands have fixed sizes, so the cards cannot be drawn one by one with their probabilities. Instead
//! each card has a weight for each *holder*, which is an opponent or the deck, and a whole deal is as
//! likely as the product of its weights. Dynamic programming sums those products, card by card, over
//! the places that are left in each hand. That gives exact draws, and how often each card goes to each
//! holder. The weights are corrected until those frequencies are the table's.

use crate::error::{Result, ensure};
use crate::pieces::{Card, Cards};
use crate::position::Position;
use crate::rng::Rng;

use super::View;

/// A number for each card.
pub type ByCard = [f64; Card::COUNT];
/// A number for each player. The viewer's stands for the deck.
type ByHolder = [f64; 4];

/// A fit ends when no frequency is further from its target, or after so many rounds.
const TOLERANCE: f64 = 5e-4;
const MAX_ROUNDS: usize = 100;
/// The least weight of what is allowed. A product of 24 is still above 0.
const MIN_WEIGHT: f64 = 1e-12;

/// A distribution over the hands that a view hides.
#[derive(Clone, Debug)]
pub(crate) struct HandDistribution {
    viewer: usize,
    /// The cards that the viewer has not seen, with their weights.
    cards: Vec<(Card, ByHolder)>,
    /// A *state* is the number of places left in each opponent's hand, from 0 for none to the last for
    /// all. This is the state after a holder gets a card, or one past the last if that hand is full.
    next: Vec<[usize; 4]>,
    /// For each card and state, the weight of all ways to deal the cards from that one on.
    ways: Vec<Vec<f64>>,
}

impl HandDistribution {
    /// `beliefs` has a row for each player, of which the viewer's is not read. A 1 forces a card and a
    /// 0 forbids it. A row that does not add up to its hand has all its odds scaled alike.
    pub fn new(view: &View, beliefs: &[ByCard]) -> Result<Self> {
        let position = view.sorted_game().position();
        let viewer = view.player();
        let allowed = allowed(position, viewer, beliefs)?;
        let targets = targets(position, viewer, beliefs, &allowed);
        let first = |card: Card, holder: usize| {
            if allowed[holder].contains(card) {
                targets[holder][card.index()].max(MIN_WEIGHT)
            } else {
                0.0
            }
        };
        let weights = |card| (card, std::array::from_fn(|holder| first(card, holder)));
        let cards: Vec<_> = position.unseen(viewer).iter().map(weights).collect();
        let next = transitions(position, viewer);
        let ways = vec![vec![0.0; next.len() + 1]; cards.len() + 1];
        let mut hands = Self { viewer, cards, next, ways };
        hands.count_ways();
        ensure!(
            hands.ways[0][hands.next.len() - 1] > 0.0,
            "no hands fit these beliefs: the cards that they allow cannot fill all hands at once"
        );
        hands.fit(&targets);
        Ok(hands)
    }

    /// Deals the cards that the viewer has not seen.
    pub fn redeal(&self, position: &mut Position, rng: &mut Rng) {
        let mut piles = [Cards::NONE; 4];
        let mut state = self.next.len() - 1;
        for (index, &(card, _)) in self.cards.iter().enumerate() {
            let shares = self.shares(index, state);
            let mut left =
                (rng.next() >> 11) as f64 / (1u64 << 53) as f64 * self.ways[index][state];
            let mut chosen = 0;
            // If rounding leaves something over, the last possible holder gets it.
            for holder in (0..4).filter(|&holder| shares[holder] > 0.0) {
                chosen = holder;
                left -= shares[holder];
                if left < 0.0 {
                    break;
                }
            }
            piles[chosen] |= card;
            state = self.next[state][chosen];
        }
        position.deck = std::mem::replace(&mut piles[self.viewer], position.cards(self.viewer));
        position.cards = piles;
    }

    /// How often each holder gets each card.
    pub fn frequencies(&self) -> [ByCard; 4] {
        let mut frequencies = [[0.0; Card::COUNT]; 4];
        let states = self.next.len();
        let mut reached = vec![0.0; states + 1];
        reached[states - 1] = 1.0;
        for (index, (card, _)) in self.cards.iter().enumerate() {
            let before = std::mem::replace(&mut reached, vec![0.0; states + 1]);
            for state in (0..states).filter(|&state| before[state] > 0.0) {
                for (holder, share) in self.shares(index, state).into_iter().enumerate() {
                    let chance = before[state] * (share / self.ways[index][state]);
                    frequencies[holder][card.index()] += chance;
                    reached[self.next[state][holder]] += chance;
                }
            }
        }
        frequencies
    }

    /// For each holder, the weight of the ways in which they get this card.
    #[inline]
    fn shares(&self, index: usize, state: usize) -> ByHolder {
        let weights = self.cards[index].1;
        let later = &self.ways[index + 1];
        std::array::from_fn(|holder| weights[holder] * later[self.next[state][holder]])
    }

    fn count_ways(&mut self) {
        self.ways[self.cards.len()][0] = 1.0;
        for index in (0..self.cards.len()).rev() {
            for state in 0..self.next.len() {
                self.ways[index][state] = self.shares(index, state).iter().sum();
            }
        }
    }

    fn fit(&mut self, targets: &[ByCard; 4]) {
        for _ in 0..MAX_ROUNDS {
            let found = self.frequencies();
            let mut pairs = found.as_flattened().iter().zip(targets.as_flattened());
            if pairs.all(|(found, target)| (found - target).abs() < TOLERANCE) {
                return;
            }
            for (card, weights) in &mut self.cards {
                // Half a step, since cards that compete for a place would overshoot together.
                let moved: ByHolder = std::array::from_fn(|holder| {
                    let target = targets[holder][card.index()].max(MIN_WEIGHT);
                    let found = found[holder][card.index()].max(MIN_WEIGHT);
                    weights[holder] * (target / found).sqrt()
                });
                let sum: f64 = moved.iter().sum();
                *weights =
                    moved.map(|one| if one > 0.0 { (one / sum).max(MIN_WEIGHT) } else { 0.0 });
            }
            self.count_ways();
        }
    }
}

/// The cards that each holder may get.
fn allowed(position: &Position, viewer: usize, beliefs: &[ByCard]) -> Result<[Cards; 4]> {
    let players = position.players();
    ensure!(beliefs.len() == players, "beliefs need a row for each of the {players} players");
    for (player, row) in beliefs.iter().enumerate() {
        for (card, chance) in row.iter().enumerate() {
            let valid = (0.0..=1.0).contains(chance);
            ensure!(valid, "beliefs must be from 0 to 1, not {chance} at [{player}, {card}]");
        }
    }
    let at_least = |player: usize, least: f64| -> Cards {
        Cards::ALL.iter().filter(|card| beliefs[player][card.index()] >= least).collect()
    };
    let mut free = position.unseen(viewer);
    for player in position.opponents(viewer) {
        for card in at_least(player, 1.0).iter() {
            let whereabouts = match card {
                _ if position.played.contains(card) => "it has been played",
                _ if position.cards(viewer).contains(card) => "the view's player holds it",
                _ => "on another player too",
            };
            ensure!(
                free.contains(card),
                "no hands fit these beliefs: they force {card} on player {player}, and {whereabouts}"
            );
            free -= card;
        }
    }
    let mut allowed = [Cards::NONE; 4];
    allowed[viewer] = free;
    for player in position.opponents(viewer) {
        let forced = at_least(player, 1.0);
        allowed[player] = forced | (free & at_least(player, f64::from_bits(1)));
        let held = position.cards(player).len();
        let least = forced.len();
        let most = allowed[player].len();
        ensure!(
            (least..=most).contains(&held),
            "no hands fit these beliefs: player {player} holds {held} cards, \
             and they force {least} and allow {most} of the unseen ones"
        );
    }
    Ok(allowed)
}

/// The beliefs, scaled so that each hand has its size and each card one holder.
fn targets(
    position: &Position,
    viewer: usize,
    beliefs: &[ByCard],
    allowed: &[Cards; 4],
) -> [ByCard; 4] {
    let unseen = position.unseen(viewer);
    let only = |cards: Cards, value: &dyn Fn(usize) -> f64| -> ByCard {
        std::array::from_fn(|card| if cards.contains(Card::nth(card)) { value(card) } else { 0.0 })
    };
    let mut targets = [[0.0; Card::COUNT]; 4];
    let mut sizes = position.cards.map(Cards::len);
    sizes[viewer] = position.deck.len();
    for player in position.opponents(viewer) {
        let held = only(allowed[player], &|card| beliefs[player][card].max(MIN_WEIGHT));
        let mut rows = [held, only(unseen, &|card| 1.0 - held[card])];
        balance(&mut rows, [sizes[player], unseen.len() - sizes[player]]);
        targets[player] = rows[0];
    }
    let rest = |card| 1.0 - targets.iter().map(|row| row[card]).sum::<f64>();
    targets[viewer] = only(allowed[viewer], &|card| rest(card).max(MIN_WEIGHT));
    balance(&mut targets, sizes);
    targets
}

/// Scales the rows to these sums and the columns to 1, in turn, as Sinkhorn's algorithm does.
fn balance<const N: usize>(rows: &mut [ByCard; N], sums: [usize; N]) {
    for _ in 0..MAX_ROUNDS {
        let mut balanced = true;
        for (row, wanted) in rows.iter_mut().zip(sums) {
            let sum = row.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            balanced &= (sum - wanted as f64).abs() < TOLERANCE;
            *row = row.map(|one| one / sum * wanted as f64);
        }
        for card in 0..Card::COUNT {
            let sum = rows.iter().map(|row| row[card]).sum::<f64>().max(f64::MIN_POSITIVE);
            balanced &= sum < 1.0 + TOLERANCE;
            for row in rows.iter_mut() {
                row[card] /= sum;
            }
        }
        if balanced {
            return;
        }
    }
}

/// See [`HandDistribution::next`]. A state has a digit for each opponent.
fn transitions(position: &Position, viewer: usize) -> Vec<[usize; 4]> {
    let mut bases = position.cards.map(|hand| hand.len() + 1);
    bases[viewer] = 1;
    let states = bases.iter().product();
    let after = |state: usize, holder: usize| {
        let unit: usize = bases[..holder].iter().product();
        match state / unit % bases[holder] {
            _ if holder == viewer => state,
            0 => states,
            _ => state - unit,
        }
    };
    (0..states).map(|state| std::array::from_fn(|holder| after(state, holder))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// How often each player holds each card, if each deal is one of a few.
    fn mixture(view: &View, deals: u64) -> Vec<ByCard> {
        let mut beliefs = vec![[0.0; Card::COUNT]; view.sorted_game().position().players()];
        for seed in 0..deals {
            for (player, row) in beliefs.iter_mut().enumerate() {
                let hand = view.sample(seed).position().cards(player);
                hand.iter().for_each(|card| row[card.index()] += 1.0 / deals as f64);
            }
        }
        beliefs
    }

    fn views() -> impl Iterator<Item = View> {
        let games = (0..3).flat_map(whole_game).step_by(13).enumerate();
        games.map(|(index, game)| game.view(index % game.position().players()).unwrap())
    }

    #[test]
    fn its_frequencies_are_those_of_consistent_beliefs() {
        for (view, deals) in views().zip([1, 2, 4, 8, 64].into_iter().cycle()) {
            let beliefs = mixture(&view, deals);
            let found = HandDistribution::new(&view, &beliefs).unwrap().frequencies();
            for player in view.sorted_game().position().opponents(view.player()) {
                for (found, wanted) in found[player].iter().zip(beliefs[player]) {
                    assert!((found - wanted).abs() < 0.005, "{found} for {wanted}");
                }
            }
        }
    }

    #[test]
    fn it_draws_whole_hands_with_its_frequencies() {
        for view in views().step_by(3) {
            let before = *view.sorted_game().position();
            let beliefs = mixture(&view, 4);
            let hands = HandDistribution::new(&view, &beliefs).unwrap();
            let mut counts = [[0; Card::COUNT]; 4];
            for seed in 0..1000 {
                let mut position = before;
                hands.redeal(&mut position, &mut rng(seed));
                assert_eq!(position.cards.map(Cards::len), before.cards.map(Cards::len));
                let piles = position.cards.into_iter().chain([position.deck, position.played]);
                assert_eq!(piles.fold(Cards::NONE, |all, pile| all | pile), Cards::ALL);
                for (counts, hand) in counts.iter_mut().zip(position.cards) {
                    hand.iter().for_each(|card| counts[card.index()] += 1);
                }
            }
            for (&count, &wanted) in counts.as_flattened().iter().zip(beliefs.as_flattened()) {
                // Four standard deviations, which are 0 for a card that is forced or forbidden.
                let spread = 4.0 * (1000.0 * wanted * (1.0 - wanted)).sqrt();
                assert!((f64::from(count) - 1000.0 * wanted).abs() <= spread, "{count} {wanted}");
            }
        }
    }

    #[test]
    fn a_number_that_is_no_chance_is_named_with_its_place() {
        let view = played(2, 1, &crate::policy::Greedy, 0).view(0).unwrap();
        let mut beliefs = [[0.5; Card::COUNT]; 2];
        beliefs[1][7] = f64::NAN;
        assert_refused(HandDistribution::new(&view, &beliefs).map(|_| ()), "not NaN at [1, 7]");
    }

    #[test]
    fn beliefs_that_no_hand_fits_are_refused_with_the_cause() {
        let view = begin(&building()).view(0).unwrap();
        let refused = |others, card: &str, cause| {
            let mut beliefs = [[others; Card::COUNT]; 2];
            beliefs[1][one::<Card>(card).index()] = if others > 0.0 { 1.0 } else { 0.5 };
            assert_refused(HandDistribution::new(&view, &beliefs).map(|_| ()), cause);
        };
        refused(0.5, "B>Y:R", "it has been played");
        refused(0.5, "R>B:G", "the view's player holds it");
        refused(0.0, "R>B:G", "allow 0 of the unseen ones");
    }

    #[test]
    fn a_row_that_does_not_add_up_has_all_its_odds_scaled_alike() {
        let view = played(2, 1, &Greedy, 0).view(0).unwrap();
        let unseen = view.sorted_game().position().unseen(0);
        let odds = |chance: f64| chance / (1.0 - chance);
        for most in [0.1, 0.9] {
            let row: ByCard = std::array::from_fn(|card| most * (card + 4) as f64 / 27.0);
            let found = HandDistribution::new(&view, &[row; 2]).unwrap().frequencies()[1];
            let factor = |card: Card| odds(found[card.index()]) / odds(row[card.index()]);
            let factors: Vec<_> = unseen.iter().map(factor).collect();
            assert!(factors.iter().all(|one| (one / factors[0] - 1.0).abs() < 0.03), "{factors:?}");
        }
    }

    #[test]
    fn balancing_goes_on_until_the_rows_and_the_columns_add_up() {
        let steep = |power: i32| std::array::from_fn(|card| (card as f64 + 1.0).powi(power));
        let mut rows = [steep(3), steep(-2), steep(0)];
        let sums = [4, 5, 15];
        balance(&mut rows, sums);
        for (row, wanted) in rows.iter().zip(sums) {
            assert!((row.iter().sum::<f64>() - wanted as f64).abs() < 0.01);
        }
    }

    #[test]
    fn even_beliefs_of_any_size_give_even_hands() {
        for (view, value) in views().zip([1e-300, 0.01, 0.5, 0.999_999].into_iter().cycle()) {
            let position = view.sorted_game().position();
            let unseen = position.unseen(view.player());
            let beliefs = vec![[value; Card::COUNT]; position.players()];
            let found = HandDistribution::new(&view, &beliefs).unwrap().frequencies();
            for player in position.opponents(view.player()) {
                let even = position.cards(player).len() as f64 / unseen.len() as f64;
                assert!(
                    unseen.iter().all(|card| (found[player][card.index()] - even).abs() < 1e-9)
                );
            }
        }
    }
}
