//! Drives the real program, as a user would.

mod corpus;
mod demo;
mod engines;
mod live;
mod outputs;
mod report;
mod rtf;
mod run;
mod score;
mod sheets;
mod support;
mod synth;
mod untranscribed;
mod verdicts;
