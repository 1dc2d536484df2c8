//! Winners and rewards.

#![expect(clippy::float_cmp, reason = "every number here is exact")]

use crate::{Layout, reward, win_shares};

use super::samples::{begin, dismantling, known, one};

#[test]
fn equal_highest_scores_share_the_win() {
    assert_eq!(win_shares(&[3, 9]), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(win_shares(&[0, 0]), [0.5, 0.5, 0.0, 0.0]);
    assert_eq!(win_shares(&[7, 2, 7]), [0.5, 0.0, 0.5, 0.0]);
    assert_eq!(win_shares(&[1; 4]), [0.25; 4]);
}

#[test]
fn a_sole_winner_gets_one_and_rewards_sum_to_nothing() {
    assert_eq!([2, 3, 4].map(|players| reward(1.0, players)), [1.0; 3]);
    assert_eq!([2, 3, 4].map(|players| reward(0.0, players)), [-1.0, -0.5, -1.0 / 3.0]);
    assert_eq!([reward(0.5, 2), reward(0.5, 3), reward(0.25, 4)], [0.0, 0.25, 0.0]);
}

#[test]
fn nobody_wins_before_the_end() {
    let mut game = begin(&Layout {
        tiles: vec![vec![]; 3],
        cards: vec![known(""); 3],
        scores: vec![7, 2, 7],
        ..dismantling("RGB@0,0/0")
    });
    assert_eq!((game.position().winners(), game.position().rewards()), (vec![], [0.0; 4]));
    game.play_move(one("x0,0")).unwrap();
    assert_eq!(game.position().winners(), [0, 2]);
    assert_eq!(game.position().rewards(), [0.25, -0.5, 0.25, 0.0]);
}
