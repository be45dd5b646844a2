//! Edited workbooks keep their formatting and formulas, and never show an outdated result.

use calamine::Data;
use deskhand_documents::edit::workbook::{add_rows, set_cells};
use rust_xlsxwriter::{Chart, ChartType, Format, Formula, Note, Table, Workbook, Worksheet};

use crate::office::{advice, assert_has, formula, number, pairs, part, patched, table, value, with_part};

const SHEET: &str = "xl/worksheets/sheet1.xml";

fn calculated(text: &str) -> Formula {
    Formula::new(text).set_result("99")
}

/// A title, a header in B2:E2 and records in rows 3 and 4, with a summary on a second sheet.
fn sales(finish: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("Sales").unwrap();
    sheet.merge_range(0, 1, 0, 4, "Title", &Format::new()).unwrap();
    sheet.write_row(1, 1, ["Item", "Qty", "Price", "Amount"]).unwrap();
    for (row, item) in [(2, "Pen"), (3, "Ink")] {
        sheet.write_with_format(row, 1, item, &Format::new().set_num_format("@")).unwrap();
        sheet.write(row, 2, 2).unwrap();
        sheet.write_with_format(row, 3, 1.5, &Format::new().set_num_format("0.000")).unwrap();
        sheet.write(row, 4, calculated(&format!("C{0}*D{0}", row + 1))).unwrap();
    }
    finish(sheet);
    let summary = ["A2*2", "SUM(Sales!E3:E4)", "Sales!E5", "Sales!D4", "SUM(Prices)", "INDIRECT(\"B1\")"];
    book.add_worksheet().set_name("Summary").unwrap().write_column(0, 0, summary.map(calculated)).unwrap();
    book.define_name("Prices", "=Sales!$D$3:$D$4").unwrap();
    book.save_to_buffer().unwrap()
}

fn with_total(total: &'static str) -> impl FnOnce(&mut Worksheet) {
    move |sheet| {
        sheet.write(4, 1, "合计").unwrap().write(4, 4, calculated(total)).unwrap();
    }
}

fn add(file: &[u8]) -> deskhand_documents::Result<Vec<u8>> {
    Ok(add_rows(file, Some("sales"), &table(&[&["12", "3", "4"]]))?.bytes)
}

fn set(file: &[u8], cell: &str, value: &str) -> deskhand_documents::Result<Vec<u8>> {
    Ok(set_cells(file, Some("Sales"), &pairs(&[(cell, value)]))?.bytes)
}

#[test]
fn a_new_row_takes_the_styles_and_formulas_of_the_last() {
    let file = add(&sales(|sheet| drop(sheet.autofilter(1, 1, 3, 4)))).unwrap();
    assert_eq!(value(&file, "Sales", "B5"), Data::String("12".into()));
    assert_eq!(value(&file, "Sales", "C5"), Data::Float(3.0));
    assert_eq!(formula(&file, "Sales", "E5"), "C5*D5");
    assert_has(&file, SHEET, &[r#"<c s="2" r="D5">"#, r#"<autoFilter ref="B2:E5""#]);
}

#[test]
fn rows_go_above_the_totals_and_every_reference_follows() {
    let file = sales(|sheet| {
        with_total("SUM(E3:E4)")(sheet);
        sheet.merge_range(6, 1, 6, 2, "制表人：张三", &Format::new()).unwrap();
        let mut chart = Chart::new(ChartType::Bar);
        chart.add_series().set_values("Sales!$E$3:$E$4");
        sheet.insert_chart(8, 1, &chart).unwrap();
    });
    let file = add(&file).unwrap();
    assert_eq!(formula(&file, "Sales", "E6"), "SUM(E3:E5)");
    assert_eq!(
        ["A2", "A3", "A4"].map(|cell| formula(&file, "Summary", cell)),
        ["SUM(Sales!E3:E5)", "Sales!E6", "Sales!D4"]
    );
    assert_has(&file, SHEET, &[r#"ref="B8:C8""#]);
    assert_has(&file, "xl/workbook.xml", &["Sales!$D$3:$D$5"]);
    assert_has(&file, "xl/charts/chart1.xml", &["Sales!$E$3:$E$5"]);
    assert_has(&file, "xl/drawings/drawing1.xml", &["<xdr:row>9</xdr:row>"]);
}

#[test]
fn blank_rows_that_the_total_covers_are_used_first() {
    let file = add(&sales(|sheet| drop(sheet.write(7, 4, calculated("SUM(E3:E7)"))))).unwrap();
    assert_eq!(formula(&file, "Sales", "E5"), "C5*D5");
    assert_eq!(
        (formula(&file, "Sales", "E8"), value(&file, "Sales", "E8")),
        ("SUM(E3:E7)".into(), Data::Empty)
    );
}

#[test]
fn a_running_total_is_carried_down_and_not_stretched() {
    let file =
        add(&sales(|sheet| drop(sheet.write_column(2, 4, ["SUM(C$3:C3)", "SUM(C$3:C4)"].map(calculated)))))
            .unwrap();
    assert_eq!(["E4", "E5"].map(|cell| formula(&file, "Sales", cell)), ["SUM(C$3:C4)", "SUM(C$3:C5)"]);
}

#[test]
fn a_sum_beside_the_table_grows_and_a_sum_of_one_record_does_not() {
    let file = sales(|sheet| {
        drop(sheet.write_row(3, 6, ["SUM(E3:E4)", "SUM(C4:D4)", "SUM(C$3:C4)"].map(calculated)))
    });
    let file = add(&file).unwrap();
    assert_eq!(
        ["G4", "H4", "I4"].map(|cell| formula(&file, "Sales", cell)),
        ["SUM(E3:E5)", "SUM(C4:D4)", "SUM(C$3:C4)"]
    );
}

#[test]
fn a_new_row_goes_below_the_merged_cells_of_the_last_record() {
    let file = add(&sales(|sheet| drop(sheet.merge_range(3, 1, 5, 1, "Ink", &Format::new())))).unwrap();
    assert_eq!(number(&file, "Sales", "C7"), Some(3.0));
}

#[test]
fn a_formatted_table_grows_above_its_totals() {
    let file =
        add(&sales(|sheet| drop(sheet.add_table(1, 1, 4, 4, &Table::new().set_total_row(true))))).unwrap();
    assert_has(&file, "xl/tables/table1.xml", &[r#" ref="B2:E6""#, r#"<autoFilter ref="B2:E5""#]);
    assert!(advice(set(&file, "B2", "x")).contains("heading"));
}

#[test]
fn a_repeated_header_orders_the_values() {
    let edited = add_rows(&sales(|_| ()), Some("Sales"), &table(&[&["qty", "Item"], &["7", "Cap"]])).unwrap();
    let changes: Vec<_> = edited.changes.iter().map(|change| (&*change.place, &*change.after)).collect();
    assert_eq!(
        changes,
        [("Summary!A2", "=SUM(Sales!E3:E5)"), ("Sales!B5", "Cap"), ("Sales!C5", "7"), ("Sales!E5", "=C5*D5")]
    );
}

#[test]
fn totals_that_cannot_take_in_new_rows_are_refused() {
    for total in ["E3+E4", "SUM(E3:E3)"] {
        assert!(advice(add(&sales(with_total(total)))).contains("Sales!E5"));
    }
    let typed = sales(|sheet| drop(sheet.write(4, 1, "Total").unwrap().write(4, 4, 6)));
    assert!(advice(add(&typed)).contains("Sales!E5"));
    let grouped = sales(|sheet| {
        with_total("SUM(E3:E4)")(sheet);
        sheet.write(5, 1, "Cap").unwrap().write_row(5, 2, [1, 2]).unwrap();
    });
    assert!(advice(add(&grouped)).contains("more data below"));
    let noted = sales(|sheet| with_total("SUM(E3:E4)")(sheet.insert_note(4, 4, &Note::new("x")).unwrap()));
    assert!(advice(add(&noted)).contains("comment"));
}

#[test]
fn only_results_that_may_depend_on_a_change_are_removed() {
    let file = set(&sales(|_| ()), "C3", "5").unwrap();
    let kept = |sheet, cell| value(&file, sheet, cell) == Data::Float(99.0);
    assert_eq!(["E3", "E4"].map(|cell| kept("Sales", cell)), [false, true]);
    assert_eq!(
        ["A1", "A2", "A3", "A4", "A5", "A6"].map(|cell| kept("Summary", cell)),
        [false, false, true, true, true, false]
    );
    assert_has(&file, "xl/workbook.xml", &[r#"fullCalcOnLoad="1""#]);
}

#[test]
fn overwriting_a_shared_formula_leaves_the_others_working() {
    let file =
        patched(&sales(|_| ()), SHEET, "<f>C3*D3</f>", r#"<f t="shared" ref="E3:E4" si="0">C3*D3</f>"#);
    let file = patched(&file, SHEET, "<f>C4*D4</f>", r#"<f t="shared" si="0"/>"#);
    assert_eq!(formula(&add(&file).unwrap(), "Sales", "E5"), "C5*D5");
    let file = set(&file, "E3", "=1+1").unwrap();
    assert_eq!(["E3", "E4"].map(|cell| formula(&file, "Sales", cell)), ["", "C4*D4"]);
}

#[test]
fn macros_survive_and_the_calculation_chain_goes() {
    let file = with_part(
        &with_part(&sales(|_| ()), "xl/vbaProject.bin", "macro"),
        "xl/calcChain.xml",
        "<calcChain/>",
    );
    let link = r#"<Relationship Id="c" Type="x/calcChain" Target="calcChain.xml"/></Relationships>"#;
    let file =
        set(&patched(&file, "xl/_rels/workbook.xml.rels", "</Relationships>", link), "E3", "1").unwrap();
    assert_eq!(["xl/vbaProject.bin", "xl/calcChain.xml"].map(|name| part(&file, name)), ["macro", ""]);
    assert!(!part(&file, "xl/_rels/workbook.xml.rels").contains("calcChain"));
}

#[test]
fn dates_follow_the_date_system_and_are_shown_as_dates() {
    let file = patched(&sales(|_| ()), "xl/workbook.xml", "<workbookPr ", r#"<workbookPr date1904="1" "#);
    let file = set(&file, "G9", "2024-03-01").unwrap();
    assert_eq!(number(&file, "Sales", "G9"), Some(45352.0 - 1462.0));
    let edited = set_cells(&file, None, &pairs(&[("Sales!G9", "")])).unwrap();
    assert_eq!(edited.changes[0].before, "2024-03-01");
}

#[test]
fn a_request_that_does_not_fit_says_what_would() {
    let file = sales(|sheet| drop(sheet.write_array_formula(2, 6, 3, 6, "C3:C4*2")));
    assert!(advice(add_rows(&file, None, &table(&[&["a"]]))).contains("Sales, Summary"));
    assert!(
        advice(add_rows(&file, Some("Sales"), &table(&[&["a"; 5]]))).contains("Item, Qty, Price, Amount")
    );
    assert!(advice(set(&file, "C1", "x")).contains("value in B1"));
    assert!(advice(set(&file, "G4", "x")).contains("G3:G4"));
    assert!(advice(set(&file, "Qty", "x")).contains("B4"));
    assert!(advice(set(&sales(|sheet| _ = sheet.protect()), "C3", "1")).contains("locked"));
    assert!(advice(set(b"a,b", "A1", "x")).contains(".xlsx"));
}
