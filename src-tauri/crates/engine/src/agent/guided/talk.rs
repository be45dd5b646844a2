//! A direct reply, for a request that needs no file and no tool.

use deskhand_protocol::{Chat, Code};

use super::asking::unquoted;
use super::{End, Guide, put_in_words};
use crate::agent::context::Context;
use crate::agent::reply::Written;

impl Guide<'_> {
    pub(super) async fn talk(&mut self, chat: &Chat) -> End {
        let opening = put_in_words(&self.opening, Vec::new());
        let mut context = Context::talk(self.model.clone(), opening, chat.messages.clone());
        let (written, outcome) = self.run.asking().reply(&mut context).await;
        match outcome {
            // Without the opening, it may yet fit.
            Err(fault) if fault.code == Code::ContextOverflow => End::Free(None),
            Err(fault) => End::Failed(self.run.keep(&written).await.err().unwrap_or(fault)),
            Ok(()) => {
                self.run.notify(context.notices());
                End::Reply(Written { content: unquoted(&written.content).into(), ..written }.into())
            }
        }
    }
}
