//! A matrix's arrays as vectors on the device.

use super::catalogue::{matrix, noise, random};
use super::check::quarters;
use super::formats::formats_of;
use crate::{Context, Csr, Dense, DenseMatrix, Error, Format, Matrix, Result, Scalar, reference};

fn vector<T: Scalar>(gpu: &Context, values: &[T]) -> DenseMatrix<T> {
    gpu.upload_dense(&Dense::new(values.len(), 1, values.to_vec()).unwrap()).unwrap()
}

fn values_of<T: Scalar>(dense: &DenseMatrix<T>) -> Vec<T> {
    dense.download().wait().unwrap().into_values()
}

fn assemble(gpu: &Context, cols: usize, offsets: &[u32], columns: &[u32]) -> Result<Matrix<u32>> {
    let (rows, columns) = (offsets.len() - 1, vector(gpu, columns));
    gpu.matrix_from_parts(rows, cols, &vector(gpu, offsets), &columns, &columns).wait()
}

pub fn parts_go_out_and_in(gpu: &Context) {
    let skewed = random(1, 400, 70, |row| if row == 313 { 60 } else { row % 3 });
    for host in [skewed, matrix(0, 3, |_| []), matrix(3, 0, |_| []), matrix(5, 6, |_| 0..6)] {
        let host = quarters::<f32>(&host);
        let values = vector(gpu, host.values());
        for &format in formats_of(&host) {
            let a = gpu.upload(&host).unwrap().to_format(format).wait().unwrap();
            let (mut offsets, columns) = a.pattern().wait().unwrap();
            let b = gpu
                .matrix_from_parts(a.rows(), a.cols(), &offsets, &columns, &values)
                .wait()
                .unwrap();
            let longest = (0..host.rows()).map(|row| host.span(row).len()).max().unwrap_or(0);
            if let crate::resident::Resident::Device(_, b) = &b.resident {
                assert_eq!(b.as_sparse().unwrap().longest_row as usize, longest);
            }

            let garbage = vector(gpu, &vec![u32::MAX; offsets.rows()]);
            gpu.run([&offsets.copy_step(&garbage).wait().unwrap()]).wait().unwrap();
            assert_eq!([a, b].map(|m| m.download().wait().unwrap()), [host.clone(), host.clone()]);
        }
    }
}

pub fn bad_parts_are_refused_by_row(gpu: &Context) {
    let cases: [(&[u32], &[u32], &str); 8] = [
        (&[0, 3], &[2, 0, 2], "row 0 has columns that are not sorted"),
        (&[0, 1, 1, 3, 4], &[2, 1, 1, 3], "row 2 has columns that are not sorted"),
        (&[0, 0, 1, 3], &[3, 1, 0], "row 1 has a column that is not below 3"),
        (&[0, 2, 1, 2], &[0, 1], "row 1 has a bad offset"),
        (&[0, u32::MAX, 2], &[0, 1], "row 0 has a bad offset"),
        (&[1, 1], &[0], "row 0 has a bad offset"),
        (&[0, 0, 1], &[0, 1], "row 1 has a bad offset: row offsets must go from 0 to 2"),
        (&[0], &[0], "bad offset"),
    ];
    for (offsets, columns, cause) in cases {
        let error = assemble(gpu, 3, offsets, columns).unwrap_err().to_string();
        assert!(error.contains(cause), "{offsets:?}, {columns:?}: {error}");
    }

    // One word of a valid matrix changes, and the verdict is the host's.
    let (offsets, columns, _) = random(2, 300, 9, |row| row % 4).into_parts();
    for seed in 0..40 {
        let mut parts = [offsets.clone(), columns.clone()];
        let part = &mut parts[seed as usize % 2];
        let place = noise(seed) as usize % part.len();
        part[place] = part[place].wrapping_add([1, u32::MAX, 1 << 31][seed as usize % 3]);
        let [offsets, columns] = parts;
        let found = assemble(gpu, 9, &offsets, &columns).map(|a| a.download().wait().unwrap());
        assert_eq!(found.ok(), Csr::new(300, 9, offsets, columns.clone(), columns).ok());
    }
    let short = vector(gpu, &[0u32]);
    let error = gpu.matrix_from_parts(1, 1, &short, &short, &short).wait().unwrap_err();
    assert_eq!(error.to_string(), "the vector of row offsets is 1×1, but must be 2×1");
}

pub fn steps_see_shared_values_change(gpu: &Context) {
    let skewed = random(1, 40, 200, |row| if row == 7 { 150 } else { row % 2 });
    for (host, format) in [
        (&skewed, Format::Sparse),
        (&skewed, Format::Hypersparse),
        (&matrix(3, 70, |_| 0..70), Format::Full),
    ] {
        let host = quarters::<f32>(host);
        let zeros = vector(gpu, &vec![0.0f32; host.nnz()]);
        let pattern = gpu.upload(&host).unwrap().to_format(format).wait().unwrap();
        let a = pattern.with_values(&zeros).unwrap();
        let ones = Dense::new(host.cols(), 1, vec![1.0; host.cols()]).unwrap();
        let (x, mut y) = (vector(gpu, ones.values()), vector(gpu, &vec![9.0; host.rows()]));
        let product = a.matmul_dense(&x).step(&mut y).wait().unwrap();
        let load = a.values().unwrap().copy_step(&pattern.values().unwrap()).wait().unwrap();
        gpu.run([&load, &product]).wait().unwrap();
        let sums = reference::matmul_dense(&host, &ones, &Default::default()).unwrap();
        assert_eq!(values_of(&y), sums.values(), "{format:?}");
        assert_eq!(values_of(&zeros), host.values());
    }

    let a = gpu.upload(&Csr::<f32>::from_picture("1 .; . 2")).unwrap();
    let x = vector(gpu, &[1.0, 1.0]);
    let error = a.matmul_dense(&x).step(&mut a.values().unwrap()).wait().unwrap_err();
    assert_eq!(error.to_string(), "the output shares its buffer with an operand");
    assert!(matches!(a.with_values(&vector(gpu, &[1.0f32])), Err(Error::WrongShape { .. })));
    let bitmap = a.to_format(Format::Bitmap).wait().unwrap();
    assert!(matches!(bitmap.values(), Err(Error::InvalidArgument(_))));
    assert!(matches!(bitmap.with_values(&x), Err(Error::InvalidArgument(_))));
}
