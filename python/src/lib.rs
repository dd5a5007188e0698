//! Python bindings for asrmark. They convert arguments and results; the work is `asrmark_core`'s.

mod commands;
mod convert;
mod errors;
mod function;
mod jiwer;
mod job;
mod report;
mod run;
mod score;
mod segments;
mod texts;
mod threads;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `asrmark` program and gives its exit status.
#[pyfunction]
fn main(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| asrmark::main(args))
}

/// A sample is the rows of the lowest rank.
#[pyfunction]
fn sample_rank(seed: u64, row: u64) -> u64 {
    asrmark_core::corpus::sample_rank(seed, row)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(sample_rank, module)?)?;
    score::register(module)?;
    segments::register(module)?;
    report::register(module)?;
    module.add_function(wrap_pyfunction!(run::measure, module)?)?;
    module.add_function(wrap_pyfunction!(run::demo, module)?)?;
    module.add_function(wrap_pyfunction!(commands::command, module)?)?;
    jiwer::register(module)
}
