//! Makes glibc's allocator keep a little freed memory, and give back the rest. Other allocators lose nothing by it.

use std::hint::black_box;
use std::io;
use std::thread::{self, JoinHandle};

/// Freed memory goes back to the system at once, and fetching it again costs a large file a sixth of its time.
/// Freeing one block of nearly 32 MiB raises that threshold to twice as much; see `M_MMAP_THRESHOLD` in mallopt(3).
pub fn keep_some_when_freed() {
    drop(black_box(Vec::<u8>::with_capacity((32 << 20) - (64 << 10))));
}

/// Threads whose heaps are given back once they have ended.
///
/// A heap cannot shrink past the few blocks that its thread caches, and is only looked at when 64 KiB of it are freed.
/// So each thread leaves such a block behind, to be freed after its cache has been.
#[derive(Debug, Default)]
pub struct TidyThreads(Vec<JoinHandle<Vec<u8>>>);

impl TidyThreads {
    pub fn spawn(&mut self, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        self.0.push(thread::Builder::new().spawn(|| {
            work();
            Vec::with_capacity(96 << 10)
        })?);
        Ok(())
    }
}

impl Drop for TidyThreads {
    fn drop(&mut self) {
        let threads = std::mem::take(&mut self.0);
        drop(thread::Builder::new().spawn(|| threads.into_iter().for_each(|thread| drop(thread.join()))));
    }
}
