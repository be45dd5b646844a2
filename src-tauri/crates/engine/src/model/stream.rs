//! A model's reply as it arrives. It ends with [`Piece::End`] or a fault, never by falling silent.

use std::collections::VecDeque;

use deskhand_protocol::{Fault, Usage};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;

use super::Call;
use super::thinking::Splitter;
use crate::Result;

#[derive(Debug, PartialEq)]
pub enum Piece {
    Content(String),
    Thinking(String),
    /// Text just as the model wrote it. It shows life while a server holds back a tool call.
    Raw(String),
    Odds(Vec<super::odds::Token>),
    Call(Call),
    End {
        at_limit: bool,
        usage: Usage,
    },
}

/// Turns one line of a dialect into pieces. It is given nothing when the stream closes.
pub type Reader = Box<dyn FnMut(Option<&str>) -> Result<Vec<Piece>> + Send>;

pub struct Reply {
    lines: BoxStream<'static, Result<String>>,
    read: Reader,
    splitter: Splitter,
    ready: VecDeque<Piece>,
}

impl Reply {
    pub(super) fn new(lines: BoxStream<'static, Result<String>>, read: Reader) -> Self {
        Self { lines, read, splitter: Splitter::default(), ready: VecDeque::new() }
    }

    pub async fn next(&mut self) -> Result<Piece> {
        loop {
            if let Some(piece) = self.ready.pop_front() {
                return Ok(piece);
            }
            let line = self.lines.next().await.transpose()?;
            if line.as_ref().is_some_and(|line| line.trim().is_empty()) {
                continue;
            }
            for piece in (self.read)(line.as_deref())? {
                match piece {
                    Piece::Content(text) => self.ready.extend(self.splitter.push(&text)),
                    Piece::Thinking(text) | Piece::Raw(text) if text.is_empty() => {}
                    Piece::Odds(tokens) if tokens.is_empty() => {}
                    Piece::End { .. } => self.ready.extend(self.splitter.finish().into_iter().chain([piece])),
                    Piece::Thinking(_) | Piece::Raw(_) | Piece::Odds(_) | Piece::Call(_) => {
                        self.ready.push_back(piece)
                    }
                }
            }
            if line.is_none() && self.ready.is_empty() {
                return Err(Fault::stream_cut());
            }
        }
    }
}

pub(super) fn parse(line: &str) -> Result<serde_json::Value> {
    serde_json::from_str(line)
        .map_err(|error| Fault::stream_cut().because(format!("a line is not JSON: {error}")))
}

/// A text field that may be missing or null.
pub(super) fn text(value: &serde_json::Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
