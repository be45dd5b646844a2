//! PDFs, a part to a page. The library decodes fonts and places the text. Its own reading order
//! scatters the cells of tables, so the page is laid out here.

mod flow;
mod form;
mod order;
mod script;

use image::{DynamicImage, Rgb, RgbImage, imageops};
use pdf_oxide::PdfDocument;
use pdf_oxide::extractors::TextExtractor;
use pdf_oxide::layout::TextSpan;

use self::order::Piece;
use super::{Document, Part, Position, blocks};
use crate::{Error, Result};

/// Scanners add their name or a page number as text. A page with no more than this is still a scan.
const STAMP_CHARS: usize = 24;
/// A page that takes this much to draw, and has no text, holds a picture or outlined letters.
const DRAWING_BYTES: usize = 2000;
/// Text that leans further than this from an edge of the page is a watermark.
const LEAN_DEGREES: f32 = 15.0;

pub fn read(bytes: &[u8]) -> Result<Document> {
    let pdf = PdfDocument::from_bytes(bytes.to_vec()).map_err(refusal)?;
    if !pdf.is_authenticated() {
        return Err(Error::PasswordProtected);
    }
    let mut document = Document { parts: Vec::new(), unread_pages: Vec::new() };
    let mut failure = None;
    for (index, number) in (0..pdf.page_count().map_err(refusal)?).zip(1..) {
        let text = page(&pdf, index).map_err(|error| failure = Some(error)).ok().flatten();
        if text.is_none() {
            document.unread_pages.push(number);
        }
        document.parts.push(Part { position: Position::Page(number), text: text.unwrap_or_default() });
    }
    match failure {
        _ if document.parts.iter().any(|part| !part.text.is_empty()) => Ok(document),
        _ if document.parts.is_empty() => Err(Error::damaged("it has no pages")),
        Some(error) => Err(refusal(error)),
        None => Err(Error::Scanned),
    }
}

pub fn page_count(bytes: Vec<u8>) -> Result<usize> {
    PdfDocument::from_bytes(bytes).and_then(|pdf| pdf.page_count()).map_err(refusal)
}

/// A page's scan, turned as the page is shown. Some scanners store it in strips, which are put together
/// again. Pages count from one.
pub fn scan(bytes: Vec<u8>, page: u32) -> Result<DynamicImage> {
    let (pdf, index) = (PdfDocument::from_bytes(bytes).map_err(refusal)?, page.saturating_sub(1) as usize);
    let mut pictures = pdf.extract_images(index).map_err(refusal)?;
    pictures
        .sort_by_key(|picture| std::cmp::Reverse(u64::from(picture.width()) * u64::from(picture.height())));
    // Each with the height of its middle on the page. One that lies over a larger one is a layer or a stamp.
    let mut strips: Vec<(f32, f32, DynamicImage)> = Vec::new();
    for picture in &pictures {
        let (middle, half) = picture
            .bbox()
            .map_or((0.0, 1.0), |place| (place.y + place.height / 2.0, place.height.abs() / 2.0));
        if strips.iter().all(|(other, reach, _)| (middle - other).abs() >= *reach) {
            strips.push((middle, half, picture.to_dynamic_image().map_err(refusal)?));
        }
    }
    strips.sort_by(|one, other| other.0.total_cmp(&one.0));
    let width = strips.iter().map(|(.., strip)| strip.width()).max().ok_or(Error::Scanned)?;
    let mut whole =
        RgbImage::from_pixel(width, strips.iter().map(|(.., strip)| strip.height()).sum(), Rgb([u8::MAX; 3]));
    let mut top = 0;
    for (.., strip) in strips {
        let strip = strip.into_rgb8();
        imageops::replace(&mut whole, &strip, 0, top);
        top += i64::from(strip.height());
    }
    let picture = DynamicImage::from(whole);
    Ok(match pdf.get_page_rotation(index).unwrap_or(0).rem_euclid(360) {
        90 => picture.rotate90(),
        180 => picture.rotate180(),
        270 => picture.rotate270(),
        _ => picture,
    })
}

fn refusal(error: pdf_oxide::Error) -> Error {
    match error {
        pdf_oxide::Error::EncryptedPdf => Error::PasswordProtected,
        other => Error::damaged(other),
    }
}

/// Gives nothing for a page that shows something but cannot be read, and no text for a blank one.
fn page(pdf: &PdfDocument, index: usize) -> pdf_oxide::Result<Option<String>> {
    let content = pdf.get_page_content_data(index)?;
    let spans = spans(pdf, index, &content)?;
    let characters = || spans.iter().flat_map(|span| span.text.chars()).filter(|c| !c.is_whitespace());
    let count = characters().count();
    let is_garbled = characters().filter(|c| script::is_undecoded(*c)).count() * 3 > count;
    if is_garbled || count <= STAMP_CHARS && largest_picture(pdf, index) > 0.6 {
        return Ok(None);
    }
    if spans.iter().filter(|span| span.wmode == 1).count() * 2 > spans.len() {
        // The library does know how to read top to bottom and right to left.
        return Ok(Some(script::normalise(&pdf.extract_text(index)?).trim().into()));
    }
    let mut directions: [Vec<Piece>; 4] = Default::default();
    for (turns, piece) in spans.iter().filter_map(upright) {
        directions[turns].push(piece);
    }
    directions[0].extend(form::entries(pdf, &pdf.get_page(index)?));
    directions.sort_by_key(|pieces| std::cmp::Reverse(pieces.len()));
    let text = blocks::markdown(&directions.into_iter().flat_map(flow::blocks).collect::<Vec<_>>());
    let is_picture = text.is_empty() && (content.len() > DRAWING_BYTES || largest_picture(pdf, index) > 0.0);
    Ok((!is_picture).then_some(text))
}

/// The page's text in the order in which it is drawn.
fn spans(pdf: &PdfDocument, index: usize, content: &[u8]) -> pdf_oxide::Result<Vec<TextSpan>> {
    if !PdfDocument::may_contain_text_public(content) {
        return Ok(Vec::new());
    }
    let page = pdf.get_page(index)?;
    let mut extractor = TextExtractor::new();
    extractor.set_page_index(index as u32);
    extractor.set_document(pdf);
    if let Some(resources) = page.as_dict().and_then(|page| page.get("Resources")) {
        extractor.set_resources(resources.clone());
        pdf.load_fonts_public(resources, &mut extractor)?;
    }
    let mut spans = extractor.extract_text_spans(content)?;
    spans.sort_by_key(|span| span.sequence);
    Ok(spans)
}

/// How many quarter turns the text is drawn at, and where it lies once turned back.
fn upright(span: &TextSpan) -> Option<(usize, Piece)> {
    let turns = (span.rotation_degrees / 90.0).round();
    if (span.rotation_degrees - turns * 90.0).abs() > LEAN_DEGREES {
        return None;
    }
    let turns = turns.rem_euclid(4.0) as usize % 4;
    let (x, y) = (span.bbox.x, span.bbox.y);
    let (left, baseline) = [(x, -y), (y, x), (-x, y), (-y, -x)][turns];
    Some((turns, Piece::new(&span.text, left, span.bbox.width, baseline, span.font_size)?))
}

/// The share of the page that its largest picture covers.
fn largest_picture(pdf: &PdfDocument, index: usize) -> f32 {
    let Ok((left, bottom, right, top)) = pdf.get_page_media_box(index) else { return 0.0 };
    let pictures = pdf.page_image_handles(index).unwrap_or_default();
    let areas = pictures.iter().map(|picture| (picture.bbox.width * picture.bbox.height).abs());
    areas.fold(0.0, f32::max) / ((right - left) * (top - bottom)).abs()
}
