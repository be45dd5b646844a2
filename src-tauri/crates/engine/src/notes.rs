//! Notes that the model is told in every chat.

use deskhand_protocol::{Event, Fault};

use crate::engine::Core;
use crate::{Result, tokens};

/// A CPU reads this many in about fifteen seconds, at the start of each day's first chat.
const MOST_TOKENS: usize = 800;

impl Core {
    pub async fn save_note(&self, id: Option<i64>, text: &str) -> Result<()> {
        let (text, notes) = (text.trim(), self.store.notes().await?);
        let others = || notes.iter().filter(|note| Some(note.id) != id);
        if text.is_empty() {
            return Err(Fault::empty_message());
        }
        if id.is_none() && others().any(|note| note.text == text) {
            return Ok(());
        }
        if others().map(|note| tokens::estimate(&note.text)).sum::<usize>() + tokens::estimate(text)
            > MOST_TOKENS
        {
            return Err(Fault::notes_full());
        }
        self.store.save_note(id, text).await.inspect(|()| self.events.emit(Event::NotesChanged))
    }

    pub async fn delete_note(&self, id: i64) -> Result<()> {
        self.store.delete_note(id).await.inspect(|()| self.events.emit(Event::NotesChanged))
    }
}
