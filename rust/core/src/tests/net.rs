//! The network's arithmetic, its file, and what it may know.

use crate::cpu::{Portable, tuned};
use crate::game::{Grouping, Phase, Survey};
use crate::net::{Frame, Judge, Scene};
use crate::pieces::{Card, Color};
use crate::{Lessons, Network, Policy, anatomy};

use super::samples::{REMOVALS, assert_refused, played, positions, rng, rules};

#[test]
fn a_frame_renames_the_cards_with_the_colours() {
    for keys in (0..256).map(|n| [n % 4, n / 4 % 4, n / 16 % 4, n / 64]) {
        let frame = Frame::new(keys);
        assert!(frame.colors.is_sorted_by_key(|&color| -keys[color]));
        for place in 0..Card::COUNT {
            let colors =
                Card::nth(place).colors().map(|rank| Color::ALL[frame.colors[rank as usize]]);
            assert_eq!(Card::naming(colors), Some(Card::nth(frame.cards.0[place] as usize)));
        }
    }
}

#[test]
fn fixed_point_layers_follow_their_floats() {
    let (rng, widths) = (&mut rng(1), anatomy::JUDGE);
    let mut numbers = |count| (0..count).map(|_| 0.4 * rng.unit() - 0.2).collect::<Vec<f32>>();
    let layers = [0, 1, 2].map(|n| numbers((widths[n] + 1) * widths[n + 1]));
    let mut signals = numbers(widths[0]);
    let inputs = std::array::from_fn(|n| (signals[n] * anatomy::ONE as f32) as i16);
    for (layer, floor) in layers.iter().zip([0.0, 0.0, f32::MIN]) {
        signals.push(1.0);
        let rows = layer.chunks(layer.len() / signals.len());
        let sum = |n| rows.clone().zip(&signals).map(|(row, x)| x * row[n]).sum::<f32>().max(floor);
        signals = (0..layer.len() / signals.len()).map(sum).collect();
    }
    let mut weights = vec![[0; 16]; Judge::BLOCKS];
    Judge::round(layers.each_ref().map(Vec::as_slice), &mut weights);
    let outputs = Judge::run(&weights, &inputs);
    assert_eq!(outputs, Judge::run_with(Portable, &weights, &inputs));
    for (output, wanted) in outputs.into_iter().zip(signals) {
        assert!((f32::from(output) / anatomy::ONE as f32 - wanted).abs() < 0.01);
    }
}

#[test]
fn every_processor_shows_the_judge_the_same() {
    for position in positions(7).filter(|position| position.phase() != Phase::Over) {
        let survey = Survey::of(Portable, &position);
        let scene = Scene::new(&position, &survey, None);
        for outcome in position.outcomes(Grouping::ByTile).0 {
            let [plain, fast] = [
                scene.judgement_with(Portable, outcome),
                tuned!(|cpu| scene.judgement_with(cpu, outcome)),
            ];
            assert_eq!((plain.inputs, plain.holdings), (fast.inputs, fast.holdings));
        }
    }
}

#[test]
fn it_plays_alike_whatever_is_hidden() {
    for (players, actions) in [(2, 9), (2, 50), (3, 21), (4, 44)] {
        let game = played(players, 3, Policy::Net, actions);
        let view = game.view(game.position().current_player()).unwrap();
        let action = |game| Network::shipped().action(game, &mut rng(1));
        assert_eq!(action(&game), action(&view.sample(5)));
    }
}

#[test]
fn a_lesson_ends_with_an_exact_forecast() {
    for (players, removal) in [(2, REMOVALS[0]), (3, REMOVALS[1]), (4, REMOVALS[0])] {
        let lessons =
            Lessons { players, rules: rules(removal), seed: 1, whims: 0.1, careless: false };
        let last = lessons.play(Network::shipped()).unwrap().pop().unwrap();
        let mean = last.scores.iter().sum::<i32>() as f32 / players as f32;
        for player in 0..players {
            assert!((last.forecast[player] - (last.scores[player] as f32 - mean)).abs() < 1e-3);
        }
    }
}

#[test]
fn a_file_is_read_whole_or_not_at_all() {
    let bytes = Network::shipped().to_bytes();
    assert_eq!(bytes, include_bytes!("../net/shipped.net"));
    let read = |bytes: &[u8]| Network::from_bytes(bytes).map(|network| network.checksum());
    assert_eq!(read(&bytes), Ok(Network::shipped().checksum()));
    for (at, cause) in
        [(0, "not a colorcore"), (16, "version 0"), (24, "checksum"), (999, "checksum")]
    {
        let mut changed = bytes.clone();
        changed[at] ^= 1;
        assert_refused(read(&changed), cause);
    }
    for len in [16, 20, 32, bytes.len() - 1] {
        assert_refused(read(&bytes[..len]), &format!("it has {len} bytes"));
    }
}
