//! What a batch can tell about all of its games at once.

use crate::cpu::tuned;
use crate::error::Result;
use crate::game::NUM_ACTIONS;
use crate::observation::Observation;
use crate::pieces::Sizes;
use crate::rng::{Rng, Stream};
use crate::rollout::Policy;

use super::{Batch, PIECE, Table};

/// One game's actions, the sizes after each, and their points.
type PreviewColumns<'a> = (&'a mut [i64], &'a mut [[i16; 4]], &'a mut [i16]);

impl Batch {
    pub(super) fn fill<T: Send>(
        &self,
        out: &mut [T],
        least: usize,
        write: impl Fn(usize, &Table, &mut T) + Sync,
    ) -> Result<()> {
        self.check_len("out", out.len())?;
        let piece = PIECE.min(least / 2);
        let pieces = self.tables.chunks(piece).zip(out.chunks_mut(piece)).enumerate();
        self.workers(least).share(pieces, |(index, (tables, out))| {
            for (row, (table, out)) in (index * piece..).zip(tables.iter().zip(out)) {
                write(row, table, out);
            }
        })
    }

    /// Each game's player to move.
    pub fn current_players(&self, out: &mut [i64]) -> Result<()> {
        self.fill(out, 1 << 16, |_, table, out| {
            *out = table.game.position().current_player() as i64;
        })
    }

    /// Each game as its player to move sees it.
    pub fn observe(&self, out: &mut [Observation]) -> Result<()> {
        self.fill(out, 256, |_, table, out| {
            let position = table.game.position();
            position.observe(position.current_player(), out);
        })
    }

    /// Each game's mask of legal actions.
    pub fn write_masks(&self, out: &mut [[u8; NUM_ACTIONS]]) -> Result<()> {
        self.fill(out, 256, |_, table, out| table.game.position().write_mask(out))
    }

    /// Each game's number of legal actions.
    pub fn count_actions(&self, out: &mut [i64]) -> Result<()> {
        self.fill(out, 512, |_, table, out| *out = table.game.position().count_actions() as i64)
    }

    /// Fills each game's slices, which have an entry for each of its legal actions.
    pub fn list_actions(&self, out: &mut [&mut [i64]]) -> Result<()> {
        self.fill(out, 256, |_, table, out| {
            let mut ids = out.iter_mut();
            tuned!(|cpu| table.game.position().each_run(cpu, |first, count| {
                let first = i64::from(first.0);
                (first..first + count as i64).zip(&mut ids).for_each(|(action, id)| *id = action);
            }));
        })
    }

    /// Like [`Batch::list_actions`], with the sizes after each action and its points.
    pub fn preview(&self, out: &mut [PreviewColumns]) -> Result<()> {
        self.fill(out, 64, |_, table, (actions, sizes, points)| {
            let mut rows = actions.iter_mut().zip(&mut **sizes).zip(&mut **points);
            let widen = |sizes: Sizes| sizes.map(i16::from);
            tuned!(|cpu| table.game.position().each_preview(
                cpu,
                #[inline(always)]
                |preview| if let Some(((action, sizes), points)) = rows.next() {
                    (*action, *sizes) = (preview.action.0.into(), widen(preview.sizes));
                    *points = preview.points.into();
                }
            ));
        })
    }

    /// One action for each game. `call` numbers the request, so that asking again draws again.
    pub fn choose(&self, policy: Policy, call: u64, out: &mut [i64]) -> Result<()> {
        let rng = Rng::new(self.dealer.seed, Stream::BatchPolicy).fork(call);
        let least = if policy == Policy::Greedy { 64 } else { 1024 };
        self.fill(out, least, |row, table, out| {
            *out = policy.action(table.game.position(), &mut rng.fork(row as u64)).0.into();
        })
    }
}
