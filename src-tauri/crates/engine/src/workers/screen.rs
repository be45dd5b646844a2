//! The screen and the clipboard, as PNG files. These calls block.

use std::io::Cursor;

use deskhand_protocol::Fault;
use image::RgbaImage;

use crate::Result;

pub fn clipboard() -> Result<Option<Vec<u8>>> {
    let copied = || {
        let picture = arboard::Clipboard::new().ok()?.get_image().ok()?;
        RgbaImage::from_raw(
            picture.width.try_into().ok()?,
            picture.height.try_into().ok()?,
            picture.bytes.into_owned(),
        )
    };
    copied().map(png).transpose()
}

pub fn capture() -> Result<Vec<u8>> {
    png(grab().map_err(|error| Fault::screen_unavailable().because(error))?)
}

fn png(picture: RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture
        .write_to(&mut bytes, image::ImageFormat::Png)
        .map_err(|error| Fault::internal().because(error))?;
    Ok(bytes.into_inner())
}

/// The main screen.
#[cfg(any(windows, target_os = "macos"))]
fn grab() -> std::result::Result<RgbaImage, Box<dyn std::error::Error>> {
    let monitors = xcap::Monitor::all()?;
    let main = monitors.iter().find(|monitor| monitor.is_primary().unwrap_or(false)).or(monitors.first());
    Ok(main.ok_or("There is no screen.")?.capture_image()?)
}

#[cfg(not(any(windows, target_os = "macos")))]
fn grab() -> std::result::Result<RgbaImage, Box<dyn std::error::Error>> {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

    // There, X would show only the windows of old programs.
    if std::env::var_os("WAYLAND_DISPLAY").is_some() {
        return Err("Wayland does not let programs do that.".into());
    }
    let (connection, number) = x11rb::connect(None)?;
    let screen = &connection.setup().roots[number];
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let reply =
        connection.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, u32::MAX)?.reply()?;
    let pixels = reply
        .data
        .as_chunks()
        .0
        .iter()
        .flat_map(|&[blue, green, red, _]| [red, green, blue, u8::MAX])
        .collect();
    let picture = RgbaImage::from_raw(width.into(), height.into(), pixels).filter(|_| reply.depth == 24);
    Ok(picture.ok_or("The screen does not have 24-bit colour.")?)
}
