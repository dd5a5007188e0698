//! The method's rules, on journals and transcripts built by hand.

mod damage;
mod dropped;
mod gate;
mod groups;
mod journal;
mod live;
mod merging;
mod other_work;
mod ranking;
mod review;
mod same_input;
mod suite;
mod timing;
mod transcripts;
mod turns;
mod untranscribed;
mod verdicts;
