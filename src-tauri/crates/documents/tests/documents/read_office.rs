//! Word documents and PowerPoint decks.

use deskhand_documents::Error;
use deskhand_documents::read::Position;
use proptest::prelude::*;

use crate::build::{docx, open, relations, seeded, text_of, zip};

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

fn numbered(list: u32, depth: u32, text: &str) -> String {
    paragraph(&format!("<w:numPr><w:ilvl w:val='{depth}'/><w:numId w:val='{list}'/></w:numPr>"), text)
}

#[test]
fn clauses_carry_the_numbers_that_word_shows() {
    let numbering = "<n><abstractNum abstractNumId='0'>\
        <lvl ilvl='0'><start val='1'/><numFmt val='chineseCounting'/><lvlText val='第%1条'/></lvl>\
        <lvl ilvl='1'><start val='1'/><numFmt val='decimal'/><isLgl/><lvlText val='%1.%2'/></lvl></abstractNum>\
        <num numId='1'><abstractNumId val='0'/></num><num numId='2'><abstractNumId val='0'/>\
        <lvlOverride ilvl='0'><startOverride val='11'/></lvlOverride></num></n>";
    let styles = "<s><style styleId='1'><name val='heading 1'/><pPr><numPr><numId val='1'/></numPr></pPr></style>\
        <style styleId='mine'><basedOn val='1'/></style></s>";
    let heading = |text| paragraph("<w:pStyle w:val='mine'/>", text);
    let body =
        [heading("总则"), numbered(1, 1, "甲"), heading("付款"), numbered(1, 1, "乙"), numbered(2, 0, "丙")];
    let file = docx(&body.concat(), &[("numbering", numbering), ("styles", styles)]);
    assert_eq!(text_of("a.docx", &file), "# 第一条 总则\n1.1 甲\n# 第二条 付款\n2.1 乙\n第十一条 丙");
    assert_eq!(open("a.docx", &file).unwrap().parts[1].position, Position::Section("第二条 付款".into()));
}

#[test]
fn tracked_changes_read_as_accepted() {
    let (old, new) = (run("30"), run("60"));
    let body = format!(
        "{}<w:p><w:del>{old}</w:del><w:moveFrom>{old}</w:moveFrom><w:ins>{new}</w:ins></w:p>\
         <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{old}</w:p></w:tc></w:tr></w:tbl>",
        paragraph("<w:rPr><w:del/></w:rPr>", "Days: ")
    );
    assert_eq!(text_of("a.docx", docx(&body, &[])), "Days: 60");
}

#[test]
fn fields_show_their_results_and_controls_their_content() {
    let mark = |kind| format!("<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>");
    let field = |code: &str, result| {
        let code = format!("<w:r><w:instrText>IF</w:instrText></w:r>{code}");
        [mark("begin"), code, mark("separate"), run(result), mark("end")].concat()
    };
    let body =
        format!("<w:sdt><w:sdtContent><w:p>{}</w:p></w:sdtContent></w:sdt>", field(&field("", "1"), "yes"));
    assert_eq!(text_of("a.docx", docx(&body, &[])), "yes");
}

#[test]
fn text_boxes_notes_and_headers_appear_once() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "Boxed"));
    let body = format!(
        "<w:p>{}<w:r><w:endnoteReference w:id='2'/><mc:AlternateContent><mc:Choice>{text_box}</mc:Choice>\
         <mc:Fallback>{text_box}</mc:Fallback></mc:AlternateContent></w:r></w:p>",
        run("Body")
    );
    let notes = format!("<n><w:endnote w:id='2'>{}</w:endnote></n>", paragraph("", "Source"));
    let [header, footer] = ["机密", "第 1 页"].map(|text| format!("<h>{}</h>", paragraph("", text)));
    let file =
        docx(&body, &[("endnotes", &notes), ("header", &header), ("header", &header), ("footer", &footer)]);
    assert_eq!(text_of("a.docx", file), "Body[^1]\nBoxed\n[^1]: Source\nHeader: 机密");
}

#[test]
fn merged_labels_repeat_down_and_merged_figures_do_not() {
    let cell = |merge: &str, text| format!("<w:tc><w:tcPr>{merge}</w:tcPr>{}</w:tc>", paragraph("", text));
    let (first, rest) = ("<w:vMerge w:val='restart'/>", "<w:vMerge/>");
    let rows = [
        cell("<w:gridSpan w:val='2'/>", "项目") + &cell("", "金额"),
        cell(first, "行政") + &cell("", "纸|笔") + &cell(first, "120"),
        cell(rest, "") + &cell("", "墨") + &cell(rest, ""),
    ];
    let file = docx(&format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", rows.join("</w:tr><w:tr>")), &[]);
    assert_eq!(text_of("a.docx", file), "|项目||金额|\n|-|-|-|\n|行政|纸\\|笔|120|\n|行政|墨||");
}

#[test]
fn nesting_is_read_to_a_depth_and_refused_beyond_it() {
    let nested = |depth| {
        let (down, up) = ("<tbl><tr><tc>".repeat(depth), "</tc></tr></tbl>".repeat(depth));
        docx(&format!("{down}{}{up}", paragraph("", "deep")), &[])
    };
    assert_eq!(text_of("a.docx", nested(60)), "deep");
    assert!(matches!(open("a.docx", &nested(10_000)), Err(Error::Damaged(_))));
}

#[test]
fn slides_come_in_presentation_order_with_groups_charts_and_notes() {
    let shape = |role: &str, text: &str| {
        format!(
            "<sp><nvSpPr><nvPr><ph type='{role}'/></nvPr></nvSpPr><txBody><p><r><t>{text}</t></r></p></txBody></sp>"
        )
    };
    let slide = format!(
        "<sld><grpSp>{}</grpSp>{}<chart r:id='c.xml'/></sld>",
        shape("body", "增长"),
        shape("title", "收入")
    );
    let point = |text| format!("<pt idx='0'><v>{text}</v></pt>");
    let chart = format!(
        "<c><ser><tx>{}</tx><cat>{}</cat><val>{}</val></ser></c>",
        point("华东"),
        point("Q1"),
        point("12")
    );
    let file = zip(&[
        (
            "ppt/presentation.xml",
            "<p><sldIdLst><sldId id='1' r:id='b.xml'/><sldId id='2' r:id='a.xml'/></sldIdLst></p>",
        ),
        ("ppt/_rels/presentation.xml.rels", &relations(&[("slide", "a.xml"), ("slide", "b.xml")])),
        ("ppt/a.xml", &slide),
        ("ppt/b.xml", "<sld/>"),
        ("ppt/_rels/a.xml.rels", &relations(&[("notesSlide", "../n.xml"), ("chart", "c.xml")])),
        ("ppt/c.xml", &chart),
        ("n.xml", &format!("<notes>{}{}</notes>", shape("body", "慢讲"), shape("sldNum", "2"))),
    ]);
    let second = open("a.pptx", &file).unwrap().parts.remove(1);
    assert_eq!(second.position, Position::Slide(2));
    assert_eq!(second.text, "# 收入\n- 增长\n\n||Q1|\n|-|-|\n|华东|12|\n\nNotes: 慢讲");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_survives_any_division_into_runs(runs in prop::collection::vec("[a合𠮷<&>'*_]{1,5}", 1..6)) {
        let body: String = runs.iter().map(|text| run(&text.replace('&', "&amp;").replace('<', "&#60;"))).collect();
        prop_assert_eq!(text_of("a.docx", docx(&format!("<w:p>{body}</w:p>"), &[])), runs.concat());
    }

    #[test]
    fn broken_xml_is_read_or_called_damaged(body in "(</?(p|r|t|tbl|tr|tc)/?>|[<>&;' 合]){0,12}") {
        prop_assert!(matches!(open("a.docx", &docx(&body, &[])), Ok(_) | Err(Error::Damaged(_))));
    }
}
