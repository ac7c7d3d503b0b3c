//! Settings for glibc's allocator, which reads them only when a program starts.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

const TUNABLES: [&str; 4] = [
    // With a heap for each thread, each keeps what its largest file needed, and together they pass any bound.
    "glibc.malloc.arena_max=1",
    // Fetching memory from the system again costs a large file a fifth of its time, so some is kept for the next.
    "glibc.malloc.mmap_threshold=0x1ffffff",
    "glibc.malloc.trim_threshold=0x10000000",
    "glibc.malloc.hugetlb=1",
];

const RESTARTED: &str = "CONCORD_RESTARTED";

/// Replaces this process with one that has the settings. Returns if it has them already, or cannot be replaced.
pub fn restart_with_tuned_allocator() {
    let (None, Ok(program)) = (env::var_os(RESTARTED), env::current_exe()) else { return };
    // The host's own settings come last, and so win.
    let of_host = env::var("GLIBC_TUNABLES").ok();
    let tunables: Vec<&str> = TUNABLES.into_iter().chain(of_host.as_deref()).collect();
    let mut again = Command::new(program);
    drop(again.args(env::args_os().skip(1)).env("GLIBC_TUNABLES", tunables.join(":")).env(RESTARTED, "1").exec());
}
