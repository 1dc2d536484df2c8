//! Who wins, and what that is worth.

/// Each player's part of the win with these final scores: equal highest scores share it.
#[inline(always)]
pub fn win_shares(scores: &[i32]) -> [f64; 4] {
    let best = scores.iter().copied().max().unwrap_or(0);
    let share = 1.0 / scores.iter().filter(|&&score| score == best).count() as f64;
    std::array::from_fn(|player| if scores.get(player) == Some(&best) { share } else { 0.0 })
}

/// A part of the win as a reward: 1 for a sole winner, and 0 in sum over the players.
pub fn reward(share: f64, players: usize) -> f64 {
    (share * players as f64 - 1.0) / (players as f64 - 1.0)
}

#[cfg(test)]
#[expect(clippy::float_cmp, reason = "every number here is exact")]
mod tests {
    use super::*;
    use crate::testing::*;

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
}
