//! Edge lists whose vertices have names.

use super::{assert_fails, assert_read, assert_refused, columns, format, load, parse, plain};
use crate::io::{Labels, ReadOptions};

#[track_caller]
fn names(options: &ReadOptions, text: &str) -> Vec<String> {
    match &load::<f64>(options, &[text]).unwrap()[0].reading.labels {
        Labels::Names(names) => names.to_vec(),
        numbers => panic!("{numbers:?}"),
    }
}

#[test]
fn names_are_numbered_as_they_first_appear() {
    for (text, expected) in [
        ("source,target\nalice,bob\nbob,carol\n", ["alice", "bob", "carol"]),
        ("alice bob # note\nbob C#\n", ["alice", "bob", "C#"]),
        (
            "New York,\"Lee, \"\"Bo\"\"\",1\nOslo, \"New York\",2\n",
            ["New York", "Lee, \"Bo\"", "Oslo"],
        ),
        ("from\tto\nLee, Bo\tNan\nNan\tinf\n", ["Lee, Bo", "Nan", "inf"]),
        ("source,target\nZoe\u{308},zoë\nZoë,x\n", ["Zoë", "zoë", "x"]),
        ("source,target\nann,007\n7,ann\n", ["ann", "007", "7"]),
        ("# note\nsource,target\n\"#a\",#b\n# note, too\n#b\n#b,c,d\nx,#b\n", ["#a", "#b", "x"]),
    ] {
        assert_eq!(names(&plain(), text), expected, "{text}");
    }
}

#[test]
fn one_dictionary_serves_all_the_operands() {
    let texts = ["source,target\nann,bob\n", "source,target,weight\ncy,ann,5\n"];
    assert_read(&plain(), &texts, &[". 1 .; . . .; . . .", ". . .; . . .; 5 . ."]);
}

#[test]
fn many_chunks_share_the_dictionary() {
    let text: String = (0..3000).map(|edge| format!("v{edge} v{}\n", (edge + 1) % 3000)).collect();
    let cycle = crate::Csr::from_triplets(3000, 3000, (0..3000).map(|v| (v, (v + 1) % 3000, 1)));
    assert!(parse::<u32>(text).unwrap() == cycle.unwrap());
}

#[test]
fn what_may_be_a_slip_or_a_name_asks_for_the_option() {
    for (text, expected) in [
        ("source,target\n1,2\n2,x\n", &["1", "2", "x"][..]),
        ("source,target\nid,id\n0,1\n", &["id", "0", "1"]),
        ("18446744073709551615 -1\n", &["18446744073709551615", "-1"]),
        ("source,target\na,b\n#c,a\n", &["a", "b", "#c"]),
        ("source,target\n#a,#b\n", &["#a", "#b"]),
        ("#c a\na b\nb a\n", &["#c", "a", "b"]),
    ] {
        assert_fails(&plain(), &[text], "--names");
        assert_eq!(names(&plain().names(true), text), expected);
    }
}

#[test]
fn names_meet_numbers_only_when_asked() {
    let named = "source,target\nann,7\n";
    assert_fails(&plain(), &[named, "7 7\n"], "b: its vertices are numbers");
    assert_read(&plain().names(true), &[named, "7 7\n"], &[". 1; . .", ". .; . 1"]);
    assert_fails(&plain(), &[named, "1 2:5\n"], "a: its vertices have names");
    assert_read(&plain().names(true), &[named, "1 2:5\n"], &[". 1; . .", ". 5"]);
}

#[test]
fn a_first_line_that_may_be_a_header_or_an_edge_asks_which() {
    let text = "who,whom\nann,bob\n";
    assert_fails(&plain(), &[text], "--format edges");
    assert_eq!(names(&columns("who,whom"), text), ["ann", "bob"]);
    assert_eq!(names(&format("edges"), text), ["who", "whom", "ann", "bob"]);
}

#[test]
fn what_is_no_name_is_refused() {
    assert_refused(parse::<f64>(b"source,target\nann,Zo\xeb\n"), 2, "not in UTF-8");
    assert_refused(parse::<f64>("source,target,weight\nann,bob,1\nTotal,,1\n"), 3, "no name");
    assert_refused(
        parse::<f64>("source,target\nann,bob\nsource,target\n"),
        3,
        "header comes again",
    );
}

#[test]
fn a_header_whose_words_are_vertices_too_asks_which() {
    let (triangle, words) = ("u v\nv w\nw u\n", "word,context\nthe,word\na,cat\n");
    let by_position = columns("1,2").format("edges".parse().unwrap());
    assert_fails(&plain(), &[triangle], "--format edges --columns 1,2");
    assert_read(&by_position.clone().names(true), &[triangle], &[". 1 .; . . 1; 1 . ."]);
    assert_eq!(names(&columns("u,v"), triangle), ["v", "w", "u"]);
    assert_eq!(names(&plain(), "u,v\nann,bob\n"), ["ann", "bob"]);
    assert_fails(&by_position, &["u,v\nann,bob\n"], "may be a header or an edge");
    assert_fails(&plain(), &[words], "may be a header or an edge");
    assert_eq!(names(&columns("word,context"), words), ["the", "word", "a", "cat"]);
}
