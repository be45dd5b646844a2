//! The formats that are text underneath: HTML, Markdown, email and RTF.

use deskhand_documents::read::{Position, html_tables};
use encoding_rs::GBK;
use proptest::prelude::*;

use crate::build::{open, seeded, text_of};

#[test]
fn html_keeps_structure_and_drops_what_is_not_shown() {
    let html = "<title>t</title><style>p{}</style><script>a<b</script><h2>报<b>销</b></h2><p>A &amp;\n B\
        <div style='display: none'><div>x</div>y</div><ol start=3><li><p>one<li>two<ul><li>deep</ul></ol>\
        <table><tr><td><table><tr><th>项<th>额<tr><td>纸<td>12</table></table>";
    let expected = "## 报销\nA & B\n3. one\n4. two\n  - deep\n\n|项|额|\n|-|-|\n|纸|12|";
    assert_eq!(text_of("a.html", html), expected);
}

#[test]
fn html_tables_have_their_spans_expanded() {
    let html = "<table><tr><td rowspan=2>部门<td colspan=2>金额<td rowspan=2>备注<tr><td>收<td>支<tr><td>007</table>";
    let rows = [["部门", "金额", "金额", "备注"], ["部门", "收", "支", "备注"], ["007", "", "", ""]];
    assert_eq!(html_tables(&GBK.encode(html).0), [rows]);
}

#[test]
fn markdown_splits_at_headings_but_not_inside_code() {
    let parts = open("a.md", "intro\n# 一 *章*\n```\n# no\n```\nTwo\n---\n".as_bytes()).unwrap().parts;
    let positions: Vec<_> = parts.into_iter().map(|part| part.position).collect();
    assert_eq!(
        positions,
        [Position::Whole, Position::Section("一 章".into()), Position::Section("Two".into())]
    );
}

#[test]
fn an_email_gives_its_headers_html_body_and_attachment_names() {
    let mail = "From: =?gb2312?B?1cXI/Q==?= <z@example.com>\nTo: a@example.com, b@example.com\nCc: c@example.com\n\
        Date: Mon, 2 Mar 2026 09:30:00 +0800\nSubject: =?utf-8?B?5ZCI5ZCM?=\n\
        Content-Type: multipart/mixed; boundary=b\n\n\
        --b\nContent-Type: text/html; charset=gbk\nContent-Transfer-Encoding: quoted-printable\n\n<p>=C4=E3=BA=C3</p>\n\
        --b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename*=utf-8''%E5%8D%95.pdf\n\nx\n--b--";
    let expected = "From: 张三 <z@example.com>\nTo: a@example.com, b@example.com\nCc: c@example.com\n\
        Date: 2026-03-02T09:30:00+08:00\nSubject: 合同\nAttachments: 单.pdf\n\n你好";
    assert_eq!(text_of("a.eml", mail), expected);
}

#[test]
fn an_email_in_undeclared_gbk_is_decoded() {
    let mail = "Subject: 付款通知\n\n请在月底之前付款。";
    assert_eq!(text_of("a.eml", GBK.encode(mail).0), mail);
}

#[test]
fn rtf_gives_code_page_text_unicode_and_tables() {
    let rtf = r"{\rtf1{\fonttbl{\f0 SimSun;}}{\*\generator x}\'b8\'b6\'bf\'ee\'cd\'a8\'d6\'aa\u20070?{\deleted no}\par
\intbl a\cell\cell c\cell\row\pard end}";
    assert_eq!(text_of("a.doc", rtf), "付款通知书\n\n|a||c|\n|-|-|-|\n\nend");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn markdown_parts_join_up_to_the_text(text in "(# |\n|\r\n|```|---|===|> |- |  |章|a){0,24}") {
        let parts = open("a.md", text.as_bytes()).unwrap().parts;
        prop_assert_eq!(parts.into_iter().map(|part| part.text).collect::<String>(), text);
    }

    #[test]
    fn unclosed_and_stray_tags_lose_no_text(html in "(</?(table|tr|td|p|li|ol|h1|pre)>|<td (row|col)span=3>|7){0,30}") {
        prop_assert_eq!(text_of("a.html", &html).matches('7').count(), html.matches('7').count());
        for table in html_tables(html.as_bytes()) {
            prop_assert!(table.iter().all(|row| row.len() == table[0].len()));
        }
    }

    #[test]
    fn rtf_escapes_give_back_any_text(text in "[a<&{}\\\\合𠮷]{1,12}") {
        let escaped: String = text.encode_utf16().map(|unit| format!("\\u{}?", unit as i16)).collect();
        prop_assert_eq!(text_of("a.rtf", format!("{{\\rtf1 {escaped}}}")), text);
    }
}
