use super::*;
use crate::testing::*;

/// Early and late, in turn and out of it, and one that was laid out by hand.
fn starts(players: usize) -> Vec<RolloutStart> {
    let [early, late] = [9, 44].map(|actions| played(players, 3, &Greedy, actions));
    let deals = RolloutStart::deals(players, &Rules::default()).unwrap();
    vec![(&movers_view(&early)).into(), (&late.view(1).unwrap()).into(), late.into(), deals]
}

fn kept(record: &Record) -> Vec<Game> {
    let batch = record.games.as_ref().unwrap();
    (0..record.done.len()).map(|index| batch.game(index).unwrap()).collect()
}

#[test]
fn neither_threads_nor_keeping_change_a_game() {
    let starts = starts(3);
    for (policy, games) in [(&Random as &dyn Policy, 100), (&Greedy, 3)] {
        let [alone, shared] = [(1, false), (3, true)].map(|(threads, keep)| {
            let rollouts =
                Rollouts { policies: &[policy], workers: on(threads), ..Rollouts::default() };
            let record = rollouts.record(&starts, games, keep).unwrap();
            let first = rollouts.statistics(&starts[0], 0..games as u64).unwrap();
            assert_eq!(first.win_rates()[..3], record.win_rates[..3]);
            record
        });
        assert_eq!((&alone.scores, &alone.margins), (&shared.scores, &shared.margins));
        assert_eq!((&alone.lengths, &alone.win_rates), (&shared.lengths, &shared.win_rates));
        for (index, game) in kept(&shared).iter().enumerate() {
            assert_eq!(game.position().phase(), Phase::Over);
            assert_eq!(game.position().scores(), &alone.scores[3 * index..][..3]);
            assert_eq!(game.position().margin(2), alone.margins[3 * index + 2] as i32);
        }
    }
}

#[test]
fn a_game_in_a_jam_is_kept_too() {
    let record =
        Rollouts::default().record(&[begin(&dismantling(JAMS[0])).into()], 50, true).unwrap();
    assert!(kept(&record).iter().all(|game| game.position().phase() == Phase::Over));
}

#[test]
fn a_stopped_game_is_the_beginning_of_the_whole_one() {
    let starts = starts(2);
    for policy in [&Random as &dyn Policy, &Greedy] {
        let [whole, stopped] = [None, Some(7)].map(|max_actions| {
            let rollouts = Rollouts { policies: &[policy], max_actions, ..Rollouts::default() };
            rollouts.record(&starts, 2, true).unwrap()
        });
        assert_eq!((&stopped.lengths, &stopped.done), (&vec![7; 8], &vec![false; 8]));
        for (mut whole, stopped) in kept(&whole).into_iter().zip(kept(&stopped)) {
            while whole.actions().len() > stopped.actions().len() {
                whole.undo();
            }
            assert_eq!(whole, stopped);
        }
    }
}

/// Plays on as bots would, each from nothing but its view, with the luck of a rollout.
fn as_bots(mut game: Game, policies: &[&dyn Policy], mut rng: Rng) -> Game {
    while game.position().phase() != Phase::Over {
        let policy = policies[game.position().current_player() % policies.len()];
        let context = movers_view(&game).sorted_game().context(policy.belief().as_deref());
        game.play(policy.choose(&context, &mut rng)).unwrap();
    }
    game
}

#[test]
fn every_policy_plays_in_a_rollout_as_it_does_as_a_bot() {
    for &(name, policy) in POLICIES.iter().filter(|(_, policy)| !policy.is_uniform()) {
        for (players, policies) in [(2, &[policy][..]), (3, &[&Greedy, policy, &Random])] {
            let starts = &starts(players)[..3];
            let record =
                Rollouts { policies, ..Rollouts::default() }.record(starts, 1, true).unwrap();
            for (index, game) in kept(&record).into_iter().enumerate() {
                let rng = Rng::new(0, Stream::Rollout).fork(index as u64);
                assert_eq!(as_bots(starts[index].game_of(&rng), policies, rng), game, "{name}");
            }
        }
    }
}

#[test]
fn every_action_meets_the_same_hands_and_draws_and_is_shown_to_the_policy() {
    let game = played(2, 3, &Greedy, 23);
    let start = RolloutStart::from(&movers_view(&game));
    let legal = game.position().legal_actions();
    let actions = [legal[0], legal[legal.len() - 1], legal[0]];
    for &(name, policy) in POLICIES.iter().filter(|(_, policy)| !policy.is_uniform()) {
        let rollouts = Rollouts { policies: &[policy], ..Rollouts::default() };
        let found = rollouts.evaluate(&start, &actions, 2).unwrap();
        let margin = |action, number| {
            let rng = Rng::new(0, Stream::Evaluate).fork(number);
            let mut sample = start.game_of(&rng);
            sample.play(action).unwrap();
            as_bots(sample, &[policy], rng).position().margin(game.position().current_player())
        };
        let margins = actions.map(|action| [margin(action, 0), margin(action, 1)]);
        let best = margins.iter().rev().max_by_key(|pair| pair[0] + pair[1]).unwrap();
        for (one, [x, y]) in found.iter().zip(margins) {
            assert!((one.margin - f64::from(x + y) / 2.0).abs() < 1e-9, "{name}");
            let error = f64::from((best[0] - x) - (best[1] - y)).abs() / 2.0;
            assert!((one.gap_error - error).abs() < 1e-9, "{name}");
        }
    }
}

#[test]
fn a_sample_fits_its_start() {
    for (index, game) in
        (0..).zip((0..3).flat_map(whole_game).step_by(9).chain([begin(&building())]))
    {
        let view = game.view(1).unwrap();
        let beliefs = Network::SHIPPED.card_chances(&view).unwrap();
        let of_game = RolloutStart::from(&game).sample(1, index);
        assert_eq!(of_game.position(), game.position());
        for sample in [RolloutStart::believing(&view, &beliefs).unwrap().sample(1, index), of_game]
        {
            assert_eq!(sample.view(1).unwrap(), view);
            let replayed = sample.history.replay(|_, _| true).0;
            assert_eq!(&replayed, sample.position());
        }
    }
}

#[test]
fn what_cannot_be_played_is_refused() {
    let game = begin(&building());
    let three = Rollouts { policies: &[&Random, &Random, &Random], ..Rollouts::default() };
    assert_refused(three.statistics(&(&game).into(), 0..1), "2 seats, but 3 policies");
    let mixed = [(&game).into(), RolloutStart::deals(3, &Rules::default()).unwrap()];
    assert_refused(Rollouts::default().record(&mixed, 1, false), "position 1 has 3 players");
    let out_of_turn = RolloutStart::from(&game.view(1).unwrap());
    let action = game.position().legal_actions()[0];
    assert_refused(Rollouts::default().evaluate(&out_of_turn, &[action], 1), "another player");
    assert_refused(Rollouts::default().evaluate(&mixed[1], &[action], 1), "fresh deal");
}
