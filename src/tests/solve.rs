//! Conjugate gradients, held against residuals that the host computes in `c128`.

use super::catalogue::noise;
use super::dense::{cells, upload};
use super::every::watched::watch;
use crate::num_complex::{Complex32, Complex64};
use crate::value::scalar::convert;
use crate::{
    ConjugateGradients, Context, Convergence, Csr, Dense, DenseMatrix, Ending, Error, Format,
    Matrix, Scalar,
};

/// A Hermitian matrix with this diagonal, and this value just above it.
pub fn band<T: Scalar>(
    gpu: &Context,
    rows: u32,
    diagonal: impl Fn(u32) -> f64,
    above: T,
) -> Matrix<T> {
    let sides =
        (1..rows).flat_map(|row| [(row - 1, row, above), (row, row - 1, above.conjugate())]);
    let entries = sides.chain((0..rows).map(|row| (row, row, convert(diagonal(row)))));
    gpu.upload(&Csr::from_triplets(rows as usize, rows as usize, entries).unwrap()).unwrap()
}

/// From -1 to 1.
fn random(row: usize, column: usize) -> f64 {
    (noise((row as u64) << 32 | column as u64) % 2001) as f64 / 1000.0 - 1.0
}

/// ‖b - A·x‖ / ‖b‖ for each column.
pub fn residuals<T: Scalar>(a: &Matrix<T>, x: &DenseMatrix<T>, b: &DenseMatrix<T>) -> Vec<f64> {
    let (cols, wide) = (b.cols(), convert::<T, Complex64>);
    let [x, b] = [x, b].map(|it| Vec::from_iter(cells(it).into_iter().map(wide)));
    let mut gaps = b.clone();
    for (row, inner, value) in a.download().wait().unwrap().triplets() {
        for column in 0..cols {
            gaps[row as usize * cols + column] -= wide(value) * x[inner as usize * cols + column];
        }
    }
    let norm = |all: &[Complex64], column| {
        all.iter().skip(column).step_by(cols).fold(0.0, |size, value| value.norm().hypot(size))
    };
    (0..cols).map(|column| norm(&gaps, column) / norm(&b, column)).collect()
}

/// Gives the most iterations of any column.
#[track_caller]
fn assert_solves<T: Scalar>(
    (a, b): (&Matrix<T>, &DenseMatrix<T>),
    tolerance: f64,
    options: impl FnOnce(ConjugateGradients<T>) -> ConjugateGradients<T>,
) -> u32 {
    let (x, columns) = options(a.cg(b).tolerance(tolerance)).reported().wait().unwrap();
    assert_eq!(columns.len(), b.cols());
    for (column, residual) in columns.iter().zip(residuals(a, &x, b)) {
        let is_near = (column.residual - residual).abs() <= 0.05 * tolerance;
        assert!(
            column.ending == Ending::Converged && residual <= 1.05 * tolerance && is_near,
            "{column:?}: {residual}"
        );
    }
    columns.iter().map(|column| column.iterations).max().unwrap_or(0)
}

fn endings(columns: &[Convergence]) -> Vec<(Ending, u32)> {
    columns.iter().map(|column| (column.ending, column.iterations)).collect()
}

pub fn each_right_side_is_solved_at_its_own_scale(gpu: &Context) {
    for (rows, cols) in [(4000, 1), (700, 3), (40, 35), (1, 1), (3, 0)] {
        let a = band(gpu, rows, |_| 2.5, -1f32);
        let scale = |column: usize| [1.0, 1e25, 1e-25][column % 3];
        let b = upload(gpu, (rows as usize, cols), |row, column| {
            ((1.1 + random(row, column)) * scale(column)) as f32
        });
        // The condition number is below 9, so the error at least halves in each iteration.
        assert!(assert_solves((&a, &b), 1e-4, |it| it) <= 17, "{rows}×{cols}");
        let solve =
            || Vec::from_iter(cells(&a.cg(&b).wait().unwrap()).into_iter().map(f32::to_bits));
        assert!(solve() == solve());
    }
}

pub fn wide_and_complex_systems_are_solved(gpu: &Context) {
    let a = band(gpu, 600, |row| 2.5 + f64::from(row % 9), Complex32::new(0.6, -0.8));
    let b = upload(gpu, (600, 2), |row, column| {
        convert(Complex64::new(random(row, column), random(row, 9)))
    });
    assert_solves((&a, &b), 1e-4, |it| it.jacobi());
    if gpu.device_info().has_f64() {
        let b = upload(gpu, (3000, 2), |row, column| random(row, column) * [1.0, 1e-200][column]);
        assert_solves((&band(gpu, 3000, |_| 2.5, -1f64), &b), 1e-12, |it| it);
    }
}

pub fn preconditioners_save_iterations(gpu: &Context) {
    let a = band(gpu, 100, |row| 3.0 + f64::from(row * row), -1f32);
    let b = upload(gpu, (100, 3), |row, column| random(row, column) as f32);
    let plain = assert_solves((&a, &b), 1e-4, |it| it);
    let jacobi = assert_solves((&a, &b), 1e-4, |it| it.jacobi());
    let [mut r, mut z] = [0; 2].map(|_| gpu.zeros(100, 3).wait().unwrap());
    let divide = gpu.evaluate("r / d").with("r", &r).with("d", &a.diagonal().wait().unwrap());
    let divide = divide.step(&mut z).wait().unwrap();
    let by_step = assert_solves((&a, &b), 1e-4, |it| it.preconditioner(&divide, &mut r, &z));
    assert!(plain > 50 && jacobi < 10 && by_step == jacobi, "{plain}, {jacobi}, {by_step}");
    for format in [Format::Hypersparse, Format::Bitmap] {
        assert_eq!(
            assert_solves((&a.to_format(format).wait().unwrap(), &b), 1e-4, |it| it.jacobi()),
            jacobi
        );
    }
    let solution = a.cg(&b).jacobi().wait().unwrap();
    assert_eq!(assert_solves((&a, &b), 1e-4, |it| it.guess(&solution)), 0);
}

pub fn what_is_no_solution_is_reported(gpu: &Context) {
    use Ending::*;
    let report = |solve: ConjugateGradients<f32>| solve.reported().wait().unwrap();
    let a = band(gpu, 60, |_| 2.0, -1f32);
    let b = upload(gpu, (60, 4), |row, column| {
        [0.0, random(row, 0) as f32, f32::NAN, f32::INFINITY][column]
    });
    let (x, columns) = report(a.cg(&b).guess(&upload(gpu, (60, 4), |_, _| 1.0)).max_iterations(5));
    assert_eq!(
        endings(&columns),
        [(ZeroRightSide, 0), (OutOfIterations, 5), (Breakdown, 0), (Breakdown, 0)]
    );
    assert!(
        cells(&x).chunks(4).all(|row| row[0] == 0.0 && row[1].is_finite() && row[2..] == [1.0; 2])
    );
    assert!((columns[1].residual / residuals(&a, &x, &b)[1] - 1.0).abs() < 1e-4);
    assert!(matches!(a.cg(&b).max_iterations(5).wait(), Err(Error::NotSolved { column: 1, .. })));

    let b = upload(gpu, (60, 1), |row, _| random(row, 0) as f32);
    assert_eq!(endings(&report(a.cg(&b).max_iterations(0)).1), [(OutOfIterations, 0)]);
    assert_eq!(endings(&report(a.cg(&b).absolute_tolerance(100.0)).1), [(Converged, 0)]);
    // The iteration's own residual gets there, and the true one cannot.
    let well_posed = band(gpu, 60, |_| 2.7, -1f32);
    for tolerance in [1e-10, 0.0] {
        let columns = report(well_posed.cg(&b).tolerance(tolerance)).1;
        assert!(columns[0].ending == Stalled && columns[0].residual < 1e-6, "{columns:?}");
    }
    let indefinite = band(gpu, 60, |row| if row % 2 == 0 { 3.0 } else { -3.0 }, -1f32);
    for solve in [
        indefinite.cg(&b),
        band(gpu, 60, |_| 0.0, 0f32).cg(&b),
        band(gpu, 60, |_| 0.0, 1f32).cg(&b).jacobi(),
    ] {
        let (x, columns) = report(solve);
        assert!(
            columns[0].ending == Breakdown && cells(&x).iter().all(|it| it.is_finite()),
            "{columns:?}"
        );
    }
    let nothing = gpu.zeros(0, 1).wait().unwrap();
    assert_eq!(endings(&report(band(gpu, 0, |_| 1.0, 0f32).cg(&nothing)).1), [(ZeroRightSide, 0)]);
}

/// From a scale at which each must be solved, down to the least float.
fn assert_truthful<T: Scalar>(gpu: &Context, above: T, exponents: [i32; 6]) {
    let scale = |column: usize| 2f64.powi(exponents[column] + 100) * 2f64.powi(-100);
    let b = upload(gpu, (30, 6), |row, column| convert((2.1 + random(row, 0)) * scale(column)));
    let small = convert(convert::<T, Complex64>(above) * 1e-10);
    for (a, budget) in [
        (band(gpu, 30, |_| 2.5e-10, small), 8),
        (band(gpu, 30, |_| 1.0, T::ZERO), 8),
        (band(gpu, 30, |_| 2.5, above), 99),
    ] {
        let (x, columns) =
            a.cg(&b).tolerance(1e-4).max_iterations(budget).reported().wait().unwrap();
        for (column, residual) in columns.iter().zip(residuals(&a, &x, &b)) {
            assert!(!column.is_solved() || residual <= 1.05e-4, "{column:?}: {residual}");
        }
        assert!(budget == 8 || columns[0].is_solved(), "{columns:?}");
        assert!(columns[5].ending == Ending::Stalled && columns[5].residual > 1e-4, "{columns:?}");
    }
    assert!(band(gpu, 30, |_| 2.5, above).cg(&b).absolute_tolerance(1e-20).wait().is_ok());
}

pub fn underflow_passes_nothing_off_as_a_solution(gpu: &Context) {
    let exponents = [-90, -112, -120, -126, -130, -149];
    assert_truthful(gpu, -1f32, exponents);
    assert_truthful(gpu, Complex32::new(0.6, -0.8), exponents);
    if gpu.device_info().has_f64() {
        assert_truthful(gpu, -1f64, [-900, -1008, -1016, -1022, -1030, -1074]);
    }
    let identity = band(gpu, 2, |_| 1.0, 0f32);
    let [b, guess, ones] = [2e-38f32, 3e-38, 1.0].map(|value| upload(gpu, (2, 1), |_, _| value));
    let (x, columns) = identity.cg(&b).guess(&guess).reported().wait().unwrap();
    assert!(!columns[0].is_solved() || residuals(&identity, &x, &b)[0] < 1e-5, "{columns:?}");
    // At an ordinary scale an exact solution still meets a tolerance of 0.
    assert!(identity.cg(&ones).guess(&ones).tolerance(0.0).wait().is_ok());
}

pub fn a_step_stops_changing_x_and_follows_its_operands(gpu: &Context) {
    let a = band(gpu, 200, |_| 4.0, -1f32);
    let mut b = upload(gpu, (200, 2), |row, column| random(row, column) as f32);
    let mut x = gpu.zeros(200, 2).wait().unwrap();
    let solve = a.cg(&b).jacobi().tolerance(1e-4);
    let (step, monitor) = solve.clone().max_iterations(20).step(&mut x).wait().unwrap();
    let read = || monitor.read().wait().unwrap();
    assert_eq!(endings(&read()), [(Ending::Unfinished, 0); 2]);

    let (called, columns) = solve.reported().wait().unwrap();
    assert!(columns.iter().all(|column| column.is_solved() && column.iterations < 10));
    gpu.run([&step]).wait().unwrap();
    assert_eq!((cells(&x), read()), (cells(&called), columns));
    gpu.run([&step]).wait().unwrap();
    assert_eq!((cells(&x), endings(&read())), (cells(&called), vec![(Ending::Converged, 0); 2]));

    let in_place = a.cg(&b).guess(&x).tolerance(1e-4).max_iterations(1).step(&mut x);
    let (in_place, its_monitor) = in_place.wait().unwrap();
    gpu.run([&in_place]).wait().unwrap();
    assert_eq!(endings(&its_monitor.read().wait().unwrap()), [(Ending::Converged, 0); 2]);

    // Only the new diagonal solves this in the budget. The old x is so far off that it takes two runs.
    let steep = band(gpu, 200, |row| 3.0 + f64::from(row * row), -1f32).values().unwrap();
    b.write(&Dense::new(200, 2, vec![1.0; 400]).unwrap()).wait().unwrap();
    gpu.run([&a.values().unwrap().copy_step(&steep).wait().unwrap(), &step, &step]).wait().unwrap();
    assert!(read().iter().all(Convergence::is_solved), "{:?}", read());
    assert!(residuals(&a, &x, &b).iter().all(|&residual| residual < 1.1e-4));
}

pub fn solves_refuse_what_does_not_fit(gpu: &Context) {
    let a = band(gpu, 3, |_| 4.0, -1f32);
    let [mut b, mut x, mut short] = [3, 3, 2].map(|rows| upload(gpu, (rows, 1), |_, _| 1f32));
    let oblong = gpu.upload(&Csr::from_picture("1 2; 3 4; 5 6")).unwrap();
    let solve = a.cg(&b);
    for wrong in [oblong.cg(&b), a.cg(&short), solve.clone().guess(&short)] {
        assert!(matches!(wrong.wait(), Err(Error::WrongShape { .. })));
    }
    let nothing = gpu.chain([]).unwrap();
    for wrong in [
        solve.clone().tolerance(f64::NAN),
        solve.clone().absolute_tolerance(-1.0),
        solve.clone().preconditioner(&nothing, &mut b, &x),
        solve.clone().preconditioner(&nothing, &mut x.clone(), &x),
    ] {
        assert!(matches!(wrong.wait(), Err(Error::InvalidArgument(_))));
    }
    let whole = band(gpu, 3, |_| 4.0, -1).cg(&upload(gpu, (3, 1), |_, _| 1));
    assert!(matches!(whole.wait(), Err(Error::InvalidArgument(_))));
    assert!(matches!(solve.clone().step(&mut x).wait(), Err(Error::InvalidArgument(_))));
    let solve = solve.max_iterations(u32::MAX);
    assert!(matches!(solve.clone().step(&mut b).wait(), Err(Error::InvalidArgument(_))));
    assert!(matches!(solve.clone().step(&mut short).wait(), Err(Error::WrongShape { .. })));
    assert!(matches!(solve.step(&mut x).wait(), Err(Error::Limit { .. })));
}

pub fn a_solve_reads_back_rarely(gpu: &Context) {
    let (gpu, backend) = watch(gpu);
    let b = upload(&gpu, (120, 1), |row, _| random(row, 0) as f32);
    let (_, columns) =
        band(&gpu, 120, |_| 2.0, -1f32).cg(&b).tolerance(1e-3).reported().wait().unwrap();
    assert!(columns[0].is_solved() && columns[0].iterations > 100, "{columns:?}");
    assert!(backend.submits() < 15, "{} submits", backend.submits());
}

pub fn a_call_starts_again_where_its_residual_has_drifted(gpu: &Context) {
    // Rounding against this guess leaves a true residual far above the iteration's own.
    let (a, b) =
        (band(gpu, 300, |_| 2.5, -1f32), upload(gpu, (300, 1), |row, _| random(row, 0) as f32));
    let guess = upload(gpu, (300, 1), |row, _| 1e6 * random(row, 1) as f32);
    assert_solves((&a, &b), 1e-4, |it| it.guess(&guess));
}
