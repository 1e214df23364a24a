//! Holds the modules to the order that `docs/architecture.md` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

/// A module's path, such as `["sheet", "rules", "heat"]`.
type Module = Vec<String>;

/// Each module in a folder, but for tests, with the text of its code.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<Module, String>) {
    let not_code =
        Regex::new(r"//.*|#\[cfg\(test\)\]\n(mod tests \{|#\[test\]|impl)(?s:.*)").unwrap();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let module = [parent, &[name.clone()][..usize::from(name != "mod")]].concat();
        if path.is_dir() && name != "tests" {
            read_modules(&path, &module, modules);
        } else if !["tests", "fuzz", "lib", "main"].contains(&name.as_str()) {
            let text = std::fs::read_to_string(path).unwrap();
            modules.insert(module, not_code.replace_all(&text, "").into_owned());
        }
    }
}

/// The paths that a module's code names.
fn paths_named(module: &Module, code: &str) -> Vec<Module> {
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*))?").unwrap();
    let mut paths = Vec::new();
    for found in path.captures_iter(code) {
        let mut start = module.clone();
        for part in found[1].split("::") {
            match part {
                "crate" => start.clear(),
                "super" => _ = start.pop(),
                name => start.push(name.into()),
            }
        }
        for listed in found.get(2).map_or("", |list| list.as_str()).split(',') {
            let name = listed.trim().split([':', '}']).next().unwrap_or_default();
            paths.push([&start[..], &[name.into()]].concat());
        }
    }
    paths
}

/// For each module, the siblings that it or anything in it imports from.
fn imports_among_siblings() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &[],
        &mut modules,
    );
    let mut imports: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, code) in &modules {
        for path in paths_named(module, code) {
            let fork = module
                .iter()
                .zip(&path)
                .position(|(ours, theirs)| ours != theirs);
            if let Some(fork) = fork.filter(|&fork| modules.contains_key(&path[..=fork])) {
                imports
                    .entry(module[..=fork].into())
                    .or_default()
                    .insert(path[..=fork].into());
            }
        }
    }
    imports
}

#[test]
fn no_imports_go_in_a_circle() {
    let mut imports = imports_among_siblings();
    assert!(imports.len() > 100);
    // What imports nothing that is left cannot be in a circle.
    while let Some(free) = imports.keys().find(|module| {
        imports[*module]
            .iter()
            .all(|other| !imports.contains_key(other))
    }) {
        imports.remove(&free.clone());
    }
    assert!(
        imports.is_empty(),
        "these are in a circle, or import from one: {:?}",
        imports.keys()
    );
}

#[test]
fn no_lab_imports_another_and_what_they_share_imports_none() {
    let labs = ["race", "lander", "sheet", "model"];
    let above_the_labs = ["app", "bench", "cli", "link", "opening", "python", "verify"];
    for (module, imported) in imports_among_siblings() {
        if module.len() == 1 && !above_the_labs.contains(&module[0].as_str()) {
            let is_too_high = |other: &&Module| {
                labs.iter()
                    .chain(&above_the_labs)
                    .any(|name| other[0] == *name)
            };
            assert_eq!(imported.iter().find(is_too_high), None, "{module:?}");
        }
    }
}

/// They compile for a browser, and end the page there when they are called.
#[test]
fn nothing_that_a_browser_runs_uses_the_standard_clock_or_threads() {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        &[],
        &mut modules,
    );
    let missing = Regex::new(r"std::time::[^;]*(Instant|SystemTime)|std::thread").unwrap();
    // The last waits only for a virus scanner, on Windows.
    let native = [
        "bench",
        "cli",
        "python",
        "verify",
        "app native",
        "app background on_a_thread",
        "files output",
    ];
    for (module, code) in modules {
        let name = module.join(" ");
        let is_native = native.iter().any(|native| name.starts_with(native));
        assert!(is_native || !missing.is_match(&code), "{name}");
    }
}
