//! An engine's peak memory, where it runs on this machine.

use std::collections::HashSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use asrmark_engines::{EngineSpec, Runs};
use nvml_wrapper::Nvml;
use nvml_wrapper::enums::device::UsedGpuMemory;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::machine::gpus;

const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Peak {
    pub resident_bytes: Option<u64>,
    pub gpu_bytes: Option<u64>,
}

/// Samples a process and its descendants on a thread of its own.
pub(super) struct MemoryWatch {
    stop: mpsc::Sender<()>,
    sampler: thread::JoinHandle<Peak>,
}

impl MemoryWatch {
    /// `None` for an engine whose process is unknown.
    pub fn start(spec: &EngineSpec) -> Option<Self> {
        let (root, counts_root) = match (spec.pid(), spec.kind.runs) {
            (Some(pid), _) => (pid, true),
            (None, Runs::InProcess) => (std::process::id(), true),
            (None, Runs::PerCall | Runs::InHost) => (std::process::id(), false),
            (None, Runs::OnServer) => return None,
        };
        let (stop, stopped) = mpsc::channel();
        let sampler = thread::spawn(move || sample(Pid::from_u32(root), counts_root, &stopped));
        Some(Self { stop, sampler })
    }

    pub fn finish(self) -> Peak {
        drop(self.stop);
        self.sampler.join().unwrap_or_default()
    }
}

pub fn process_exists(pid: u32) -> bool {
    System::new().is_ok_and(|mut system| {
        refresh(&mut system);
        system.process(Pid::from_u32(pid)).is_some()
    })
}

fn refresh(system: &mut System) {
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    let _ = system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
}

fn sample(root: Pid, counts_root: bool, stopped: &mpsc::Receiver<()>) -> Peak {
    let mut peak = Peak::default();
    let Ok(mut system) = System::new() else { return peak };
    let nvml = Nvml::init().ok();
    loop {
        let last = stopped.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout);
        refresh(&mut system);
        let parent = |pid: &Pid| system.process(*pid)?.parent();
        let family: HashSet<Pid> = (system.processes().keys().copied())
            .filter(|&pid| counts_root || pid != root)
            .filter(|&pid| std::iter::successors(Some(pid), parent).take(64).any(|p| p == root))
            .collect();
        let resident = family.iter().filter_map(|&pid| Some(system.process(pid)?.memory()));
        peak.resident_bytes = peak.resident_bytes.max(resident.reduce(u64::saturating_add));
        peak.gpu_bytes = peak.gpu_bytes.max(nvml.as_ref().and_then(|nvml| on_gpus(nvml, &family)));
        if last {
            return peak;
        }
    }
}

fn on_gpus(nvml: &Nvml, family: &HashSet<Pid>) -> Option<u64> {
    gpus(nvml)
        .flat_map(|gpu| gpu.running_compute_processes().unwrap_or_default())
        .filter(|process| family.contains(&Pid::from_u32(process.pid)))
        .filter_map(|process| match process.used_gpu_memory {
            UsedGpuMemory::Used(bytes) => Some(bytes),
            UsedGpuMemory::Unavailable => None,
        })
        .reduce(u64::saturating_add)
}
