//! The kernels that Direct3D's devices get: as HLSL for its compilers, and run in their forms for FXC.

use std::path::{Path, PathBuf};

use naga::back::hlsl::{self, ShaderModel};
use naga::valid::Capabilities;
use rayon::prelude::*;

use super::catalogue::{self, Case};
use super::shaders::{imagined, validated, variants};
use super::{contexts, products};
use crate::backend::{Access, BackendKind, Variant};
use crate::runtime::tuning::Tuned;
use crate::{Context, DeviceInfo, Method, ScalarKind, Semiring, io};

/// A kind of device, with the compiler that serves it.
struct Profile {
    name: &'static str,
    device: DeviceInfo,
    model: ShaderModel,
    capabilities: Capabilities,
    /// The scalars that get every kernel. Those without a scalar are always compiled.
    whole: &'static [ScalarKind],
    /// Whether the device's other scalars get a sample, and all scalars each semiring.
    is_sampled: bool,
}

/// These kernels hold what differs most between scalars: semirings and expressions, conversions,
/// packs, shuffles, and sums that are kept as bits.
const SAMPLE: [&str; 6] =
    ["transpose_gather", "expressions", "cast", "spmm_rows", "reduce", "fill_window"];

/// wgpu gives Direct3D no `f64`, and gives subgroups and `i64` only with DXC.
fn profiles() -> [Profile; 4] {
    let with_waves = |name, widths, model, whole, is_sampled| Profile {
        name,
        device: DeviceInfo { has_i64: true, ..imagined(Some(widths), 32 << 10, false) },
        model,
        capabilities: Capabilities::IMMEDIATES
            | Capabilities::SUBGROUP
            | Capabilities::SHADER_INT64,
        whole,
        is_sampled,
    };
    [
        Profile {
            name: "fxc",
            device: DeviceInfo { uses_fxc: true, ..imagined(None, 32 << 10, false) },
            model: ShaderModel::V5_1,
            capabilities: Capabilities::IMMEDIATES,
            whole: &[ScalarKind::F32],
            is_sampled: true,
        },
        with_waves("waves-32", 32..=32, ShaderModel::V6_8, &[ScalarKind::F32], true),
        with_waves("waves-8-to-32", 8..=32, ShaderModel::V6_0, &[ScalarKind::I64], false),
        Profile {
            name: "portable",
            device: imagined(None, 16 << 10, false),
            model: ShaderModel::V6_0,
            capabilities: Capabilities::empty(),
            whole: &[ScalarKind::C64],
            is_sampled: false,
        },
    ]
}

impl Profile {
    /// With `all_scalars`, a sample becomes every kernel.
    fn variants(&self, all_scalars: bool) -> Vec<Variant> {
        let mut all = variants(&self.device, ScalarKind::ALL, self.is_sampled);
        all.retain(|variant| {
            let is_in_sample = all_scalars || SAMPLE.contains(&variant.kernel.name);
            variant.scalar_kind().is_none_or(|kind| self.whole.contains(&kind))
                || (self.is_sampled && is_in_sample)
        });
        if self.device.uses_fxc {
            // The second kernel of expressions for each scalar holds one of the greatest length
            // allowed, which is no kernel of the library's and takes FXC over ten seconds.
            let is_test = |variant: &Variant| variant.kernel.name == "expressions";
            all.dedup_by(|second, first| is_test(first) && is_test(second));
        }
        all
    }

    /// The options of wgpu's DX12 back end for an unchecked module.
    fn options(&self, variant: &Variant) -> hlsl::Options {
        let has_immediates = self.capabilities.contains(Capabilities::IMMEDIATES);
        // Buffers that are read, buffers that are written and the parameters are numbered apart.
        let mut counts = [0, 0];
        let buffers = variant.bindings().map(|buffer| {
            let count = &mut counts[usize::from(buffer.access == Access::Write)];
            *count += 1;
            *count - 1
        });
        let registers = buffers.chain((!has_immediates).then_some(0));
        let targets = registers.zip(0..).map(|(register, binding)| {
            let target = hlsl::BindTarget { register, ..Default::default() };
            (naga::ResourceBinding { group: 0, binding }, target)
        });
        hlsl::Options {
            shader_model: self.model,
            binding_map: targets.collect(),
            fake_missing_bindings: false,
            immediates_target: has_immediates.then(hlsl::BindTarget::default),
            zero_initialize_workgroup_memory: false,
            restrict_indexing: false,
            force_loop_bounding: false,
            ..Default::default()
        }
    }

    fn hlsl(&self, variant: &Variant) -> String {
        let (name, (module, info)) = (variant.kernel.name, validated(variant, self.capabilities));
        let mut text = String::new();
        let written = hlsl::Writer::new(&mut text, &self.options(variant), &Default::default())
            .write(&module, &info, None)
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        // An entry point that naga cannot write is left out, and reported only here.
        let entry_points = written.entry_point_names;
        assert!(
            matches!(&entry_points[..], [Ok(entry)] if entry == "main"),
            "{name}: {entry_points:?}"
        );
        text
    }

    /// Writes each variant into a folder that is named after the compiler's target.
    fn export(&self, root: &Path, all_scalars: bool) {
        let folder = root.join(format!("cs_{}", self.model.to_str()));
        std::fs::create_dir_all(&folder).unwrap();
        self.variants(all_scalars).par_iter().enumerate().for_each(|(index, variant)| {
            let scalar = variant.scalar_kind().map_or(String::new(), |kind| format!("-{kind}"));
            let (profile, kernel, lanes) = (self.name, variant.kernel.name, variant.lanes);
            let name = format!("{profile}-{index:03}-{kernel}-{lanes}{scalar}.hlsl");
            std::fs::write(folder.join(name), self.hlsl(variant)).unwrap();
        });
    }
}

#[test]
#[ignore = "needs WGSPARSE_SHADER_DIR"]
fn export_hlsl() {
    let root = PathBuf::from(std::env::var_os("WGSPARSE_SHADER_DIR").expect("WGSPARSE_SHADER_DIR"));
    let all_scalars = std::env::var_os("WGSPARSE_ALL_SCALARS").is_some_and(|set| !set.is_empty());
    profiles().iter().for_each(|profile| profile.export(&root, all_scalars));
}

#[test]
fn the_table_and_the_forms_for_fxc_give_right_products() {
    let backend = contexts::open(BackendKind::Wgpu, true);
    let device = DeviceInfo { uses_fxc: true, ..backend.info().clone() };
    let gpu = pollster::block_on(Context::tested(backend, Tuned::for_device(&device), device));
    // Lanes merge the rows of a stencil's square, and write most of them in two stages.
    let stencil = io::generate::<f64>("gen:grid5:12").unwrap();
    let mut cases = catalogue::core();
    cases.push(Case { name: "a stencil".into(), a: stencil.clone(), b: stencil });
    let ran =
        products::assert_cases::<f32>(&gpu.unwrap(), &cases, &Semiring::PLUS_TIMES, Method::Auto);
    assert!(ran.contains("fill_all_by_lane/64"), "{ran:?}");
}
