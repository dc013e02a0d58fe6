//! Sizes in bytes, as people write them.

use crate::{Error, Result};

/// The bytes in a size such as `256M` or `1.5 GiB`. Its K, M, G and T are powers of 1,024.
pub fn parse_size(text: &str) -> Result<u64> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let prefix = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == prefix);
    let advice = "write a positive number of bytes with an optional K, M, G or T, as in 256M";
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) => Some((number * (1u64 << (10 * power)) as f64) as u64),
        _ => None,
    }
    .filter(|&bytes| bytes > 0)
    .ok_or_else(|| Error::InvalidArgument(advice.into()))
}

#[test]
fn sizes_are_in_powers_of_1024() {
    let sizes = ["4096", "64k", "256M", "256 MiB", "1.5GB"].map(|text| parse_size(text).unwrap());
    assert_eq!(sizes, [4096, 64 << 10, 256 << 20, 256 << 20, 3 << 29]);
    for text in ["", "0", "-1M", "M", "1X", "1,5G", "inf"] {
        assert!(parse_size(text).is_err(), "{text}");
    }
}
