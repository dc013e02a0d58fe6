//! Turns wgpu's errors into ours, through error scopes alone, so that a host app's handlers stay
//! as they are.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use parking_lot::Mutex;
use wgpu::ErrorFilter;

use crate::{Error, Pending, Result};

pub(super) struct ErrorTrap {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The verdicts that a browser has yet to give. Native ones come at once.
    unsettled: Mutex<Vec<Pending<'static, ()>>>,
}

impl ErrorTrap {
    pub(super) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { device, queue, unsettled: Mutex::default() }
    }

    /// Makes wgpu calls that allocate `bytes`, and catches their errors.
    pub(super) fn run<T>(&self, bytes: u64, calls: impl FnOnce() -> T) -> Result<T> {
        self.catch(bytes, calls).map_err(|error| match error {
            Error::Device(_) if self.is_lost() => {
                Error::DeviceLost("it was destroyed or reset".into())
            }
            // wgpu gives the device up when it cannot allocate for itself.
            Error::OutOfDeviceMemory { .. } if self.is_lost() => {
                Error::DeviceLost("wgpu ran out of memory for its own staging or commands".into())
            }
            error => error,
        })
    }

    /// Scopes do not report a loss, only that objects made since are invalid. So make one and see.
    fn is_lost(&self) -> bool {
        let usage = wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        // An empty write takes no staging memory.
        let probe = || self.queue.write_buffer(&self.device.create_buffer(&descriptor), 0, &[]);
        matches!(self.catch(4, probe), Err(Error::Device(_)))
    }

    fn catch<T>(&self, bytes: u64, calls: impl FnOnce() -> T) -> Result<T> {
        let [memory, internal, validation] =
            [ErrorFilter::OutOfMemory, ErrorFilter::Internal, ErrorFilter::Validation]
                .map(|filter| self.device.push_error_scope(filter));
        let value = calls();
        let (validation, internal, memory) = (validation.pop(), internal.pop(), memory.pop());
        let mut verdict = Pending::new(async move {
            if memory.await.is_some() {
                return Err(Error::OutOfDeviceMemory { bytes });
            }
            match validation.await.or(internal.await) {
                Some(error) => Err(Error::Device(error.to_string())),
                None => Ok(()),
            }
        });
        match Pin::new(&mut verdict).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(verdict) => verdict?,
            Poll::Pending => self.unsettled.lock().push(verdict),
        }
        Ok(value)
    }

    /// The wait for the verdicts on all calls so far.
    pub(super) fn settle(&self) -> Pending<'static, ()> {
        let verdicts = std::mem::take(&mut *self.unsettled.lock());
        Pending::new(async move {
            for verdict in verdicts {
                verdict.await?;
            }
            Ok(())
        })
    }
}
