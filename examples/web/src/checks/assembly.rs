//! Matrices from triplets that change.

use wgsparse::{Context, Dense, Triplets};

use super::verify::{Outcome, ensure, same_dense};

fn vector<T: wgsparse::Scalar>(values: &[T]) -> wgsparse::Result<Dense<T>> {
    Dense::new(values.len(), 1, values.to_vec())
}

pub async fn changing_triplets(gpu: &Context) -> Outcome {
    let (rows, columns, values) = ([1, 0, 1, 0], [1, 0, 1, 1], [1.0f32, 2.0, 4.0, 8.0]);
    let zeros = Triplets::on_host(&rows, &columns, &[0f32; 4]);
    let (plan, mut a) = gpu.assembly_plan(2, 2, zeros).await?;
    let [i, j, count] = [&rows[..], &columns, &[3]].map(|list| gpu.upload_dense(&vector(list)?));
    let values = gpu.upload_dense(&vector(&values)?)?;
    let (live, take) = gpu.live_triplets(2, 2, &i?, &j?, &values, &count?).await?;
    let (x, mut y) = (gpu.upload_dense(&vector(&[1.0, 10.0])?)?, gpu.zeros(2, 1).await?);
    let refill = plan.refill(&values, &mut a).await?;
    gpu.run([&refill, &take, &live.add_product_step(1.0, &x, &mut y).await?]).await?;
    same_dense("an assembly's refill", &a.values()?, &vector(&[2.0, 8.0, 5.0])?).await?;
    same_dense("live triplets", &y, &vector(&[2.0, 50.0])?).await?;
    ensure("top_k", a.top_k(1).await?.download().await?.values() == [8.0, 5.0])
}
