//! What surrounds a document's body: the page, the styles, the numbering and the package.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::List;
use crate::write::escape;
use crate::{Error, Result};

/// Word nests lists this deep.
pub const LEVELS: usize = 9;
pub const RULE: &str = r#"<w:p><w:pPr><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="A6A6A6"/></w:pBdr></w:pPr></w:p>"#;

/// A4 with margins of an inch, in twentieths of a point.
const PAGE: &str = r#"<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>"#;
const TEXT_WIDTH: usize = 11906 - 2 * 1440;

const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
/// Without this, Word opens the document in Compatibility Mode.
const SETTINGS: &str = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;

pub(super) fn package(body: &str, lists: &[List], links: &[String]) -> Result<Vec<u8>> {
    let mut types = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>"#.to_owned();
    let relation = |id: &str, kind: &str, target: &str, mode: &str| {
        format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" Target="{target}"{mode}/>"#)
    };
    let (mut parts, mut relations) = (Vec::new(), String::new());
    for (name, xml) in [
        ("document", format!("<w:body>{body}{PAGE}</w:body>")),
        ("styles", styles()),
        ("numbering", numbering(lists)),
        ("settings", SETTINGS.into()),
    ] {
        let kind = if name == "document" { "document.main" } else { name };
        types += &format!(
            r#"<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#
        );
        if name != "document" {
            relations += &relation(name, name, &format!("{name}.xml"), "");
        }
        let xml = format!(r#"<w:{name} xmlns:w="{WORD}" xmlns:r="{RELATIONS}">{xml}</w:{name}>"#);
        parts.push((format!("word/{name}.xml"), xml));
    }
    for (index, link) in links.iter().enumerate() {
        relations +=
            &relation(&format!("link{index}"), "hyperlink", &escape(link), r#" TargetMode="External""#);
    }
    let listed =
        |all: &str| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{all}</Relationships>"#);
    let front = [
        ("[Content_Types].xml".into(), format!(r#"<Types xmlns="{PACKAGE}/content-types">{types}</Types>"#)),
        ("_rels/.rels".into(), listed(&relation("main", "officeDocument", "word/document.xml", ""))),
        ("word/_rels/document.xml.rels".into(), listed(&relations)),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in front.into_iter().chain(parts) {
        zip.start_file(name, SimpleFileOptions::default()).map_err(Error::damaged)?;
        write!(zip, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)
            .map_err(Error::damaged)?;
    }
    Ok(zip.finish().map_err(Error::damaged)?.into_inner())
}

pub fn indent(level: usize) -> usize {
    480 * (level + 1)
}

pub fn table_start(columns: usize) -> String {
    let grid = format!(r#"<w:gridCol w:w="{}"/>"#, TEXT_WIDTH / columns.max(1)).repeat(columns);
    format!(
        r#"<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0020" w:firstRow="1"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
    )
}

fn styles() -> String {
    const FIXED: &str = r#"<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="20"/>"#;
    const SHADE: &str = r#"<w:shd w:val="clear" w:color="auto" w:fill="F2F2F2"/>"#;
    let paragraph = |id: &str, name: &str, layout: &str, look: &str| {
        format!(
            r#"<w:style w:type="paragraph" w:styleId="{id}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>"#
        )
    };
    let character = |id: &str, look: &str| {
        format!(
            r#"<w:style w:type="character" w:styleId="{id}"><w:name w:val="{id}"/><w:rPr>{look}</w:rPr></w:style>"#
        )
    };
    let mut xml = concat!(
        r#"<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:eastAsia="Microsoft YaHei" w:cs="Calibri"/>"#,
        r#"<w:sz w:val="22"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault>"#,
        r#"<w:pPrDefault><w:pPr><w:spacing w:after="140" w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>"#,
        r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>"#,
    )
    .to_owned();
    for (level, size) in (1..).zip([36, 30, 26, 24, 22, 22]) {
        let layout = format!(
            r#"<w:keepNext/><w:spacing w:before="260" w:after="120"/><w:outlineLvl w:val="{}"/>"#,
            level - 1
        );
        let look = format!(r#"<w:b/><w:sz w:val="{size}"/>"#);
        xml += &paragraph(&format!("Heading{level}"), &format!("heading {level}"), &layout, &look);
    }
    let bar = r#"<w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="BFBFBF"/></w:pBdr><w:ind w:left="360"/>"#;
    xml += &paragraph("Quote", "Quote", bar, r#"<w:color w:val="595959"/>"#);
    xml += &paragraph("Code", "Code", SHADE, FIXED);
    xml += &paragraph("ListParagraph", "List Paragraph", r#"<w:spacing w:after="60"/>"#, "");
    xml += &paragraph("TableText", "Table Text", r#"<w:spacing w:before="40" w:after="40"/>"#, "");
    xml += &character("InlineCode", &format!("{FIXED}{SHADE}"));
    xml += &character("Hyperlink", r#"<w:color w:val="0563C1"/><w:u w:val="single"/>"#);
    let borders = ["top", "left", "bottom", "right", "insideH", "insideV"]
        .map(|side| format!(r#"<w:{side} w:val="single" w:sz="4" w:space="0" w:color="808080"/>"#))
        .concat();
    xml += r#"<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/>"#;
    xml += &format!("<w:tblPr><w:tblBorders>{borders}</w:tblBorders>");
    xml += r#"<w:tblCellMar><w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/></w:tblCellMar></w:tblPr>"#;
    xml + &format!(r#"<w:tblStylePr w:type="firstRow"><w:tcPr>{SHADE}</w:tcPr></w:tblStylePr></w:style>"#)
}

fn numbering(lists: &[List]) -> String {
    let (mut definitions, mut uses) = (String::new(), String::new());
    for (id, list) in (1..).zip(lists) {
        definitions += &format!(r#"<w:abstractNum w:abstractNumId="{id}">"#);
        for level in 0..=list.level {
            let (format, marker) = match list.first {
                Some(_) => ("decimal", format!("%{}.", level + 1)),
                None => ("bullet", ["•", "–"][level % 2].into()),
            };
            let (first, left) = (list.first.unwrap_or(1), indent(level));
            definitions += &format!(
                r#"<w:lvl w:ilvl="{level}"><w:start w:val="{first}"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{marker}"/><w:pPr><w:ind w:left="{left}" w:hanging="360"/></w:pPr></w:lvl>"#
            );
        }
        definitions += "</w:abstractNum>";
        uses += &format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#);
    }
    definitions + &uses
}
