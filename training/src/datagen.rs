//! Self-play: a game of the network against itself, written down action by action.

use colorcore::datagen::{
    BeliefNet, ColorOrder, NetBelief, ValueEncoder, ValueInputs, scale_to_hand,
};
use colorcore::{
    Action, Budget, Card, CardProbabilities, Cards, Context, Deal, Evaluation, Game, Grouping,
    Network, Outcome, Phase, Removal, Rng, Rules, Search,
};

/// How many placements the players rate beyond one of each group.
const LOOKS: usize = 10;
/// A search compares so many actions, in so many determinizations.
const COMPARED: usize = 8;
const DETERMINIZATIONS: u64 = 2;

/// Each game takes one entry of each, so the usual settings come up most.
const PLAYERS: [usize; 6] = [2, 2, 2, 2, 3, 4];
const REMOVALS: [Removal; 3] = [Removal::Slide, Removal::Slide, Removal::Edge];

/// A game's players and rules.
pub fn settings(rng: &mut fastrand::Rng) -> colorcore::Result<(usize, Rules)> {
    let players = PLAYERS[rng.usize(..PLAYERS.len())];
    Ok((players, Rules::new(REMOVALS[rng.usize(..REMOVALS.len())], None)?))
}

/// What the belief net is shown of an action, and the answer. Cards are in the order of its outputs.
#[derive(Clone)]
pub struct BeliefSample {
    pub inputs: [i16; BeliefNet::WIDTHS[0]],
    /// For each card that the next player has not seen: its probability before the action, and whether
    /// the mover holds it.
    pub cards: [Option<(f32, bool)>; Card::COUNT],
}

/// An action that the search has rated.
pub struct Searched {
    /// With the mover's guess of the hands.
    pub value_inputs: ValueInputs,
    /// Each player's points after it.
    pub scores: [i32; 4],
    /// By how much the search expects each final score to be above the mean.
    pub forecast: [f32; 4],
}

/// One action of a game.
pub struct Sample {
    pub mover: usize,
    /// Whether it was picked at random.
    pub explored: bool,
    /// Each player's points after it.
    pub scores: [i32; 4],
    /// By how much the value net expects each final score to be above the mean, with open hands.
    pub forecast: [f32; 4],
    /// With the mover's guess of the hands, and with open ones.
    pub value_inputs: [ValueInputs; 2],
    /// Unless the mover has no card left.
    pub belief: Option<BeliefSample>,
    /// The mover's best actions, if the position was searched.
    pub searched: Vec<Searched>,
}

/// The settings of one game.
#[derive(Clone, Copy)]
pub struct SelfPlay {
    pub players: usize,
    pub rules: Rules,
    /// Decides the deal and every choice.
    pub seed: u64,
    /// The part of the actions that are picked at random, so that bad ones are met too.
    pub epsilon: f32,
    /// Whether the players mind only the sizes that a placement makes, and not its shape.
    pub sizes_only: bool,
    /// The part of the positions that are searched. It changes no action.
    pub searched: f32,
}

impl SelfPlay {
    pub fn play(&self, network: &Network) -> colorcore::Result<Vec<Sample>> {
        let mut context =
            Game::new(self.players, self.rules, &Deal::seeded(self.seed))?.context(None);
        let mut belief = NetBelief::new(network);
        let mut samples = Vec::new();
        context.play(&mut Rng::seeded(self.seed), |context, rng| {
            let explored = rng.unit() < self.epsilon;
            let hands = belief.guess(context.position());
            let action = if explored {
                explore(context, rng)
            } else {
                self.choose(network, context, &hands, rng)
            };
            let outcome = context.outcome(action);
            let mut search_rng = rng.fork(samples.len() as u64);
            let searched = (search_rng.unit() < self.searched)
                .then(|| search(network, context, &belief, search_rng.below(u32::MAX).into()));
            samples.push(Sample {
                mover: context.position().current_player(),
                explored,
                scores: scores_after(context, outcome),
                searched: searched.unwrap_or_default(),
                forecast: network.forecast_after(context, None, action),
                value_inputs: [Some(&hands), None]
                    .map(|hands| ValueEncoder::new(context, hands).encode(outcome)),
                belief: revise(&mut belief, context, action),
            });
            Some(action)
        });
        Ok(samples)
    }

    fn choose(
        &self,
        network: &Network,
        context: &Context,
        hands: &CardProbabilities,
        rng: &mut Rng,
    ) -> Action {
        if !self.sizes_only {
            return network.best(context, Some(hands), LOOKS, rng);
        }
        let best = network.best(context, Some(hands), 0, rng);
        let actions = context.position().legal_actions();
        let (_, groups) = context.outcomes(Grouping::ByTile);
        let wanted = groups[actions.partition_point(|&other| other < best)];
        let alike: Vec<_> = (0..actions.len()).filter(|&index| groups[index] == wanted).collect();
        actions[alike[rng.below(alike.len() as u32) as usize]]
    }
}

fn scores_after(context: &Context, outcome: Outcome) -> [i32; 4] {
    let position = context.position();
    let mut scores = [0; 4];
    scores[..position.players()].copy_from_slice(position.scores());
    scores[position.current_player()] += i32::from(outcome.points);
    scores
}

fn search(network: &Network, context: &Context, belief: &NetBelief, seed: u64) -> Vec<Searched> {
    // The net is not asked about the last tile.
    if context.position().phase() == Phase::Dismantle && context.position().board().len() == 1 {
        return Vec::new();
    }
    let search = Search { seed, ..Search::new(network, Budget::Simulations(1)) };
    let compared = search.compare(context, belief, COMPARED, DETERMINIZATIONS);
    let encoder = ValueEncoder::new(context, Some(&belief.guess(context.position())));
    let describe = |(action, forecast)| {
        let outcome = context.outcome(action);
        let scores = scores_after(context, outcome);
        Searched { value_inputs: encoder.encode(outcome), scores, forecast }
    };
    compared.into_iter().map(describe).collect()
}

/// Each group is as likely, or cards would hardly ever be tried.
fn explore(context: &Context, rng: &mut Rng) -> Action {
    let (outcomes, _) = context.outcomes(Grouping::ByTile);
    outcomes[rng.below(outcomes.len() as u32) as usize].action
}

/// Shows the belief an action, and returns what the belief net can learn from it.
fn revise(belief: &mut NetBelief, context: &Context, action: Action) -> Option<BeliefSample> {
    let position = context.position();
    let mover = position.current_player();
    let left = |cards: Cards| action.card().map_or(cards, |card| cards - card);
    let hand = left(position.cards(mover));
    let unseen = left(position.unseen((mover + 1) % position.players()));
    let chances = scale_to_hand(belief.log_odds(position, mover), unseen, hand.len());
    let mut cards = [None; Card::COUNT];
    for card in unseen.iter() {
        cards[card.index()] = Some((chances[card.index()], hand.contains(card)));
    }
    let cards = ColorOrder::of(context.sizes()).arrange(cards);
    let inputs = belief.revise(context, action);
    (!hand.is_empty()).then_some(BeliefSample { inputs, cards })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(players: usize, removal: Removal, epsilon: f32, sizes_only: bool) -> Vec<Sample> {
        let rules = Rules::new(removal, None).unwrap();
        SelfPlay { players, rules, seed: 1, epsilon, sizes_only, searched: 0.0 }
            .play(&Network::SHIPPED)
            .unwrap()
    }

    #[test]
    fn a_sample_holds_the_hand_that_is_left_after_its_action() {
        for sizes_only in [false, true] {
            let samples = play(2, Removal::Slide, 0.0, sizes_only);
            let first = samples[0].belief.clone().unwrap().cards;
            assert_eq!(first.iter().flatten().count(), 19);
            assert_eq!(first.iter().flatten().filter(|&&(_, held)| held).count(), 5);
            for sample in samples.iter().filter_map(|sample| sample.belief.as_ref()) {
                let misses =
                    sample.cards.iter().flatten().map(|&(chance, held)| chance - f32::from(held));
                assert!(misses.sum::<f32>().abs() < 0.2);
            }
        }
    }

    #[test]
    fn a_game_ends_with_an_exact_forecast() {
        for (players, removal) in [(2, Removal::Slide), (3, Removal::Edge), (4, Removal::Slide)] {
            let last = play(players, removal, 0.1, false).pop().unwrap();
            let mean = last.scores.iter().sum::<i32>() as f32 / players as f32;
            for player in 0..players {
                assert!((last.forecast[player] - (last.scores[player] as f32 - mean)).abs() < 1e-3);
            }
        }
    }
}
