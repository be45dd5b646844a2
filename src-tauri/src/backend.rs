//! Holds the engine, and passes the page's requests to it.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use deskhand_engine::{Config, Engine, Launcher};
use deskhand_protocol::{Fault, Reply, Request};
use tauri::{AppHandle, State, async_runtime};
use tauri_plugin_shell::ShellExt;
use tokio::sync::OnceCell;

/// Past this, the app ends anyway. Its children end with it in any case.
const CLOSING_TIME: Duration = Duration::from_secs(5);

pub struct Backend {
    pub config: Config,
    app: AppHandle,
    engine: OnceCell<Engine>,
}

#[tauri::command]
pub async fn rpc(backend: State<'_, Backend>, request: Request) -> Result<Reply, Fault> {
    backend.engine().await?.handle(request).await
}

impl Backend {
    pub fn new(app: &AppHandle) -> Self {
        let config = Config { launcher: launcher(app.clone()), ..Config::from_environment() };
        deskhand_engine::logs::start(&config, "window");
        Self { config, app: app.clone(), engine: OnceCell::new() }
    }

    /// Tries to open it each time until that works, so a mended settings file needs no restart.
    pub async fn engine(&self) -> Result<&Engine, Fault> {
        let open = async || {
            let engine = Engine::open(self.config.clone()).await?;
            async_runtime::spawn(crate::relay::relay(
                self.app.clone(),
                engine.subscribe(),
                engine.language(),
            ));
            engine.start();
            Ok(engine)
        };
        self.engine
            .get_or_try_init(open)
            .await
            .inspect_err(|fault: &Fault| tracing::error!(code = ?fault.code, "cannot open"))
    }

    pub async fn close(&self) {
        if let Some(engine) = self.engine.get() {
            tokio::time::timeout(CLOSING_TIME, engine.close()).await.ok();
        }
    }
}

/// The plugin prepares the command, but the engine runs it: the plugin's children survive a crash.
fn launcher(app: AppHandle) -> Launcher {
    Arc::new(move |program| {
        app.shell().sidecar(program).map_or_else(|_| Command::new(program), Command::from)
    })
}
