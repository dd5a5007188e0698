//! The kernel's counters at one moment, and what two such readings say that other work took.
//!
//! An engine loses time only while its threads wait for a CPU, and other work can be the cause of
//! no more of that than it used itself. So other work on spare cores takes nothing, and neither
//! does an engine that starts more threads than it has cores.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use asrmark_engines::EngineSpec;

use super::limit::{Limit, LimitUse};
use super::processes::{Bystanders, Processes, Usage};
use super::{SPAN, field, numbers};

/// The unit of CPU time in `/proc`.
pub(super) const TICK_S: f64 = 0.01;
/// Of our own CPU time, the share that may look like other work: the kernel's threads work for us,
/// and it samples some counters.
const UNCERTAIN_SHARE: f64 = 0.03;
/// With less idle time than this share, the cores are full.
const FULL_BELOW_IDLE: f64 = 0.1;
/// An engine that is not kept busy is taken to work for at least this share of the time.
const LEAST_DUTY: f64 = 0.25;

pub(super) struct Meter {
    processes: Processes,
    /// Those on which the engine may run.
    cores: BTreeSet<u64>,
    limit: Option<Limit>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Reading {
    pub cores: Cores,
    pub usage: Usage,
    pub limit: Option<LimitUse>,
}

/// Times are sums over the engine's cores.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Cores {
    pub count: f64,
    pub busy_s: f64,
    pub idle_s: f64,
    /// The threads of the whole machine that run or want to, less the one that reads this.
    pub runnable: f64,
}

/// In seconds of one core.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Taken {
    pub engine_s: f64,
    pub lost_s: f64,
    pub other_s: f64,
}

/// Only where the kernel counts how long threads wait, as Linux does.
pub fn can_measure_other_work() -> bool {
    read_to_string("/proc/self/schedstat").is_ok()
}

impl Meter {
    /// `None` where the engine's processes are not known to be on this machine.
    pub fn of(spec: &EngineSpec, bystanders: &Bystanders) -> Option<Self> {
        can_measure_other_work().then_some(())?;
        let processes = Processes::of(spec, bystanders)?;
        let status = |pid| read_to_string(format!("/proc/{pid}/status")).ok();
        let statuses = processes.roots().into_iter().filter_map(status);
        let cores = statuses.flat_map(|status| allowed_cores(&status)).collect();
        Some(Self { limit: Limit::of(processes.roots()[0]), cores, processes })
    }

    pub fn leave_out_this_thread(&mut self) {
        self.processes.leave_out_this_thread();
    }

    /// See [`Processes::add_called_servers`].
    pub fn add_called_servers(&mut self) -> bool {
        self.processes.add_called_servers()
    }

    pub fn read(&self) -> Option<Reading> {
        let cores = Cores::parse(&read_to_string("/proc/stat").ok()?, &self.cores)?;
        let limit = self.limit.as_ref().and_then(Limit::read);
        Some(Reading { cores, usage: self.processes.usage()?, limit })
    }
}

/// From a list such as `0-3,8`.
pub(super) fn allowed_cores(status: &str) -> Vec<u64> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse::<u64>().ok()?..=last.parse().ok()?)
    };
    let list = field(status, "Cpus_allowed_list:").unwrap_or_default();
    list.split(',').filter_map(range).flatten().collect()
}

impl Cores {
    pub fn parse(stat: &str, allowed: &BTreeSet<u64>) -> Option<Self> {
        let running = numbers(field(stat, "procs_running")?).next()?;
        let mut cores = Self { runnable: running.saturating_sub(1) as f64, ..Self::default() };
        // The line of totals has no number after `cpu`.
        let lines = stat.lines().filter_map(|line| line.strip_prefix("cpu"));
        for line in lines.filter(|line| !line.starts_with(' ')) {
            if let [core, user, nice, system, idle, io, ..] = Vec::from_iter(numbers(line))[..]
                && allowed.contains(&core)
            {
                cores.count += 1.0;
                cores.busy_s += (user + nice + system) as f64 * TICK_S;
                cores.idle_s += (idle + io) as f64 * TICK_S;
            }
        }
        (cores.count > 0.0).then_some(cores)
    }
}

impl Reading {
    pub fn taken_since(&self, before: &Self, wall_s: f64) -> Taken {
        let since = |counter: fn(&Self) -> f64| counter(self) - counter(before);
        let (own_s, engine_s) = (since(|it| it.usage.own_s), since(|it| it.usage.engine_s));
        // A process has left with its count, so ours cannot be told from other work.
        if own_s < -TICK_S / 2.0 {
            return Taken::default();
        }
        let (all_s, idle_s) = (self.cores.count * wall_s, since(|it| it.cores.idle_s));
        let busy_s = since(|it| it.cores.busy_s).min(all_s - idle_s);

        let (ran_s, mut waited_s) = threads_since(&self.usage, &before.usage, wall_s);
        // Threads that have ended leave no count of their wait, so they get the machine's average.
        if idle_s < FULL_BELOW_IDLE * all_s {
            let runnable = self.cores.runnable.midpoint(before.cores.runnable);
            let waiting_per_core = (runnable / self.cores.count - 1.0).max(0.0);
            waited_s += (engine_s - ran_s - TICK_S).max(0.0) * waiting_per_core;
        }
        // A container that has used up its limit competes within itself, whatever the host does.
        let limit = self
            .limit
            .zip(before.limit)
            .map(|(now, then)| (now.used_s - then.used_s, now.throttled_s - then.throttled_s));
        let (used_s, throttled_s) = limit.filter(|it| it.1 > 0.0).unwrap_or((busy_s, 0.0));
        let other_s = (used_s - own_s * (1.0 + UNCERTAIN_SHARE) - 2.0 * TICK_S).max(0.0);
        Taken { engine_s, lost_s: other_s.min(waited_s.max(throttled_s)), other_s }
    }
}

/// How long the engine's threads ran and waited.
fn threads_since(now: &Usage, before: &Usage, wall_s: f64) -> (f64, f64) {
    now.threads.iter().fold((0.0, 0.0), |(ran_s, waited_s), (id, now)| {
        let then = before.threads.get(id).copied().unwrap_or_default();
        let gain = |now: f64, then: f64| (now - then).clamp(0.0, wall_s);
        (ran_s + gain(now.ran_s, then.ran_s), waited_s + gain(now.waited_s, then.waited_s))
    })
}

impl Taken {
    /// The share of the engine's time that was lost.
    pub fn share(&self, wall_s: f64, is_kept_busy: bool) -> f64 {
        let duty = if is_kept_busy { 1.0 } else { LEAST_DUTY };
        self.lost_s / (self.engine_s + self.lost_s).max(duty * wall_s.max(SPAN.as_secs_f64()))
    }
}
