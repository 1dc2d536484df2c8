//! What is kept up from action to action, against what is worked out afresh.

use crate::board::{Exits, Regions};
use crate::cpu::Portable;
use crate::eval::appraiser::Stakes;
use crate::game::Survey;
use crate::rollout::greedy;
use crate::{Action, NUM_ACTIONS, Phase};

use super::samples::{REMOVALS, fields, moments, pick, play_randomly, positions, rng};

#[test]
fn a_survey_keeps_up_with_whole_games() {
    for seed in 0..12 {
        let (mut position, mut rng) = (*moments(seed).next().unwrap().position(), rng(seed));
        let mut survey = Survey::of(Portable, &position);
        while position.phase() != Phase::Over {
            let action = if seed < 6 {
                position.legal_actions()[rng.below(position.count_actions() as u32) as usize]
            } else {
                greedy::choose(Portable, &position, &survey, Stakes::of(&position), &mut rng)
            };
            let mut plain = position;
            plain.apply(Portable, action, &mut rng.clone());
            survey.apply(Portable, &mut position, action, &mut rng);
            assert_eq!(position, plain);
            assert_eq!(survey.regions, Regions::of(Portable, position.board()));
            assert_eq!(survey.legal, position.legal_others(Portable));
        }
    }
}

#[test]
fn exits_keep_up_through_holes_and_jams() {
    let mut rng = rng(1);
    for removal in REMOVALS {
        for mut board in fields() {
            let mut exits = Exits::of(Portable, &board, board.present(), removal);
            while !board.is_empty() {
                let legal = exits.removable(board.present());
                assert_eq!(legal, board.removable_among(Portable, board.present(), removal));
                let tile = pick(&mut rng, legal);
                board.remove(tile);
                exits.update(Portable, &board, tile, removal);
            }
        }
    }
}

#[test]
fn a_survey_and_a_mask_allow_the_legal_actions_and_no_other() {
    for position in positions(3) {
        let (survey, mut mask) = (Survey::of(Portable, &position), [7; NUM_ACTIONS]);
        position.write_mask(&mut mask);
        for action in (0..NUM_ACTIONS as u16 + 70).chain([u16::MAX]).map(Action) {
            let legal = position.check(action).is_ok();
            assert_eq!(survey.allows(&position, action), legal);
            assert_eq!(mask.get(usize::from(action.0)).unwrap_or(&0), &u8::from(legal));
        }
    }
}

#[test]
fn a_game_gives_its_positions_legal_set_however_seldom_it_is_asked_and_after_an_undo() {
    for seed in 0..6 {
        let (mut game, mut rng) = (moments(seed).next().unwrap(), rng(seed));
        while game.position().phase() != Phase::Over {
            if rng.below(4) > 0 {
                let legal = game.legal_set();
                let listed: Vec<_> =
                    (0..legal.len()).filter_map(|index| legal.get(index)).collect();
                assert_eq!(listed, game.position().legal_actions());
            }
            if rng.below(6) > 0 || game.undo().is_none() {
                play_randomly(&mut game, &mut rng);
            }
        }
    }
}
