//! `fieldtrial devices`.

use serde_json::{Value, json};

use super::session::{Ended, Session, columns, row};
use crate::engine::{DeviceInfo, Engine};
use crate::error::Result;
use crate::gpu::adapters::Adapters;
use crate::gpu::choice::{Choice, Listed};

fn driver(adapter: &wgpu::AdapterInfo) -> String {
    format!("{} {}", adapter.driver, adapter.driver_info)
        .trim()
        .to_owned()
}

pub(super) fn describe(number: usize, Listed { info, rank }: &Listed) -> Value {
    let DeviceInfo { name, kind } = DeviceInfo::of(info);
    json!({
        "number": number,
        "name": name,
        "kind": kind,
        "backend": info.backend.to_str(),
        "driver": driver(info),
        "pci_address": Some(&info.device_pci_bus_id).filter(|address| !address.is_empty()),
        "hidden": rank.is_none(),
    })
}

pub(super) fn run(session: &Session) -> Result<Ended> {
    let adapters = Adapters::find();
    let auto = Engine::among(&adapters, &Choice::Auto, 0)?.info();
    let numbered = || adapters.listed.iter().enumerate();
    let json = || {
        let listed: Vec<Value> = numbered()
            .map(|(number, adapter)| describe(number, adapter))
            .collect();
        json!({ "version": env!("CARGO_PKG_VERSION"), "adapters": listed, "auto": auto })
    };
    let table = || {
        let listed = numbered().map(|(number, Listed { info, rank })| {
            let DeviceInfo { name, kind } = DeviceInfo::of(info);
            let remark = if rank.is_none() {
                "hidden by CUDA_VISIBLE_DEVICES"
            } else {
                ""
            };
            row![
                number,
                name,
                kind.name(),
                info.backend.to_str(),
                driver(info),
                remark
            ]
        });
        let twin = row![
            "cpu",
            "Rust twin",
            "cpu",
            "-",
            format!("{} threads", rayon::current_num_threads())
        ];
        let rows = [row!["--device", "name", "kind", "backend", "driver"]]
            .into_iter()
            .chain(listed)
            .chain([twin]);
        format!("{}\n\nauto takes {auto}", columns(rows))
    };
    session.print(json, table).map(|()| Ended::Whole)
}
