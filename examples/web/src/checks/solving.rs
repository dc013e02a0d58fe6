//! Dense formulas and sums, and conjugate gradients.

use wgsparse::{Context, Dense, Monoid, reference};

use super::verify::{Outcome, dense, ensure, same_dense, sparse};

pub async fn formulas(gpu: &Context) -> Outcome {
    let (x, resident) = dense(gpu, 3000, 2)?;
    let sum = |column| x.values().iter().skip(column).step_by(2).sum();
    let sums = Dense::new(1, 2, vec![sum(0), sum(1)])?;
    let (mut found, mut y) = (gpu.zeros(1, 2).await?, gpu.zeros(3000, 2).await?);
    y.write(&x).await?;
    let shift = gpu.evaluate("pow(y, 2) - sum").with("y", &y).with("sum", &found);
    let steps =
        [resident.reduce_columns(Monoid::Plus).step(&mut found).await?, shift.step(&mut y).await?];
    gpu.run([&gpu.chain(&steps)?]).await?;
    same_dense("reduce_columns", &found, &sums).await?;
    let cells = x.values().iter().zip(sums.values().iter().cycle()).map(|(x, sum)| x * x - sum);
    same_dense("evaluate", &y, &Dense::new(3000, 2, cells.collect())?).await
}

pub async fn conjugate_gradients(gpu: &Context) -> Outcome {
    let (_, entries) = sparse(gpu, 2000, 2000, &[3, 0, 5])?;
    let shift = gpu.identity::<f32>(2000).await?.map("a * b", 60.0).await?;
    let a = entries.add(&entries.transpose().await?).await?.add(&shift).await?;
    same_dense("diagonal", &a.diagonal().await?, &reference::diagonal(&a.download().await?)?)
        .await?;
    let (wanted, x) = dense(gpu, 2000, 3)?;
    let found = a.cg(&a.matmul_dense(&x).await?).jacobi().await?.download().await?;
    ensure(
        "cg",
        found.values().iter().zip(wanted.values()).all(|(found, x)| (found - x).abs() < 1e-2),
    )
}
