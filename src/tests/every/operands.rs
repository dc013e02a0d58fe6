//! One set of operands that every operation can take, on the host and on a device.

use crate::tests::catalogue::{matrix, noise, random};
use crate::tests::check::map;
use crate::tests::formats::formats_of;
use crate::tests::masks::{exact, upload};
use crate::{Context, Csr, Dense, DenseMatrix, Format, Matrix};

/// With a result of m×n, and an inner size of k.
#[derive(Clone)]
pub struct Operands<Sparse, Cells> {
    /// m×k, both.
    pub a: Sparse,
    pub like_a: Sparse,
    /// k×n.
    pub b: Sparse,
    /// m×n.
    pub mask: Sparse,
    /// m×m.
    pub graph: Sparse,
    /// 1×k and k×1.
    pub u: Sparse,
    pub v: Sparse,
    /// k×some, m×1 and k×1.
    pub x: Cells,
    pub by_row: Cells,
    pub by_column: Cells,
}

pub type Host = Operands<Csr<f32>, Dense<f32>>;
pub type Resident = Operands<Matrix<f32>, DenseMatrix<f32>>;

impl Host {
    /// `a` gives the left operands, and `b` the rest. `width` is that of `x`.
    fn of(
        [m, k, n, width]: [u32; 4],
        a: impl Fn(u64, u32, u32) -> Csr<f32>,
        b: impl Fn(u64, u32, u32) -> Csr<f32>,
    ) -> Self {
        let dense = |rows: u32, cols: u32| {
            let values = exact::<f32>(&matrix(rows, cols, |_| 0..cols)).into_parts().2;
            Dense::new(rows as usize, cols as usize, values).unwrap()
        };
        Self {
            a: a(0, m, k),
            like_a: a(1, m, k),
            b: b(2, k, n),
            mask: b(3, m, n),
            graph: b(4, m, m),
            u: a(5, 1, k),
            v: b(6, k, 1),
            x: dense(k, width),
            by_row: dense(m, 1),
            by_column: dense(k, 1),
        }
    }

    /// Any shapes from none up, each matrix empty, thin, skewed or full. Sums are exact in any order.
    pub fn random(seed: u64) -> Self {
        let draw = |what: u64, end: u32| (noise(noise(seed) ^ what) % u64::from(end)) as u32;
        let size = |what, bits: u32| draw(what, 2 << (bits - draw(what + 10, bits) / 2)).min(250);
        let sparse = |what: u64, rows, cols: u32| {
            let kind = draw(20 + what, 8);
            let length = |row: u32| match (kind, draw(what << 32 | u64::from(row) << 8, 16)) {
                (0, _) => 0,
                (1..=3, length) => length / 4,
                (_, 0) => 2 * cols,
                (_, length) => length,
            };
            exact(&match kind == 7 || cols == 0 {
                true => matrix(rows, cols, |_| 0..cols),
                false => random(seed << 8 | what, rows, cols, length),
            })
        };
        Self::of([size(0, 4), size(1, 7), size(2, 4), size(3, 2)], sparse, sparse)
    }

    /// Small ones that have entries in every result.
    pub fn small() -> Self {
        let sparse = |seed, rows, cols| exact(&random(seed, rows, cols, |row| 9 - row % 8));
        Self::of([24, 30, 24, 2], sparse, sparse)
    }

    /// Rows of (1e8, 1, −1e8) so many times, against ones: a sum shows the order of its terms.
    pub fn cancelling(repeats: u32) -> Self {
        let ones = |_, rows, cols| map(&matrix(rows, cols, |_| 0..cols), |_| 1.0);
        let cancelling = |_, rows, cols| {
            let cell = |(row, column, _)| (row, column, [1e8, 1.0, -1e8][column as usize % 3]);
            Csr::from_triplets(
                rows as usize,
                cols as usize,
                ones(0, rows, cols).triplets().map(cell),
            )
            .unwrap()
        };
        Self::of([2, 3 * repeats, 2, 1], cancelling, ones)
    }

    /// Each sparse matrix in a format that the seed picks, or with none as it is.
    pub fn upload(&self, gpu: &Context, seed: Option<u64>) -> Resident {
        let sparse = |what: u64, host: &Csr<f32>| {
            let formats = formats_of(host);
            let pick = |seed| formats.get(noise(seed << 8 | what) as usize % (formats.len() + 2));
            upload(gpu, host, seed.and_then(pick).copied().unwrap_or(Format::Sparse))
        };
        Resident {
            a: sparse(0, &self.a),
            like_a: sparse(1, &self.like_a),
            b: sparse(2, &self.b),
            mask: sparse(3, &self.mask),
            graph: sparse(4, &self.graph),
            u: sparse(5, &self.u),
            v: sparse(6, &self.v),
            x: gpu.upload_dense(&self.x).unwrap(),
            by_row: gpu.upload_dense(&self.by_row).unwrap(),
            by_column: gpu.upload_dense(&self.by_column).unwrap(),
        }
    }
}
