//! Builds small files of each kind, and reads them back.

use std::io::{Cursor, Write};

use deskhand_documents::read::{self, Document};
use deskhand_documents::{Result, kind};
use proptest::test_runner::{Config, RngSeed};
use zip::write::SimpleFileOptions;

pub fn open(name: &str, bytes: &[u8]) -> Result<Document> {
    read::read(kind::detect(name, bytes)?.kind, bytes)
}

pub fn text_of(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let parts = open(name, bytes.as_ref()).unwrap().parts;
    parts.into_iter().map(|part| part.text).collect::<Vec<_>>().join("\n")
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases: 128, failure_persistence: None, ..Config::default() }
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn compound(streams: &[(&str, &[u8])]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (name, bytes) in streams {
        file.create_stream(name).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

/// Relations from their roles and targets. Each one's id is its target.
pub fn relations(targets: &[(&str, &str)]) -> String {
    let each =
        targets.iter().map(|(role, to)| format!("<Relationship Id='{to}' Type='x/{role}' Target='{to}'/>"));
    format!("<Relationships>{}</Relationships>", each.collect::<String>())
}

/// A Word file from its body, and from other parts by their roles.
pub fn docx(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let names: Vec<String> = (0..others.len()).map(|index| format!("/word/part{index}.xml")).collect();
    let targets: Vec<_> = others.iter().zip(&names).map(|((role, _), name)| (*role, name.as_str())).collect();
    let (document, related) =
        (format!("<w:document><w:body>{body}</w:body></w:document>"), relations(&targets));
    let mut entries = vec![("word/document.xml", &*document), ("word/_rels/document.xml.rels", &related)];
    entries.extend(others.iter().zip(&names).map(|((_, xml), name)| (&name[1..], *xml)));
    zip(&entries)
}

/// A PDF from its pages' drawing commands. `/F` is Helvetica, `/C` a Chinese font and `/I` a picture.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    pdf_with(pages, "")
}

pub fn pdf_with(pages: &[&str], page_entries: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 7 + 2 * index)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_string(),
        format!(
            "<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]\
             /Resources<</Font<</F 3 0 R/C 4 0 R>>/XObject<</I 6 0 R>>>>>>",
            pages.len()
        ),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".into(),
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[5 0 R]>>".into(),
        "<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 1000\
         /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>"
            .into(),
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>\nstream\nx\nendstream"
            .into(),
    ];
    for page in pages {
        objects.push(format!("<</Type/Page/Parent 2 0 R/Contents {} 0 R{page_entries}>>", objects.len() + 2));
        objects.push(format!("<</Length {}>>\nstream\n{page}\nendstream", page.len()));
    }
    let (mut file, mut index) = ("%PDF-1.4\n".to_string(), String::new());
    for (object, number) in objects.iter().zip(1..) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    file += &format!("xref\n0 {size}\n0000000000 65535 f \n{index}");
    file += &format!("trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF");
    file.into()
}
