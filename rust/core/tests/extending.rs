//! A new policy and a new evaluation need nothing but their trait, and then work everywhere.

use colorcore::{
    Action, Batch, Belief, Budget, Context, Deal, Evaluation, Game, Grouping, HandGuess, Network,
    Opponents, Outcome, Phase, Policy, Rng, RolloutStart, Rollouts, Rules, Search, Stepped,
    Workers,
};

/// The most points that each player has scored with one card.
#[derive(Clone, Default)]
struct BestCards([u8; 4]);

impl Belief for BestCards {
    fn observe(&mut self, context: &Context, action: Action) {
        let best = &mut self.0[context.position().current_player()];
        *best = context.outcome(action).points.max(*best);
    }
}

/// Plays a card that scores more than any of the opponent's has, and otherwise grows the regions.
struct Outbid;

impl Policy for Outbid {
    fn choose(&self, context: &Context, _: &mut Rng) -> Action {
        let opponent = 1 - context.position().current_player();
        let bar = context.beliefs::<BestCards>().next().unwrap().0[opponent];
        let merit =
            |one: &Outcome| (one.points > bar, one.points == 0, one.sizes.iter().sum::<u8>());
        context.outcomes(Grouping::ByTile).0.into_iter().max_by_key(merit).unwrap().action
    }

    fn belief(&self) -> Option<Box<dyn Belief>> {
        Some(Box::new(BestCards::default()))
    }
}

/// The scores so far, times a factor.
struct Scores(f32);

impl Evaluation for Scores {
    fn forecast(&self, context: &Context, _: HandGuess) -> [f32; 4] {
        let scores = context.position().scores();
        std::array::from_fn(|player| scores.get(player).map_or(0.0, |&score| self.0 * score as f32))
    }
}

fn deal(seed: u64) -> Game {
    Game::new(2, Rules::default(), &Deal::seeded(seed)).unwrap()
}

fn as_bot(game: &Game) -> Action {
    Outbid.choose_for(&game.view(game.position().current_player()).unwrap(), 0).unwrap()
}

#[test]
fn a_policy_with_a_belief_plays_the_same_in_a_batch_and_as_a_bot() {
    let workers = Workers::default();
    let mut game = deal(1);
    let mut batch = Batch::new(1, |_| Ok(game.clone()), workers).unwrap();
    let rng = &Rng::seeded(0);
    while game.position().phase() != Phase::Over {
        let mut actions = [0];
        batch.choose(&[&Outbid], rng, &[true], &mut actions, workers).unwrap();
        let out = Stepped { rewards: &mut [0.0; 2], scores: &mut [0; 2], done: &mut [false] };
        let opponents = Opponents { seats: &[0], policies: &[Some(&Outbid)], rng };
        batch.step(&actions, &[true], Some(opponents), out, workers).unwrap();
        while game.actions().len() < batch.game(0).unwrap().actions().len() {
            game.play(as_bot(&game)).unwrap();
        }
        assert_eq!(batch.game(0).unwrap(), game);
    }
    assert!(game.position().scores().iter().all(|&score| score > 0));
}

#[test]
fn it_plays_in_rollouts() {
    let start = RolloutStart::deals(2, &Rules::default()).unwrap();
    let mean = |rollouts: Rollouts| rollouts.statistics(&start, 0..40).unwrap().mean_scores()[0];
    assert!(
        mean(Rollouts { policies: &[&Outbid], ..Rollouts::default() })
            > 1.5 * mean(Rollouts::default())
    );
}

#[test]
fn a_search_follows_its_evaluation_and_plays_on_by_its_policy() {
    let network = Network::SHIPPED;
    let score = |factor| {
        let mut game = deal(2);
        let search = Search {
            evaluation: &Scores(factor),
            policy: &Outbid,
            ..Search::new(&network, Budget::Simulations(4))
        };
        while game.position().phase() != Phase::Over {
            let view = game.view(0).unwrap();
            game.play(search.analyze(&view).map_or_else(|_| as_bot(&game), |found| found.best()))
                .unwrap();
        }
        game.position().scores()[0]
    };
    assert!(score(1.0) > score(-1.0) + 10);
}
