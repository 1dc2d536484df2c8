//! What the network expects of a game that is not over: of a stopped rollout, or of a view.

use crate::context::Context;
use crate::error::Result;
use crate::eval::{Evaluation, HandGuess, WinChances};
use crate::game::{ByCard, HandDistribution, View};
use crate::net::{NetBelief, Network, scale_to_hand};
use crate::parallel::Workers;
use crate::position::Phase;
use crate::rng::Rng;
use crate::rules::Rules;

use super::statistics::{Ending, WIN};
use super::{RolloutStart, Rollouts};

/// The hands that are tried for a view out of turn.
const GUESSES: usize = 16;
/// The games that are played for a view under rules that the curve of win chances does not know.
const PLAYOUTS: u64 = 200;

/// By player, how a game may be expected to end.
#[derive(Default)]
struct Forecast {
    /// Each final score less the highest other one.
    margins: [f32; 4],
    win_chances: [f32; 4],
}

impl Forecast {
    fn of(network: &Network, context: &Context, hands: HandGuess) -> Self {
        let position = context.position();
        let scores = network.forecast(context, hands);
        let curve = WinChances::of(position);
        let mut margins = [0.0; 4];
        for (player, margin) in margins.iter_mut().enumerate().take(position.players()) {
            *margin = curve.margin(position, scores, player);
        }
        Self { margins, win_chances: WinChances::at_a_glance(position, scores) }
    }
}

impl Ending {
    /// That of a game that was stopped after `length` actions. A rollout's hands are all known.
    pub(super) fn forecast(context: &Context, rules: &Rules, length: u32, rng: &mut Rng) -> Self {
        let network = &Network::SHIPPED;
        let Forecast { margins, win_chances } = Forecast::of(network, context, None);
        let wins = if WinChances::applies(rules) {
            win_chances.map(|chance| (chance * WIN as f32 + 0.5) as u32)
        } else {
            let mut copy = context.without_beliefs();
            copy.play(rng, |context, rng| Some(network.best(context, None, 0, rng)));
            Self::exact(copy.position(), 0).wins
        };
        Self { scores: context.position.scores, margins, wins, length, done: false }
    }
}

impl Network {
    /// For each player, the probability that they hold each card, as the view's player can tell.
    pub fn card_chances(&self, view: &View) -> Result<Vec<ByCard>> {
        let position = view.sorted_game().position();
        let mut chances = self.hands(view)?.frequencies();
        let own = &mut chances[view.player()];
        own.fill(0.0);
        position.cards(view.player()).iter().for_each(|card| own[card.index()] = 1.0);
        Ok(chances[..position.players()].to_vec())
    }

    /// For each view and player, the forecast of their final score less the highest other one.
    ///
    /// ```
    /// use colorcore::{Deal, Game, Network, Rules, Workers};
    ///
    /// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(1)?;
    /// let margins = Network::SHIPPED.margins(&[&view], Workers::default())?[0];
    /// assert!((margins[0] + margins[1]).abs() < 0.01);
    /// # Ok::<(), colorcore::Error>(())
    /// ```
    pub fn margins(&self, views: &[&View], workers: Workers) -> Result<Vec<[f32; 4]>> {
        for_each(views, workers, |view| Ok(self.forecast_view(view)?.margins))
    }

    /// For each view and player, their chance to win.
    pub fn win_chances(&self, views: &[&View], workers: Workers) -> Result<Vec<[f32; 4]>> {
        for_each(views, workers, |view| {
            if WinChances::applies(view.sorted_game().rules()) {
                return Ok(self.forecast_view(view)?.win_chances);
            }
            let start = RolloutStart::hiding(view, Some(self.hands(view)?));
            let workers = Workers { threads: Some(1), ..Workers::default() };
            let rollouts = Rollouts { policies: &[self], workers, ..Rollouts::default() };
            Ok(rollouts.statistics(&start, 0..PLAYOUTS)?.win_rates().map(|rate| rate as f32))
        })
    }

    fn belief_after(&self, view: &View) -> NetBelief {
        let mut belief = NetBelief::new(self);
        let game = view.sorted_game();
        game.history.catch_up(&mut belief, Some(view.player()), game.position.phase);
        belief
    }

    fn hands(&self, view: &View) -> Result<HandDistribution> {
        let position = view.sorted_game().position();
        let belief = self.belief_after(view);
        let row = |player| {
            let unseen = position.unseen(view.player());
            // The viewer's own hand is none of the unseen cards, and may be larger than they are.
            let held = if player == view.player() { 0 } else { position.cards(player).len() };
            scale_to_hand(belief.log_odds(position, player), unseen, held).map(f64::from)
        };
        HandDistribution::new(view, &(0..position.players()).map(row).collect::<Vec<_>>())
    }

    /// It depends on nothing but the view.
    fn forecast_view(&self, view: &View) -> Result<Forecast> {
        let mut position = *view.sorted_game().position();
        if position.phase == Phase::Over {
            let Ending { margins, wins, .. } = Ending::exact(&position, 0);
            return Ok(Forecast {
                margins,
                win_chances: wins.map(|wins| wins as f32 / WIN as f32),
            });
        }
        if view.check_turn().is_ok() {
            let hands = self.belief_after(view).guess(&position);
            return Ok(Forecast::of(self, &Context::new(&position), Some(&hands)));
        }
        // The network must know the mover's cards, so it is asked about several likely deals.
        let hands = self.hands(view)?;
        let mut rng = Rng::seeded(view.key());
        let mut mean = Forecast::default();
        for _ in 0..GUESSES {
            hands.redeal(&mut position, &mut rng);
            let one = Forecast::of(self, &Context::new(&position), None);
            for player in 0..4 {
                mean.margins[player] += one.margins[player] / GUESSES as f32;
                mean.win_chances[player] += one.win_chances[player] / GUESSES as f32;
            }
        }
        Ok(mean)
    }
}

fn for_each(
    views: &[&View],
    workers: Workers,
    ask: impl Fn(&View) -> Result<[f32; 4]> + Sync,
) -> Result<Vec<[f32; 4]>> {
    let mut answers = vec![Ok([0.0; 4]); views.len()];
    workers.share(views.iter().zip(&mut answers), |(view, answer)| *answer = ask(view))?;
    answers.into_iter().collect()
}
