//! The last lines that a child printed, in bounded memory.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::JoinHandle;

const KEPT_BYTES: usize = 32 << 10;

#[derive(Clone, Default)]
pub struct Tail(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    total: usize,
}

impl Tail {
    pub fn follow(&self, mut output: impl AsyncRead + Unpin + Send + 'static) -> JoinHandle<()> {
        let tail = self.clone();
        tokio::spawn(async move {
            let mut buffer = vec![0; 8 << 10];
            while let Ok(count @ 1..) = output.read(&mut buffer).await {
                tail.push(&buffer[..count]);
            }
        })
    }

    pub fn push(&self, bytes: &[u8]) {
        let mut kept = self.0.lock();
        kept.total += bytes.len();
        kept.bytes.extend(bytes);
        if let Some(excess @ 1..) = kept.bytes.len().checked_sub(KEPT_BYTES) {
            // Half a character at the start would pass for another encoding, so whole lines go.
            let line_end = kept.bytes.range(excess..).position(|byte| *byte == b'\n');
            kept.bytes.drain(..excess + line_end.map_or(0, |end| end + 1));
        }
    }

    /// A position to pass to [`Self::since`].
    pub fn mark(&self) -> usize {
        self.0.lock().total
    }

    pub fn since(&self, mark: usize) -> String {
        let mut kept = self.0.lock();
        let start = kept.bytes.len().saturating_sub(kept.total - mark);
        deskhand_documents::text::decode(&kept.bytes.make_contiguous()[start..])
    }

    /// Enough of the end, since `mark`, to explain a failure.
    pub fn last_words(&self, mark: usize) -> String {
        let text = self.since(mark);
        let lines: Vec<&str> = text.trim_end().lines().filter(|line| !is_stack_frame(line)).collect();
        lines[lines.len().saturating_sub(12)..].join("\n")
    }
}

/// Node, Java and Rust print their frames after the cause, which would push it out of view.
fn is_stack_frame(line: &str) -> bool {
    let is_frame = |word: &str| {
        word == "at" || word.strip_suffix(':').is_some_and(|number| number.parse::<u8>().is_ok())
    };
    line.starts_with([' ', '\t']) && line.split_whitespace().next().is_some_and(is_frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_only_whole_last_lines() {
        let tail = Tail::default();
        (0..20_000).for_each(|number| tail.push(format!("第 {number} 行\n").as_bytes()));
        let text = tail.since(0);
        assert!(text.len() <= KEPT_BYTES && text.starts_with("第 ") && text.ends_with("第 19999 行\n"));
    }
}
