//! How each colour's size can change next: by growth while building, and by loss afterwards.

use crate::board::{Board, Growth, Rim};
use crate::cpu::Cpu;
use crate::game::{Action, Decoded, Phase, Position, Survey};
use crate::pieces::{Color, Sizes};

/// Shape is in whole numbers of this part of a hexagon.
pub(crate) const HEXAGON: i32 = 16;

/// Numbers for each colour. The first two are positive while building and negative afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    /// An eighth of its room to grow; later, its mean change by the legal removals.
    pub drift: [i32; 4],
    /// The region that one hexagon would join to it; later, its worst change by one removal.
    pub swing: [i32; 4],
    /// Its second largest region.
    pub second: [i32; 4],
}

impl From<[Growth; 4]> for Shape {
    #[inline(always)]
    fn from(growths: [Growth; 4]) -> Self {
        Self {
            drift: growths.map(|growth| i32::from(growth.room) * HEXAGON / 8),
            swing: growths.map(|growth| i32::from(growth.join) * HEXAGON),
            second: growths.map(|growth| i32::from(growth.second) * HEXAGON),
        }
    }
}

/// The shapes of one position.
pub(crate) struct Shapes<'a> {
    position: &'a Position,
    survey: &'a Survey,
    /// While building.
    rim: Option<Rim<'a>>,
    pub now: Shape,
}

impl<'a> Shapes<'a> {
    #[inline(always)]
    pub fn new(cpu: impl Cpu, position: &'a Position, survey: &'a Survey) -> Self {
        if position.phase == Phase::Build {
            let rim = Rim::new(cpu, &position.board, &survey.regions);
            Self { position, survey, now: rim.now().into(), rim: Some(rim) }
        } else {
            Self { position, survey, now: losses(cpu, &position.board, survey, |_| ()), rim: None }
        }
    }

    /// After a legal action.
    #[inline(always)]
    pub fn after(&self, cpu: impl Cpu, action: Action) -> Shape {
        if action.card().is_some() { self.now } else { self.beyond(cpu, action, |_| ()) }
    }

    /// The same. While dismantling, it also calls `each` with the sizes after every next removal.
    #[inline(always)]
    pub fn beyond(&self, cpu: impl Cpu, action: Action, each: impl FnMut(Sizes)) -> Shape {
        let position = self.position;
        match (action.decode(), &self.rim) {
            (Decoded::Lay(spot, slot, rotation), Some(rim)) => {
                rim.after(spot, position.tiles(position.current_player())[slot], rotation).into()
            }
            (_, Some(_)) => self.now,
            (decoded, None) => {
                let (mut position, mut survey) = (*position, *self.survey);
                if let Decoded::Remove(tile) = decoded {
                    survey.remove(cpu, &mut position, tile);
                }
                losses(cpu, &position.board, &survey, each)
            }
        }
    }
}

#[inline(always)]
fn losses(cpu: impl Cpu, board: &Board, survey: &Survey, mut each: impl FnMut(Sizes)) -> Shape {
    let (tiles, sizes, mut shape) = (survey.legal.removals, survey.regions.sizes, Shape::default());
    let after = board.sizes_after_removing(cpu, &survey.regions, tiles);
    for (second, color) in shape.second.iter_mut().zip(Color::ALL) {
        *second = HEXAGON * i32::from(survey.regions.largest(cpu, color).1);
    }
    for tile in tiles {
        each(after[tile]);
        for (color, (after, now)) in after[tile].into_iter().zip(sizes).enumerate() {
            let change = HEXAGON * (i32::from(after) - i32::from(now));
            shape.drift[color] += change;
            shape.swing[color] = shape.swing[color].min(change);
        }
    }
    Shape { drift: shape.drift.map(|sum| sum / tiles.len().max(1) as i32), ..shape }
}
