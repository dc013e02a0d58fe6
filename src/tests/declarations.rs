//! How kernels and their sources are declared, and the mistakes that are refused.

use super::contexts::LOWERED;
use crate::backend::{Binding, Item, Kernel, Source, Variant, shader_source};
use crate::runtime::{Arguments, Device, Job};
use crate::{Error, ScalarKind};

const fn kernel(name: &'static str, sources: &'static [Source]) -> Kernel {
    Kernel { name, parameters: &[], bindings: &[], constants: &[], sources }
}

const RUN: Source = Source::new("run", "fn run(workgroup: u32) {}\n", "");

fn on_device(kernel: &'static Kernel) -> Variant {
    Device::specialise(LOWERED.device_info(), &Variant::new(kernel, 32))
}

#[test]
fn a_kernel_gets_what_its_sources_need_once_and_in_order() {
    const BASE: Source = Source::new("base", "", "")
        .parameters(&[&["length"]])
        .bindings(&[&[Binding::read("keys", Item::Word), Binding::read("values", Item::Value)]])
        .constants(&[&[("SIZE", 7)]]);
    const LEFT: Source = Source::new("left", "", "").needs(&[BASE]).parameters(&[&["length", "a"]]);
    const RIGHT: Source = Source::new("right", "", "").needs(&[BASE]);
    static DIAMOND: Kernel = kernel("diamond", &[LEFT, RIGHT, BASE]);

    let variant = Variant::new(&DIAMOND, 32);
    let stems: Vec<_> = variant.sources().map(|source| source.stem).collect();
    assert_eq!(stems, ["base", "left", "right"]);
    let own: Vec<_> = variant.parameters().skip(Variant::GRID_PARAMETERS.len()).collect();
    assert_eq!(own, ["length", "a"]);
    assert_eq!(variant.constants().filter(|&constant| constant == ("SIZE", 7)).count(), 1);
    let names = |variant: &Variant| variant.bindings().map(|bound| bound.name).collect::<Vec<_>>();
    assert_eq!(names(&variant), ["keys"]);
    assert_eq!(names(&variant.scalar(ScalarKind::F32)), ["keys", "values"]);
}

#[test]
fn an_unknown_name_in_wgsl_is_refused_unless_it_is_a_flag() {
    const TESTING: Source = Source::new("testing", "#if FAST\nconst speed = 1u;\n#endif\n", "");
    static UNDECLARED: Kernel = kernel("undeclared", &[TESTING, RUN]);
    static DECLARED: Kernel = kernel("declared", &[TESTING.flags(&["FAST"]), RUN]);

    let message = shader_source(&on_device(&UNDECLARED), true).unwrap_err().to_string();
    assert!(message.contains("`FAST`") && message.contains("testing.wgsl"), "{message}");
    let has_speed = |variant| shader_source(&variant, true).unwrap().contains("speed");
    assert!(!has_speed(on_device(&DECLARED)));
    assert!(has_speed(on_device(&DECLARED).constant("FAST", 1)));
}

#[cfg(feature = "cuda")]
#[test]
fn an_unknown_name_in_hand_written_cuda_is_refused() {
    static UNDECLARED: Kernel = kernel("cuda", &[Source { cuda: "#if FAST\n#endif\n", ..RUN }]);
    let error = crate::backend::cuda::kernel_source(&on_device(&UNDECLARED)).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("`FAST`") && message.contains("run.cu"), "{message}");
}

#[test]
fn a_second_kernel_of_one_name_is_refused() {
    static FIRST: Kernel = kernel("twin", &[RUN]);
    static SECOND: Kernel = kernel("twin", &[RUN.parameters(&[&["length"]])]);
    let (mut job, arguments) = (Job::new(LOWERED.device()), Arguments::default().word("length", 1));
    for lanes in [32, 64] {
        job.launch(&Variant::new(&FIRST, lanes), 1, &arguments).unwrap();
    }
    pollster::block_on(job.finish()).unwrap();
    job.launch(&Variant::new(&SECOND, 32), 1, &arguments).unwrap();
    let error = pollster::block_on(job.finish()).unwrap_err();
    assert!(matches!(&error, Error::Device(cause) if cause.contains("`twin`")), "{error}");
}
