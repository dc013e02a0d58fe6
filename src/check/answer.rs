//! The results of all operations as one type, and how two of them differ.

use crate::io::AnyMatrix;
use crate::num_complex::Complex64;
use crate::value::by_kind;
use crate::{
    Context, Csr, Dense, DenseMatrix, Error, Matrix, Result, Scalar, ScalarKind, Value, reference,
};

/// A result as a sparse matrix of the host context.
pub(crate) type Answer = Matrix<Value>;

pub(crate) trait IntoAnswer {
    fn answer(self) -> Result<Answer>;
}

impl<A: IntoAnswer> IntoAnswer for Result<A> {
    fn answer(self) -> Result<Answer> {
        self?.answer()
    }
}

impl<T: Scalar> IntoAnswer for Csr<T> {
    fn answer(self) -> Result<Answer> {
        Ok(Context::host().upload(&self)?.untyped())
    }
}

impl<T: Scalar> IntoAnswer for Dense<T> {
    fn answer(self) -> Result<Answer> {
        AnyMatrix::Dense(self).into_csr().answer()
    }
}

impl IntoAnswer for Matrix<Value> {
    fn answer(self) -> Result<Answer> {
        by_kind!(self.kind(), T => download::<T>(&self).answer())
    }
}

impl IntoAnswer for DenseMatrix<Value> {
    fn answer(self) -> Result<Answer> {
        by_kind!(self.kind(), T => self.typed::<T>()?.download().wait().answer())
    }
}

/// A column, with an entry for each value that is there.
impl<V: Into<Value>> IntoAnswer for Vec<Option<V>> {
    fn answer(self) -> Result<Answer> {
        let values: Vec<_> = self.into_iter().map(|value| value.map(V::into)).collect();
        let kind = values.iter().flatten().next().map_or(ScalarKind::F32, |value| value.kind());
        by_kind!(kind, T => {
            let entry = |(value, row): (&Option<Value>, _)| Some((row, 0, (*value)?.get::<T>()?));
            Csr::from_triplets(values.len(), 1, values.iter().zip(0..).filter_map(entry)).answer()
        })
    }
}

impl<V: Into<Value>> IntoAnswer for Option<V> {
    fn answer(self) -> Result<Answer> {
        vec![self].answer()
    }
}

impl IntoAnswer for u64 {
    fn answer(self) -> Result<Answer> {
        Some(self as i64).answer()
    }
}

pub(super) fn download<T: Scalar>(matrix: &Matrix<Value>) -> Result<Csr<T>> {
    matrix.typed::<T>()?.download().wait()
}

/// The panels that `next` gives, one below the other. A call that runs out of memory is made once more.
pub(super) fn stacked<A: IntoAnswer>(
    kind: ScalarKind,
    cols: usize,
    mut next: impl FnMut() -> Result<Option<A>>,
) -> Result<Answer> {
    let mut panels = Vec::new();
    while let Some(panel) = match next() {
        Err(Error::OutOfDeviceMemory { .. }) => next()?,
        other => other?,
    } {
        panels.push(panel.answer()?);
    }
    by_kind!(kind, T => {
        let (mut rows, mut entries) = (0, Vec::new());
        for panel in &panels {
            let panel = download::<T>(panel)?;
            entries.extend(panel.triplets().map(|(row, column, value)| (rows + row, column, value)));
            rows += panel.rows() as u32;
        }
        Csr::from_triplets(rows as usize, cols, entries).answer()
    })
}

/// The first way in which a device's answer differs from the host's. Values may differ by `slack`,
/// or beyond 1 by that share of the host's.
pub(super) fn difference(found: &Answer, wanted: &Answer, slack: f64) -> Result<Option<String>> {
    let outline = |it: &Answer| (it.rows(), it.cols(), it.nnz(), it.kind());
    if outline(found) != outline(wanted) {
        return Ok(Some(format!("the result is {found:?}, but on the host {wanted:?}")));
    }
    by_kind!(wanted.kind(), T => difference_of::<T>(&download(found)?, &download(wanted)?, slack))
}

fn difference_of<T: Scalar + Into<Value>>(
    found: &Csr<T>,
    wanted: &Csr<T>,
    slack: f64,
) -> Result<Option<String>> {
    // A faulty device's offsets may point anywhere, so they are compared before they are followed.
    if let Some(end) = first_difference(found.row_offsets(), wanted.row_offsets()) {
        return Ok(Some(format!("row {} has another length", end.saturating_sub(1))));
    }
    let entry = match first_difference(found.columns(), wanted.columns()) {
        None if slack == 0.0 => first_difference(found.values(), wanted.values()),
        None => {
            let [found, wanted] = [found, wanted].map(reference::cast::<T, Complex64>);
            let is_near =
                |(a, b): (&Complex64, &Complex64)| (a - b).norm() <= slack * b.norm().max(1.0);
            found?.values().iter().zip(wanted?.values()).position(|pair| !is_near(pair))
        }
        entry => entry,
    };
    Ok(entry.map(|entry| {
        let [found, wanted] = [found, wanted].map(|matrix| {
            let row = matrix.row_offsets().partition_point(|&end| end as usize <= entry) - 1;
            format!("{} at ({row}, {})", matrix.values()[entry].into(), matrix.columns()[entry])
        });
        format!("an entry is {found}, but on the host {wanted}")
    }))
}

fn first_difference<T: PartialEq>(one: &[T], other: &[T]) -> Option<usize> {
    one.iter().zip(other).position(|(one, other)| one != other)
}

#[test]
fn any_difference_beyond_the_slack_is_found() {
    let answer = |entries: &[(u32, u32, f32)]| Csr::from_triplets(2, 2, entries.to_vec()).answer();
    let wanted = answer(&[(1, 0, 100.0)]).unwrap();
    for (entries, slack, words) in [
        (&[(1, 0, 100.0)][..], 0.0, None),
        (&[(1, 0, 100.5)], 0.01, None),
        (&[(1, 0, 100.5)], 0.0, Some("100.5 at (1, 0), but on the host 100.0")),
        (&[(1, 0, 102.0)], 0.01, Some("102.0 at (1, 0)")),
        (&[(1, 0, f32::NAN)], 0.01, Some("NaN")),
        (&[(1, 1, 100.0)], 0.01, Some("at (1, 1)")),
        (&[(0, 0, 100.0)], 0.0, Some("row 0 has another length")),
        (&[], 0.0, Some("0 entries")),
    ] {
        let found = difference(&answer(entries).unwrap(), &wanted, slack).unwrap();
        assert_eq!(found.is_some(), words.is_some(), "{entries:?}");
        assert!(found.zip(words).is_none_or(|(found, words)| found.contains(words)), "{entries:?}");
    }
}
