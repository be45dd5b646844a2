//! The window. It wires the engine to the page and adds native features, and decides nothing.

#![windows_subsystem = "windows"]

mod backend;
mod native;
mod relay;

use backend::Backend;
use tauri::{AppHandle, Manager, RunEvent, Url, WebviewUrl, WebviewWindowBuilder, async_runtime};

const WINDOW: &str = "main";

fn main() -> tauri::Result<()> {
    deskhand_engine::serve_if_asked();
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, _, _| come_forward(app)))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_shell::init())
        .invoke_handler(tauri::generate_handler![backend::rpc, native::native])
        .on_window_event(native::relay_drops)
        .setup(|app| {
            app.manage(Backend::new(app.handle()));
            // The engine opens while the page loads. If it cannot, the page's first request says why.
            let handle = app.handle().clone();
            async_runtime::spawn(async move { handle.state::<Backend>().engine().await.is_ok() });
            WebviewWindowBuilder::new(app, WINDOW, WebviewUrl::default())
                .title("Deskhand")
                .inner_size(1100.0, 720.0)
                .min_inner_size(760.0, 520.0)
                .prevent_overflow()
                .center()
                .on_navigation(is_own_page)
                .build()?;
            Ok(())
        })
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        if let RunEvent::Exit = event {
            async_runtime::block_on(app.state::<Backend>().close());
        }
    });
    Ok(())
}

fn is_own_page(url: &Url) -> bool {
    url.scheme() == "tauri" || (url.host_str() == Some("tauri.localhost") && url.port().is_none())
}

fn come_forward(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(WINDOW) {
        window.unminimize().and_then(|()| window.set_focus()).ok();
    }
}
