//! What the model is told in every chat.

use deskhand_protocol::Note;
use sqlx::{query, query_as};

use super::{Store, Stored};
use crate::{Result, now};

impl Store {
    pub async fn notes(&self) -> Result<Vec<Note>> {
        let rows = query_as("SELECT id, text, updated_at FROM notes ORDER BY id")
            .fetch_all(&self.pool)
            .await
            .stored()?;
        Ok(rows.into_iter().map(|(id, text, updated_at)| Note { id, text, updated_at }).collect())
    }

    pub async fn save_note(&self, id: Option<i64>, text: &str) -> Result<()> {
        let save = query("INSERT OR REPLACE INTO notes (id, text, updated_at) VALUES (?, ?, ?)");
        save.bind(id).bind(text).bind(now()).execute(&self.pool).await.stored().map(drop)
    }

    pub async fn delete_note(&self, id: i64) -> Result<()> {
        query("DELETE FROM notes WHERE id = ?").bind(id).execute(&self.pool).await.stored().map(drop)
    }
}
