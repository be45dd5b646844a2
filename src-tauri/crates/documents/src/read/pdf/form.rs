//! What was typed into a form's fields, or onto the page, which lies outside the page's content.
//!
//! The library's own list of annotations searches all pages for each page, which takes quadratic time.

use pdf_oxide::PdfDocument;
use pdf_oxide::object::Object;

use super::order::Piece;
use crate::text;

/// The size, in points, that an entry is taken to have when it is set among the page's lines.
const SIZE: f32 = 10.0;
const HIDDEN_FLAG: i64 = 2;

pub fn entries(pdf: &PdfDocument, page: &Object) -> Vec<Piece> {
    let Some(Object::Array(annotations)) = get(pdf, page, "Annots") else { return Vec::new() };
    annotations.iter().filter_map(|annotation| entry(pdf, &pdf.resolve_object(annotation).ok()?)).collect()
}

fn entry(pdf: &PdfDocument, annotation: &Object) -> Option<Piece> {
    let own = |key| get(pdf, annotation, key);
    if own("F").and_then(|flags| flags.as_integer()).is_some_and(|flags| flags & HIDDEN_FLAG != 0) {
        return None;
    }
    let text = match (own("Subtype")?.as_name()?, own("AS").as_ref().and_then(Object::as_name)) {
        ("Widget", Some("Off")) => "☐".into(),
        ("Widget", Some(_)) => "☑".into(),
        ("Widget", None) => text::decode(own("V").or_else(|| get(pdf, &own("Parent")?, "V"))?.as_string()?),
        ("FreeText", _) => text::decode(own("Contents")?.as_string()?),
        _ => return None,
    };
    let number = |edge: &Object| edge.as_real().or(edge.as_integer().map(|whole| whole as f64));
    let edges: Vec<f32> =
        own("Rect")?.as_array()?.iter().filter_map(number).map(|edge| edge as f32).collect();
    let [left, bottom, right, top] = edges[..] else { return None };
    Piece::new(&text, left.min(right), (right - left).abs(), 0.3 * SIZE - (bottom + top) / 2.0, SIZE)
}

fn get(pdf: &PdfDocument, dictionary: &Object, key: &str) -> Option<Object> {
    pdf.resolve_object(dictionary.as_dict()?.get(key)?).ok()
}
