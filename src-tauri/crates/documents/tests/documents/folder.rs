//! A temporary folder of tables to query.

use deskhand_documents::Result;
use deskhand_documents::query::{self, Answer, Ask, Query, Show, shown};
use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(pub TempDir, Vec<String>);

impl Folder {
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self(tempfile::tempdir().unwrap(), Vec::new()).and(name, content)
    }

    pub fn and(mut self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self.1.retain(|other| other != name);
        self.1.push(name.into());
        self
    }

    pub fn ask(&self, ask: Ask, show: Show) -> Result<Answer> {
        let files = self.1.iter().map(|name| self.0.path().join(name)).collect();
        query::run(&Query { files, cache: self.0.path().join("cache"), ask, show, offset: 0, limit: 100 })
    }

    pub fn sql(&self, sql: &str) -> Result<Answer> {
        self.ask(Ask::Sql(sql.into()), Show::Result)
    }

    pub fn plan(&self, plan: Value) -> Result<Answer> {
        self.ask(Ask::Plan(serde_json::from_value(plan).unwrap()), Show::Result)
    }
}

/// Cells parted by commas, and rows by semicolons.
#[track_caller]
pub fn cells(answer: Result<Answer>) -> String {
    let rows = answer.unwrap().rows.into_iter();
    rows.map(|row| row.iter().map(shown).collect::<Vec<_>>().join(",")).collect::<Vec<_>>().join(";")
}
