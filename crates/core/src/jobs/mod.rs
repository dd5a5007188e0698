//! One module for each command.

pub mod calibrate;
pub mod compare;
pub mod corpus;
pub mod demo;
pub mod engines;
pub mod exclude;
pub mod live;
pub(crate) mod regions;
pub mod report;
pub mod review;
pub mod rtf;
pub mod run;
pub mod schema;
pub mod score;
pub mod serve;
pub mod synth;
pub mod texts;
mod time_again;
