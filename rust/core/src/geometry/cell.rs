//! The coordinates that players use.

use super::SIDES;

/// A hexagon of the table, points up: `q` runs to the right and `r` down and to the right.
///
/// ```
/// use colorcore::Cell;
///
/// assert_eq!(Cell { q: 0, r: 0 }.step(1), Cell { q: 0, r: 1 });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the type's text describes both axes")]
pub struct Cell {
    pub q: i32,
    pub r: i32,
}

impl Cell {
    /// The neighbour `turn` sixths of a circle clockwise from east.
    #[must_use]
    pub fn step(self, turn: u8) -> Self {
        // Axial steps have the same numbers as the steps of the finer lattice.
        let step = SIDES[usize::from(turn % 6)];
        Self { q: self.q.wrapping_add(step.a.into()), r: self.r.wrapping_add(step.b.into()) }
    }

    /// The cells of a tile that has its first hexagon here, clockwise.
    pub fn triangle(self, turn: u8) -> [Self; 3] {
        [self, self.step(turn), self.step(turn % 6 + 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_counts_round_the_circle() {
        let cell = Cell { q: 2, r: -1 };
        assert!((0..=u8::MAX).all(|turn| cell.triangle(turn) == cell.triangle(turn % 6)));
    }
}
