//! Matrices in the app's buffers.

use wgpu::BufferUsages;

use super::{App, SHARED};
use crate::num_complex::Complex32;
use crate::tests::catalogue::random;
use crate::tests::check::quarters;
use crate::{Csr, Dense, DenseMatrix, Error, Operator, Scalar, Triplets, reference};

/// The words of a buffer with rows that start at `first` and lie `stride` apart, and `gap` between.
fn laid_out<T: Scalar>(dense: &Dense<T>, (first, stride): (usize, usize), gap: T) -> Vec<T> {
    let mut words = vec![gap; first + dense.rows() * stride + 5];
    for (row, values) in dense.values().chunks(dense.cols()).enumerate() {
        words[first + row * stride..][..values.len()].copy_from_slice(values);
    }
    words
}

fn wrap<T: Scalar + bytemuck::Pod>(
    dense: &Dense<T>,
    layout: (usize, usize),
    gap: T,
) -> (DenseMatrix<T>, wgpu::Buffer) {
    let buffer = SHARED.buffer(&laid_out(dense, layout, gap));
    let (offset, stride) = (T::KIND.bytes() * layout.0 as u64, T::KIND.bytes() * layout.1 as u64);
    (SHARED.gpu.wrap_buffer(dense.rows(), dense.cols(), &buffer, offset, stride).unwrap(), buffer)
}

/// A vector that starts past a binding's alignment, and has gaps.
fn scattered<T: Scalar + bytemuck::Pod>(values: &[T]) -> DenseMatrix<T> {
    wrap(
        &Dense::new(values.len(), 1, values.to_vec()).unwrap(),
        (67, 3),
        T::from_value(T::KIND.bounds()[1]),
    )
    .0
}

fn counting(rows: usize, cols: usize) -> Dense<f32> {
    Dense::new(rows, cols, (0..rows * cols).map(|cell| (cell % 7) as f32).collect()).unwrap()
}

#[test]
fn products_read_and_write_only_their_cells_of_an_interleaved_buffer() {
    let App { gpu, queue, .. } = &*SHARED;
    for longest in [3, 1500] {
        let host = quarters(&random(4, 30, 1600, |row| if row == 5 { longest } else { 3 }));
        let a = gpu.upload(&host).unwrap();
        for (cols, layout, is_packed) in [
            (3, (3, 8), false),
            (3, (64, 4), false),
            (4, (68, 12), true),
            (4, (2, 8), false),
            (4, (0, 6), false),
        ] {
            let x = counting(1600, cols);
            let expected = reference::matmul_dense(&host, &x, &Default::default()).unwrap();
            let x = wrap(&x, layout, f32::NAN).0;
            let (mut y, buffer) = wrap(&counting(30, cols), layout, -7.0);
            assert_eq!(y.resident.unwrap_device().1.is_packed, is_packed);
            let step = a.matmul_dense(&x).step(&mut y).wait().unwrap();
            queue.submit([SHARED.record([&step]).finish()]);
            assert_eq!(SHARED.read::<f32>(buffer.slice(..)), laid_out(&expected, layout, -7.0));
            assert_eq!(a.matmul_dense(&x).wait().unwrap().download().wait().unwrap(), expected);
        }
    }
}

#[test]
fn a_buffer_holds_complex_values_as_pairs_of_floats() {
    let (a, x) = (Csr::<Complex32>::from_picture("1+2i"), [1.0, 2.0, 3.0, 4.0]);
    let x = Dense::new(1, 4, x.map(|re| Complex32::new(re, 1.0)).into()).unwrap();
    let expected = Csr::<Complex32>::from_picture("-1+3i 5i 1+7i 2+9i");
    for layout in [(68, 8), (3, 5)] {
        let x = wrap(&x, layout, Complex32::I).0;
        let y = SHARED.gpu.upload(&a).unwrap().matmul_dense(&x).wait().unwrap();
        assert_eq!(y.download().wait().unwrap().values(), expected.values());
    }
}

#[test]
fn every_operation_honours_offset_and_stride() {
    let gpu = &SHARED.gpu;
    let (host, x) = (counting(3, 2), wrap(&counting(3, 2), (70, 5), f32::NAN).0);
    assert_eq!(x.download().wait().unwrap(), host);
    assert_eq!(x.cast::<f32>().wait().unwrap().download().wait().unwrap(), host);
    assert_eq!(x.to_matrix().wait().unwrap().download().wait().unwrap().values(), host.values());

    let (columns, values) = (scattered(&[0u32, 1, 1]), scattered(&[1.0f32, 2.0, 3.0]));
    let a = gpu.matrix_from_parts(2, 2, &scattered(&[0, 2, 3]), &columns, &values).wait().unwrap();
    let build = |rows: &[u32]| {
        let rows = scattered(rows);
        gpu.matrix_from_triplets(
            2,
            2,
            Triplets::on_device(&rows, &columns, &values),
            Operator::Plus,
        )
        .wait()
    };
    assert!(build(&[0, 0, 9]).unwrap_err().to_string().contains("row 9, column 1"));
    let factors = scattered(&[10.0, 100.0]);
    for (found, picture) in [
        (build(&[0, 0, 1]), "1 2; . 3"),
        (a.scale_rows(&factors, Operator::Times).wait(), "10 20; . 300"),
        (a.scale_columns(&factors, Operator::Times).wait(), "10 200; . 300"),
    ] {
        assert_eq!(found.unwrap().download().wait().unwrap(), Csr::from_picture(picture));
    }
}

#[test]
fn a_matrix_takes_its_values_from_a_buffer() {
    let App { gpu, queue, .. } = &*SHARED;
    let a = gpu.upload(&Csr::<f32>::from_picture("1 2; . 3")).unwrap();
    let (in_place, buffer) = wrap(&counting(3, 1), (128, 1), f32::NAN);
    let b = a.with_values(&in_place).unwrap();
    queue.write_buffer(&buffer, 512, bytemuck::bytes_of(&5.0f32));
    assert_eq!(b.download().wait().unwrap(), Csr::from_picture("5 1; . 2"));
    let square = b.matmul(&b).wait().unwrap();
    assert_eq!(square.download().wait().unwrap(), Csr::from_picture("25 7; . 4"));

    let (plan, c) = a.matmul(&a).plan().wait().unwrap();
    let (output, sums) = wrap(&counting(3, 1), (64, 1), -7.0);
    let refill = plan.refill(&a, &b, &mut c.with_values(&output).unwrap()).wait().unwrap();
    queue.submit([SHARED.record([&refill]).finish()]);
    assert_eq!(SHARED.read::<f32>(sums.slice(252..272)), [-7.0, 5.0, 5.0, 6.0, -7.0]);

    for layout in [(1, 1), (0, 2)] {
        let view = wrap(&counting(3, 1), layout, f32::NAN).0;
        assert!(matches!(a.with_values(&view), Err(Error::InvalidArgument(_))));
    }
    let mask = a.with_values(&SHARED.dense(1, &[false; 3])).unwrap();
    let load = mask.values().unwrap().copy_step(&scattered(&[2u32, 0, u32::MAX])).wait().unwrap();
    queue.submit([SHARED.record([&load]).finish()]);
    assert_eq!(SHARED.read::<u32>(mask.values().unwrap().buffer_slice().unwrap()), [1, 0, 1]);
}

#[test]
fn a_result_is_handed_out_with_its_stride() {
    let y = SHARED.dense(3, counting(2, 3).values());
    let slice = y.buffer_slice().unwrap();
    assert!(slice.buffer().usage().contains(BufferUsages::STORAGE | BufferUsages::VERTEX));
    assert_eq!((y.stride_bytes(), slice.offset(), slice.size()), (16, 0, 32));
    assert_eq!(SHARED.read::<f32>(slice)[4..7], [3.0, 4.0, 5.0]);
    let view = scattered(&[1u32, 2]);
    let slice = view.buffer_slice().unwrap();
    assert_eq!((view.stride_bytes(), slice.offset(), slice.size()), (12, 4 * 67, 16));
}

#[test]
fn input_and_output_cannot_share_a_buffer_however_they_were_made() {
    let gpu = &SHARED.gpu;
    let a = gpu.upload(&Csr::<f32>::from_picture("1 .; . 1")).unwrap();
    let plan = a.matmul(a.t()).plan().wait().unwrap().0;
    let view = |buffer, offset| gpu.wrap_buffer::<f32>(2, 1, buffer, offset, 4).unwrap();
    let (buffer, own) = (SHARED.buffer(&[0.0f32; 200]), SHARED.dense(1, &[1.0f32, 2.0]));
    for (x, mut y) in [
        (view(&buffer, 0), view(&buffer.clone(), 512)),
        (own.clone(), view(own.buffer_slice().unwrap().buffer(), 0)),
    ] {
        let [from, mut to] = [&x, &y].map(|values| a.with_values(values).unwrap());
        let refill = plan.refill(&a, &from, &mut to).wait();
        for step in [a.matmul_dense(&x).step(&mut y).wait(), y.copy_step(&x).wait(), refill] {
            assert!(step.unwrap_err().to_string().contains("shares its buffer"));
        }
    }
}

#[test]
fn a_refill_cannot_write_to_the_buffer_of_a_transposed_operand() {
    let gpu = &SHARED.gpu;
    let a = gpu.upload(&Csr::<f32>::from_picture("1 2; 3 4")).unwrap();
    let (plan, c) = a.t().matmul(&a).plan().wait().unwrap();
    let buffer = SHARED.buffer(&[0.0f32; 4]);
    let [left, mut c] =
        [&a, &c].map(|m| m.with_values(&gpu.wrap_buffer(4, 1, &buffer, 0, 4).unwrap()).unwrap());
    let error = plan.refill(&left, &a, &mut c).wait().unwrap_err();
    assert_eq!(error.to_string(), "the output shares its buffer with an operand");
}

#[test]
fn nothing_runs_after_a_submit_that_binds_a_destroyed_buffer() {
    let gpu = &SHARED.gpu;
    let (x, buffer) = wrap(&counting(2, 1), (0, 1), 0.0);
    let [mut middle, mut y] = [1.0f32, 2.0].map(|value| SHARED.dense(1, &[value; 2]));
    let mut pause = crate::runtime::Job::new(gpu.device());
    pause.end_submit();
    let steps = [
        middle.copy_step(&x).wait(),
        pollster::block_on(crate::Step::of_job(pause)),
        y.copy_step(&middle).wait(),
    ]
    .map(Result::unwrap);
    buffer.destroy();
    assert!(matches!(gpu.run(&steps).wait(), Err(Error::Device(_))));
    assert_eq!(y.download().wait().unwrap().values(), [2.0; 2]);
}

#[test]
fn a_view_must_fit_its_buffer_and_a_binding() {
    let App { gpu, device, queue } = &*SHARED;
    let create = |size, usage| {
        let label = None;
        device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size,
            usage,
            mapped_at_creation: false,
        })
    };
    let small = create(40, BufferUsages::STORAGE);
    for (rows, offset, stride, cause) in [
        (2, 12, 20, "ends at byte 44, but the buffer has 40"),
        (2, u64::MAX - 3, u64::MAX - 3, "but the buffer has 40"),
        (2, 2, 12, "multiples of 4"),
        (2, 0, 14, "multiples of 4"),
        (2, 0, 8, "less than a row of 12"),
        (1 << 32, 0, 12, "the number of rows"),
    ] {
        let error = gpu.wrap_buffer::<f32>(rows, 3, &small, offset, stride).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(gpu.wrap_buffer::<f32>(2, 3, &small, 8, 20).unwrap().rows(), 2);
    let empty = gpu.wrap_buffer::<f32>(0, 3, &small, 40, 12).unwrap();
    assert!(empty.download().wait().unwrap().values().is_empty());
    assert!(matches!(gpu.wrap_buffer::<bool>(1, 1, &small, 0, 4), Err(Error::InvalidArgument(_))));
    assert!(matches!(gpu.wrap_buffer::<f64>(1, 1, &small, 0, 8), Err(Error::Unsupported(_))));
    let error = gpu.wrap_buffer::<f32>(1, 1, &create(4, BufferUsages::COPY_DST), 0, 4).unwrap_err();
    assert_eq!(error.to_string(), "the buffer lacks the usage STORAGE");

    let limit = gpu.device_info().max_binding_bytes();
    let large = create(limit + 1024, BufferUsages::STORAGE | BufferUsages::COPY_DST);
    assert!(matches!(gpu.wrap_buffer::<f32>(2, 1, &large, 0, limit), Err(Error::Limit { .. })));
    queue.write_buffer(&large, limit + 1020, bytemuck::bytes_of(&6.0f32));
    let last = gpu.wrap_buffer::<f32>(1, 1, &large, limit + 1020, 4).unwrap();
    assert_eq!(last.cast::<f32>().wait().unwrap().download().wait().unwrap().values(), [6.0]);
}

#[test]
fn writes_and_formulas_touch_only_the_cells_of_a_wrapped_matrix() {
    let app = &*super::SHARED;
    let buffer = app.buffer(&[9.0f32; 8]);
    let mut x = app.gpu.wrap_buffer::<f32>(2, 2, &buffer, 4, 16).unwrap();
    x.write(&crate::Dense::new(2, 2, vec![1.0, 2.0, 3.0, 4.0]).unwrap()).wait().unwrap();
    let negate = app.gpu.evaluate("-x").with("x", &x);
    app.queue.submit([app.record([&negate.clone().step(&mut x).wait().unwrap()]).finish()]);
    assert_eq!(app.read::<f32>(buffer.slice(..)), [9.0, -1.0, -2.0, 9.0, 9.0, -3.0, -4.0, 9.0]);
    let mut shifted = app.gpu.wrap_buffer::<f32>(2, 2, &buffer, 8, 16).unwrap();
    assert!(matches!(negate.step(&mut shifted).wait(), Err(Error::InvalidArgument(_))));
}
