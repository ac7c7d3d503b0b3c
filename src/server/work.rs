//! Keeps reading and calculating off the threads that serve requests.

use tokio::sync::Semaphore;

/// Work past this many pieces waits its turn, which bounds the memory in use.
static SLOTS: Semaphore = Semaphore::const_new(8);

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("Concord failed on this request. That is a fault in Concord, not in your data.")]
pub struct Failed;

/// A panic costs this one piece of work.
pub async fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Failed> {
    let slot = SLOTS.acquire().await.map_err(|_| Failed)?;
    let holding_slot = move || {
        let _slot = slot;
        work()
    };
    tokio::task::spawn_blocking(holding_slot).await.map_err(|_| Failed)
}
