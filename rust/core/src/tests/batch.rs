//! A batch, against its games played one by one.

use crate::eval::slots::make_fit;
use crate::{
    Action, Batch, Deal, Game, Grouping, Groups, NUM_ACTIONS, NUM_FEATURES, NUM_SLOTS,
    OBSERVATION_COLUMNS, OBSERVATION_ROWS, Opponents, Outcomes, Phase, Policy, Removal, Result,
    Rules, Stepped, Workers,
};

use super::samples::{assert_refused, begin, building, moments, rules};

/// Enough for several pieces of work.
const SIZE: usize = 90;

fn batch(players: usize, threads: usize) -> Batch {
    let workers = Workers { threads: Some(threads), ..Workers::default() };
    Batch::new(SIZE, players, Rules::default(), 7, workers).unwrap()
}

fn games(batch: &Batch) -> Vec<Game> {
    (0..SIZE).map(|index| batch.game(index).unwrap().clone()).collect()
}

fn chosen(batch: &Batch, policy: Policy, call: u64) -> Vec<i64> {
    let mut actions = vec![0; SIZE];
    batch.choose(policy, call, &mut actions).unwrap();
    actions
}

type Results = (Vec<f32>, Vec<i32>, Vec<bool>);

fn results(players: usize, step: impl FnOnce(Stepped) -> Result<()>) -> Result<Results> {
    let mut out = (vec![9.0; SIZE * players], vec![9; SIZE * players], vec![true; SIZE]);
    step(Stepped { rewards: &mut out.0, scores: &mut out.1, done: &mut out.2 }).map(|()| out)
}

fn results_of(games: &[Game]) -> Results {
    let positions = || games.iter().map(Game::position);
    let rewards = positions().flat_map(|one| one.rewards().into_iter().take(one.players()));
    (
        rewards.map(|reward| reward as f32).collect(),
        positions().flat_map(|one| one.scores().to_vec()).collect(),
        positions().map(|one| one.phase() == Phase::Over).collect(),
    )
}

fn assert_answers_as_its_games(batch: &Batch) {
    let blank = [[f32::NAN; OBSERVATION_COLUMNS]; OBSERVATION_ROWS];
    let (mut seen, mut masks) = (vec![blank; SIZE], vec![[9; NUM_ACTIONS]; SIZE]);
    let (mut movers, mut counts, mut by_one) = (vec![9; SIZE], vec![0; SIZE], seen.clone());
    batch.observe(None, &mut seen).unwrap();
    batch.observe(Some(&[1; SIZE]), &mut by_one).unwrap();
    batch.write_masks(&mut masks).unwrap();
    batch.current_players(&mut movers).unwrap();
    batch.count_actions(&mut counts).unwrap();
    let mut ids: Vec<_> = counts.iter().map(|&count| vec![0; count as usize]).collect();
    let mut previews: Vec<_> =
        ids.iter().map(|ids| (ids.clone(), vec![[0; 4]; ids.len()], vec![9; ids.len()])).collect();
    batch.list_actions(&mut ids.iter_mut().map(|ids| &mut ids[..]).collect::<Vec<_>>()).unwrap();
    let columns = previews
        .iter_mut()
        .map(|(ids, sizes, points)| (&mut ids[..], &mut sizes[..], &mut points[..]));
    batch.preview(&mut columns.collect::<Vec<_>>()).unwrap();

    for (index, game) in games(batch).iter().enumerate() {
        let (position, mut alone, mut mask) = (game.position(), blank, [9; NUM_ACTIONS]);
        assert_eq!(movers[index] as usize, position.current_player());
        for (player, seen) in [(position.current_player(), &seen), (1, &by_one)] {
            position.observe(player, &mut alone);
            assert_eq!(seen[index], alone);
        }
        position.write_mask(&mut mask);
        assert_eq!(masks[index], mask);
        let plain = position.preview().into_iter();
        let plain = plain
            .map(|one| (i64::from(one.action.0), one.sizes.map(i16::from), i16::from(one.points)));
        assert_eq!(previews[index], plain.collect());
        assert_eq!(ids[index], previews[index].0);
    }
}

#[test]
fn a_batch_plays_as_its_games_do_on_any_threads() {
    let [alone, shared] = [1, 3].map(|threads| {
        let (mut batch, mut ends) = (batch(3, threads), 0);
        for call in 0..90 {
            let policy = if call % 9 == 0 { Policy::Greedy } else { Policy::Random };
            let (actions, mut expected) = (chosen(&batch, policy, call), games(&batch));
            let picked: Vec<_> = (0..SIZE as u64).map(|index| index % 30 <= call).collect();
            for index in (0..SIZE).filter(|&index| picked[index]) {
                expected[index].play(Action::from_id(actions[index])).unwrap();
            }
            let out = results(3, |out| batch.step(&actions, &picked, out)).unwrap();
            assert_eq!(out, results_of(&expected));
            for ((game, expected), done) in games(&batch).iter().zip(&expected).zip(out.2) {
                assert!(if done { game.actions().is_empty() } else { game == expected });
                ends += usize::from(done);
            }
            if call % 20 == 5 {
                assert_answers_as_its_games(&batch);
            }
        }
        assert!(ends > SIZE / 2);
        games(&batch)
    });
    assert_eq!(alone, shared);
}

#[test]
fn every_row_deal_and_call_draws_differently() {
    let (mut batch, mut picked) = (batch(2, 1), [false; SIZE]);
    assert_ne!(chosen(&batch, Policy::Random, 0), chosen(&batch, Policy::Random, 1));
    let before = games(&batch);
    picked[1] = true;
    batch.reset(&picked).unwrap();
    let after = games(&batch);
    assert!(before[0] != before[1] && after[1] != before[1] && after[2..] == before[2..]);
}

#[test]
fn one_illegal_action_moves_no_game() {
    let mut batch = batch(2, 2);
    let (before, mut actions) = (games(&batch), chosen(&batch, Policy::Random, 0));
    for (id, cause) in
        [(-1, "row 77: action -1 names no move"), (4640, "row 77: R>G:B cannot open")]
    {
        actions[77] = id;
        assert_refused(results(2, |out| batch.step(&actions, &[true; SIZE], out)), cause);
    }
    assert_refused(
        results(2, |out| batch.step(&actions[1..], &[true; SIZE], out)),
        "actions needs",
    );
    assert_refused(results(2, |out| batch.step(&actions, &[], out)), "where needs");
    assert_refused(results(3, |out| batch.step(&actions, &[false; SIZE], out)), "out needs");
    assert_eq!(games(&batch), before);
}

#[test]
fn opponents_move_until_the_callers_turn_and_the_end_stays() {
    let (mut batch, seats) = (batch(3, 2), (0..SIZE as i64).map(|n| n % 3).collect::<Vec<_>>());
    let (policies, mut picked) = (&[Some(Policy::Greedy), None], vec![false; SIZE]);
    for call in 0..70 {
        let (actions, opponents) =
            (chosen(&batch, Policy::Random, call), Opponents { seats: &seats, policies, call });
        let out = results(3, |out| batch.step_against(&actions, &picked, opponents, out)).unwrap();
        assert_eq!(out, results_of(&games(&batch)));
        picked = out.2.iter().map(|done| !done).collect();
        for (index, game) in games(&batch).iter().enumerate().filter(|(index, _)| picked[*index]) {
            assert_ne!(game.position().current_player(), (seats[index] as usize + 1) % 3);
        }
    }
    assert_eq!(picked, [false; SIZE]);
    let points = |turn| {
        games(&batch)
            .iter()
            .zip(&seats)
            .map(|(game, seat)| game.position().scores()[(*seat as usize + turn) % 3])
            .sum::<i32>()
    };
    assert!(points(1) > 2 * points(0).max(points(2)));
    for (seats, policies, cause) in
        [(&[3; SIZE], &policies[..], "no player 3"), (&[0; SIZE], &[], "2 other seats")]
    {
        let opponents = Opponents { seats, policies, call: 0 };
        assert_refused(
            results(3, |out| batch.step_against(&[0; SIZE], &picked, opponents, out)),
            cause,
        );
    }
}

#[test]
fn a_batch_starts_from_games_that_suit_it_and_is_restored_from_its_progress() {
    let (mut batch, mut anew) = (batch(2, 1), batch(2, 1));
    let (late, over) = (moments(0).nth(40).unwrap(), moments(0).last().unwrap());
    batch.start_from(0, late.clone()).unwrap();
    batch.start_from(1, over).unwrap();
    anew.reset(&[true; SIZE]).unwrap();
    assert_eq!(games(&batch)[..2], [late, games(&anew).remove(1)]);
    assert_answers_as_its_games(&batch);
    for (players, removal, cause) in
        [(3, Removal::Slide, "3 players"), (2, Removal::Edge, "other rules")]
    {
        let game = Game::new(players, rules(removal), &Deal::default()).unwrap();
        assert_refused(batch.start_from(2, game), cause);
    }

    let actions = chosen(&anew, Policy::Random, 0);
    results(2, |out| anew.step(&actions, &[true; SIZE], out)).unwrap();
    for (index, (deal, actions)) in anew.progress().enumerate() {
        batch.restore(index, deal, actions).unwrap();
    }
    assert_eq!(games(&batch), games(&anew));
    assert_refused(batch.restore(SIZE, 0, &[]), "no row 90");
}

#[test]
fn slots_hold_the_groups_and_then_nothing() {
    let mut batch = batch(2, 2);
    for (index, game) in moments(0).enumerate() {
        batch.start_from(index, game).unwrap();
    }
    let (mut features, mut actions) =
        (vec![[[9.0; NUM_FEATURES]; NUM_SLOTS]; SIZE], vec![[9; NUM_SLOTS]; SIZE]);
    batch.write_slots(&mut features, &mut actions).unwrap();
    for (index, (game, found)) in
        games(&batch).iter().zip(batch.groups(Grouping::ByTile).unwrap()).enumerate()
    {
        let (outcomes, groups) = game.position().outcomes(Grouping::ByTile);
        let (mut rows, mut ids) = ([[0.0; NUM_FEATURES]; NUM_SLOTS], [-1; NUM_SLOTS]);
        rows[..outcomes.len()].copy_from_slice(&game.groups(Grouping::ByTile).features);
        ids.iter_mut().zip(&outcomes).for_each(|(id, one)| *id = one.action.0.into());
        assert_eq!((features[index], actions[index]), (rows, ids));
        assert_eq!(found, Groups { features: rows[..outcomes.len()].to_vec(), outcomes, groups });
    }
}

#[test]
fn groups_that_do_not_fit_lose_their_last_placements_and_no_card() {
    let (all, _) = begin(&building()).position().outcomes(Grouping::None);
    let mut fitted: Outcomes = all.iter().copied().collect();
    make_fit(&mut fitted, NUM_SLOTS);
    assert!(all.len() > NUM_SLOTS && all[all.len() - 1].action.card().is_some());
    assert_eq!(fitted[..], [&all[..NUM_SLOTS - 1], &all[all.len() - 1..]].concat());
}
