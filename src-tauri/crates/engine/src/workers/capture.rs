//! The tools that take a picture from the clipboard, the screenshots or the screen. Each asks first, for
//! exactly the places that it may look in.

use std::path::PathBuf;
use std::sync::LazyLock;

use deskhand_documents::file_name;
use deskhand_documents::picture::{Form, is_picture_name};
use deskhand_protocol::{Code, Fault, Question, text};
use futures_util::FutureExt;
use regex::Regex;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{schema, screen, vision};
use crate::mentions::pattern;
use crate::reach::Place;
use crate::tools::built_in::{BuiltIn, Does, argument, given};
use crate::tools::{Output, Scope, Step, new_file};
use crate::{Result, disk};

static SCREENSHOT: LazyLock<Regex> = LazyLock::new(|| pattern("screen ?shot|snip|capture|截[图屏]"));

pub fn clipboard() -> BuiltIn {
    BuiltIn {
        name: "analyze_clipboard",
        title: text!("Read the clipboard's picture", "识别剪贴板中的图片"),
        description: "Read the picture on the clipboard.",
        schema: schema(
            json!({"prompt": "", "fallback": {"type": "string", "enum": ["none", "screenshot", "screen"]}}),
            &[],
        ),
        label: |_| text!("Looking at the clipboard", "识别剪贴板"),
        does: Does::Change(|arguments, scope| {
            // A standing approval of the clipboard must not reach the screen.
            let once = |text| Question { once_only: true, ..Question::from(text) };
            let question = match argument(&arguments, "fallback") {
                "screenshot" => once(text!(
                    "Read the picture on the clipboard, or else your latest screenshot?",
                    "要读取剪贴板中的图片吗？如果没有，则读取最近的截图。"
                )),
                "screen" => once(text!(
                    "Read the picture on the clipboard, or else capture the screen?",
                    "要读取剪贴板中的图片吗？如果没有，则截取屏幕。"
                )),
                _ => text!("Read the picture on the clipboard?", "要读取剪贴板中的图片吗？").into(),
            };
            Step::run(Some(question), of_clipboard(arguments, scope).boxed()).ready()
        }),
    }
}

pub fn screenshot() -> BuiltIn {
    BuiltIn {
        name: "analyze_latest_screenshot",
        title: text!("Read the latest screenshot", "识别最近的截图"),
        description: "Read the user's latest screenshot.",
        schema: schema(json!({"prompt": ""}), &[]),
        label: |_| text!("Looking at the latest screenshot", "识别最近的截图"),
        does: Does::Change(|arguments, scope| {
            let question = text!("Read your latest screenshot?", "要读取你最近的截图吗？");
            Step::run(Some(question.into()), of_screenshot(arguments, scope).boxed()).ready()
        }),
    }
}

pub fn screen() -> BuiltIn {
    BuiltIn {
        name: "capture_screen",
        title: text!("Capture the screen", "截取屏幕"),
        description: "Save a picture of the screen. With a prompt, also answer that about it.",
        schema: schema(json!({"prompt": ""}), &[]),
        label: |_| text!("Capturing the screen", "截取屏幕"),
        does: Does::Change(|arguments, scope| {
            let question = text!("Capture everything that is on the screen?", "要截取屏幕上的全部内容吗？");
            Step::run(Some(question.into()), of_screen(arguments, scope).boxed()).ready()
        }),
    }
}

async fn of_clipboard(arguments: Value, scope: &Scope) -> Result<Output> {
    let copied = disk::blocking(screen::clipboard).await?;
    let (shown, bytes) = match (copied, argument(&arguments, "fallback")) {
        (Some(bytes), _) => ("the clipboard", bytes),
        (None, "screenshot") => return of_screenshot(arguments, scope).await,
        (None, "screen") => ("the screen", disk::blocking(screen::capture).await?),
        (None, _) => return Err(Fault::no_picture_there()),
    };
    let folder = disk::scratch(&scope.core.config.cache_folder())?;
    let file = Place { real: folder.path().join("picture.png"), shown: shown.into() };
    disk::write(&file.real, &bytes, disk::Mode::Create)?;
    look(scope, &file, &arguments).await
}

async fn of_screenshot(arguments: Value, scope: &Scope) -> Result<Output> {
    let folders = scope.core.config.picture_folders.clone();
    let real = disk::blocking(move || latest(&folders).ok_or_else(Fault::no_screenshot)).await?;
    look(scope, &Place { shown: file_name(&real), real }, &arguments).await
}

async fn of_screen(arguments: Value, scope: &Scope) -> Result<Output> {
    let bytes = disk::blocking(screen::capture).await?;
    let name = format!("Screenshots/{}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H%M%S"));
    let mut saved = new_file(scope, &name, "png", bytes).await?;
    if let Some(receipt) = saved.saved.as_ref().filter(|_| given(&arguments, "prompt").is_some()) {
        // The picture is saved whatever the model does, and the record must say so.
        match look(scope, &scope.find(&receipt.file).await?, &arguments).await {
            Ok(read) => {
                (saved.text, saved.notices) = (format!("{}\n{}", saved.text, read.text), read.notices)
            }
            Err(fault) if fault.code == Code::Cancelled => return Err(fault),
            Err(fault) => {
                (saved.text, saved.notices) =
                    (format!("{}\nIt was not read: {fault}", saved.text), vec![fault])
            }
        }
    }
    Ok(saved)
}

/// A question is about the whole picture. Without one, all of its text is wanted.
async fn look(scope: &Scope, file: &Place, arguments: &Value) -> Result<Output> {
    let question = given(arguments, "prompt");
    vision::analyse(scope, file, if question.is_some() { Form::Whole } else { Form::Tiles }, question).await
}

/// Only a picture that is named as a screenshot counts, or one in a folder that is. Others may be private photos.
fn latest(folders: &[PathBuf]) -> Option<PathBuf> {
    let within = |folder: &PathBuf| {
        let files = WalkDir::new(folder)
            .max_depth(2)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let is_one = |path: &str| is_picture_name(path) && SCREENSHOT.is_match(path);
        let shots = files.filter(|entry| {
            entry.path().strip_prefix(folder).is_ok_and(|path| is_one(&path.to_string_lossy()))
        });
        shots.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.into_path()))).max()
    };
    folders.iter().filter_map(within).max().map(|(_, path)| path)
}
