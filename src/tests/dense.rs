//! Formulas of dense matrices, and their sums.

use super::catalogue::noise;
use super::check::Testable;
use crate::num_complex::Complex32;
use crate::value::by_kind;
use crate::{Context, Dense, DenseMatrix, Error, Evaluate, Monoid, Scalar, ScalarKind, Value};

pub fn upload<T: Scalar>(
    gpu: &Context,
    (rows, cols): (usize, usize),
    cell: impl Fn(usize, usize) -> T,
) -> DenseMatrix<T> {
    let values = (0..rows * cols).map(|place| cell(place / cols, place % cols)).collect();
    gpu.upload_dense(&Dense::new(rows, cols, values).unwrap()).unwrap()
}

pub fn cells<T: Scalar>(x: &DenseMatrix<T>) -> Vec<T> {
    x.download().wait().unwrap().into_values()
}

fn computed<T: Scalar>(formula: Evaluate<T>) -> Vec<T> {
    cells(&formula.wait().unwrap())
}

/// From -8 to 8.
fn small(row: usize, column: usize) -> f32 {
    (noise((row as u64) << 32 | column as u64) % 17) as f32 - 8.0
}

pub fn formulas_repeat_short_sides_and_write_in_place(gpu: &Context) {
    for (rows, cols) in [(300, 3), (1, 1), (2, 300), (0, 2), (2, 0)] {
        let shapes = [(rows, cols), (rows, 1), (1, cols), (1, 1), (rows, cols), (rows, cols)];
        let [mut x, by_row, by_column, mut one, y, z] = [0, 1, 2, 3, 4, 5]
            .map(|index| upload(gpu, shapes[index], |row, column| small(row + index, column)));
        let step = (gpu.evaluate("x + one * (v - w) + y * z + c * row - d * column"))
            .with("y", &y)
            .with("x", &x)
            .constant("c", 3.0)
            .with("v", &by_row)
            .with("w", &by_column)
            .with("one", &one)
            .constant("d", 0.5)
            .with("z", &z)
            .step(&mut x);
        let step = step.wait().unwrap();
        one.write(&Dense::new(1, 1, vec![7.0]).unwrap()).wait().unwrap();
        gpu.run([&step; 2]).wait().unwrap();
        let wanted = upload(&Context::host(), (rows, cols), |i, j| {
            let added = 7.0 * (small(i + 1, 0) - small(2, j)) + small(i + 4, j) * small(i + 5, j);
            small(i, j) + 2.0 * (added + 3.0 * i as f32 - 0.5 * j as f32)
        });
        assert_eq!(cells(&x), cells(&wanted), "{rows}×{cols}");

        gpu.run([&gpu.evaluate("2").step(&mut x).wait().unwrap()]).wait().unwrap();
        assert_eq!(cells(&x), vec![2.0; rows * cols]);
    }
}

pub fn a_transposed_vector_shares_its_memory(gpu: &Context) {
    // A row of five is padded on a device, and a column is not.
    for shape in [(5, 1), (1, 5), (1, 1), (0, 1), (1, 0)] {
        let x = upload(gpu, shape, small);
        let (before, mut view) = (cells(&x), x.transpose_vector().unwrap());
        assert_eq!((view.shape(), cells(&view)), ((shape.1, shape.0), before.clone()));
        let doubling = gpu.evaluate("2 * v").with("v", &view).step(&mut view);
        gpu.run([&doubling.wait().unwrap()]).wait().unwrap();
        assert_eq!(cells(&x), Vec::from_iter(before.iter().map(|cell| 2.0 * cell)));
    }
    let refused = upload(gpu, (2, 2), small).transpose_vector();
    assert!(matches!(refused, Err(Error::InvalidArgument(_))));
}

pub fn sums_match_plain_loops(gpu: &Context) {
    for shape @ (rows, cols) in
        [(9000, 1), (1, 9000), (5000, 3), (130, 70), (3, 700), (1, 1), (0, 3), (3, 0)]
    {
        let x = upload(gpu, shape, small);
        for (monoid, identity, add) in [
            (Monoid::Plus, 0.0, (|a, b| a + b) as fn(f32, f32) -> f32),
            (Monoid::Max, f32::NEG_INFINITY, f32::max),
        ] {
            let of_row = |row| (0..cols).map(|column| small(row, column)).fold(identity, add);
            let of_column = |column| (0..rows).map(|row| small(row, column)).fold(identity, add);
            let when = format!("{monoid} of {shape:?}");
            assert_eq!(
                computed(x.reduce_rows(monoid)),
                Vec::from_iter((0..rows).map(of_row)),
                "{when}"
            );
            assert_eq!(
                computed(x.reduce_columns(monoid)),
                Vec::from_iter((0..cols).map(of_column)),
                "{when}"
            );
            assert_eq!(
                computed(x.reduce(monoid)),
                [(0..rows).map(of_row).fold(identity, add)],
                "{when}"
            );
        }
        let mut dots = gpu.zeros(1, cols).wait().unwrap();
        let step = x.dots(&upload(gpu, shape, |row, _| (row % 3) as f32)).step(&mut dots);
        gpu.run([&step.wait().unwrap(); 2]).wait().unwrap();
        let dot = |column| (0..rows).map(|row| small(row, column) * (row % 3) as f32).sum::<f32>();
        assert_eq!(cells(&dots), Vec::from_iter((0..cols).map(dot)), "{shape:?}");
    }
    let with_nans = upload(
        gpu,
        (3000, 2),
        |row, column| if row == 77 && column == 0 { -1.0 } else { f32::NAN },
    );
    let greatest = computed(with_nans.reduce_columns(Monoid::Max));
    assert!(greatest[0] == -1.0 && greatest[1].is_nan(), "{greatest:?}");
}

fn assert_norms<T: Testable>(gpu: &Context, scales: [f64; 4], unit: impl Fn(f64) -> T) {
    let cell = |index, line: usize| unit(f64::from(small(index, 0)) * scales[line]);
    let tall = upload(gpu, (3000, 4), cell);
    let wide = upload(gpu, (4, 3000), |row, column| cell(column, row));
    let norms = [tall.norms(), wide.row_norms()].map(computed).concat();
    assert_eq!(norms.len(), 8);
    let plain = (0..3000).map(|row| f64::from(small(row, 0)).powi(2)).sum::<f64>().sqrt();
    for (found, scale) in norms.into_iter().zip(scales.repeat(2)) {
        let wanted = plain * scale;
        assert!(
            (found.real() - wanted).abs() <= 20.0 * T::EPSILON * wanted,
            "{found:?} is not {wanted}"
        );
    }
}

pub fn norms_hold_at_any_scale(gpu: &Context) {
    assert_norms(gpu, [1.0, 1e30, 1e-30, 0.0], |size| size as f32);
    assert_norms(gpu, [1.0, 1e30, 1e-30, 0.0], |size| Complex32::new(0.6, -0.8) * size as f32);
    if gpu.device_info().has_f64() {
        assert_norms(gpu, [1.0, 1e300, 1e-300, 0.0], |size| size);
        assert_norms(gpu, [16.0, 32.0, 2.0, 1.0].map(|it| f64::MIN_POSITIVE / it), |size| size);
    }
    // The cells of the first two lines are subnormal, and their norms are not.
    assert_norms(gpu, [2f64.powi(-130), 2f64.powi(-131), 2f64.powi(-127), 0.0], |size| size as f32);
    let tiny = [[3, 1], [4, 0x80_0000]].map(|row| row.map(f32::from_bits));
    let norms = computed(upload(gpu, (2, 2), |row, column| tiny[row][column]).norms());
    assert_eq!([norms[0].to_bits(), norms[1].to_bits()], [5, 0x80_0000]);
    let odd = [[f32::INFINITY, f32::NAN, 1e-40], [1.0, f32::INFINITY, 0.0]];
    let norms = computed(upload(gpu, (2, 3), |row, column| odd[row][column]).norms());
    assert!(norms[0] == f32::INFINITY && norms[1].is_nan() && norms[2] == 1e-40, "{norms:?}");
}

pub fn formulas_refuse_what_does_not_fit(gpu: &Context) {
    let [mut x, mut wide, mut one] =
        [(3, 1), (2, 2), (1, 1)].map(|shape| upload(gpu, shape, small));
    let of_x = |text| gpu.evaluate(text).with("x", &x);
    assert!(matches!(of_x("x + y").wait(), Err(Error::Expression { position: 4, .. })));
    for name in ["x", "row", "", "2x", "y); }"] {
        assert!(
            matches!(of_x("x").constant(name, 1.0).wait(), Err(Error::InvalidArgument(_))),
            "{name}"
        );
    }
    let seven =
        "abcdef".chars().fold(of_x("x"), |formula, name| formula.with(&name.to_string(), &x));
    assert!(matches!(seven.wait(), Err(Error::Limit { size: 7, .. })));
    assert!(matches!(of_x("x").with("y", &wide).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(x.dots(&one).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(of_x("x").step(&mut one).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(x.norms().step(&mut wide).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(one.norms().step(&mut one).wait(), Err(Error::InvalidArgument(_))));
    let mixed = gpu.evaluate("x").with("x", &x.untyped()).constant("c", Value::I32(1));
    assert!(matches!(mixed.wait(), Err(Error::WrongScalar { .. })));
    let truths = upload(gpu, (3, 1), |_, _| true);
    assert!(matches!(truths.norms().wait(), Err(Error::InvalidArgument(_))));
    assert!(matches!(
        gpu.evaluate("x && row").with("x", &truths).wait(),
        Err(Error::Expression { position: 5, .. })
    ));
    assert!(matches!(
        x.write(&Dense::new(1, 3, vec![0.0; 3]).unwrap()).wait(),
        Err(Error::WrongShape { .. })
    ));
    assert!(matches!(gpu.zeros::<f32>(usize::MAX, 1).wait(), Err(Error::Limit { .. })));
}

#[test]
fn the_host_evaluates_in_every_scalar_and_keeps_long_sums_of_f32_in_f64() {
    let host = Context::host();
    for &kind in ScalarKind::ALL {
        by_kind!(kind, T => {
            let x = upload(&host, (2, 1), |row, _| T::of(row as f64));
            let doubled = computed(host.evaluate("x * row + x").with("x", &x));
            let [first, second] = [0.0, 1.0].map(T::of);
            assert_eq!(doubled, [first, crate::value::Element::plus(second, second)], "{kind}");
        });
    }
    let x = upload(&host, (10_001, 1), |row, _| if row == 0 { 1e8f32 } else { 1.0 });
    assert_eq!(computed(x.reduce(Monoid::Plus)), [100_010_000.0]);
}
