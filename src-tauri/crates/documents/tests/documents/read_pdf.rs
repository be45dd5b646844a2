//! PDFs: reading order, tables, Chinese, scans and passwords.

use deskhand_documents::Error;
use deskhand_documents::read::Position;
use pdf_oxide::editor::{DocumentEditor, EncryptionAlgorithm, EncryptionConfig, SaveOptions};

use crate::build::{open, pdf, pdf_with, text_of};

const PICTURE: &str = "q 600 0 0 800 0 0 cm /I Do Q\n";

fn at(x: usize, y: usize, text: &str) -> String {
    if text.is_ascii() {
        return format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n");
    }
    let codes: String = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
    format!("BT /C 10 Tf {x} {y} Td <{codes}> Tj ET\n")
}

fn drawn(pieces: &[(usize, usize, &str)]) -> String {
    text_of("a.pdf", pdf(&[&pieces.iter().map(|(x, y, text)| at(*x, *y, text)).collect::<String>()]))
}

#[test]
fn the_left_column_is_read_before_the_right() {
    let lines: Vec<String> = (0..24).map(|line| format!("This is sentence number {line}.")).collect();
    let mut pieces: Vec<_> = lines
        .iter()
        .enumerate()
        .map(|(n, line)| (50 + n / 12 * 250, 700 - n % 12 * 12, line.as_str()))
        .collect();
    pieces.push((200, 750, "Drawn last"));
    assert_eq!(drawn(&pieces), format!("Drawn last\n{}", lines.join("\n")));
}

#[test]
fn a_row_stays_on_one_line_when_a_cell_wraps_or_is_empty() {
    let head = [(50, 700, "品名"), (150, 700, "说明"), (300, 700, "金额")];
    let wrapped = [(50, 680, "纸"), (150, 680, "双面打"), (150, 668, "印用"), (300, 680, "120")];
    let text = drawn(&[&head[..], &wrapped, &[(50, 648, "墨"), (300, 648, "45")]].concat());
    assert_eq!(text, "|品名|说明|金额|\n|-|-|-|\n|纸|双面打印用|120|\n|墨||45|");
}

#[test]
fn a_wrapped_last_cell_does_not_end_its_table() {
    let first = [(50, 700, "Pen"), (150, 700, "Blue ink, sold"), (150, 688, "by the box")];
    let text = drawn(&[&first[..], &[(50, 670, "Pad"), (150, 670, "Ruled")]].concat());
    assert_eq!(text, "|Pen|Blue ink, sold by the box|\n|-|-|\n|Pad|Ruled|");
}

#[test]
fn a_filled_field_stands_beside_its_label() {
    let field = "/Annots[<</Subtype/Widget/Rect[100 694 200 712]/V<FEFF674E96F7>>>]";
    assert_eq!(text_of("a.pdf", pdf_with(&[&at(50, 700, "Name:")], field)), "Name: 李雷");
}

#[test]
fn a_table_drawn_column_by_column_is_read_row_by_row() {
    let text = drawn(&[(50, 700, "Net"), (50, 688, "Tax"), (200, 700, "100"), (200, 688, "13")]);
    assert_eq!(text, "|Net|100|\n|-|-|\n|Tax|13|");
}

#[test]
fn chinese_is_joined_across_gaps_and_line_ends() {
    let pieces =
        [(50, 730, "合"), (70, 730, "同"), (50, 700, "甲方逾期付款的应当按日支付违约"), (50, 686, "金。")];
    assert_eq!(drawn(&pieces), "合同\n甲方逾期付款的应当按日支付违约金。");
}

#[test]
fn a_page_drawn_sideways_reads_as_if_upright() {
    let table = [at(50, 500, "Net"), at(200, 500, "100"), at(50, 480, "Tax"), at(200, 480, "13")].concat();
    for turn in ["0 1 -1 0 600 0", "0 -1 1 0 0 800", "-1 0 0 -1 600 800"] {
        let file = pdf(&[&format!("{turn} cm {table}")]);
        assert_eq!(text_of("a.pdf", file), "|Net|100|\n|-|-|\n|Tax|13|", "{turn}");
    }
}

#[test]
fn pictured_pages_are_reported_and_blank_ones_are_not() {
    let document = open("a.pdf", &pdf(&["", PICTURE, &at(50, 700, "Terms")])).unwrap();
    assert_eq!(document.unread_pages, [2]);
    assert_eq!((&document.parts[2].position, &*document.parts[2].text), (&Position::Page(3), "Terms"));
}

#[test]
fn a_scan_is_a_scan_despite_the_scanners_stamp() {
    let page = PICTURE.to_string() + &at(400, 20, "扫描全能王创建");
    assert_eq!(open("a.pdf", &pdf(&[&page])), Err(Error::Scanned));
}

#[test]
fn only_a_real_password_keeps_a_file_closed() {
    let locked = |password: &str| {
        let lock = EncryptionConfig::new(password, "owner").with_algorithm(EncryptionAlgorithm::Rc4_128);
        let mut editor = DocumentEditor::from_bytes(pdf(&[&at(50, 700, "Terms")])).unwrap();
        editor.save_to_bytes_with_options(SaveOptions::with_encryption(lock)).unwrap()
    };
    assert_eq!(text_of("a.pdf", locked("")), "Terms");
    assert_eq!(open("a.pdf", &locked("secret")), Err(Error::PasswordProtected));
}
