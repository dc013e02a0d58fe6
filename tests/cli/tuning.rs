//! Tuning tables from files.

use std::fs;

use super::Folder;

const PRODUCT: &str = "multiply gen:rmat:6:4 gen:rmat:6:4 --backend wgpu";

#[test]
fn a_printed_table_loads_and_a_changed_field_takes_effect() {
    let folder = Folder::new();
    let stock = folder.run("tuning", 0).0;
    fs::write(folder.path("stock.toml"), &stock).unwrap();
    assert_eq!(folder.run("tuning --tuning stock.toml", 0).0, stock);

    fs::write(folder.path("mine.toml"), "\u{feff}submit_products = 12345\r\n").unwrap();
    assert!(!stock.contains("12345"));
    assert!(folder.run("tuning --tuning mine.toml", 0).0.contains("submit_products = 12345"));
    assert_eq!(folder.matrix(&format!("{PRODUCT} --tuning mine.toml")), folder.matrix(PRODUCT));
}

#[test]
fn a_bad_table_names_its_field() {
    let folder = Folder::new();
    for (table, field) in [("lanes = 3", "lanes"), ("piece_products = 0", "piece_products")] {
        fs::write(folder.path("bad.toml"), table).unwrap();
        folder.assert_fails(&format!("{PRODUCT} --tuning bad.toml"), 1, field);
    }
    folder.assert_fails(&format!("{PRODUCT} --tuning none.toml"), 1, "none.toml");
    folder.assert_fails("tuning --backend host", 2, "no tuning table");
}
