//! cuSPARSE's two routes to the dense X·Xᵀ. Every step is inside the time, with buffers from a
//! warm pool.

use wgsparse::{Csr, reference};

use super::measure::{Effort, Outcome, best_of, checked, trial};
use super::sample::Cells;
use crate::Result;
use crate::cusparse::{Algorithm, Choice, Cusparse, Dense, Layout, Sparse};
use crate::float::Float;

/// The products in one SpGEMM, which takes 25 bytes for each and counts them in 32 bits.
const PANEL_PRODUCTS: u64 = 1 << 29;

/// Xᵀ is made dense, and X multiplies it.
pub fn by_spmm<T: Float>(
    cusparse: &Cusparse,
    x: &Csr<T>,
    expected: &Cells,
    effort: Effort,
) -> Outcome {
    let (pool, n) = (&cusparse.pool, x.rows());
    let x = Sparse::upload(pool, x)?;
    let buffers = |layout: Layout| -> Result<_> {
        Ok([
            Dense::zeros(pool, (n, x.cols), layout.flipped())?,
            Dense::zeros(pool, (n, n), layout)?,
        ])
    };
    let route = |choice, [dense, k]: &[Dense<T>; 2]| {
        cusparse.to_dense(&x, dense)?;
        cusparse.spmm(choice, &x, &dense.transposed(), k)?.run(1)
    };
    let try_out = |choice: Choice| {
        let buffers = buffers(choice.layout())?;
        trial(effort, |times| (0..times).try_for_each(|_| route(choice, &buffers)))
    };
    best_of(Choice::all(n), try_out, |choice| {
        let buffers = buffers(choice.layout())?;
        // The result is symmetric, and its contiguous lines are the cheaper to download.
        let k = match choice.layout() {
            Layout::Rows => buffers[1].clone(),
            Layout::Columns => buffers[1].transposed(),
        };
        let check = |()| expected.check_runs(|rows| k.download(rows));
        checked(effort, || route(choice, &buffers), check)
    })
}

/// X is transposed, and each panel of its rows is multiplied by that and made dense. The trials
/// are on the first panel.
pub fn by_spgemm<T: Float>(
    cusparse: &Cusparse,
    x: &Csr<T>,
    expected: &Cells,
    effort: Effort,
) -> Outcome {
    let (pool, n) = (&cusparse.pool, x.rows());
    let count = reference::count_products(x, &reference::transpose(x)?)?.div_ceil(PANEL_PRODUCTS);
    let height = n.div_ceil(count.max(1) as usize).max(1);
    let panel = |first: usize| {
        let rows = Sparse::upload(pool, &x.slice_rows(first..n.min(first + height))?)?;
        let dense = Dense::zeros(pool, (rows.rows, n), Layout::Rows)?;
        Ok((rows, dense))
    };
    let panels = |end: usize| (0..end).step_by(height).map(panel).collect::<Result<Vec<_>>>();
    let x = Sparse::upload(pool, x)?;
    let route = |algorithm, panels: &[(Sparse<T>, Dense<T>)]| {
        let transpose = cusparse.transpose(&x)?;
        for (rows, dense) in panels {
            cusparse.to_dense(&cusparse.spgemm(algorithm, rows, &transpose)?.0, dense)?;
        }
        cusparse.wait()
    };
    let try_out = |algorithm| {
        pool.trimmed_after(|| {
            let first = panels(1)?;
            trial(effort, |times| (0..times).try_for_each(|_| route(algorithm, &first)))
        })
    };
    best_of(Algorithm::ALL, try_out, |algorithm| {
        pool.trimmed_after(|| {
            let panels = panels(n)?;
            let row = |row: usize| panels[row / height].1.download(row % height..row % height + 1);
            let check = |()| {
                let rows = expected.sample.rows().map(row).collect::<Result<Vec<_>>>()?;
                expected.check(0..n, &rows.concat())
            };
            let measured = checked(effort, || route(algorithm, &panels), check)?;
            Ok(measured.noting(format!("panels: {}", panels.len())))
        })
    })
}
