//! How the commands read their operands, and say so.

use std::fs;

use approx::assert_relative_eq;
use serde_json::json;

use super::{BACKENDS, Folder};

/// A folder with these files, in which ` / ` ends a line.
pub fn with_files(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in files {
        fs::write(folder.path(name), text.replace(" / ", "\n") + "\n").unwrap();
    }
    folder
}

#[test]
fn libsvm_operands_share_a_base_and_a_width() {
    for (x, y, expected) in [
        ("1 0:1 1:2 2:3", "1 1:5 2:7", "1 1: 31"),
        ("1 1:3 2:5", "1 0:1 1:2", "1 1: 6"),
        ("+1 1:1 3:2 / -1 2:1", "-1 1:3 3:1 5:1", "2 1: 5 0"),
    ] {
        let folder = with_files(&[("x", x), ("y", y)]);
        assert_eq!(folder.array("gram x y --backend host"), expected);
        let first: u64 = expected.split(' ').nth(2).unwrap().parse().unwrap();
        assert!(
            folder
                .matrix("multiply x y --transpose-b --backend host")
                .contains(&format!("\n1 1 {first}\n"))
        );
    }
}

#[test]
fn the_default_gamma_needs_one_width_and_is_in_the_summary() {
    let folder = with_files(&[("x", "1 1:1 2:1"), ("y", "1 4:1")]);
    folder.assert_fails(
        "gram x y --kernel rbf --backend host",
        1,
        "--gamma, or for LIBSVM the data set's --features",
    );
    for (options, gamma) in [("x", 0.5), ("x y --features 5", 0.2), ("x y --gamma 3", 3.0)] {
        let line = format!("gram {options} --kernel polynomial --backend host");
        assert_relative_eq!(folder.json(&line)["gamma"].as_f64().unwrap(), gamma);
        assert!(folder.run(&line, 0).0.contains(&format!("polynomial, gamma {gamma})")));
    }
}

#[test]
fn the_default_gamma_is_the_one_that_each_file_has_alone() {
    let folder = with_files(&[("a", "1 1:1 2:2 / 1 1:3"), ("b", "1 0:1 2:1")]);
    folder.assert_fails("gram b a --kernel rbf --backend host", 1, "b has 3 and a has 2");
}

#[test]
fn a_list_of_rows_and_columns_is_samples_or_a_vector() {
    let folder = with_files(&[
        ("wide", "row,col,value / 0,0,1 / 1,9,2"),
        ("column", "row,col,value / 0,0,1 / 3,0,2"),
    ]);
    assert_eq!(folder.array("gram wide --backend host"), "2 2: 1 0 0 4");
    folder.assert_fails("gram wide --kernel rbf --backend host", 1, "give --gamma");
    assert_eq!(folder.run("dot column column --type i32 --backend host", 0).0, "5\n");
    assert_eq!(folder.matrix("multiply wide wide --backend host"), "10 10 1\n1 1 1\n");
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn shared_data_libsvm_sets_of_two_widths_give_a_kernel() {
    let (folder, data) = (Folder::new(), std::env::var_os("WGSPARSE_DATA").unwrap());
    for name in ["a1a", "a9a.gz"] {
        fs::copy(std::path::Path::new(&data).join("other").join(name), folder.path(name)).unwrap();
    }
    folder.assert_fails(
        "gram a9a.gz a1a --kernel rbf --backend host",
        1,
        "has 122 and a1a has 119",
    );
    let summary = folder.json("gram a9a.gz a1a --backend host");
    assert!(summary["rows"] == 32_560 && summary["cols"] == 1605);
}

#[test]
fn parallel_edges_combine_by_the_semirings_add() {
    let folder = with_files(&[("g", "0 1 5 / 0 1 3 / 1 2 1"), ("x", "1 1:5 1:3")]);
    for backend in BACKENDS {
        assert_eq!(
            folder.matrix(&format!("multiply g g --semiring min-plus {backend}")),
            "3 3 1\n1 3 4\n"
        );
    }
    assert_eq!(
        folder.matrix("multiply g g --semiring max(a,b);0;a+b --backend host"),
        "3 3 1\n1 3 6\n"
    );
    assert_eq!(folder.run("dot x x --semiring min-plus --type i32 --backend host", 0).0, "6\n");
    let compared =
        folder.json("compare g g --semiring min-plus --threshold 4 --backend host --against host");
    assert!(compared["nnz"] == 1 && compared["operands"][0]["merged_repeats"] == 1);
}

#[test]
fn a_masks_repeats_do_not_depend_on_the_semiring_or_on_its_being_an_operand() {
    let text = "0 0 0 / 0 0 3";
    let folder = with_files(&[("g", text), ("copy", text)]);
    for mask in ["g", "copy"] {
        let line =
            format!("multiply g g --semiring min-plus --mask {mask} --mask-values --backend host");
        assert_eq!(folder.matrix(&line), "1 1 1\n1 1 0\n");
    }
}

#[test]
fn a_zero_in_a_dense_mask_is_no_entry() {
    let folder = Folder::new();
    folder.write_array("m.mtx", "2 2", "0 1 0 0");
    let line = "multiply a.mtx a.mtx --transpose-b --mask m.mtx --backend host";
    assert_eq!(folder.matrix(line), "2 2 1\n2 1 6\n");
}

#[test]
fn a_konect_graph_is_undirected_or_bipartite() {
    let folder = with_files(&[
        ("sym", "% sym unweighted / 1 2 / 1 3 / 2 3"),
        ("bip", "% bip unweighted / 1 2 / 1 3 / 2 3"),
        ("square", "% bip unweighted / 1 2 / 2 3 / 3 1"),
    ]);
    assert_eq!(folder.json("multiply sym sym --backend host")["nnz"], 9);
    assert_eq!(folder.matrix("convert bip"), "2 3 3\n1 2 1\n1 3 1\n2 3 1\n");
    for name in ["bip", "square"] {
        folder.assert_fails(&format!("triangles {name} --backend host"), 1, "is bipartite");
    }
}

#[test]
fn named_vertices_have_one_numbering_in_the_operands_and_the_mask() {
    let folder = with_files(&[
        ("g", "source,target / alice,bob / bob,carol / carol,alice"),
        ("h", "source,target,weight / carol,dave,2 / bob,alice,3"),
        ("m", "source,target / eve,bob / bob,dave"),
    ]);
    assert_eq!(folder.run("triangles g --backend host", 0).0, "1\n");
    folder.run("multiply g h --mask m --backend host -o c.csv", 0);
    assert_eq!(folder.read("c.csv"), "row,col,value\nbob,dave,2\n");
    assert!(folder.run("convert g -o c.mtx", 0).1.contains("keep the vertices' names"));
}

#[test]
fn every_command_takes_the_options_and_says_how_it_read() {
    let folder = with_files(&[("g", "when,a,b / 99,1,1 / 98,1,1")]);
    for command in [
        "multiply g g",
        "gram g",
        "dot g g",
        "triangles g",
        "compare g g --against host",
        "convert g -o c.mtx",
        "spy g -o g.png",
        "info g",
    ] {
        folder.assert_fails(&format!("{command} --backend host"), 1, "--columns");
        let line = format!("{command} --backend host --format edges --columns a,b --index-base 1");
        let operand = &folder.json(&line)["operands"][0];
        let found = ["name", "format", "rows", "index_base", "columns", "ignored_columns"]
            .map(|key| &operand[key]);
        assert_eq!(json!(found), json!(["g", "edges", 1, 1, "a,b", ["when"]]), "{command}");
        let (stdout, stderr) = folder.run(&line, 0);
        let text = "edges with a header, columns a,b with no weight (ignoring when), numbered from 1, 1 repeat merged";
        assert!((stdout + &stderr).contains(text), "{command}");
    }
}

#[test]
fn a_table_goes_with_a_file_of_another_format() {
    let folder = with_files(&[("x.csv", "1 / 0 / 2")]);
    folder.assert_fails("multiply a.mtx x.csv --backend host", 1, "--format table");
    assert_eq!(folder.array("multiply a.mtx x.csv --format table --backend host"), "2 1: 1 8");
}

#[test]
fn a_large_integer_is_an_error_unless_only_the_pattern_matters() {
    let folder = with_files(&[(
        "n",
        "%%MatrixMarket matrix coordinate integer general / 1 1 1 / 1 1 9007199254740993",
    )]);
    for line in ["convert n -o c.mtx --type f64", "multiply n n", "dot n n"] {
        folder.assert_fails(
            &format!("{line} --backend host"),
            1,
            "cannot hold the value \"9007199254740993\"",
        );
    }
    for line in ["triangles n", "spy n -o n.png", "multiply gen:grid5:1 gen:grid5:1 --mask n"] {
        assert_eq!(folder.json(&format!("{line} --backend host"))["nnz"], 1);
    }
}

#[test]
fn an_error_names_its_file_once() {
    let folder = with_files(&[("bad", "0 1 / 0 x"), ("sum", "0,0,1e308 / 0,0,1e308")]);
    for (line, name) in [
        ("info missing", "missing"),
        ("info bad", "bad"),
        ("multiply a.mtx ./sum --backend host", "./sum"),
        ("convert a.mtx -o no/c.mtx", "no/c.mtx"),
        ("convert a.mtx -o c.mat", "c.mat"),
    ] {
        let stderr = String::from_utf8(folder.command(line).output().unwrap().stderr).unwrap();
        assert_eq!(stderr.matches(name).count(), 1, "{stderr}");
    }
}

#[test]
fn shapes_that_do_not_fit_come_with_the_option_that_would_mend_them() {
    let folder = with_files(&[("narrow", "1 1:1"), ("list", "1 2")]);
    folder.write("b.mtx", "4 3 0\n");
    for (operands, advice) in [
        ("a.mtx a.mtx", "fit with --transpose-a, or with --transpose-b\n"),
        ("a.mtx b.mtx", "fit with --transpose-b\n"),
        ("a.mtx b.mtx --transpose-a --transpose-b", "fit without --transpose-a\n"),
        ("list a.mtx", "if list counts from 1, give --index-base 1\n"),
        ("narrow a.mtx", "--index-base 1 (as LIBSVM does), with --features 2\n"),
    ] {
        folder.assert_fails(&format!("multiply {operands} --backend host"), 1, advice);
    }
}

#[test]
fn info_describes_a_matrix() {
    let folder = with_files(&[("g", "0 2 5 / 2 0 2 / 2 0 3 / 2 2 1")]);
    let info = folder.json("info g");
    let found =
        ["format", "rows", "cols", "nnz", "merged_repeats", "symmetry"].map(|key| &info[key]);
    assert_eq!(json!(found), json!(["edges", 3, 3, 3, 1, "symmetric"]));
    assert_eq!(info["row_lengths"], json!({ "min": 0, "mean": 1.0, "max": 2, "empty": 1 }));
    let text = folder.run("info g", 0).0;
    assert!(
        text.contains("shape           3×3\n") && text.contains("0 to 2, mean 1.00\n"),
        "{text}"
    );
}

#[test]
fn libsvm_factors_of_two_widths_keep_their_inner_size() {
    let folder = Folder::new();
    fs::write(folder.path("a.svm"), "1 1:1 2:2\n").unwrap();
    fs::write(folder.path("b.svm"), "1 1:1 5:1\n1 3:2\n").unwrap();
    let product = folder.matrix("multiply a.svm b.svm --backend host");
    assert_eq!(product, "1 5 3\n1 1 1\n1 3 4\n1 5 1\n");
}
