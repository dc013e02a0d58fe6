//! Device buffers that are kept for the next request of about the same size, so that a repeated
//! product makes no call to the allocator.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use cudarc::driver::{CudaSlice, CudaStream, DevicePtr, DriverError, result};

use crate::Result;

pub struct Pool {
    /// All work is on this stream, so a buffer can be reused while earlier work on it is queued.
    pub stream: Arc<CudaStream>,
    idle: RefCell<Vec<CudaSlice<u8>>>,
}

impl Pool {
    pub fn new(stream: Arc<CudaStream>) -> Self {
        Self { stream, idle: RefCell::default() }
    }

    /// A buffer with arbitrary contents, never at null, which would ask cuSPARSE for a size.
    pub fn take(&self, bytes: usize) -> Result<Buffer<'_>> {
        let bytes = bytes.max(1);
        let capacity = bytes.next_multiple_of((bytes.next_power_of_two() / 16).max(16));
        let mut idle = self.idle.borrow_mut();
        let slice = match idle.iter().position(|slice| slice.len() == capacity) {
            Some(index) => idle.swap_remove(index),
            // SAFETY: any bytes are valid as `u8`, and are only ever read as `Pod` types.
            None => unsafe { self.stream.alloc(capacity) }
                .map_err(|error| format!("{:?} for {:.1} GB", error.0, bytes as f64 / 1e9))?,
        };
        Ok(Buffer { slice: Some(slice), bytes, pool: self })
    }

    pub fn upload<T: Pod>(&self, items: &[T]) -> Result<Buffer<'_>> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let mut buffer = self.take(bytes.len())?;
        self.stream.memcpy_htod(bytes, buffer.slice.as_mut().expect(PRESENT))?;
        self.stream.synchronize()?;
        Ok(buffer)
    }

    /// Does some work, and then frees the idle buffers, even if it failed.
    pub fn trimmed_after<R, E: From<DriverError>>(
        &self,
        work: impl FnOnce() -> Result<R, E>,
    ) -> Result<R, E> {
        let result = work();
        self.idle.take();
        let waited = self.stream.synchronize();
        result.and_then(|result| Ok(waited.map(|()| result)?))
    }
}

const PRESENT: &str = "a buffer holds its slice until it is dropped";

pub struct Buffer<'a> {
    slice: Option<CudaSlice<u8>>,
    /// As many as were asked for.
    bytes: usize,
    pool: &'a Pool,
}

impl Buffer<'_> {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn pointer(&self) -> *mut c_void {
        self.slice.as_ref().expect(PRESENT).device_ptr(&self.pool.stream).0 as *mut c_void
    }

    /// Sets every byte to zero.
    pub fn clear(&self) -> Result<()> {
        let (address, stream) = (self.pointer() as u64, self.pool.stream.cu_stream());
        // SAFETY: the bytes lie in the buffer, and the stream orders this among its other uses.
        Ok(unsafe { result::memset_d8_async(address, 0, self.bytes, stream) }?)
    }

    pub fn download<T: Pod>(&self, range: Range<usize>) -> Result<Vec<T>> {
        let mut items = bytemuck::zeroed_vec(range.len());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut items);
        // Huge pages speed up the library's downloads, so cuSPARSE's get them too.
        #[cfg(target_os = "linux")]
        if let Some(pages) = bytes.get_mut(bytes.as_ptr().align_offset(2 << 20)..) {
            // SAFETY: the range starts on a page of `items`, and this advice changes no contents.
            unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE) };
        }
        let start = range.start * size_of::<T>();
        let source = self.slice.as_ref().expect(PRESENT).slice(start..start + bytes.len());
        self.pool.stream.memcpy_dtoh(&source, bytes)?;
        self.pool.stream.synchronize()?;
        Ok(items)
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        self.pool.idle.borrow_mut().extend(self.slice.take());
    }
}
