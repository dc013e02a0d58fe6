//! Drivers that are known to compute wrongly: the answer is right, or a typed error names them.

use super::catalogue::{self, Case, matrix};
use super::check::METHODS;
use super::products::assert_cases;
use crate::{BackendKind, Context, Error, Semiring, devices};

#[test]
#[ignore = "needs a faulty driver"]
fn the_answer_is_right_or_the_driver_is_named() {
    let device = devices(BackendKind::Wgpu).wait().unwrap().remove(0);
    match Context::open().wait() {
        Err(error @ Error::FaultyDriver { .. }) => {
            assert!(error.to_string().contains(device.driver()), "{error}")
        }
        Err(error) => panic!("{error}"),
        Ok(gpu) => {
            assert_ne!(
                gpu.device_info().subgroup_width(),
                device.subgroup_width(),
                "the self-test saw no fault"
            );
            let mut cases = catalogue::core();
            let b = matrix(2, 70_000, |row| row..70_000);
            cases.push(Case { name: "a long merge".into(), a: matrix(1, 2, |_| 0..2), b });
            for method in METHODS {
                assert_cases::<f32>(&gpu, &cases, &Semiring::PLUS_TIMES, method);
            }
        }
    }
}
