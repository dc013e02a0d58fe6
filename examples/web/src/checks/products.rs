//! Products with sparse results.

use wgsparse::io::AnyMatrix;
use wgsparse::reference::{self, Sieve};
use wgsparse::{Context, Format, Hypersparse, Mask, Method, Semiring, io};

use super::verify::{Outcome, dense, ensure, launched, same, sparse};

const PLUS_TIMES: &Semiring = &Semiring::PLUS_TIMES;
const SKEWED: &[u32] = &[3, 0, 1, 9, 2, 40, 5, 150];

pub async fn each_method(gpu: &Context) -> Outcome {
    let (a, resident_a) = sparse(gpu, 24, 200, SKEWED)?;
    // Rows of the result are dense in the first, and scattered in the second.
    for cols in [300, 100_000] {
        let (b, resident_b) = sparse(gpu, 200, cols, SKEWED)?;
        let wanted = reference::matmul(&a, &b, PLUS_TIMES)?;
        for method in [Method::Auto, Method::RowMerge] {
            let found = resident_a.matmul(&resident_b).method(method).await?;
            same(format!("{method}, {cols} columns"), &found, &wanted).await?;
        }
    }
    Ok(())
}

pub async fn panels(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 200, 200, &[9])?;
    let wanted = reference::matmul(&a, &a, PLUS_TIMES)?;
    let mut panels = gpu.matmul_from_host(&a, &resident).memory(80_000).panels().await?;
    let (mut row, mut count) = (0, 0);
    while let Some(panel) = panels.next_panel().await? {
        let rows = row..row + panel.rows();
        (row, count) = (rows.end, count + 1);
        same(format!("panel {count}"), &panel, &wanted.slice_rows(rows)?).await?;
    }
    ensure("several panels that hold every row", count > 1 && row == a.rows())
}

pub async fn transposes(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 40, 70, &[3, 0, 9])?;
    let t = reference::transpose(&a)?;
    same("Aᵀ", &resident.transpose().await?, &t).await?;
    same("A·Aᵀ", &resident.matmul(resident.t()).await?, &reference::matmul(&a, &t, PLUS_TIMES)?)
        .await?;
    same("Aᵀ·A", &resident.t().matmul(&resident).await?, &reference::matmul(&t, &a, PLUS_TIMES)?)
        .await
}

pub async fn formats(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 50, 50, &[0, 4, 0, 0, 9])?;
    let (square, t) = (reference::matmul(&a, &a, PLUS_TIMES)?, reference::transpose(&a)?);
    for format in [Format::Hypersparse, Format::Bitmap] {
        let other = resident.to_format(format).await?;
        ensure(format!("{format:?}"), other.format() == format)?;
        same(format!("{format:?} entries"), &other, &a).await?;
        same(format!("{format:?} transpose"), &other.transpose().await?, &t).await?;
        same(format!("{format:?} product"), &other.matmul(&other).await?, &square).await?;
    }

    let filled = resident.to_dense(0.0).await?;
    let cells = AnyMatrix::Dense(filled.download().await?).into_csr()?;
    let nonzero = |matrix| reference::select_values(matrix, "a != 0", None);
    ensure("to_dense", nonzero(&cells)? == nonzero(&a)?)?;
    same("Full", &filled.to_matrix().await?, &cells).await?;

    let vast = |triplets: &[_]| Hypersparse::from_triplets(1 << 31, 1 << 31, triplets.to_vec());
    let path =
        gpu.upload_hypersparse(&vast(&[(7, 2_000_000_000, 2f32), (2_000_000_000, 9, 3.0)])?)?;
    let found = path.matmul(&path).await?.download_hypersparse().await?;
    ensure("a product of 2³¹ rows", found == vast(&[(7, 9, 6.0)])?)
}

pub async fn semirings(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 40, 40, &[3, 0, 5])?;
    let custom = Semiring::custom("max(a, b)", "-1000", "select(a < b, a * b, a - b)")?;
    for semiring in [Semiring::MIN_PLUS, custom] {
        let found = resident.matmul(&resident).semiring(semiring.clone()).await?;
        same(&semiring, &found, &reference::matmul(&a, &a, &semiring)?).await?;
    }
    let (a, resident) = (reference::cast::<_, bool>(&a)?, resident.cast::<bool>().await?);
    same("bool", &resident.matmul(&resident).await?, &reference::matmul(&a, &a, &Semiring::OR_AND)?)
        .await
}

pub async fn masks(gpu: &Context) -> Outcome {
    let (a, resident) = sparse(gpu, 32, 400, &[3, 0, 1, 9, 2, 40, 5, 300])?;
    let (m, resident_mask) = sparse(gpu, 32, 32, &[20, 3, 0, 9, 30])?;
    let t = reference::transpose(&a)?;
    for (by_value, complement) in [(false, false), (true, false), (false, true), (true, true)] {
        let (mut mask, mut sieve) = (Mask::from(&resident_mask), Sieve::default().mask(&m));
        if by_value {
            (mask, sieve) = (mask.by_value(), sieve.by_value());
        }
        if complement {
            (mask, sieve) = (mask.complement(), sieve.complement());
        }
        let wanted = reference::matmul_sieved(&a, &t, PLUS_TIMES, &sieve)?;
        let dots = (!complement).then_some(Method::BucketedDot);
        for method in [Method::Auto, Method::RowMerge].into_iter().chain(dots) {
            let found = resident.matmul(resident.t()).mask(mask).method(method).await?;
            let what = format!("{method}, by value {by_value}, complement {complement}");
            same(what, &found, &wanted).await?;
        }
    }
    Ok(())
}

pub async fn sampled_products(gpu: &Context) -> Outcome {
    let ((u, resident_u), (v, resident_v)) = (dense(gpu, 30, 20)?, dense(gpu, 45, 20)?);
    let (full_u, full_v) = (resident_u.to_matrix().await?, resident_v.to_matrix().await?);
    let (m, mask) = sparse(gpu, 30, 45, &[3, 0, 30])?;
    let (found, report) = full_u.matmul(full_v.t()).mask(&mask).reported().await?;
    launched(&report, "dots_sampled")?;
    let (u, v) = (AnyMatrix::Dense(u).into_csr()?, AnyMatrix::Dense(v).into_csr()?);
    let (vt, sieve) = (reference::transpose(&v)?, Sieve::default().mask(&m));
    same("SDDMM", &found, &reference::matmul_sieved(&u, &vt, PLUS_TIMES, &sieve)?).await
}

pub async fn pruning(gpu: &Context) -> Outcome {
    for (rows, kernel) in [(260, "sieve_windowed"), (40, "sieve_few")] {
        let (x, resident) = sparse(gpu, rows, 50, &[0, 1, 5, 9])?;
        let t = reference::transpose(&x)?;
        let wanted = |sieve| reference::matmul_sieved(&x, &t, PLUS_TIMES, &sieve);
        let product = || resident.matmul(resident.t());
        let (found, report) = product().top_k(7).no_diagonal().reported().await?;
        launched(&report, kernel)?;
        same(
            format!("top-k, {rows} rows"),
            &found,
            &wanted(Sieve::default().top_k(7).no_diagonal())?,
        )
        .await?;
        let found = product().threshold(2.0).await?;
        same(format!("threshold, {rows} rows"), &found, &wanted(Sieve::default().threshold(2.0))?)
            .await?;
    }
    Ok(())
}

pub async fn triangles(gpu: &Context) -> Outcome {
    let graph = io::generate::<f32>("gen:rmat:6:8")?;
    let (found, wanted) = (gpu.upload(&graph)?.triangles().await?, reference::triangles(&graph)?);
    ensure(format!("{found} triangles for {wanted}"), found == wanted && wanted > 0)
}
