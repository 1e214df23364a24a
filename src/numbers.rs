//! Numbers as people type them and like to read them.

use crate::error::{Result, bad};

/// The most values that a range or a sweep may hold.
pub(crate) const MAX_POINTS: usize = 1_000_000;

/// A finite number.
pub(crate) fn parse_number(text: &str) -> Result<f64> {
    let number = text
        .trim()
        .replace('−', "-")
        .replace('_', "")
        .parse::<f64>()
        .ok()
        .filter(|x| x.is_finite());
    let hint = if text.contains(',') {
        "; write decimals with a point, and no commas"
    } else {
        ""
    };
    number.ok_or_else(|| bad!("\"{text}\" is not a finite number{hint}"))
}

/// A whole number, typed as `1000000`, `1_000_000`, `1,000,000` or `1e6`. It is exact to 64 bits.
pub(crate) fn parse_count(text: &str) -> Result<u64> {
    let wrong = || {
        bad!(
            "\"{text}\" is not a whole number from 0 to {} (such as 500, 1e9 or 1,000,000)",
            u64::MAX
        )
    };
    let typed = text.trim().to_lowercase().replace('_', "");
    let (number, exponent) = typed.split_once('e').unwrap_or((&typed, "0"));
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    // "1,5" is one and a half to many people, so commas must group by three.
    if whole.starts_with(',') || whole.split(',').skip(1).any(|group| group.len() != 3) {
        return Err(wrong());
    }
    // "1.000" is a thousand to many people.
    if decimals.len() == 3 && !typed.contains('e') {
        return Err(wrong());
    }
    let digits: u128 = (whole.replace(',', "") + decimals)
        .parse()
        .map_err(|_| wrong())?;
    let shift = i64::from(exponent.parse::<i16>().map_err(|_| wrong())?) - decimals.len() as i64;
    let scale = 10u128
        .checked_pow(shift.unsigned_abs() as u32)
        .ok_or_else(wrong)?;
    let value = if shift >= 0 {
        digits.checked_mul(scale)
    } else {
        digits.is_multiple_of(scale).then(|| digits / scale)
    };
    value
        .and_then(|value| value.try_into().ok())
        .ok_or_else(wrong)
}

pub(crate) fn parse_switch(text: &str) -> Result<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err(bad!("\"{text}\" is neither true nor false")),
    }
}

/// A list `1,2,4`, or a range `from:to:step` that includes both its ends.
pub(crate) fn parse_values(text: &str) -> Result<Vec<f64>> {
    if !text.contains(':') {
        return text.split(',').map(parse_number).collect();
    }
    let parts: Vec<f64> = text.split(':').map(parse_number).collect::<Result<_>>()?;
    let &[from, to, step] = &parts[..] else {
        return Err(bad!(
            "the range \"{text}\" needs a start, an end and a step, as in 0:120:5"
        ));
    };
    if step == 0.0 || (step < 0.0 && to > from) {
        return Err(bad!(
            "the range \"{text}\" has a step that never reaches its end"
        ));
    }
    let step = step.abs().copysign(to - from);
    let steps = ((to - from) / step - 1e-9)
        .ceil()
        .max(f64::from(from != to));
    if steps >= MAX_POINTS as f64 {
        return Err(bad!(
            "the range \"{text}\" holds more than {} values",
            grouped(MAX_POINTS as u64)
        ));
    }
    // Rounding to the decimals that were typed turns 0.30000000000000004 into 0.3.
    let decimals = |x: f64| {
        x.to_string()
            .split_once('.')
            .map_or(0, |(_, tail)| tail.len())
    };
    let decimals = decimals(from).max(decimals(step));
    let value = |k: usize| from + k as f64 * step;
    let tidy = |k| {
        format!("{:.decimals$}", value(k))
            .parse::<f64>()
            .map_or(value(k), |x| x + 0.0)
    };
    Ok((0..steps as usize).map(tidy).chain([to]).collect())
}

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let thousands = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy);
    Vec::from_iter(thousands).join(",")
}

/// As in `1 trial` and `2,000 trials`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// `value` to so many significant digits.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A share and its interval in per cent, with as many decimals as the interval earns.
pub(crate) fn percent_with_interval(share: f64, [low, high]: [f64; 2]) -> String {
    let decimals = (1.0 - (100.0 * (high - low)).log10())
        .ceil()
        .clamp(1.0, 12.0) as usize;
    let [share, low, high] = [share, low, high].map(|x| format!("{:.decimals$}%", 100.0 * x));
    format!("{share} (95% interval {low} to {high})")
}

/// A number of any size, to so many significant digits.
pub(crate) fn significant(value: f64, digits: usize) -> String {
    match rounded(value, digits) {
        0.0 => "0".into(),
        value if (1e-4..1e10).contains(&value.abs()) => value.to_string(),
        value => format!("{value:e}"),
    }
}

/// A value and the ends of its interval, each down to the second digit of the interval's width.
pub(crate) fn with_interval(value: f64, [low, high]: [f64; 2]) -> [String; 3] {
    let last_digit = (high - low).log10().floor() - 1.0;
    [value, low, high].map(|x| {
        let digits = (x.abs().log10().floor() - last_digit + 1.0).clamp(1.0, 15.0) as usize;
        match last_digit {
            _ if low == high => significant(x, 8),
            -9.0..0.0 => format!("{x:.*}", -last_digit as usize),
            _ => significant(x, digits.max(1)),
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_are_read_in_every_common_spelling() {
        for text in [
            "1e6",
            "1E6",
            "1_000_000",
            "1,000,000",
            " 1000000 ",
            "0.1e7",
            "1000000.0",
            "1e+6",
        ] {
            assert_eq!(parse_count(text).unwrap(), 1_000_000, "{text}");
        }
        assert_eq!(parse_count("18446744073709551615").unwrap(), u64::MAX);
        for text in [
            "", "-1", "1.5", "1,5", "1.000", "1e-1", "1e20", "1e999999", "nan", "inf", "e5", "ten",
        ] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_range_includes_both_ends_and_keeps_its_decimals() {
        assert_eq!(
            parse_values("0.2:0.3:0.025").unwrap(),
            [0.2, 0.225, 0.25, 0.275, 0.3]
        );
        assert_eq!(
            parse_values("-0.3:0.1:0.1").unwrap(),
            [-0.3, -0.2, -0.1, 0.0, 0.1]
        );
        assert_eq!(parse_values("0:10:4").unwrap(), [0.0, 4.0, 8.0, 10.0]);
        assert_eq!(parse_values("3:1:1").unwrap(), [3.0, 2.0, 1.0]);
        assert_eq!(parse_values("5:5:1").unwrap(), [5.0]);
        assert_eq!(parse_values("1, 2,4").unwrap(), [1.0, 2.0, 4.0]);
        for text in [
            "0:10",
            "0:10:0",
            "0:10:-1",
            "0:1:1e-7",
            "0:inf:1",
            "1,,2",
            "",
            "-1e308:1e308:1",
        ] {
            assert!(parse_values(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_count_survives_being_written_with_commas(count: u64) {
            prop_assert_eq!(parse_count(&grouped(count)).unwrap(), count);
        }

        #[test]
        fn a_range_of_thousandths_has_every_step(
            from in -9999..9999i32,
            step in 1..500i32,
            steps in 0..60i32,
        ) {
            let at = |k: i32| f64::from(from + k * step) / 1000.0;
            let text = format!("{}:{}:{}", at(0), at(steps), f64::from(step) / 1000.0);
            prop_assert_eq!(
                parse_values(&text).unwrap(),
                (0..=steps).map(at).collect::<Vec<_>>()
            );
        }
    }
}
