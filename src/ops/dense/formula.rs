//! A formula with its operands, once they are known to fit together.

use crate::{Error, Expression, Monoid, Operator, Result, ScalarKind, Semiring, Value};

/// With the constants and the output, these fill WebGPU's eight bindings.
pub(super) const MOST_OPERANDS: usize = 6;

pub(super) struct Formula<Matrix> {
    /// Its variables are the operands, the constants, and then the row and the column.
    pub expression: Expression,
    pub operands: Vec<Matrix>,
    pub constants: Vec<Value>,
    pub kind: ScalarKind,
    /// Each side of an operand is as long as this one's, or else 1.
    pub shape: (usize, usize),
}

/// Which cells of a formula are summed, and how.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reduction {
    pub of: Lines,
    pub sum: Sum,
}

/// What has one sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lines {
    Whole,
    EachRow,
    EachColumn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sum {
    In(Monoid),
    /// The root of the sum of the squared moduli.
    Norm,
}

impl Lines {
    /// The shape of the sums of a matrix.
    pub(super) fn shape(self, (rows, cols): (usize, usize)) -> (usize, usize) {
        match self {
            Self::Whole => (1, 1),
            Self::EachRow => (rows, 1),
            Self::EachColumn => (1, cols),
        }
    }
}

impl Sum {
    /// A norm takes only the empty sum from it.
    pub(super) fn semiring(self) -> Semiring {
        match self {
            Self::In(monoid) => Semiring::new(monoid, Operator::First),
            Self::Norm => Semiring::new(Monoid::Plus, Operator::First),
        }
    }

    pub(super) fn check(self, kind: ScalarKind) -> Result<()> {
        if self == Self::Norm && !kind.part().is_float() {
            return Err(Error::InvalidArgument(format!("a norm needs floats, not {kind}")));
        }
        self.semiring().check(kind)
    }
}

/// The shape of two matrices together, where a side of 1 is repeated to fit the other.
pub(super) fn broadcast(shape: (usize, usize), other: (usize, usize)) -> (usize, usize) {
    let side = |own, other| if own == 1 { other } else { own };
    (side(shape.0, other.0), side(shape.1, other.1))
}
