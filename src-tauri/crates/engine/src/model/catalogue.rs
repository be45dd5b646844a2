//! Which models to suggest for this PC, and which installed one to use until the user chooses.

use std::cmp::Reverse;
use std::sync::LazyLock;

use deskhand_protocol::{Model, Models, Suggestion, text};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::Server;
use super::ollama::same_name;
use crate::Result;
use crate::settings::Values;

const GB: u64 = 1_000_000_000;
/// Windows, Office and a browser need this much beside the model.
const RESERVED: u64 = 3 * GB;

pub fn memory_bytes() -> u64 {
    static TOTAL: LazyLock<u64> = LazyLock::new(|| {
        let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        System::new_with_specifics(memory).map_or(8 * GB, |system| system.total_memory())
    });
    *TOTAL
}

/// Whether a model of this size runs in this memory. Half as much again is for the context.
pub fn fits(bytes: u64, memory: u64) -> bool {
    bytes + bytes / 2 + RESERVED <= memory
}

pub async fn overview(server: &Server, settings: Values) -> Result<Models> {
    let (installed, embedders) = tokio::try_join!(server.models(), server.embedding_models())?;
    let listed = |chosen: String| {
        installed
            .iter()
            .find(|model| same_name(&model.name, &chosen))
            .map_or(chosen, |model| model.name.clone())
    };
    let current = settings.model.map(listed).or_else(|| best(&installed));
    Ok(Models {
        vision: settings
            .vision_model
            .map(listed)
            .or_else(|| best_for_pictures(&installed, current.as_deref())),
        installed,
        current,
        embedders,
        suggested: suggestions(memory_bytes()),
        suggested_vision: vision_suggestion(),
        memory_bytes: memory_bytes(),
    })
}

/// The chat model needs no loading. Of the others, the one nearest to the suggestion.
fn best_for_pictures(installed: &[Model], chat: Option<&str>) -> Option<String> {
    let ideal = vision_suggestion().bytes;
    let rank = |model: &&Model| {
        (Some(&*model.name) != chat, model.bytes.map(|bytes| bytes.abs_diff(ideal)), model.name.clone())
    };
    installed.iter().filter(|model| model.sees == Some(true)).min_by_key(rank).map(|model| model.name.clone())
}

pub fn vision_suggestion() -> Suggestion {
    let (size, bytes) =
        if fits(33 * GB / 10, memory_bytes()) { (4, 33 * GB / 10) } else { (2, 19 * GB / 10) };
    Suggestion {
        name: format!("qwen3-vl:{size}b-instruct"),
        title: format!("Qwen3-VL {size}B Instruct"),
        note: text!(
            "Reads pictures and scans, in English and Chinese.",
            "能识别图片和扫描件，中英文都支持。"
        ),
        bytes,
        fits: fits(bytes, memory_bytes()),
        recommended: true,
    }
}

/// Prefers a model that can call tools, then the recommended one, then one that is not for pictures, then
/// the nearest to it in size.
pub fn best(installed: &[Model]) -> Option<String> {
    let ideal = suggestions(memory_bytes()).into_iter().find(|suggestion| suggestion.recommended)?;
    let rank = |model: &&Model| {
        let distance = model.bytes.map(|bytes| bytes.abs_diff(ideal.bytes));
        (
            Reverse(model.uses_tools),
            Reverse(same_name(&model.name, &ideal.name)),
            model.sees == Some(true),
            distance,
            model.name.clone(),
        )
    };
    installed.iter().min_by_key(rank).map(|model| model.name.clone())
}

fn suggestions(memory: u64) -> Vec<Suggestion> {
    let suggest = |name: &str, title: &str, bytes: u64, note| Suggestion {
        name: name.into(),
        title: title.into(),
        note,
        bytes,
        fits: fits(bytes, memory),
        recommended: false,
    };
    let mut all = vec![
        suggest(
            "qwen3:1.7b",
            "Qwen3 1.7B",
            14 * GB / 10,
            text!(
                "For PCs with little memory. It makes more mistakes.",
                "适合内存较小的电脑，出错会多一些。"
            ),
        ),
        suggest(
            "qwen3:4b-instruct",
            "Qwen3 4B Instruct",
            25 * GB / 10,
            text!("Quick on an ordinary PC, in English and Chinese.", "在普通电脑上速度快，中英文都擅长。"),
        ),
        suggest(
            "qwen3:30b-instruct",
            "Qwen3 30B Instruct",
            19 * GB,
            text!("The most able, for PCs with plenty of memory.", "能力最强，适合内存充足的电脑。"),
        ),
    ];
    // The largest is worth its loading time only where it leaves half the memory free.
    let place = all.iter().rposition(|model| model.fits && model.bytes <= memory / 2).unwrap_or(0);
    all[place].recommended = true;
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recommendation_follows_memory() {
        let recommended = |gigabytes: u64| {
            let all = suggestions(gigabytes << 30).into_iter().filter(|model| model.recommended);
            all.map(|model| model.title).collect::<String>()
        };
        assert_eq!(recommended(4), "Qwen3 1.7B");
        assert_eq!([8, 16, 32].map(recommended), ["Qwen3 4B Instruct"; 3]);
        assert_eq!(recommended(64), "Qwen3 30B Instruct");
    }
}
