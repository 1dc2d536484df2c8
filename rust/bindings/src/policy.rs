//! Policies. Python checks the types of their settings, and the core the values.

use std::ops::Deref;
use std::sync::Arc;

use colorcore::{Exploring, Fast, Mlp, POLICIES};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{raise, refuse};
use crate::game::View;
use crate::network::{Network, or_shipped};

#[derive(Clone)]
enum Held {
    Named(&'static dyn colorcore::Policy),
    Made(Arc<dyn colorcore::Policy>),
}

impl Deref for Held {
    type Target = dyn colorcore::Policy;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Named(policy) => *policy,
            Self::Made(policy) => &**policy,
        }
    }
}

#[pyclass(frozen, module = "colorcore._native")]
pub struct Policy(Held);

impl Policy {
    fn made(policy: colorcore::Result<impl colorcore::Policy + 'static>) -> PyResult<Self> {
        Ok(Self(Held::Made(Arc::new(policy.map_err(raise)?))))
    }

    pub fn core(&self) -> &dyn colorcore::Policy {
        &*self.0
    }
}

pub fn named(name: &str) -> Option<&'static dyn colorcore::Policy> {
    POLICIES.iter().find(|(known, _)| *known == name).map(|&(_, policy)| policy)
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
        let unknown = || refuse(format!("{name:?} is not a known policy"));
        named(name).map(|policy| Self(Held::Named(policy))).ok_or_else(unknown)
    }

    #[staticmethod]
    fn net(network: Option<&Network>) -> Self {
        Self(Held::Made(Arc::new(or_shipped(network).clone())))
    }

    #[staticmethod]
    fn tuned_parameters(py: Python<'_>) -> Bound<'_, PyArray1<f32>> {
        PyArray1::from_slice(py, Fast::TUNED.parameters())
    }

    #[staticmethod]
    fn fast(parameters: PyReadonlyArray1<f32>) -> PyResult<Self> {
        Self::made(Fast::new(parameters.as_slice()?))
    }

    #[staticmethod]
    fn linear(weights: PyReadonlyArray1<f32>, looks: usize) -> PyResult<Self> {
        Self::made(Mlp::linear(weights.as_slice()?, looks))
    }

    #[staticmethod]
    fn mlp(widths: Vec<usize>, parameters: PyReadonlyArray1<f32>, looks: usize) -> PyResult<Self> {
        Self::made(Mlp::new(&widths, parameters.as_slice()?, looks))
    }

    fn exploring(&self, epsilon: f64, temperature: f64) -> PyResult<Self> {
        Self::made(Exploring::new(self.0.clone(), epsilon, temperature))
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
