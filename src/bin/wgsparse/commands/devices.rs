//! `wgsparse devices`.

use indicatif::HumanBytes;
use serde_json::{Value, json};
use wgsparse::{BackendKind, DeviceInfo};

use crate::cli::args::Devices;
use crate::cli::console;
use crate::cli::failure::Result;

pub fn run(args: &Devices) -> Result<()> {
    let mut devices = Vec::new();
    for backend in [BackendKind::Wgpu, BackendKind::Cuda] {
        match wgsparse::devices(backend).wait() {
            Ok(found) if found.is_empty() => console::notice(format_args!("no {backend} device")),
            Ok(found) => devices.extend(found.into_iter().enumerate()),
            Err(cause) => console::notice(format_args!("no {backend} device: {cause}")),
        }
    }
    if args.json {
        return console::print(json!({ "devices": Value::from_iter(devices.iter().map(object)) }));
    }
    let heading = ["backend", "device", "name", "driver", "kind", "f64", "subgroup", "binding"];
    let mut rows = vec![heading.map(String::from)];
    rows.extend(devices.iter().map(row));
    console::print(console::table(&rows, heading.len()))
}

fn object((number, device): &(usize, DeviceInfo)) -> Value {
    json!({
        "backend": device.backend().to_string(),
        "number": number,
        "name": device.name(),
        "driver": device.driver(),
        "software": device.is_software(),
        "f64": device.has_f64(),
        "subgroup_width": subgroup_json(device),
        "max_binding_bytes": device.max_binding_bytes(),
    })
}

fn row((number, device): &(usize, DeviceInfo)) -> [String; 8] {
    [
        device.backend().to_string(),
        number.to_string(),
        device.name().into(),
        device.driver().into(),
        if device.is_software() { "software" } else { "hardware" }.into(),
        if device.has_f64() { "yes" } else { "no" }.into(),
        subgroups(device),
        HumanBytes(device.max_binding_bytes()).to_string(),
    ]
}

pub fn subgroups(device: &DeviceInfo) -> String {
    match device.subgroup_width().map(|widths| widths.into_inner()) {
        None => "none".into(),
        Some((least, most)) if least == most => least.to_string(),
        Some((least, most)) => format!("{least} to {most}"),
    }
}

pub fn subgroup_json(device: &DeviceInfo) -> Value {
    json!(device.subgroup_width().map(|widths| [*widths.start(), *widths.end()]))
}
