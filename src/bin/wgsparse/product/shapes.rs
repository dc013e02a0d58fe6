//! Which options would make a product's operands fit, where they do not.

use wgsparse::Scalar;

use crate::cli::args::Product;
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{Input, widening_advice};

pub fn check_shapes<T: Scalar>(
    args: &Product,
    [a, b]: [&Input<T>; 2],
    mask: Option<&Input<T>>,
) -> Result<()> {
    let oriented =
        |(rows, cols), is_transposed| if is_transposed { (cols, rows) } else { (rows, cols) };
    let (rows, a_inner) = oriented(a.shape(), args.transpose_a);
    let (b_inner, cols) = oriented(b.shape(), args.transpose_b);
    if a_inner != b_inner {
        let toggle =
            |flag, is_given| format!("{} {flag}", if is_given { "without" } else { "with" });
        let (left, right) =
            (toggle("--transpose-a", args.transpose_a), toggle("--transpose-b", args.transpose_b));
        let advice = match (rows == b_inner, a_inner == cols) {
            (true, true) => format!("; they would fit {left}, or {right}"),
            (true, false) => format!("; they would fit {left}"),
            (false, true) => format!("; they would fit {right}"),
            _ if rows == cols => format!("; they would fit {left} and {right}"),
            _ => String::new(),
        };
        let widening =
            widening_advice([(a, a_inner, !args.transpose_a), (b, b_inner, args.transpose_b)]);
        return Err(Failure::Shapes(format!(
            "cannot multiply a {rows}×{a_inner} matrix by a {b_inner}×{cols} matrix: the inner \
             sizes differ{advice}{widening}"
        )));
    }
    match mask.map(Input::shape) {
        Some(found) if found != (rows, cols) => Err(Failure::Shapes(format!(
            "the mask is {}×{}, but the product is {rows}×{cols}{}{}",
            found.0,
            found.1,
            if found == (cols, rows) { "; the mask's transpose would fit" } else { "" },
            (mask.and_then(|mask| mask.reading.advice_for_length(&mask.name, true, cols)))
                .map_or(String::new(), |advice| format!("; {advice}"))
        ))),
        _ => Ok(()),
    }
}
