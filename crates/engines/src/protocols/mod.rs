//! One adapter for each protocol.

use std::sync::Arc;

use crate::{EngineSpec, FileEngine, SpecError, StreamEngine};

type Adapters = (Arc<dyn FileEngine>, Option<Arc<dyn StreamEngine>>);

pub(crate) fn adapters(spec: &EngineSpec, _key: Option<&str>) -> Result<Adapters, SpecError> {
    Err(spec.error("this kind is not built yet"))
}
