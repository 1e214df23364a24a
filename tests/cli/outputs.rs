//! An output never replaces an input, and goes to whatever its path is.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::{Folder, complaint};

const TABLE: &str = "race sweep --vary hare-error=60,80 --trials 9 --device cpu --out";

#[test]
fn no_output_replaces_an_input_under_any_spelling() {
    let folder = Folder::with_format_1();
    folder.write("genomes.csv", ["0.5"; 15].join(","));
    folder.json(&format!("{TABLE} table.svg"));
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    for (line, input) in [
        ("sheet run scene.toml --series", "scene.toml"),
        ("sheet run scene.toml --save", "scene.toml"),
        ("sheet run scene.toml --checkpoint", "scene.toml"),
        ("sheet run save.sheet --series", "save.sheet"),
        ("sheet sweep scene.toml --out", "scene.toml"),
        (
            "sheet merge sheet-sweep.shard.json --out",
            "sheet-sweep.shard.json",
        ),
        ("race run --config race.toml --per-trial", "race.toml"),
        (
            "race break-even --vary radius=1:2 --config race.toml --out",
            "race.toml",
        ),
        (
            "race run --resume race-run.checkpoint.json --out",
            "race-run.checkpoint.json",
        ),
        (
            "race merge race-run.shard.json --out",
            "race-run.shard.json",
        ),
        ("lander evaluate pilot.toml --out", "pilot.toml"),
        ("lander evaluate --genomes genomes.csv --out", "genomes.csv"),
        ("lander fly pilot.toml --out", "pilot.toml"),
        (
            "lander evolve --resume lander.checkpoint.json --history",
            "lander.checkpoint.json",
        ),
        (
            "lander merge lander-compare.shard.json --out",
            "lander-compare.shard.json",
        ),
        ("race plot table.svg --plot", "table.svg"),
    ] {
        let [soft, hard, file] =
            ["soft.svg", "hard.svg", input].map(|name| folder.0.path().join(name));
        symlink(&file, &soft)
            .and_then(|()| std::fs::hard_link(&file, &hard))
            .unwrap();
        for spelling in [input, &format!("sub/../{input}"), "soft.svg", "hard.svg"] {
            folder.refuses(
                &format!("{line} {spelling}"),
                &format!("would replace the input {input}"),
            );
        }
        std::fs::remove_file(soft)
            .and_then(|()| std::fs::remove_file(hard))
            .unwrap();
    }
    symlink("new.json", folder.0.path().join("awaiting")).unwrap();
    for spelling in ["./new.json", "sub/../new.json", "awaiting"] {
        folder.refuses(
            &format!("race run --checkpoint new.json --out {spelling}"),
            "two different outputs",
        );
    }
    for (seconds, line) in [
        (2, "save.sheet --save ./save.sheet"),
        (3, "--resume save.sheet --checkpoint save.sheet"),
    ] {
        folder.json(&format!("sheet run {line} --seconds {seconds}"));
        assert_eq!(
            folder.json("sheet run save.sheet")["t_s"],
            f64::from(seconds)
        );
    }
}

#[test]
fn an_output_goes_through_links_keeps_its_permissions_and_respects_a_read_only_file() {
    let folder = Folder::new();
    let path = |name: &str| folder.0.path().join(name);
    let set_mode =
        |name, mode| std::fs::set_permissions(path(name), PermissionsExt::from_mode(mode)).unwrap();
    std::fs::create_dir(path("sub")).unwrap();
    folder.write("sub/private.csv", "earlier");
    set_mode("sub/private.csv", 0o600);
    for (link, target) in [
        ("sub/near", "private.csv"),
        ("far", "sub/near"),
        ("awaiting", "sub/new.csv"),
        ("ring", "ring"),
    ] {
        symlink(target, path(link)).unwrap();
    }
    for (link, file) in [("far", "sub/private.csv"), ("awaiting", "sub/new.csv")] {
        folder.json(&format!("{TABLE} {link}"));
        assert!(path(link).is_symlink() && folder.read(file).lines().count() == 3);
    }
    assert_eq!(
        path("sub/private.csv")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    set_mode("sub/private.csv", 0o444);
    folder.refuses(&format!("{TABLE} far"), "cannot write far: it is read-only");
    folder.refuses(&format!("{TABLE} ring"), "cannot write ring");
    folder.refuses(&format!("{TABLE} sub"), "it is a folder");
    folder.refuses(
        &format!("{TABLE} missing/a.csv"),
        "there is no folder missing",
    );
}

#[test]
fn a_pipe_and_standard_output_get_the_file_and_nothing_else() {
    let folder = Folder::new();
    folder.json(&format!("{TABLE} a.csv"));
    let table = folder.read("a.csv");
    complaint(
        &folder.shell(&format!(
            "mkfifo pipe; cat pipe > b.csv & fieldtrial {TABLE} pipe; wait; test -p pipe"
        )),
        0,
    );
    assert_eq!(folder.read("b.csv"), table);

    let piped = folder.run(&format!("{TABLE} -"));
    assert!(
        complaint(&piped, 0).contains("trials at each point") && piped.stdout == table.as_bytes()
    );
    // The shell has opened this file, so replacing it would lose what is there and what comes
    // after.
    complaint(
        &folder.shell(&format!(
            "ln -s log link; (echo first; fieldtrial {TABLE} link; echo last) > log"
        )),
        0,
    );
    assert_eq!(folder.read("log"), format!("first\n{table}last\n"));
    assert!(
        folder
            .run("sheet run blank --seconds 0 --png -")
            .stdout
            .starts_with(b"\x89PNG")
    );
    complaint(
        &folder.shell("fieldtrial sheet run four-fields --seconds 0.1 --save - > a.sheet"),
        0,
    );
    assert_eq!(folder.json("sheet run a.sheet --seconds 0.1")["t_s"], 0.1);

    folder.refuses(&format!("{TABLE} - --json"), "which --json needs");
    folder.refuses("race run --out - --per-trial -", "two different outputs");
    folder.refuses("race run --checkpoint -", "must be a file");
    assert_eq!(
        folder
            .shell("fieldtrial race run --trials 1e14 --device cpu --per-trial - | head -n 2")
            .stdout
            .split(|&byte| byte == b'\n')
            .count(),
        3
    );
    assert!(!folder.0.path().join("-").exists());
}
