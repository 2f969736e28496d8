//! What one run of a command costs.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Usage {
    /// In seconds.
    pub wall: f64,
    cpu: f64,
    /// The peak resident size of the largest process, in bytes.
    memory: u64,
}

impl Usage {
    pub fn of(command: &mut Command) -> Usage {
        let started = Instant::now();
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let ended = child.unwrap().wait4().unwrap();
        // Status 1 only says that something was found.
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{command:?}: {}", ended.status);
        Usage {
            wall: started.elapsed().as_secs_f64(),
            cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            memory: ended.rusage.maxrss,
        }
    }

    pub fn median(mut runs: Vec<Usage>) -> Usage {
        runs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
        runs[runs.len() / 2]
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Usage { wall, cpu, memory } = self;
        write!(f, "{wall:>7.3} s wall {cpu:>7.3} s CPU {:>5} MB", memory / 1_000_000)
    }
}

/// Runs the two in turn, so that both meet the same machine, and prints the medians.
pub fn compare(title: &str, runs: usize, ours: &mut Command, (name, peer): (&str, &mut Command)) {
    let (ours, peer) = (0..runs).map(|_| (Usage::of(ours), Usage::of(peer))).unzip();
    let (ours, peer) = (Usage::median(ours), Usage::median(peer));
    println!("  {title}: {:.1} times as fast", peer.wall / ours.wall);
    println!("    {:<26} {ours}\n    {name:<26} {peer}", "classcheck");
}
