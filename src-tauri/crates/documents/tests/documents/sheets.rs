//! Sheets as offices keep them give the same table as clean ones.

use deskhand_documents::Error;
use deskhand_documents::table::Reason;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use serde_json::json;

use crate::folder::{Folder, cells};
use crate::office::{advice, patched};

#[test]
fn every_way_of_saving_a_table_gives_the_same_rows() {
    let clean = "编号,客户,日期,金额\n007,甲,2026-03-14,1234.5\n012,乙,2026-04-02,-200\n";
    for content in [
        clean.into(),
        encoding_rs::GBK.encode(&clean.replace('\n', "\r\n")).0.into_owned(),
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "编号;客户;日期;金额\n007;甲;14.03.2026;1.234,50\n012;乙;02.04.2026;-200,00\n".into(),
        "sep=|\n编号|客户|日期|金额\n=\"007\"| 甲 |3/14/2026|¥1,234.50\n012|乙|4/2/2026|(200)".into(),
        "销售明细,,,\n单位：元,,制表：李,\n\n编号,客户,日期,金额\n007,甲,2026年3月14日,\"1,234.50\"\n,,,\n012,乙,46114,-200\n合计,,,1034.5\n注：含税\n".into(),
        ",编号,客户,日期,金额,\n,007,甲,14 Mar 2026,1234.5,\n,编号,客户,日期,金额,\n,012,乙,20260402,-200,\n,,,,1034.5,\n".into(),
    ] {
        let answer = Folder::with("a.csv", &content).sql("SELECT * FROM data");
        assert_eq!(answer.as_ref().unwrap().columns, ["编号", "客户", "日期", "金额"], "{}", String::from_utf8_lossy(&content));
        assert_eq!(cells(answer), "007,甲,2026-03-14,1234.5;012,乙,2026-04-02,-200", "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn totals_are_left_out_with_their_reason_but_a_firm_called_total_stays() {
    let folder = Folder::with(
        "a.csv",
        "Region,Customer,Amount\nEast,Total Supplies,10\nEast,Total,25\nEast Total,,35\n\nWest,Sum Foods,7\nWest,Subtotal,7\nGrand Total,,42\n\nChecked by Ann\n",
    );
    let answer = folder.sql("SELECT sum(Amount), count(*) FROM data").unwrap();
    let left_out: Vec<_> =
        answer.tables[0].shape.left_out.iter().map(|left| (left.row, left.reason)).collect();
    assert_eq!(left_out, [(4, Reason::Total), (7, Reason::Total), (8, Reason::Total), (10, Reason::Note)]);
    assert_eq!(cells(Ok(answer)), "42,3");
    assert_eq!(
        cells(
            Folder::with("b.csv", "Name,Amount\nTotal Wine,5\nAcme,5\nAnn,\nTotal,11\n")
                .sql("SELECT count(*) FROM data")
        ),
        "3"
    );
}

fn budget() -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write(0, 0, "Draft").unwrap();
    let (sheet, plain) = (workbook.add_worksheet().set_name("预算").unwrap(), Format::new());
    sheet.merge_range(0, 0, 0, 5, "年度预算（单位：万元）", &plain).unwrap();
    for (column, name) in [(0, "部门"), (1, "工号"), (4, "完成率"), (5, "日期")] {
        sheet.merge_range(1, column, 2, column, name, &plain).unwrap();
    }
    sheet.merge_range(1, 2, 1, 3, "上半年", &plain).unwrap().write_row(2, 2, ["计划", "实际"]).unwrap();
    sheet
        .merge_range(3, 0, 4, 0, "销售部", &plain)
        .unwrap()
        .write(5, 0, "研发部")
        .unwrap()
        .set_row_hidden(4)
        .unwrap();
    for row in 3..6 {
        sheet
            .write_with_format(row, 1, row, &Format::new().set_num_format("0000"))
            .unwrap()
            .write(row, 2, 0.1)
            .unwrap();
        sheet.write_formula(row, 3, Formula::new("C4*2").set_result("0.2")).unwrap();
        sheet.write_with_format(row, 4, 0.5, &Format::new().set_num_format("0%")).unwrap();
        sheet
            .write_with_format(
                row,
                5,
                ExcelDateTime::from_ymd(2026, 1, row as u8).unwrap(),
                &Format::new().set_num_format("d-mmm"),
            )
            .unwrap();
    }
    sheet.write(6, 0, "合 计").unwrap().write_row(6, 2, [0.3, 0.6]).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_keeps_its_merged_headers_groups_ids_and_units() {
    let folder = Folder::with("a.xlsx", budget());
    let answer = folder.sql("SELECT * FROM data").unwrap();
    assert_eq!(answer.columns, ["部门", "工号", "上半年 计划", "上半年 实际", "完成率", "日期"]);
    let shape = &answer.tables[0].shape;
    let units: Vec<_> = shape.columns.iter().map(|column| column.unit.as_deref()).collect();
    assert_eq!(
        (&units[..], &shape.hidden_rows[..]),
        (&[None, None, Some("万元"), Some("万元"), Some("%"), None][..], &[5][..])
    );
    assert!(cells(Ok(answer)).starts_with("销售部,0003,0.1,0.2,0.5,2026-01-03;销售部,0004,"));
    assert_eq!(cells(folder.sql("SELECT sum(\"上半年 计划\") = 0.3 FROM 预算")), "1");
}

#[test]
fn a_formula_with_no_stored_value_is_never_zero() {
    for stored in ["<v></v>", "", "<v>0</v>"] {
        let folder =
            Folder::with("a.xlsx", patched(&budget(), "xl/worksheets/sheet2.xml", "<v>0.2</v>", stored));
        assert!(
            advice(folder.plan(json!({"operation": "sum", "column": "实际"}))).contains("no stored value")
        );
        assert!(
            advice(folder.sql("SELECT count(*) FROM data WHERE \"上半年 实际\" < 1"))
                .contains("no stored value")
        );
        assert_eq!(cells(folder.plan(json!({"operation": "sum", "column": "计划"}))), "0.3");
    }
}

#[test]
fn what_is_unclear_is_refused_or_reported() {
    let folder =
        Folder::with("a.csv", "Date,Amount\n03/04/2026,5\n05/04/2026,TBC\n06/04/2026,7\n07/04/2026,-\n");
    assert!(
        advice(folder.sql("SELECT * FROM data WHERE Date > '2026-04-01'")).contains("03/04/2026 in row 2")
    );
    let answer = folder.sql("SELECT count(*), avg(Amount) FROM data WHERE Amount > 0").unwrap();
    assert_eq!(answer.tables[0].shape.columns[1].first_misfit, Some((3, "TBC".into())));
    assert_eq!(cells(Ok(answer)), "2,6");
    let unclosed = Folder::with("b.csv", "a,b\n1,\"x\n2,y\n3,z\n").sql("SELECT count(*) FROM data");
    assert!(matches!(unclosed, Err(Error::Damaged(cause)) if cause.contains("row 2")));
}

#[test]
fn other_layouts_are_told_apart() {
    for (content, columns, rows) in [
        ("Region,2024,2025\nEast,1,2\n", "Region|2024|2025", "East,1,2"),
        ("Ann,5\nBob,6\n", "column_1|column_2", "Ann,5;Bob,6"),
        ("Name,Note,Town\nAnn,,Ely\nBob,new,Rye\n", "Name|Note|Town", "Ann,,Ely;Bob,new,Rye"),
        ("Shop,Q1,,Q2,\n,In,Out,In,Out\nA,1,2,3,4\n", "Shop|Q1 In|Q1 Out|Q2 In|Q2 Out", "A,1,2,3,4"),
        ("Item,Cost\nPen,2\n\nStaff\nName,Age\nAnn,30\n", "Item|Cost", "Pen,2"),
        ("Item,Mass\n,(kg)\nPen,2\n", "Item|Mass (kg)", "Pen,2"),
        ("```csv\nItem,Cost\nPen,2\n```\n", "Item|Cost", "Pen,2"),
        ("Name\nAnn\nBob\n", "Name", "Ann;Bob"),
        ("a,A,\n1,2,3\n", "a|A_2|column_3", "1,2,3"),
    ] {
        let answer = Folder::with("a.csv", content).sql("SELECT * FROM data");
        assert_eq!(
            (answer.as_ref().unwrap().columns.join("|"), cells(answer)),
            (columns.into(), rows.into()),
            "{content}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn groups_with_subtotals_add_up_to_the_cent(groups in prop::collection::vec(prop::collection::vec(-9_999_999..9_999_999i64, 1..6), 1..5)) {
        let money = |cents: i64| format!("{:.2}", cents as f64 / 100.0);
        let mut content = "Report\n\nTeam,Item,Cost\n".to_owned();
        for (team, costs) in groups.iter().enumerate() {
            content.extend(costs.iter().map(|cost| format!("T{team},thing,{}\n", money(*cost))));
            content += &format!("T{team} subtotal,,{}\n\n", money(costs.iter().sum()));
        }
        let total: i64 = groups.iter().flatten().sum();
        let answer = Folder::with("a.csv", content + &format!("Total,,{}\n", money(total))).sql("SELECT sum(Cost), count(*) FROM data");
        prop_assert_eq!(cells(answer), format!("{},{}", total as f64 / 100.0, groups.concat().len()));
    }

    #[test]
    fn no_row_of_any_sheet_is_lost(rows in prop::collection::vec("((1|2|a|Total|x：|2026-01-02|)(,|,,)){1,4}z?", 1..9)) {
        let filled = rows.iter().filter(|row| row.contains(|sign| sign != ',')).count();
        let answer = Folder::with("a.csv", rows.join("\n")).ask(deskhand_documents::query::Ask::Describe, deskhand_documents::query::Show::Result);
        let tables = answer.map(|answer| answer.tables).unwrap_or_default();
        let placed: usize = tables.iter().map(|used| used.shape.rows as usize + used.shape.left_out.len() + used.shape.title.lines().count()).sum();
        prop_assert!((placed..=placed + 3 * tables.len()).contains(&filled));
    }
}

/// One workbook as LibreOffice saves it, with a cover sheet, a merged label, a hidden row and formulas.
#[test]
fn other_kinds_of_workbook_give_the_same_table() {
    for (name, bytes) in
        [("a.ods", &include_bytes!("saved/fuel.ods")[..]), ("a.xls", include_bytes!("saved/fuel.xls"))]
    {
        let folder = Folder::with(name, bytes);
        let answer = folder.sql("SELECT * FROM data").unwrap();
        let shape = &answer.tables[0].shape;
        assert_eq!((shape.part, &shape.hidden_rows[..], shape.left_out.len()), (1, &[4][..], 1), "{name}");
        assert_eq!(
            cells(Ok(answer)),
            "北区,001,2030-01-05,0.1;北区,002,2030-01-06,0.2;南区,003,2030-01-07,0.4"
        );
        assert_eq!(cells(folder.plan(json!({"operation": "sum"}))), "0.7");
    }
}
