//! This machine's hardware, and its limit on open files.

use asrmark_journal::Hardware;
use nvml_wrapper::Nvml;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::{Error, Result};

/// For the journal, the runtime, models and standard streams.
const OTHER_DESCRIPTORS: u64 = 64;

pub fn hardware() -> Hardware {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted).ok();
    let cpu = system.as_ref().and_then(|system| system.cpus().first()).map(|cpu| cpu.brand());
    let os = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.to_owned());
    Hardware {
        cpu: cpu.unwrap_or_default().trim().to_owned(),
        cores: std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32),
        memory_bytes: system.as_ref().map_or(0, System::total_memory),
        os: format!("{os}, {}", std::env::consts::ARCH),
        gpus: Nvml::init().map_or_else(
            |_| Vec::new(),
            |nvml| gpus(&nvml).filter_map(|gpu| gpu.name().ok()).collect(),
        ),
    }
}

pub(crate) fn gpus(nvml: &Nvml) -> impl Iterator<Item = nvml_wrapper::Device<'_>> {
    (0..nvml.device_count().unwrap_or(0)).filter_map(|index| nvml.device_by_index(index).ok())
}

/// Raises the limit on open files to what `calls` need at `each` apiece, or says that it cannot.
pub fn reserve_descriptors(calls: u32, each: u32) -> Result<()> {
    let needed = u64::from(calls) * u64::from(each) + OTHER_DESCRIPTORS;
    let limit = asrmark_os::raise_descriptor_limit(needed);
    if limit < needed { Err(Error::Descriptors { calls, needed, limit }) } else { Ok(()) }
}

/// How many calls at `each` descriptors apiece are possible, up to `calls`.
pub fn calls_possible(calls: u32, each: u32) -> u32 {
    match reserve_descriptors(calls, each) {
        Err(Error::Descriptors { limit, .. }) => {
            (limit.saturating_sub(OTHER_DESCRIPTORS) / u64::from(each)).max(1) as u32
        }
        _ => calls,
    }
}
