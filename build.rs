//! Tells the program which build it is, for `src/host.rs`, lists the sheet's shaders, and writes
//! its vector rules.

#[path = "src/sheet/twin/vectorise/mod.rs"]
mod vectorise;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use vectorise::subjects::{ANTS, CELLS};

/// All that goes into the program. Git's own files are not watched: a commit that changes none of
/// these changes nothing in the program, and should not cost a rebuild.
const SOURCES: [&str; 7] = [
    "assets",
    "benches/scenes",
    "build.rs",
    "Cargo.lock",
    "Cargo.toml",
    "shaders",
    "src",
];

fn digest(path: &Path, hasher: &mut DefaultHasher) {
    if let Ok(entries) = path.read_dir() {
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths.iter().for_each(|path| digest(path, hasher));
    } else {
        (path, std::fs::read(path).ok()).hash(hasher);
    }
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The commit, and whether the sources differ from it.
fn commit() -> Option<(String, bool)> {
    // Without this test, sources that were copied into another repository would claim its commit.
    if Path::new(".git").exists() {
        let changes = git(&[&["status", "--porcelain", "--"][..], &SOURCES].concat())?;
        return Some((git(&["rev-parse", "HEAD"])?, !changes.is_empty()));
    }
    // `cargo package` leaves this: {"git": {"sha1": "…", "dirty": true}, …}.
    let packaged = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let sha1 = packaged
        .split('"')
        .skip_while(|&word| word != "sha1")
        .nth(2)?;
    Some((sha1.into(), packaged.contains("\"dirty\"")))
}

/// A Rust list of each one's name and text.
fn sheet_shaders() -> std::io::Result<String> {
    let mut paths = Vec::new();
    for entry in Path::new("shaders/sheet").read_dir()? {
        paths.push(entry?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "wgsl"));
    paths.sort();
    let entry = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \
             \"/shaders/sheet/{name}.wgsl\"))),\n"
        )
    };
    Ok(format!(
        "&[\n{}]",
        paths.iter().map(entry).collect::<String>()
    ))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("sheet_shaders.rs"), sheet_shaders()?)?;
    for subject in [&CELLS, &ANTS] {
        let rules = vectorise::vector_rules(Path::new("src/sheet"), subject)?;
        std::fs::write(out.join(subject.output), rules)?;
    }

    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        digest(Path::new(source), &mut hasher);
    }
    println!(
        "cargo::rustc-env=FIELDTRIAL_SOURCES={:016x}",
        hasher.finish()
    );
    if let Some((commit, is_modified)) = commit() {
        println!(
            "cargo::rustc-env=FIELDTRIAL_COMMIT={commit}{}",
            if is_modified { "-modified" } else { "" }
        );
    }
    for name in ["TARGET", "PROFILE"] {
        println!(
            "cargo::rustc-env=FIELDTRIAL_{name}={}",
            std::env::var(name).unwrap_or_default()
        );
    }
    Ok(())
}
