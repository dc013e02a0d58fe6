//! Formulas on the host.

use num_complex::Complex64;
use rayon::prelude::*;

use super::formula::{Formula, Lines, Reduction, Sum};
use crate::allocate::try_with_capacity;
use crate::host::HostDense;
use crate::value::by_kind;
use crate::value::scalar::convert;
use crate::{Dense, Expression, Result, Scalar};

/// The cells of one task. A sum is cut at multiples of this, whatever the number of threads.
const RUN: usize = 1 << 12;

impl Formula<HostDense> {
    /// The cells or their sums, from the values that the operands hold now.
    pub(super) fn compute(&self, reduction: Option<Reduction>) -> Result<HostDense> {
        by_kind!(self.kind, T => {
            let cells = Cells::<T>::of(self)?;
            let (rows, cols) = reduction.map_or(self.shape, |it| it.of.shape(self.shape));
            let mut values = try_with_capacity(rows * cols)?;
            match reduction {
                None => cells.write_all(&mut values),
                Some(reduction) => cells.write_sums(reduction, &mut values),
            }
            Ok((&Dense::new(rows, cols, values)?).into())
        })
    }
}

struct Cells<'a, T> {
    expression: &'a Expression,
    operands: Vec<Dense<T>>,
    /// A value for each variable, of which only the constants' are right.
    variables: Vec<T>,
    shape: (usize, usize),
}

impl<'a, T: Scalar> Cells<'a, T> {
    fn of(formula: &'a Formula<HostDense>) -> Result<Self> {
        let Formula { expression, operands, constants, shape, .. } = formula;
        let mut variables = vec![T::ZERO; expression.variables()];
        for (variable, &constant) in variables[operands.len()..].iter_mut().zip(constants) {
            *variable = T::from_value(constant);
        }
        let operands = operands.iter().map(HostDense::typed).collect::<Result<_>>()?;
        Ok(Self { expression, operands, variables, shape: *shape })
    }

    /// `variables` is the caller's own copy.
    fn at(&self, variables: &mut [T], (row, column): (usize, usize)) -> T {
        for (variable, x) in variables.iter_mut().zip(&self.operands) {
            *variable = x.values()[row.min(x.rows() - 1) * x.cols() + column.min(x.cols() - 1)];
        }
        if let [.., own_row, own_column] = variables {
            (*own_row, *own_column) = (convert(row as i64), convert(column as i64));
        }
        self.expression.apply_to(variables)
    }

    fn write_all(&self, values: &mut Vec<T>) {
        let (rows, cols) = self.shape;
        let cells = (0..rows * cols).into_par_iter().with_min_len(RUN);
        values.par_extend(cells.map_with(self.variables.clone(), |variables, cell| {
            self.at(variables, (cell / cols, cell % cols))
        }));
    }

    fn write_sums(&self, Reduction { of, sum }: Reduction, values: &mut Vec<T>) {
        let ((rows, cols), semiring) = (self.shape, sum.semiring());
        let (lines, length) = match of {
            Lines::Whole => (1, rows * cols),
            Lines::EachRow => (rows, cols),
            Lines::EachColumn => (cols, rows),
        };
        let place = |line, index| match of {
            Lines::Whole => (index / cols, index % cols),
            Lines::EachRow => (line, index),
            Lines::EachColumn => (index, line),
        };
        let sum_of_run = |line, run: usize| {
            let mut variables = self.variables.clone();
            let indices = run * RUN..length.min((run + 1) * RUN);
            let terms = indices.map(|index| self.at(&mut variables, place(line, index)));
            match sum {
                Sum::In(_) => terms.fold(None, |sum, term| Some(semiring.extend(sum, term))),
                Sum::Norm => Some(norm(terms.map(T::widen))),
            }
        };
        let sum_of_line = |line| {
            let runs = (0..length.div_ceil(RUN)).into_par_iter();
            let partials: Vec<T::Sum> = runs.filter_map(|run| sum_of_run(line, run)).collect();
            match sum {
                Sum::In(_) => {
                    semiring.sum(partials.into_iter()).map_or(semiring.identity(), T::narrow)
                }
                Sum::Norm => T::narrow(norm(partials.into_iter())),
            }
        };
        let lines = (0..lines).into_par_iter().with_min_len(RUN / length.max(1));
        values.par_extend(lines.map(sum_of_line));
    }
}

/// It is NaN if any term is, even beside an infinite one.
fn norm<T: Scalar>(terms: impl Iterator<Item = T>) -> T {
    let parts = terms.map(convert::<T, Complex64>).flat_map(|term| [term.re, term.im]);
    let with = |size: f64, part: f64| match size.is_nan() || part.is_nan() {
        true => f64::NAN,
        false => size.hypot(part),
    };
    convert(parts.filter(|&part| part != 0.0).fold(0.0, with))
}
