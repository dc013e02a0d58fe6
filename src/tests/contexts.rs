//! The contexts that tests share, so that each kernel is compiled once.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::rig::{Subgroups, rig_of};
use crate::backend::{self, Backend, BackendKind, Settings};
use crate::runtime::Device;
use crate::runtime::tuning::{
    ClassicGram, DotTile, Dots, Fill, LaneMerge, Pruning, SmallProducts, Spmm, Spread, Teams,
    Tuned, expand, hash, ranked, table, team_table, window,
};
use crate::{Context, DeviceInfo, Result};

/// As users get it, with the shader checks off.
pub static STOCK: LazyLock<Context> = LazyLock::new(|| Context::open().wait().unwrap());
pub static STOCK_PORTABLE: LazyLock<Context> =
    LazyLock::new(|| Context::builder().portable(true).open().wait().unwrap());
pub static STOCK_CUDA: LazyLock<Context> = LazyLock::new(|| Context::cuda(0).wait().unwrap());

/// Its subgroups are emulated if `WGSPARSE_EMULATED_SUBGROUPS` is set, as in `32` or `32 in 4..64`.
pub static LOWERED: LazyLock<Context> = LazyLock::new(|| {
    let backend = open(BackendKind::Wgpu, false);
    let Ok(text) = std::env::var("WGSPARSE_EMULATED_SUBGROUPS") else {
        return lowered(backend).unwrap();
    };
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok());
    let (width, reported) = match numbers.collect::<Vec<u32>>()[..] {
        [width] => (width, width..=width),
        [width, least, greatest] => (width, least..=greatest),
        _ => panic!("bad WGSPARSE_EMULATED_SUBGROUPS"),
    };
    rig_of(&backend).lock().subgroups =
        Some(Box::new(move |_| Subgroups { width, present: width }));
    let wanted = if *reported.start() == 4 { width..=width } else { reported.clone() };
    let gpu = lowered_with_widths(backend, Some(reported)).unwrap();
    assert_eq!(gpu.device_info().subgroup_width(), Some(wanted));
    gpu
});
pub static LOWERED_PORTABLE: LazyLock<Context> =
    LazyLock::new(|| lowered(open(BackendKind::Wgpu, true)).unwrap());
pub static LOWERED_CUDA: LazyLock<Context> =
    LazyLock::new(|| lowered(open(BackendKind::Cuda, false)).unwrap());

pub static HOST: LazyLock<Context> = LazyLock::new(Context::host);

impl Context {
    /// What a test looks at inside a context that is not the host.
    pub(crate) fn device(&self) -> &Arc<Device> {
        self.engine.unwrap_device().0
    }

    /// Claims about kernels, bindings and scratch do not hold of the host.
    pub(crate) fn is_host(&self) -> bool {
        self.device_info().backend() == BackendKind::Host
    }

    /// The sizes around which a test builds its inputs. The host takes the lowered ones.
    pub(crate) fn tuned(&self) -> &Tuned {
        if self.is_host() { &LOWERED_TUNING } else { &self.device().tuning }
    }
}

pub const LOWERED_BINDING: u64 = 256 << 10;

/// A back end with the shader checks on, which proves that each pass ran.
pub fn open(kind: BackendKind, is_portable: bool) -> Arc<dyn Backend> {
    let settings = Settings { device: 0, is_portable, is_checked: true };
    pollster::block_on(backend::open(kind, &settings)).unwrap().into()
}

/// A host app's device, with WebGPU's defaults or else with what the library recommends.
pub fn host_device(is_tuned: bool) -> (wgpu::Device, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut descriptor = wgpu::DeviceDescriptor::default();
    if is_tuned {
        descriptor.required_features = Context::recommended_features(&adapter);
        descriptor.required_limits = Context::recommended_limits(&adapter);
    }
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

/// A context whose limits are so low that small inputs reach every kernel and every path.
pub fn lowered(backend: Arc<dyn Backend>) -> Result<Context> {
    let reported = backend.info().subgroup_width();
    lowered_with_widths(backend, reported)
}

pub fn lowered_with_widths(
    backend: Arc<dyn Backend>,
    subgroup_width: Option<RangeInclusive<u32>>,
) -> Result<Context> {
    let info =
        DeviceInfo { max_binding_bytes: LOWERED_BINDING, subgroup_width, ..backend.info().clone() };
    pollster::block_on(Context::tested(backend, LOWERED_TUNING.clone(), info))
}

pub static LOWERED_TUNING: LazyLock<Tuned> = LazyLock::new(|| {
    let fills = vec![
        Fill::Runs(team_table(64, 2, 2, 160)),
        Fill::Teams(team_table(32, 4, 2, 64)),
        expand(32, 2),
        expand(64, 3),
        window(64, 2, 96),
        ranked(64, 2, 2048, 48),
        hash(64, 2, 128),
    ];
    Tuned {
        // Buffers are no larger than asked for, so that a sanitizer sees an overrun.
        buffer_sizes: 1 << 40,
        submit_products: 20_000,
        scan_workgroups: 3,
        dense_workgroups: 3,
        long_row: 150,
        piece_products: 3000,
        merge_scratch: 4000,
        few_tasks: 3,
        dot_tile: DotTile { lanes: 32, steps: 3 },
        spread: Spread {
            length: 200,
            gather_length: 400,
            most_length: 2600,
            break_even: 32,
            skew: 4,
            row_products: 10_000,
            merge_entries: 20_000,
            repair_steps: 5000,
            tile_entries: 300,
        },
        classic_gram: ClassicGram {
            lane_entries: 2,
            cache_bytes: 256,
            vector_bytes: 40_000,
            ..Tuned::roomy().classic_gram
        },
        small_products: SmallProducts {
            least_rows: 70,
            most_rows: 80,
            least_products: 20,
            windows: 6,
            ..Tuned::roomy().small_products
        },
        lane_merge: LaneMerge {
            lanes: 32,
            ways: 4,
            products: 12,
            stage: 4,
            least_rows: 100,
            empty_rows: 4,
        },
        teams: Teams {
            items: 2,
            entries: 64,
            count_slots: 8,
            run_slots: 4,
            least_width: 2,
            least_workgroups: 2,
            least_rows: 5,
            steps: 16,
            lone_steps: 64,
            direct_products: 13,
            scattered_products: 6,
            run_products: 24,
            ..Tuned::roomy().teams
        },
        counts: vec![table(32, 2, 64), table(64, 2, 128)],
        narrow_fills: fills.clone(),
        wide_fills: fills,
        dots: Dots {
            lanes: 64,
            wave_entries: 3000,
            tiny_length: 24,
            short_length: 9,
            few_keys: 4,
            probe_lanes: 64,
            probe_slice: 20,
            probe_bytes: 1024,
            sketch_words: 8,
            probe_width: 4,
            probe_items: 2,
            probe_run: 30,
            ..Tuned::roomy().dots
        },
        bands: [table(32, 2, 96); 2],
        pruning: Pruning {
            scratch_bytes: 60_000,
            run_bytes: 30_000,
            sparsity: 4,
            least_rows: 20,
            ..Tuned::roomy().pruning
        },
        densified_sparsity: 4,
        densified_packs: 1,
        long_gram_row: 2000,
        spmm: Spmm {
            lanes: 64,
            items: 2,
            pack_items: 2,
            shortest_class: 1,
            piece_length: 50,
            ..Tuned::roomy().spmm
        },
        ..Tuned::roomy()
    }
});

#[test]
fn the_tuned_path_keeps_its_subgroups() {
    let reported =
        pollster::block_on(crate::devices(BackendKind::Wgpu)).unwrap()[0].subgroup_width();
    let used = LOWERED.device_info().subgroup_width();
    assert_eq!(used.is_some(), reported.is_some(), "the self-test stepped down");
    if let Ok(width) = std::env::var("WGSPARSE_SUBGROUP_WIDTH") {
        assert!(used.is_some_and(|used| used.contains(&width.parse().unwrap())));
    }
}

#[test]
fn the_portable_profile_has_only_default_limits() {
    let device = STOCK_PORTABLE.device_info();
    assert_eq!((device.subgroup_width(), device.has_f64()), (None, false));
    assert_eq!((device.max_binding_bytes(), device.workgroup_bytes), (128 << 20, 16 << 10));
}
