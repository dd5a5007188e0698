//! Which processes are asrmark's and the engine's, and the CPU time that they have had.

use std::collections::{BTreeSet, HashMap};
use std::fs::{read_dir, read_link, read_to_string};

use asrmark_engines::{EngineSpec, Runs};

use super::reading::TICK_S;
use super::{numbers, server};

/// A reading is made again if a process ends during it, up to this many times.
const TRIES: usize = 4;

/// The programs that this process had started before any engine, as a Python script may have.
#[derive(Debug, Clone, Default)]
pub struct Bystanders(Vec<u64>);

impl Bystanders {
    pub fn now() -> Self {
        Self(children(this_process()))
    }
}

pub(super) struct Processes {
    servers: Vec<u64>,
    /// The engine computes in this process, so this process's threads are its own.
    is_in_process: bool,
    /// This process and those that started it. One of them may be the server, as a notebook or a
    /// test is, and its other programs are not the engine's for that.
    ancestors: Vec<u64>,
    bystanders: Bystanders,
    measuring_thread: Option<u64>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Usage {
    /// The CPU time of asrmark and the engine, their ended programs included.
    pub own_s: f64,
    /// The engine's part of it.
    pub engine_s: f64,
    /// The engine's living threads, by id.
    pub threads: HashMap<u64, ThreadTimes>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ThreadTimes {
    pub ran_s: f64,
    /// Ready to run, with no CPU free.
    pub waited_s: f64,
}

struct Stat {
    parent: u64,
    own_s: f64,
    ended_children_s: f64,
}

impl Processes {
    /// `None` for an engine on another machine, or a server whose process cannot be found.
    pub fn of(spec: &EngineSpec, bystanders: &Bystanders) -> Option<Self> {
        let (named, destination) = (spec.pid().map(u64::from), spec.destination());
        let listening = destination.as_deref().map(server::listening_at).unwrap_or_default();
        let servers: Vec<_> = named.into_iter().chain(listening).collect();
        if destination.is_some() && servers.is_empty() {
            return None;
        }
        Some(Self {
            is_in_process: spec.kind.runs == Runs::InProcess || servers.contains(&this_process()),
            ancestors: std::iter::successors(Some(this_process()), |&pid| Some(stat(pid)?.parent))
                .collect(),
            bystanders: bystanders.clone(),
            measuring_thread: None,
            servers,
        })
    }

    /// The processes whose limits the engine runs under. There is at least one.
    pub fn roots(&self) -> Vec<u64> {
        if self.servers.is_empty() { vec![this_process()] } else { self.servers.clone() }
    }

    pub fn leave_out_this_thread(&mut self) {
        let path = read_link("/proc/thread-self").ok();
        self.measuring_thread = path.and_then(|path| path.file_name()?.to_str()?.parse().ok());
    }

    /// Adds the servers on this machine that the engine is calling, as a gateway or a script calls
    /// the one that holds the model. Says whether any is new.
    pub fn add_called_servers(&mut self) -> bool {
        let all = self.all();
        let callers = Vec::from_iter(all.iter().copied().filter(|it| !self.ancestors.contains(it)));
        let known = self.servers.len();
        self.servers.extend(server::called_by(&callers).into_iter().filter(|it| !all.contains(it)));
        self.servers.len() > known
    }

    pub fn usage(&self) -> Option<Usage> {
        (0..TRIES).find_map(|_| self.usage_of(&self.all()))
    }

    /// Parents come before their children.
    fn all(&self) -> Vec<u64> {
        let us = this_process();
        let living = self.servers.iter().copied().filter(|&pid| stat(pid).is_some());
        let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
        let mut unvisited: Vec<_> = [us].into_iter().chain(living).rev().collect();
        while let Some(pid) = unvisited.pop() {
            if !seen.insert(pid) {
                continue;
            }
            all.push(pid);
            if pid == us || !self.ancestors.contains(&pid) {
                let children = children(pid).into_iter();
                unvisited.extend(children.filter(|child| !self.bystanders.0.contains(child)));
            }
        }
        all
    }

    /// `None` if one has ended, since its time may have passed to a parent that was already read.
    fn usage_of(&self, pids: &[u64]) -> Option<Usage> {
        let mut usage = Usage::default();
        for &pid in pids {
            let stat = stat(pid)?;
            let counts_children = pid == this_process() || !self.ancestors.contains(&pid);
            let children_s = if counts_children { stat.ended_children_s } else { 0.0 };
            usage.own_s += stat.own_s + children_s;
            usage.engine_s += children_s;
            if pid != this_process() || self.is_in_process {
                usage.engine_s += stat.own_s;
                let threads = threads(pid).filter(|&id| Some(id) != self.measuring_thread);
                usage.threads.extend(threads.filter_map(|id| Some((id, thread_times(pid, id)?))));
            }
        }
        Some(usage)
    }
}

fn this_process() -> u64 {
    std::process::id().into()
}

/// The entries of a folder that are numbers.
pub(super) fn numbered_entries(folder: &str) -> impl Iterator<Item = u64> + use<> {
    let entries = read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

fn threads(pid: u64) -> impl Iterator<Item = u64> {
    numbered_entries(&format!("/proc/{pid}/task"))
}

fn children(pid: u64) -> Vec<u64> {
    let list = |thread| read_to_string(format!("/proc/{pid}/task/{thread}/children")).ok();
    Vec::from_iter(numbers(&threads(pid).filter_map(list).collect::<String>()))
}

fn thread_times(pid: u64, thread: u64) -> Option<ThreadTimes> {
    let text = read_to_string(format!("/proc/{pid}/task/{thread}/schedstat")).ok()?;
    let mut seconds = numbers(&text).map(|ns| ns as f64 / 1e9);
    Some(ThreadTimes { ran_s: seconds.next()?, waited_s: seconds.next()? })
}

fn stat(pid: u64) -> Option<Stat> {
    let bytes = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    // The program's name is in brackets, and may hold anything. proc(5) numbers the next field 3.
    let text = String::from_utf8_lossy(&bytes);
    let fields: Vec<_> = text.rsplit_once(')')?.1.split_ascii_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let seconds = |user: usize| Some((field(user)? + field(user + 1)?) as f64 * TICK_S);
    Some(Stat { parent: field(4)?, own_s: seconds(14)?, ended_children_s: seconds(16)? })
}
