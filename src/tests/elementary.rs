//! `exp`, `log` and `pow`, against the standard library's in `f64`.

use super::catalogue::noise;
use super::check::Testable;
use super::dense::{cells, upload};
use crate::Context;

/// `reach` is about the logarithm of the greatest value, and `tiny` is subnormal.
fn assert_functions<T: Testable>(gpu: &Context, reach: f64, tiny: f64) {
    let special = [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 0.5, -0.5, 65.0, 1e30, -1e30, tiny];
    let special = [&special[..], &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN]].concat();
    let mut pairs =
        Vec::from_iter(special.iter().flat_map(|&x| special.iter().map(move |&y| [x, y])));
    let draw = |seed| (noise(seed) >> 11) as f64 / 2f64.powi(52) - 1.0;
    for seed in 0..200 {
        let (x, y) = (draw(2 * seed), draw(2 * seed + 1));
        pairs.extend([
            [reach * x, 3.0 * y],
            [(reach * x).exp(), y],
            [1.0 + x / 1000.0, 1000.0 * y],
            [x, (9.0 * y).round()],
        ]);
    }
    let [x, y] = [0, 1].map(|side| upload(gpu, (pairs.len(), 3), |row, _| T::of(pairs[row][side])));
    let all = gpu.evaluate("select(column == 0, exp(x), select(column == 1, log(x), pow(x, y)))");
    let found = cells(&all.with("x", &x).with("y", &y).wait().unwrap());
    for (pair, found) in pairs.iter().zip(found.chunks(3)) {
        let [x, y] = pair.map(|it| T::of(it).real());
        let wanted = [
            (x.exp(), 0.0),
            (x.ln(), 0.0),
            (x.powf(y), (y * x.abs().ln()).abs() + y.abs().min(64.0)),
        ];
        for (function, (found, (wanted, growth))) in found.iter().zip(wanted).enumerate() {
            let (found, rounded) = (found.real(), T::of(wanted).real());
            // A device may give 0 for a subnormal result.
            let slack = (4.0 + 2.0 * growth) * T::EPSILON * wanted.abs() + (-reach).exp();
            let is_near = rounded.is_finite() && (found - wanted).abs() <= slack;
            let is_same = found == rounded || (found.is_nan() && wanted.is_nan());
            assert!(
                is_same || is_near,
                "function {function} of {x:e} and {y:e} is {found:e}, not {wanted:e}"
            );
        }
    }
    let at = |x: f64, y: f64| 3 * pairs.iter().position(|pair| *pair == [x, y]).unwrap() + 2;
    assert_eq!([at(3.0, 2.0), at(-3.0, 3.0)].map(|place| found[place].real()), [9.0, -27.0]);
}

pub fn exp_log_and_pow_hold_over_the_whole_range(gpu: &Context) {
    assert_functions::<f32>(gpu, 87.0, 1e-42);
    if gpu.device_info().has_f64() {
        assert_functions::<f64>(gpu, 708.0, 1e-315);
    }
}
