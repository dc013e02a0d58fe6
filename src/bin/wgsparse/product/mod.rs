//! A product as the user asked for it.

mod shapes;

use shapes::check_shapes;
use wgsparse::{Context, Method, Product, Scalar};

use crate::cli::args;
use crate::cli::description::Description;
use crate::cli::failure::{Result, require};
use crate::cli::input::Input;
use crate::cli::load::{Operands, Request};
use crate::cli::summary::{Operation, method_name};

/// A, B and any mask.
pub fn open(args: &args::Product) -> Result<Operands<'_>> {
    args.check()?;
    let mut requests = vec![Request::values(&args.a), Request::values(&args.b)];
    if let Some(path) = &args.mask {
        // An operand can serve as its own mask, unless the mask's values are to count.
        let is_operand = requests.iter().any(|other| other.is_same(Request::values(path)));
        requests.push(Request { path, is_mask: args.mask_values || !is_operand });
    }
    Operands::open(&requests)
}

/// Reads the operands, and gives the product with their descriptions.
pub fn read<T: Scalar>(
    operands: Operands,
    args: &args::Product,
    common: &args::Common,
) -> Result<(Product, Vec<Description>)> {
    // Wrong usage is reported before any long read.
    let semiring = args.arithmetic.semiring_on::<T>()?;
    let threshold = args.threshold::<T>()?;
    let options = common.reading.options().semiring(semiring.clone());
    let mut inputs = operands.read::<T>(&options)?;
    if let [a, b, mask @ ..] = &mut inputs[..] {
        Input::fit([a, b], [args.transpose_a, args.transpose_b], mask.first_mut())?;
    }
    let (a, b, mask) = (&inputs[0], &inputs[1], inputs.get(2));
    check_shapes(args, [a, b], mask)?;

    let mut product = Product::new(
        a.factor(args.transpose_a, args.conjugate_a),
        b.factor(args.transpose_b, args.conjugate_b),
    );
    product = product.semiring(semiring.clone()).method(args.method).by_columns();
    product = mask.into_iter().fold(product, |product, mask| product.mask(&mask.matrix));
    product = threshold.into_iter().fold(product, Product::threshold);
    product = args.top_k.into_iter().fold(product, Product::top_k);
    product = common.memory.into_iter().fold(product, Product::memory);
    let flags: [(_, fn(_) -> _); 3] = [
        (args.mask_values, Product::by_value),
        (args.complement, Product::complement),
        (args.no_diagonal, Product::no_diagonal),
    ];
    product =
        flags.into_iter().filter(|flag| flag.0).fold(product, |product, flag| flag.1(product));
    require(
        !product.is_dense() || args.method == Method::Auto,
        "--method chooses among sparse products, and with an array operand this result is dense",
    )?;
    Ok((product, inputs.iter().map(Input::description).collect()))
}

pub fn operation<T: Scalar>(
    args: &args::Product,
    context: &Context,
    operands: Vec<Description>,
) -> Operation {
    let formula = Some(("semiring", args.arithmetic.semiring.to_string()));
    Operation { formula, ..Operation::new(T::KIND, method_name(context, args.method), operands) }
}
