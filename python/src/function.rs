//! A Python function as an engine.

use std::time::Instant;

use asrmark_core::audio::Pcm;
use asrmark_core::engines::{
    Answer, BlockingEngine, Cancel, Ends, Engine, EngineSpec, Failure, Raw, Reported,
};
use asrmark_types::Model;
use pyo3::exceptions::{PyKeyboardInterrupt, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};

/// An `asrmark.FunctionEngine`.
#[derive(FromPyObject)]
pub struct Function {
    function: Py<PyAny>,
    sync: Option<Py<PyAny>>,
    /// Wraps bytes in the array that the function takes.
    samples: Py<PyAny>,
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

    fn wait(&self, py: Python) -> PyResult<()> {
        self.sync.as_ref().map_or(Ok(()), |sync| sync.call0(py).map(drop))
    }

    /// The clock is read here, so that making the array is no part of the model's time.
    fn call(&self, py: Python, floats: &[u8]) -> PyResult<Answer> {
        let samples = self.samples.call1(py, (PyByteArray::new(py, floats),))?;
        self.wait(py)?;
        let started = Instant::now();
        let returned = self.function.bind(py).call1((samples,));
        let waited = self.wait(py);
        let decode_ms = Some(started.elapsed().as_secs_f64() * 1e3);
        let reported = Reported { decode_ms, ..Reported::default() };
        let text = text_of(&returned?)?;
        waited.map(|()| Answer { reported, ..Answer::text(text) })
    }
}

impl BlockingEngine for Function {
    /// Imports NumPy and lets earlier work end, before any clock runs.
    fn load(&mut self) -> Result<Option<Model>, Failure> {
        with_python(|py| {
            self.samples.call1(py, (PyByteArray::new(py, &[]),)).and_then(|_| self.wait(py))
        })?;
        // A model with no load time would be given the time of this method.
        Ok(self.model().filter(|model| model.load_ms.is_some()))
    }

    fn transcribe(&mut self, pcm: &Pcm, _: Option<&str>, _: &Cancel) -> Result<Answer, Failure> {
        let floats: Vec<_> = pcm.to_f32().into_iter().map(f32::to_ne_bytes).collect();
        let answer = with_python(|py| self.call(py, floats.as_flattened()))?;
        Ok(Answer { model: self.model(), ..answer })
    }
}

fn text_of(returned: &Bound<PyAny>) -> PyResult<String> {
    let text = returned.get_item("text").unwrap_or_else(|_| returned.clone());
    match text.cast::<PyString>() {
        Ok(text) => Ok(text.to_string_lossy().into_owned()),
        Err(_) => {
            let kind = text.get_type().name()?;
            Err(PyTypeError::new_err(format!(
                "the function returned {kind}; return the text as a str"
            )))
        }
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
