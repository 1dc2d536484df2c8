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
const PLAYOUTS: usize = 200;

/// By player, how a game may be expected to end.
///
/// ```
/// use colorcore::{Deal, Game, Network, Rules, Workers};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(1)?;
/// let forecast = Network::SHIPPED.forecast_views(&[&view], Workers::default())?[0];
/// assert!((0.2..0.8).contains(&forecast.win_chances[1]));
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// Each final score less the highest other one.
    pub margins: [f32; 4],
    /// They add up to 1.
    pub win_chances: [f32; 4],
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
    pub(super) fn forecast(
        network: &Network,
        context: &Context,
        rules: &Rules,
        length: u32,
        rng: &mut Rng,
    ) -> Self {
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

    /// The forecast from each view, which depends on nothing else.
    pub fn forecast_views(&self, views: &[&View], workers: Workers) -> Result<Vec<Forecast>> {
        let mut found = vec![Ok(Forecast::default()); views.len()];
        workers.share(views.iter().zip(&mut found), |(view, found)| {
            *found = self.forecast_view(view);
        })?;
        found.into_iter().collect()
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
            let held = position.cards(player).len();
            scale_to_hand(belief.log_odds(position, player), unseen, held).map(f64::from)
        };
        HandDistribution::new(view, &(0..position.players()).map(row).collect::<Vec<_>>())
    }

    fn forecast_view(&self, view: &View) -> Result<Forecast> {
        let game = view.sorted_game();
        let position = game.position();
        if position.phase == Phase::Over {
            let Ending { margins, wins, .. } = Ending::exact(position, 0);
            return Ok(Forecast {
                margins,
                win_chances: wins.map(|wins| wins as f32 / WIN as f32),
            });
        }
        let has_curve = WinChances::applies(game.rules());
        if has_curve && view.check_turn().is_ok() {
            let hands = self.belief_after(view).guess(position);
            return Ok(Forecast::of(self, &Context::new(position), Some(&hands)));
        }
        // The network must know the mover's cards, so it is asked about several likely deals.
        let start = RolloutStart::hiding(view, Some(self.hands(view)?));
        let games = if has_curve { GUESSES } else { PLAYOUTS };
        let workers = Workers { threads: Some(1), ..Workers::default() };
        let rollouts =
            Rollouts { max_actions: Some(0), network: self, workers, ..Rollouts::default() };
        let record = rollouts.record(&[start], games, false)?;
        let mut forecast = Forecast::default();
        for (player, &chance) in record.win_rates.iter().enumerate() {
            let margins = record.margins[player..].iter().step_by(position.players());
            forecast.margins[player] = margins.sum::<f32>() / games as f32;
            forecast.win_chances[player] = chance as f32;
        }
        Ok(forecast)
    }
}
