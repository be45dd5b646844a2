//! The vision worker, and which models stay in memory.

use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::{Step, say, until};
use image::{GrayImage, Luma};
use serde_json::{Value, json};

use crate::desk::{Desk, code, guided, notices, strings};

/// Stripes that pass for lines of text.
fn draw(path: std::path::PathBuf, lines: u32) -> String {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let is_ink = |x: u32, y: u32| y % 30 > 12 && x.is_multiple_of(4) && x < 100 + y % 30 * 5 + y / 30;
    GrayImage::from_fn(400, lines * 30, |x, y| Luma([if is_ink(x, y) { 0 } else { 255 }]))
        .save(&path)
        .unwrap();
    path.display().to_string()
}

async fn seeing() -> Desk {
    let desk = guided().await;
    desk.model.set(|setup| setup.models.push("vision".into()));
    desk
}

fn unloaded(desk: &Desk) -> Vec<String> {
    let unloads: Value =
        desk.model.requests("generate").into_iter().filter(|body| body["keep_alive"] == 0).collect();
    strings(&unloads, "model")
}

#[tokio::test]
async fn a_dense_picture_is_read_in_tiles_and_only_the_shared_line_is_dropped() {
    let desk = seeing().await;
    draw(desk.work("list.png"), 14);
    for reading in [r#"[["Bolts", "10"], "Nuts 20"]"#, "nuts: 20\nNuts 20\nPins 30", "Pins 31"] {
        desk.model.reply([say(reading)]);
    }
    let call = desk.call("analyze_image_detailed", json!({"path": "list.png"})).await;
    assert_eq!(call.result.unwrap(), "Bolts | 10\nNuts 20\nNuts 20\nPins 30\nPins 31");
    assert!(desk.sent()["messages"][0]["images"][0].as_str().unwrap().starts_with("iVBOR"));

    std::fs::write(desk.work("bad.png"), "no picture").unwrap();
    assert_eq!(
        code(&desk.call("analyze_image", json!({"path": "bad.png"})).await.error),
        Some(Code::NotAPicture)
    );
}

#[tokio::test]
async fn a_picture_is_read_for_a_chat_model_that_cannot_see_and_shown_to_one_that_can() {
    let mut desk = guided().await;
    let params =
        json!({"text": "What is due?", "attachments": [draw(desk.folder.path().join("bill.png"), 2)]});
    desk.rpc("send", params.clone()).await;
    assert!(desk.finished().await.error.unwrap().message.en.contains("qwen3-vl"));

    desk.model.set(|setup| setup.models.push("vision".into()));
    desk.model.reply([say("Due: 88")]).reply([say("88 is due.")]);
    desk.rpc("send", params.clone()).await;
    let turn = desk.finished().await;
    assert!(
        desk.told()[0].contains("Due: 88")
            && desk.sent()["model"] == "tiny"
            && desk.sent()["tools"].is_null()
    );
    assert_eq!(notices(&turn), [Code::ReadFromPicture]);
    assert!(!json!(desk.trace(&turn).await).to_string().contains("iVBOR"));

    desk.rpc("change_setting", json!({"change": {"setting": "model", "value": "vision"}})).await;
    desk.rpc("send", params).await;
    let turn = desk.finished().await;
    assert!(desk.trace(&turn).await.tool_calls.is_empty() && desk.sent().to_string().contains("iVBOR"));
}

#[tokio::test]
async fn only_a_screenshot_is_taken_for_the_latest_and_only_after_approval() {
    let mut desk = Desk::with(|config| config.approver = deskhand_engine::Approver::Nobody).await;
    for tool in ["analyze_latest_screenshot", "analyze_clipboard", "capture_screen"] {
        assert_eq!(desk.call(tool, json!({})).await.status, CallStatus::Denied);
    }
    desk = seeing().await;
    assert_eq!(
        code(&desk.call("analyze_latest_screenshot", json!({})).await.error),
        Some(Code::NoScreenshot)
    );
    for name in ["Screenshots/old.png", "屏幕截图 2.png", "family.png"] {
        draw(desk.config.picture_folders[0].join(name), 1);
    }
    let call = desk.call("analyze_latest_screenshot", json!({})).await;
    assert_eq!(call.sources[0].file.as_deref(), Some("屏幕截图 2.png"));
}

#[tokio::test]
async fn a_model_is_unloaded_to_make_room_or_when_asked_but_never_under_another_turn() {
    let mut desk = seeing().await;
    draw(desk.work("a.png"), 1);
    let look = async |desk: &Desk, prompt: &str, unload: bool| {
        desk.model.set(|setup| setup.unloaded = vec!["vision".into()]);
        desk.call("analyze_image", json!({"path": "a.png", "prompt": prompt, "unload_after_task": unload}))
            .await;
        unloaded(desk)
    };
    desk.model.set(|setup| setup.bytes = Some(1000));
    assert_eq!(look(&desk, "They fit", false).await, [""; 0]);

    desk.model.set(|setup| setup.bytes = Some(1 << 50));
    desk.model.reply([Step::Gate]);
    desk.send(None, "Hello").await;
    until("the chat has the model", || desk.model.open_streams() == 1).await;
    assert_eq!(look(&desk, "The other is in use", true).await, ["vision"]);
    desk.model.release();
    desk.finished().await;
    assert_eq!(look(&desk, "They do not fit", false).await, ["vision", "tiny"]);
}

#[tokio::test]
async fn a_new_model_that_sees_does_not_replace_the_chat_model() {
    let desk = guided().await;
    desk.rpc("download_model", json!({"job": "j", "name": "vision"})).await;
    let models = desk.rpc("list_models", json!({})).await;
    assert_eq!([&models["current"], &models["vision"]], ["tiny", "vision"]);
}
