//! Values that are far from the origin, extreme or not finite, on the host and on a device.

use approx::assert_abs_diff_eq;

use super::{BACKENDS, Folder};

/// The cells of the Gram matrix of some LIBSVM lines, which ` / ` separates.
fn gram(lines: &str, options: &str) -> Vec<f64> {
    let folder = Folder::new();
    std::fs::write(folder.path("x.libsvm"), lines.replace(" / ", "\n")).unwrap();
    let array = folder.array(&format!("gram x.libsvm {options}"));
    array.split_once(": ").unwrap().1.split(' ').map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn the_rbf_and_the_cosine_are_right_at_any_scale() {
    for backend in BACKENDS {
        let rbf = gram("1 1:86 2:1643122674 3:5 4:3376 5:16", &format!("--kernel rbf {backend}"));
        assert_abs_diff_eq!(rbf[..], [1.0], epsilon = 0.0);
        let far = "1 1:25000 2:1 / 1 1:25001 2:1 / 1 1:25003 2:2";
        let rbf = gram(far, &format!("--kernel rbf --gamma 0.5 --type f32 {backend}"));
        assert_abs_diff_eq!(rbf[..3], [1.0, 0.606_531, 0.006_738], epsilon = 1e-5);
        for scale in ["e19", "e-24"] {
            let rows = format!("1 1:3{scale} 2:4{scale} / 1 1:4{scale} 2:3{scale}");
            let cosines = gram(&rows, &format!("--kernel cosine --type f32 {backend}"));
            assert_abs_diff_eq!(cosines[..], [1.0, 0.96, 0.96, 1.0], epsilon = 1e-6);
        }
    }
}

#[test]
fn nan_loses_a_min_and_extreme_values_are_themselves() {
    let folder = Folder::new();
    folder.write("nan.mtx", "2 3 6\n1 1 nan\n1 2 1\n1 3 2\n2 1 1\n2 2 nan\n2 3 2\n");
    folder.write("ones.mtx", "3 1 3\n1 1 1\n2 1 1\n3 1 1\n");
    folder.write("great.mtx", "1 1 1\n1 1 3.4028233e38\n");
    folder.write("tiny.mtx", "1 1 1\n1 1 1e-40\n");
    folder.write_array("zero.mtx", "1 1", "0");
    for backend in BACKENDS {
        let line = |rest| format!("multiply {rest} --type f32 {backend}");
        let least = folder.matrix(&line("nan.mtx ones.mtx --semiring min-plus"));
        assert_eq!(least, "2 1 2\n1 1 2\n2 1 2\n");
        let great = folder.array(&line("great.mtx zero.mtx --semiring min-plus"));
        assert_eq!(great.split_once(": ").unwrap().1.parse(), Ok(3.402_823_3e38f32));
        assert_eq!(folder.matrix(&line("tiny.mtx tiny.mtx --semiring or-and")), "1 1 1\n1 1 1\n");
    }
}
