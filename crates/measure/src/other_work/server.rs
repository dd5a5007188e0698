//! Finds the processes of a server on this machine from its address.

use std::fs::{read_link, read_to_string};
use std::net::{IpAddr, UdpSocket};
use std::path::PathBuf;

use super::processes::numbered_entries;

/// These only pass connections on, so the engine behind one would be taken for other work.
const FORWARDERS: [&str; 13] = [
    "caddy",
    "docker-proxy",
    "envoy",
    "haproxy",
    "kubectl",
    "nginx",
    "pasta",
    "rootlesskit",
    "rootlessport",
    "slirp4netns",
    "socat",
    "ssh",
    "traefik",
];
const LISTENING: &str = "0A";

/// The processes that listen at `HOST:PORT`, as far as we may look into them.
pub(super) fn listening_at(destination: &str) -> Vec<u64> {
    let Some(port) = local_port(destination) else { return Vec::new() };
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(read_to_string);
    let sockets: Vec<_> = tables.iter().flatten().flat_map(|it| sockets_at(it, port)).collect();
    let listens = |pid: &u64| {
        let mut open = numbered_entries(&format!("/proc/{pid}/fd"));
        open.any(|fd| {
            read_link(format!("/proc/{pid}/fd/{fd}")).is_ok_and(|it| sockets.contains(&it))
        })
    };
    let forwards = |pid: &u64| {
        read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|it| FORWARDERS.contains(&it.trim()))
    };
    let candidates = numbered_entries("/proc").take_while(|_| !sockets.is_empty());
    candidates.filter(|pid| listens(pid) && !forwards(pid)).collect()
}

fn local_port(destination: &str) -> Option<u16> {
    let (host, port) = destination.rsplit_once(':')?;
    // Only an address of this machine can be bound.
    let is_ours = |address: IpAddr| address.is_loopback() || UdpSocket::bind((address, 0)).is_ok();
    let is_local = host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(is_ours);
    port.parse().ok().filter(|_| is_local)
}

/// What a descriptor of each socket that listens on `port` links to.
fn sockets_at(table: &str, port: u16) -> Vec<PathBuf> {
    let suffix = format!(":{port:04X}");
    let socket = |line: &str| match Vec::from_iter(line.split_ascii_whitespace())[..] {
        [_, local, _, LISTENING, _, _, _, _, _, inode, ..] if local.ends_with(&suffix) => {
            Some(format!("socket:[{inode}]").into())
        }
        _ => None,
    };
    table.lines().filter_map(socket).collect()
}
