//! The search with rollouts.

use std::time::Duration;

use crate::search::budget::Meter;
use crate::search::halving::sweep_size;
use crate::{Analysis, Budget, Error, Game, Network, Phase, Policy, Search, Workers, cores, solve};

use super::samples::{assert_refused, moments, movers_view, played};

fn search(simulations: u64) -> Search<'static> {
    let workers = Workers { threads: Some(1), ..Workers::default() };
    Search {
        network: Network::shipped(),
        budget: Budget::Simulations(simulations),
        seed: 1,
        root_noise: 0.0,
        workers,
    }
}

fn tried(analysis: &Analysis) -> usize {
    analysis.visits.iter().filter(|&&visits| visits > 0).count()
}

#[test]
fn it_spends_its_budget_on_legal_actions_and_one_leads() {
    let games = (0..3).flat_map(moments).filter(|game| game.position().phase() != Phase::Over);
    for (game, simulations) in games.step_by(4).zip([1, 2, 17, 50].into_iter().cycle()) {
        let analysis = search(simulations).analyze(&movers_view(&game)).unwrap();
        assert_eq!(analysis.actions, game.position().legal_actions());
        assert_eq!(analysis.visits.iter().sum::<u64>(), simulations);
        assert!(analysis.values.iter().all(|value| value.abs() <= 1.0001));
        assert!(tried(&analysis) as u64 <= (2 * simulations).isqrt());
        let most = analysis.visits.iter().max();
        assert_eq!(analysis.visits.iter().filter(|&visits| Some(visits) == most).count(), 1);
    }
}

#[test]
fn the_seed_and_the_noise_change_it_and_threads_do_not() {
    let (view, plain) = (movers_view(&played(2, 1, Policy::Greedy, 11)), search(200));
    let workers = Workers { threads: Some(3), ..plain.workers };
    assert_eq!(Search { workers, ..plain }.analyze(&view), plain.analyze(&view));
    assert_ne!(Search { seed: 2, ..plain }.analyze(&view), plain.analyze(&view));
    assert_ne!(Search { root_noise: 0.5, ..plain }.analyze(&view), plain.analyze(&view));
}

#[test]
fn it_beats_the_greedy_policy() {
    let lead = |seed: u64| {
        let (mut game, seat) = (played(2, seed, Policy::Greedy, 0), seed as usize % 2);
        while game.position().phase() != Phase::Over {
            let view = movers_view(&game);
            let searched = || search(40).analyze(&view).map(|analysis| analysis.best());
            let action =
                if view.player() == seat { searched() } else { Policy::Greedy.choose(&view, seed) };
            game.play(action.unwrap()).unwrap();
        }
        game.position().scores()[seat] - game.position().scores()[1 - seat]
    };
    let leads: Vec<i32> = (0..12).map(lead).collect();
    assert!(leads.iter().sum::<i32>() > 12 * 4, "{leads:?}");
}

#[test]
fn it_ends_a_game_as_the_solver_would() {
    let margin = |game: &Game| solve(game.position(), None, Workers::default()).unwrap().margin;
    let last_turn = |game: &Game| {
        let position = game.position();
        (position.phase(), position.board().len(), position.actions_left())
            == (Phase::Dismantle, 2, 2)
    };
    let games: Vec<_> = (0..20).flat_map(|seed| moments(3 * seed)).filter(last_turn).collect();
    assert!(games.len() > 5);
    for mut game in games {
        // A lead of any size is worth the same, so only the winner is compared.
        let best = margin(&game).signum();
        game.play(search(100).analyze(&movers_view(&game)).unwrap().best()).unwrap();
        assert_eq!(margin(&game).signum(), best);
    }
}

#[test]
fn a_timed_search_does_not_trust_the_pace_of_solved_samples() {
    let size = |budget, solving| {
        let mut meter = Meter::start(budget);
        // That of an endgame which the solver remembers. A simulation takes 200 times as long.
        meter.pace = Duration::from_nanos(100);
        sweep_size(&meter, 2, 10_000, solving)
    };
    let timed = Budget::Time(Duration::from_millis(5));
    assert_eq!((size(timed, true), size(timed, false)), (8, 5000));
    assert_eq!(size(Budget::Simulations(20_000), true), 10_000);
}

#[test]
fn threads_enlarge_a_budget_in_time_as_far_as_there_are_cores() {
    let timed = Meter::start(Budget::Time(Duration::from_millis(5)));
    let factor = |meter: &Meter, threads| (meter.size_on(threads) / meter.size()).round() as usize;
    assert_eq!(
        [1, 2, 100_000].map(|threads| factor(&timed, threads)),
        [1, cores().min(2), cores()]
    );
    assert_eq!(factor(&Meter::start(Budget::Simulations(250)), 2), 1);
}

#[test]
fn it_stops_when_told_and_moves_only_in_turn() {
    let game = played(2, 1, Policy::Greedy, 0);
    let workers = Workers { threads: Some(1), keep_going: &|| false };
    let endless = Search { budget: Budget::Time(Duration::from_secs(3600)), workers, ..search(1) };
    assert_eq!(endless.analyze(&game.view(0).unwrap()), Err(Error::Stopped));
    assert_refused(search(1).analyze(&game.view(1).unwrap()), "another player");
}
