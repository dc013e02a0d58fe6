//! Users' formulas: parsed once, then evaluated on the host or emitted as source.

mod argument;
mod evaluate;
mod number;
mod parse;
mod source;
#[cfg(test)]
mod tests;

use std::fmt::{self, Debug, Display};
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

pub use argument::IntoExpression;
pub(crate) use argument::{Parse, checked, checked_with};
pub(crate) use number::Literal;
use number::Number;

use crate::{Error, Monoid, Result, ScalarKind};

/// A formula of the values `a` and `b`, with one meaning in WGSL, in CUDA and on the host.
///
/// | from the loosest to the tightest | |
/// |---|---|
/// | `x \|\| y`, then `x && y` | 1 or 0; any value but 0 is true |
/// | `<` `<=` `>` `>=` `==` `!=` | 1 or 0 |
/// | `+` `-`, then `*` `/`, then `-x` | |
/// | `a`, `b`, `2`, `-0.5`, `1e-3`, `(x)` | |
/// | `min(x, y)`, `max(x, y)`, `abs(x)`, `sqrt(x)` | a NaN loses a `min` or `max`; `sqrt` needs real floats |
/// | `exp(x)`, `log(x)`, `pow(x, y)` | they need real floats; the logarithm is the natural one |
/// | `row`, `column` | the entry's place, only in [`map`](crate::Matrix::map) and [`select_values`](crate::Matrix::select_values) |
/// | `conj(x)` | the complex conjugate; any other value is its own |
/// | `select(x < y, then, otherwise)` | the condition comes first |
///
/// Every part has the scalar type of the operation that uses the expression, and that operation
/// refuses a number that the type cannot hold. Integers wrap, and their division rounds towards 0
/// and gives 0 for a divisor of 0. On `bool`, each step is done on 0 and 1, and any result but 0 is
/// true. Complex values have no order, so they refuse `min`, `max`, `<`, `<=`, `>` and `>=`. Their
/// `abs` is the modulus.
///
/// An expression prints as it was written, and equals another of the same text.
///
/// ```
/// use wgsparse::{Error, Expression};
///
/// let gap: Expression = "select(a < b, b - a, a - b)".parse()?;
/// assert!(matches!(Expression::parse("a + c"), Err(Error::Expression { position: 4, .. })));
/// # Ok::<(), wgsparse::Error>(())
/// ```
#[derive(Clone)]
pub struct Expression {
    text: Arc<str>,
    /// Its variables, unless they are `a` and `b`. The last two are the [`PLACE`].
    names: Option<Arc<[String]>>,
    /// Each comes after its operands, so the last is the result.
    steps: Arc<[Step]>,
}

/// The variables that tell where a cell lies.
const PLACE: [&str; 2] = ["row", "column"];

/// The variables of a text that comes with no names.
const OF_ENTRY: [&str; 4] = ["a", "b", PLACE[0], PLACE[1]];

struct Step {
    action: Action,
    /// The offset of its token in the text.
    position: usize,
}

/// Operands are the indices of earlier steps.
#[derive(Clone, Copy)]
enum Action {
    /// Its position among the names, so `a` is 0 and `b` is 1.
    Variable(usize),
    Number(Number),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
    Select {
        condition: usize,
        then: usize,
        otherwise: usize,
    },
}

#[derive(Clone, Copy)]
enum Unary {
    Negate,
    Abs,
    Conjugate,
    Sqrt,
    Exp,
    Log,
}

#[derive(Clone, Copy)]
enum Binary {
    Arithmetic(Arithmetic),
    Test(Test),
    Min,
    Max,
    Power,
}

#[derive(Clone, Copy)]
enum Arithmetic {
    Plus,
    Minus,
    Times,
    Divide,
}

/// An operator that gives 1 or 0.
#[derive(Clone, Copy)]
enum Test {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

impl Expression {
    /// Reads an expression of at most 1,000 bytes and 32 levels of nesting. Any other text is an
    /// [`Error::Expression`] that points at the fault.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        Ok(Self {
            steps: parse::expression(text, &OF_ENTRY)?.into(),
            text: text.into(),
            names: None,
        })
    }

    /// Reads a formula whose variables are these, and then `row` and `column`.
    pub(crate) fn parse_of<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (text, names) = (text.trim(), Vec::from_iter(names.chain(PLACE)));
        parse::check_names(&names)?;
        let steps = parse::expression(text, &names)?.into();
        Ok(Self {
            steps,
            text: text.into(),
            names: Some(names.into_iter().map(String::from).collect()),
        })
    }

    /// The same for a call that knows each entry's place. Unless it has that, `row` and `column` are refused.
    pub(crate) fn with_place(self) -> Self {
        let reads_place =
            self.steps.iter().any(|step| matches!(step.action, Action::Variable(2..)));
        Self { names: reads_place.then(|| OF_ENTRY.map(String::from).into()), ..self }
    }

    /// Whether its variables end with a row and a column.
    pub(crate) fn has_place(&self) -> bool {
        self.names.is_some()
    }

    /// The number of its variables, also those that do not occur.
    pub(crate) fn variables(&self) -> usize {
        self.names.as_ref().map_or(2, |names| names.len())
    }

    /// Refuses `row` or `column` if the scalar would round or wrap one of this shape.
    pub(crate) fn check_places(
        &self,
        kind: ScalarKind,
        (rows, cols): (usize, usize),
    ) -> Result<()> {
        let (first, greatest) = (self.variables() - PLACE.len(), kind.greatest_count());
        self.refuse(|action| {
            let Action::Variable(index) = action else { return None };
            let side = index.checked_sub(first).filter(|_| self.has_place())?;
            let (name, last) = (PLACE[side], [rows, cols][side].saturating_sub(1));
            (last as u64 > greatest)
                .then(|| format!("the type {kind} cannot hold every {name} up to {last}"))
        })
    }

    /// `conj(a)`.
    pub(crate) fn conjugate() -> Self {
        Self::parse("conj(a)").expect("it is in the grammar")
    }

    /// Refuses what has no meaning on this scalar.
    pub(crate) fn check(&self, kind: ScalarKind) -> Result<()> {
        let lack_of_floats =
            |name| (!kind.is_float()).then(|| format!("{name} needs f32 or f64, not {kind}"));
        self.refuse(|action| match action {
            Action::Variable(index) if index >= self.variables() => {
                Some("of the operations on sparse matrices, only map and select_values know an entry's place".into())
            }
            Action::Number(number) => number.fault(kind),
            Action::Unary(Unary::Sqrt, _) => lack_of_floats("sqrt"),
            Action::Unary(Unary::Exp, _) => lack_of_floats("exp"),
            Action::Unary(Unary::Log, _) => lack_of_floats("log"),
            Action::Binary(Binary::Power, ..) => lack_of_floats("pow"),
            Action::Binary(Binary::Min, ..) => kind.lack_of_order("min"),
            Action::Binary(Binary::Max, ..) => kind.lack_of_order("max"),
            Action::Binary(
                Binary::Test(Test::Less | Test::AtMost | Test::Greater | Test::AtLeast),
                ..,
            ) => kind.lack_of_order("this comparison"),
            _ => None,
        })
    }

    /// Refuses `b`, for a call that gives it no value.
    pub(crate) fn check_unary(&self) -> Result<()> {
        let cause = "the call gives no value for b";
        self.refuse(|action| matches!(action, Action::Variable(1)).then(|| cause.into()))
    }

    /// The expression with `a` and `b` swapped.
    pub(crate) fn mirrored(&self) -> Result<Self> {
        let mut text = self.text.to_string();
        for step in self.steps.iter() {
            if let Action::Variable(index @ (0 | 1)) = step.action {
                text.replace_range(step.position..=step.position, ["b", "a"][index]);
            }
        }
        Self::parse(&text)
    }

    /// Whether `a` occurs.
    pub(crate) fn reads_a(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.action, Action::Variable(0)))
    }

    /// The monoid whose add this is, if it is the sum, min or max of `a` and `b` in either order.
    pub(crate) fn monoid(&self) -> Option<Monoid> {
        let [x, y, last] = &*self.steps else { return None };
        let (Action::Variable(x), Action::Variable(y)) = (x.action, y.action) else { return None };
        let ((0, 1) | (1, 0)) = (x, y) else { return None };
        match last.action {
            Action::Binary(Binary::Arithmetic(Arithmetic::Plus), ..) => Some(Monoid::Plus),
            Action::Binary(Binary::Min, ..) => Some(Monoid::Min),
            Action::Binary(Binary::Max, ..) => Some(Monoid::Max),
            _ => None,
        }
    }

    /// The error for the first step that `fault` objects to.
    fn refuse(&self, fault: impl Fn(Action) -> Option<String>) -> Result<()> {
        self.steps.iter().try_for_each(|step| match fault(step.action) {
            Some(cause) => Err(Error::expression(&self.text, step.position, cause)),
            None => Ok(()),
        })
    }
}

impl FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Expression").field(&self.text).finish()
    }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.names == other.names
    }
}

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
