use std::collections::BTreeSet;

use super::limit::{Limit, LimitUse};
use super::processes::{ThreadTimes, Usage};
use super::reading::{Cores, Reading, allowed_cores};

/// One second, in which the engine's threads each run and wait for the given times, and other work
/// uses `other_s`.
fn second(cores: f64, threads: &[(f64, f64)], other_s: f64) -> Reading {
    let own_s: f64 = threads.iter().map(|thread| thread.0).sum();
    let threads = threads.iter().map(|&(ran_s, waited_s)| ThreadTimes { ran_s, waited_s });
    let busy_s = own_s + other_s;
    Reading {
        cores: Cores { count: cores, busy_s, idle_s: cores - busy_s, ..Cores::default() },
        usage: Usage { own_s, engine_s: own_s, threads: (0..).zip(threads).collect() },
        limit: Some(LimitUse::default()),
    }
}

/// In whole percent.
fn lost(reading: &Reading, is_kept_busy: bool) -> u32 {
    let mut before = second(0.0, &[], 0.0);
    before.cores.runnable = reading.cores.runnable;
    (100.0 * reading.taken_since(&before, 1.0).share(1.0, is_kept_busy)).round() as u32
}

#[test]
fn an_engine_loses_the_time_in_which_it_waits_behind_other_work() {
    assert_eq!(lost(&second(2.0, &[(0.5, 0.5)], 1.5), true), 50);
    assert_eq!(lost(&second(2.0, &[(0.25, 0.75); 2], 1.5), true), 75);
    let streaming = second(2.0, &[(0.05, 0.05)], 1.95);
    assert_eq!([true, false].map(|is_kept_busy| lost(&streaming, is_kept_busy)), [5, 20]);
}

#[test]
fn other_work_on_spare_cores_and_an_engine_in_its_own_way_take_nothing() {
    assert_eq!(lost(&second(64.0, &[(1.0, 0.0); 8], 40.0), true), 0);
    assert_eq!(lost(&second(2.0, &[(0.24, 0.76); 8], 0.07), true), 0);
}

#[test]
fn programs_that_have_ended_are_taken_to_have_waited_as_the_others_do() {
    let mut ended = second(2.0, &[(0.51, 0.0)], 1.49);
    ended.usage.threads.clear();
    let with = |runnable| Reading { cores: Cores { runnable, ..ended.cores }, ..ended.clone() };
    assert_eq!([2.0, 4.0].map(|runnable| lost(&with(runnable), true)), [0, 50]);
}

#[test]
fn under_a_limit_only_work_in_the_same_container_competes() {
    let limited = |used_s| Reading {
        limit: Some(LimitUse { used_s, throttled_s: 2.0 }),
        ..second(64.0, &[(0.5, 0.5); 2], 30.0)
    };
    assert_eq!([1.0, 2.05].map(|used_s| lost(&limited(used_s), true)), [0, 50]);
}

#[test]
fn a_process_that_leaves_with_its_count_is_not_taken_for_other_work() {
    let mut before = second(0.0, &[], 0.0);
    before.usage.own_s = 100.0;
    assert_eq!(second(2.0, &[(0.5, 0.5); 4], 0.0).taken_since(&before, 1.0).lost_s, 0.0);
}

#[test]
fn only_the_cores_that_the_engine_may_use_count() {
    let allowed = BTreeSet::from_iter(allowed_cores("Name:\tx\nCpus_allowed_list:\t1-2,7\n"));
    assert_eq!(allowed, BTreeSet::from([1, 2, 7]));
    let stat = "cpu  1 9 9 9 9 9 9 9 9 9\ncpu0 9 9 9 9 9 9 9 9 0 0\n\
                cpu1 100 200 100 150 50 9 9 100 0 0\nprocs_running 3\n";
    let cores = Cores { count: 1.0, busy_s: 4.0, idle_s: 2.0, runnable: 2.0 };
    assert_eq!(Cores::parse(stat, &allowed), Some(cores));
}

#[test]
fn the_nearest_limit_is_found_in_either_version_of_control_groups() {
    let mount = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("pod/app/cpu.max", "max 100000"),
        ("pod/cpu.max", "200000 100000"),
        ("pod/cpu.stat", "usage_usec 3000000\nnr_throttled 9\nthrottled_usec 500000"),
        ("cpu/free/cpu.cfs_quota_us", "-1"),
        ("cpu/box/cpu.cfs_quota_us", "50000"),
        ("cpu/box/cpu.stat", "nr_throttled 9\nthrottled_time 500000000"),
        ("cpuacct/box/cpuacct.usage", "3000000000"),
    ] {
        let path = mount.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let read = |groups| Limit::nearest(groups, mount.path())?.read();
    let used = Some(LimitUse { used_s: 3.0, throttled_s: 0.5 });
    assert_eq!([read("0::/pod/app\n"), read("3:cpuset:/\n2:cpu,cpuacct:/box\n0::/\n")], [used; 2]);
    assert_eq!([read("0::/\n"), read("1:cpu:/free\n")], [None; 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_is_found_by_its_port_and_the_programs_started_since_are_the_engines() {
    use std::process::{Command, Stdio};

    use super::processes::{Bystanders, Processes};

    let start = || Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut earlier = start();
    let bystanders = Bystanders::now();
    let mut later = start();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let spec = format!("a=worker:http://{}", listener.local_addr().unwrap()).parse().unwrap();
    let processes = Processes::of(&spec, &bystanders).unwrap();
    assert_eq!(processes.roots(), [u64::from(std::process::id())]);
    let threads = processes.usage().unwrap().threads;
    let counted = [&earlier, &later].map(|program| threads.contains_key(&program.id().into()));
    assert_eq!(counted, [false, true]);
    drop(listener);
    assert!(Processes::of(&spec, &bystanders).is_none());
    assert!(earlier.wait().is_ok() && later.wait().is_ok());
}

#[cfg(target_os = "linux")]
#[test]
fn the_server_that_a_program_calls_is_found() {
    use std::process::{Command, Stdio};

    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let script =
        format!("exec cat 3<>/dev/tcp/127.0.0.1/{}", listener.local_addr().unwrap().port());
    let mut caller =
        Command::new("bash").args(["-c", &script]).stdin(Stdio::piped()).spawn().unwrap();
    let _call = listener.accept().unwrap();
    let called = super::server::called_by(&[caller.id().into()]);
    assert!(called.contains(&std::process::id().into()));
    caller.wait().unwrap();
    assert!(super::server::called_by(&[caller.id().into()]).is_empty());
}
