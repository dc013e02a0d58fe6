//! Buffers that have no usage but `STORAGE`.

use wgpu::BufferUsages;

use super::SHARED;
use crate::num_complex::Complex32;
use crate::runtime::Job;
use crate::{Csr, Dense, DenseMatrix, Error, Monoid, Operator, Scalar, Triplets};

/// A vector that starts so many values into its buffer.
fn vector<T: Scalar + bytemuck::Pod>(first: usize, values: &[T]) -> DenseMatrix<T> {
    let contents = [&vec![T::zeroed(); first], values].concat();
    let (buffer, bytes) = (SHARED.buffer_for(&contents, BufferUsages::STORAGE), T::KIND.bytes());
    SHARED.gpu.wrap_buffer(values.len(), 1, &buffer, first as u64 * bytes, bytes).unwrap()
}

#[test]
fn downloads_and_writes_need_no_usage_for_copies() {
    let cells = |first: f32| [first, 2.0, 3.0].map(|re| Complex32::new(re, -re)).to_vec();
    for first in [0, 3, 64, 67] {
        let mut x = vector(first, &cells(1.0));
        assert_eq!(x.download().wait().unwrap().values(), cells(1.0));
        x.write(&Dense::new(3, 1, cells(7.0)).unwrap()).wait().unwrap();
        assert_eq!(x.download().wait().unwrap().values(), cells(7.0));
    }
}

#[test]
fn a_write_through_a_kernel_leaves_the_rest_of_the_buffer() {
    let buffer = SHARED.buffer_for(&[9u32; 4], BufferUsages::STORAGE | BufferUsages::COPY_SRC);
    let mut x = SHARED.gpu.wrap_buffer::<u32>(1, 3, &buffer, 0, 12).unwrap();
    x.write(&Dense::new(1, 3, vec![1, 2, 3]).unwrap()).wait().unwrap();
    assert_eq!(SHARED.read::<u32>(buffer.slice(..)), [1, 2, 3, 9]);
}

#[test]
fn operands_and_outputs_need_no_usage_for_copies() {
    let gpu = &SHARED.gpu;
    let pattern = gpu.upload(&Csr::<f32>::from_picture("1 1; 1 1")).unwrap();
    let a = pattern.with_values(&vector(64, &[2.0f32, 1.0, 1.0, 3.0])).unwrap();
    assert_eq!(a.download().wait().unwrap(), Csr::from_picture("2 1; 1 3"));
    assert_eq!(a.slice_rows(1..2).wait().unwrap().download().wait().unwrap().values(), [1.0, 3.0]);
    assert_eq!(a.reduce(Monoid::Plus).wait().unwrap(), Some(7.0));

    let (plan, c) = a.matmul(&a).plan().wait().unwrap();
    let mut c = c.with_values(&vector(0, &[0.0f32; 4])).unwrap();
    let [b, mut x, mut y] = [[4.0f32, 7.0], [0.0; 2], [0.0; 2]].map(|cells| vector(0, &cells));
    let steps = [
        plan.refill(&a, &a, &mut c).wait().unwrap(),
        a.cg(&b).max_iterations(2).step(&mut x).wait().unwrap().0,
        a.diagonal_step(&mut y).wait().unwrap(),
    ];
    SHARED.queue.submit([SHARED.record(&steps).finish()]);
    assert_eq!(c.download().wait().unwrap(), Csr::from_picture("5 5; 5 10"));
    assert_eq!(y.download().wait().unwrap().values(), [2.0, 3.0]);
    let x = x.download().wait().unwrap();
    assert!((x.values()[0] - 1.0).abs() + (x.values()[1] - 2.0).abs() < 1e-5, "{x:?}");
}

#[test]
fn a_stray_triplet_is_named_from_a_buffer_that_cannot_be_copied() {
    let (rows, columns, values) = (vector(3, &[0, 9]), vector(0, &[0, 1]), vector(0, &[1.0f32; 2]));
    let lists = Triplets::on_device(&rows, &columns, &values);
    let error = SHARED.gpu.matrix_from_triplets(2, 2, lists, Operator::Plus).wait().unwrap_err();
    assert!(error.to_string().contains("row 9, column 1"), "{error}");
}

#[test]
fn a_transfer_or_a_clear_names_the_usage_that_it_lacks() {
    let x = vector(0, &[1u32]);
    let (device, x) = x.resident.unwrap_device();
    let mut job = Job::new(device);
    job.clear_words(&x.values, 1);
    for outcome in [device.write(&x.values, 0, &[0; 4]), pollster::block_on(job.finish())] {
        assert!(
            matches!(outcome, Err(Error::InvalidArgument(cause)) if cause.contains("COPY_DST"))
        );
    }
}
