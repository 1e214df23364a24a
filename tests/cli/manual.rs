//! The commands and the files in the README and the docs.

use std::path::{Path, PathBuf};

use super::Folder;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
        .collect()
}

/// With a small job for a large one, and the twin for a numbered adapter.
fn made_quick(line: &str) -> String {
    let quick = [
        ("--trials", "200"),
        ("--worlds", "20"),
        ("--repeats", "2"),
        ("--budget", "30"),
        ("--device", "cpu"),
    ];
    let mut words: Vec<&str> = line.split(" #").next().unwrap().split(' ').collect();
    for place in 1..words.len() {
        words[place] = quick
            .iter()
            .find(|(flag, _)| *flag == words[place - 1])
            .map_or(words[place], |(_, value)| value);
    }
    let line = words.join(" ");
    let sheet_flags = if line.contains("--seconds") || line.contains("--resume") {
        "sheet sweep"
    } else {
        "sheet sweep --seconds 1"
    };
    (line
        .replace("sheet sweep", sheet_flags)
        .replace("fieldtrial bench", "fieldtrial bench --seconds 0.01"))
    .replace(
        "fieldtrial report",
        "fieldtrial report --device cpu --seconds 0.01",
    )
    .replace("fieldtrial verify", "fieldtrial verify --only basics")
}

#[test]
fn every_command_in_the_manual_runs() {
    let mut blocks_run = 0;
    for page in pages() {
        let folder = Folder::new();
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks = || text.split("```").skip(1).step_by(2);
        // A file's first line is its name, as a comment.
        for (name, contents) in blocks().filter_map(|block| {
            let named = block
                .strip_prefix("toml\n# ")
                .or(block.strip_prefix("wgsl\n// "));
            named?.split_once('\n')
        }) {
            folder.write(name, contents);
        }
        for block in blocks().filter_map(|block| block.strip_prefix("sh\n")) {
            let (windows, lines): (Vec<_>, Vec<_>) = block
                .lines()
                .filter(|line| line.trim_start_matches("wait; ").starts_with("fieldtrial "))
                .partition(|line| line.contains(" app "));
            let script: String = lines.iter().map(|line| made_quick(line) + "\n").collect();
            let output = folder.shell(&format!("set -e\n{script}"));
            assert!(
                output.status.success(),
                "{}:\n{script}{}",
                page.display(),
                String::from_utf8_lossy(&output.stderr)
            );
            for line in windows
                .into_iter()
                .filter(|_| cfg!(all(feature = "app", target_os = "linux")))
            {
                assert!(
                    String::from_utf8_lossy(&folder.shell(line).stderr)
                        .contains("cannot open a window"),
                    "{line}"
                );
            }
            blocks_run += usize::from(!lines.is_empty());
        }
    }
    assert!(blocks_run >= 10, "{blocks_run}");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file() {
    for page in pages() {
        for link in std::fs::read_to_string(&page)
            .unwrap()
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                page.with_file_name(link).exists() || link.is_empty(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn a_shell_completes_the_commands() {
    let line = "fieldtrial completions bash > c; bash -c '. ./c; COMP_WORDS=(fieldtrial sheet \
                sw); COMP_CWORD=2; _fieldtrial fieldtrial sw sheet; echo $COMPREPLY'";
    assert_eq!(Folder::new().shell(line).stdout, b"sweep\n");
}
