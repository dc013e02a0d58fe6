//! When and where kernels are compiled.

use std::collections::HashSet;
use std::thread::ThreadId;

use parking_lot::Mutex;

use crate::backend::Variant;
use crate::primitives::cast;
use crate::primitives::formula::mapping;
use crate::tests::catalogue::{self, random};
use crate::tests::check::quarters;
use crate::tests::checks::open_on;
use crate::tests::contexts::{STOCK_PORTABLE, host_device};
use crate::{
    Context, Csr, Error, Kernels, Monoid, Operator, ScalarKind, Semiring, Triplets, Tuning,
    reference,
};

#[test]
fn an_executor_never_compiles() {
    static THREADS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
    let (gpu, _) = open_on(STOCK_PORTABLE.device().backend().clone(), |variant| {
        THREADS.lock().push(std::thread::current().id());
        Ok(variant.clone())
    });
    let host = quarters::<f32>(&random(1, 30, 30, |row| row));
    let (product, solution) = pollster::block_on(async {
        let a = gpu.upload(&host)?;
        let (identity, b) = (gpu.identity::<f32>(2).await?, gpu.zeros(2, 1).await?);
        let mut x = gpu.evaluate("b + 1").with("b", &b).await?;
        gpu.run([&identity.cg(&b).max_iterations(1).step(&mut x).await?.0]).await?;
        Ok::<_, Error>((a.matmul(&a).await?.download().await?, x.download().await?))
    })
    .unwrap();
    assert_eq!(product, reference::matmul(&host, &host, &Semiring::PLUS_TIMES).unwrap());
    assert_eq!(solution.values(), [0.0; 2]);
    let threads = THREADS.lock();
    assert!(threads.len() > 10 && !threads.contains(&std::thread::current().id()));
}

#[test]
fn nothing_is_compiled_after_compiling_ahead() {
    let (gpu, backend) = open_on(STOCK_PORTABLE.device().backend().clone(), |it| Ok(it.clone()));
    let semiring = Semiring::MIN_PLUS;
    let plus = || Operator::Plus.into();
    let operations =
        [Kernels::Matmul(semiring.clone()), Kernels::Triplets(plus()), Kernels::Combine(plus())];
    gpu.compile(ScalarKind::F32, operations).wait().unwrap();
    backend.compiled.lock().clear();
    gpu.device().take_launched();

    let names = ["short rows", "mixed rows", "a row factored twice"];
    let mut launched = Vec::new();
    for case in catalogue::all(gpu.tuned(), 1).iter().filter(|it| names.contains(&&*it.name)) {
        let (a, b) = (quarters::<f32>(&case.a), quarters(&case.b));
        let (rows, columns, values): (Vec<_>, Vec<_>, Vec<_>) = a.triplets().collect();
        let lists = Triplets::on_host(&rows, &columns, &values);
        let built = gpu.matrix_from_triplets(a.rows(), a.cols(), lists, Operator::Plus);
        let none = gpu.upload(&Csr::from_triplets(a.rows(), a.cols(), []).unwrap()).unwrap();
        let left = built.wait().unwrap().add(&none).wait().unwrap();
        let c = left.matmul(&gpu.upload(&b).unwrap()).semiring(semiring.clone()).wait().unwrap();
        assert_eq!(c.download().wait().unwrap(), reference::matmul(&a, &b, &semiring).unwrap());
        launched.push(gpu.device().take_launched());
    }
    assert_eq!(launched.len(), names.len());
    assert!(launched[1..].iter().all(|later| !later.is_subset(&launched[0])));
    assert_eq!(*backend.compiled.lock(), Default::default());
}

#[test]
fn compiling_ahead_refuses_what_the_operation_would() {
    let unordered = || [Kernels::MatmulDense(Semiring::MIN_PLUS)];
    for context in [&Context::host(), &STOCK_PORTABLE] {
        let refused = context.compile(ScalarKind::C64, unordered()).wait().unwrap_err();
        assert_eq!(
            refused.to_string(),
            Semiring::MIN_PLUS.check(ScalarKind::C64).unwrap_err().to_string()
        );
    }
    let lacking = STOCK_PORTABLE.compile(ScalarKind::F64, unordered()).wait();
    assert!(matches!(lacking, Err(Error::Unsupported(_))));
    let integers = Context::host().compile(ScalarKind::I32, [Kernels::ConjugateGradients]).wait();
    assert!(integers.unwrap_err().to_string().contains("need floats"));
    assert!(Context::host().compile(ScalarKind::F64, unordered()).wait().is_ok());
}

/// A software driver puts nothing in a cache. But wgpu refuses one that is invalid, which shows its use.
#[test]
fn pipelines_go_through_the_apps_cache() {
    let (device, queue) = host_device(true);
    if device.adapter_info().backend != wgpu::Backend::Vulkan {
        return;
    }
    let open = |data| {
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: false };
        let _errors = device.push_error_scope(wgpu::ErrorFilter::Validation);
        // SAFETY: wgpu refuses these data by their length, before a driver sees them.
        let cache = unsafe { device.create_pipeline_cache(&descriptor) };
        Context::from_wgpu_cached(device.clone(), queue.clone(), Tuning::default(), Some(cache))
    };
    assert!(open(None).wait().is_ok());
    let error = open(Some(&[0])).wait().unwrap_err();
    assert!(error.to_string().contains("PipelineCache"), "{error}");
}

/// What a check has launched that [`Context::compile`] would not have compiled for its operation.
pub fn unforeseen(
    gpu: &Context,
    kind: ScalarKind,
    check: &str,
    launched: &HashSet<Variant>,
) -> Vec<String> {
    use Kernels::*;
    let plain = Semiring::PLUS_TIMES;
    let operation = match check {
        "to_format" | "transpose" | "conjugate_transpose" => Formats,
        "matmul" | "matmul of transposes" | "panels" | "matmul_from_host" => Matmul(plain),
        "every bin of matmul" => Matmul(plain),
        "matmul in min-plus" => Matmul(Semiring::MIN_PLUS),
        "bucketed dot by value" | "complement" => MaskedMatmul(plain),
        "top_k" | "threshold" => PrunedMatmul(plain),
        "matmul_dense" | "spmm of a transpose" => MatmulDense(plain),
        "top_k alone" => TopK,
        "dot" | "row_dots" => Dot(plain),
        "matrix_from_triplets" => Triplets(Operator::Plus.into()),
        "add" => Combine(Operator::Plus.into()),
        "subtract" => Subtract,
        "reduce" => Reduce(Monoid::Plus),
        "reduce_rows" | "reduce_columns" => Reduce(Monoid::Min),
        "triangles" => Triangles,
        "plan" | "transpose_plan" | "assembly_plan" => Plans(plain),
        "subtract_plan" | "take_rows_plan" => Plans(plain),
        "plan under a mask" => MaskedPlans(plain),
        _ if check.starts_with("cg") => ConjugateGradients,
        _ if check.starts_with("mask") => MaskedMatmul(plain),
        _ if check.starts_with("gram") => Gram(plain),
        _ => return Vec::new(),
    };
    let mut foreseen = operation.variants(gpu.tuned(), kind).unwrap();
    // These checks make an operand, or round their answer, by a call of their own.
    match operation {
        Plans(_) | MaskedPlans(_) => foreseen.push(mapping(kind, &"a - b".parse().unwrap())),
        ConjugateGradients => foreseen.push(cast::variant(kind, ScalarKind::I32)),
        _ => {}
    }
    let others = launched.iter().filter(|variant| !foreseen.contains(variant));
    others.map(|variant| format!("{} in {check}", variant.kernel.name)).collect()
}
