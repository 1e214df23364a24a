//! The program, run as its users run it.

mod arrays;
#[cfg(target_os = "linux")]
mod checkpoints;
mod damage;
mod devices;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
mod lander;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod manual;
mod model;
#[cfg(target_os = "linux")]
mod outputs;
mod provenance;
mod race;
mod report;
mod sheet;
#[cfg(target_os = "linux")]
mod trust;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;

use std::process::{Command, Output};

use serde_json::Value;

/// An empty folder to work in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Keeps autosaves and passes out of the user's folders. Mesa's compiled shaders are shared,
    /// since they are slow to make.
    fn own_folders(&self) -> [(&str, std::path::PathBuf); 3] {
        let shaders = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).into();
        [
            ("XDG_DATA_HOME", self.0.path().into()),
            ("XDG_CACHE_HOME", self.0.path().join("cache")),
            ("MESA_SHADER_CACHE_DIR", shaders),
        ]
    }

    /// With a copy of each file that was stored by the release of format 1.
    fn with_format_1() -> Self {
        let folder = Self::new();
        for entry in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1")).unwrap()
        {
            let entry = entry.unwrap();
            std::fs::write(
                folder.0.path().join(entry.file_name()),
                std::fs::read(entry.path()).unwrap(),
            )
            .unwrap();
        }
        folder
    }

    /// `line` is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fieldtrial"));
        command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .envs(self.own_folders());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        parsed(&self.run(&format!("{line} --json")), 0)
    }

    #[track_caller]
    fn refuses(&self, line: &str, naming: &str) {
        let output = self.run(line);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2)
                && output.stdout.is_empty()
                && complaint.contains(naming),
            "{line}: {complaint}"
        );
    }

    /// Runs a shell's line, in which `fieldtrial` is ours.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Output {
        let ours = std::path::Path::new(env!("CARGO_BIN_EXE_fieldtrial"))
            .parent()
            .unwrap()
            .display();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(&self.0)
            .envs(self.own_folders());
        shell
            .env("PATH", format!("{ours}:{}", env!("PATH")))
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .output()
            .unwrap()
    }

    fn write(&self, name: &str, text: impl ToString) {
        std::fs::write(self.0.path().join(name), text.to_string()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Width, height and RGB pixels.
    fn png(&self, name: &str) -> (u32, u32, Vec<u8>) {
        let mut reader = png::Decoder::new(std::io::Cursor::new(
            std::fs::read(self.0.path().join(name)).unwrap(),
        ))
        .read_info()
        .unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        (frame.width, frame.height, pixels)
    }

    /// Runs a job in shards, and gives the names of their files.
    fn shards(&self, line: &str, count: u32) -> String {
        let shard = |k| {
            self.write(
                &format!("{k}.json"),
                self.json(&format!("{line} --shard {k}/{count}")),
            );
            format!("{k}.json ")
        };
        (1..=count).rev().map(shard).collect()
    }

    /// Starts a command that runs for a long time, and waits until it is listening for signals.
    /// Tests that run in the background have SIGINT ignored, so `env` first restores every signal,
    /// and then takes `options` of its own.
    #[cfg(target_os = "linux")]
    fn start(&self, options: &[&str], line: &str) -> std::process::Child {
        let mut env = Command::new("env");
        env.arg("--default-signal")
            .args(options)
            .arg(env!("CARGO_BIN_EXE_fieldtrial"))
            .args(line.split_whitespace());
        env.arg("--json")
            .current_dir(&self.0)
            .envs(self.own_folders());
        let child = env.stdout(std::process::Stdio::piped()).spawn().unwrap();
        let catches_sigterm = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            assert!(!status.contains("zombie"), "{line} ended by itself");
            let mask = status
                .lines()
                .find_map(|line| line.strip_prefix("SigCgt:"))
                .unwrap();
            u64::from_str_radix(mask.trim(), 16).unwrap() >> 14 & 1 == 1
        };
        while !catches_sigterm() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        std::thread::sleep(std::time::Duration::from_millis(150));
        child
    }

    /// Signals a command that would otherwise run for a long time.
    #[cfg(target_os = "linux")]
    fn interrupt(&self, line: &str, signal: &str) -> Value {
        let child = self.start(&[], line);
        send(signal, &child);
        let result = parsed(&child.wait_with_output().unwrap(), 130);
        assert_eq!(result["partial"], true);
        result
    }
}

#[cfg(target_os = "linux")]
fn send(signal: &str, child: &std::process::Child) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// What a command said on standard error.
#[track_caller]
fn complaint(output: &Output, status: i32) -> String {
    let text = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(
        output.status.code() == Some(status) && !text.contains("panicked"),
        "{:?}: {text}",
        output.status
    );
    text
}

#[track_caller]
fn parsed(output: &Output, status: i32) -> Value {
    assert_eq!(
        output.status.code(),
        Some(status),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A result without what may differ between equal runs.
fn numbers(mut result: Value) -> Value {
    result
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["elapsed_s", "devices"].contains(&key.as_str()));
    result
}
