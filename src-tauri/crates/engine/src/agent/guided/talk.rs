//! A direct reply, for a request that needs no file and no tool.

use deskhand_protocol::{Chat, Fault, Role};

use super::{End, Guide};
use crate::agent::context::Context;
use crate::model::{Entry, Prompt};

const REPLY_TOKENS: usize = 2048;

impl Guide<'_> {
    pub(super) async fn talk(&mut self, chat: &Chat) -> End {
        let mut entries: Vec<Entry> = Vec::new();
        for message in chat.messages.iter().filter(|message| !message.content.is_empty()) {
            let text = || match message.attachments.is_empty() {
                true => message.briefing.clone() + &message.content,
                false => message.content.clone(),
            };
            // Many templates insist that the user and the assistant take turns.
            match (message.role, entries.last_mut()) {
                (Role::User, Some(Entry::User(last)))
                | (Role::Assistant, Some(Entry::Assistant { content: last, .. })) => {
                    last.extend(["\n\n", &text()])
                }
                (Role::User, _) => entries.push(Entry::User(text())),
                (Role::Assistant, _) => entries.push(Entry::Assistant { content: text(), calls: Vec::new() }),
            }
        }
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
        let prompt = Prompt { entries: entries.split_off(starts[left_out]), ..self.opening.clone() };
        let (written, outcome) =
            self.run.asking().reply(&mut Context::aside(self.model.clone(), prompt, REPLY_TOKENS)).await;
        match outcome {
            Ok(()) => End::Reply(written.into()),
            Err(fault) => End::Failed(self.run.keep(&written).await.err().unwrap_or(fault)),
        }
    }
}
