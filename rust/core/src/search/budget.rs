//! How long a search may go on.

use std::time::{Duration, Instant};

/// When a search stops. It always runs at least one simulation.
///
/// ```
/// use colorcore::{Budget, Deal, Game, Network, Rules, Search};
///
/// let view = Game::new(2, Rules::default(), &Deal::seeded(7))?.view(0)?;
/// let budget = Budget::Time(std::time::Duration::from_millis(1));
/// assert!(Search::new(&Network::SHIPPED, budget).analyze(&view)?.value.abs() <= 1.0);
/// # Ok::<(), colorcore::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// After this much time on the wall clock.
    Time(Duration),
    /// After exactly this many simulations.
    Simulations(u64),
}

impl Budget {
    /// Each one's budget, for searches that take turns on one thread.
    pub(super) fn shared_by(self, searches: u32) -> Self {
        match self {
            Self::Time(time) => Self::Time(time.saturating_mul(searches)),
            Self::Simulations(_) => self,
        }
    }
}

/// About what one simulation takes, for the choices that must be made before any has run.
const SIMULATION: Duration = Duration::from_micros(12);
/// A cautious guess of it, since the first ones are the slowest.
const FIRST_PACE: Duration = Duration::from_micros(50);

/// The longest that a search goes without looking at the clock and for Ctrl-C.
const SWEEP: Duration = Duration::from_millis(20);
/// No simulation is taken to be quicker, even if the clock says so.
const MIN_PACE: Duration = Duration::from_nanos(50);

/// A budget that is being spent.
pub(super) struct TimeManager {
    budget: Budget,
    start: Instant,
    pub simulations: u64,
    /// The time that a simulation has lately taken.
    pub pace: Duration,
}

impl TimeManager {
    pub fn start(budget: Budget) -> Self {
        Self { budget, start: Instant::now(), simulations: 0, pace: FIRST_PACE }
    }

    /// Enters `count` simulations, which have run since `start`.
    pub fn count(&mut self, count: u64, start: Instant) {
        self.simulations += count;
        self.pace = (start.elapsed() / count.max(1) as u32).max(MIN_PACE);
    }

    /// About how many simulations the whole budget buys.
    pub fn size(&self) -> f32 {
        match self.budget {
            Budget::Time(time) => time.div_duration_f32(SIMULATION).max(1.0),
            Budget::Simulations(count) => count.max(1) as f32,
        }
    }

    /// The same when `threads` share it. Time buys more on each of them that has a core.
    pub fn size_on(&self, threads: usize) -> f32 {
        let running = if self.is_timed() && threads > 1 { threads.min(crate::cores()) } else { 1 };
        self.size() * running as f32
    }

    /// The part of the budget that is gone.
    pub fn spent(&self) -> f64 {
        match self.budget {
            Budget::Time(time) => self.start.elapsed().div_duration_f64(time).min(1.0),
            Budget::Simulations(count) => self.simulations as f64 / count.max(1) as f64,
        }
    }

    /// The part of the budget that will be gone after a round of halving among `arms`. What is left is
    /// shared equally between this round and those to come.
    pub fn end_of_round(&self, arms: usize) -> f64 {
        let rounds = arms.next_power_of_two().ilog2().max(1);
        let spent = self.spent();
        spent + (1.0 - spent) / f64::from(rounds)
    }

    /// The simulations that are left until `part` of the budget is gone. With a budget in time,
    /// it is a guess from the pace.
    pub fn left_until(&self, part: f64) -> u64 {
        match self.budget {
            Budget::Time(time) => {
                let left = time.as_secs_f64() * part - self.start.elapsed().as_secs_f64();
                (left / self.pace.as_secs_f64()) as u64
            }
            Budget::Simulations(count) => {
                ((count.max(1) as f64 * part) as u64).saturating_sub(self.simulations)
            }
        }
    }

    /// The most simulations that may run before the next look at the clock.
    pub fn sweep(&self) -> u64 {
        SWEEP.div_duration_f64(self.pace) as u64
    }

    pub fn is_timed(&self) -> bool {
        matches!(self.budget, Budget::Time(_))
    }

    /// Whether a budget in time is past `part`. One in simulations never is: they must repeat.
    pub fn is_late(&self, part: f64) -> bool {
        self.is_timed() && self.spent() >= part
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn the_longest_time_leaves_simulations() {
        assert!(TimeManager::start(Budget::Time(Duration::MAX)).left_until(1.0) > 0);
    }

    #[test]
    fn threads_enlarge_a_budget_in_time_as_far_as_there_are_cores() {
        let timed = TimeManager::start(Budget::Time(Duration::from_millis(5)));
        let factor =
            |time: &TimeManager, threads| (time.size_on(threads) / time.size()).round() as usize;
        assert_eq!(
            [1, 2, 100_000].map(|threads| factor(&timed, threads)),
            [1, cores().min(2), cores()]
        );
        assert_eq!(factor(&TimeManager::start(Budget::Simulations(250)), 2), 1);
    }
}
