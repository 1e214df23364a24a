//! What the operating system tells of this machine.

use std::path::PathBuf;

use sysinfo::{
    CpuRefreshKind, MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind,
    System,
};

fn folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "fieldtrial")
}

/// For what the user would miss.
pub(crate) fn data_folder() -> Option<PathBuf> {
    folders().map(|folders| folders.data_dir().into())
}

/// For what can be worked out again.
pub(crate) fn cache_folder() -> Option<PathBuf> {
    folders().map(|folders| folders.cache_dir().into())
}

/// With its version. On macOS that is also the version of the GPU's driver.
pub(crate) fn operating_system() -> Option<String> {
    System::long_os_version()
}

/// All the memory that this process could have: the machine's, or the limit of its container or its
/// Slurm job.
pub(crate) fn memory_bytes() -> Option<u64> {
    let mut system = System::new();
    let ours = sysinfo::get_current_pid().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[ours]),
        false,
        ProcessRefreshKind::nothing(),
    );
    let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0)?;
    let limits = system.process(ours).and_then(Process::cgroup_limits);
    Some(limits.map_or(machine, |limits| limits.total_memory.min(machine)))
}

pub(crate) fn processor() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    system.cpus().first().map(|cpu| cpu.brand().trim().into())
}
