//! What a server offers beside tools: prompts, which become slash commands, and resources, which
//! become attachments.

use std::sync::Arc;

use deskhand_documents::kind::is_document_name;
use deskhand_protocol::{Fault, McpPrompt, McpResource};
use rmcp::ServiceError;
use rmcp::model::{GetPromptRequestParams, Prompt, ReadResourceRequestParams};
use serde_json::{Map, Value, json};
use tokio::time::timeout;

use super::McpServers;
use super::connection::Connection;
use crate::{Result, files};

pub fn prompt(listed: Prompt) -> McpPrompt {
    let arguments = listed.arguments.unwrap_or_default();
    let required: Vec<_> =
        arguments.iter().filter(|one| one.required == Some(true)).map(|one| &one.name).collect();
    let property = |one: &rmcp::model::PromptArgument| {
        let (title, description) = (one.title.as_ref().unwrap_or(&one.name), one.description.as_deref());
        (
            one.name.clone(),
            json!({"type": "string", "title": title, "description": description.unwrap_or_default()}),
        )
    };
    let properties: Map<String, Value> = arguments.iter().map(property).collect();
    McpPrompt {
        name: listed.name,
        description: listed.description.or(listed.title).unwrap_or_default(),
        form: json!({"type": "object", "properties": properties, "required": required}),
    }
}

/// A block of content in words.
pub fn text_of(block: &Value) -> String {
    let text =
        [&block["text"], &block["resource"]["text"], &block["uri"]].into_iter().find_map(Value::as_str);
    text.map_or_else(|| format!("[{} content, which cannot be shown]", block["type"]), str::to_owned)
}

impl McpServers {
    pub async fn prompt(&self, server: &str, name: String, values: Value) -> Result<String> {
        let mut request = GetPromptRequestParams::new(name);
        request.arguments = values.as_object().cloned();
        let prompt = self.ask(server, async |connection| {
            let prompt = connection.peer.get_prompt(request).await?;
            let parts: Vec<String> =
                prompt.messages.iter().map(|message| text_of(&json!(message.content))).collect();
            Ok(connection.entry.hidden.redact(&parts.join("\n\n")))
        });
        prompt.await
    }

    pub async fn resources(&self, server: &str) -> Result<Vec<McpResource>> {
        let listed = self.ask(server, async |connection| connection.peer.list_all_resources().await).await?;
        let describe = |listed: rmcp::model::Resource| McpResource {
            uri: listed.uri,
            name: listed.title.unwrap_or(listed.name),
            description: listed.description.unwrap_or_default(),
        };
        Ok(listed.into_iter().map(describe).collect())
    }

    /// A file name for it, and its bytes.
    pub async fn resource(&self, server: &str, resource: McpResource) -> Result<(String, Vec<u8>)> {
        let request = ReadResourceRequestParams::new(&resource.uri);
        let read = self.ask(server, async |connection| connection.peer.read_resource(request).await).await?;
        let parts = json!(read.contents);
        let texts: Vec<&str> =
            parts.as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()).collect();
        let bytes = match parts[0]["blob"].as_str() {
            Some(base64) => files::decode(base64)?,
            None => texts.join("\n\n").into(),
        };
        let own_name = resource.uri.rsplit('/').next().unwrap_or_default();
        let kind = match parts[0]["mimeType"].as_str().unwrap_or_default() {
            "text/csv" => "csv",
            "text/markdown" => "md",
            "text/html" => "html",
            "application/json" => "json",
            "application/pdf" => "pdf",
            kind if kind.ends_with("spreadsheetml.sheet") => "xlsx",
            kind if kind.ends_with("wordprocessingml.document") => "docx",
            _ => "txt",
        };
        // A server does not get to put a script or a program into the work folder.
        let name = [&resource.name, own_name].into_iter().find(|name| is_document_name(name));
        Ok((
            name.map_or_else(|| format!("{}.{kind}", resource.name), Into::into).replace(['/', '\\'], " "),
            bytes,
        ))
    }

    async fn ask<T, F: Future<Output = std::result::Result<T, ServiceError>>>(
        &self,
        server: &str,
        request: impl FnOnce(Arc<Connection>) -> F,
    ) -> Result<T> {
        let (connection, limit) = (self.connection(server).await?, self.config.limits.tool);
        let outcome = timeout(limit, request(connection.clone())).await;
        outcome.map_err(|_| Fault::tool_timed_out(limit.as_secs()))?.map_err(|error| connection.fault(error))
    }
}
