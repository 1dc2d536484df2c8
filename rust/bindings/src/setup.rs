//! The ways in which a game begins.

use colorcore::{Card, Deal, Held, Layout, Phase, Placement, Removal, Rules, Tile};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

use crate::errors::raise;
use crate::game::Game;
use crate::values::{Named, Parsed, names, values};

/// The removal reading and the mix, or `None` for the default mix.
pub type RulesPair = (String, Option<Vec<String>>);

/// Rules that Python gives as a [`RulesPair`].
pub struct GivenRules(pub Rules);

impl FromPyObject<'_, '_> for GivenRules {
    type Error = PyErr;

    fn extract(pair: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (removal, tiles): (String, Option<Vec<Parsed<Tile>>>) = pair.extract()?;
        Rules::new(Removal::named(&removal)?, tiles.map(values).as_deref()).map(Self).map_err(raise)
    }
}

pub fn rules_pair(rules: &Rules) -> RulesPair {
    let custom = !rules.tiles().eq(Rules::default().tiles());
    (rules.removal.name().into(), custom.then(|| names(rules.tiles())))
}

/// The same rules, written in the one way that equal rules share.
#[pyfunction]
pub fn check_rules(rules: GivenRules) -> RulesPair {
    rules_pair(&rules.0)
}

#[pyfunction]
pub fn deal(
    py: Python<'_>,
    players: usize,
    rules: GivenRules,
    seed: u64,
    bag: Option<Vec<Parsed<Tile>>>,
    deck: Option<Vec<Parsed<Card>>>,
) -> PyResult<Bound<'_, Game>> {
    let deal = Deal { seed, bag: bag.map(values), deck: deck.map(values) };
    Game::wrap(py, colorcore::Game::new(players, rules.0, &deal).map_err(raise)?)
}

#[pyfunction]
pub fn from_layout<'py>(
    layout: &Bound<'py, PyDict>,
    rules: GivenRules,
    seed: u64,
    bag: Option<Vec<Parsed<Tile>>>,
    deck: Option<Vec<Parsed<Card>>>,
) -> PyResult<Bound<'py, Game>> {
    let py = layout.py();
    let item = |key| layout.as_any().get_item(key);
    let held = |hand: Bound<'_, PyAny>| {
        if hand.is_instance_of::<PyInt>() {
            hand.extract().map(Held::Unknown)
        } else {
            hand.extract().map(|cards| Held::Known(values(cards)))
        }
    };
    let layout = Layout {
        board: values::<Placement>(item("board")?.extract()?),
        tiles: item("tiles")?.extract::<Vec<_>>()?.into_iter().map(values).collect(),
        cards: item("cards")?.try_iter()?.map(|hand| held(hand?)).collect::<PyResult<_>>()?,
        scores: item("scores")?.extract()?,
        phase: Phase::named(item("phase")?.extract()?)?,
        current_player: item("current_player")?.extract()?,
        actions_left: item("actions_left")?.extract()?,
        played_cards: values(item("played_cards")?.extract()?),
    };
    let deal = Deal { seed, bag: bag.map(values), deck: deck.map(values) };
    Game::wrap(py, colorcore::Game::from_layout(&layout, rules.0, &deal).map_err(raise)?)
}

/// The inverse of what [`from_layout`] reads.
pub fn layout_dict(py: Python<'_>, layout: Layout) -> PyResult<Bound<'_, PyDict>> {
    let held = |hand| match hand {
        Held::Known(cards) => names(cards).into_pyobject(py),
        Held::Unknown(count) => Ok(PyInt::new(py, count).into_any()),
    };
    let dict = PyDict::new(py);
    dict.set_item("board", names(layout.board))?;
    dict.set_item("tiles", layout.tiles.into_iter().map(names).collect::<Vec<_>>())?;
    dict.set_item("cards", layout.cards.into_iter().map(held).collect::<PyResult<Vec<_>>>()?)?;
    dict.set_item("scores", layout.scores)?;
    dict.set_item("phase", layout.phase.name())?;
    dict.set_item("current_player", layout.current_player)?;
    dict.set_item("actions_left", layout.actions_left)?;
    dict.set_item("played_cards", names(layout.played_cards))?;
    Ok(dict)
}
