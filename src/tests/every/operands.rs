//! Operands of `f32` that every operation can take, on the host and on a device.

use crate::check::operands::Operands;
use crate::tests::catalogue::{matrix, noise, random};
use crate::tests::check::map;
use crate::tests::formats::formats_of;
use crate::tests::masks::{exact, upload};
use crate::{Context, Csr, Dense, DenseMatrix, Format, Matrix};

pub type Host = Operands<Csr<f32>, Dense<f32>>;
pub type Resident = Operands<Matrix<f32>, DenseMatrix<f32>>;

impl Host {
    /// `a` gives the left operands, and `b` the rest. The sizes are those of [`Operands::of`].
    fn with(
        sizes: [u32; 4],
        a: impl Fn(u64, u32, u32) -> Csr<f32>,
        b: impl Fn(u64, u32, u32) -> Csr<f32>,
    ) -> Self {
        let dense = |rows: u32, cols: u32| {
            let values = exact::<f32>(&matrix(rows, cols, |_| 0..cols)).into_parts().2;
            Dense::new(rows as usize, cols as usize, values).unwrap()
        };
        Self::of(sizes, a, b, dense)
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
        Self::with([size(0, 4), size(1, 7), size(2, 4), size(3, 2)], sparse, sparse)
    }

    /// Small ones that have entries in every result.
    pub fn small() -> Self {
        let sparse = |seed, rows, cols| exact(&random(seed, rows, cols, |row| 9 - row % 8));
        Self::with([24, 30, 24, 2], sparse, sparse)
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
        Self::with([2, 3 * repeats, 2, 1], cancelling, ones)
    }

    /// Each sparse matrix in a format that the seed picks, or with none as it is.
    pub fn upload(&self, gpu: &Context, seed: Option<u64>) -> Resident {
        let sparse = |what: u64, host: &Csr<f32>| {
            let formats = formats_of(host);
            let pick = |seed| formats.get(noise(seed << 8 | what) as usize % (formats.len() + 2));
            upload(gpu, host, seed.and_then(pick).copied().unwrap_or(Format::Sparse))
        };
        self.convert(|what, host| Ok(sparse(what, host)), |cells| gpu.upload_dense(cells)).unwrap()
    }
}
