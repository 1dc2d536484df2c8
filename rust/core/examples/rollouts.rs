//! Plays whole games from fresh deals on one thread, and prints how they went.
//!
//!     cargo run --release --example rollouts -- [PLAYERS] [GAMES] [greedy]

use std::time::Instant;

use colorcore::{Origin, Policy, Rollouts, Rules, Workers};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let players = arguments.next().map_or(Ok(2), |text| text.parse())?;
    let games = arguments.next().map_or(Ok(100_000), |text| text.parse::<u32>())?;
    let policy =
        if arguments.any(|text| text == "greedy") { Policy::Greedy } else { Policy::Random };

    let workers = Workers { threads: Some(1), ..Workers::default() };
    let origin = Origin::deals(players, &Rules::default())?;
    let start = Instant::now();
    let tally = Rollouts { seed: 1, policy, workers }.tally(&origin, 0..games.into())?;

    println!("{:.0} games a second", f64::from(games) / start.elapsed().as_secs_f64());
    println!("{:.3} actions a game", tally.mean_length());
    println!("mean scores {:.3?}", &tally.mean_scores()[..players]);
    Ok(())
}
