//! A batch and its environment, against their games played one by one.

use super::*;
use crate::testing::*;

/// Enough for several chunks of work.
const SIZE: usize = 90;

fn deal(players: usize) -> VectorEnv {
    VectorEnv::new(SIZE, players, Rules::default(), 7, on(1)).unwrap()
}

fn games(env: &VectorEnv) -> Vec<Game> {
    (0..SIZE).map(|index| env.batch.game(index).unwrap()).collect()
}

fn chosen(env: &mut VectorEnv, policy: &dyn Policy, call: u64) -> Vec<i64> {
    let mut actions = vec![0; SIZE];
    env.batch.choose(&[policy], &env.policy_rng(call), &[true; SIZE], &mut actions, on(2)).unwrap();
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

fn assert_answers_as_its_games(env: &VectorEnv) {
    let initial = [[f32::NAN; OBSERVATION_COLUMNS]; OBSERVATION_ROWS];
    let mut seen = vec![initial; SIZE];
    let mut masks = vec![[9; NUM_ACTIONS]; SIZE];
    let mut movers = vec![9; SIZE];
    let mut counts = vec![0; SIZE];
    let mut by_one = seen.clone();
    env.batch.observe(None, &mut seen, on(3)).unwrap();
    env.batch.observe(Some(&[1; SIZE]), &mut by_one, on(3)).unwrap();
    env.batch.write_masks(&mut masks, on(3)).unwrap();
    env.batch.current_players(&mut movers, on(3)).unwrap();
    env.batch.count_actions(&mut counts, on(3)).unwrap();
    let mut ids: Vec<_> = counts.iter().map(|&count| vec![0; count as usize]).collect();
    let mut columns_of: Vec<_> =
        ids.iter().map(|ids| (ids.clone(), vec![[0; 4]; ids.len()], vec![9; ids.len()])).collect();
    env.batch
        .list_actions(&mut ids.iter_mut().map(|ids| &mut ids[..]).collect::<Vec<_>>(), on(3))
        .unwrap();
    let columns =
        columns_of.iter_mut().map(|(ids, sizes, points)| Preview { actions: ids, sizes, points });
    env.batch.preview(&mut columns.collect::<Vec<_>>(), on(3)).unwrap();

    for (index, game) in games(env).iter().enumerate() {
        let position = game.position();
        let mut alone = initial;
        let mut mask = [9; NUM_ACTIONS];
        assert_eq!(movers[index] as usize, position.current_player());
        for (player, seen) in [(position.current_player(), &seen), (1, &by_one)] {
            observe(position, player, &mut alone);
            assert_eq!(seen[index], alone);
        }
        position.legal().write_mask(&mut mask);
        assert_eq!(masks[index], mask);
        let plain = previews(position).into_iter();
        let plain = plain
            .map(|one| (i64::from(one.action.0), one.sizes.map(i16::from), i16::from(one.points)));
        assert_eq!(columns_of[index], plain.collect());
        assert_eq!(ids[index], columns_of[index].0);
    }
}

#[test]
fn a_batch_plays_as_its_games_do_on_any_threads() {
    let [alone, shared] = [1, 3].map(|threads| {
        let mut env = deal(3);
        let mut ends = 0;
        for call in 0..90 {
            let policy: &dyn Policy = if call % 9 == 0 { &Greedy } else { &Random };
            let actions = chosen(&mut env, policy, call);
            let mut expected = games(&env);
            let picked: Vec<_> = (0..SIZE as u64).map(|index| index % 30 <= call).collect();
            for index in (0..SIZE).filter(|&index| picked[index]) {
                expected[index].play(Action::from_id(actions[index])).unwrap();
            }
            let out = results(3, |out| env.step(&actions, &picked, out, on(threads))).unwrap();
            assert_eq!(out, results_of(&expected));
            for ((game, expected), done) in games(&env).iter().zip(&expected).zip(out.2) {
                assert!(if done { game.actions().is_empty() } else { game == expected });
                ends += usize::from(done);
            }
            if call % 20 == 5 {
                assert_answers_as_its_games(&env);
            }
        }
        assert!(ends > SIZE / 2);
        games(&env)
    });
    assert_eq!(alone, shared);
}

#[test]
fn every_row_deal_and_call_draws_differently() {
    let mut env = deal(2);
    let mut picked = [false; SIZE];
    assert_ne!(chosen(&mut env, &Random, 0), chosen(&mut env, &Random, 1));
    let before = games(&env);
    picked[1] = true;
    env.reset(&picked, on(2)).unwrap();
    let after = games(&env);
    assert!(before[0] != before[1] && after[1] != before[1] && after[2..] == before[2..]);
}

#[test]
fn one_illegal_action_moves_no_game() {
    let mut env = deal(2);
    let before = games(&env);
    let mut actions = chosen(&mut env, &Random, 0);
    for (id, cause) in
        [(-1, "row 77: action -1 names no move"), (4640, "row 77: R>G:B cannot open")]
    {
        actions[77] = id;
        assert_refused(results(2, |out| env.step(&actions, &[true; SIZE], out, on(2))), cause);
    }
    assert_refused(
        results(2, |out| env.step(&actions[1..], &[true; SIZE], out, on(2))),
        "actions needs",
    );
    assert_refused(results(2, |out| env.step(&actions, &[], out, on(2))), "picked needs");
    assert_refused(
        results(3, |out| env.step(&actions, &[false; SIZE], out, on(2))),
        "need 2 entries",
    );
    assert_eq!(games(&env), before);
}

#[test]
fn opponents_move_until_the_callers_turn_and_the_end_stays() {
    let mut env = deal(3);
    let seats = (0..SIZE as i64).map(|n| n % 3).collect::<Vec<_>>();
    let policies = &[Some(&Greedy as &dyn Policy), None];
    let mut picked = vec![false; SIZE];
    for call in 0..70 {
        let actions = chosen(&mut env, &Random, call);
        let opponents = Opponents { seats: &seats, policies, rng: &rng(call) };
        let out = results(3, |out| env.batch.step(&actions, &picked, Some(opponents), out, on(2)))
            .unwrap();
        assert_eq!(out, results_of(&games(&env)));
        picked = out.2.iter().map(|done| !done).collect();
        for (index, game) in games(&env).iter().enumerate().filter(|(index, _)| picked[*index]) {
            assert_ne!(game.position().current_player(), (seats[index] as usize + 1) % 3);
        }
    }
    assert_eq!(picked, [false; SIZE]);
    let points = |turn| {
        games(&env)
            .iter()
            .zip(&seats)
            .map(|(game, seat)| game.position().scores()[(*seat as usize + turn) % 3])
            .sum::<i32>()
    };
    assert!(points(1) > 2 * points(0).max(points(2)));
    for (seats, policies, cause) in
        [(&[3; SIZE], &policies[..], "no player 3"), (&[0; SIZE], &[], "2 other seats")]
    {
        let opponents = Opponents { seats, policies, rng: &rng(0) };
        assert_refused(
            results(3, |out| env.batch.step(&[0; SIZE], &picked, Some(opponents), out, on(2))),
            cause,
        );
    }
}

#[test]
fn a_batch_starts_from_games_that_suit_it_and_is_restored_from_its_progress() {
    let mut env = deal(2);
    let mut anew = deal(2);
    let late = whole_game(0).nth(40).unwrap();
    let over = whole_game(0).last().unwrap();
    env.start_from(0, late.clone()).unwrap();
    env.start_from(1, over).unwrap();
    anew.reset(&[true; SIZE], on(2)).unwrap();
    assert_eq!(games(&env)[..2], [late, games(&anew).remove(1)]);
    assert_answers_as_its_games(&env);
    for (players, removal, cause) in
        [(3, Removal::Slide, "3 players"), (2, Removal::Edge, "other rules")]
    {
        let game = Game::new(players, rules(removal), &Deal::default()).unwrap();
        assert_refused(env.start_from(2, game), cause);
    }

    let actions = chosen(&mut anew, &Random, 0);
    results(2, |out| anew.step(&actions, &[true; SIZE], out, on(2))).unwrap();
    for (index, (deal, actions)) in anew.progress().enumerate() {
        env.restore(index, deal, actions.unwrap()).unwrap();
    }
    assert_eq!(games(&env), games(&anew));
    assert_refused(env.restore(SIZE, 0, &[]), "no row 90");
}

#[test]
fn padded_groups_are_the_groups_and_then_nothing() {
    let mut env = deal(2);
    for (index, game) in whole_game(0).enumerate() {
        env.start_from(index, game).unwrap();
    }
    // The second round reads the beliefs that a step has kept up.
    for call in 0..4 {
        let mut features = vec![[[9.0; NUM_FEATURES]; PADDED_GROUPS]; SIZE];
        let mut actions = vec![[9; PADDED_GROUPS]; SIZE];
        let out = features
            .iter_mut()
            .zip(&mut actions)
            .map(|(features, actions)| PaddedGroups { features, actions });
        env.batch.padded_groups(&mut out.collect::<Vec<_>>(), on(2)).unwrap();
        let found = env.batch.groups(Grouping::ByTile, true, &[true; SIZE], on(2)).unwrap();
        for (index, game) in games(&env).iter().enumerate() {
            let alone = GroupFeatures::of(game, Grouping::ByTile);
            let mut rows = [[0.0; NUM_FEATURES]; PADDED_GROUPS];
            let mut ids = [-1; PADDED_GROUPS];
            rows[..alone.outcomes.len()].copy_from_slice(&alone.features);
            ids.iter_mut().zip(&alone.outcomes).for_each(|(id, one)| *id = one.action.0.into());
            assert_eq!((features[index], actions[index]), (rows, ids));
            assert_eq!(found[index], alone);
        }
        let actions = chosen(&mut env, &Greedy, call);
        results(2, |out| env.step(&actions, &[true; SIZE], out, on(2))).unwrap();
    }
}

#[test]
fn a_step_that_is_stopped_moves_no_game() {
    /// Long enough that the call asks whether to go on.
    struct Slow;

    impl Policy for Slow {
        fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
            std::thread::sleep(std::time::Duration::from_millis(2));
            Greedy.choose(context, rng)
        }
    }

    for threads in [1, 2] {
        let mut env = deal(2);
        let actions = chosen(&mut env, &Random, 0);
        results(2, |out| env.step(&actions, &[true; SIZE], out, on(1))).unwrap();
        let before = games(&env);
        let actions = chosen(&mut env, &Random, 1);
        let opponents = Opponents { seats: &[0; SIZE], policies: &[Some(&Slow)], rng: &rng(1) };
        let workers = Workers { threads: Some(threads), keep_going: &|| false };
        let stopped = results(2, |out| {
            env.batch.step(&actions, &[true; SIZE], Some(opponents), out, workers)
        });
        assert_eq!((stopped, games(&env)), (Err(Error::Stopped), before));
        assert_answers_as_its_games(&env);
    }
}
