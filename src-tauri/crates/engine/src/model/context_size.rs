//! Chooses the context size. Ollama reloads a model when it changes, so it rests only on things
//! that stay the same: the model, and the PC's total memory.

use serde_json::Value;

const SMALLEST: u64 = 4096;
/// A CPU takes minutes to read even this much.
const LARGEST: u64 = 16_384;
/// When the model's shape or the server's memory is unknown.
const MIDDLING: u64 = 8192;

/// `loaded` is the size at which the model is in memory now. A larger one that someone else chose is
/// kept, so that two clients of one server do not make it reload by turns.
pub fn choose(model_info: &Value, memory: Option<u64>, setting: Option<usize>, loaded: Option<u64>) -> usize {
    let architecture = model_info["general.architecture"].as_str().unwrap_or_default();
    let figure =
        |name: &str| model_info[format!("{architecture}.{name}")].as_u64().filter(|figure| *figure > 0);
    let cache_bytes_a_token = || {
        let heads = figure("attention.head_count");
        let width = figure("attention.key_length").or_else(|| Some(figure("embedding_length")? / heads?))?;
        // A key and a value, of two bytes each.
        figure("block_count")?
            .checked_mul(figure("attention.head_count_kv").or(heads)?)?
            .checked_mul(width * 4)
    };
    let affordable =
        memory.zip(cache_bytes_a_token()).and_then(|(memory, bytes)| (memory / 6).checked_div(bytes));
    let ours = affordable.map_or(MIDDLING, |tokens| 1 << tokens.clamp(SMALLEST, LARGEST).ilog2());
    let wanted = setting.map_or(ours.max(loaded.unwrap_or(0)), |tokens| tokens as u64);
    wanted.min(figure("context_length").unwrap_or(u64::MAX)) as usize
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn model(trained: u64) -> Value {
        json!({
            "general.architecture": "q", "q.context_length": trained, "q.block_count": 36,
            "q.attention.head_count": 32, "q.attention.head_count_kv": 8, "q.attention.key_length": 128,
        })
    }

    #[test]
    fn follows_memory_within_what_the_model_was_trained_for() {
        let sizes =
            [4, 8, 16, 64].map(|gigabytes| choose(&model(262_144), Some(gigabytes << 30), None, None));
        assert_eq!(sizes, [4096, 8192, 16_384, 16_384]);
        assert_eq!(choose(&model(2048), Some(16 << 30), None, None), 2048);
        assert_eq!(choose(&model(32_768), Some(4 << 30), Some(100_000), None), 32_768);
    }

    #[test]
    fn a_shared_server_is_not_made_to_reload() {
        assert_eq!(choose(&model(262_144), None, None, Some(32_768)), 32_768);
    }
}
