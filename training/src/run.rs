//! The state of a training, and its folder.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::{fs, thread};

use colorcore::Network;
use colorcore::datagen::{self, BeliefNet, ValueNet};

use crate::targets::Samples;
use crate::trainer::Trainer;

/// The games between two rounds of learning.
const ROUND: u64 = 200;
/// The learning rate falls from the first to the second over the training.
const RATES: [f32; 2] = [1e-3, 2e-5];
/// The same for a network that has been trained already.
const REFINING_RATES: [f32; 2] = [3e-4, 1e-5];

pub struct Run {
    /// How many have been played.
    pub games: u64,
    /// Whether it began with a trained network, and learns from the search too.
    refining: bool,
    belief_net: Trainer,
    value_net: Trainer,
}

impl Run {
    /// Goes on from what `folder` holds, or else begins with `trained` or with random weights.
    pub fn open(folder: &Path, trained: Option<&Network>) -> io::Result<Self> {
        let rng = &mut fastrand::Rng::with_seed(0);
        let belief_net = Trainer::new(&BeliefNet::WIDTHS, rng);
        let value_net = Trainer::new(&ValueNet::WIDTHS, rng);
        let mut run = Self { games: 0, refining: trained.is_some(), belief_net, value_net };
        if let Some(network) = trained {
            let weights = &mut datagen::weights(network).iter().copied();
            run.belief_net.load(weights);
            run.value_net.load(weights);
        }
        fs::create_dir_all(folder)?;
        let bytes = match fs::read(folder.join("state")) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(run),
            read => read?,
        };
        let damaged = || io::Error::other("its state is damaged, or is of another release");
        if bytes.len() != run.state().len() {
            return Err(damaged());
        }
        run.games = bytemuck::pod_read_unaligned(&bytes[8..16]);
        for (number, bytes) in run.numbers().zip(bytes[16..].chunks(4)) {
            *number = bytemuck::pod_read_unaligned(bytes);
        }
        if run.state() == bytes { Ok(run) } else { Err(damaged()) }
    }

    /// Each file is replaced whole, so a training may be stopped at any moment.
    pub fn save(&mut self, folder: &Path) -> io::Result<()> {
        for (name, bytes) in [("weights.net", self.network().to_bytes()), ("state", self.state())] {
            let mut file = fs::File::create(folder.join("unfinished"))?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            fs::rename(folder.join("unfinished"), folder.join(name))?;
        }
        Ok(())
    }

    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        self.belief_net.numbers().chain(self.value_net.numbers())
    }

    /// The network's checksum, the games, and the numbers.
    fn state(&mut self) -> Vec<u8> {
        let mut bytes = [self.network().checksum(), self.games].map(u64::to_le_bytes).concat();
        bytes.extend(self.numbers().flat_map(|number| number.to_le_bytes()));
        bytes
    }

    pub fn network(&self) -> Network {
        datagen::network(&[self.belief_net.rounded(), self.value_net.rounded()].concat())
    }

    /// Plays and learns from the next of `total` games. Returns the errors of both nets.
    pub fn round(&mut self, total: u64, threads: usize) -> colorcore::Result<[f32; 2]> {
        let network = &self.network();
        let end = total.min(self.games + ROUND);
        let games: Vec<u64> = (self.games..end).collect();
        let refining = self.refining;
        let play = |games: &[u64]| {
            let mut samples = Samples::default();
            // No match is likely to be played on these deals.
            games.iter().try_for_each(|game| samples.play(network, 1 << 62 | game, refining))?;
            Ok(samples)
        };
        let mut samples = Samples::default();
        thread::scope(|scope| {
            let shares = games.chunks(games.len().div_ceil(threads));
            let threads: Vec<_> = shares.map(|games| scope.spawn(move || play(games))).collect();
            threads.into_iter().try_for_each(|thread| {
                thread.join().expect("a game does not panic").map(|more| samples.append(more))
            })
        })?;

        let left = 1.0 - self.games as f32 / total as f32;
        let [first, last] = if refining { REFINING_RATES } else { RATES };
        let rate = last + (first - last) * left * left;
        let rng = &mut fastrand::Rng::with_seed(self.games);
        let Self { belief_net, value_net, .. } = self;
        let mut belief_rng = rng.fork();
        let samples = &samples;
        let mut train_belief_net =
            move || samples.train_belief_net(belief_net, rate, &mut belief_rng);
        let errors = thread::scope(|scope| {
            let mut train_value_net = || samples.train_value_net(value_net, rate, rng);
            if threads == 1 {
                return [train_value_net(), train_belief_net()];
            }
            let beside = scope.spawn(train_belief_net);
            [train_value_net(), beside.join().expect("learning does not panic")]
        });
        self.games = end;
        Ok(errors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refining_begins_with_the_given_network_and_learns_from_the_search() {
        let folder = &std::env::temp_dir().join(format!("colorcore-refine-{}", std::process::id()));
        let [searched, plain] = [true, false].map(|refining| {
            let mut run = Run { refining, ..Run::open(folder, Some(&Network::SHIPPED)).unwrap() };
            assert_eq!(run.network().checksum(), Network::SHIPPED.checksum());
            run.round(8, 1).unwrap()
        });
        assert!((searched[0] - plain[0]).abs() > 0.01);
        fs::remove_dir_all(folder).unwrap();
    }

    #[test]
    fn neither_a_stop_nor_threads_change_it_and_damage_is_seen() {
        let folder = &std::env::temp_dir().join(format!("colorcore-{}", std::process::id()));
        let mut straight = Run::open(folder, None).unwrap();
        let untrained = straight.network().checksum();
        straight.round(24, 1).unwrap();
        assert_ne!(straight.network().checksum(), untrained);
        straight.save(folder).unwrap();

        let mut resumed = Run::open(folder, None).unwrap();
        assert_eq!(straight.round(48, 1), resumed.round(48, 3));
        assert!(straight.state() == resumed.state());

        let mut state = resumed.state();
        state[19] ^= 1;
        fs::write(folder.join("state"), state).unwrap();
        assert!(Run::open(folder, None).is_err());
        fs::remove_dir_all(folder).unwrap();
    }
}
