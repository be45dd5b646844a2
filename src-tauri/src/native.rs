//! What only the window can do: file dialogs, and opening things in other programs.

use deskhand_protocol::{Fault, Folder, NativeRequest};
use tauri::{State, Url, WebviewWindow, async_runtime};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};

use crate::backend::Backend;

#[tauri::command]
pub async fn native(
    window: WebviewWindow,
    backend: State<'_, Backend>,
    request: NativeRequest,
) -> Result<Option<String>, Fault> {
    match request {
        NativeRequest::PickModelFile => {
            pick(&window, |dialog| dialog.add_filter("GGUF", &["gguf"]).blocking_pick_file()).await
        }
        NativeRequest::PickFolder => pick(&window, FileDialogBuilder::blocking_pick_folder).await,
        NativeRequest::PickExportFile { name } => {
            pick(&window, |dialog| {
                dialog
                    .set_file_name(name)
                    .add_filter("Markdown", &["md"])
                    .add_filter("JSON", &["json"])
                    .blocking_save_file()
            })
            .await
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

async fn pick(
    window: &WebviewWindow,
    show: impl FnOnce(FileDialogBuilder<tauri::Wry>) -> Option<FilePath> + Send + 'static,
) -> Result<Option<String>, Fault> {
    let dialog = window.dialog().file().set_parent(window);
    let chosen = async_runtime::spawn_blocking(|| show(dialog))
        .await
        .map_err(|error| Fault::internal().because(error))?;
    Ok(chosen.map(|path| path.simplified().to_string()))
}
