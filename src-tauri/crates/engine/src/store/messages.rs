//! What the user and the model said.

use deskhand_protocol::{Message, Role, Turn};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection, query, query_scalar};

use super::{Store, Stored, from_json, from_name, ids, search, to_json, to_name};
use crate::{Result, now};

impl Store {
    pub async fn add_answer(&self, turn: &Turn, content: &str, thinking: &str) -> Result<Message> {
        let mut database = self.begin().await.stored()?;
        let message = insert(&mut database, turn, Role::Assistant, content, thinking, &[]).await.stored()?;
        database.commit().await.stored()?;
        Ok(message)
    }

    pub async fn save_briefing(&self, message_id: i64, briefing: &str) -> Result<()> {
        query("UPDATE messages SET briefing = ? WHERE id = ?")
            .bind(briefing)
            .bind(message_id)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    /// Those of a chat, the oldest first.
    pub async fn attachments(&self, session_id: &str) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT value FROM chat_turns JOIN messages ON turn_id = chat_turns.id JOIN json_each(attachments)
             WHERE chat = ? ORDER BY messages.id",
        );
        select.bind(session_id).fetch_all(&self.pool).await.stored()
    }

    pub(super) async fn messages(&self, turns: &[Turn]) -> Result<Vec<Message>> {
        query("SELECT * FROM messages WHERE turn_id IN (SELECT value FROM json_each(?)) ORDER BY id")
            .bind(ids(turns))
            .try_map(message)
            .fetch_all(&self.pool)
            .await
            .stored()
    }
}

pub(super) async fn insert(
    database: &mut SqliteConnection,
    turn: &Turn,
    role: Role,
    content: &str,
    thinking: &str,
    attachments: &[String],
) -> sqlx::Result<Message> {
    let stored = query(
        "INSERT INTO messages (session_id, turn_id, role, created_at, content, thinking, attachments)
         VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *",
    )
    .bind(&turn.session_id)
    .bind(turn.id)
    .bind(to_name(role))
    .bind(now())
    .bind(content)
    .bind(thinking)
    .bind(to_json(&attachments))
    .try_map(message)
    .fetch_one(&mut *database)
    .await?;
    search::index(database, &stored).await?;
    Ok(stored)
}

fn message(row: SqliteRow) -> sqlx::Result<Message> {
    Ok(Message {
        id: row.try_get("id")?,
        session_id: row.try_get("session_id")?,
        turn_id: row.try_get("turn_id")?,
        role: from_name(&row, "role")?,
        content: row.try_get("content")?,
        thinking: row.try_get("thinking")?,
        attachments: from_json(&row, "attachments")?,
        briefing: row.try_get("briefing")?,
        created_at: row.try_get("created_at")?,
    })
}
