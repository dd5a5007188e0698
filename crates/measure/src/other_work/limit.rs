//! The CPU limit of a container, which Linux keeps in a control group of version 1 or 2.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use super::{field, numbers};

pub(super) enum Limit {
    V1 { cpu: PathBuf, accounts: PathBuf },
    V2(PathBuf),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct LimitUse {
    /// By all the group's processes.
    pub used_s: f64,
    /// How long they were held back for having used the limit up.
    pub throttled_s: f64,
}

impl Limit {
    pub fn of(pid: u64) -> Option<Self> {
        let groups = read_to_string(format!("/proc/{pid}/cgroup")).ok()?;
        Self::nearest(&groups, Path::new("/sys/fs/cgroup"))
    }

    /// The innermost limit on a process that is in `groups`.
    pub fn nearest(groups: &str, mount: &Path) -> Option<Self> {
        let outwards = |controller: &'static str| {
            let group = groups.lines().find_map(|line| {
                let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
                controllers.split(',').any(|it| it == controller).then_some(Path::new(group))
            });
            group.into_iter().flat_map(Path::ancestors)
        };
        // No limit is written `max` or `-1`.
        let is_set = |file: PathBuf| {
            read_to_string(file).is_ok_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        };
        let v1 = outwards("cpu").find_map(|group| {
            let [cpu, accounts] = ["cpu", "cpuacct"].map(|folder| mount.join(folder).join(group));
            is_set(cpu.join("cpu.cfs_quota_us")).then_some(Self::V1 { cpu, accounts })
        });
        let mut v2 = outwards("").map(|group| mount.join(group));
        v1.or_else(|| v2.find(|folder| is_set(folder.join("cpu.max"))).map(Self::V2))
    }

    pub fn read(&self) -> Option<LimitUse> {
        let (Self::V1 { cpu: folder, .. } | Self::V2(folder)) = self;
        let stat = read_to_string(folder.join("cpu.stat")).ok()?;
        let number = |text: &str| Some(numbers(text).next()? as f64);
        Some(match self {
            Self::V1 { accounts, .. } => LimitUse {
                used_s: number(&read_to_string(accounts.join("cpuacct.usage")).ok()?)? / 1e9,
                throttled_s: number(field(&stat, "throttled_time")?)? / 1e9,
            },
            Self::V2(_) => LimitUse {
                used_s: number(field(&stat, "usage_usec")?)? / 1e6,
                throttled_s: number(field(&stat, "throttled_usec")?)? / 1e6,
            },
        })
    }
}
