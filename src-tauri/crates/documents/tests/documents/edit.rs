//! Edits to text files and Word templates change only what was asked.

use deskhand_documents::edit::{Change, template, text};
use deskhand_documents::write;
use encoding_rs::{BIG5, GBK};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::office::{advice, assert_has, pairs, part, patched, with_part};

const DOCUMENT: &str = "word/document.xml";

#[test]
fn edits_keep_the_encoding_and_line_endings() {
    let savers: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| GBK.encode(text).0.into(),
        |text| BIG5.encode(text).0.into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in savers {
        let file = save("本公司的工作安排\r\n自即日起\r\n不得有外出");
        let replaced = text::replace(&file, "日起\n不得", "日\n可以", false).unwrap();
        assert_eq!(replaced.bytes, save("本公司的工作安排\r\n自即日\r\n可以有外出"));
        assert_eq!(replaced.changes[0].place, "2");
        let appended = text::append(&file, "完", false).unwrap();
        assert_eq!(appended.bytes, [&file, &save("\r\n完")[save("").len()..]].concat());
        assert_eq!(appended.changes, [Change { place: "4".into(), before: "".into(), after: "完".into() }]);
    }
}

#[test]
fn a_stray_byte_does_not_change_how_utf8_is_edited() {
    let file = ["会议纪要".as_bytes(), b"\xff", "周一".as_bytes()].concat();
    let edited = text::replace(&file, "周一", "周二", false).unwrap();
    assert_eq!(edited.bytes, ["会议纪要".as_bytes(), b"\xff", "周二".as_bytes()].concat());
}

#[test]
fn unclear_or_unwritable_text_edits_are_refused() {
    assert!(advice(text::replace(b"aaa", "aa", "b", false)).contains("more than once"));
    assert!(advice(text::replace(b"aaa", "c", "b", false)).contains("not in the file"));
    assert!(advice(text::append(&GBK.encode("姓名,金额\n").0, "好😀", false)).contains("cannot hold: 😀."));
    assert!(advice(text::append(b"PK\x03\x04\0", "a", false)).contains("not a text file"));
}

#[test]
fn only_added_csv_cells_are_guarded() {
    assert_eq!(text::append(b"a,=1\n", "=2,b", true).unwrap().bytes, b"a,=1\n'=2,b\n");
    assert_eq!(text::replace(b"a,x=1", "x", "", true).unwrap().bytes, b"a,'=1");
    assert_eq!(text::replace(b"ax,=1", "x,", "=y,", true).unwrap().bytes, b"a=y,=1");
    assert_eq!(text::append(b"a\n", "张", true).unwrap().bytes, "\u{feff}a\n张\n".as_bytes());
}

fn document(runs: &str) -> Vec<u8> {
    patched(&write::docx("").unwrap(), DOCUMENT, "<w:p/>", &format!("<w:p>{runs}</w:p>"))
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn words(file: &[u8]) -> String {
    part(file, DOCUMENT)
        .split('<')
        .filter_map(|piece| Some(piece.split_once('>')?.1.trim_matches(['\r', '\n'])))
        .collect()
}

#[test]
fn every_form_is_filled_and_values_are_not_searched() {
    let file = document(&run("{{ a }} {b} ${c} «d» 【姓名】 [f] [note] [1]"));
    assert_eq!(template::placeholders(&file).unwrap(), ["a", "c", "d"]);
    let values = pairs(&[("A", "{b}"), ("b", "2"), ("${c}", "<3"), ("d", "4"), ("姓名", "5"), ("f", "6")]);
    assert_eq!(words(&template::fill(&file, &values).unwrap().bytes), "{b} 2 &lt;3 4 5 6 [note] [1]");
}

#[test]
fn single_brackets_count_when_there_is_no_surer_form() {
    assert_eq!(template::placeholders(&document(&run("【姓名】 [date] [1] [ ]"))).unwrap(), ["姓名", "date"]);
}

#[test]
fn missing_and_unknown_values_are_named() {
    let refusal = advice(template::fill(&document(&run("{{a}}{{b}}")), &pairs(&[("a", "1"), ("z", "2")])));
    assert!(refusal.contains("given for: b.") && refusal.contains("called: z.") && refusal.contains("a, b"));
}

#[test]
fn headers_text_boxes_and_merge_fields_are_filled_in_their_own_formatting() {
    let text_box =
        format!("<w:r><w:pict><w:txbxContent><w:p>{}</w:p></w:txbxContent></w:pict></w:r>", run("{{b}}"));
    let field = format!(r#"<w:fldSimple w:instr="MERGEFIELD b">{}</w:fldSimple>"#, run("«b»"));
    let file =
        document(&format!("<w:r><w:rPr><w:b/></w:rPr><w:t>{{{{</w:t></w:r>{text_box}{}{field}", run("a}}")));
    let file = with_part(&file, "word/header1.xml", &format!("<w:hdr><w:p>{}</w:p></w:hdr>", run("{{c}}")));
    let link = r#"<Relationship Id="h" Type="x/header" Target="header1.xml"/></Relationships>"#;
    let file = patched(&file, "word/_rels/document.xml.rels", "</Relationships>", link);
    let filled = template::fill(&file, &pairs(&[("a", "1\n2"), ("b", "B"), ("c", "C")])).unwrap().bytes;
    assert_eq!(words(&filled), "12BB");
    assert_has(
        &filled,
        DOCUMENT,
        &[r#"<w:b/></w:rPr><w:t xml:space="preserve">1</w:t><w:br/>"#, r#"w:fldLock="1""#],
    );
    assert_has(&filled, "word/header1.xml", &[">C<"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

    #[test]
    fn a_placeholder_is_filled_however_word_split_it(cuts in prop::collection::vec(any::<bool>(), 16)) {
        let pieces = "致{{姓名}}：${b}。".chars().zip(cuts).map(|(c, cut)| if cut { format!("{c}|") } else { c.into() });
        let runs: String = pieces.collect::<String>().split('|').map(run).collect();
        let filled = template::fill(&document(&runs), &pairs(&[("姓名", "张三"), ("b", "")])).unwrap();
        prop_assert_eq!(words(&filled.bytes), "致张三：。");
    }

    #[test]
    fn undecodable_bytes_around_an_edit_survive(noise in prop::collection::vec(0x80..=0xffu8, 0..12), more in prop::collection::vec(0x80..=0xffu8, 0..12)) {
        let file = |middle: &str| [b"\xef\xbb\xbf", &*noise, middle.as_bytes(), &more].concat();
        prop_assert_eq!(text::replace(&file("old"), "old", "新", false).unwrap().bytes, file("新"));
    }
}
