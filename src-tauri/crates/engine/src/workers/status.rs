//! The `get_status` tool: which model has which role, and what is in memory.

use deskhand_protocol::text;
use futures_util::FutureExt;
use serde_json::json;

use crate::Result;
use crate::model::{self, residence};
use crate::tools::built_in::{BuiltIn, Does, schema};
use crate::tools::{Output, Scope};

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "get_status",
        title: text!("State of the models", "模型状态"),
        description: "Say which models are in use and loaded.",
        schema: schema(json!({}), &[]),
        label: |_| text!("Checking the models", "查看模型状态"),
        does: Does::Read(|_, scope| run(scope).boxed()),
    }
}

async fn run(scope: &Scope) -> Result<Output> {
    let (server, settings) = (scope.core.servers.server().await?, scope.core.settings.get());
    let (roles, models) = (settings.roles(), model::overview(&server, settings).await?);
    let status = json!({
        "server": server.address(),
        "tier": roles.tier,
        "chat_model": models.current,
        "document_model": roles.document.as_ref().or(models.current.as_ref()),
        "vision_model": models.vision,
        "vision_model_to_install": models.vision.is_none().then_some(models.suggested_vision.name),
        "embedding_model": roles.embedding.as_ref().or(models.embedders.first()),
        "stronger_model": roles.stronger.map(|stronger| stronger.model),
        "loaded": residence::loaded(&server).await,
    });
    Ok(Output { text: status.to_string(), data: Some(status), ..Output::default() })
}
