//! Work that ends later: a future that native callers can also block on.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::Result;

#[cfg(not(target_arch = "wasm32"))]
thread_local! {
    /// Whether this thread is inside [`Pending::wait`], and so has nothing better to do than block.
    static IS_WAITING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The result of work on a device. `.await` it under any executor, or call [`Pending::wait`].
///
/// ```
/// use wgsparse::{Context, Csr};
///
/// async fn square(host: &Csr<f32>) -> wgsparse::Result<Csr<f32>> {
///     let a = Context::open().await?.upload(host)?;
///     a.matmul(&a).await?.download().await
/// }
///
/// let host = Csr::from_triplets(1, 1, [(0, 0, 3.0)])?;
/// assert_eq!(pollster::block_on(square(&host))?.values(), [9.0]);
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Pending<'a, T>(Pin<Box<dyn Future<Output = Result<T>> + Send + 'a>>);

impl<'a, T> Pending<'a, T> {
    pub(crate) fn new(work: impl Future<Output = Result<T>> + Send + 'a) -> Self {
        Self(Box::pin(work))
    }

    /// Blocks this thread until the work is done. Browsers cannot block, and do not have this.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<T> {
        let was_waiting = IS_WAITING.replace(true);
        let result = pollster::block_on(self);
        IS_WAITING.set(was_waiting);
        result
    }
}

impl<T> Future for Pending<'_, T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        self.0.as_mut().poll(context)
    }
}

impl<T> std::fmt::Debug for Pending<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Pending").finish_non_exhaustive()
    }
}

/// Runs a call that blocks on the device: here under [`Pending::wait`], where a hand-over would only
/// add latency, and on a thread of its own under an executor, which must not be held up.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) async fn unblock<T: Send + 'static>(
    call: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if IS_WAITING.get() {
        return call();
    }
    let (sender, receiver) = futures_channel::oneshot::channel();
    std::thread::Builder::new()
        .name("wgsparse".into())
        .spawn(move || sender.send(call()).is_ok())?;
    receiver.await.map_err(|_| crate::Error::DeviceLost("the wait for it ended early".into()))?
}

/// Runs long work of the host, or a compiler, where [`unblock`] would. A browser has no other thread for it.
pub(crate) async fn on_host<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    #[cfg(not(target_arch = "wasm32"))]
    return unblock(work).await;
    #[cfg(target_arch = "wasm32")]
    work()
}

/// Does `work` here and `beside` on another core, if this thread is inside [`Pending::wait`]. An executor
/// must not be held up, so there they take turns. Only `work` is under this thread's watch.
pub(crate) async fn overlapped<T>(work: Pending<'_, T>, beside: Pending<'_, ()>) -> Result<T> {
    #[cfg(not(target_arch = "wasm32"))]
    if IS_WAITING.get() {
        let mut other = Ok(());
        let result = rayon::in_place_scope(|scope| {
            scope.spawn(|_| other = beside.wait());
            work.wait()
        });
        return other.and(result);
    }
    beside.await?;
    work.await
}
