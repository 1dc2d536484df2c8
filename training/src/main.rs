//! Trains the network and tunes the fast policy, by self-play. `docs/internals/network.md` describes the methods.

mod datagen;
mod fast;
mod run;
mod targets;
mod trainer;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use colorcore::{Deal, Game, Greedy, Network, Policy, Rng, Rules, win_shares};

use fast::Tuning;
use run::Run;

const USAGE: &str = "\
usage: colorcore-training FOLDER [--games N] [--threads N] [--refine WEIGHTS]
       colorcore-training --fast FILE [--games N]

Trains a network until N games have been played in all, and keeps it in FOLDER/weights.net.
With --refine it begins with those weights, and learns from the search too.
Stop it at any time: the same command goes on from there.

With --fast it tunes the fast policy in a few minutes, and writes its numbers to FILE.";
/// What the shipped network had before it was refined.
const GAMES: u64 = 560_000;
/// What the shipped fast policy had.
const FAST_GAMES: u64 = 300_000;
/// The games between two reports.
const REPORT: u64 = 10_000;
const TRIALS: u64 = 4000;
/// Far from the seeds of the games that are learned from.
const FIRST_TRIAL_DEAL: u64 = 1 << 61;

fn main() -> ExitCode {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
    } else if let Err(error) = train(arguments) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn train(mut arguments: pico_args::Arguments) -> Result<(), Box<dyn Error>> {
    let total = arguments.opt_value_from_str("--games")?;
    if let Some(file) = arguments.opt_value_from_str::<_, PathBuf>("--fast")? {
        if !arguments.finish().is_empty() {
            return Err(format!("--fast takes no other option than --games\n{USAGE}").into());
        }
        return tune_fast(&file, total.unwrap_or(FAST_GAMES));
    }
    let total = total.unwrap_or(GAMES);
    let threads = arguments.opt_value_from_str("--threads")?.unwrap_or_else(colorcore::cores);
    let refined: Option<PathBuf> = arguments.opt_value_from_str("--refine")?;
    let trained = refined.map(|path| read_network(&path)).transpose()?;
    let folder = match &arguments.finish()[..] {
        [folder] if !folder.to_string_lossy().starts_with('-') => PathBuf::from(folder),
        _ => return Err(format!("give one folder\n{USAGE}").into()),
    };
    let named = |error| format!("{}: {error}", folder.display());
    let mut run = Run::open(&folder, trained.as_ref()).map_err(named)?;
    let start = Instant::now();
    let first = run.games;
    let mut errors = Vec::new();
    println!("     games    value error    belief  wins against greedy  minutes left");
    while run.games < total {
        let before = run.games;
        errors.push(run.round(total, threads.max(1))?);
        if run.games / REPORT > before / REPORT || run.games == total {
            run.save(&folder).map_err(named)?;
            let [value, belief] = [0, 1].map(|n| {
                (errors.iter().map(|both| both[n]).sum::<f32>() / errors.len() as f32).sqrt()
            });
            let games = run.games;
            let wins = 100.0 * wins_against_greedy(&run.network())?;
            let pace = start.elapsed().as_secs_f64() / (games - first) as f64;
            let left = pace * (total - games) as f64 / 60.0;
            println!("{games:10} {value:14.3} {belief:9.4} {wins:19.1}% {left:13.1}");
            errors.clear();
        }
    }
    println!("The network is in {}.", folder.join("weights.net").display());
    Ok(())
}

fn tune_fast(file: &Path, total: u64) -> Result<(), Box<dyn Error>> {
    let mut tuning = Tuning::new();
    let mut losses = Vec::new();
    println!("     games  points lost a choice  wins against greedy");
    while tuning.games < total {
        losses.push(tuning.round(total)?);
        if tuning.games.is_multiple_of(REPORT) || tuning.games == total {
            let policy = tuning.policy()?;
            let bytes: Vec<_> =
                policy.parameters().iter().flat_map(|number| number.to_le_bytes()).collect();
            std::fs::write(file, bytes).map_err(|error| format!("{}: {error}", file.display()))?;
            let loss = losses.iter().sum::<f32>() / losses.len() as f32;
            println!(
                "{:10} {loss:21.3} {:19.1}%",
                tuning.games,
                100.0 * wins_against_greedy(&policy)?
            );
            losses.clear();
        }
    }
    Ok(())
}

fn read_network(path: &Path) -> Result<Network, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Network::from_bytes(&bytes).map_err(|error| format!("{} {error}", path.display()))
}

/// Only a yardstick: nothing is learned from these games.
fn wins_against_greedy(policy: &dyn Policy) -> colorcore::Result<f64> {
    let mut wins = 0.0;
    for trial in 0..TRIALS {
        let seed = FIRST_TRIAL_DEAL + trial / 2;
        let seat = trial as usize % 2;
        let mut context = Game::new(2, Rules::default(), &Deal::seeded(seed))?.context(None);
        policy.belief().into_iter().for_each(|belief| context.add_belief(belief));
        context.play(&mut Rng::seeded(seed), |context, rng| {
            let mover = if context.position().current_player() == seat { policy } else { &Greedy };
            Some(mover.choose(context, rng))
        });
        wins += win_shares(context.position().scores())[seat];
    }
    Ok(wins / TRIALS as f64)
}
