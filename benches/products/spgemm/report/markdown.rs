//! The tables on standard output.

use super::Row;
use crate::devices::Contender::{
    self, Cuda, CudaRefill, Cusparse, CusparseLean, Embedded, Portable, Wgsl, WgslRefill,
};
use crate::table::{Ratio, number, percent, print_header, print_line, print_ratios, rounded};
use crate::timing::milliseconds;

const RATIOS: [Ratio<Row>; 9] = [
    ("cusparse / wgsl", |row| Some(row.ms(Cusparse)? / row.ms(Wgsl)?)),
    ("wgsl / cuda", |row| Some(row.ms(Wgsl)? / row.ms(Cuda)?)),
    ("embedded / wgsl", |row| Some(row.ms(Embedded)? / row.ms(Wgsl)?)),
    ("portable / wgsl", |row| Some(row.ms(Portable)? / row.ms(Wgsl)?)),
    ("wgsl-refill / wgsl", |row| Some(row.ms(WgslRefill)? / row.ms(Wgsl)?)),
    ("cuda-refill / cuda", |row| Some(row.ms(CudaRefill)? / row.ms(Cuda)?)),
    ("scratch, cusparse / wgsl", |row| {
        Some(row.scratch_bytes(Cusparse)? as f64 / row.scratch_bytes(Wgsl)? as f64)
    }),
    ("cusparse-lean / wgsl", |row| Some(row.ms(CusparseLean)? / row.ms(Wgsl)?)),
    ("scratch, cusparse-lean / wgsl", |row| {
        Some(row.scratch_bytes(CusparseLean)? as f64 / row.scratch_bytes(Wgsl)? as f64)
    }),
];

pub fn print_details_header() {
    let titles = [
        "input",
        "contender",
        "ms",
        "cold ms",
        "with transfers",
        "scratch MB",
        "of floor",
        "kernels, ms",
    ];
    print_header(titles.map(String::from).into());
}

pub fn print_details(row: &Row, contender: Contender) {
    let measured = row.measured(contender);
    print_line([
        row.name.clone(),
        contender.to_string(),
        time(row, contender),
        number(measured.map(|measured| milliseconds(measured.cold))),
        number(measured.and_then(|measured| measured.with_transfers).map(milliseconds)),
        number(row.scratch_bytes(contender).map(|bytes| bytes as f64 / 1e6)),
        percent(row.floor_share(contender)),
        match &row.outcomes[&contender] {
            Ok(measured) => measured.details.kernels.clone(),
            Err(failure) => failure.reason().into(),
        },
    ]);
}

pub fn print_skipped(name: &str, reason: &str) {
    print_line([name, "", "skipped", "", "", "", "", reason].map(String::from));
}

pub fn print_summary(rows: &[Row], contenders: &[Contender]) {
    let mut titles = Vec::from(["input", "products, M", "entries, M"].map(String::from));
    titles.extend(contenders.iter().map(|contender| format!("{contender} ms")));
    print_ratios(&Vec::from_iter(rows), titles, &RATIOS, |row| {
        let mut cells = vec![row.name.clone()];
        cells.extend([row.products as f64, row.entries as f64].map(|count| rounded(count / 1e6)));
        cells.extend(contenders.iter().map(|&contender| time(row, contender)));
        cells
    });
}

/// For each pair of inputs, the larger one's size and times over the smaller one's.
pub fn print_scaling(rows: &[Row], contenders: &[Contender], pairs: &[[&str; 2]]) {
    if pairs.is_empty() {
        return;
    }
    let mut titles = Vec::from(["ratio of", "rows", "products"].map(String::from));
    titles.extend(contenders.iter().map(|contender| format!("{contender} time")));
    println!();
    print_header(titles);
    for pair in pairs {
        let [Some(small), Some(large)] = pair.map(|name| rows.iter().find(|row| row.name == name))
        else {
            continue;
        };
        let mut cells = vec![
            format!("{} to {}", large.name, small.name),
            rounded(large.rows as f64 / small.rows as f64),
            rounded(large.products as f64 / small.products as f64),
        ];
        let ratio = |&contender| Some(large.ms(contender)? / small.ms(contender)?);
        cells.extend(contenders.iter().map(ratio).map(number));
        print_line(cells);
    }
}

fn time(row: &Row, contender: Contender) -> String {
    match &row.outcomes[&contender] {
        Ok(measured) => rounded(milliseconds(measured.median)),
        Err(failure) => failure.status().into(),
    }
}
