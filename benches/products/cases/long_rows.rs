//! Operations on two rows of very many entries, which no single workgroup could take in good time.

use wgsparse::{Context, Csr, Format, GramKernel, Matrix, Monoid, Semiring, reference};

use super::Bench;
use super::measure::{Verdict, checked, reported, verdict};
use crate::Result;
use crate::check::Near;
use crate::float::{Float, bytes_of};
use crate::random::mix;
use crate::source::Source;

const K: usize = 10;
/// In the skewed case, the second row has one entry for so many of the first.
const SKEW: u32 = 64;

pub fn run<T: Float>(bench: &mut Bench, source: &Source) -> Result<()> {
    let name = source.name();
    let entries = name.strip_prefix("long-rows:").ok_or("the input of long-rows is long-rows:N")?;
    let length: u32 = entries.parse()?;
    if !(SKEW..=1 << 30).contains(&length) {
        return Err(format!("the rows must have from {SKEW} to 2³⁰ entries").into());
    }
    let gap = (1 << 31) / length;
    let same = Rows::<T>::new("same", length, [length; 2], |_, place| place)?;
    // Each entry has one of two neighbouring columns, so the rows meet in half.
    let half = Rows::<T>::new("half", 1 << 31, [length; 2], |row, place| {
        place * gap + (mix(u64::from(row) << 32 | u64::from(place)) % 2) as u32
    })?;
    let skewed = Rows::<T>::new("skewed", length, [length, length / SKEW], |row, place| {
        place * SKEW.pow(row)
    })?;
    for rows in [&same, &half, &skewed] {
        rows.masked(bench, [Format::Sparse; 2])?;
        let rbf = GramKernel::Rbf { gamma: 1.0 / f64::from(length) };
        for (name, kernel) in
            [("linear", GramKernel::Linear), ("cosine", GramKernel::Cosine), ("rbf", rbf)]
        {
            rows.gram(bench, name, kernel);
        }
    }
    same.masked(bench, [Format::Sparse, Format::Full])?;
    same.masked(bench, [Format::Full; 2])?;
    half.refill(bench)?;
    half.top_k(bench)?;
    half.row_sums(bench);
    same.through_a_transpose(bench);
    Ok(())
}

/// A matrix of two rows, with the exact cells of X·Xᵀ.
struct Rows<T> {
    name: &'static str,
    x: Csr<T>,
    dots: Vec<f64>,
}

impl<T: Float> Rows<T> {
    /// The values are 1 and 2, so a part of a sum that goes missing shows.
    fn new(
        name: &'static str,
        cols: u32,
        lengths: [u32; 2],
        column: impl Fn(u32, u32) -> u32,
    ) -> Result<Self> {
        let places = |row: u32| (0..lengths[row as usize]).map(move |place| (row, place));
        let columns: Vec<u32> =
            (0..2).flat_map(places).map(|(row, place)| column(row, place)).collect();
        let offsets = vec![0, lengths[0], lengths[0] + lengths[1]];
        let values = || (0..u64::from(offsets[2])).map(|entry| (1 + mix(!entry) % 2) as f32);
        let wide = values().map(f64::from).collect();
        let wide = Csr::new(2, cols as usize, offsets.clone(), columns.clone(), wide)?;
        let pairs = [(0, 0), (0, 1), (1, 0), (1, 1)];
        let dots = reference::row_dots(&wide, &wide, &pairs, &Semiring::PLUS_TIMES)?;
        let narrow = values().map(Into::into).collect();
        let x = Csr::new(2, cols as usize, offsets, columns, narrow)?;
        Ok(Self { name, x, dots: dots.into_iter().flatten().collect() })
    }

    fn begin(&self, bench: &mut Bench, case: &str) {
        bench.begin(format!("{}, {case}", self.name), Some(bytes_of(&self.x)));
    }

    fn check_product(&self, c: &Matrix<T>) -> Verdict {
        let c = c.download().wait()?;
        check(c.values(), &self.dots, 16.0)
    }

    fn masked(&self, bench: &mut Bench, formats: [Format; 2]) -> Result<()> {
        let mask = all_four::<T>()?;
        self.begin(bench, &format!("masked, {:?} by {:?}", formats[0], formats[1]).to_lowercase());
        let upload = |gpu: &Context, format| gpu.upload(&self.x)?.to_format(format).wait();
        bench.ours(
            |gpu| Ok([upload(gpu, formats[0])?, upload(gpu, formats[1])?, gpu.upload(&mask)?]),
            |_, [a, b, mask], effort| {
                let call = |timed| a.matmul(b.t()).mask(mask).time_kernels(timed).reported().wait();
                reported(effort, call, |c| self.check_product(&c))
            },
        );
        Ok(())
    }

    fn gram(&self, bench: &mut Bench, name: &str, kernel: GramKernel) {
        let cell = |cell: usize| {
            let (dot, squares) =
                (self.dots[cell], [cell / 2, cell % 2].map(|row| self.dots[3 * row]));
            match kernel {
                GramKernel::Cosine => dot / (squares[0] * squares[1]).sqrt(),
                GramKernel::Rbf { gamma } => (-gamma * (squares[0] + squares[1] - 2.0 * dot)).exp(),
                _ => dot,
            }
        };
        self.begin(bench, &format!("gram, {name}"));
        bench.ours(
            |gpu| Ok(gpu.upload(&self.x)?),
            |_, x, effort| {
                let call = |timed| x.gram(x).kernel(kernel).time_kernels(timed).reported().wait();
                reported(effort, call, |k| {
                    check(k.download().wait()?.values(), &[0, 1, 2, 3].map(cell), 32.0)
                })
            },
        );
    }

    /// The plan is made for other values, so a refill that did nothing would be wrong.
    fn refill(&self, bench: &mut Bench) -> Result<()> {
        let mask = all_four::<T>()?;
        self.begin(bench, "masked, refill");
        bench.ours(
            |gpu| {
                let (x, mask) = (gpu.upload(&self.x)?, gpu.upload(&mask)?);
                let other = x.map("a + a", None).wait()?;
                let (plan, mut c) = other.matmul(other.t()).mask(&mask).plan().wait()?;
                Ok((plan.refill(&x, &x, &mut c).wait()?, c))
            },
            |gpu, (step, c), effort| {
                checked(effort, || Ok(gpu.run([step]).wait()?), |()| self.check_product(c))
            },
        );
        Ok(())
    }

    /// The identity times X, with each row's best entries: its first twos.
    fn top_k(&self, bench: &mut Bench) -> Result<()> {
        let identity = Csr::from_triplets(2, 2, [(0, 0, T::one()), (1, 1, T::one())])?;
        let best = |row: u32| {
            let (columns, values) = self.x.row(row as usize).unwrap_or_default();
            let twos = columns.iter().zip(values).filter(|entry| *entry.1 > T::one());
            twos.take(K).map(move |(&column, &value)| (row, column, value))
        };
        let expected = Csr::from_triplets(2, self.x.cols(), (0..2).flat_map(best))?;
        self.begin(bench, &format!("top {K}"));
        bench.ours(
            |gpu| Ok([gpu.upload(&identity)?, gpu.upload(&self.x)?]),
            |_, [identity, x], effort| {
                let call =
                    |timed| identity.matmul(x).top_k(K).time_kernels(timed).reported().wait();
                reported(effort, call, |c| {
                    verdict((c.download().wait()? != expected).then(|| "other entries".into()))
                })
            },
        );
        Ok(())
    }

    fn row_sums(&self, bench: &mut Bench) {
        let sum =
            |row| self.x.row(row).unwrap_or_default().1.iter().map(|&value| value.into()).sum();
        let expected: [f64; 2] = [0, 1].map(sum);
        self.begin(bench, "row sums");
        bench.ours(
            |gpu| Ok(gpu.upload(&self.x)?),
            |_, x, effort| {
                let call = || Ok(x.reduce_rows(Monoid::Plus).wait()?);
                checked(effort, call, |sums| {
                    check(sums.download().wait()?.values(), &expected, 32.0)
                })
            },
        );
    }

    /// With no mask, X·Xᵀ transposes X and factors its rows. Its sums run over thousands of pieces.
    fn through_a_transpose(&self, bench: &mut Bench) {
        self.begin(bench, "unmasked");
        bench.ours(
            |gpu| Ok(gpu.upload(&self.x)?),
            |_, x, effort| {
                let call = |timed| x.matmul(x.t()).time_kernels(timed).reported().wait();
                let roundings = (self.x.nnz() as f64).sqrt();
                reported(effort, call, |c| {
                    check(c.download().wait()?.values(), &self.dots, roundings)
                })
            },
        );
    }
}

fn all_four<T: Float>() -> Result<Csr<T>> {
    Ok(Csr::from_triplets(2, 2, (0..4).map(|cell| (cell / 2, cell % 2, T::one())))?)
}

/// Each value must be within so many roundings of the exact one. The usual bound on a sum of millions
/// of products would exceed the sum.
fn check<T: Float>(found: &[T], exact: &[f64], roundings: f64) -> Verdict {
    if found.len() != exact.len() {
        return verdict(Some(format!("{} values, not {}", found.len(), exact.len())));
    }
    let epsilon: f64 = T::epsilon().into();
    verdict(found.iter().zip(exact).enumerate().find_map(|(place, (&found, &value))| {
        Near { value, bound: roundings * epsilon * value }.difference((place / 2, place % 2), found)
    }))
}
