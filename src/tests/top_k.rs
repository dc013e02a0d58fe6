//! The best entries of a matrix's rows, against a plain sort.

use super::catalogue::random;
use super::check::map;
use super::formats::{formats_of, vast};
use super::masks::upload;
use crate::num_complex::Complex32;
use crate::{Context, Csr, Error, Format, Hypersparse};

/// Each row's first `k` numbers, in the order of `sign` times their values.
fn sorted_out(a: &Csr<f32>, k: usize, sign: f32) -> Csr<f32> {
    let mut all = Vec::from_iter(a.triplets().filter(|it| !it.2.is_nan()));
    all.sort_by(|a, b| (a.0, sign * a.2).partial_cmp(&(b.0, sign * b.2)).unwrap());
    let rows = all.chunk_by(|a, b| a.0 == b.0).flat_map(|row| row.iter().take(k).copied());
    Csr::from_triplets(a.rows(), a.cols(), rows).unwrap()
}

pub fn the_best_entries_of_a_matrix_are_those_of_a_sort(gpu: &Context) {
    let values = [f32::NAN, -0.0, 0.0, 2.0, -3.0, f32::INFINITY, f32::NEG_INFINITY, 0.5];
    for longest in [20, 1500] {
        let a = random(7, 12, 1500, |row| [0, 1, 5, longest][row as usize % 4]);
        let a = a.with_values((0..a.nnz()).map(|at| values[at * at % 29 % 8])).unwrap();
        for (&format, k) in formats_of(&a).iter().cycle().zip([3, 0, 1, 300, usize::MAX]) {
            let resident = upload(gpu, &a, format);
            for (best, sign) in [(resident.top_k(k), -1.0), (resident.bottom_k(k), 1.0)] {
                let best = best.wait().unwrap();
                assert_eq!(best.format() == Format::Hypersparse, format == Format::Hypersparse);
                let [found, wanted] = [best.download().wait().unwrap(), sorted_out(&a, k, sign)];
                assert!(
                    map(&found, f32::to_bits) == map(&wanted, f32::to_bits),
                    "{k} of {format:?}"
                );
            }
        }
    }
    let vast = Hypersparse::from_triplets(1 << 31, 1 << 31, vast()).unwrap();
    let best = gpu.upload_hypersparse(&vast).unwrap().top_k(1).wait().unwrap();
    assert_eq!(best.nnz(), vast.row_numbers().len());
    let complex = gpu.identity::<Complex32>(2).wait().unwrap();
    assert!(matches!(complex.top_k(1).wait(), Err(Error::InvalidArgument(_))));
}
