//! Groups the unknowns around a maximal independent set of distance 2, after Bell, Dalton and Olson.

use wgsparse::{Context, DenseMatrix, Matrix, Monoid, Operator, Result, Semiring};

/// A root has the greatest key. That of an unknown that cannot become one is 0.
const ROOT: u32 = u32::MAX;
const ROUNDS_TO_A_READ_BACK: usize = 8;

/// A column for each aggregate, with a 1 for each of its unknowns, unless there is no aggregate.
/// `links` has the diagonal too, and an unknown with no other link is left out.
pub fn aggregates(gpu: &Context, links: &Matrix<f64>) -> Result<Option<Matrix<f64>>> {
    let keys = root_keys(gpu, &links.map("1", None).wait()?.cast().wait()?)?;
    let keys = keys.cast::<f64>().wait()?.to_diagonal().wait()?;
    let roots = keys.select_values("a >= b", f64::from(ROOT)).wait()?.map("1", None).wait()?;
    if roots.nnz() == 0 {
        return Ok(None);
    }

    // Each root begins an aggregate: its entry moves from the diagonal to the next free column.
    let (offsets, mut columns) = roots.pattern().wait()?;
    gpu.run([&gpu.evaluate("row").step(&mut columns).wait()?]).wait()?;
    let (rows, cols, ones) = (roots.rows(), roots.nnz(), roots.values()?);
    let mut members = gpu.matrix_from_parts(rows, cols, &offsets, &columns, &ones).wait()?;
    // Twice, each unknown joins the aggregate to which it has the strongest links.
    for _ in 0..2 {
        members = links.matmul(&members).top_k(1).wait()?;
    }
    members.map("1", None).wait().map(Some)
}

/// [`ROOT`] or 0 for each unknown. No two roots are within two links, and each unknown that has a
/// neighbour is within two of a root. As in Luby's method, the greatest key around wins each round.
fn root_keys(gpu: &Context, links: &Matrix<u32>) -> Result<DenseMatrix<u32>> {
    // Modulo 2³² this polynomial is a permutation, so the keys are scattered and none repeats.
    let shuffled = gpu.evaluate("(row + 1) * (2 * row + 3) * 2654435761 * (links > 1)");
    let mut key = shuffled.with("links", &links.reduce_rows(Monoid::Plus).wait()?).wait()?;
    let zeros = |rows| gpu.zeros::<u32>(rows, 1).wait();
    let (mut near, mut far, mut left) = (zeros(key.rows())?, zeros(key.rows())?, zeros(1)?);

    let greatest = Semiring::new(Monoid::Max, Operator::Second);
    let decided = gpu.evaluate("select(key >= far && key > 0, root, key * (far < root))");
    let decided = decided.with("key", &key).with("far", &far).constant("root", ROOT);
    let round = gpu.chain(&[
        links.matmul_dense(&key).semiring(greatest.clone()).step(&mut near).wait()?,
        links.matmul_dense(&near).semiring(greatest).step(&mut far).wait()?,
        decided.step(&mut key).wait()?,
    ])?;
    let undecided = gpu.evaluate("0 < key && key < root").with("key", &key).constant("root", ROOT);
    let count = undecided.reduce(Monoid::Plus).step(&mut left).wait()?;
    loop {
        gpu.run([&round; ROUNDS_TO_A_READ_BACK].into_iter().chain([&count])).wait()?;
        if left.download().wait()?.values() == [0] {
            return Ok(key);
        }
    }
}
