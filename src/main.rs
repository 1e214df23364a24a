//! The `fieldtrial` program.

fn main() -> std::process::ExitCode {
    // Mesa looks for a Wayland display even to compute, and prints an "error" on servers that lack
    // this variable.
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", std::env::temp_dir()) };
    }
    fieldtrial::cli::main()
}
