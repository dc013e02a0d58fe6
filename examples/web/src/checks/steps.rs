//! The steps around a product.

use wgsparse::{Context, Monoid, Select, Triplets, reference};

use super::verify::{Outcome, dense, ensure, same, same_dense, sparse};

const SKEWED: &[u32] = &[3, 0, 1, 9, 2, 40, 5, 900];

pub async fn builds(gpu: &Context) -> Outcome {
    let triplets =
        || (0..3000u32).map(|place| (place * 7 % 31, place * place % 43, (place % 5) as f32));
    let (rows, columns, values): (Vec<_>, Vec<_>, Vec<_>) = triplets().collect();
    // The order of repeats matters to this operator.
    let found = gpu
        .matrix_from_triplets(31, 43, Triplets::on_host(&rows, &columns, &values), "b - a")
        .await?;
    same("build", &found, &reference::matrix_from_triplets(31, 43, triplets(), "b - a")?).await
}

pub async fn entrywise_steps(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 40, 1000, SKEWED)?;
    same("cast", &resident.cast::<i32>().await?, &reference::cast(&a)?).await?;
    same("map", &resident.map("a * a + b", 2.0).await?, &reference::map(&a, "a * a + b", 2.0)?)
        .await?;
    let wanted = reference::select(&a, Select::Lower)?;
    same("select", &resident.select(Select::Lower).await?, &wanted).await?;
    let wanted = reference::select_values(&a, "a > b", 1.0)?;
    same("select_values", &resident.select_values("a > b", 1.0).await?, &wanted).await?;

    let wanted = reference::map(&a, "a + row - column", None)?;
    same("map by place", &resident.map("a + row - column", None).await?, &wanted).await?;
    same("slice_rows", &resident.slice_rows(3..20).await?, &a.slice_rows(3..20)?).await?;
    let wanted = reference::take_rows(&a, &[7, 1, 0, 7])?;
    same("take_rows", &resident.take_rows(&[7, 1, 0, 7]).await?, &wanted).await?;

    let (v, resident_v) = dense(gpu, 40, 1)?;
    let wanted = reference::scale_rows(&a, &v, "a * b")?;
    same("scale_rows", &resident.scale_rows(&resident_v, "a * b").await?, &wanted).await?;
    let (v, resident_v) = dense(gpu, 1000, 1)?;
    let wanted = reference::scale_columns(&a, &v, "a * b")?;
    same("scale_columns", &resident.scale_columns(&resident_v, "a * b").await?, &wanted).await
}

pub async fn combinations(gpu: &Context) -> Outcome {
    for (rows, draws) in [("short", &[4, 0, 7][..]), ("skewed", SKEWED)] {
        let (a, resident_a) = sparse(gpu, 40, 1000, draws)?;
        let (b, resident_b) = sparse(gpu, 40, 1000, &[6, 2])?;
        let wanted = reference::union(&a, &b, "a - b")?;
        same(
            format!("union of {rows} rows"),
            &resident_a.union(&resident_b, "a - b").await?,
            &wanted,
        )
        .await?;
        let wanted = reference::intersection(&a, &b, "a * b")?;
        let found = resident_a.intersection(&resident_b, "a * b").await?;
        same(format!("intersection of {rows} rows"), &found, &wanted).await?;
    }
    Ok(())
}

pub async fn reductions(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 40, 1000, SKEWED)?;
    let wanted = reference::reduce_rows(&a, Monoid::Max)?;
    same_dense("reduce_rows", &resident.reduce_rows(Monoid::Max).await?, &wanted).await?;
    ensure("reduce", resident.reduce(Monoid::Plus).await? == reference::reduce(&a, Monoid::Plus)?)?;
    let large = reference::map(&reference::cast::<_, u32>(&a)?, "a + b", 4_000_000_000)?;
    ensure("total", gpu.upload(&large)?.exact_sum().await? == reference::exact_sum(&large)?)
}
