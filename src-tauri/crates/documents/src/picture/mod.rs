//! Makes a picture ready for a vision model: upright, opaque, and whole or in tiles.

mod bands;

use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Pixel, Rgb, RgbImage, imageops};
use serde::{Deserialize, Serialize};

use crate::read::pdf;
use crate::{Error, Result, bytes_of};

const MOST_PIXELS: u64 = 100_000_000;
/// No model looks at more, and some take time in proportion.
const LONGEST_SIDE: u32 = 1600;
const THUMBNAIL_SIDE: u32 = 320;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Form {
    Whole,
    Tiles,
    Thumbnail,
}

#[derive(Serialize, Deserialize)]
pub struct Tile {
    /// In Base64.
    pub png: String,
    /// For each line of text that it seems to have, how many pieces stand well apart in it.
    pub cells: Vec<usize>,
    /// It begins with the end of the tile before it.
    pub overlaps: bool,
}

pub fn is_picture_name(name: &str) -> bool {
    ImageFormat::from_path(name).is_ok_and(|format| format.reading_enabled())
}

/// Tiles come in reading order.
pub fn prepare(path: &Path, page: Option<u32>, form: Form) -> Result<Vec<Tile>> {
    let bytes = bytes_of(path)?;
    let picture = opaque(page.map_or_else(|| decode(&bytes), |page| pdf::scan(bytes.clone(), page))?);
    let whole = |side| Ok(vec![Tile { png: encode(&picture, side)?, cells: Vec::new(), overlaps: false }]);
    match form {
        Form::Whole => whole(LONGEST_SIDE),
        Form::Thumbnail => whole(THUMBNAIL_SIDE),
        Form::Tiles => {
            let tile = |bands::Area { left, top, width, height, cells, overlaps }| {
                let mut strip = picture.crop_imm(left, top, width, height).into_rgb8();
                // A small model describes light text on a dark ground, and reads it only the other way round.
                let dark = strip.pixels().filter(|pixel| pixel.to_luma().0[0] < 110).count();
                if !cells.is_empty() && dark * 2 > strip.pixels().len() {
                    imageops::invert(&mut strip);
                }
                // Models stretch a very thin strip, and then misread it.
                let mut padded = RgbImage::from_pixel(width, height.max(width / 5), *strip.get_pixel(0, 0));
                imageops::replace(&mut padded, &strip, 0, 0);
                Ok(Tile { png: encode(&padded.into(), LONGEST_SIDE)?, cells, overlaps })
            };
            bands::areas(&picture.to_luma8()).into_iter().map(tile).collect()
        }
    }
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    if tiff::decoder::Decoder::new(Cursor::new(bytes)).is_ok_and(|tiff| tiff.more_images()) {
        return Err(Error::Unfit(
            "It has several pages. Save it as a PDF, or each page as a picture.".into(),
        ));
    }
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Error::damaged)?;
    let mut decoder = reader.into_decoder().map_err(Error::damaged)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::damaged(format!("it has {width} × {height} pixels")));
    }
    let orientation = decoder.orientation().map_err(Error::damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(Error::damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// What is drawn on nothing goes on white or, if it is all light itself, on black.
fn opaque(picture: DynamicImage) -> DynamicImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8().into();
    }
    let picture = picture.into_rgba8();
    let is_light =
        picture.pixels().all(|pixel| pixel.0[3] < 128 || pixel.0[..3].iter().all(|colour| *colour > 180));
    let ground = if is_light { 0 } else { 255 };
    let blended = |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|colour| ((colour * alpha + ground * (255 - alpha)) / 255) as u8))
    };
    RgbImage::from_fn(picture.width(), picture.height(), blended).into()
}

fn encode(picture: &DynamicImage, side: u32) -> Result<String> {
    let smaller = (picture.width().max(picture.height()) > side).then(|| picture.thumbnail(side, side));
    let mut png = Cursor::new(Vec::new());
    smaller.as_ref().unwrap_or(picture).write_to(&mut png, ImageFormat::Png).map_err(Error::damaged)?;
    Ok(BASE64_STANDARD.encode(png.into_inner()))
}
