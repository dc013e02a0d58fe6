//! Semirings, named or a user's own, and their meaning on the host.

mod custom;
mod mirror;
mod named;
mod source;

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use custom::Custom;
pub use named::{Monoid, Operator};

use crate::names::by_name;
use crate::{Error, Result, Scalar, ScalarKind, Value};

/// An add monoid with a multiply. It parses from, and prints as, a name such as `min-plus`, or the
/// three parts of a [custom](Semiring::custom) one, as in `max(a, b); 0; a * b`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Semiring(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    Named(Monoid, Operator),
    Custom(Arc<Custom>),
}

// The constants do not call `new`, which would keep references to them from being `'static`.
impl Semiring {
    /// Ordinary arithmetic, and the default. For `bool` it gives the results of [`Semiring::OR_AND`].
    pub const PLUS_TIMES: Self = Self(Form::Named(Monoid::Plus, Operator::Times));
    /// Counts the products on each entry.
    pub const PLUS_PAIR: Self = Self(Form::Named(Monoid::Plus, Operator::Pair));
    /// Shortest paths.
    pub const MIN_PLUS: Self = Self(Form::Named(Monoid::Min, Operator::Plus));
    /// Reachability.
    pub const OR_AND: Self = Self(Form::Named(Monoid::Or, Operator::And));

    /// Any monoid goes with any multiply. Complex scalars refuse min and max in both roles.
    pub const fn new(add: Monoid, multiply: Operator) -> Self {
        Self(Form::Named(add, multiply))
    }

    /// A semiring from two [`Expression`](crate::Expression)s and the add's identity: a number, or
    /// `inf` or `-inf`, which for integers and `bool` are the greatest and the least value.
    ///
    /// On the values that it meets, the add must be associative and commutative, and the identity
    /// must change no sum. Otherwise the result depends on the method and the device. An add of
    /// `min(a, b)` counts as [`Monoid::Min`] for top-k and thresholds.
    ///
    /// ```
    /// use wgsparse::{Context, Csr, Semiring};
    ///
    /// let largest_gap = Semiring::custom("max(a, b)", "0", "abs(a - b)")?;
    /// let gpu = Context::open().wait()?;
    /// let x = gpu.upload(&Csr::from_triplets(2, 2, [(0, 0, 1), (0, 1, 9), (1, 0, 3), (1, 1, 4)])?)?;
    /// let gaps = x.matmul(x.t()).semiring(largest_gap).wait()?;
    /// assert_eq!(gaps.download().wait()?.values(), [0, 5, 5, 0]);
    /// # Ok::<(), wgsparse::Error>(())
    /// ```
    pub fn custom(add: &str, identity: &str, multiply: &str) -> Result<Self> {
        Ok(Self(Form::Custom(Custom::parse(add, identity, multiply)?.into())))
    }

    /// Refuses a semiring that has no meaning on this scalar.
    pub(crate) fn check(&self, kind: ScalarKind) -> Result<()> {
        match &self.0 {
            Form::Named(Monoid::Min, _) | Form::Named(_, Operator::Min) => kind.check_order("min"),
            Form::Named(Monoid::Max, _) | Form::Named(_, Operator::Max) => kind.check_order("max"),
            Form::Named(..) => Ok(()),
            Form::Custom(custom) => custom.check(kind),
        }
    }

    /// Whether this is ordinary arithmetic, by name.
    pub(crate) fn is_plus_times(&self) -> bool {
        *self == Self::PLUS_TIMES
    }

    /// The monoid, if it has a name or is written as one that has.
    fn monoid(&self) -> Option<Monoid> {
        match &self.0 {
            Form::Named(add, _) => Some(*add),
            Form::Custom(custom) => custom.monoid,
        }
    }

    /// Whether the add is the ordinary sum, by name or written out.
    pub(crate) fn adds_by_plus(&self) -> bool {
        self.monoid() == Some(Monoid::Plus)
    }

    /// Whether the monoid is min, so that pruning keeps the least values.
    pub fn keeps_least(&self) -> bool {
        match &self.0 {
            Form::Named(add, _) => *add == Monoid::Min,
            Form::Custom(custom) => custom.add.monoid() == Some(Monoid::Min),
        }
    }

    /// Whether the multiply depends on the left operand's value.
    pub(crate) fn reads_left(&self) -> bool {
        match &self.0 {
            Form::Named(_, multiply) => !matches!(multiply, Operator::Second | Operator::Pair),
            Form::Custom(custom) => custom.multiply.reads_a(),
        }
    }

    /// The empty sum of a dense result.
    pub(crate) fn identity<T: Scalar>(&self) -> T {
        T::from_value(self.identity_in(T::KIND))
    }

    fn identity_in(&self, kind: ScalarKind) -> Value {
        match &self.0 {
            Form::Named(add, _) => add.identity(kind),
            Form::Custom(custom) => custom.identity(kind),
        }
    }

    /// One product.
    #[inline]
    pub(crate) fn multiply<T: Scalar>(&self, a: T, b: T) -> T {
        match &self.0 {
            &Form::Named(add, multiply) if saturates(add, multiply) => a.saturating_plus(b),
            // Only the truth of a product counts, which underflow must not change.
            Form::Named(add, Operator::Times) if T::KIND.part().is_float() && add.is_logical() => {
                Operator::Or.apply(Operator::And.apply(a, b), a.times(b))
            }
            Form::Named(_, multiply) => multiply.apply(a, b),
            Form::Custom(custom) => custom.multiply.apply(a, b),
        }
    }

    /// A sum, which may be empty, with one more product in it. One product alone is what adding it
    /// to the identity gives: itself, or its truth under *or* and *and*.
    #[inline]
    pub(crate) fn extend<T: Scalar>(&self, sum: Option<T::Sum>, product: T) -> T::Sum {
        let add = match &self.0 {
            Form::Named(add, _) => *add,
            Form::Custom(custom) => match custom.monoid {
                Some(add) => add,
                None => return custom.extend(sum.map(T::narrow), product).widen(),
            },
        };
        match (add, sum, product.widen()) {
            (Monoid::Plus, None, product) => product,
            (_, sum, product) => add.operator().apply(sum.unwrap_or(product), product),
        }
    }

    /// The sum of some products, or `None` if there are none.
    pub(crate) fn sum<T: Scalar>(&self, products: impl Iterator<Item = T>) -> Option<T> {
        products.fold(None, |sum, product| Some(self.extend(sum, product))).map(T::narrow)
    }

    /// The semiring that only adds up the right operand's rows, whatever the left one's values.
    pub(crate) fn summing(&self) -> Self {
        match &self.0 {
            Form::Named(add, _) => Self::new(*add, Operator::Second),
            Form::Custom(custom) => Self(Form::Custom(custom.summing().into())),
        }
    }
}

#[inline]
fn saturates(add: Monoid, multiply: Operator) -> bool {
    multiply == Operator::Plus && matches!(add, Monoid::Min | Monoid::Max)
}

impl Default for Semiring {
    fn default() -> Self {
        Self::PLUS_TIMES
    }
}

impl Display for Semiring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Form::Named(add, multiply) => write!(f, "{add}-{multiply}"),
            Form::Custom(custom) => custom.fmt(f),
        }
    }
}

impl FromStr for Semiring {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let [add, identity, multiply] = text.split(';').collect::<Vec<_>>()[..] {
            return Self::custom(add, identity, multiply);
        }
        let is_name = text.chars().all(|letter| letter.is_alphabetic() || letter == '-');
        let (add, multiply) = text.split_once('-').filter(|_| is_name).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "unknown semiring {text:?}: write ADD-MULTIPLY, as in min-plus, \
                 or 'ADD; IDENTITY; MULTIPLY', as in 'max(a, b); 0; a * b'"
            ))
        })?;
        Ok(Self::new(
            by_name("add monoid", &Monoid::ALL, add)?,
            by_name("multiply", &Operator::ALL, multiply)?,
        ))
    }
}
