//! Games played to their end.

use crate::cpu::Portable;
use crate::{Cards, Layout, Origin, Phase, Policy, Position, Rollouts, Rules, Workers};

use super::samples::{JAMS, begin, building, dismantling, known, rng};

#[test]
fn threads_change_no_game() {
    let origin = Origin::deals(3, &Rules::default()).unwrap();
    for (policy, games) in [(Policy::Random, 300), (Policy::Greedy, 9)] {
        let [alone, shared] = [1, 3].map(|threads| {
            let workers = Workers { threads: Some(threads), ..Workers::default() };
            let rollouts = Rollouts { seed: 5, policy, workers };
            let (mut scores, mut lengths) = (vec![0; 3 * games], vec![0; games]);
            let tally = rollouts.record(&origin, &mut scores, &mut lengths).unwrap();
            assert_eq!(rollouts.tally(&origin, 0..games as u64), Ok(tally));
            (scores, lengths)
        });
        assert_eq!(alone, shared);
    }
}

/// The mean final scores of uniform play from the full lists of legal actions.
fn plain_means(start: &Position, games: u32) -> [f64; 2] {
    let (mut sums, mut rng) = ([0; 2], rng(1));
    for _ in 0..games {
        let mut position = *start;
        while position.phase() != Phase::Over {
            let actions = position.legal_actions();
            position.apply(Portable, actions[rng.below(actions.len() as u32) as usize], &mut rng);
        }
        sums = [0, 1].map(|player| sums[player] + position.scores()[player]);
    }
    sums.map(|sum| f64::from(sum) / f64::from(games))
}

#[test]
fn rollouts_from_a_jam_score_as_plain_uniform_play_does() {
    let cards = vec![known("G>B:R G>Y:B G>Y:R"), known("R>B:G")];
    let game = begin(&Layout { cards, ..dismantling(JAMS[0]) });
    let means = Rollouts::default().tally(&(&game).into(), 0..2000).unwrap().mean_scores();
    for (fast, plain) in means.into_iter().zip(plain_means(game.position(), 2000)) {
        // A score varies by less than 2, so this is over three standard errors.
        assert!((fast - plain).abs() < 0.2, "{fast} against {plain}");
    }
}

#[test]
fn a_rollout_from_a_view_redeals_only_the_other_hands() {
    let before = *begin(&building()).position();
    let mut dealt = Cards::NONE;
    for seed in 0..300 {
        let mut after = before;
        after.redeal(Portable, 0, &mut rng(seed));
        assert_eq!((after.cards(0), after.cards(1).len()), (before.cards(0), 1));
        assert_eq!(after.deck, before.unseen(0) - after.cards(1));
        dealt = dealt | after.cards(1);
    }
    assert_eq!(dealt, before.unseen(0));
}

#[test]
fn a_rollout_draws_each_tile_of_the_bag_as_often() {
    let (before, mut rng, mut counts) = (*begin(&building()).position(), rng(1), [0; 20]);
    let (action, bag) = (before.legal_actions()[0], before.bag_tiles());
    for _ in 0..100 * bag.len() {
        let mut after = before;
        after.apply(Portable, action, &mut rng);
        after.tiles(0).iter().for_each(|tile| counts[tile.index()] += 1);
    }
    // Two tiles a time: for each copy, a mean of 200 and a standard deviation of at most 14.
    for tile in &bag {
        let copies = bag.iter().filter(|&other| other == tile).count();
        assert!((150..250).contains(&(counts[tile.index()] / copies)), "{counts:?}");
    }
}
