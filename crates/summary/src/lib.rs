//! Figures and rankings from journals or transcripts.
