//! Ctrl-C, SIGTERM and SIGHUP: the first asks long work to stop and report, and a later one ends
//! the program.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

pub(super) static STOP: AtomicBool = AtomicBool::new(false);

/// From now on, a signal sets `STOP`. If the system refuses, it simply ends the program.
pub(super) fn listen() {
    static LISTENING: std::sync::Once = std::sync::Once::new();
    LISTENING.call_once(|| _ = install());
}

fn on_signal() {
    // `timeout` and job schedulers signal twice at once; only a later signal means "now".
    static FIRST: OnceLock<Instant> = OnceLock::new();
    STOP.store(true, Ordering::Relaxed);
    if FIRST.get_or_init(Instant::now).elapsed().as_secs() >= 1 {
        std::process::exit(130);
    }
}

/// A signal that whoever started us chose to ignore, as `nohup` does SIGHUP, stays ignored.
#[cfg(unix)]
fn install() -> std::io::Result<()> {
    let heeded = [libc::SIGINT, libc::SIGHUP, libc::SIGTERM]
        .into_iter()
        .filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new()
        .spawn(move || signals.forever().for_each(|_| on_signal()))
        .map(drop)
}

#[cfg(not(unix))]
fn install() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(on_signal)
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action given, the call only fills
    // it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
