//! A Python function as an engine.

use std::ffi::CString;

use asrmark_core::audio::Pcm;
use asrmark_core::engines::{
    Answer, BlockingEngine, Cancel, Ends, Engine, EngineSpec, FUNCTION_CONVENTION, Failure, Raw,
    function_answer,
};
use asrmark_types::Model;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyBytes;

/// An `asrmark.FunctionEngine`.
#[derive(FromPyObject)]
pub struct Function {
    function: Py<PyAny>,
    sync: Option<Py<PyAny>>,
    description: String,
    identity: [Option<String>; 4],
    load_ms: Option<f64>,
    price_per_hour: Option<f64>,
}

impl Function {
    pub fn into_engine(self, name: &str) -> Engine {
        let mut spec = EngineSpec::function(name, &self.description);
        let price = self.price_per_hour.map(|price| ("price_per_hour".into(), price.to_string()));
        spec.options.extend(price);
        Engine::blocking(&spec, self)
    }

    fn model(&self) -> Option<Model> {
        let [name, version, dtype, device] = self.identity.clone();
        let model = Model { name, version, dtype, device, load_ms: self.load_ms };
        (model != Model::default()).then_some(model)
    }

    /// The answer as JSON. The convention reads the clock, and only around the function itself.
    fn call(&self, py: Python, pcm: &[u8], language: Option<&str>) -> PyResult<Vec<u8>> {
        let callee = convention(py)?.call_method1("Function", (&self.function, &self.sync))?;
        let answer = callee.call1((floats_of(py, pcm)?, language))?;
        convention(py)?.call_method1("encode", (answer,))?.extract()
    }
}

/// The module with which the host calls a function, so that both call it alike.
fn convention<'py>(py: Python<'py>) -> PyResult<&'py Bound<'py, PyModule>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let compile = || {
        let (source, name) = (CString::new(FUNCTION_CONVENTION)?, c"asrmark._function");
        PyModule::from_code(py, &source, name, name).map(Bound::unbind)
    };
    Ok(MODULE.get_or_try_init(py, compile)?.bind(py))
}

fn floats_of<'py>(py: Python<'py>, pcm: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    convention(py)?.call_method1("floats_of", (PyBytes::new(py, pcm),))
}

impl BlockingEngine for Function {
    /// Imports NumPy and lets earlier work end, before any clock runs.
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        with_python(|py| {
            floats_of(py, &[])?;
            self.sync.as_ref().map(|sync| sync.call0(py)).transpose()
        })?;
        // A model with no load time would be given the time of this method.
        Ok(self.model().filter(|model| model.load_ms.is_some()))
    }

    fn transcribe(
        &mut self,
        pcm: &Pcm,
        language: Option<&str>,
        _: &Cancel,
    ) -> Result<Answer, Failure> {
        let answer = with_python(|py| self.call(py, &pcm.le_bytes(), language))?;
        Ok(Answer { model: self.model(), ..function_answer(&answer)? })
    }
}

fn with_python<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Failure> {
    Python::try_attach(|py| work(py).map_err(|error| failure(py, &error)))
        .unwrap_or_else(|| Err(Failure::new(Ends::Engine, "Python is shutting down")))
}

fn failure(py: Python, error: &PyErr) -> Failure {
    if error.is_instance_of::<PyKeyboardInterrupt>(py) {
        // It means the whole run, and only the main thread can stop that.
        let _ = py.import("_thread").and_then(|threads| threads.call_method0("interrupt_main"));
        return Failure::new(Ends::Engine, "interrupted");
    }
    let stderr = error.traceback(py).and_then(|traceback| traceback.format().ok());
    Failure::new(Ends::Recording, error.to_string()).with_raw(Raw { stderr, ..Raw::default() })
}
