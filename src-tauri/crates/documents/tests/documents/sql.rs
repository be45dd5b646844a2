use std::fs;

use serde_json::json;

use crate::folder::{Folder, cells};
use crate::office::advice;

#[test]
fn arithmetic_is_as_on_paper() {
    let folder =
        Folder::with("a.csv", format!("n,qty,x\n{}7,2,9000000000000.01\n", "1,2,0.10\n".repeat(90_000)));
    let sql = "SELECT count(*), sum(x), sum(x) FILTER (WHERE n = 1), max(n / qty), round(2.675, 2), 0.1 + 0.2 FROM data";
    assert_eq!(cells(folder.sql(sql)), "90001,9000000009000.01,9000,3.5,2.68,0.3");
    assert_eq!(
        cells(folder.sql("SELECT sum(x) OVER (ROWS 2 PRECEDING) FROM data LIMIT 4")),
        "0.1;0.2;0.3;0.3"
    );
}

#[test]
fn files_are_joined_by_name_and_a_changed_one_is_read_again() {
    let folder = Folder::with("a.csv", "k,v\nx,1\n").and("价目 表.csv", "k,price\nx,2\n");
    let sql = "SELECT v * price FROM data JOIN \"价目 表\" USING (k)";
    assert_eq!(folder.sql(sql).unwrap().tables.len(), 2);
    assert_eq!(cells(folder.sql(sql)), "2");
    assert_eq!(cells(folder.and("价目 表.csv", "k,price\nx,3\n").sql(sql)), "3");
}

#[test]
fn a_database_is_queried_in_place_and_nothing_can_be_written() {
    let folder = Folder::with("shop.db", "");
    let path = folder.0.path().join("shop.db");
    let schema = "CREATE TABLE sales (day, item, cost); INSERT INTO sales VALUES ('2026-01-02', 'pen', 0.1), ('2026-02-02', 'ink', 0.2)";
    rusqlite::Connection::open(&path).unwrap().execute_batch(schema).unwrap();
    let before = fs::read(&path).unwrap();
    assert_eq!(cells(folder.sql("SELECT sum(cost) FROM sales")), "0.3");
    assert_eq!(cells(folder.plan(json!({"operation": "sum", "filter": "day = 2026-02"}))), "0.2");
    assert!(
        deskhand_documents::open(&path)
            .unwrap()
            .text()
            .starts_with("[Sheet sales]\n|day|item|cost|\n|2026-01-02|pen|0.1|")
    );

    let copy = folder.0.path().join("copy.db").display().to_string();
    let [attach, vacuum] = [format!("ATTACH '{copy}' AS c"), format!("VACUUM INTO '{copy}'")];
    for sql in [
        "DELETE FROM sales",
        "SELECT 1; DROP TABLE sales",
        "PRAGMA f0.user_version = 2",
        "SELECT load_extension('x')",
        &attach,
        &vacuum,
        "",
    ] {
        assert!(folder.sql(sql).is_err(), "{sql}");
    }
    assert!(fs::read(&path).unwrap() == before && fs::read_dir(folder.0.path()).unwrap().count() == 1);
}

#[test]
fn a_wrong_name_or_text_in_a_sum_is_an_error_and_not_zero() {
    let folder = Folder::with("a.csv", "Item,Unit Cost\npen,2\n");
    assert!(advice(folder.sql("SELECT sum(\"Cost\") FROM data")).contains(r#""data"("Item", "Unit Cost")"#));
    assert!(advice(folder.sql("SELECT sum(Item) FROM data")).contains("“pen” is not a figure"));
}
