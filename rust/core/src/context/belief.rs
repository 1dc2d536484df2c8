//! What a policy remembers of a game, beyond the position.

use std::any::Any;

use dyn_clone::DynClone;

use crate::position::Action;

use super::Context;

/// State for one game that is revised after each action, such as a guess of the hands.
///
/// A [`Policy`](crate::Policy) names the belief that it reads, and the context keeps it up. When a
/// belief serves one player only, that player's own actions are not shown to it.
///
/// ```
/// use colorcore::{Action, Belief, Context, Deal, Game, Rng, Rules};
///
/// #[derive(Clone)]
/// struct ActionsSeen(usize);
///
/// impl Belief for ActionsSeen {
///     fn observe(&mut self, _: &Context, _: Action) {
///         self.0 += 1;
///     }
/// }
///
/// let mut context = Context::new(Game::new(2, Rules::default(), &Deal::seeded(7))?.position());
/// context.add_belief(Box::new(ActionsSeen(0)));
/// let actions = context.play(&mut Rng::seeded(1), |context, _| context.legal().get(0));
/// assert_eq!(context.beliefs::<ActionsSeen>().next().unwrap().0, actions as usize);
/// # Ok::<(), colorcore::Error>(())
/// ```
pub trait Belief: Any + DynClone + Send + Sync {
    /// Notes an action before it is played in `context`.
    fn observe(&mut self, context: &Context, action: Action);

    /// Whether the first phase still counts in the second. If not, catching up can skip it.
    fn spans_phases(&self) -> bool {
        true
    }

    /// Tells apart beliefs of one type that must not be shared, such as those of two networks.
    fn source(&self) -> usize {
        0
    }
}

dyn_clone::clone_trait_object!(Belief);

/// A belief in a context.
#[derive(Clone)]
pub(crate) struct TrackedBelief {
    pub belief: Box<dyn Belief>,
    /// The one player whom it serves, and whose own actions it can therefore skip.
    pub skipped: Option<usize>,
}

impl TrackedBelief {
    pub fn observe(&mut self, context: &Context, action: Action) {
        if self.skipped != Some(context.position.current_player()) {
            self.belief.observe(context, action);
        }
    }
}
