//! Renaming colours. Python names a recolouring by its index.

use colorcore::{Color, Recoloring};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::arrays::{Array, rows, write};
use crate::errors::refuse;
use crate::game::{Game, View};

fn recoloring(index: i64) -> PyResult<&'static Recoloring> {
    let found = index.try_into().ok().and_then(|index: usize| Recoloring::all().get(index));
    found.ok_or_else(|| refuse(format!("no order of the colours has the index {index}")))
}

/// Each recolouring as its new letters for R, G, B and Y.
#[pyfunction]
pub fn color_orders() -> Vec<String> {
    let spell = |names: &Recoloring| Color::ALL.map(|color| names.color(color).letter());
    Recoloring::all().iter().map(|names| spell(names).into_iter().collect()).collect()
}

#[pyfunction]
pub fn recolor_game<'py>(py: Python<'py>, game: &Game, order: i64) -> PyResult<Bound<'py, Game>> {
    Game::wrap(py, game.copied()?.recolored(recoloring(order)?))
}

#[pyfunction]
pub fn recolor_view<'py>(py: Python<'py>, view: &View, order: i64) -> PyResult<Bound<'py, View>> {
    View::wrap(py, view.core().recolored(recoloring(order)?))
}

/// Works in place, after all has been checked.
#[pyfunction]
pub fn recolor_rows(
    orders: Vec<i64>,
    observations: Array<'_, f32>,
    offsets: PyReadonlyArray1<i64>,
    actions: Array<'_, i64>,
    sizes: Array<'_, i16>,
) -> PyResult<()> {
    let orders = orders.into_iter().map(recoloring).collect::<PyResult<Vec<_>>>()?;
    let offsets: Vec<_> = offsets.as_array().iter().map(|&offset| offset as usize).collect();
    let rename = |observations: &mut [f32], ids: &mut [i64], sizes: &mut [i16]| {
        let observations = rows(rows(observations));
        let sizes = rows(sizes);
        let fit = observations.len() == orders.len()
            && offsets.len() == orders.len() + 1
            && offsets.is_sorted()
            && [ids.len(), sizes.len()] == [offsets[orders.len()]; 2];
        if !fit {
            return Err(refuse("the orders, the offsets and the arrays do not fit together"));
        }
        for ((names, seen), ends) in orders.iter().zip(observations).zip(offsets.windows(2)) {
            names.rename(seen, &mut ids[ends[0]..ends[1]]);
            sizes[ends[0]..ends[1]].iter_mut().for_each(|sizes| names.by_color(sizes));
        }
        Ok(())
    };
    write(&observations, |seen| {
        write(&actions, |ids| write(&sizes, |sizes| rename(seen, ids, sizes)))
    })
}
