//! Finds the processes of a server on this machine, from its address or from its callers.

use std::collections::HashSet;
use std::fs::{read_link, read_to_string};
use std::net::{IpAddr, UdpSocket};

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
/// Looking through more sockets than this would itself make a large load's calls late. The servers
/// that an engine calls are found before such a load has built up.
const MOST_SOCKETS: usize = 1_000;
const LISTENING: &str = "0A";

/// A line of the kernel's table. An end is `ADDRESS:PORT`, in hexadecimal.
struct Socket {
    local: String,
    remote: String,
    is_listening: bool,
    inode: u64,
}

/// The processes that listen at `HOST:PORT`, as far as we may look into them.
pub(super) fn listening_at(destination: &str) -> Vec<u64> {
    let Some(port) = local_port(destination) else { return Vec::new() };
    listeners(&sockets(), &HashSet::from([port]))
}

/// The processes that listen where one of `callers` has a connection to this machine.
pub(super) fn called_by(callers: &[u64]) -> Vec<u64> {
    let held = callers.iter().flat_map(|&pid| socket_inodes(pid));
    let held = HashSet::<_>::from_iter(held.take(MOST_SOCKETS + 1));
    if held.is_empty() || held.len() > MOST_SOCKETS {
        return Vec::new();
    }
    let sockets = sockets();
    let calls = sockets.iter().filter(|it| !it.is_listening && held.contains(&it.inode));
    let local_port = |call: &Socket| {
        let ((from, _), (to, port)) = (split_end(&call.local)?, split_end(&call.remote)?);
        (from == to).then_some(port)
    };
    listeners(&sockets, &calls.filter_map(local_port).collect())
}

fn listeners(sockets: &[Socket], ports: &HashSet<u16>) -> Vec<u64> {
    let is_wanted = |socket: &&Socket| {
        socket.is_listening && split_end(&socket.local).is_some_and(|end| ports.contains(&end.1))
    };
    let inodes = Vec::from_iter(sockets.iter().filter(is_wanted).map(|socket| socket.inode));
    let listens = |&pid: &u64| socket_inodes(pid).any(|inode| inodes.contains(&inode));
    let forwards = |pid: &u64| {
        read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|it| FORWARDERS.contains(&it.trim()))
    };
    let candidates = numbered_entries("/proc").take_while(|_| !inodes.is_empty());
    candidates.filter(|pid| listens(pid) && !forwards(pid)).collect()
}

fn local_port(destination: &str) -> Option<u16> {
    let (host, port) = destination.rsplit_once(':')?;
    // Only an address of this machine can be bound.
    let is_ours = |address: IpAddr| address.is_loopback() || UdpSocket::bind((address, 0)).is_ok();
    let is_local = host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(is_ours);
    port.parse().ok().filter(|_| is_local)
}

fn sockets() -> Vec<Socket> {
    let socket = |line: &str| match Vec::from_iter(line.split_ascii_whitespace())[..] {
        [_, local, remote, state, _, _, _, _, _, inode, ..] => Some(Socket {
            local: local.into(),
            remote: remote.into(),
            is_listening: state == LISTENING,
            inode: inode.parse().ok()?,
        }),
        _ => None,
    };
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"].map(read_to_string);
    tables.iter().flatten().flat_map(|table| table.lines()).filter_map(socket).collect()
}

fn split_end(end: &str) -> Option<(&str, u16)> {
    let (address, port) = end.split_once(':')?;
    Some((address, u16::from_str_radix(port, 16).ok()?))
}

fn socket_inodes(pid: u64) -> impl Iterator<Item = u64> {
    numbered_entries(&format!("/proc/{pid}/fd")).filter_map(move |fd| {
        let target = read_link(format!("/proc/{pid}/fd/{fd}")).ok()?;
        target.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.parse().ok()
    })
}
