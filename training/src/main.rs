//! Trains the network by self-play. `docs/network.md` describes the method.

mod datagen;
mod run;
mod targets;
mod trainer;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use colorcore::{Deal, Game, Greedy, Network, Phase, Policy, Rules, win_shares};

use run::Run;

const USAGE: &str = "\
usage: colorcore-training FOLDER [--games N] [--threads N] [--refine WEIGHTS]

Trains a network until N games have been played in all, and keeps it in FOLDER/weights.net.
With --refine it begins with those weights, and learns from the search too.
Stop it at any time: the same command goes on from there.";
/// What the shipped network had.
const GAMES: u64 = 560_000;
/// The games between two reports.
const REPORT: u64 = 10_000;
const TRIALS: u64 = 1000;
/// Far from the seeds of the games that are learned from.
const FIRST_TRIAL_DEAL: u64 = 1 << 61;
/// More than a game has actions, so that each choice has a seed of its own.
const SEEDS_PER_TRIAL: u64 = 100;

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
    let total = arguments.opt_value_from_str("--games")?.unwrap_or(GAMES);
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

fn read_network(path: &Path) -> Result<Network, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Network::from_bytes(&bytes).map_err(|error| format!("{} {error}", path.display()))
}

/// Only a yardstick: nothing is learned from these games.
fn wins_against_greedy(network: &Network) -> colorcore::Result<f64> {
    let mut wins = 0.0;
    for trial in 0..TRIALS {
        let mut game = Game::new(2, Rules::default(), &Deal::seeded(FIRST_TRIAL_DEAL + trial / 2))?;
        let seat = trial as usize % 2;
        while game.position().phase() != Phase::Over {
            let view = game.view(game.position().current_player())?;
            let seed = SEEDS_PER_TRIAL * trial + game.actions().len() as u64;
            game.play(if view.player() == seat {
                network.choose_for(&view, seed)?
            } else {
                Greedy.choose_for(&view, seed)?
            })?;
        }
        wins += win_shares(game.position().scores())[seat];
    }
    Ok(wins / TRIALS as f64)
}
