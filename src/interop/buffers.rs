//! Dense matrices in a host app's buffers, and ours in its shaders.

use wgpu::BufferUsages;

use super::shared;
use crate::backend::wgpu::Window;
use crate::matrix::device_dense::{DeviceDense, PACK};
use crate::resident::Resident;
use crate::runtime::{Copies, Job, Lease, Purpose};
use crate::{Context, DenseMatrix, Error, Result, Scalar, ScalarKind, ValueType};

impl Context {
    /// A dense matrix in the caller's buffer, with no copy: row `r` starts at byte
    /// `offset + r · stride`. It can be an operand or a step's output, and no byte outside its
    /// cells is ever written.
    ///
    /// The context must be [from the caller's device](Context::from_wgpu), or this is
    /// [`Error::Unsupported`]. The buffer must be of that device, with the usage `STORAGE`. Without
    /// `COPY_SRC` a download, and without `COPY_DST` a write, goes through a copy on the device.
    /// The buffer may be larger than a binding if the matrix is not. `offset` and `stride` are
    /// multiples of the scalar's size. A buffer can hold any word, so there is no `bool` here:
    /// take `u32`, and [cast](DenseMatrix::cast) or [copy](DenseMatrix::copy_step) it.
    ///
    /// ```
    /// use wgsparse::wgpu::{self, BufferUsages, util::DeviceExt};
    ///
    /// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    /// # let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    /// let gpu = wgsparse::Context::from_wgpu(device.clone(), queue).wait()?;
    /// // Each vertex is u, v, x, y, z.
    /// let vertices = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
    ///     label: None,
    ///     contents: bytemuck::cast_slice(&[[0.0f32, 0.0, 1.0, 2.0, 3.0], [1.0, 1.0, 4.0, 5.0, 6.0]]),
    ///     usage: BufferUsages::STORAGE | BufferUsages::VERTEX,
    /// });
    /// let positions = gpu.wrap_buffer::<f32>(2, 3, &vertices, 8, 20)?;
    /// assert_eq!(positions.download().wait()?.values(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wrap_buffer<T: Scalar>(
        &self,
        rows: usize,
        cols: usize,
        buffer: &wgpu::Buffer,
        offset: u64,
        stride: u64,
    ) -> Result<DenseMatrix<T>> {
        let ((backend, device, ()), kind) =
            (shared(&self.engine, "a matrix in a wgpu buffer")?, T::KIND);
        device.check_scalar(kind)?;
        let rows = Error::check_index("the number of rows", rows as u64)?;
        let cols = Error::check_index("the number of columns", cols as u64)?;
        let copies = copies(buffer.usage())?;
        let layout = Layout { kind, rows, cols, offset, stride };
        layout.check()?;
        if rows == 0 || cols == 0 {
            // A binding cannot be empty, and there is no cell to share.
            let job = Job::new(device);
            let storage = DeviceDense::allocate(&job, kind, (rows, cols), Purpose::Operand)?;
            return Ok(DenseMatrix::new(device, storage));
        }

        let end = layout.end_within(buffer.size())?;
        let start = offset - offset % backend.binding_alignment();
        device.check_binding("the span in bytes of a matrix in a buffer", end - start)?;
        let first = ((offset - start) / kind.bytes()) as u32;
        let stride = Error::check_index("the stride in values", stride / kind.bytes())?;
        let is_packed = [first, stride, cols].iter().all(|values| values % PACK == 0);
        let values = Lease::foreign(backend.window(buffer.clone(), start..end), copies);
        let storage = DeviceDense { rows, cols, first, stride, is_packed, kind, values };
        Ok(DenseMatrix::new(device, storage))
    }
}

impl<T: ValueType> DenseMatrix<T> {
    /// The matrix's own memory from its first cell on, for the caller's shaders. Rows lie
    /// [`stride_bytes`](DenseMatrix::stride_bytes) bytes apart, and a `bool` is a `u32` of 0 or 1.
    ///
    /// The library's buffers serve as storage, vertex and index buffers and in copies. The caller
    /// may write the cells, and may keep a clone of the buffer after the matrix is gone: one that
    /// was handed out is never reused. Without [`Context::from_wgpu`] this is [`Error::Unsupported`].
    pub fn buffer_slice(&self) -> Result<wgpu::BufferSlice<'_>> {
        let (.., dense) = shared(&self.resident, "handing out a buffer")?;
        let Window { buffer, bytes, .. } = dense.values.hand_out().get()?;
        let start = bytes.start + u64::from(dense.first) * dense.kind.bytes();
        // Even an empty matrix gives a slice that can be bound.
        let length = (self.rows() as u64 * self.stride_bytes()).max(dense.kind.bytes());
        Ok(buffer.slice(start..bytes.end.min(start + length)))
    }

    /// The bytes from the start of one row to the next in [`DenseMatrix::buffer_slice`]. The library
    /// may pad its own rows, and write the padding.
    pub fn stride_bytes(&self) -> u64 {
        let stride = match &self.resident {
            Resident::Host(dense) => dense.shape.1 as u64,
            Resident::Device(_, dense) => dense.stride.into(),
        };
        stride * self.kind().bytes()
    }
}

/// What a buffer allows beyond kernels, which it must allow.
fn copies(usage: BufferUsages) -> Result<Copies> {
    if !usage.contains(BufferUsages::STORAGE) {
        return Err(Error::InvalidArgument("the buffer lacks the usage STORAGE".into()));
    }
    Ok(Copies {
        is_source: usage.contains(BufferUsages::COPY_SRC),
        is_target: usage.contains(BufferUsages::COPY_DST),
    })
}

/// Where a caller says that a matrix lies, in bytes.
#[derive(Clone, Copy)]
struct Layout {
    kind: ScalarKind,
    rows: u32,
    cols: u32,
    offset: u64,
    stride: u64,
}

impl Layout {
    fn row_bytes(self) -> u64 {
        u64::from(self.cols) * self.kind.bytes()
    }

    fn check(self) -> Result<()> {
        let (Self { kind, offset, stride, .. }, row) = (self, self.row_bytes());
        let size = kind.bytes();
        Err(Error::InvalidArgument(if kind == ScalarKind::Bool {
            "a caller's buffer cannot hold bool: wrap it as u32, and cast that".into()
        } else if offset % size != 0 || stride % size != 0 {
            format!("the offset {offset} and the stride {stride} must be multiples of {size} bytes")
        } else if stride < row {
            format!("the stride of {stride} bytes is less than a row of {row}")
        } else {
            return Ok(());
        }))
    }

    /// Where the last of at least one row ends.
    fn end_within(self, size: u64) -> Result<u64> {
        let last_row = u128::from(self.rows - 1) * u128::from(self.stride);
        let end = u128::from(self.offset) + last_row + u128::from(self.row_bytes());
        u64::try_from(end).ok().filter(|&end| end <= size).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "the matrix ends at byte {end}, but the buffer has {size}"
            ))
        })
    }
}
