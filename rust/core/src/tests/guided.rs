//! The guided search, step by step.

use crate::cpu::Portable;
use crate::search::guided::root::Root;
use crate::{
    Action, Analysis, Budget, Card, Cards, Game, Grouping, Guidance, GuidedSearch, Phase, Policy,
    Position, Workers,
};

use super::samples::{after, assert_refused, moments, movers_view, played, rng};

fn guidance(simulations: u64) -> Guidance {
    Guidance {
        budget: Budget::Simulations(simulations),
        batch_size: 64,
        root_noise: 0.0,
        grouping: Grouping::ByTile,
        considered: 16,
        value_scale: 0.1,
        visit_offset: 50.0,
        read_hands: false,
    }
}

/// With equal logits, and `value` for each leaf's mover.
fn analyze(
    guidance: Guidance,
    games: &[Game],
    mut value: impl FnMut(&Position) -> f32,
) -> Vec<Analysis> {
    let views = games.iter().map(|game| (movers_view(game), 1)).collect();
    let mut search = GuidedSearch::new(guidance, views).unwrap();
    while let Some(leaves) = search.leaves(Workers::default()).unwrap() {
        let mut values = Vec::new();
        for position in &leaves.positions {
            values.extend(&[value(position), 0.0, 0.0, 0.0][..position.players()]);
        }
        search.answer(&vec![0.0; leaves.outcomes.len()], &values).unwrap();
    }
    search.take_analyses()
}

fn lead(position: &Position) -> f32 {
    let mover = position.current_player();
    (position.scores[mover] - position.scores[1 - mover]) as f32 / 100.0
}

#[test]
fn the_policy_is_the_prior_moved_by_the_completed_values() {
    // Two outcomes get one visit, which ends at the mover's second action.
    let game = played(2, 1, Policy::Greedy, 8);
    let value = |position: &Position| f32::from(position.board().sizes().iter().sum::<u8>()) / 64.0;
    let outcomes = game.position().outcomes(Grouping::ByTile).0;
    let guidance = Guidance { considered: 2, ..guidance(2) };
    let found = &analyze(guidance, std::slice::from_ref(&game), value)[0];

    let index = |action| found.actions.binary_search(&action).unwrap();
    let (policy, tried): (Vec<_>, Vec<_>) = outcomes
        .iter()
        .map(|one| (found.policy[index(one.action)], value(&after(game.position(), one.action))))
        .unzip();
    let untried = policy
        .iter()
        .find(|&p| policy.iter().filter(|q| q.to_bits() == p.to_bits()).count() > 2)
        .unwrap();
    let tried: Vec<_> = policy
        .iter()
        .zip(tried)
        .filter(|(share, _)| share.to_bits() != untried.to_bits())
        .collect();
    assert_eq!(tried.len(), 2);
    let mixed = (value(game.position()) + tried[0].1 + tried[1].1) / 3.0;
    let spread = tried[0].1.max(tried[1].1) - tried[0].1.min(tried[1].1).min(mixed);
    for (share, value) in tried {
        let expected = 0.1 * 51.0 * (value - mixed) / spread.max(0.02);
        assert!(((share / untried).ln() - expected).abs() < 1e-3);
    }
}

#[test]
fn a_result_is_the_same_alone_and_in_company() {
    let games: Vec<_> =
        moments(0).step_by(6).filter(|game| game.position().phase() != Phase::Over).collect();
    let noisy = Guidance { root_noise: 1.0, ..guidance(70) };
    for (game, together) in games.iter().zip(analyze(noisy, &games, lead)) {
        let alone = analyze(Guidance { batch_size: 1, ..noisy }, std::slice::from_ref(game), lead);
        assert_eq!(alone[0], together);
        assert_eq!(together.visits.iter().sum::<u64>(), 70);
    }
}

#[test]
fn leaves_are_in_worlds_that_fit_the_view_and_vary() {
    let (game, mut hands) = (played(2, 1, Policy::Greedy, 5), Vec::new());
    let own = game.position().cards(0);
    analyze(guidance(300), std::slice::from_ref(&game), |position| {
        assert_eq!(position.cards(0) - own, Cards::NONE);
        assert_eq!(position.cards(1) & (own | position.played), Cards::NONE);
        let is_new = position.cards(1).len() == 5 && !hands.contains(&position.cards(1));
        hands.extend((position.current_player() == 1 && is_new).then_some(position.cards(1)));
        0.0
    });
    assert!(hands.len() > 3 && !hands.contains(&game.position().cards(1)));
}

/// Whether the player wins alone against any play, and any cards that the others may hold.
fn is_won(position: &Position, player: usize) -> bool {
    if position.phase() == Phase::Over {
        return position.winners() == [player];
    }
    let (mover, mut actions) = (position.current_player(), position.legal_actions().into_iter());
    if mover == player {
        return actions.any(|action| is_won(&after(position, action), player));
    }
    let survives = |card: Card| {
        let (mut position, action) = (*position, Action::score(card));
        let others = position.cards(mover) - card;
        position.cards[mover] =
            others.iter().take(position.cards(mover).len() - 1).collect::<Cards>() | card;
        position.check(action).is_err() || is_won(&after(&position, action), player)
    };
    actions.all(|action| is_won(&after(position, action), player))
        && (position.cards(mover).is_empty() || position.unseen(player).iter().all(survives))
}

#[test]
fn a_win_is_called_certain_if_it_holds_against_every_hand() {
    let (mut certain, mut open) = (0, 0);
    for game in (0..30).flat_map(moments) {
        let (position, player) = (game.position(), game.position().current_player());
        if position.phase() == Phase::Dismantle && position.board().len() <= 4 {
            let mut position = *position;
            // Close scores, so that much is at stake.
            position.scores = [0; 4];
            position.scores[player] = (certain + open) % 4;
            position.redeal(Portable, player, &mut rng(1));
            let mut wins = position.legal_actions();
            wins.retain(|&action| is_won(&after(&position, action), player));
            assert_eq!(crate::search::guided::certain::certain_wins(&position), wins);
            *(if wins.is_empty() { &mut open } else { &mut certain }) += 1;
        }
    }
    assert!(certain > 20 && open > 20, "{certain} {open}");
}

#[test]
fn a_wrong_answer_changes_nothing() {
    let game = played(2, 1, Policy::Greedy, 5);
    let mut search = GuidedSearch::new(guidance(20), vec![(movers_view(&game), 1)]).unwrap();
    while let Some(leaves) = search.leaves(Workers::default()).unwrap() {
        let (logits, mut values) = (vec![0.0; leaves.outcomes.len()], vec![0.0; 2 * leaves.len()]);
        assert_refused(search.answer(&logits[1..], &values), "must give");
        values[2 * leaves.len() - 1] = f32::NAN;
        assert_refused(search.answer(&logits, &values), "NaN");
        search.answer(&logits, &vec![0.0; values.len()]).unwrap();
    }
    assert_eq!(search.take_analyses(), analyze(guidance(20), &[game], |_| 0.0));
}

#[test]
fn a_full_tree_stops_growing_and_the_search_goes_on() {
    let view = movers_view(&played(2, 1, Policy::Greedy, 5));
    let (mut root, mut questions) = (Root::new(view, 1, guidance(600), 1, 500), Vec::new());
    let mut largest = 0;
    while !root.step(|question| questions.push(question)) || !questions.is_empty() {
        for question in questions.drain(..) {
            let outcomes = root.leaf(question).1.outcomes(Grouping::ByTile).0;
            root.answer(question, &outcomes, &vec![0.0; outcomes.len()], &[0.0; 2]);
        }
        largest = largest.max(root.tree.edges.len());
    }
    assert!(root.tree.edges.len() <= 500 && (300..1000).contains(&largest), "{largest}");
    assert_eq!(root.analysis().visits.iter().sum::<u64>(), 600);
}
