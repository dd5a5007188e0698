//! The model behind an engine, as the engine describes it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Model {
    pub name: Option<String>,
    pub version: Option<String>,
    pub dtype: Option<String>,
    pub device: Option<String>,
    pub load_ms: Option<f64>,
}

impl Model {
    fn identity(&self) -> [Option<&str>; 4] {
        [&self.name, &self.version, &self.dtype, &self.device].map(Option::as_deref)
    }

    /// Whether the two disagree on something that both state. Load time is no part of identity.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.identity()
            .into_iter()
            .zip(other.identity())
            .any(|pair| matches!(pair, (Some(own), Some(their)) if own != their))
    }

    /// Takes from `other` whatever `self` does not state.
    pub fn fill_from(&mut self, other: Self) {
        self.name = self.name.take().or(other.name);
        self.version = self.version.take().or(other.version);
        self.dtype = self.dtype.take().or(other.dtype);
        self.device = self.device.take().or(other.device);
        self.load_ms = self.load_ms.or(other.load_ms);
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known: Vec<_> = self.identity().into_iter().flatten().collect();
        formatter.write_str(&known.join(" "))
    }
}
