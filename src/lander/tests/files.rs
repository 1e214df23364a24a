//! Pilots, tables of genomes, and configs, as people save them.

use super::*;
use crate::error::Result;
use crate::lander::config::{Config, SHIPPED};
use crate::lander::genome::GENES;
use crate::lander::pilot_file::{parse_pilot, pilot_text};

fn parse_genomes(text: &str) -> Result<Vec<Genome>> {
    crate::lander::genome_table::parse_genomes(text, Controller::Law)
}

#[test]
fn a_pilot_survives_its_file_and_a_bad_one_names_its_line() {
    let genome = lawful(strangers(1).remove(0));
    let text = pilot_text(&genome, "a \"quoted\"\ncommand");
    assert_eq!(parse_pilot(&text).unwrap(), genome);
    assert_eq!(
        parse_pilot(&text.replace("genes", "Genes")).unwrap(),
        genome
    );
    for (text, message) in [
        (
            "format = 1\ngenes = [0.5]",
            "line 2: a genome has 15 genes, not 1",
        ),
        ("genes = []", "`format = 1` is missing"),
    ] {
        assert!(parse_pilot(text).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn genomes_are_read_as_spreadsheets_save_them() {
    let genomes = strangers(3);
    let rows = |separator: &str| {
        genomes
            .iter()
            .map(|genome| Vec::from_iter(genome.iter().map(f64::to_string)).join(separator) + "\n")
            .collect::<String>()
    };
    let numbered: String = rows(",")
        .lines()
        .enumerate()
        .map(|(n, row)| format!("pilot {n},{row}\n"))
        .collect();
    let saved = [
        rows(","),
        format!(
            ",0,1,2,3,4,5,6,7,8,9,10,11,12,13,14\n{}",
            numbered.replace("pilot ", "")
        ),
        format!(
            "Class 7b; 2026\r\n\r\n{};;;\r\n",
            rows(";").replace('.', ",").replace('\n', "\r\n\r\n")
        ),
        format!(
            "0\t1\t2\t3\t4\t5\t6\t7\t8\t9\t10\t11\t12\t13\t14\n{}",
            rows("\t")
        ),
        format!(
            "name,{}\n{numbered}",
            GENES
                .map(|gene| gene.name.to_uppercase().replace('_', " "))
                .join(",")
        ),
    ];
    for text in saved {
        assert_eq!(parse_genomes(&text).unwrap(), genomes, "{text}");
    }
    for (text, message) in [
        (rows(",").replacen("0.", "O.", 1), "line 1: column 1"),
        (rows(",") + "0.5,0.5", "line 4: a genome has 15"),
        (rows(",").replacen("0.", "1.", 1), "line 1: gene 1"),
    ] {
        let error = parse_genomes(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    let wrapped: Vec<String> = genomes[0]
        .iter()
        .map(|gene| format!("np.float64({gene})"))
        .collect();
    for first in [
        ["Err:502"; 15].join(","),
        ["\\N"; 15].join(","),
        wrapped.join(","),
    ] {
        let error = parse_genomes(&format!("{first}\n{}", rows(",")))
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("line 1: column 1"), "{error}");
    }
    // A first genome that has lost its numbers is no title.
    let header = format!("name,{}", GENES.map(|gene| gene.name).join(","));
    for lost in [
        "nan", "NaN", "-nan", "NA", "N/A", "inf", "-Inf", "#N/A", "#DIV/0!", "null", "None", "?",
        "-",
    ] {
        let all = [lost; 15].join(",");
        let firsts = [
            all.clone(),
            all.replacen(lost, "0.5", 1),
            lost.into(),
            format!("0.5,,,{lost}"),
        ];
        for text in firsts
            .map(|first| format!("Class 7b\n{first}\n{}", rows(",")))
            .into_iter()
            .chain([format!("{header}\nada,{all}\n{numbered}")])
        {
            let error = parse_genomes(&text).unwrap_err().to_string();
            assert!(error.starts_with("line 2: column"), "{text}: {error}");
        }
    }
}

#[test]
fn a_network_of_any_shape_survives_its_file() {
    for hidden in [&[][..], &[1], &[16, 16], &[64, 3, 64]] {
        let pilot = random_network(hidden, 9, 0);
        assert_eq!(parse_pilot(&pilot_text(&pilot, "a test")).unwrap(), pilot);
    }
}

#[test]
fn a_network_with_a_wrong_shape_or_a_nan_is_refused_by_name() {
    let sound = "format = 1\n\
        [[layer]]\nweights = [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]]\nbiases = [0.5]\n\
        [[layer]]\nweights = [[0.25], [-0.75]]\nbiases = [0.125, 0]\n";
    assert_eq!(
        parse_pilot(sound).unwrap().genes[11..],
        [12.0, 0.5, 0.25, -0.75, 0.125, 0.0]
    );
    for (from, to, parts) in [
        (
            ", 12]",
            "]",
            &["layer 1", "line 3", "11 numbers", "12 inputs"][..],
        ),
        ("[0.25]", "[0.25, 1]", &["layer 2", "line 6", "2 numbers"]),
        ("[0.5]", "[0.5, 1]", &["layer 1", "2 biases"]),
        ("-0.75", "nan", &["layer 2", "line 6", "weights"]),
        ("0.125", "-inf", &["layer 2", "line 7", "biases"]),
        (
            ", [-0.75]]\nbiases = [0.125, 0]",
            "]\nbiases = [0]",
            &["last layer", "throttle and gimbal"],
        ),
        (
            "format = 1",
            "format = 1\ndecide_every = 0",
            &["decide-every"],
        ),
    ] {
        let error = parse_pilot(&sound.replace(from, to))
            .unwrap_err()
            .to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

#[test]
fn a_config_sets_what_it_names_and_refuses_what_is_out_of_range() {
    let conditions = |text| Config::parse(text).map(|config| Conditions::from(config.choices));
    assert_eq!(
        conditions("Weather = 'Storm'\ngust = 1\npad_width = 5").unwrap(),
        Conditions {
            gust: 1.0,
            pad_width: 5.0,
            ..Weather::Storm.into()
        }
    );
    for (text, message) in [
        ("\ngravity = -1", "line 2: gravity is -1"),
        ("gravty = 1", "gravity"),
        ("time_limit = 2.5", "whole number"),
    ] {
        let error = conditions(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    for (name, text) in SHIPPED {
        assert_ne!(conditions(text).unwrap(), Conditions::default(), "{name}");
    }
}
