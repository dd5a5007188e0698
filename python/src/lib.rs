//! Python bindings for asrmark.
