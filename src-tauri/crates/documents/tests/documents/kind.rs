//! Files are known by their content.

use deskhand_documents::Error;
use deskhand_documents::kind::{Kind, detect, is_document_name};

use crate::build::{compound, docx, pdf, zip};

#[test]
fn content_decides_the_kind() {
    let spreadsheet = "application/vnd.oasis.opendocument.spreadsheet";
    for (name, bytes, kind, misnamed) in [
        ("a.DOCM", docx("", &[]), Kind::Docx, false),
        ("a.wps", docx("", &[]), Kind::Docx, false),
        ("a.pdf", docx("", &[]), Kind::Docx, true),
        ("scan", pdf(&[""]), Kind::Pdf, false),
        ("a.txt", pdf(&[""]), Kind::Pdf, true),
        ("a.wps", compound(&[("WordDocument", b"x")]), Kind::Doc, false),
        ("a.et", compound(&[("Workbook", b"x")]), Kind::Xls, false),
        ("a.dps", compound(&[("PowerPoint Document", b"x")]), Kind::Ppt, false),
        ("a.xlsb", zip(&[("xl/workbook.bin", "x")]), Kind::Xlsb, false),
        ("a.xls", zip(&[("xl/workbook.xml", "x")]), Kind::Xlsx, true),
        ("a.ods", zip(&[("mimetype", spreadsheet)]), Kind::Ods, false),
        ("a.db", b"SQLite format 3\0".into(), Kind::Sqlite, false),
        ("a.xls", b"\n<TABLE><tr><td>1".into(), Kind::Html, true),
        ("a.xls", b"name\tsum\nLi\t3".into(), Kind::Csv, true),
        ("a.doc", b"{\\rtf1 x}".into(), Kind::Rtf, true),
        ("a.doc", b"MIME-Version: 1.0\n\nx".into(), Kind::Eml, true),
        ("a.md", b"<div>A PDF starts with %PDF-".into(), Kind::Markdown, false),
        ("a.txt", Vec::new(), Kind::Text, false),
        ("a.ini", b"x=1".into(), Kind::Text, false),
    ] {
        assert_eq!(
            detect(name, &bytes).map(|found| (found.kind, found.misnamed)),
            Ok((kind, misnamed)),
            "{name}"
        );
    }
}

#[test]
fn each_refusal_says_which() {
    let wrongly = |what: &str| Error::WronglyNamed(what.into());
    let locked_sheet =
        [("mimetype", "opendocument.spreadsheet"), ("META-INF/manifest.xml", "<encryption-data/>")];
    for (name, bytes, error) in [
        ("a.pdf", b"Dear Li".into(), wrongly("plain text")),
        ("a.docx", b"\x89PNG\r\n\x1a\n\0\0".into(), wrongly("a PNG image")),
        ("a.pdf", b"MZ\x90\0".into(), wrongly("a program")),
        ("a.docx", zip(&[("photo.jpg", "x")]), wrongly("a zip archive")),
        ("a.zip", zip(&[("photo.jpg", "x")]), Error::Unsupported),
        ("a.bin", b"\x01\0\x02".into(), Error::Unsupported),
        ("a.xlsx", compound(&[("EncryptedPackage", b"x")]), Error::PasswordProtected),
        ("a.ods", zip(&locked_sheet), Error::PasswordProtected),
    ] {
        assert_eq!(detect(name, &bytes), Err(error), "{name}");
    }
}

#[test]
fn empty_and_cut_files_are_damaged() {
    for (name, bytes) in [("a.docx", docx("", &[])), ("a.pdf", pdf(&[""])), ("a.doc", compound(&[]))] {
        for length in [0, 2, bytes.len() / 2] {
            let found = detect(name, &bytes[..length]);
            assert!(matches!(found, Err(Error::Damaged(_))), "{name} cut to {length} gave {found:?}");
        }
    }
}

#[test]
fn a_zip_that_would_unpack_too_large_is_refused_from_its_index() {
    let mut bytes = docx("", &[]);
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    assert_eq!(detect("a.docx", &bytes), Err(Error::UnpacksTooLarge));
}

#[test]
fn an_indexer_skips_lock_files_and_other_files() {
    let names = ["合同.WPS", "a.pdf", "x\\~$合同.docx", "a.png", "pdf"];
    assert_eq!(names.map(is_document_name), [true, true, false, false, false]);
}
