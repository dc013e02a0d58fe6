//! The public call for a formula of dense matrices, and the sums that are short for one.

use std::marker::PhantomData;

use super::formula::{Formula, Lines, MOST_OPERANDS, Reduction, Sum, broadcast};
use crate::host::HostDense;
use crate::matrix::device_dense::DeviceDense;
use crate::resident::Resident;
use crate::runtime::{Job, Purpose};
use crate::{
    Context, DenseMatrix, Error, Expression, Monoid, Pending, Result, Step, Value, ValueType,
};

impl Context {
    /// A formula of dense matrices, computed cell by cell in one pass. It is written as an
    /// [`Expression`] is, in the names that [`with`](Evaluate::with) and
    /// [`constant`](Evaluate::constant) give, and the cell's `row` and `column`.
    ///
    /// ```
    /// use wgsparse::{Context, Dense};
    ///
    /// let gpu = Context::open().wait()?;
    /// let mut x = gpu.upload_dense(&Dense::new(2, 1, vec![3.0f32, 4.0])?)?;
    /// let length = x.norms().wait()?; // 1×1, and it stays on the device
    /// let scale = gpu.evaluate("x * wanted / length").with("x", &x).with("length", &length);
    /// gpu.run([&scale.constant("wanted", 10.0).step(&mut x).wait()?]).wait()?;
    /// assert_eq!(x.download().wait()?.values(), [6.0, 8.0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    #[doc(alias = "axpy", alias = "elementwise", alias = "fill")]
    pub fn evaluate<T: ValueType>(&self, formula: &str) -> Evaluate<T> {
        let (operands, constants, reduction, has_one_shape, scalar) = Default::default();
        let (context, text) = (self.clone(), formula.into());
        Evaluate { context, text, operands, constants, reduction, has_one_shape, scalar }
    }
}

impl<T: ValueType> DenseMatrix<T> {
    /// The row of each column's dot with the same column of `other`, so 1×1 for two vectors. Nothing is
    /// conjugated: for that, reduce the formula `conj(x) * y`.
    #[doc(alias = "dot", alias = "inner")]
    pub fn dots(&self, other: &Self) -> Evaluate<T> {
        let products = self.resident.context().evaluate("x * y").with("x", self).with("y", other);
        Evaluate { has_one_shape: true, ..products.reduce_columns(Monoid::Plus) }
    }

    /// [`Evaluate::norms`] of this matrix.
    #[doc(alias = "norm")]
    pub fn norms(&self) -> Evaluate<T> {
        self.as_formula().norms()
    }

    /// [`Evaluate::row_norms`] of this matrix.
    pub fn row_norms(&self) -> Evaluate<T> {
        self.as_formula().row_norms()
    }

    /// [`Evaluate::reduce`] of this matrix.
    #[doc(alias = "sum")]
    pub fn reduce(&self, monoid: Monoid) -> Evaluate<T> {
        self.as_formula().reduce(monoid)
    }

    /// [`Evaluate::reduce_rows`] of this matrix.
    pub fn reduce_rows(&self, monoid: Monoid) -> Evaluate<T> {
        self.as_formula().reduce_rows(monoid)
    }

    /// [`Evaluate::reduce_columns`] of this matrix.
    pub fn reduce_columns(&self, monoid: Monoid) -> Evaluate<T> {
        self.as_formula().reduce_columns(monoid)
    }

    fn as_formula(&self) -> Evaluate<T> {
        self.resident.context().evaluate("x").with("x", self)
    }
}

/// A formula of dense matrices that has not run yet. Give its names their meanings, then
/// [`wait`](Evaluate::wait) for it, `.await` it, or make a [`step`](Evaluate::step) of it.
///
/// The result is its cells, unless one of the calls that sum them is made; of those, the last counts.
/// Sums go in a fixed order, and the cells are not stored on the way.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until this is awaited or waited for"]
pub struct Evaluate<T> {
    context: Context,
    text: String,
    operands: Vec<(String, DenseMatrix<Value>)>,
    constants: Vec<(String, Value)>,
    reduction: Option<Reduction>,
    /// No operand may be repeated to fit another.
    has_one_shape: bool,
    scalar: PhantomData<T>,
}

impl<T: ValueType> Evaluate<T> {
    /// Gives a name to a matrix, of which there can be six. One with a single row or column is repeated
    /// to fit the others, as in NumPy. So a 1×1 matrix is a coefficient that stays on the device, and
    /// a single row has one for each column.
    pub fn with(mut self, name: &str, matrix: &DenseMatrix<T>) -> Self {
        self.operands.push((name.into(), matrix.untyped()));
        self
    }

    /// Gives a name to a number. A new text compiles a kernel, and a new constant does not.
    pub fn constant(mut self, name: &str, value: T) -> Self {
        self.constants.push((name.into(), value.to_value()));
        self
    }

    /// Asks for the sum of all the cells in a monoid, as a 1×1 matrix. With no cells it is the identity.
    pub fn reduce(self, monoid: Monoid) -> Self {
        self.summed(Lines::Whole, Sum::In(monoid))
    }

    /// Asks for the column of each row's sum.
    pub fn reduce_rows(self, monoid: Monoid) -> Self {
        self.summed(Lines::EachRow, Sum::In(monoid))
    }

    /// Asks for the row of each column's sum.
    pub fn reduce_columns(self, monoid: Monoid) -> Self {
        self.summed(Lines::EachColumn, Sum::In(monoid))
    }

    /// Asks for the row of each column's Euclidean norm. It needs real or complex floats, and
    /// overflows or underflows only if the norm itself does.
    pub fn norms(self) -> Self {
        self.summed(Lines::EachColumn, Sum::Norm)
    }

    /// Asks for the column of each row's Euclidean norm, as [`norms`](Evaluate::norms) finds it.
    pub fn row_norms(self) -> Self {
        self.summed(Lines::EachRow, Sum::Norm)
    }

    fn summed(self, of: Lines, sum: Sum) -> Self {
        Self { reduction: Some(Reduction { of, sum }), ..self }
    }

    /// Blocks until the result is on the device.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(self) -> Result<DenseMatrix<T>> {
        self.into_future().wait()
    }

    /// The work as a [`Step`] that writes `y`. Cells are repeated to fill it, as an operand's are, and
    /// `y` may itself be an operand. Sums need a `y` of their own shape, apart from every operand.
    pub fn step(self, y: &mut DenseMatrix<T>) -> Pending<'static, Step> {
        let (y, reduction) = (y.untyped(), self.reduction);
        Pending::new(async move {
            match self.checked(Some(&y))? {
                Resident::Host(formula) => {
                    let y = y.resident.on_host()?.values.clone();
                    if reduction.is_some() {
                        y.check_apart(formula.operands.iter().map(|x| &x.values))?;
                    }
                    Ok(Step::on_host(move || {
                        formula.compute(reduction).map(|new| y.assign(&new.values))
                    }))
                }
                Resident::Device(device, formula) => {
                    let mut job = Job::new(&device);
                    formula.launch(&mut job, reduction, y.resident.on(&device)?)?;
                    Step::of_job(job).await
                }
            }
        })
    }

    /// The formula, if it, its operands and any output fit together.
    fn checked(
        &self,
        output: Option<&DenseMatrix<Value>>,
    ) -> Result<Resident<Formula<HostDense>, Formula<DeviceDense>>> {
        let matrices = || self.operands.iter().map(|(_, matrix)| matrix);
        let constants: Vec<Value> = self.constants.iter().map(|&(_, value)| value).collect();
        let names =
            self.operands.iter().map(|it| &*it.0).chain(self.constants.iter().map(|it| &*it.0));
        let expression = Expression::parse_of(&self.text, names)?;
        if self.operands.len() > MOST_OPERANDS {
            let (size, limit) = (self.operands.len() as u64, MOST_OPERANDS as u64);
            return Err(Error::Limit { what: "the number of matrices in a formula", size, limit });
        }

        // With nothing to go by it is `T`, or `f64` if that is `Value`.
        let kind = (matrices().chain(output).map(DenseMatrix::kind))
            .chain(constants.iter().map(|value| value.kind()))
            .next()
            .unwrap_or(T::from_value(Value::F64(0.0)).to_value().kind());
        matrices().try_for_each(|x| Error::check_scalar("operand", x.kind(), kind))?;
        constants
            .iter()
            .try_for_each(|value| Error::check_scalar("constant", value.kind(), kind))?;
        expression.check(kind)?;
        self.reduction.map_or(Ok(()), |it| it.sum.check(kind))?;

        let shape = self.shape(output.map(DenseMatrix::shape))?;
        expression.check_places(kind, shape)?;
        if let Some(y) = output {
            Error::check_scalar("output", y.kind(), kind)?;
            Error::check_shape(
                "output",
                y.shape(),
                self.reduction.map_or(shape, |it| it.of.shape(shape)),
            )?;
        }
        Ok(match &self.context.engine {
            Resident::Host(_) => {
                let operands =
                    matrices().map(|x| x.resident.on_host().cloned()).collect::<Result<_>>()?;
                Resident::Host(Formula { expression, operands, constants, kind, shape })
            }
            Resident::Device(device, ()) => {
                device.check_scalar(kind)?;
                let operands =
                    matrices().map(|x| x.resident.on(device).cloned()).collect::<Result<_>>()?;
                Resident::Device(
                    device.clone(),
                    Formula { expression, operands, constants, kind, shape },
                )
            }
        })
    }

    /// The shape of the cells.
    fn shape(&self, output: Option<(usize, usize)>) -> Result<(usize, usize)> {
        let shapes = || self.operands.iter().map(|(_, matrix)| matrix.shape());
        let shape =
            shapes().chain(output.filter(|_| self.reduction.is_none())).fold((1, 1), broadcast);
        for own in shapes() {
            if self.has_one_shape || broadcast(own, shape) != shape {
                Error::check_shape("operand", own, shape)?;
            }
        }
        Error::check_index("the number of cells of a formula", shape.0 as u64 * shape.1 as u64)?;
        Ok(shape)
    }
}

impl<T: ValueType> IntoFuture for Evaluate<T> {
    type Output = Result<DenseMatrix<T>>;
    type IntoFuture = Pending<'static, DenseMatrix<T>>;

    fn into_future(self) -> Self::IntoFuture {
        let reduction = self.reduction;
        Pending::new(async move {
            let (device, formula) = match self.checked(None)? {
                Resident::Host(formula) => {
                    return DenseMatrix::from_host(move || formula.compute(reduction)).await;
                }
                Resident::Device(device, formula) => (device, formula),
            };
            let job = &mut Job::new(&device);
            let (rows, cols) = reduction.map_or(formula.shape, |it| it.of.shape(formula.shape));
            let y = DeviceDense::allocate(
                job,
                formula.kind,
                (rows as u32, cols as u32),
                Purpose::Result,
            )?;
            formula.launch(job, reduction, &y)?;
            job.finish().await?;
            Ok(DenseMatrix::new(&device, y))
        })
    }
}
