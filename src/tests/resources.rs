//! Memory, executors and a host app's device.

use pollster::block_on;

use super::cases::{assert_diagonal_product, diagonal, ones};
use super::check::join;
use super::contexts::{STOCK, STOCK_CUDA, host_device, lowered, open};
use crate::{BackendKind, Context, Csr, Error, Method, Product, io};

#[test]
fn futures_move_between_threads_and_finish_under_a_plain_executor() {
    let a = STOCK.upload(&diagonal(100, 2.0)).unwrap();
    let square = async || a.matmul(&a).await?.download().await;
    std::thread::scope(|scope| {
        let threads = [square(), square(), square()].map(|future| scope.spawn(|| block_on(future)));
        threads
            .into_iter()
            .for_each(|thread| assert_eq!(thread.join().unwrap().unwrap(), diagonal(100, 4.0)));
    });
}

#[test]
fn a_cap_holds_the_pool_too_and_a_refusal_leaves_the_context_working() {
    let gpu = lowered(open(BackendKind::Wgpu, false)).unwrap();
    let a = gpu.upload(&io::generate::<f32>("gen:uniform:300:12").unwrap()).unwrap();
    let (before, cap) = (gpu.peak_bytes(), 60_000);
    assert!(matches!(a.matmul(&a).memory(cap).wait(), Err(Error::MemoryCap { cap: 60_000, .. })));
    assert!(matches!(a.matmul(&a).memory(500).panels().wait(), Err(Error::MemoryCap { .. })));
    let (product, _) = join(&mut a.matmul(&a).memory(cap).panels().wait().unwrap());
    assert!(product.nnz() as u64 * 8 > 4 * cap);
    // The rules of the bins are the context's, not the product's.
    assert!(gpu.peak_bytes() <= before + cap + 1024, "{} bytes", gpu.peak_bytes() - before);

    let nnz = || a.matmul(&a).wait().unwrap().nnz();
    assert_eq!([nnz(), nnz()], [product.nnz(); 2]);
    let warm = gpu.peak_bytes();
    assert_eq!([nnz(), nnz()], [product.nnz(); 2]);
    assert_eq!(gpu.peak_bytes(), warm, "a warm pool grew");
}

#[test]
fn panels_that_overlap_their_downloads_keep_the_cap_on_any_number_of_threads() {
    let gpu = lowered(open(BackendKind::Wgpu, false)).unwrap();
    let (a, cap) = (diagonal(20_000, 2.0), 60_000);
    let prepared = Product::new(&a, &a).memory(cap).prepare(&gpu).wait().unwrap();
    let before = gpu.peak_bytes();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let results = [
        prepared.compute().wait(),
        one_thread.install(|| prepared.compute().wait()),
        block_on(prepared.compute()),
    ];
    let expected = io::AnyMatrix::Sparse(diagonal(20_000, 4.0));
    assert!(results.into_iter().all(|result| result.unwrap() == expected));
    assert!(gpu.peak_bytes() <= before + cap + 1024, "{} bytes", gpu.peak_bytes() - before);
}

#[test]
fn a_profile_times_each_kernel_where_the_device_has_a_clock() {
    let a = STOCK.upload(&ones(40, 40)).unwrap();
    let report = |is_timed| {
        a.matmul(&a).method(Method::RowMerge).time_kernels(is_timed).reported().wait().unwrap().1
    };
    assert!(report(false).kernels().iter().all(|kernel| kernel.time().is_none()));
    let timed = report(true);
    assert!(timed.kernels().iter().any(|kernel| kernel.name().starts_with("merge_fill/")));
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let adapter = adapters
        .iter()
        .find(|adapter| adapter.get_info().name == STOCK.device_info().name())
        .unwrap();
    let has_clock = adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    assert!(timed.kernels().iter().all(|kernel| kernel.time().is_some() == has_clock));
}

#[test]
fn a_missing_device_is_a_typed_error() {
    assert!(matches!(Context::cuda(999).wait(), Err(Error::Unavailable(_))));
    assert!(matches!(Context::builder().device(999).open().wait(), Err(Error::Unavailable(_))));
}

#[test]
fn a_call_that_reads_nothing_back_still_ends_with_its_work() {
    let (device, queue) = host_device(false);
    let gpu = Context::from_wgpu(device.clone(), queue).wait().unwrap();
    let a = gpu.upload(&diagonal(50_000, 2.0)).unwrap();
    let x = gpu.upload(&ones(50_000, 1)).unwrap().to_dense(0.0).wait().unwrap();
    for _ in 0..5 {
        a.matmul_dense(&x).wait().unwrap();
        assert!(device.poll(wgpu::PollType::Poll).unwrap().is_queue_empty());
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU to itself"]
fn a_full_card_is_out_of_memory_and_then_works_again() {
    for gpu in [&STOCK, &STOCK_CUDA] {
        assert_diagonal_product(gpu, 1000, Method::Auto);
        let empty = gpu.upload(&Csr::<f32>::from_triplets(1 << 14, 1 << 14, []).unwrap()).unwrap();
        let mut held = Vec::new();
        let error = loop {
            match empty.to_dense(1.0).wait() {
                Ok(gibibyte) => held.push(gibibyte),
                Err(error) => break error,
            }
        };
        assert!(matches!(error, Error::OutOfDeviceMemory { .. }), "after {}: {error}", held.len());
        // The pool now holds nearly all of the card, in buffers of another size.
        drop(held);
        assert_diagonal_product(gpu, 100_000_000, Method::Auto);
        gpu.trim();
    }
}

#[test]
fn bind_groups_are_reused_and_keep_no_buffer_alive() {
    let (device, queue) = host_device(true);
    let gpu = Context::from_wgpu(device.clone(), queue).wait().unwrap();
    let backend = &**gpu.device().backend() as &dyn std::any::Any;
    let kept = || backend.downcast_ref::<crate::backend::wgpu::Wgpu>().unwrap().kept_groups();
    let usage = wgpu::BufferUsages::STORAGE;
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 16, usage, mapped_at_creation: false };
    let x = gpu.wrap_buffer::<f32>(4, 1, &device.create_buffer(&descriptor), 0, 4).unwrap();
    let a = gpu.upload(&diagonal(4, 2.0)).unwrap();
    let groups_after_a_product = || a.matmul_dense(&x).wait().map(|_| kept()).unwrap();
    let first = groups_after_a_product();
    assert_eq!(groups_after_a_product(), first);
    drop(x);
    // Without immediates a group binds its launch's parameters too, and none is kept.
    assert_eq!(first - kept(), device.features().contains(wgpu::Features::IMMEDIATES).into());
}
