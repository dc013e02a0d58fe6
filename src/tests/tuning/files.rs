//! Tables as text, and the calls that take and give them.

use super::refusal;
use crate::tests::contexts::{HOST, STOCK, host_device};
use crate::{Context, Dense, Error, Tuning, io};

fn parse(text: &str) -> Tuning {
    text.parse().unwrap()
}

#[test]
fn a_printed_table_reads_back_as_itself_from_any_editor() {
    let whole = STOCK.tuning().unwrap();
    let text = whole.to_string();
    assert_eq!(parse(&text), whole);
    assert_eq!(parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), whole);
    assert_eq!(HOST.tuning(), None);
}

#[test]
fn a_table_changes_only_its_own_fields_and_kernels_use_them() {
    let tuning = parse("[dots]\n[spmm]\nlanes = 64\nspread = 5");
    let gpu = Context::builder().tuning(tuning).open().wait().unwrap();
    let mut expected = STOCK.tuned().clone();
    (expected.spmm.lanes, expected.spmm.spread) = (64, 5.0);
    assert_eq!(gpu.tuning().unwrap(), Tuning::whole(&expected).unwrap());

    let a = gpu.upload(&io::generate::<f32>("gen:grid5:4").unwrap()).unwrap();
    let x = gpu.upload_dense(&Dense::new(16, 1, vec![1.0; 16]).unwrap()).unwrap();
    let (_, report) = a.matmul_dense(&x).reported().wait().unwrap();
    assert_eq!(report.kernels()[0].name(), "spmm_rows/64");
}

#[test]
fn a_callers_device_takes_a_table_within_its_own_limits() {
    let (device, queue) = host_device(false);
    let open = |text| Context::from_wgpu_tuned(device.clone(), queue.clone(), parse(text)).wait();
    assert_eq!(open("scan_items = 3").unwrap().tuned().scan_items, 3);
    let (field, rule) = refusal(open("dots.probe_bytes = 16384"));
    assert!(field == "dots.probe_bytes" && rule.ends_with("has 16384"), "{field}: {rule}");
}

#[test]
fn a_field_of_an_unknown_name_or_a_wrong_type_is_named() {
    for (text, field, cause) in [
        ("long_rows = 1", "long_rows", "unknown field"),
        ("[spm]", "spm", "unknown field"),
        ("spm.lanes = 1", "spm", "unknown field `spm`"),
        ("spmm.lane = 1", "spmm.lane", "expected one of `lanes`"),
        ("spmm.lanes = -1", "spmm.lanes", "u32"),
        ("spmm.lanes = 'many'", "spmm.lanes", "u32"),
        ("spmm = 1", "spmm", "invalid type"),
        ("long_row.lanes = 1", "long_row", "invalid type"),
        ("teams.size = 1", "teams.size", "unknown field"),
        ("counts = [{ lanes = 32 }]", "counts", "missing field `items`"),
        ("wide_fills = [{ kernel = 'heap' }]", "wide_fills", "unknown variant"),
        ("wide_fills = [{ kernel = 'hash', size = 1 }]", "wide_fills", "unknown field"),
    ] {
        let found = refusal(text.parse::<Tuning>());
        assert!(found.0 == field && found.1.contains(cause), "{text}: {found:?}");
    }
    assert!(matches!("\n\nlong_row =".parse::<Tuning>(), Err(Error::Parse { line: 3, .. })));
}

#[test]
fn the_manuals_example_is_a_valid_table() {
    let manual = include_str!("../../../docs/tuning.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let tuned = parse(example).applied_to(STOCK.tuned().clone()).unwrap();
    tuned.validate(STOCK.device_info()).unwrap();
    assert_eq!(tuned.spmm.lanes, 128);
}
