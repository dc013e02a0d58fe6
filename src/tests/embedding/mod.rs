//! Inside a host app's device, encoder and buffers.

mod buffers;
pub mod compiling;
mod recording;
mod usages;

use std::sync::{Arc, LazyLock};

use wgpu::BufferUsages;
use wgpu::util::DeviceExt;

use super::contexts::{STOCK, host_device};
use crate::{Context, Csr, Dense, Error, Scalar, Step};

/// A host app, with the library on its device.
struct App {
    device: wgpu::Device,
    queue: wgpu::Queue,
    gpu: Context,
}

static SHARED: LazyLock<App> = LazyLock::new(|| App::new(false));

impl App {
    /// A tuned one has immediates, where the adapter does.
    fn new(is_tuned: bool) -> Self {
        let (device, queue) = host_device(is_tuned);
        let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait().unwrap();
        Self { device, queue, gpu }
    }

    fn buffer<T: bytemuck::Pod>(&self, contents: &[T]) -> wgpu::Buffer {
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.buffer_for(contents, copies | BufferUsages::STORAGE | BufferUsages::VERTEX)
    }

    fn buffer_for<T: bytemuck::Pod>(&self, contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(contents);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// All of a buffer, read by wgpu alone.
    fn read<T: bytemuck::Pod>(&self, slice: wgpu::BufferSlice<'_>) -> Vec<T> {
        let (sender, receiver) = std::sync::mpsc::channel();
        wgpu::util::DownloadBuffer::read_buffer(&self.device, &self.queue, &slice, move |bytes| {
            sender.send(bytes.unwrap().to_vec()).unwrap();
        });
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::pod_collect_to_vec(&receiver.recv().unwrap())
    }

    fn record<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> wgpu::CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        steps.into_iter().for_each(|step| step.record(&mut encoder).unwrap());
        encoder
    }

    fn dense<T: Scalar>(&self, cols: usize, values: &[T]) -> crate::DenseMatrix<T> {
        let host = Dense::new(values.len() / cols, cols, values.to_vec()).unwrap();
        self.gpu.upload_dense(&host).unwrap()
    }
}

#[test]
fn the_recommended_request_gives_all_that_the_adapter_has_to_give() {
    let adapter = &crate::devices(crate::BackendKind::Wgpu).wait().unwrap()[0];
    // A compute queue, which no request can ask for, has more of this.
    let multiprocessor_bytes = adapter.multiprocessor_bytes;
    let opened = crate::DeviceInfo { multiprocessor_bytes, ..STOCK.device_info().clone() };
    assert_eq!(format!("{opened:?}"), format!("{adapter:?}"));
}

#[test]
fn the_hosts_error_handler_hears_its_own_errors_and_none_of_ours() {
    let (device, queue) = host_device(false);
    let heard = Arc::new(parking_lot::Mutex::new(0));
    let counter = heard.clone();
    device.on_uncaptured_error(Arc::new(move |_| *counter.lock() += 1));
    let gpu = Context::from_wgpu(device.clone(), queue.clone()).wait().unwrap();
    let app = App { device, queue, gpu };
    let buffer = app.buffer(&[1.0f32]);
    let wrapped = app.gpu.wrap_buffer::<f32>(1, 1, &buffer, 0, 4).unwrap();
    buffer.destroy();
    assert!(matches!(wrapped.download().wait(), Err(Error::Device(_))));
    assert_eq!(*heard.lock(), 0);
    app.queue.write_buffer(&buffer, 0, &[0; 4]);
    assert_eq!(*heard.lock(), 1);
    let a = Csr::<f32>::from_picture("1 2");
    assert_eq!(app.gpu.upload(&a).unwrap().download().wait().unwrap(), a);
}

#[test]
fn a_context_on_its_own_device_refuses_the_hosts_buffers_and_encoders() {
    assert_refuses_wgpu(&STOCK);
}

pub fn assert_refuses_wgpu(gpu: &Context) {
    let mut x = gpu.upload_dense(&Dense::new(1, 1, vec![1.0f32]).unwrap()).unwrap();
    let step = x.copy_step(&x.cast::<f32>().wait().unwrap()).wait().unwrap();
    assert!(matches!(step.record(&mut SHARED.record([])), Err(Error::Unsupported(_))));
    assert!(matches!(x.buffer_slice(), Err(Error::Unsupported(_))));
    let wrapped = gpu.wrap_buffer::<f32>(1, 1, &SHARED.buffer(&[0]), 0, 4);
    assert!(matches!(wrapped, Err(Error::Unsupported(_))));
}
