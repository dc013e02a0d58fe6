//! `wgsparse info`.

use indicatif::HumanCount;
use wgsparse::io::Structure;
use wgsparse::{Scalar, ScalarKind, with_scalar};

use crate::cli::args::Info;
use crate::cli::console;
use crate::cli::description::Description;
use crate::cli::failure::Result;
use crate::cli::load::{Operands, Request};
use crate::cli::measurement::timed;
use crate::cli::summary::Summary;

pub fn run(args: &Info) -> Result<()> {
    let ((operand, scalar, structure), time) = timed(|| {
        let mut operands = Operands::open(&[Request::values(&args.a)])?;
        let read_as = operands.type_for_reading(args.options.scalar)?;
        with_scalar!(read_as, T => inspect::<T>(operands, args))
    })?;
    let Structure { symmetry, shortest_row, mean_row, longest_row, empty_rows, .. } = structure;
    if args.options.json {
        let mut object = Summary::on_host("info", scalar, &operand, time).json(false);
        for key in ["format", "merged_repeats"] {
            object[key] = object["operands"][0][key].clone();
        }
        object["symmetry"] = symmetry.to_string().into();
        object["row_lengths"] = serde_json::json!({
            "min": shortest_row,
            "mean": mean_row,
            "max": longest_row,
            "empty": empty_rows,
        });
        return console::print(object);
    }
    let (rows, cols, nnz) = operand.size;
    let lines = [
        ("format", operand.reading.to_string()),
        ("shape", format!("{rows}×{cols}")),
        ("entries", HumanCount(nnz).to_string()),
        ("merged repeats", HumanCount(operand.reading.merged_repeats).to_string()),
        ("type", scalar.to_string()),
        ("symmetry", symmetry.to_string()),
        ("row lengths", format!("{shortest_row} to {longest_row}, mean {mean_row:.2}")),
        ("empty rows", HumanCount(empty_rows as u64).to_string()),
    ];
    console::print(console::table(&lines.map(|(key, value)| [key.into(), value]), 2))
}

fn inspect<T: Scalar>(
    operands: Operands,
    args: &Info,
) -> Result<(Description, ScalarKind, Structure)> {
    let input = operands.read_one::<T>(&args.options.reading.options())?;
    let scalar = args.options.scalar.unwrap_or_else(|| input.own_type());
    Ok((input.description(), scalar, input.matrix.structure()))
}
