use std::fs;
use std::path::Path;

use clap::Parser;
use wgsparse::{Context, Dense, io, wgpu};

use super::{gram, multiply};
use crate::args::Command;
use crate::engine::Engine;
use crate::runner::Runner;

const BINDING: u64 = 16 << 10;

fn with_small_bindings() -> Context {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut descriptor = wgpu::DeviceDescriptor::default();
    descriptor.required_limits.max_storage_buffer_binding_size = BINDING;
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Context::from_wgpu(device, queue).wait().unwrap()
}

/// The file that a command writes.
fn written(line: &str, folder: &Path, engine: Engine) -> String {
    let line = format!("wgsparse {line} --backend host --type i32 -o ./c.mtx");
    let words = line.split(' ').map(|word| match word.strip_prefix("./") {
        Some(name) => folder.join(name),
        None => word.into(),
    });
    let open = |options, output| {
        let mut runner = Runner::open(options, output).unwrap();
        runner.engine = engine;
        runner
    };
    match &Command::parse_from(words) {
        Command::Multiply(args) => {
            multiply::run_by(open(&args.options, args.output.as_deref()), args)
        }
        Command::Gram(args) => gram::run_by(open(&args.options, args.output.as_deref()), args),
        _ => unreachable!(),
    }
    .unwrap();
    fs::read_to_string(folder.join("c.mtx")).unwrap()
}

#[test]
fn a_left_operand_over_a_binding_gives_the_hosts_dense_result() {
    let (gpu, folder) = (with_small_bindings(), tempfile::tempdir().unwrap());
    assert_eq!(gpu.device_info().max_binding_bytes(), BINDING);
    for (name, rows, cols) in [("small.mtx", 30, 9), ("tall.mtx", 450, 30)] {
        let cells = (0..rows * cols).map(|cell| cell as i32 % 23 - 11).collect();
        io::write_dense(folder.path().join(name), &Dense::new(rows, cols, cells).unwrap()).unwrap();
    }
    for line in [
        "multiply gen:docs:901:30:12 ./small.mtx",
        // One column of this result is over a binding too.
        "multiply gen:docs:9001:30:1 ./small.mtx",
        "multiply ./tall.mtx gen:docs:21:30:4 --transpose-b",
        "gram gen:docs:901:30:12 gen:docs:11:30:4@1",
        "gram gen:docs:901:30:12 gen:docs:11:30:4@1 --memory 40K",
    ] {
        let expected = written(line, folder.path(), Engine::Host);
        assert!(written(line, folder.path(), Engine::Device(gpu.clone())) == expected, "{line}");
    }
}
