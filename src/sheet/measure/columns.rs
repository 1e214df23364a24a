//! Probes' readings as the columns of a table.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::files::table::fields;
use crate::sheet::measure::Reading;

const COLOURS: [&str; 3] = ["colour_r", "colour_g", "colour_b"];

/// A reading's cells, in the order of [`names`]. Without a reading they are empty.
pub(crate) fn cells(reading: Option<&Reading>) -> Vec<Value> {
    let Some(reading) = reading else {
        return vec![Value::Null; field_names().len()];
    };
    let plain = fields(json!(reading))
        .into_iter()
        .filter(|(field, _)| field != "colour")
        .map(|(_, value)| value);
    plain.chain(reading.colour.map(Value::from)).collect()
}

fn field_names() -> Vec<String> {
    let plain = fields(json!(Reading::default()))
        .into_iter()
        .map(|(field, _)| field)
        .filter(|field| field != "colour");
    plain.chain(COLOURS.map(String::from)).collect()
}

/// A header: the `first` names, and then `PROBE_FIELD` for each field of each probe.
///
/// Two columns may come to one such name, as `pan` with `peak_temperature_c` and `pan_peak` with
/// `temperature_c` do. Then each is `PROBE[FIELD]` instead, so that a program which asks for the
/// doubtful name fails, and is not misled.
pub(crate) fn names<'a>(
    first: Vec<String>,
    probes: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let fields = field_names();
    let pairs: Vec<(&String, &String)> = probes
        .flat_map(|probe| fields.iter().map(move |field| (probe, field)))
        .collect();
    let usual: Vec<String> = pairs
        .iter()
        .map(|(probe, field)| format!("{probe}_{field}"))
        .collect();
    let mut uses: HashMap<&str, u32> = HashMap::new();
    first
        .iter()
        .chain(&usual)
        .for_each(|name| *uses.entry(name).or_default() += 1);
    let mut names = first.clone();
    for ((probe, field), name) in pairs.iter().zip(&usual) {
        if uses[name.as_str()] == 1 {
            names.push(name.clone());
        } else {
            log::warn!(
                "two columns would be named {name:?}, so this probe's is {:?}",
                format!("{probe}[{field}]")
            );
            names.push(format!("{probe}[{field}]"));
        }
    }
    names
}
