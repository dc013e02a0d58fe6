//! The tables that are refused, and those that must not be.

use super::refusal;
use crate::runtime::tuning::Tuned;
use crate::tests::contexts::LOWERED_TUNING;
use crate::tests::shaders::imagined;
use crate::{DeviceInfo, Tuning};

#[test]
fn the_stock_tables_and_the_lowered_one_are_valid() {
    for (workgroup, multiprocessor) in [(16, 16), (32, 32), (48, 48), (48, 228)] {
        let device = imagined(None, workgroup << 10, true);
        let device = DeviceInfo { multiprocessor_bytes: multiprocessor << 10, ..device };
        for (is_discrete, uses_fxc) in [(false, false), (true, false), (true, true)] {
            let device = DeviceInfo { is_discrete, uses_fxc, ..device.clone() };
            Tuned::for_device(&device).validate(&device).unwrap();
            LOWERED_TUNING.validate(&device).unwrap();
        }
    }
}

/// Each of these compiles, and would then leave its bounds, never end, or give a wrong result.
#[test]
fn a_table_that_breaks_an_assumption_is_refused_by_field_and_rule() {
    let device = imagined(None, 16 << 10, false);
    let table = |items, slots| format!("lanes = 32, items = {items}, slots = {slots}");
    let counts = |items, slots| format!("counts = [{{{0}}}, {{{0}}}]", table(items, slots));
    let fills = |kernels: [&str; 2], slots| {
        let [one, other] =
            kernels.map(|name| format!("{{kernel = '{name}', {}}}", table(2, slots)));
        format!("narrow_fills = [{{kernel = 'expand', lanes = 32, items = 3}}, {one}, {other}]")
    };
    let after = |first| fills(["window", "hash"], 64).replacen('[', &format!("[{{{first}}}, "), 1);
    for (text, field, rule) in [
        ("buffer_sizes = 3", "buffer_sizes", "power of two"),
        ("long_row = 1", "long_row", "from 16"),
        ("long_gram_row = 4097", "long_gram_row", "to 4096"),
        ("binning.leftover_workgroups = 0", "binning.leftover_workgroups", "from 1"),
        ("teams = { items = 8, count_slots = 16 }", "teams.count_slots", "from 32"),
        ("teams = { entries = 32, least_width = 2, run = 3 }", "teams.run", "to 2"),
        ("lane_merge.empty_rows = 33", "lane_merge.empty_rows", "to 32"),
        (
            &after("kernel = 'teams', lanes = 32, slots = 4, keys = 2, entries = 65"),
            "narrow_fills[0].entries",
            "to 64",
        ),
        (
            &after("kernel = 'ranked', lanes = 32, items = 2, columns = 64, sums = 15"),
            "narrow_fills[0].sums",
            "from 16",
        ),
        ("lane_merge = { lanes = 32, stage = 64 }", "lane_merge.stage", "to 32"),
        ("dots = { probe_lanes = 32, probe_slice = 33 }", "dots.probe_slice", "to 32"),
        ("dots.probe_spare_bits = 0", "dots.probe_spare_bits", "from 1"),
        ("dots.few_keys = 12", "dots.few_keys", "power of two"),
        ("spmm.lanes = 96", "spmm.lanes", "power of two"),
        ("spmm.spread = nan", "spmm.spread", "from 0"),
        (&format!("counts = [{{{}}}]", table(2, 64)), "counts", "from 2"),
        (&counts(3, 64), "counts[0].items", "power of two"),
        (&counts(2, 96), "counts[0].slots", "power of two"),
        (&fills(["window", "hash"], 72), "narrow_fills[1].slots", "multiple of 16"),
        (&fills(["window", "hash"], 32), "narrow_fills[2].slots", "from 64"),
        (&fills(["hash", "window"], 64), "narrow_fills", "end with a `hash`"),
        (&fills(["hash", "hash"], 64), "narrow_fills", "a `window`"),
        (&format!("bands = [{{{0}}}, {{{0}}}]", table(2, 48)), "bands[0].slots", "multiple of 32"),
    ] {
        let tuned = text.parse::<Tuning>().unwrap().applied_to(Tuned::for_device(&device)).unwrap();
        let found = refusal(tuned.validate(&device));
        assert!(found.0 == field && found.1.contains(rule), "{text}: {found:?}");
    }
}

#[test]
fn only_the_scalars_of_a_device_must_fit_its_memory() {
    let mut tuned = LOWERED_TUNING.clone();
    tuned.bands[1].slots = 1024;
    tuned.validate(&imagined(None, 16 << 10, false)).unwrap();
    let (field, rule) = refusal(tuned.validate(&imagined(None, 16 << 10, true)));
    assert!(field == "bands[1]" && rule.contains("c128"), "{field}: {rule}");
}
