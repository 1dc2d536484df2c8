//! A field by itself.

use colorcore::{Color, Move, Placement, Removal};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::values::{Named, Parsed, names, pair, values};

#[pyclass(frozen, module = "colorcore._native")]
pub struct Board(Box<colorcore::Board>);

impl From<colorcore::Board> for Board {
    fn from(board: colorcore::Board) -> Self {
        Self(Box::new(board))
    }
}

#[pymethods]
impl Board {
    #[new]
    fn new(placements: Vec<Parsed<Placement>>, limit: i32) -> PyResult<Self> {
        colorcore::Board::within(&values(placements), limit).map(Self::from).map_err(raise)
    }

    #[classattr]
    const LIMIT: i32 = colorcore::Board::LIMIT;

    fn placements(&self) -> Vec<String> {
        names(self.0.placements())
    }

    fn sizes(&self) -> (u8, u8, u8, u8) {
        self.0.sizes().into()
    }

    fn regions(&self, color: usize) -> Vec<Vec<(i32, i32)>> {
        let regions = self.0.regions(Color::ALL[color % 4]);
        regions.into_iter().map(|cells| cells.into_iter().map(pair).collect()).collect()
    }

    fn spots(&self) -> Vec<[(i32, i32); 3]> {
        self.0.spots().into_iter().map(|cells| cells.map(pair)).collect()
    }

    fn removable(&self, removal: &str) -> PyResult<Vec<String>> {
        Ok(names(self.0.removable(Removal::named(removal)?).map(Move::Remove)))
    }
}
