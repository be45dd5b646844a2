//! Parts a leading `<think>` block from the answer, for servers that leave it in the text.
//!
//! The tags may be split across chunks. One that comes later in the answer is just text.

use super::Piece;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default)]
pub struct Splitter {
    place: Place,
    /// Text that may yet turn out to be a tag.
    held: String,
}

#[derive(Default, Clone, Copy)]
enum Place {
    #[default]
    Start,
    Thinking,
    AfterThinking,
    Answer,
}

impl Splitter {
    pub fn push(&mut self, chunk: &str) -> Vec<Piece> {
        let whole = std::mem::take(&mut self.held) + chunk;
        let mut rest = whole.as_str();
        let mut pieces = Vec::new();
        loop {
            if matches!(self.place, Place::Start | Place::AfterThinking) {
                rest = rest.trim_start();
            }
            if rest.is_empty() {
                return pieces;
            }
            match self.place {
                Place::Start if rest.starts_with(OPEN) => {
                    (self.place, rest) = (Place::Thinking, &rest[OPEN.len()..])
                }
                Place::Start if OPEN.starts_with(rest) => (self.held, rest) = (rest.into(), ""),
                Place::Start | Place::AfterThinking | Place::Answer => {
                    pieces.push(Piece::Content(rest.into()));
                    (self.place, rest) = (Place::Answer, "");
                }
                Place::Thinking => {
                    let (thought, after) =
                        rest.split_at(rest.find(CLOSE).unwrap_or_else(|| partial_tag(rest)));
                    pieces.extend((!thought.is_empty()).then(|| Piece::Thinking(thought.into())));
                    match after.strip_prefix(CLOSE) {
                        Some(answer) => (self.place, rest) = (Place::AfterThinking, answer),
                        None => (self.held, rest) = (after.into(), ""),
                    }
                }
            }
        }
    }

    pub fn finish(&mut self) -> Option<Piece> {
        let held = Some(std::mem::take(&mut self.held)).filter(|held| !held.is_empty());
        held.map(if matches!(self.place, Place::Thinking) { Piece::Thinking } else { Piece::Content })
    }
}

/// Where the end of `text` could be the start of the closing tag.
fn partial_tag(text: &str) -> usize {
    text.rfind('<').filter(|start| CLOSE.starts_with(&text[*start..])).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn split(chunks: impl IntoIterator<Item = String>) -> (String, String) {
        let mut splitter = Splitter::default();
        let mut pieces: Vec<Piece> = chunks.into_iter().flat_map(|chunk| splitter.push(&chunk)).collect();
        pieces.extend(splitter.finish());
        pieces.into_iter().fold(Default::default(), |(thinking, answer), piece| match piece {
            Piece::Thinking(text) => (thinking + &text, answer),
            Piece::Content(text) => (thinking, answer + &text),
            other => panic!("{other:?}"),
        })
    }

    #[test]
    fn only_a_leading_block_is_thinking() {
        assert_eq!(split(["\n<think>a < b</think>\n\n好".into()]), ("a < b".into(), "好".into()));
        assert_eq!(split(["Use <think>x</think>".into()]), ("".into(), "Use <think>x</think>".into()));
        assert_eq!(split(["<thi".into()]), ("".into(), "<thi".into()));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn chunking_changes_nothing(text in "(<think>|</think>|<|</th|想| |\n|a){0,10}", size in 1..9usize) {
            let characters: Vec<char> = text.chars().collect();
            prop_assert_eq!(split(characters.chunks(size).map(String::from_iter)), split([text]));
        }
    }
}
