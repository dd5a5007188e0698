//! Synthetic speech corpora from recipes and voices.
