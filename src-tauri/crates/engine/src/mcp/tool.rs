//! An MCP server's tool as one of ours. It always asks first: what a server says of its own tools
//! decides only whether their calls may overlap.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::{Fault, Provider, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::CallToolResult;
use serde_json::{Value, json};

use super::call::Calling;
use super::connection::Connection;
use super::material::text_of;
use crate::Result;
use crate::tools::{Action, Output, Schema, Scope, Step, Tool, excerpt, fingerprint};

const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

struct McpAction {
    connection: Arc<Connection>,
    name: String,
    title: String,
    fingerprint: String,
    output: Option<Schema>,
}

/// Two servers may have tools of one name.
pub fn full_name(server: &str, tool: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    format!("{server}__{tool}").chars().map(safe).collect()
}

pub fn wrap(listed: rmcp::model::Tool, connection: Arc<Connection>) -> Tool {
    let (server, entry) = (connection.server.clone(), &connection.entry);
    let schema = Value::Object((*listed.input_schema).clone());
    let title = excerpt(listed.title.as_deref().unwrap_or(&listed.name));
    let identity =
        json!([entry.command, entry.args, entry.env, entry.cwd, entry.url, listed.description, schema]);
    let fingerprint = fingerprint([identity.to_string()]);
    let output = listed.output_schema.map(|schema| Schema::new(Value::Object((*schema).clone())));
    Tool {
        name: full_name(&server, &listed.name),
        title: Text::verbatim(&title),
        description: listed.description.unwrap_or_default().into(),
        input: Schema::new(schema),
        provider: Provider::Mcp { name: server.clone() },
        time_limit: entry.timeout.map(|seconds| Duration::from_secs(seconds.get().into())),
        lane: Some(server),
        reads_only: listed.annotations.is_some_and(|hints| hints.read_only_hint == Some(true)),
        action: Box::new(McpAction { connection, name: listed.name.into(), title, fingerprint, output }),
    }
}

impl Action for McpAction {
    fn label(&self, _: &Value) -> Text {
        let (title, server) = (&self.title, &self.connection.server);
        text!("Using {title} from {server}", "使用 {server} 的 {title}")
    }

    fn fingerprint(&self) -> String {
        self.fingerprint.clone()
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let (name, server) = (excerpt(&self.name), &self.connection.server);
        let question =
            text!("Let the MCP server “{server}” run {name}?", "允许 MCP 服务器“{server}”运行 {name} 吗？");
        let call = async move {
            let mut calling = Calling::new(&self.connection, scope);
            let result = calling.call(&self.name, arguments).await?;
            Ok(Output { notices: std::mem::take(&mut calling.notices), ..self.output(result)? })
        };
        Step::run(Some(question.into()), call.boxed()).ready()
    }
}

impl McpAction {
    fn output(&self, result: CallToolResult) -> Result<Output> {
        let hidden = &self.connection.entry.hidden;
        let (mut parts, mut pictures) = (Vec::new(), Vec::new());
        for block in result.content.iter().map(|block| json!(block)) {
            let kind =
                [&block["mimeType"], &block["resource"]["mimeType"]].into_iter().find_map(Value::as_str);
            let bytes = [&block["data"], &block["resource"]["blob"]].into_iter().find_map(Value::as_str);
            match kind.filter(|kind| PICTURES.contains(kind)).zip(bytes) {
                Some((kind, bytes)) => {
                    pictures.push(format!("data:{kind};base64,{bytes}"));
                    parts.push("[A picture, which the user is shown.]".into());
                }
                None => parts.push(text_of(&block)),
            }
        }
        let structured = result.structured_content.map(|data| hidden.redact(&data.to_string()));
        let text = Some(hidden.redact(&parts.join("\n"))).filter(|text| !text.is_empty());
        let text = text.or(structured.clone()).unwrap_or_default();
        if result.is_error == Some(true) {
            return Err(Fault::tool_failed().because(text));
        }
        let data: Option<Value> = structured.and_then(|data| serde_json::from_str(&data).ok());
        // The tool has acted, so a result that breaks its own schema is passed on, with a word of warning.
        let misfit = self.output.as_ref().zip(data.as_ref().filter(|data| data.is_object()));
        let warning = misfit.and_then(|(schema, data)| schema.check(data).err());
        let warning =
            warning.map(|cause| format!("\n[This does not fit the tool's own output schema. {cause}]"));
        Ok(Output { text: text + &warning.unwrap_or_default(), data, pictures, ..Output::default() })
    }
}
