//! Policies. Python checks the types of their settings, and the core the values.

use std::sync::Arc;

use colorcore::POLICIES;
use pyo3::prelude::*;

use crate::errors::{raise, refuse};
use crate::game::View;
use crate::network::{Network, or_shipped};

enum Held {
    Named(&'static dyn colorcore::Policy),
    Made(Arc<dyn colorcore::Policy + Send>),
}

#[pyclass(frozen, module = "colorcore._native")]
pub struct Policy(Held);

impl Policy {
    pub fn core(&self) -> &dyn colorcore::Policy {
        match &self.0 {
            Held::Named(policy) => *policy,
            Held::Made(policy) => &**policy,
        }
    }
}

/// The core's policies for `policy=`: one for all seats, or one for each.
pub fn cores(given: &[Py<Policy>]) -> Vec<&dyn colorcore::Policy> {
    given.iter().map(|policy| policy.get().core()).collect()
}

#[pymethods]
impl Policy {
    #[staticmethod]
    fn names() -> Vec<&'static str> {
        POLICIES.iter().map(|(name, _)| *name).collect()
    }

    #[staticmethod]
    fn named(name: &str) -> PyResult<Self> {
        let found = POLICIES.iter().find(|(known, _)| *known == name);
        let unknown = || refuse(format!("{name:?} is not a known policy"));
        found.map(|&(_, policy)| Self(Held::Named(policy))).ok_or_else(unknown)
    }

    #[staticmethod]
    fn net(network: Option<&Network>) -> Self {
        Self(Held::Made(Arc::new(or_shipped(network).clone())))
    }

    /// About how many nanoseconds an action takes.
    #[getter]
    fn cost(&self) -> usize {
        self.core().cost().0
    }

    fn choose(&self, view: &View, seed: u64) -> PyResult<u16> {
        Ok(self.core().choose_for(view.core(), seed).map_err(raise)?.0)
    }
}
