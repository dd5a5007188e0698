//! Every adapter against loopback mocks that answer well and badly.

mod command;
mod connections;
mod hosted;
mod imitators;
mod keys;
mod mock;
mod own_thread;
mod realtime;
mod streams;
mod telephone;
mod turn_ends;
mod uploads;
mod worker;
mod wyoming;
