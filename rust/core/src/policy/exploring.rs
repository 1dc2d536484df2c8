//! Another policy, made to try actions that it does not think best.

use std::ops::Deref;

use crate::context::{Belief, Context};
use crate::error::{Result, ensure};
use crate::parallel::Cost;
use crate::position::Action;
use crate::rng::Rng;

use super::{Policy, Random};

/// Plays a uniform action with the chance `epsilon`, and otherwise draws from a softmax of the inner
/// policy's [scores](Policy::score). At a temperature of 0 that is the inner policy's own choice.
///
/// ```
/// use colorcore::{Deal, Exploring, Game, Greedy, Policy, Rules};
///
/// let policy = Exploring::new(&Greedy, 0.05, 1.0)?;
/// let mut game = Game::new(2, Rules::default(), &Deal::seeded(7))?;
/// game.play(policy.choose_for(&game.view(0)?, 1)?)?;
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone)]
pub struct Exploring<P> {
    inner: P,
    epsilon: f64,
    temperature: f64,
}

impl<P> Exploring<P> {
    /// `inner` points to a policy. `epsilon` is from 0 to 1, and `temperature` is in the unit of the scores.
    pub fn new(inner: P, epsilon: f64, temperature: f64) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&epsilon), "epsilon must be from 0 to 1, not {epsilon}");
        let valid = temperature.is_finite() && temperature >= 0.0;
        ensure!(valid, "temperature must be finite and at least 0, not {temperature}");
        Ok(Self { inner, epsilon, temperature })
    }
}

impl<P: Deref<Target: Policy> + Send + Sync> Policy for Exploring<P> {
    fn choose(&self, context: &Context, rng: &mut Rng) -> Action {
        if self.epsilon > 0.0 && f64::from(rng.unit()) <= self.epsilon {
            return Random.choose(context, rng);
        }
        if self.temperature == 0.0 {
            return self.inner.choose(context, rng);
        }
        let mut scored = Vec::new();
        self.inner
            .score(context, rng, &mut |action, score| scored.push((action, f64::from(score))));
        let best = scored.iter().fold(f64::MIN, |best, one| one.1.max(best));
        let mut sum = 0.0;
        for (_, score) in &mut scored {
            sum += libm::exp((*score - best) / self.temperature);
            *score = sum;
        }
        let drawn = sum * f64::from(rng.unit());
        scored[scored.partition_point(|&(_, sum)| sum < drawn)].0
    }

    fn belief(&self) -> Option<Box<dyn Belief>> {
        self.inner.belief()
    }

    fn cost(&self) -> Cost {
        self.inner.cost()
    }

    fn is_uniform(&self) -> bool {
        self.inner.is_uniform()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    /// Scores the three lowest ids 0, 1 and 2.
    struct Three;

    impl Policy for Three {
        fn choose(&self, _: &Context, _: &mut Rng) -> Action {
            Action(2)
        }

        fn score(&self, _: &Context, _: &mut Rng, each: &mut dyn FnMut(Action, f32)) {
            (0..3).for_each(|id| each(Action(id), id.into()));
        }
    }

    #[test]
    fn it_draws_uniformly_or_by_the_softmax() {
        let context = played(2, 1, &Greedy, 0).context(None);
        for (epsilon, temperature, wanted) in [
            (0.0, 0.0, [0.0, 0.0, 1.0]),
            (0.0, 1e-300, [0.0, 0.0, 1.0]),
            (0.0, 1.0, [0.090, 0.245, 0.665]),
            (0.0, 1e300, [0.333; 3]),
            (0.5, 1.0, [0.049, 0.126, 0.336]),
            (1.0, 0.0, [0.007; 3]),
        ] {
            let policy = Exploring::new(&Three, epsilon, temperature).unwrap();
            let drawn: Vec<_> =
                (0..10_000).map(|seed| policy.choose(&context, &mut rng(seed))).collect();
            for (id, wanted) in (0..).zip(wanted) {
                let share = drawn.iter().filter(|&&one| one == Action(id)).count() as f64 / 1e4;
                assert!((share - wanted).abs() < 0.015, "{epsilon} {temperature} {share}");
            }
        }
        assert_refused(Exploring::new(&Three, f64::NAN, 0.0).map(|_| ()), "0 to 1, not NaN");
        assert_refused(Exploring::new(&Three, 0.0, -1.0).map(|_| ()), "at least 0, not -1");
    }

    #[test]
    fn greedy_scores_its_own_choice_highest() {
        let policy = Exploring::new(&Greedy, 0.0, 1e-9).unwrap();
        for game in
            (0..3).flat_map(whole_game).filter(|game| game.position().phase() != Phase::Over)
        {
            let context = game.context(None);
            let result = |policy: &dyn Policy, seed| {
                let outcome = context.outcome(policy.choose(&context, &mut rng(seed)));
                (outcome.sizes, outcome.points)
            };
            let wanted = result(&policy, 0);
            assert!((0..5000).any(|seed| result(&Greedy, seed) == wanted));
        }
    }
}
