//! Sizes and thresholds, as tables. `spacious` was measured on an H200 under CUDA, and `roomy` on the
//! same card under Vulkan; `compact` is `roomy` cut down to WebGPU's 16 KiB of workgroup memory.
//!
//! On the queue that wgpu uses, NVIDIA's driver gives a multiprocessor 48 KiB of workgroup memory in
//! all, and a kernel's time falls almost in step with the workgroups that fit in it. So in `roomy` no
//! kernel for scalars of four bytes takes more than a third of that.

mod shapes;

pub(crate) use shapes::*;

use crate::ScalarKind;
use crate::backend::DeviceInfo;

#[derive(Clone, Debug)]
pub(crate) struct Tuning {
    /// How many sizes of buffer the pool has between one power of two and the next.
    pub buffer_sizes: u64,
    /// The products that one submit may hold: meant to be a second's work for a slow GPU of its kind.
    pub submit_products: u64,
    /// A scan uses no more workgroups.
    pub scan_workgroups: u32,
    /// Longer rows of A are factored: a workgroup would take them one barrier an entry.
    pub long_row: u32,
    /// A row is cut into pieces of about this many products.
    pub piece_products: u32,
    /// The entries of scratch lists that the row merge works through at once.
    pub merge_scratch: u64,
    pub classic_gram: ClassicGram,
    pub dot_tile: DotTile,
    pub lane_merge: LaneMerge,
    pub words: Words,
    /// The counting kernels, smallest first. The first is shared by small tasks.
    pub counts: Vec<Table>,
    /// Fewer tasks than this are not worth a launch where a larger counting kernel runs anyway.
    pub few_tasks: u32,
    /// The filling kernels for scalars of four bytes, in order of preference. The last window and the
    /// last hash also take what is too large for all.
    pub narrow_fills: Vec<Fill>,
    /// The filling kernels for scalars of eight bytes. Those of sixteen get them halved.
    pub wide_fills: Vec<Fill>,
    pub spmm: Spmm,
    pub dots: Dots,
    /// The kernels that sum a band, whose columns are the slots: for scalars of four bytes, and of eight.
    pub bands: [Table; 2],
    pub pruning: Pruning,
    /// A Gram matrix densifies Y if at least one cell in so many is an entry.
    pub densified_sparsity: u64,
    /// The packs of that copy that a lane loads for each entry of X.
    pub densified_packs: u32,
    /// A Gram cell of `f32` between two longer rows that are alike is summed again in blocks, for its accuracy.
    pub long_gram_row: u32,
}

fn fills(window_columns: u32, expanded_items: u32) -> Vec<Fill> {
    vec![
        expand(32, 8),
        Fill::Words { sums: 128 },
        Fill::Words { sums: 384 },
        hash(32, 4, 256),
        window(256, 4, window_columns),
        expand(256, expanded_items),
        hash(128, 4, 1024),
    ]
}

impl Tuning {
    pub(crate) fn for_device(info: &DeviceInfo) -> Self {
        let table = match (info.workgroup_bytes >> 10, info.multiprocessor_bytes >> 10) {
            (48.., 128..) => Self::spacious(),
            (48.., _) => Self::roomy(),
            _ => Self::compact(),
        };
        let speed = if info.is_discrete { 4 } else { 1 };
        Self { submit_products: speed * table.submit_products, ..table }
    }

    fn spacious() -> Self {
        let roomy = Self::roomy();
        Self {
            words: Words { table: table(32, 4, 256), most: 160, ..roomy.words },
            counts: vec![table(32, 4, 512), table(128, 4, 2048)],
            narrow_fills: fills(4096, 10),
            wide_fills: fills(4096, 10),
            ..roomy
        }
    }

    pub(crate) fn roomy() -> Self {
        Self {
            buffer_sizes: 8,
            submit_products: 1 << 28,
            scan_workgroups: 1024,
            long_row: 16_384,
            piece_products: 8192,
            merge_scratch: 1 << 26,
            few_tasks: 3000,
            dot_tile: DotTile { lanes: 256, steps: 9 },
            classic_gram: ClassicGram {
                lane_entries: 7,
                cache_bytes: 6 << 10,
                vector_bytes: 16 << 20,
            },
            lane_merge: LaneMerge {
                lanes: 64,
                ways: 8,
                products: 48,
                stage: 8,
                least_rows: 32_768,
            },
            words: Words {
                table: table(32, 4, 128),
                most: 80,
                products: 8192,
                b_length: 12,
                least_rows: 8192,
            },
            counts: vec![table(32, 4, 256), table(128, 4, 1024), table(256, 4, 2048)],
            narrow_fills: fills(2048, 12),
            wide_fills: fills(2048, 6),
            dots: Dots {
                lanes: 256,
                wave_entries: 1 << 23,
                tiny_length: 128,
                short_length: 128,
                few_keys: 16,
                probe_lanes: 256,
                probe_slice: 128,
                probe_bytes: 8192,
                sketch_words: 1024,
                probe_width: 16,
                probe_items: 8,
                probe_run: 16,
                probe_skew: 8,
                sampled_packs: 2,
            },
            bands: [table(128, 4, 1024), table(64, 4, 512)],
            pruning: Pruning { scratch_bytes: 128 << 20, sparsity: 8, least_rows: 256 },
            densified_sparsity: 25,
            densified_packs: 2,
            long_gram_row: 1 << 12,
            spmm: Spmm {
                lanes: 256,
                items: 4,
                pack_items: 4,
                spread: 4.0,
                lane_entries: 7,
                abreast_entries: 128,
                shortest_class: 4,
                piece_length: 1024,
            },
        }
    }

    fn compact() -> Self {
        let roomy = Self::roomy();
        let dots = Dots { sketch_words: 512, probe_slice: 64, ..roomy.dots };
        Self { narrow_fills: fills(2048, 11), wide_fills: fills(1024, 3), dots, ..roomy }
    }

    pub(crate) fn band(&self, kind: ScalarKind) -> Table {
        self.bands[usize::from(kind.bytes() > 4)]
    }

    pub(crate) fn fills(&self, kind: ScalarKind) -> Vec<Fill> {
        match kind.bytes() {
            ..=4 => self.narrow_fills.clone(),
            5..=8 => self.wide_fills.clone(),
            _ => self.wide_fills.iter().map(|fill| fill.halved()).collect(),
        }
    }
}
