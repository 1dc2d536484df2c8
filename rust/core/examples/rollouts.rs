//! Plays whole games from fresh deals on one thread, and prints how they went.
//!
//!     cargo run --release --example rollouts -- [PLAYERS] [GAMES] [POLICY]

use std::time::Instant;

use colorcore::{POLICIES, RolloutStart, Rollouts, Rules, Workers};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let players = arguments.next().map_or(Ok(2), |text| text.parse())?;
    let games = arguments.next().map_or(Ok(100_000), |text| text.parse::<u32>())?;
    let name = arguments.next().unwrap_or("random".into());
    let &(_, policy) = POLICIES.iter().find(|(known, _)| *known == name).ok_or("no such policy")?;

    let workers = Workers { threads: Some(1), ..Workers::default() };
    let deals = RolloutStart::deals(players, &Rules::default())?;
    let start = Instant::now();
    let rollouts = Rollouts { seed: 1, policies: &[policy], workers, ..Rollouts::default() };
    let statistics = rollouts.statistics(&deals, 0..games.into())?;

    println!("{:.0} games a second", f64::from(games) / start.elapsed().as_secs_f64());
    println!("{:.3} actions a game", statistics.mean_length());
    println!("mean scores {:.3?}", &statistics.mean_scores()[..players]);
    Ok(())
}
