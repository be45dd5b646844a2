//! Finds chats by their titles and messages.
//!
//! SQLite takes a run of Chinese for one word. With each character spaced apart, a word of any
//! length is a phrase that it can find.

use std::collections::HashMap;

use deskhand_protocol::{Message, Session};
use sqlx::{SqliteConnection, query, query_as};

use super::{Store, Stored};
use crate::Result;

impl Store {
    /// The chats whose title, or one of whose messages, holds every word of `text`.
    pub async fn search_sessions(&self, text: &str) -> Result<Vec<Session>> {
        let text = text.to_lowercase();
        let words: Vec<&str> = text.split_whitespace().collect();
        let hits = self.latest_hits(&text).await?;
        let mut sessions = self.sessions().await?;
        sessions.retain_mut(|session| {
            session.snippet = hits.get(&session.id).map(|content| snippet(content, words[0]));
            let title = session.title.to_lowercase();
            session.snippet.is_some() || words.iter().all(|word| title.contains(word))
        });
        Ok(sessions)
    }

    async fn latest_hits(&self, text: &str) -> Result<HashMap<String, String>> {
        let Some(phrases) = phrases(text) else { return Ok(HashMap::new()) };
        let hits = query_as(
            "SELECT session_id, content FROM messages WHERE id IN (
                SELECT max(messages.id) FROM message_words
                JOIN messages ON messages.id = message_words.rowid JOIN turns ON turns.id = turn_id
                WHERE message_words MATCH ? AND replaced_by IS NULL GROUP BY turns.session_id)",
        );
        Ok(hits.bind(phrases).fetch_all(&self.pool).await.stored()?.into_iter().collect())
    }
}

pub(super) async fn index(database: &mut SqliteConnection, message: &Message) -> sqlx::Result<()> {
    let insert = query("INSERT INTO message_words (rowid, words) VALUES (?, ?)");
    insert.bind(message.id).bind(spaced(&message.content)).execute(database).await?;
    Ok(())
}

/// A full-text query for every word of `text`, unless it has none.
pub(super) fn phrases(text: &str) -> Option<String> {
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    let phrases: Vec<String> = words.map(|word| format!("\"{}\"*", spaced(word).replace('"', " "))).collect();
    (!phrases.is_empty()).then(|| phrases.join(" "))
}

pub(super) fn spaced(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\u{2e80}'.. => words.extend([' ', character, ' ']),
            '\0' => words.push(' '),
            _ => words.push(character),
        }
    }
    words
}

fn snippet(content: &str, word: &str) -> String {
    let lower = content.to_lowercase();
    let position = lower.find(word).map_or(0, |offset| lower[..offset].chars().count());
    let start = position.saturating_sub(12);
    let around: String = content.chars().skip(start).take(80).collect();
    let around = around.split_whitespace().collect::<Vec<_>>().join(" ");
    if start > 0 { format!("…{around}") } else { around }
}
