//! Triangle counts, against the reference and against the counts that come with the real matrices.

use super::catalogue::matrix;
use super::check::map;
use super::contexts::STOCK;
use super::formats::formats_of;
use super::shared_data::real_matrices;
use crate::{Context, Csr, Error, Hypersparse, Method, io, reference};

pub const METHODS: [Method; 2] = [Method::Auto, Method::BucketedDot];

pub fn triangles_match_the_reference(gpu: &Context) {
    let skewed = io::generate::<f32>("gen:rmat:7:8").unwrap();
    let others = [matrix(20, 20, |_| 0..20), matrix(9, 9, |row| [row]), matrix(0, 0, |_| [])];
    for host in others.iter().map(|host| map(host, |value| value as f32)).chain([skewed.clone()]) {
        let expected = reference::triangles(&host).unwrap();
        for &format in formats_of(&host) {
            let graph = gpu.upload(&host).unwrap().to_format(format).wait().unwrap();
            assert_eq!(graph.triangles().wait().unwrap(), expected, "{graph:?}");
        }
    }

    let expected = reference::triangles(&skewed).unwrap();
    let spread = skewed.triplets().map(|(row, column, _)| (row << 24, column << 24, false));
    let vast = Hypersparse::from_triplets(1 << 31, 1 << 31, spread).unwrap();
    let graph = gpu.upload_hypersparse(&vast).unwrap();
    let (count, report) = graph.triangles().method(Method::BucketedDot).reported().wait().unwrap();
    assert_eq!(count, expected);
    assert!(report.products().unwrap() >= count && (report.buckets().len() > 0 || gpu.is_host()));

    if gpu.device_info().has_f64() {
        let graph = gpu.upload(&map(&skewed, f64::from)).unwrap();
        assert_eq!(graph.triangles().wait().unwrap(), expected);
    }
    let oblong = gpu.upload(&Csr::<f32>::from_picture("1 1")).unwrap();
    assert!(matches!(oblong.triangles().wait(), Err(Error::WrongShape { .. })));
}

/// Checks each square matrix with at most `most_entries`, and returns how many that was.
pub fn assert_real_triangles(runs: &[(&Context, Method)], most_entries: u64) -> usize {
    let mut checked = 0;
    for (path, fields) in real_matrices() {
        if fields[9] == "NA" || fields[3].parse::<u64>().unwrap() > most_entries {
            continue;
        }
        let host = io::read::<bool>(&path).unwrap();
        for &(gpu, method) in runs {
            let count = gpu.upload(&host).unwrap().triangles().method(method).wait().unwrap();
            let backend = gpu.device_info().backend();
            assert_eq!(count.to_string(), fields[9], "{}, {backend}, {method}", fields[0]);
        }
        checked += 1;
    }
    checked
}

#[test]
#[ignore = "needs WGSPARSE_DATA"]
fn smaller_graphs_of_the_shared_data_have_the_expected_triangles() {
    assert_eq!(assert_real_triangles(&METHODS.map(|method| (&*STOCK, method)), 150_000), 10);
}
