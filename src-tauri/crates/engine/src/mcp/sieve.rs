//! Parts a server's messages from whatever else it prints on standard output, which goes to its log.

use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use crate::process::Tail;

/// A line is judged by this much of its start, and the rest of it follows that.
const PIECE_BYTES: u64 = 1 << 20;

/// Runs until either side closes.
pub async fn sieve(output: impl AsyncRead + Unpin, mut messages: impl AsyncWrite + Unpin, log: &Tail) {
    let (mut output, mut piece) = (BufReader::new(output), Vec::new());
    // Set in the middle of a long line: whether it is a message.
    let mut is_message = None;
    while let Ok(1..) = (&mut output).take(PIECE_BYTES).read_until(b'\n', &mut piece).await {
        let start = match is_message {
            Some(true) => 0,
            Some(false) => piece.len(),
            None => message_start(&piece).unwrap_or(piece.len()),
        };
        log.push(&piece[..start]);
        if messages.write_all(&piece[start..]).await.is_err() {
            return;
        }
        is_message = (!piece.ends_with(b"\n")).then_some(start < piece.len());
        piece.clear();
    }
}

/// Noise that ends in no line break stands before the next message, on its line.
fn message_start(line: &[u8]) -> Option<usize> {
    let is_whole = line.ends_with(b"\n");
    let start = line.windows(2).position(|pair| pair == b"{\"").or(line.starts_with(b"{").then_some(0))?;
    (!is_whole || line.windows(9).any(|word| word == b"\"jsonrpc\"")).then_some(start)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn messages_pass_whole_and_noise_is_kept(noise in prop::collection::vec(r#"(ready|50%|启动|\{'a': 1\}|\{"level":3\}\n|\n| ){0,4}"#, 0..5)) {
            let message = "{\"jsonrpc\":\"2.0\",\"id\":1}\n";
            let printed: String = noise.iter().flat_map(|noise| [noise, message]).collect();
            let (mut passed, log) = (Vec::new(), Tail::default());
            sieve(printed.as_bytes(), &mut passed, &log).now_or_never();
            prop_assert_eq!(String::from_utf8_lossy(&passed), message.repeat(noise.len()));
            prop_assert_eq!(log.since(0), noise.concat());
        }
    }
}
