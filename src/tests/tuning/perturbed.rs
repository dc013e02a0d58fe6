//! Seeded changes to a table. Each is refused, or else its kernels compile, fit and are right.

use std::collections::HashSet;

use rayon::prelude::*;
use toml::Value;
use wgpu::naga::valid::Capabilities;

use crate::backend::BackendKind;
use crate::runtime::tuning::Tuned;
use crate::tests::catalogue::{self, noise};
use crate::tests::contexts::{self, LOWERED, LOWERED_TUNING};
use crate::tests::shaders::{assert_valid, imagined, tuned_variants};
use crate::tests::{check, dot, gram, masks, primitives, products, pruning, spmm};
use crate::{Context, DeviceInfo, Error, Format, Method, ScalarKind, Semiring};

/// Every whole number of a table, in its sections and lists too.
fn numbers(value: &mut Value) -> Vec<&mut i64> {
    match value {
        Value::Integer(number) => vec![number],
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Table(fields) => fields.iter_mut().flat_map(|(_, field)| numbers(field)).collect(),
        _ => Vec::new(),
    }
}

fn count_numbers(tuned: &Tuned) -> usize {
    numbers(&mut Value::try_from(tuned).unwrap()).len()
}

/// The table with one number changed, if the device accepts that.
fn changed(
    tuned: &Tuned,
    device: &DeviceInfo,
    index: usize,
    change: impl Fn(i64) -> i64,
) -> Option<Tuned> {
    let mut table = Value::try_from(tuned).unwrap();
    let number = numbers(&mut table).swap_remove(index);
    *number = change(*number);
    let tuned: Tuned = table.try_into().ok()?;
    match tuned.validate(device) {
        Ok(()) => Some(tuned),
        Err(Error::Tuning { .. }) => None,
        Err(other) => panic!("{other}"),
    }
}

/// Tries small changes one after another, and takes those that are accepted.
fn wandered(start: &Tuned, device: &DeviceInfo, seed: u64, steps: u64) -> Tuned {
    let count = count_numbers(start) as u64;
    (0..steps).fold(start.clone(), |tuned, step| {
        let draw = noise(seed << 32 | step);
        let change =
            |old: i64| [old / 2, old - 1, old + 1, old * 3 / 2, old * 2][draw as usize % 5];
        changed(&tuned, device, ((draw >> 32) % count) as usize, change).unwrap_or(tuned)
    })
}

#[test]
fn a_changed_table_is_refused_or_its_kernels_are_valid_within_the_device() {
    let device = imagined(None, 16 << 10, true);
    let stock = Tuned::for_device(&device);
    let mut tables: Vec<Tuned> = (0..4).map(|seed| wandered(&stock, &device, seed, 400)).collect();
    for index in 0..count_numbers(&stock) {
        let extremes = [0, 1, 2, 3, u32::MAX.into(), i64::MAX];
        tables.extend(extremes.iter().filter_map(|&new| changed(&stock, &device, index, |_| new)));
        // The greatest value that is accepted tests the sums of workgroup memory at their limit.
        let grown = [256, 128, 64, 32, 16, 12, 8, 6, 5];
        let grow = |&quarters: &i64| changed(&stock, &device, index, |old| old * quarters / 4);
        tables.extend(grown.iter().find_map(grow));
    }
    let mut sizes = HashSet::new();
    let kinds: Vec<_> =
        ScalarKind::ALL.iter().copied().filter(|kind| sizes.insert(kind.bytes())).collect();
    let of = |tuned| tuned_variants(&device, tuned, &kinds, false);
    let known: HashSet<_> = of(&stock).into_iter().collect();
    let new: HashSet<_> = tables.iter().flat_map(of).filter(|new| !known.contains(new)).collect();
    assert!(new.len() > 100 || std::env::var_os("WGSPARSE_KERNELS").is_some(), "{}", new.len());
    let wide = Capabilities::FLOAT64 | Capabilities::SHADER_INT64;
    new.par_iter().for_each(|variant| assert_valid(&device, variant, wide));
}

/// A context with bounds checks, whose table has wandered from the lowered one.
fn context(seed: u64, steps: u64) -> Context {
    let backend = contexts::open(BackendKind::Wgpu, seed % 2 == 1);
    let device = backend.info().clone();
    let tuned = wandered(&LOWERED_TUNING, &device, seed, steps);
    println!("seed {seed}: {tuned:?}");
    assert_ne!(format!("{tuned:?}"), format!("{:?}", LOWERED.tuned()));
    pollster::block_on(Context::tested(backend, tuned, device)).unwrap()
}

#[test]
#[ignore = "takes half a minute on a software device"]
fn changed_tables_give_right_products() {
    for seed in 0..2 {
        let (gpu, cases) = (context(seed, 300), catalogue::core());
        products::assert_cases::<f32>(&gpu, &cases, &Semiring::PLUS_TIMES, Method::Auto);
    }
}

#[test]
#[ignore = "takes minutes"]
fn changed_tables_give_right_results_of_every_kind() {
    for seed in 2..8 {
        let gpu = context(seed, 600);
        for method in check::METHODS {
            products::assert_cases::<f32>(&gpu, &catalogue::core(), &Semiring::PLUS_TIMES, method);
        }
        primitives::sorts_are_stable(&gpu);
        dot::row_dots_match_the_reference(&gpu);
        spmm::steps_scale_and_accumulate(&gpu);
        let operands = masks::varied(1);
        for right in [Format::Sparse, Format::Bitmap] {
            for method in [Method::Auto, Method::BucketedDot] {
                let (formats, how) =
                    ([Format::Sparse, right, Format::Sparse], (masks::SENSES[0], method));
                masks::assert_masked::<f32>(
                    &gpu,
                    operands.each_ref(),
                    formats,
                    how,
                    &Semiring::PLUS_TIMES,
                );
            }
        }
        pruning::pruning_takes_any_scalar_and_semiring(&gpu);
        gram::every_gram_method_matches_the_reference(&gpu);
    }
}
