//! What only the window can do: file dialogs, and opening things in other programs.

use deskhand_protocol::{Fault, FileEvent, Folder, NativeRequest};
use tauri::{DragDropEvent, Emitter, State, Url, WebviewWindow, Window, WindowEvent, async_runtime};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::backend::Backend;

type Dialog = FileDialogBuilder<tauri::Wry>;

#[tauri::command]
pub async fn native(
    window: WebviewWindow,
    backend: State<'_, Backend>,
    request: NativeRequest,
) -> Result<Option<String>, Fault> {
    match request {
        NativeRequest::PickFile { extensions } => {
            pick(&window, move |dialog| {
                let kinds: Vec<&str> = extensions.iter().map(String::as_str).collect();
                let dialog =
                    if kinds.is_empty() { dialog } else { dialog.add_filter(kinds.join(", "), &kinds) };
                dialog.blocking_pick_file()
            })
            .await
        }
        NativeRequest::PickFolder => pick(&window, FileDialogBuilder::blocking_pick_folder).await,
        NativeRequest::PickFiles => {
            let chosen = ask(&window, FileDialogBuilder::blocking_pick_files).await?.unwrap_or_default();
            let paths = chosen.into_iter().map(|path| path.simplified().to_string()).collect();
            window
                .emit("files", FileEvent::Chosen { paths })
                .map(|()| None)
                .map_err(|error| Fault::internal().because(error))
        }
        NativeRequest::PickExportFile { name } => {
            let kinds: &[&str] = match name.rsplit('.').next() {
                Some("xlsx") => &["xlsx", "csv"],
                Some("png") => &["png"],
                Some("zip") => &["zip"],
                _ => &["md", "json"],
            };
            pick(&window, |dialog| {
                let offer = |dialog: Dialog, kind: &&str| dialog.add_filter(kind.to_uppercase(), &[kind]);
                kinds.iter().fold(dialog.set_file_name(name), offer).blocking_save_file()
            })
            .await
        }
        NativeRequest::OpenFile { session_id, path } => {
            let opened = match backend.engine().await?.reachable_file(session_id.as_deref(), &path).await? {
                (document, true) => tauri_plugin_opener::open_path(document, None::<&str>),
                (other, false) => tauri_plugin_opener::reveal_item_in_dir(other),
            };
            opened.map(|()| None).map_err(|error| Fault::file_unusable(path).because(error))
        }
        NativeRequest::OpenFolder { folder } => {
            let path = match folder {
                Folder::Data => backend.config.home.clone(),
                Folder::Skills => backend.config.skills_folder(),
                Folder::Workspace => backend.engine().await?.workspace(),
            };
            let unusable = || Fault::file_unusable(path.display());
            std::fs::create_dir_all(&path).map_err(|error| unusable().because(error))?;
            tauri_plugin_opener::open_path(&path, None::<&str>)
                .map(|()| None)
                .map_err(|error| unusable().because(error))
        }
        NativeRequest::OpenLink { url } => {
            let link =
                Url::parse(&url).ok().filter(|link| matches!(link.scheme(), "http" | "https" | "mailto"));
            let opened =
                tauri_plugin_opener::open_url(link.ok_or_else(|| Fault::link_unusable(&url))?, None::<&str>);
            opened.map(|()| None).map_err(|error| Fault::link_unusable(&url).because(error))
        }
    }
}

pub fn relay_drops(window: &Window, event: &WindowEvent) {
    let event = match event {
        WindowEvent::DragDrop(DragDropEvent::Enter { paths, .. }) if !paths.is_empty() => FileEvent::Over,
        WindowEvent::DragDrop(DragDropEvent::Leave) => FileEvent::Left,
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            FileEvent::Chosen { paths: paths.iter().map(|path| path.display().to_string()).collect() }
        }
        _ => return,
    };
    window.emit("files", event).ok();
}

async fn pick(
    window: &WebviewWindow,
    show: impl FnOnce(Dialog) -> Option<FilePath> + Send + 'static,
) -> Result<Option<String>, Fault> {
    Ok(ask(window, show).await?.map(|path| path.simplified().to_string()))
}

async fn ask<T: Send + 'static>(
    window: &WebviewWindow,
    show: impl FnOnce(Dialog) -> T + Send + 'static,
) -> Result<T, Fault> {
    let dialog = window.dialog().file().set_parent(window);
    async_runtime::spawn_blocking(|| show(dialog)).await.map_err(|error| Fault::internal().because(error))
}
