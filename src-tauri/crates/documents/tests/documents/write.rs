//! New documents hold what they were given, with the right types and nothing that runs.

use calamine::{Data, DataType};
use deskhand_documents::write::{self, Draft};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::office::{advice, assert_has, formula, number, part, table, value};

const DOCUMENT: &str = "word/document.xml";

#[test]
fn markdown_becomes_word_styles_lists_and_tables() {
    let file = write::docx(
        "## 计划\n\none\ntwo\n\n3. a\n   - b\n\n> q\n\n|h|\n|-:|\n|1|\n\n[x](https://example.com/?a&b)",
    )
    .unwrap();
    assert_has(
        &file,
        DOCUMENT,
        &[
            r#""Heading2""#,
            "<w:br/>",
            r#"<w:ilvl w:val="1"/><w:numId w:val="2"/>"#,
            r#""Quote""#,
            "<w:tblHeader/>",
            r#"<w:jc w:val="right"/>"#,
        ],
    );
    assert_has(&file, "word/numbering.xml", &[r#"<w:start w:val="3"/><w:numFmt w:val="decimal"/>"#]);
    assert_has(&file, "word/_rels/document.xml.rels", &["https://example.com/?a&amp;b"]);
}

#[test]
fn bold_works_beside_chinese_punctuation() {
    let file = write::docx("**注意：**请看**“甲”**。").unwrap();
    assert_eq!(part(&file, DOCUMENT).matches("<w:b/>").count(), 2);
    assert!(!part(&file, DOCUMENT).contains(['*', '\u{fffe}']));
}

#[test]
fn html_stays_text_and_only_web_links_can_be_clicked() {
    let file = write::docx("<b>x</b> [run](file:///C:/a.exe)").unwrap();
    assert_has(&file, DOCUMENT, &["&lt;b&gt;", ">run<"]);
    assert!(!part(&file, "word/_rels/document.xml.rels").contains("a.exe"));
}

#[test]
fn a_table_reads_the_same_in_every_notation() {
    for text in [
        "name,sum\n张三,\"1,200\"\n",
        "name, sum\r\n\r\n张三, \"1,200\"",
        "name\tsum\n张三\t1,200",
        "name;sum\n张三;1,200",
        "Here:\n```markdown\n| name | sum |\n|:--|--:|\n| **张三** | 1,200 |\n```\n",
        r#"[{"name":"张三","sum":"1,200"}]"#,
        r#"[["name","sum"],["张三","1,200"]]"#,
    ] {
        assert_eq!(write::rows(text), table(&[&["name", "sum"], &["张三", "1,200"]]), "{text}");
    }
}

#[test]
fn amounts_and_dates_get_values_and_formats() {
    for (text, expected, format) in [
        ("1,234.50", 1234.5, "#,##0.00"),
        ("-¥8.00", -8.0, "&quot;¥&quot;#,##0.00"),
        ("12.3%", 0.123, "0.0%"),
        ("2024-03-01", 45352.0, "yyyy-mm-dd"),
        ("2024-03-01T12:00", 45352.5, "yyyy-mm-dd hh:mm"),
    ] {
        let file = write::xlsx(&table(&[&["h"], &[text]])).unwrap();
        assert_eq!(number(&file, "Sheet1", "A2"), Some(expected), "{text}");
        assert_has(&file, "xl/styles.xml", &[format]);
    }
}

#[test]
fn identifiers_and_formulas_stay_text() {
    for text in [
        "007",
        "13800138000",
        "+8613800138000",
        "110101199003071234",
        "=1+1",
        "-A1",
        "@x",
        "1,23",
        "2023-02-29",
        "1e5",
    ] {
        let file = write::xlsx(&table(&[&["h"], &[text]])).unwrap();
        assert_eq!(value(&file, "Sheet1", "A2"), Data::String(text.into()));
        assert_eq!(formula(&file, "Sheet1", "A2"), "");
    }
}

#[test]
fn query_results_keep_their_types() {
    let file =
        write::xlsx_typed(&["a".into()], &[vec![json!("12"), json!(13800138000u64), json!("2024-03-01")]])
            .unwrap();
    assert_eq!(value(&file, "Sheet1", "A2"), Data::String("12".into()));
    assert_eq!(value(&file, "Sheet1", "B2"), Data::Float(13800138000.0));
    assert!(value(&file, "Sheet1", "C2").is_datetime());
}

#[test]
fn what_a_sheet_cannot_hold_is_refused() {
    assert!(advice(write::xlsx(&[])).contains("no rows"));
    assert!(advice(write::xlsx(&[vec!["x".repeat(40_000)]])).contains("32767"));
}

#[test]
fn csv_is_marked_quoted_and_guarded() {
    let bytes = write::csv(&table(&[&["张三", "=1", "a, @b", "-5"]]));
    assert_eq!(String::from_utf8(bytes).unwrap(), "\u{feff}张三,'=1,\"a, @b\",-5\r\n");
}

#[test]
fn a_draft_is_read_from_its_leading_lines() {
    let draft = Draft::parse(
        "收件人：张三 <z@example.com>、李四\nCc: \"Li, Lei\" <l@example.com>\nSubject: Re: 报价\n\nTo: whom\nit may concern",
    );
    assert_eq!(draft.to, ["张三 <z@example.com>", "李四"]);
    assert_eq!(draft.cc, ["\"Li, Lei\" <l@example.com>"]);
    assert_eq!((&*draft.subject, &*draft.body), ("Re: 报价", "To: whom\nit may concern"));
}

#[test]
fn a_draft_is_unsent_legible_and_takes_no_injected_header() {
    let draft = Draft {
        to: vec!["Ann".into(), "b@example.com".into()],
        subject: "Hi\r\nBcc: x".into(),
        body: "你好\n再见".into(),
        ..Draft::default()
    };
    let mail = String::from_utf8(write::eml(&draft).unwrap()).unwrap();
    assert!(mail.starts_with("X-Unsent: 1\r\n") && mail.ends_with("\r\n\r\n你好\r\n再见"), "{mail}");
    assert!(!mail.contains("\nBcc") && mail.matches('@').count() == 1, "{mail}");
}

#[test]
fn a_chinese_name_without_an_address_is_a_valid_empty_group() {
    let mail = write::eml(&Draft { to: vec!["李四".into()], ..Draft::default() }).unwrap();
    assert!(String::from_utf8(mail).unwrap().contains("To: =?utf-8?B?5p2O5Zub?= :;\r\n"));
}

#[test]
fn a_long_line_and_an_attachment_are_encoded() {
    let draft = Draft {
        body: "长".repeat(400),
        attachments: vec![("a.bin".into(), vec![0, 255, 1])],
        ..Draft::default()
    };
    let mail = String::from_utf8(write::eml(&draft).unwrap()).unwrap();
    assert!(mail.lines().all(|line| line.len() < 100) && mail.contains("AP8B"), "{mail}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..Default::default() })]

    #[test]
    fn any_markdown_gives_well_formed_xml(markdown in r"(\*\*|[-*>#|`<&\x01\n a，]|\n\n|1\. |\n\|a\|\n\|-\|\n|\[a\]\(http://b\)){0,30}") {
        let xml = part(&write::docx(&markdown).unwrap(), DOCUMENT);
        prop_assert!(!xml.contains(['\x01', '\u{fffe}']), "illegal character");
        let mut reader = quick_xml::Reader::from_str(&xml);
        while reader.read_event()? != quick_xml::events::Event::Eof {}
    }

    #[test]
    fn written_csv_reads_back(cells in prop::collection::vec("[a表]([a表,;|\" \n]{0,5}a)?", 2..5)) {
        let rows = vec![vec!["h".to_owned(); cells.len()], cells];
        prop_assert_eq!(write::rows(str::from_utf8(&write::csv(&rows))?), rows);
    }

    #[test]
    fn text_without_header_lines_is_all_body(body in "[a表:： ][a表:： \n]{0,20}") {
        prop_assert_eq!(Draft::parse(&body), Draft { body, ..Draft::default() });
    }
}
