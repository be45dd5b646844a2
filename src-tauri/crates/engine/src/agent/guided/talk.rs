//! A direct reply, for a request that needs no file and no tool.

use deskhand_protocol::{Chat, Fault, Message, Role};

use super::asking::unquoted;
use super::{End, Guide, put_in_words};
use crate::agent::context::Context;
use crate::agent::reply::Written;
use crate::model::Entry;

const REPLY_TOKENS: usize = 2048;

impl Guide<'_> {
    pub(super) async fn talk(&mut self, chat: &Chat) -> End {
        let entry = |message: &Message| match message.role {
            Role::User => Entry::User(message.content.clone()),
            Role::Assistant => Entry::Assistant { content: message.content.clone(), calls: Vec::new() },
        };
        let mut entries: Vec<Entry> =
            chat.messages.iter().filter(|message| !message.content.is_empty()).map(entry).collect();
        // Exchanges leave four at a time, so that what stays is in the server's cache for some turns.
        let room = (self.model.context * 3 / 4).saturating_sub(self.opening.tokens());
        let starts: Vec<usize> =
            (0..entries.len()).filter(|place| matches!(entries[*place], Entry::User(_))).collect();
        let size = |from: usize| entries[from..].iter().map(Entry::tokens).sum::<usize>();
        let Some(left_out) = (0..starts.len())
            .find(|count| (count % 4 == 0 || count + 4 > starts.len()) && size(starts[*count]) <= room)
        else {
            return End::Free(None);
        };
        self.run.notify((left_out > 0).then(|| Fault::history_left_out(left_out)));
        let prompt = put_in_words(&self.opening, entries.split_off(starts[left_out]));
        let (written, outcome) =
            self.run.asking().reply(&mut Context::aside(self.model.clone(), prompt, REPLY_TOKENS)).await;
        match outcome {
            Ok(()) => End::Reply(Written { content: unquoted(&written.content).into(), ..written }.into()),
            Err(fault) => End::Failed(self.run.keep(&written).await.err().unwrap_or(fault)),
        }
    }
}
