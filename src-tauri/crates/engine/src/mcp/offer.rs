//! The other direction: our built-in tools, offered to another program over MCP.

use std::sync::Arc;

use deskhand_protocol::{Event, Fault};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::UnboundedReceiver;

use crate::engine::Core;
use crate::model::Call;
use crate::tools::{Finished, Runner, Toolbox, built_in};
use crate::{Engine, Result, workers};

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
        Toolbox {
            tools: built_in().iter().filter(|tool| !workers::is_for_tiers(&tool.name)).cloned().collect(),
            disabled: self.0.settings.disabled_tools(),
        }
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
        let (toolbox, mut arguments) = (self.toolbox(), request.arguments.unwrap_or_default());
        // The caller's own programs may need the memory.
        if toolbox
            .find(&request.name)
            .is_some_and(|tool| tool.input.json["properties"][workers::UNLOAD].is_object())
        {
            arguments.entry(workers::UNLOAD).or_insert(true.into());
        }
        let call = Call { name: request.name.into(), arguments: arguments.into() };
        // A worker's result is short already, and would not be valid if it were cut.
        let room = if workers::is_one(&call.name) { usize::MAX } else { RESULT_TOKENS };
        let runner = Runner {
            core: &self.0,
            toolbox: &toolbox,
            origin: None,
            room,
            opening: None,
            cancel: &context.ct,
        };
        let finished = tokio::select! {
            finished = self.0.tasks.track_future(runner.run(vec![call.clone()])) => finished,
            () = pass_on_progress(self.0.events.subscribe(), &call, &context) => Err(Fault::internal()),
        };
        let Finished { call, data, .. } = finished
            .and_then(|mut finished| finished.pop().ok_or_else(Fault::internal))
            .map_err(|fault| ErrorData::internal_error(fault.to_string(), None))?;
        let content = vec![ContentBlock::text(call.result_for_model.or(call.result).unwrap_or_default())];
        let mut result = if call.error.is_some() {
            CallToolResult::error(content)
        } else {
            CallToolResult::success(content)
        };
        result.structured_content = data;
        Ok(result.into())
    }
}

/// A job of several stages counts anew in each, but a client must see the figure only grow. It never returns.
async fn pass_on_progress(
    mut events: UnboundedReceiver<Event>,
    wanted: &Call,
    context: &RequestContext<RoleServer>,
) {
    let mut sent = 0;
    while let Some((token, event)) = context.meta.get_progress_token().zip(events.recv().await) {
        if let Event::CallChanged { call } = event
            && let Some(progress) =
                call.progress.filter(|_| call.name == wanted.name && call.arguments == wanted.arguments)
        {
            let mut news = ProgressNotificationParam::new(token, sent.into());
            news.total = Some((sent + progress.total - progress.done).into());
            context.peer.notify_progress(news).await.ok();
            sent += 1;
        }
    }
    drop(events);
    std::future::pending().await
}
