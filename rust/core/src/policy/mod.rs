//! Ways to choose an action.
//!
//! Begin with the trait [`Policy`] below, and then `network.rs`, a short example. A policy plays in
//! rollouts, in batches, in the search's simulations and as a bot. A new one is a file in this folder
//! and a row in [`POLICIES`].

mod exploring;
mod fast;
mod greedy;
mod mlp;
mod network;
mod random;
mod seats;

use crate::context::{Belief, Context};
use crate::error::Result;
use crate::game::View;
use crate::net::Network;
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

pub use exploring::Exploring;
pub use fast::Fast;
pub use greedy::Greedy;
pub use mlp::Mlp;
pub use random::Random;
pub(crate) use seats::{Seat, Seats};

/// The policies that can be asked for by name, in Python and on the command line too.
pub static POLICIES: &[(&str, &dyn Policy)] =
    &[("random", &Random), ("greedy", &Greedy), ("fast", &Fast::TUNED), ("net", &Network::SHIPPED)];

/// A way to choose an action. Only [`Policy::choose`] must be written.
///
/// A policy never changes, so one serves all games and threads. What it must remember of a game is its
/// [`Belief`], which the context keeps.
///
/// ```
/// use colorcore::{Action, Context, Deal, Game, Policy, Rng, Rules};
///
/// struct Lowest;
///
/// impl Policy for Lowest {
///     fn choose(&self, context: &Context, _: &mut Rng) -> Action {
///         context.legal().get(0).expect("the game is not over")
///     }
/// }
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// assert_eq!(Lowest.choose_for(&view, 1)?, Action(0));
/// # Ok::<(), colorcore::Error>(())
/// ```
pub trait Policy: Send + Sync {
    /// A legal action, from what the mover can see. The game must not be over, and the context must
    /// have the policy's [`belief`](Self::belief).
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action;

    /// The same for a mover who may read all hands, as a searcher may in a game that they made up.
    fn choose_with_open_hands(&self, context: &Context, rng: &mut Rng) -> Action {
        self.choose(context, rng)
    }

    /// Calls `each` with the actions that it weighs against each other, and a finite score for each.
    /// [`Exploring`] draws from them.
    fn score(&self, context: &Context, rng: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
        each(self.choose(context, rng), 0.0);
    }

    /// The belief that `choose` reads from [`Context::beliefs`], as it is before any action.
    fn belief(&self) -> Option<Box<dyn Belief>> {
        None
    }

    /// About how long `choose` takes.
    fn cost(&self) -> Cost {
        Cost::LOOKAHEAD
    }

    /// Whether every legal action is as likely. Rollouts then use a kernel that never calls `choose`.
    fn is_uniform(&self) -> bool {
        false
    }

    /// The action that it plays as a bot, for the view's player.
    fn choose_for(&self, view: &View, seed: u64) -> Result<Action> {
        let context = view.in_turn()?.context(self.belief().as_deref());
        Ok(self.choose(&context, &mut Rng::seeded(seed)))
    }
}

/// The action with the highest [score](Policy::score). Ties are broken at random.
fn choose_best(policy: &impl Policy, context: &Context, rng: &mut Rng) -> Action {
    let mut lots = Rng::seeded(rng.next());
    let mut best = (f32::MIN, 0, Action::default());
    policy.score(context, rng, &mut |action, score| {
        let lot = lots.next();
        let better = (score > best.0) | ((score >= best.0) & (lot >= best.1));
        best = std::hint::select_unpredictable(better, (score, lot, action), best);
    });
    best.2
}
