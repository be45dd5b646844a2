//! The other direction: our built-in tools, offered to another program over MCP.

use std::sync::Arc;

use deskhand_protocol::Fault;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::engine::Core;
use crate::model::Call;
use crate::tools::{Runner, Toolbox, built_in};
use crate::{Engine, Result};

/// The caller's model is unknown, so a result is as long as the longest that ours would be given.
const RESULT_TOKENS: usize = 4000;

impl Engine {
    /// Answers MCP requests until the input ends.
    pub async fn offer_tools(
        &self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Result<()> {
        match Offer(self.core.clone()).serve((input, output)).await {
            Ok(service) => {
                service.waiting().await.map(drop).map_err(|error| Fault::internal().because(error))
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Fault::bad_request(error)),
        }
    }
}

struct Offer(Arc<Core>);

impl Offer {
    fn toolbox(&self) -> Toolbox {
        Toolbox { tools: built_in().to_vec(), disabled: self.0.settings.disabled_tools() }
    }
}

impl ServerHandler for Offer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("deskhand", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        let toolbox = self.toolbox();
        let listed = toolbox.enabled().map(|tool| {
            let schema = tool.input.json.as_object().cloned().unwrap_or_default();
            Tool::new(tool.name.clone(), tool.description.clone(), schema)
                .with_title(tool.title.get(self.0.settings.language()))
                .with_annotations(ToolAnnotations::new().read_only(tool.reads_only))
        });
        Ok(ListToolsResult::with_all_items(listed.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let call =
            Call { name: request.name.into(), arguments: request.arguments.unwrap_or_default().into() };
        let toolbox = self.toolbox();
        let runner = Runner {
            core: &self.0,
            toolbox: &toolbox,
            origin: None,
            room: RESULT_TOKENS,
            opening: None,
            cancel: &context.ct,
        };
        let finished = self.0.tasks.track_future(runner.run(vec![call])).await;
        let call = finished
            .and_then(|mut finished| finished.pop().ok_or_else(Fault::internal))
            .map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?
            .call;
        let content = vec![ContentBlock::text(call.result_for_model.or(call.result).unwrap_or_default())];
        Ok(if call.error.is_some() {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        }
        .into())
    }
}
