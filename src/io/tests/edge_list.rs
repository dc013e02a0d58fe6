use super::{assert_fails, assert_read, assert_refused, columns, data, format, load, parse, plain};
use crate::{Csr, io};

#[test]
fn vertex_numbers_stand_as_they_are_in_a_square_matrix() {
    for (text, expected) in [
        ("0 2\n1 0\n", ". . 1; 1 . .; . . ."),
        (",source,target\n0,1,0\n1,1,0\n", ". .; 1 ."),
        ("1 2\n", ". . .; . . 1; . . ."),
        ("0 1\n1 1\n0 1\n", ". 1; . 1"),
        ("0 1 2\n1 1 0\n0 1 -5\n", ". -3; . 0"),
    ] {
        assert_eq!(parse::<f64>(text).unwrap(), Csr::from_picture(expected), "{text}");
        assert_eq!(parse::<i32>(text).unwrap(), Csr::from_picture(expected), "{text}");
    }
}

#[test]
fn untidy_files_give_the_clean_files_result() {
    let texts: [&[u8]; 13] = [
        b"\xef\xbb\xbf0 1 1.5\r\n1 0 2",
        b"# caf\xe9\n%% note\n\n 0\t1  1.5 # first\n \r\n% late\n1 0 2 % last\n",
        b"0,1,1.5\n1 , 0 , 2\n",
        b"\xef\xbb\xbfSource,Target,Weight,\r\n0,1,1.5,\r\n,,,\r\n1,0,2,\r\n",
        b"\"from\",\"to\",\"w\"\n\"0\",\"1\",\"1.5\"\n1,0,2\n",
        b"From\tTo\tWeight (kg)\n# note\n0\t1\t1.5\n1\t0\t2\n",
        b"sep=;\nu;v;L\xe4nge;value\n0;1;9;1.5\n1;0;9;2\n",
        b"weight target source\n1.5 1 0\n2 0 1\n",
        b"Source,Target,Type,Weight,Label\n0,1,Directed,1.5,\n1,0,Directed,2,back\n",
        b"source,target,weight # in kg\n0,1,1.5 # a, b\n1,0,2\n",
        b"0|1|1.5\n1|0|2\n",
        b"0.000000e+00 1.000000e+00 15D-1\n+1 00 2.\n",
        b"# Nodes: 2 Edges: 2\n0 1 1.5\n1 0 2\n",
    ];
    for text in texts {
        assert_eq!(parse::<f32>(text).unwrap(), Csr::from_picture(". 1.5; 2 ."), "{text:?}");
    }
}

#[test]
fn bad_lines_are_refused_with_their_number_and_cause() {
    for (text, line, cause) in [
        ("0 1\n\n2\n", 3, "expected 2 fields"),
        ("0 1\n1 2 3\n", 2, "expected 2 fields"),
        ("0,1,5\n1,2,\n", 2, "expected 3 fields"),
        ("0,1\n1 2\n", 2, "separated as in the first line"),
        ("0 1 5 1700000000\n", 1, "SOURCE TARGET WEIGHT"),
        ("0 1 {}\n", 1, "data=False"),
        ("0 -1\n", 1, "the vertex \"-1\" is outside 0 to 4294967293"),
        ("0 1.5\n", 1, "not a whole number"),
        ("x 1\n0 1\n", 1, "the vertex \"x\""),
        ("1x y\n0 1\n", 1, "give --names"),
        ("My edges\nsource,target\n0,1\n", 1, "put a # before a title"),
        ("about 0,2\n0,1\n", 1, "the vertex \"about 0\""),
        ("0 1.00000000000000001\n", 1, "not a whole number"),
        ("source,target\n0,1,5\n", 1, "2 names and the first edge 3 fields"),
        ("source,target,label\n0,1,a\n1,2,\"b\n2,0,c\n", 3, "never closed"),
        ("source,target,weight\n0,1,\n1,0,4\n", 2, "expected 3 fields"),
        ("source\ttarget\tweight\n0\t1\t\n", 2, "expected 3 fields"),
        ("0,1\n#N/A,2\n", 2, "the vertex \"#N/A\""),
        ("0,1,#DIV/0!\n", 1, "the value \"#DIV/0!\""),
        ("0 1 1.#INF\n", 1, "the value \"1.#INF\""),
        ("0,,1\n", 1, "the vertex \"\""),
        ("1,234 5,678\n", 1, "the vertex \"234 5\""),
        ("0 1 0,5\n", 1, "decimal comma"),
        ("0;1;0,5\n", 1, "decimal comma"),
        ("0,1,\"0,5\"\n", 1, "decimal comma"),
        ("0,1,50%\n", 1, "\"50%\" is not a number"),
        ("0 1 1e39\n", 1, "f32 cannot hold"),
    ] {
        assert_refused(parse::<f32>(text), line, cause);
    }
}

#[test]
fn columns_go_by_name_and_others_are_ignored() {
    for (text, expected) in [
        ("index,u,v\n0,0,2\n1,1,0\n", ". . 1; 1 . .; . . ."),
        ("data,row,col\n7,0,1\n9,1,2\n", ". 7 .; . . 9; . . ."),
        ("source,target,timestamp\n0,1,1082040961\n0,1,1082040962\n", ". 1; . ."),
        ("source,target,time\n0,1,20240101 12:30\n", ". 1; . ."),
        ("# src dst timestamp\n0 1 1082040961\n", ". 1; . ."),
        ("# target,source,weight\n0,1,5\n", ". .; 5 ."),
        ("# from to cost\n0 1 5\n", ". 5; . ."),
        ("index,source,target\n7,0,1\n", ". 1; . ."),
        ("\tsource\ttarget\tweight\n0\t0\t1\t5\n", ". 5; . ."),
        ("source\ttarget\tlabel\tweight\n0\t1\t\t5\n1\t0\tNew York\t2\n", ". 5; 2 ."),
        ("source,target,label,weight\n0,1,\"a,7,b\",2\n1,0,Issue #4,3\n1,1,5 % up,4\n", ". 2; 3 4"),
        (
            "source,target,label,weight\r\n0,1,\"a\r\n1,1,\"\"x\"\",9\r\n\",2\r\n#1,0,x,3\r\n",
            ". 2; . .",
        ),
        ("to,who\n0,1\n", ". .; 1 ."),
        ("Node 1;Node 2\n0;1\n", ". 1; . ."),
        ("From Node\tTo Node\n0\t1\n", ". 1; . ."),
    ] {
        assert_read(&plain(), &[text], &[expected]);
    }
}

#[test]
fn a_header_that_leaves_the_columns_in_doubt_asks_for_them() {
    for header in [
        ",a,b",
        ",0,1",
        "a,b",
        "a,b,c",
        "from,to,src",
        "source,target,edge_weight",
        "source,b,weight",
    ] {
        assert_refused(parse::<f32>(format!("# note\n{header}\n0,1,2\n")), 2, "--columns");
    }
    assert_fails(&plain(), &["id,value\n0,1\n"], "--columns");
}

#[test]
fn stated_columns_go_by_name_or_position() {
    for (stated, text, expected) in [
        ("B,a,km", "a,b,km\n0,1,5\n", ". .; 5 ."),
        ("2,1,3", "a,b,km\n0,1,5\n", ". .; 5 ."),
        ("a,2", "a,b,km\n0,1,5\n", ". 1; . ."),
        ("2,3", ",0,1\n0,1,0\n", ". .; 1 ."),
        ("1,2", "0 1 1082040961\n1 0 5 late\n", ". 1; 1 ."),
        ("1,2,4", "0\t1\t\t5\t9\n", ". 5; . ."),
        ("b,a", "# a b c\n0 1 5\n", ". .; 1 ."),
    ] {
        assert_read(&columns(stated), &[text], &[expected]);
    }
    assert_fails(&columns("a,x"), &["a,b\n0,1\n"], "one column named \"x\"");
    assert_fails(&columns("1,2,3"), &["0,1\n"], "expected 3 fields");
    assert_fails(&columns("a,5"), &["a b\n0 1\n"], "expected 5 fields");
    assert_fails(&columns("a,1"), &["a,b\n0,1\n"], "twice");
    for text in ["a", "a,b,c,d", "0,1", "a,,b"] {
        assert!(text.parse::<io::Columns>().is_err(), "{text}");
    }
}

#[test]
fn a_konect_header_is_obeyed() {
    for (text, expected) in [
        ("% sym unweighted\n1 2\n1 3\n2 3\n", ". 1 1; 1 . 1; 1 1 ."),
        ("% sym unweighted\n1 2\n2 1\n1 1\n", "1 1; 1 ."),
        ("% sym multiweighted\n1 2 5 99\n2 1 3 98\n2 2 4 97\n", ". 8; 8 4"),
        ("% bip unweighted\n1 2\n1 3\n2 3\n", ". 1 1; . . 1"),
        ("% bip posweighted\n% 1 2 3\n1\t2\t5\t1082040961\n", ". 5 .; . . ."),
        ("%asym positive\n% 2 3 3\n1 2 \n2 1 4\n", ". 1 .; 4 . .; . . ."),
    ] {
        assert_read(&plain(), &[text], &[expected]);
    }
    assert_fails(&plain(), &["% sym unweighted\n0 1\n"], "--index-base 0");
    assert_read(&plain().index_base(0), &["% sym unweighted\n0 1\n"], &[". 1; 1 ."]);
    assert_fails(&plain(), &["% asym dynamic\n1 2 +1 5\n1 2 -1 6\n"], "--columns 1,2");
}

#[test]
fn snaps_undirected_graphs_go_both_ways() {
    let edges = "# FromNodeId\tToNodeId\n0\t1\n";
    assert_read(&plain(), &[&format!("# Undirected graph: g.txt\n{edges}")], &[". 1; 1 ."]);
    assert_read(&plain(), &[&format!("# Directed graph: g.txt\n{edges}")], &[". 1; . ."]);
}

#[test]
fn gephis_undirected_edges_go_both_ways_and_a_loop_once() {
    let text = "Source,Target,Type,Weight\n0,1,Undirected,2\n1,2,Directed,3\n2,2,undirected,4\n";
    assert_read(&plain(), &[text], &[". 2 .; 2 . 3; . . 4"]);
    assert_read(&plain(), &["Source,Target,Type\n0,1,Undirected\n1,0,Undirected\n"], &[". 1; 1 ."]);
}

#[test]
fn lists_that_are_read_together_share_their_vertices() {
    let empty = "row,col,value\n";
    assert_read(&plain(), &["0 0\n", "1 0\n", empty], &["1 .; . .", ". .; 1 .", ". .; . ."]);
    assert_read(&plain(), &["0 0\n", "1 2:5\n"], &["1", ". 5"]);
    let mixed = ["% asym unweighted\n1 2\n", "2 1\n"];
    assert_fails(&plain(), &mixed, "b: its vertices would count from 0");
    assert_read(&plain().index_base(1), &mixed, &[". 1; . .", ". .; 1 ."]);
}

#[test]
fn a_first_line_that_could_be_sizes_is_an_edge_once_the_format_is_stated() {
    let text = "9 8 5\n1 2 1\n2 3 7\n";
    assert_fails(&plain(), &[text], "--format edges");
    assert_eq!(load::<i32>(&format("edges"), &[text]).unwrap()[0].matrix.values(), [1, 7, 5]);
}

#[test]
fn a_quoted_field_may_span_many_chunks() {
    let label = |edge: u32| "1,2,x,3\n".repeat(edge as usize % 7 * 60);
    let lines: String = (0..50).map(|edge| format!("{edge},0,\"{}\",2\n", label(edge))).collect();
    let text = format!("source,target,label,weight\n{lines}");
    let star = Csr::from_triplets(50, 50, (0..50).map(|edge| (edge, 0, 2))).unwrap();
    assert_eq!(parse::<i32>(&text).unwrap(), star);
    assert_refused(
        parse::<i32>(format!("{text}0,x,,1\n")),
        text.lines().count() as u64 + 1,
        "\"x\"",
    );
}

#[test]
fn many_chunks_keep_their_edges_and_line_numbers() {
    let text: String = (0..5000).map(|vertex| format!("{vertex} {}\n\n", vertex + 1)).collect();
    let path = Csr::from_triplets(5001, 5001, (0..5000).map(|vertex| (vertex, vertex + 1, 1)));
    assert!(parse::<u32>(&text).unwrap() == path.unwrap());
    assert_refused(parse::<u32>(format!("a b\n{text}0 x\n{text}0 y\n")), 10_002, "\"x\"");
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn shared_data_snap_file_is_its_matrix_market_twin_with_a_vertex_0() {
    let edges = io::read::<f32>(data("other/wiki-Vote.txt")).unwrap();
    let twin = io::read::<f32>(data("matrices/wiki-Vote.mtx.gz")).unwrap();
    assert_eq!((edges.rows(), edges.cols(), edges.nnz()), (8298, 8298, 103_689));
    assert!(edges.row_offsets()[1..] == *twin.row_offsets() && edges.values() == twin.values());
    assert!(edges.columns().iter().zip(twin.columns()).all(|(&ours, &theirs)| ours == theirs + 1));
}

#[test]
fn a_quantity_is_never_dropped_for_want_of_a_weights_name() {
    for name in ["cost", "Distance (km)", "rating", "edgeCount", "travel_time", "cost_per_day"] {
        let text = format!("from,to,{name}\n0,1,5\n");
        assert_fails(&plain(), &[&text], &format!("--columns from,to,{name} if"));
        assert_read(&columns(&format!("from,to,{name}")), &[&text], &[". 5; . ."]);
        assert_read(&columns("from,to"), &[&text], &[". 1; . ."]);
        assert!(plain().read::<bool>(io::Source::stream("m", text.as_bytes()).as_mask()).is_ok());
    }
    for name in ["label", "year", "rating_date", "edge_id", "source_count", "country", "foo"] {
        assert_read(&plain(), &[&format!("from,to,{name}\n0,1,5\n")], &[". 1; . ."]);
    }
    assert_read(&plain(), &["from,to,rating\n0,1,good\n"], &[". 1; . ."]);
    assert_read(&plain(), &["from,to,cost,Wt\n0,1,9,5\n"], &[". 5; . ."]);
}

#[test]
fn a_comment_says_whether_the_third_column_is_a_weight() {
    for comment in ["src dst travel_time", "i j x", "my test graph", "source -> target"] {
        assert_read(&plain(), &[&format!("# {comment}\n0 1 5\n")], &[". 5; . ."]);
    }
    for comment in [
        "FromNodeId\tToNodeId\tTimestamp",
        "src dst year",
        "source,target,timestamp\n# a note",
        "Columns: from to label",
    ] {
        assert_read(&plain(), &[&format!("# {comment}\n0 1 5\n")], &[". 1; . ."]);
    }
    for comment in ["i j timestamp", "index node1 node2", "index a b", "cost src dst"] {
        assert_fails(&plain(), &[&format!("# {comment}\n0 1 5\n")], "--columns");
    }
}

#[test]
fn the_name_of_an_end_may_have_a_noun_beside_it() {
    for header in
        ["target_id,source_id", "to_node,from_node", "ToNodeId,FromNodeId", "dst_ip,src_ip"]
    {
        assert_read(&plain(), &[&format!("{header}\n0,1\n")], &[". .; 1 ."]);
    }
    assert_read(&plain(), &["node_to,weight,node_from\n0,5,1\n"], &[". .; 5 ."]);
    assert_read(&plain(), &["source_id,target_id,source,target\n7,8,0,1\n"], &[". 1; . ."]);
    assert_fails(&plain(), &["a,b,from_date,to_date\n0,1,2,3\n"], "--columns");
}

#[test]
fn an_undirected_graph_has_each_weight_once_in_each_direction() {
    for comment in
        ["# Undirected graph: x", "# undirected graph", "% A weighted, undirected network"]
    {
        for edges in ["0 1 2\n1 1 3\n", "0 1 2\n1 0 2\n1 1 3\n"] {
            assert_read(&plain(), &[&format!("{comment}\n{edges}")], &[". 2; 2 3"]);
        }
    }
    assert_read(&plain(), &["# undirected: false\n0 1\n"], &[". 1; . ."]);
    assert_fails(&plain(), &["# undirected\n0 1 2\n1 0 3\n"], "other weights than its reverse");
}

#[test]
fn what_python_writes_for_something_else_is_edges_only_when_stated() {
    for (text, because) in [
        ("0,1,2\n1,2,1.5\n", "pandas"),
        ("1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n", "--format table for a dense matrix"),
        ("#a.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n0 1 2\n1 2 0\n", "adjacency lists"),
    ] {
        assert_fails(&plain(), &[text], because);
        assert_eq!(load::<f64>(&format("edges"), &[text]).unwrap()[0].matrix.values().len(), 2);
    }
    assert_read(&plain(), &["0.0e+00 1.0e+00 5.0e+00\n"], &[". 5; . ."]);
}
