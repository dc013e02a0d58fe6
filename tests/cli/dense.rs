use super::{BACKENDS, Folder};

/// With `d.mtx`, which is [1 4; 2 5; 3 6].
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write_array("d.mtx", "3 2", "1 2 3 4 5 6");
    folder
}

#[test]
fn an_array_on_either_side_gives_an_array_whole_or_in_panels() {
    let folder = folder();
    for (operands, expected) in [
        ("a.mtx d.mtx", "2 2: 5 18 14 39"),
        ("a.mtx d.mtx --transpose-a --transpose-b", "3 3: 1 14 16 2 19 20 3 24 24"),
        ("d.mtx a.mtx", "3 3: 1 2 3 14 19 24 16 20 24"),
        ("d.mtx a.mtx --transpose-a --transpose-b", "2 2: 5 14 18 39"),
        ("d.mtx d.mtx --transpose-a", "2 2: 14 32 32 77"),
    ] {
        for memory in ["1M", "16"] {
            let line = format!("multiply {operands} --backend host --memory {memory}");
            assert_eq!(folder.array(&line), expected, "{line}");
        }
    }
}

#[test]
fn the_multiply_takes_its_a_from_the_left_operand_whichever_is_dense() {
    let folder = folder();
    for backend in BACKENDS {
        let product = |operands| {
            folder.array(&format!("multiply {operands} {backend} --semiring a+b;0;a-b --memory 64"))
        };
        assert_eq!(product("a.mtx d.mtx"), "2 2: 0 2 -6 -4");
        assert_eq!(product("d.mtx a.mtx"), "3 3: 0 1 2 0 2 4 0 1 2");
    }
}

#[test]
fn an_empty_sum_is_the_identity() {
    let folder = folder();
    folder.write("s.mtx", "2 2 1\n1 1 7\n");
    let product = folder.array("multiply d.mtx s.mtx --semiring min-first --backend host");
    assert_eq!(product, "3 2: 1 2 3 inf inf inf");
}

#[test]
fn a_mask_on_two_arrays_samples_their_product() {
    let folder = folder();
    folder.write("m.mtx", "3 3 2\n1 3 1\n2 2 1\n");
    for backend in BACKENDS {
        let line = format!("multiply d.mtx d.mtx --transpose-b --mask m.mtx {backend}");
        assert_eq!(folder.matrix(&line), "3 3 2\n1 3 27\n2 2 29\n");
    }
}

#[test]
fn a_dense_result_is_compared_too() {
    let result = folder().json("compare d.mtx a.mtx --against host --repeat 1");
    assert!(result["agree"] == true && result["nnz"] == 9 && result["products"] == 12);
}

#[test]
fn a_dense_result_has_no_method_and_no_npz() {
    let (folder, line) = (folder(), "multiply a.mtx d.mtx --backend host");
    folder.assert_fails(&format!("{line} --method row-merge"), 2, "this result is dense");
    folder.assert_fails(&format!("{line} -o c.npz"), 2, "this result is dense");
    assert_eq!(folder.names(), ["a.mtx", "d.mtx"]);
}

#[test]
fn a_dense_result_with_no_rows_is_written() {
    let folder = folder();
    folder.write("none.mtx", "0 3 0\n");
    assert_eq!(folder.array("multiply none.mtx d.mtx --backend host"), "0 2");
}
