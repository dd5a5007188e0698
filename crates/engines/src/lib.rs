//! Adapters for speech recognisers, and the worker protocol server.
