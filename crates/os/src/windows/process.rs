//! A program in a job object of its own.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::Mutex;
use std::time::Instant;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, WAIT_OBJECT_0};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetExitCodeProcess, INFINITE, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use super::check;
use crate::{Ended, Watchdog, lock};

// `ResumeThread` needs a handle that the standard library keeps to itself.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Windows counts CPU time in steps of 100 ns.
const STEPS_PER_MS: f64 = 1e4;

/// A program and all that it starts. Ctrl-C does not reach them. They end when this is dropped,
/// and also if we are killed.
pub struct ProcessTree {
    child: Child,
    job: OwnedHandle,
    sampled_peak: Mutex<Option<u64>>,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; 256],
}

impl ProcessTree {
    /// Needs no watchdog, since the system closes the job when we die.
    pub fn spawn(command: &mut Command, _: &Watchdog) -> io::Result<Self> {
        let job = job_that_kills_when_closed()?;
        // It waits until it is in the job, so that all its children are too.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let process = child.as_raw_handle();
        // SAFETY: both handles are open.
        let started = unsafe {
            check(AssignProcessToJobObject(job.as_raw_handle(), process))
                .and_then(|()| check((NtResumeProcess(process) >= 0).into()))
        };
        started.inspect_err(|_| drop(child.kill()))?;
        Ok(Self { child, job, sampled_peak: Mutex::default() })
    }

    /// Its output streams, if both are piped.
    pub fn take_pipes(&mut self) -> Option<(ChildStdout, ChildStderr)> {
        self.child.stdout.take().zip(self.child.stderr.take())
    }

    /// How the program ended, if it has. Not for use after [`Self::wait`].
    pub fn status(&self) -> Option<ExitStatus> {
        self.exit(0)
    }

    /// Notes the memory in use now, for [`Ended::peak_memory_bytes`].
    pub fn sample_memory(&self) {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; _] };
        self.ask_job(JobObjectBasicProcessIdList, &mut members);
        let open = |&id: &usize| {
            // SAFETY: the call returns a new handle or null.
            unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)).ok() }
        };
        let processes = members.ids.iter().take(members.listed as usize).filter_map(open);
        let largest = processes.filter_map(|process| peak_memory_of(&process)).max();
        let mut peak = lock(&self.sampled_peak);
        *peak = peak.max(largest);
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Waits for the program, and ends whatever it left running. Call it once.
    pub fn wait(&self) -> Ended {
        let status = self.exit(INFINITE).unwrap_or(ExitStatus::from_raw(u32::MAX));
        let at = Instant::now();
        self.kill();
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.ask_job(JobObjectBasicAccountingInformation, &mut used);
        let cpu_ms = (used.TotalUserTime + used.TotalKernelTime) as f64 / STEPS_PER_MS;
        let peak_memory_bytes = peak_memory_of(&self.child).max(*lock(&self.sampled_peak));
        Ended { status, at, cpu_ms, peak_memory_bytes }
    }

    fn exit(&self, most_ms: u32) -> Option<ExitStatus> {
        let (process, mut code) = (self.child.as_raw_handle(), 0);
        // SAFETY: the handle is open, and `code` outlives the call.
        let has_ended = unsafe {
            WaitForSingleObject(process, most_ms) == WAIT_OBJECT_0
                && GetExitCodeProcess(process, &mut code) != 0
        };
        has_ended.then(|| ExitStatus::from_raw(code))
    }

    /// `T` is the structure of numbers that belongs to `question`.
    fn ask_job<T>(&self, question: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, answer) = (self.job.as_raw_handle(), std::ptr::from_mut(answer).cast());
        // SAFETY: the handle is open, and the call writes no more than a `T`.
        unsafe {
            QueryInformationJobObject(job, question, answer, size_of::<T>() as _, null_mut())
        };
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
        self.exit(INFINITE);
    }
}

/// Whether the system ended the program, which so chose no exit status.
pub fn has_crashed(status: ExitStatus) -> bool {
    // As 0xC0000005 for a bad address. A program's own -1 starts with another digit.
    status.code().is_none_or(|code| code as u32 >> 28 == 0xC)
}

fn job_that_kills_when_closed() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (kind, bytes) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the first call returns a new handle or null, and the second reads only `limits`.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        check(SetInformationJobObject(
            job.as_raw_handle(),
            kind,
            (&raw const limits).cast(),
            bytes,
        ))?;
        Ok(job)
    }
}

/// # Safety
///
/// `handle` must be null, or open and nobody else's to close.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller says so.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

fn peak_memory_of(process: &impl AsRawHandle) -> Option<u64> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let bytes = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call writes at most `bytes`, which `counters` has.
    check(unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, bytes) })
        .ok()?;
    Some(counters.PeakWorkingSetSize as u64).filter(|&peak| peak > 0)
}
