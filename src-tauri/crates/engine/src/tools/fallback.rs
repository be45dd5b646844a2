//! What is tried after a tool has run and failed. A result that the tool did not give just now is
//! always marked as such, for the model and for the user.

use std::time::Duration;

use deskhand_protocol::{CallStatus, Code, Fault, Text, ToolCall, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::Mutex;

use super::{Output, Runner, Scope, Tool};
use crate::model::Call;
use crate::{Result, now};

pub enum Fallback {
    Retry(u32),
    /// The latest result for the same arguments, if it is no older than this.
    LastGood(Duration),
    /// It is given the same arguments, and asks for its own approval.
    Tool(String),
    Message(Text),
    /// A link that is not safe for this tool, with the reason for the trace.
    Skipped(&'static str),
}

impl Runner<'_> {
    pub(super) fn fall_back<'a>(
        &'a self,
        call: &'a ToolCall,
        tool: &'a Tool,
        scope: &'a Scope,
        asking: &'a Mutex<()>,
        mut fault: Fault,
    ) -> BoxFuture<'a, Result<Output>> {
        async move {
            for link in tool.action.fallbacks() {
                if fault.code == Code::Cancelled || self.cancel.is_cancelled() {
                    return Err(Fault::cancelled());
                }
                let stand_in = match link {
                    Fallback::Retry(times) => match self.retry(call, tool, scope, *times, fault).await {
                        Ok(output) => return Ok(output),
                        Err(latest) => {
                            fault = latest;
                            None
                        }
                    },
                    Fallback::LastGood(age) => self.last_good(call, *age).await?,
                    Fallback::Tool(name) => self.other_tool(call, name, asking).await?,
                    Fallback::Message(words) => {
                        return Err(Fault::skill_message(words.clone()).because(fault));
                    }
                    Fallback::Skipped(reason) => {
                        scope.log.push(format!("[{reason}]\n").as_bytes());
                        None
                    }
                };
                if let Some((output, notice)) = stand_in {
                    let data = output.data.or_else(|| serde_json::from_str(&output.text).ok());
                    let text = format!("[{}]\n{}", notice.message.en, output.text);
                    return Ok(Output { text, data, fallback: Some(notice.because(fault)), ..output });
                }
            }
            Err(fault)
        }
        .boxed()
    }

    async fn retry(
        &self,
        call: &ToolCall,
        tool: &Tool,
        scope: &Scope,
        times: u32,
        mut fault: Fault,
    ) -> Result<Output> {
        for attempt in 0..times {
            scope.log.push(format!("[Trying again, after: {fault}]\n").as_bytes());
            let pause = tokio::time::sleep(self.core.config.limits.pause * 2u32.pow(attempt));
            self.cancel.run_until_cancelled(pause).await.ok_or_else(Fault::cancelled)?;
            let arguments = tool.input.check(&call.arguments).map_err(|_| Fault::bad_arguments())?;
            match self.work(tool, tool.action.prepare(arguments, scope).await?.work, scope).await {
                Ok(output) => return Ok(output),
                Err(latest) => fault = latest,
            }
        }
        Err(fault)
    }

    async fn last_good(&self, call: &ToolCall, oldest: Duration) -> Result<Option<(Output, Fault)>> {
        let since = now().saturating_sub(oldest.as_millis().try_into().unwrap_or(i64::MAX));
        Ok(self.core.store.last_good(call, since).await?.map(|(result, time)| {
            let age = match (now() - time).max(0) / 1000 {
                seconds @ ..120 => text!("{seconds} s", "{seconds} 秒"),
                seconds => match seconds / 60 {
                    minutes @ ..120 => text!("{minutes} minutes", "{minutes} 分钟"),
                    minutes @ ..2880 => {
                        let hours = minutes / 60;
                        text!("{hours} hours", "{hours} 小时")
                    }
                    minutes => {
                        let days = minutes / 1440;
                        text!("{days} days", "{days} 天")
                    }
                },
            };
            let Text { en, zh } = &age;
            (Output::new(result, text!("from {en} ago", "{zh}前的结果")), Fault::old_result(&call.name, &age))
        }))
    }

    /// The other tool's own chain is not followed, so two that name each other come to an end.
    async fn other_tool(
        &self,
        call: &ToolCall,
        name: &str,
        asking: &Mutex<()>,
    ) -> Result<Option<(Output, Fault)>> {
        let tool = self.toolbox.find(name);
        let other = self.record(Call { name: name.into(), arguments: call.arguments.clone() }, tool).await?;
        let finished = self.finish(other, tool.map(AsRef::as_ref), asking, false).await?;
        Ok((finished.call.status == CallStatus::Done).then(|| {
            let output =
                Output::new(finished.call.result.unwrap_or_default(), text!("by {name}", "改用 {name}"));
            (Output { data: finished.data, ..output }, Fault::other_tool(&call.name, name))
        }))
    }
}
