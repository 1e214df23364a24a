//! `fieldtrial devices`.

use serde_json::json;

use super::session::{Ended, Session, columns, row};
use crate::engine::{DeviceInfo, Engine};
use crate::error::Result;
use crate::gpu::adapters::{Adapters, Kind};

pub(super) fn run(session: &Session) -> Result<Ended> {
    let adapters = Adapters::find();
    let found = || {
        adapters.list.iter().enumerate().map(|(number, adapter)| {
            let info = adapter.get_info();
            let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
            (number, DeviceInfo { name: info.name, kind: Kind::of(adapter) }, info.backend.to_str(), driver)
        })
    };
    let auto = adapters.hardware().and_then(|number| found().nth(number)).map_or(Engine::twin().info(), |best| best.1);
    let json = || {
        let listed = found().map(|(number, DeviceInfo { name, kind }, backend, driver)| {
            json!({ "number": number, "name": name, "kind": kind, "backend": backend, "driver": driver })
        });
        json!({ "version": env!("CARGO_PKG_VERSION"), "adapters": listed.collect::<Vec<_>>(), "auto": auto })
    };
    let table = || {
        let listed =
            found().map(|(number, info, backend, driver)| row![number, info.name, info.kind.name(), backend, driver]);
        let twin = row!["cpu", "Rust twin", "cpu", "-", format!("{} threads", rayon::current_num_threads())];
        let rows = [row!["--device", "name", "kind", "backend", "driver"]].into_iter().chain(listed).chain([twin]);
        format!("{}\n\nauto takes {auto}", columns(rows))
    };
    session.print(json, table).map(|()| Ended::Whole)
}
