//! Chats. A deleted one is only hidden until its time for Undo has passed.

use deskhand_protocol::{Fault, Role, Session};
use sqlx::sqlite::{SqliteQueryResult, SqliteRow};
use sqlx::{Row, SqliteConnection, query};

use super::{Store, Stored, messages, turns};
use crate::{Result, now};

const UNDO_MS: i64 = 10 * 60 * 1000;
const TITLE_CHARACTERS: usize = 40;

impl Store {
    pub async fn sessions(&self) -> Result<Vec<Session>> {
        query("SELECT * FROM sessions WHERE deleted_at IS NULL AND rerun_of IS NULL ORDER BY pinned DESC, updated_at DESC")
            .try_map(session)
            .fetch_all(&self.pool)
            .await
            .stored()
    }

    pub async fn session(&self, id: &str) -> Result<Session> {
        let found =
            query("SELECT * FROM sessions WHERE id = ? AND deleted_at IS NULL").bind(id).try_map(session);
        found.fetch_optional(&self.pool).await.stored()?.ok_or_else(|| Fault::not_found(id))
    }

    /// Begins a chat with the exchanges that another program had before `request`, unless it exists.
    pub async fn import_session(&self, id: &str, request: &str, earlier: &[(String, String)]) -> Result<()> {
        let mut database = self.begin().await.stored()?;
        let known = query("SELECT 1 FROM sessions WHERE id = ?").bind(id).fetch_optional(&mut *database);
        if known.await.stored()?.is_some() || request.trim().is_empty() {
            return Ok(());
        }
        create(&mut database, id, earlier.first().map_or(request, |(first, _)| first)).await?;
        for (asked, answered) in earlier {
            let insert = query(
                "INSERT INTO turns (session_id, owner, status, started_at, finished_at)
                 VALUES (?1, '', 'done', ?2, ?2) RETURNING *",
            );
            let turn =
                insert.bind(id).bind(now()).try_map(turns::turn).fetch_one(&mut *database).await.stored()?;
            for (role, content) in [(Role::User, asked), (Role::Assistant, answered)] {
                messages::insert(&mut database, &turn, role, content, "", &[]).await.stored()?;
            }
        }
        database.commit().await.stored()
    }

    pub async fn rename_session(&self, id: &str, title: &str) -> Result<()> {
        let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
        let rename = query("UPDATE sessions SET title = coalesce(nullif(?, ''), title) WHERE id = ?");
        changed(id, rename.bind(title).bind(id).execute(&self.pool).await)
    }

    pub async fn pin_session(&self, id: &str, pinned: bool) -> Result<()> {
        changed(
            id,
            query("UPDATE sessions SET pinned = ? WHERE id = ?")
                .bind(pinned)
                .bind(id)
                .execute(&self.pool)
                .await,
        )
    }

    pub async fn mark_deleted(&self, id: &str, deleted: bool) -> Result<()> {
        let mark = query(
            "UPDATE sessions SET deleted_at = ?1
             WHERE id = ?2 OR rerun_of IN (SELECT id FROM turns WHERE session_id = ?2)",
        );
        changed(id, mark.bind(deleted.then(now)).bind(id).execute(&self.pool).await)?;
        self.purge_deleted().await
    }

    pub(super) async fn purge_deleted(&self) -> Result<()> {
        query("DELETE FROM sessions WHERE deleted_at < ?")
            .bind(now() - UNDO_MS)
            .execute(&self.pool)
            .await
            .stored()?;
        Ok(())
    }
}

pub(super) async fn create(
    database: &mut SqliteConnection,
    id: &str,
    first_message: &str,
) -> Result<Session> {
    let insert =
        query("INSERT INTO sessions (id, title, created_at, updated_at) VALUES (?1, ?2, ?3, ?3) RETURNING *");
    insert.bind(id).bind(title(first_message)).bind(now()).try_map(session).fetch_one(database).await.stored()
}

pub(super) async fn touch(database: &mut SqliteConnection, id: &str) -> Result<Session> {
    let update = query("UPDATE sessions SET updated_at = ? WHERE id = ? AND deleted_at IS NULL RETURNING *");
    let found = update.bind(now()).bind(id).try_map(session).fetch_optional(database).await.stored()?;
    found.ok_or_else(|| Fault::not_found(id))
}

/// The start of the first message. Asking the model for a title would cost seconds and its cache.
fn title(message: &str) -> String {
    let mut characters =
        message.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let start: String = characters.by_ref().take(TITLE_CHARACTERS).collect();
    if characters.next().is_some() { format!("{}…", start.trim_end()) } else { start }
}

fn changed(id: &str, outcome: sqlx::Result<SqliteQueryResult>) -> Result<()> {
    if outcome.stored()?.rows_affected() == 0 { Err(Fault::not_found(id)) } else { Ok(()) }
}

fn session(row: SqliteRow) -> sqlx::Result<Session> {
    Ok(Session {
        id: row.try_get("id")?,
        title: row.try_get("title")?,
        pinned: row.try_get("pinned")?,
        created_at: row.try_get("created_at")?,
        updated_at: row.try_get("updated_at")?,
        snippet: None,
    })
}
