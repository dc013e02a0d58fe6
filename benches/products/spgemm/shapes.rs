//! Operands that break sparse product codes, named `shape:KIND:N`.

use wgsparse::{Csr, io};

use crate::Result;
use crate::float::Float;
use crate::random::{draws, mix, value};

/// The columns of the wide shapes.
const WIDE: u32 = 1 << 30;
/// The products of a point of the sweep, unless its rows are very short.
const SWEEP_PRODUCTS: u32 = 1 << 25;

/// The left operand of `KIND:N`, and the right one where that differs.
pub fn build<T: Float>(name: &str) -> Result<(Csr<T>, Option<Csr<T>>)> {
    let (kind, size) = name.split_once(':').ok_or("a shape is named shape:KIND:N")?;
    if let ("sweep", Some((length, span))) = (kind, size.split_once(':')) {
        return sweep(length.parse()?, span.parse()?);
    }
    let n: u32 = size.parse()?;
    Ok(match kind {
        // A diagonal and one dense row.
        "dense-row" => (from_rows(n, n, |row| if row == 0 { 0..n } else { row..row + 1 })?, None),
        // A diagonal, a dense row and a dense column. Its square is dense.
        "arrow" => {
            (from_rows(n, n, |row| if row == 0 { (0..n).collect() } else { vec![0, row] })?, None)
        }
        // One dense row, over rows of one entry.
        "long-row" => (from_rows(1, n, |_| 0..n)?, Some(from_rows(n, n, |row| draws(row, 1, n))?)),
        "shuffled-stencil" => (shuffle(&io::generate(&format!("gen:grid27:{n}"))?)?, None),
        "multigrid" => (io::generate(&format!("gen:grid27:{n}"))?, Some(prolongation(n)?)),
        // Every hundredth row has four entries, half of which select an empty row.
        "nearly-empty" => {
            let columns = |row| draws(row, if row % 100 == 0 { 4 } else { 0 }, n.div_ceil(50));
            (from_rows(n, n, |row| columns(row).map(|column| column * 50))?, None)
        }
        // 16 products a row.
        "wide-short" => (
            from_rows(n, n, |row| draws(row, 4, n))?,
            Some(from_rows(n, WIDE, |row| draws(row, 4, WIDE))?),
        ),
        // 65,536 products a row, on 2^18 far-apart columns so that some coincide.
        "wide-heavy" => {
            let inner = 1 << 14;
            let spread = |column: u32| (mix(column.into()) % u64::from(WIDE)) as u32;
            (
                from_rows(n, inner, |row| draws(row, 256, inner))?,
                Some(from_rows(inner, WIDE, |row| draws(row, 256, 1 << 18).map(spread))?),
            )
        }
        _ => return Err(format!("unknown shape {kind:?}").into()),
    })
}

/// Rows of `length` entries in both operands, whose products fall in about `span` columns.
fn sweep<T: Float>(length: u32, span: u32) -> Result<(Csr<T>, Option<Csr<T>>)> {
    if !(1..=4096).contains(&length) || !(1..=WIDE).contains(&span) {
        return Err("a sweep has rows of 1 to 4,096 entries, and a span of 1 to 2^30".into());
    }
    let rows = (SWEEP_PRODUCTS / length.pow(2)).min(1 << 22);
    // A row of A selects among nearby rows of B, each of which starts one column after the last.
    let reach = span.min(rows.max(4 * length));
    let inner = rows + reach;
    let from = |row, seed, count| draws(seed, length.into(), count).map(move |step| row + step);
    let a = from_rows(rows, inner, |row| from(row, row, reach))?;
    Ok((a, Some(from_rows(inner, inner + span, |row| from(row, inner + row, span))?)))
}

/// The same graph with its vertices renumbered at random.
fn shuffle<T: Float>(matrix: &Csr<T>) -> Result<Csr<T>> {
    let n = u32::try_from(matrix.rows())?;
    let mut old_of_new: Vec<u32> = (0..n).collect();
    old_of_new.sort_unstable_by_key(|&old| mix(old.into()));
    let mut new_of_old = vec![0; matrix.rows()];
    for (new, &old) in (0..n).zip(&old_of_new) {
        new_of_old[old as usize] = new;
    }
    from_rows(n, n, |new| {
        let offsets = &matrix.row_offsets()[old_of_new[new as usize] as usize..];
        let columns = &matrix.columns()[offsets[0] as usize..offsets[1] as usize];
        columns.iter().map(|&old| new_of_old[old as usize])
    })
}

/// The pattern of trilinear interpolation onto an n×n×n grid from one of twice the spacing.
fn prolongation<T: Float>(n: u32) -> Result<Csr<T>> {
    let coarse = n / 2 + 1;
    let beside = |fine: u32| fine / 2..=fine.div_ceil(2);
    from_rows(n.pow(3), coarse.pow(3), |row| {
        let (x, y, z) = (row % n, row / n % n, row / n / n);
        let lines = beside(z).flat_map(move |z| beside(y).map(move |y| z * coarse + y));
        lines.flat_map(move |line| beside(x).map(move |x| line * coarse + x))
    })
}

/// A matrix with the given columns in each row, in any order and with repeats, and values in
/// [0.5, 1.5).
fn from_rows<T: Float, Columns: IntoIterator<Item = u32>>(
    rows: u32,
    cols: u32,
    columns_of: impl Fn(u32) -> Columns,
) -> Result<Csr<T>> {
    let mut row_offsets = vec![0];
    let mut columns = Vec::new();
    for row in 0..rows {
        let mut distinct = Vec::from_iter(columns_of(row));
        distinct.sort_unstable();
        distinct.dedup();
        columns.extend(distinct);
        row_offsets.push(u32::try_from(columns.len())?);
    }
    let values = (0..columns.len() as u64).map(value).collect();
    Ok(Csr::new(rows as usize, cols as usize, row_offsets, columns, values)?)
}
