//! What a batch can tell about all of its games at once.

use crate::cpu::{Lanes, tuned};
use crate::error::Result;
use crate::eval::groups::Groups;
use crate::eval::slots::{SlotActions, SlotFeatures};
use crate::game::{Action, Grouping, NUM_ACTIONS, Phase};
use crate::observation::Observation;
use crate::parallel::share_in_parts;
use crate::rollout::Policy;

use super::{Batch, Effort, Row};

/// One game's actions, the sizes after each, and their points.
type PreviewColumns<'a> = (&'a mut [i64], &'a mut [[i16; 4]], &'a mut [i16]);

/// Evaluates an expression for each row and its entry of `out`, with the best `Cpu`, on the threads
/// that it is worth.
macro_rules! fill {
    ($batch:ident, $all:expr, $effort:expr, |$cpu:ident, $index:pat_param, $row:ident, $out:pat_param| $work:expr) => {
        $batch.each_piece($all, $effort, |first, rows, out| {
            tuned!(|$cpu| for ($index, ($row, $out)) in (first..).zip(rows.iter().zip(out)) {
                $work;
            });
        })
    };
}

impl Batch {
    /// Calls `write` with the index of a piece's first row, its rows and their entries of `out`.
    fn each_piece<T: Send>(
        &self,
        out: &mut [T],
        effort: Effort,
        write: impl Fn(usize, &[Row], &mut [T]) + Sync,
    ) -> Result<()> {
        self.check_len("out", out.len())?;
        let piece = effort.piece();
        let pieces = self.rows.chunks(piece).zip(out.chunks_mut(piece)).enumerate();
        share_in_parts(self.threads(effort), pieces, |(number, (rows, out))| {
            write(number * piece, rows, out);
        });
        Ok(())
    }

    /// Each game's player to move.
    pub fn current_players(&self, out: &mut [i64]) -> Result<()> {
        fill!(self, out, Effort::GLANCE, |_cpu, _, row, out| {
            *out = row.position().current_player() as i64;
        })
    }

    /// Each game as its player to move sees it, or the player in `seats`.
    pub fn observe(&self, seats: Option<&[i64]>, out: &mut [Observation]) -> Result<()> {
        seats.map_or(Ok(()), |seats| self.check_seats(seats))?;
        fill!(self, out, Effort::MOVE, |cpu, index, row, out| {
            let mover = row.position().current_player();
            let player = seats.map_or(mover, |seats| seats[index] as usize);
            row.position().observe_with(cpu, &row.survey.regions, player, out);
        })
    }

    /// Each game's mask of legal actions.
    pub fn write_masks(&self, out: &mut [[u8; NUM_ACTIONS]]) -> Result<()> {
        fill!(self, out, Effort::MOVE, |cpu, _, row, out| {
            row.position().write_mask_with(cpu, row.survey.legal, out);
        })
    }

    /// Whether each game's action is legal.
    pub fn allows(&self, actions: &[i64], out: &mut [bool]) -> Result<()> {
        self.check_len("actions", actions.len())?;
        fill!(self, out, Effort::GLANCE, |_cpu, index, row, out| {
            *out = row.survey.allows(row.position(), Action::from_id(actions[index]));
        })
    }

    /// Each game's number of legal actions.
    pub fn count_actions(&self, out: &mut [i64]) -> Result<()> {
        fill!(self, out, Effort::GLANCE, |_cpu, _, row, out| {
            *out = row.position().count_with(row.survey.legal) as i64;
        })
    }

    /// Fills each game's slices, which have an entry for each of its legal actions.
    pub fn list_actions(&self, out: &mut [&mut [i64]]) -> Result<()> {
        fill!(self, out, Effort::MOVE, |_cpu, _, row, out| {
            let mut ids = out.iter_mut();
            row.position().legal_set_with(row.survey.legal.bits()).each_run(|run| {
                run.zip(&mut ids).for_each(|(action, id)| *id = action as i64);
            });
        })
    }

    /// Like [`Batch::list_actions`], with the sizes after each action and its points.
    pub fn preview(&self, out: &mut [PreviewColumns]) -> Result<()> {
        fill!(self, out, Effort::OUTLOOK, |cpu, _, row, (actions, sizes, points)| {
            let mut entries = actions.iter_mut().zip(&mut **sizes).zip(&mut **points);
            row.position().each_preview(
                cpu,
                &row.survey,
                #[inline(always)]
                |preview| {
                    if let Some(((action, sizes), points)) = entries.next() {
                        (*action, *sizes) = (preview.action.0.into(), preview.sizes.map(i16::from));
                        *points = preview.points.into();
                    }
                },
            );
        })
    }

    fn guesses(&mut self) -> Vec<Lanes> {
        let (threads, piece) = (self.threads(Effort::OUTLOOK), Effort::OUTLOOK.piece());
        let mut all = vec![Lanes::default(); self.rows.len()];
        share_in_parts(
            threads,
            self.rows.chunks_mut(piece).zip(all.chunks_mut(piece)),
            |(rows, out)| {
                rows.iter_mut().zip(out).for_each(|(row, guess)| *guess = row.guess());
            },
        );
        all
    }

    /// Each game's groups of actions.
    pub fn groups(&mut self, grouping: Grouping) -> Result<Vec<Groups>> {
        let (guesses, mut all) = (self.guesses(), vec![Groups::default(); self.rows.len()]);
        fill!(self, &mut all, Effort::OUTLOOK, |cpu, index, row, out| {
            *out = row.position().groups(cpu, &row.survey, guesses[index], grouping);
        })?;
        Ok(all)
    }

    /// The same in a fixed number of slots.
    pub fn write_slots(
        &mut self,
        features: &mut [SlotFeatures],
        actions: &mut [SlotActions],
    ) -> Result<()> {
        let guesses = self.guesses();
        let mut slots: Vec<_> = features.iter_mut().zip(actions).collect();
        fill!(self, &mut slots, Effort::OUTLOOK, |cpu, index, row, (features, actions)| {
            row.position().write_slots(cpu, &row.survey, guesses[index], features, actions);
        })
    }

    /// One action for each game that is not over. `call` numbers the request, so that asking again
    /// draws again.
    pub fn choose(&self, policy: Policy, call: u64, out: &mut [i64]) -> Result<()> {
        let choices = self.dealer.choices(call);
        let effort = if policy == Policy::Random { Effort::GLANCE } else { Effort::OUTLOOK };
        fill!(self, out, effort, |cpu, index, row, out| if row.position().phase != Phase::Over {
            let rng = &mut choices.fork(index as u64);
            *out = policy.action_with(cpu, &row.game, &row.survey, rng).0.into();
        })
    }
}
