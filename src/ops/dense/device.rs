//! The launches of a formula, and of its sums.

use super::formula::{Formula, Lines, MOST_OPERANDS, Reduction, Sum};
use crate::backend::{Binding, Item, Kernel, Source, Variant, source};
use crate::matrix::device_dense::DeviceDense;
use crate::matrix::roles::Y;
use crate::primitives::columns::{COLUMNS, Columns};
use crate::primitives::{INTEGERS, LANES};
use crate::runtime::{Arguments, Job, Purpose};
use crate::{Expression, Result, ScalarKind};

type Names = [&'static str; MOST_OPERANDS];

const OPERANDS: Names =
    ["operand_0", "operand_1", "operand_2", "operand_3", "operand_4", "operand_5"];
const FIRSTS: Names = ["first_0", "first_1", "first_2", "first_3", "first_4", "first_5"];
const ROW_STEPS: Names =
    ["row_step_0", "row_step_1", "row_step_2", "row_step_3", "row_step_4", "row_step_5"];
const COLUMN_STEPS: Names = [
    "column_step_0",
    "column_step_1",
    "column_step_2",
    "column_step_3",
    "column_step_4",
    "column_step_5",
];

const fn operand(index: usize) -> Binding {
    Binding::read(OPERANDS[index], Item::Value)
}

const VARIABLES: Source = source!("dense/variables")
    .needs(&[INTEGERS])
    .parameters(&[&FIRSTS, &ROW_STEPS, &COLUMN_STEPS, &Y.parameters()])
    .bindings(&[
        &[operand(0), operand(1), operand(2), operand(3), operand(4), operand(5)],
        &[Binding::read("constants", Item::Value), Binding::write(Y.values, Item::Value)],
    ]);

static EVALUATE: Kernel = Kernel {
    name: "dense_evaluate",
    parameters: &[&["rows", "cols"]],
    bindings: &[],
    constants: &[],
    sources: &[VARIABLES, source!("dense/evaluate")],
};

static REDUCE: Kernel = Kernel {
    name: "dense_reduce",
    parameters: &[&["is_transposed", "y_step"]],
    bindings: &[],
    constants: &[],
    sources: &[VARIABLES, COLUMNS, source!("dense/reduce")],
};

/// `in_place` has a bit for each of the `operands` that is the output.
fn variant(
    kind: ScalarKind,
    expression: &Expression,
    (operands, in_place): (usize, u32),
    sum: Option<Sum>,
) -> Variant {
    let kernel = match sum {
        None => Variant::new(&EVALUATE, LANES),
        Some(sum) => (Variant::new(&REDUCE, LANES).semiring(&sum.semiring()))
            .constant("NORM", (sum == Sum::Norm).into()),
    };
    (kernel.scalar(kind).function("formula", expression))
        .constant("VARIABLES", expression.variables() as u32)
        .constant("OPERANDS", operands as u32)
        .constant("IN_PLACE", in_place)
}

impl Formula<DeviceDense> {
    /// The formula that is one matrix.
    fn of_matrix(x: DeviceDense) -> Result<Self> {
        let expression = of_one_matrix()?;
        let (kind, shape) = (x.kind, (x.rows as usize, x.cols as usize));
        Ok(Self { expression, operands: vec![x], constants: Vec::new(), kind, shape })
    }

    /// Writes the cells or their sums to `y`, which has their shape. Nothing is read back.
    pub(super) fn launch(
        &self,
        job: &mut Job,
        reduction: Option<Reduction>,
        y: &DeviceDense,
    ) -> Result<()> {
        let is_in_place = |x: &DeviceDense| reduction.is_none() && x.is_same(y);
        let apart = self.operands.iter().filter(|x| !is_in_place(x));
        job.device.check_apart(apart.map(|x| &x.values), &y.values)?;
        let Some(Reduction { of, sum }) = reduction else {
            let bits = self.operands.iter().enumerate();
            let in_place = bits.map(|(index, x)| u32::from(is_in_place(x)) << index).sum();
            let variant =
                variant(self.kind, &self.expression, (self.operands.len(), in_place), None);
            let arguments = self.arguments(job, y)?.word("rows", y.rows).word("cols", y.cols);
            return job.launch_lanes(&variant, y.rows * y.cols, &arguments);
        };
        match (of, self.shape) {
            (Lines::EachColumn, _) | (Lines::Whole, (_, 1)) => {
                self.sum_lines(job, sum, false, (y, 1))
            }
            (Lines::EachRow, _) | (Lines::Whole, (1, _)) => {
                self.sum_lines(job, sum, true, (y, y.stride))
            }
            // The longer side goes first, which leaves few sums.
            (Lines::Whole, (rows, cols)) => {
                let is_transposed = rows < cols;
                let lines = rows.min(cols) as u32;
                let sums = DeviceDense::allocate(job, self.kind, (lines, 1), Purpose::Scratch)?;
                self.sum_lines(job, sum, is_transposed, (&sums, 1))?;
                Self::of_matrix(sums)?.sum_lines(job, sum, false, (y, 1))
            }
        }
    }

    /// Writes the sum of each column or, if transposed, of each row to `y`, at places `step` apart.
    fn sum_lines(
        &self,
        job: &mut Job,
        sum: Sum,
        is_transposed: bool,
        (y, step): (&DeviceDense, u32),
    ) -> Result<()> {
        let (rows, cols) = (self.shape.0 as u32, self.shape.1 as u32);
        let (length, lines) = if is_transposed { (cols, rows) } else { (rows, cols) };
        let columns = Columns::new((length, lines), job.device.tuning.dense_workgroups);
        let variant = variant(self.kind, &self.expression, (self.operands.len(), 0), Some(sum));
        let launch = |job: &mut Job, y: &DeviceDense, step| {
            let arguments = (columns.bind(self.arguments(job, y)?).word("y_step", step))
                .word("is_transposed", is_transposed.into());
            job.launch(&variant, columns.workgroups(), &arguments)
        };
        if columns.groups == 1 {
            return launch(job, y, step);
        }
        let partials =
            DeviceDense::allocate(job, self.kind, (columns.groups, lines), Purpose::Scratch)?;
        launch(job, &partials, 1)?;
        Self::of_matrix(partials)?.sum_lines(job, sum, false, (y, step))
    }

    /// The constants stand in for operands that are missing, or that are read through `y`.
    fn arguments(&self, job: &Job, y: &DeviceDense) -> Result<Arguments> {
        let words: Vec<u32> = self.constants.iter().flat_map(|value| value.words()).collect();
        let constants = job.scratch_words(words.len() as u64)?;
        job.device.write(&constants, 0, bytemuck::cast_slice(&words))?;
        let mut arguments = y.bind(&Y, Arguments::default()).buffer("constants", &constants);
        for index in 0..MOST_OPERANDS {
            let x = self.operands.get(index).filter(|x| !x.is_same(y));
            arguments = (arguments.buffer(OPERANDS[index], x.map_or(&constants, |x| &x.values)))
                .word(FIRSTS[index], x.map_or(0, |x| x.first))
                .word(ROW_STEPS[index], x.filter(|x| x.rows > 1).map_or(0, |x| x.stride))
                .word(COLUMN_STEPS[index], x.is_some_and(|x| x.cols > 1).into());
        }
        Ok(arguments)
    }
}

/// The kernel of a formula whose only matrix, if it names one, is its output.
pub(crate) fn in_place_variant(
    kind: ScalarKind,
    text: &str,
    name: Option<&str>,
) -> Result<Variant> {
    let (expression, operands) = (Expression::parse_of(text, name.into_iter())?, name.is_some());
    Ok(variant(kind, &expression, (operands.into(), operands.into()), None))
}

/// The kernel of a matrix's norms.
pub(crate) fn norms_variant(kind: ScalarKind) -> Result<Variant> {
    Ok(variant(kind, &of_one_matrix()?, (1, 0), Some(Sum::Norm)))
}

fn of_one_matrix() -> Result<Expression> {
    Expression::parse_of("x", ["x"].into_iter())
}

#[cfg(test)]
pub(crate) fn variants(kind: ScalarKind) -> Vec<Variant> {
    let names = ["p", "q", "r", "s", "t", "u", "constant"].into_iter();
    let expression = Expression::parse_of("p * q + r * s + t * u + constant * row", names).unwrap();
    let norm = kind.part().is_float().then_some(Some(Sum::Norm));
    let sums = [None, Some(Sum::In(crate::Monoid::Plus))].into_iter().chain(norm);
    sums.map(|sum| variant(kind, &expression, (6, sum.is_none().into()), sum)).collect()
}
