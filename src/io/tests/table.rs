use super::{assert_fails, assert_read, format, load, plain};
use crate::io::AnyMatrix;

#[test]
fn a_table_is_dense_rows_under_any_header() {
    for text in [
        "1 0\n2.5 4\n",
        "# note\n1\t0\r\n\r\n2.5\t4",
        "x,y\n1,0\n\"2.5\",4\n",
        "mean x;\"y, in m\"\n1;0\n2.5;4\n",
        ",0,1\n0,1,0\n1,2.5,4\n",
        "\tx\ty\nNew York\t1\t0\n#2\t2.5\t4\n",
    ] {
        assert_read(&format("table"), &[text], &["1 0; 2.5 4"]);
    }
    let column = load::<i32>(&format("table"), &[&"7\n".repeat(3000)]).unwrap().remove(0).matrix;
    assert!(matches!(&column, AnyMatrix::Dense(_)) && column.shape() == (3000, 1));
}

#[test]
fn a_gap_or_a_word_is_refused_with_its_line() {
    for (text, because) in [
        ("1,2\n3\n", "line 2: expected 2 fields"),
        ("x,y\n1,2,3\n", "line 2: expected 2 fields"),
        ("1,2,3\n4,,6\n", "line 2: the value \"\""),
        (",5,6\n1,2,3\n", "line 1: the value \"\""),
        ("NA,1\n2,3\n", "line 1: the value \"NA\""),
        ("x,y\n", "found only"),
        ("0,1\n1.5,2.5\n3.5,4.5\n", "line 1: \"0,1\" may be the header"),
    ] {
        assert_fails(&format("table"), &[text], because);
    }
}

#[test]
fn a_table_that_is_not_stated_names_the_option() {
    for text in ["1 2 3 4\n5 6 7 8\n", "0.5,1.5\n", "1\n2\n", "a,b,c\n1,2,3\n"] {
        assert_fails(&plain(), &[text], "--format table");
    }
}
