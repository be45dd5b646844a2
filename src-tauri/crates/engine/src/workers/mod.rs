//! Workers: tools that hand a job to a model of their own, and give back a short result.

mod capture;
mod delegate;
mod elaborate;
mod fields;
mod labelling;
mod listing;
mod mechanism;
mod picking;
mod requirements;
pub mod review;
pub mod scans;
pub mod screen;
mod status;
mod vision;

use std::sync::LazyLock;

pub use delegate::NAME as DELEGATE;
use deskhand_documents::picture::is_picture_name;
use regex::Regex;
use serde_json::{Value, json};

use crate::mentions::pattern;
use crate::tools::built_in::{BuiltIn, strict_schema};

pub const UNLOAD: &str = "unload_after_task";

/// Every description costs reading time, so the chat model sees these only when the request has such words.
static CUES: LazyLock<[(Regex, &[&str]); 6]> = LazyLock::new(|| {
    let cues: [(&str, &[&str]); 6] = [
        (
            "requirement|test case|需求|用例",
            &["extract_requirements", "generate_test_cases", "decompose_requirements"],
        ),
        (
            r"(?:every|each|all)(?-u:\b).*(?:sheet|table|excel|xlsx)|(?:每|所有|全部|各).*(?:表|excel|xlsx)",
            &["extract_fields"],
        ),
        (
            r"picture|image|photo|\.(?:png|jpe?g|gif|bmp|webp|tiff?)|图片|照片|截图",
            &["analyze_image", "analyze_image_detailed"],
        ),
        ("clipboard|剪[贴切]板", &["analyze_clipboard"]),
        ("screen|屏幕|截[图屏]", &["analyze_latest_screenshot", "capture_screen"]),
        ("which model|模型", &["get_status"]),
    ];
    cues.map(|(cue, names)| (pattern(cue), names))
});

pub fn tools() -> Vec<BuiltIn> {
    let documents = [requirements::tool(), elaborate::test_cases(), elaborate::work_items(), fields::tool()];
    let pictures =
        [vision::whole(), vision::detailed(), capture::clipboard(), capture::screenshot(), capture::screen()];
    documents.into_iter().chain(pictures).chain([status::tool(), delegate::tool(), review::tool()]).collect()
}

pub fn is_one(name: &str) -> bool {
    is_for_tiers(name) || CUES.iter().any(|(_, names)| names.contains(&name))
}

/// These pass work between a chat's own models, and are of no use to another program.
pub fn is_for_tiers(name: &str) -> bool {
    [DELEGATE, review::NAME].contains(&name)
}

/// The workers that a request may want. `files` are those attached to its chat.
pub fn cued(request: &str, files: &[String]) -> Vec<&'static str> {
    let said =
        format!("{request}{}", if files.iter().any(|file| is_picture_name(file)) { " picture" } else { "" });
    CUES.iter().filter(|(cue, _)| cue.is_match(&said)).flat_map(|(_, names)| *names).copied().collect()
}

fn schema(mut properties: Value, required: &[&str]) -> Value {
    properties[UNLOAD] = json!({"type": "boolean"});
    strict_schema(properties, required)
}
