//! Everything on the table: how to read it, what each action changes, and how turns follow each other.

use crate::bits::bounded;
use crate::board::{Board, Spot};
use crate::cpu::{Cpu, dispatch};
use crate::error::{Result, ensure};
use crate::geometry::SIDES;
use crate::geometry::tables::Footprint;
use crate::pieces::{Card, Cards, Tile};
use crate::rules::{Removal, Rules};

use super::{Action, Bag, Dealer, Decoded, Hand, reward, win_shares};

/// The number of cards in a whole hand.
pub(crate) fn hand_size(players: usize) -> usize {
    7 - players
}

/// The part of the game that is being played.
///
/// ```
/// use colorcore::{Deal, Game, Phase, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// assert_eq!(game.position().phase(), Phase::Build);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// Tiles are laid.
    #[default]
    Build,
    /// Tiles are removed.
    Dismantle,
    /// The last tile is gone.
    Over,
}

/// Everything on the table, with no history and no order of draws.
///
/// ```
/// use colorcore::{Deal, Game, Rules};
///
/// let game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// let position = *game.position();
/// assert_eq!((position.tiles(0).len(), position.cards(0).len()), (2, 5));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) bag: Bag,
    pub(crate) tiles: [Hand; 4],
    pub(crate) cards: [Cards; 4],
    pub(crate) deck: Cards,
    pub(crate) played: Cards,
    pub(crate) scores: [i32; 4],
    pub(crate) players: u8,
    pub(crate) current: u8,
    pub(crate) actions_left: u8,
    pub(crate) phase: Phase,
    pub(crate) removal: Removal,
}

impl Position {
    /// The table before anything is dealt.
    pub(crate) fn undealt(players: usize, rules: &Rules) -> Self {
        let bag = Bag::new(rules.tiles());
        let players = players as u8;
        let removal = rules.removal;
        Self { bag, deck: Cards::ALL, players, actions_left: 2, removal, ..Self::default() }
    }

    /// Checks that the game has such a player.
    pub fn check_player(&self, player: usize) -> Result<()> {
        let players = self.players();
        ensure!(player < players, "a game of {players} has no player {player}");
        Ok(())
    }

    /// The cards that are in the deck or in other hands than `player`'s.
    #[inline(always)]
    pub fn unseen(&self, player: usize) -> Cards {
        Cards::ALL - self.played - self.cards(player)
    }

    /// The number of players.
    #[inline(always)]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    /// Who is to move, or who moved last if the game is over.
    #[inline(always)]
    pub fn current_player(&self) -> usize {
        bounded::<4>(self.current.into())
    }

    /// 2 or 1, and 0 when the game is over.
    pub fn actions_left(&self) -> u8 {
        self.actions_left
    }

    /// The phase.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The field.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Each player's points.
    pub fn scores(&self) -> &[i32] {
        &self.scores[..self.players()]
    }

    /// A player's face-up tiles, sorted. Panics unless `player` is below 4.
    #[inline(always)]
    pub fn tiles(&self, player: usize) -> &[Tile] {
        self.tiles[player].tiles()
    }

    /// A player's cards. Panics unless `player` is below 4.
    #[inline(always)]
    pub fn cards(&self, player: usize) -> Cards {
        self.cards[player]
    }

    /// The cards that lie face up.
    pub fn played_cards(&self) -> Cards {
        self.played
    }

    /// The tiles in the bag, sorted.
    pub fn bag_tiles(&self) -> Vec<Tile> {
        Bag::new(self.bag.tiles().iter().copied()).tiles().to_vec()
    }

    /// Every player but this one.
    #[inline(always)]
    pub fn opponents(&self, player: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (0..self.players()).filter(move |&other| other != player)
    }

    /// A player's score less the highest other one.
    pub fn margin(&self, player: usize) -> i32 {
        let best = self.opponents(player).map(|other| self.scores[other]).max();
        self.scores[player] - best.unwrap_or(0)
    }

    /// The players with the highest score, and nobody before the end.
    pub fn winners(&self) -> Vec<usize> {
        let shares = win_shares(self.scores());
        (0..4).filter(|&player| self.phase == Phase::Over && shares[player] > 0.0).collect()
    }

    /// Each player's [`reward`], and 0 before the end.
    #[inline(always)]
    pub fn rewards(&self) -> [f64; 4] {
        let mut rewards = [0.0; 4];
        if self.phase == Phase::Over {
            for (player, &share) in win_shares(self.scores())[..self.players()].iter().enumerate() {
                rewards[player] = reward(share, self.players());
            }
        }
        rewards
    }

    /// A 64-bit hash that ignores history, laying order and the order of draws to come.
    pub fn key(&self) -> u64 {
        super::key(self, None)
    }

    /// The cards that the mover may try now: none on the first action of a turn.
    pub(crate) fn cards_on_offer(&self) -> Cards {
        Cards(self.cards[self.current_player()].0 * u32::from(self.actions_left == 1))
    }

    /// The different tiles in the mover's hand.
    pub(crate) fn tiles_on_offer(&self) -> &[Tile] {
        self.tiles[self.current_player()].kinds()
    }

    /// The ways to lay a tile on any one spot: 3 rotations for each of the tiles on offer.
    pub(crate) fn variants(&self) -> usize {
        self.tiles[self.current_player()].variants()
    }

    /// Deals cards, then tiles, then the tile that starts the field.
    #[inline(always)]
    pub(crate) fn set_up(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        self.deal_hands(cpu, dealer);
        for player in 0..self.players() {
            self.tiles[bounded::<4>(player)].refill(&mut self.bag, dealer);
        }
        self.board.lay(
            cpu,
            dealer.tile(&mut self.bag),
            Footprint { at: SIDES[0], orientation: 0 },
            0,
        );
    }

    #[inline(always)]
    fn deal_hands(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        for player in 0..self.players() {
            self.deal_cards(cpu, player, hand_size(self.players()), dealer);
        }
    }

    #[inline(always)]
    pub(crate) fn deal_cards(
        &mut self,
        cpu: impl Cpu,
        player: usize,
        count: usize,
        dealer: &mut impl Dealer,
    ) {
        let before = self.deck;
        let mut deck = before;
        for _ in 0..count {
            deck -= dealer.card(cpu, deck);
        }
        self.deck = deck;
        let hand = &mut self.cards[bounded::<4>(player)];
        *hand |= before - deck;
    }

    /// Deals again every card that `player` cannot see.
    #[inline(always)]
    pub(crate) fn redeal(&mut self, cpu: impl Cpu, player: usize, dealer: &mut impl Dealer) {
        self.deck = self.unseen(player);
        for other in self.opponents(player) {
            let count = std::mem::take(&mut self.cards[bounded::<4>(other)]).len();
            self.deal_cards(cpu, other, count, dealer);
        }
    }

    /// Plays an action that is known to be legal.
    pub(crate) fn play(&mut self, action: Action, dealer: &mut impl Dealer) {
        let points = action.card().and_then(|card| card.points(self.board.sizes()));
        self.apply(action, points.unwrap_or(0), dealer);
    }

    /// The same for a caller who knows what the action scores.
    pub(crate) fn apply(&mut self, action: Action, points: u8, dealer: &mut impl Dealer) {
        dispatch!(|cpu| self.apply_on(cpu, action, points, dealer));
    }

    #[inline(always)]
    pub(crate) fn apply_on(
        &mut self,
        cpu: impl Cpu,
        action: Action,
        points: u8,
        dealer: &mut impl Dealer,
    ) {
        dealer.record(self, action, points);
        match action.decode() {
            Decoded::Lay(spot, slot, rotation) => self.lay(cpu, (spot, slot, rotation), dealer),
            Decoded::Remove(tile) => self.remove(tile),
            Decoded::Score(card) => self.score(cpu, card, points, dealer),
        }
    }

    /// Lays a tile of the mover's hand. Like the two actions below, it must be legal.
    #[inline(always)]
    pub(crate) fn lay(
        &mut self,
        cpu: impl Cpu,
        (spot, slot, rotation): (Spot, usize, usize),
        dealer: &mut impl Dealer,
    ) {
        let tile = self.tiles[self.current_player()].take(slot);
        self.board.lay(cpu, tile, self.board.footprint(spot), rotation);
        self.end_action(cpu, dealer);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, tile: usize) {
        self.board.remove(tile);
        if self.board.is_empty() {
            self.phase = Phase::Over;
            self.actions_left = 0;
        } else {
            self.count_action();
        }
    }

    #[inline(always)]
    pub(crate) fn score(
        &mut self,
        cpu: impl Cpu,
        card: Card,
        points: u8,
        dealer: &mut impl Dealer,
    ) {
        let player = self.current_player();
        debug_assert!(self.cards_on_offer().contains(card));
        self.scores[player] += i32::from(points);
        self.cards[player] -= card;
        self.played |= card;
        self.end_action(cpu, dealer);
    }

    /// A turn of the first phase ends with a refill, or with the end of the phase.
    #[inline(always)]
    fn end_action(&mut self, cpu: impl Cpu, dealer: &mut impl Dealer) {
        if self.phase == Phase::Build && self.actions_left == 1 {
            let player = self.current_player();
            let hand = &mut self.tiles[player];
            if self.cards[player].is_empty() || self.bag.len() + hand.len() < 2 {
                self.phase = Phase::Dismantle;
                self.tiles = [Hand::default(); 4];
                self.deal_hands(cpu, dealer);
            } else {
                hand.refill(&mut self.bag, dealer);
            }
        }
        self.count_action();
    }

    /// After a second action the next player moves. Arithmetic, since a branch would be mispredicted.
    #[inline(always)]
    fn count_action(&mut self) {
        let next = self.current + (2 - self.actions_left);
        self.current = if next == self.players { 0 } else { next };
        self.actions_left = 3 - self.actions_left;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// A game with the first `tiles` kinds of tile and the cards, both in sorted order.
    fn sorted_deal(players: usize, tiles: usize) -> Result<Game> {
        let bag: Vec<_> = Tile::all().take(tiles).collect();
        let rules = Rules::new(Removal::Slide, Some(&bag))?;
        Game::new(
            players,
            rules,
            &Deal { seed: 0, bag: Some(bag), deck: Some(Cards::ALL.iter().collect()) },
        )
    }

    fn turn(game: &Game) -> (Phase, usize, u8) {
        let position = game.position();
        (position.phase(), position.current_player(), position.actions_left())
    }

    #[test]
    fn the_deal_goes_round_in_whole_hands() {
        for (players, hand) in [(2, 5), (3, 4), (4, 3)] {
            let game = sorted_deal(players, 20).unwrap();
            let position = game.position();
            let bag = game.bag();
            for player in 0..players {
                let cards = position.cards(player);
                assert_eq!(names(cards.iter()), names(&game.deck()[player * hand..][..hand]));
                assert_eq!(position.unseen(player), Cards::ALL - cards);
                assert_eq!(position.tiles(player), &bag[2 * player..][..2]);
            }
            assert_eq!(names(position.board().placements()), format!("{}@0,0/0", bag[2 * players]));
            assert_eq!(position.bag_tiles(), &bag[2 * players + 1..]);
            assert_eq!(
                (turn(&game), position.scores()),
                ((Phase::Build, 0, 2), &[0; 4][..players])
            );
        }
    }

    #[test]
    fn a_game_that_cannot_be_dealt_is_refused() {
        assert_refused(sorted_deal(1, 20), "2 to 4 players, not 1");
        assert_refused(sorted_deal(5, 20), "2 to 4 players, not 5");
        assert_refused(sorted_deal(3, 6), "3 players need 7 tiles");
        assert!(sorted_deal(3, 7).is_ok());
        let short = Deal { deck: Some(many("R>G:B")), ..Deal::default() };
        assert_refused(Game::new(2, Rules::default(), &short), "24 cards, not 1");
        let alike = Deal { bag: Some(vec![one("RGB"); 32]), ..Deal::default() };
        assert_refused(Game::new(2, Rules::default(), &alike), "1 of RGB, not 32");
    }

    fn lay(game: &mut Game, tiles: usize) {
        for _ in 0..tiles {
            game.play(game.position().legal_actions()[0]).unwrap();
        }
    }

    #[test]
    fn a_turn_is_two_actions_and_then_a_refill() {
        let mut game = sorted_deal(3, 20).unwrap();
        for (round, player) in [0, 1, 2, 0].into_iter().enumerate() {
            let held = game.position().tiles(player).to_vec();
            lay(&mut game, 1);
            assert_eq!(turn(&game), (Phase::Build, player, 1));
            assert_eq!(game.position().tiles(player), &held[1..]);
            lay(&mut game, 1);
            assert_eq!(turn(&game), (Phase::Build, (player + 1) % 3, 2));
            assert_eq!(game.position().tiles(player), &game.bag()[7 + 2 * round..][..2]);
        }
    }

    #[test]
    fn a_card_scores_at_once_and_one_tile_is_drawn() {
        let mut game = begin(&building());
        game.play_move(one("R>B:G")).unwrap();
        let position = game.position();
        assert_eq!((position.scores(), turn(&game)), (&[8, 4][..], (Phase::Build, 1, 2)));
        assert_eq!(names(position.cards(0).iter()), "Y>R:B");
        assert_eq!(names(position.played_cards().iter()), "R>B:G B>Y:R");
        let mut hand = [one("RGB"), game.bag()[0]];
        hand.sort_unstable();
        assert_eq!(position.tiles(0), hand);
    }

    fn card_counts(position: &Position) -> Vec<usize> {
        (0..position.players()).map(|player| position.cards(player).len()).collect()
    }

    #[test]
    fn building_ends_when_the_bag_cannot_refill_a_hand() {
        // A bag that a whole refill empties lets the next player build.
        for (tiles, laid, beginner) in [(5, 2, 1), (6, 2, 1), (7, 4, 0), (8, 4, 0), (9, 6, 1)] {
            let mut game = sorted_deal(2, tiles).unwrap();
            lay(&mut game, laid - 1);
            assert_eq!(game.position().phase(), Phase::Build);
            lay(&mut game, 1);
            let position = game.position();
            assert_eq!(turn(&game), (Phase::Dismantle, beginner, 2));
            assert!(position.tiles(0).is_empty() && position.tiles(1).is_empty());
            let hand = game.deck()[..5].iter().chain(&game.deck()[10..15]);
            assert_eq!(names(position.cards(0).iter()), names(hand));
            assert_eq!(card_counts(position), [10, 10]);
        }
    }

    #[test]
    fn one_tile_in_the_bag_is_enough_after_a_card() {
        for (left, phase) in [("", Phase::Dismantle), ("RRG", Phase::Build)] {
            let layout = building();
            let laid = layout.board.iter().map(|placement| placement.tile);
            let mix: Vec<_> = laid.chain(layout.tiles.concat()).chain(many(left)).collect();
            let rules = Rules::new(Removal::Slide, Some(&mix)).unwrap();
            let mut game = Game::from_layout(&layout, rules, &Deal::default()).unwrap();
            game.play_move(one("R>B:G")).unwrap();
            assert_eq!(turn(&game), (phase, 1, 2));
        }
    }

    #[test]
    fn building_ends_with_a_players_last_card() {
        let mut game = begin(&Layout { cards: vec![known("R>B:G"), known("G>B:Y")], ..building() });
        game.play_move(one("R>B:G")).unwrap();
        assert_eq!(turn(&game), (Phase::Dismantle, 1, 2));
        assert_eq!(card_counts(game.position()), [5, 6]);
    }

    #[test]
    fn a_last_card_of_the_second_phase_brings_no_more() {
        let mut game =
            begin(&Layout { cards: vec![known("R>B:G"), known("")], ..dismantling(EXAMPLE) });
        game.play_move(one("R>B:G")).unwrap();
        assert_eq!(turn(&game), (Phase::Dismantle, 1, 2));
        assert_eq!(card_counts(game.position()), [0, 0]);
    }

    #[test]
    fn the_game_ends_with_the_last_tile_even_in_the_middle_of_a_turn() {
        for actions_left in [1, 2] {
            let mut game =
                begin(&Layout { actions_left, current_player: 1, ..dismantling("RGB@0,0/0") });
            game.play_move(one("x1,0")).unwrap();
            assert_eq!(turn(&game), (Phase::Over, 1, 0));
            assert!(
                game.position().legal_actions().is_empty() && previews(game.position()).is_empty()
            );
        }
    }
}
