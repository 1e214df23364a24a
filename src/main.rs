//! The `fieldtrial` program.

fn main() -> std::process::ExitCode {
    fieldtrial::cli::main()
}
