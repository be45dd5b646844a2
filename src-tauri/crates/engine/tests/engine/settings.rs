use std::fs;

use deskhand_engine::Engine;
use deskhand_protocol::{Code, Language};
use serde_json::json;

use crate::desk::{Desk, put};

#[tokio::test]
async fn changes_last_and_keep_what_was_written_by_hand() {
    let mut desk = Desk::new().await;
    put(desk.data("settings.toml"), "\u{feff}# Set by IT\ncontext = 6000\n");
    put(desk.folder.path().join("别处/a.txt"), "");
    for (setting, value) in [("language", json!("zh")), ("workspace", json!(desk.folder.path().join("别处")))]
    {
        desk.rpc("change_setting", json!({"change": {"setting": setting, "value": value}})).await;
    }
    desk.reopen().await;
    assert_eq!(desk.status().await.language, Language::Zh);
    assert_eq!(desk.call("list_files", json!({})).await.result.unwrap(), "a.txt");
    desk.ask("Hello").await;
    assert_eq!(desk.sent()["options"]["num_ctx"], 6000);
    assert!(fs::read_to_string(desk.data("settings.toml")).unwrap().starts_with("# Set by IT\n"));
}

#[tokio::test]
async fn a_malformed_file_is_named_with_its_line_and_left_alone() {
    let desk = Desk::new().await;
    for text in [
        "model = 'a'\nserver = http://box\n",
        "model = 'a'\nlanguage = 'fr'\n",
        "model = 'a'\nservre = 'box'\n",
    ] {
        put(desk.data("settings.toml"), text);
        let fault = Engine::open(desk.config.clone()).await.err().unwrap();
        assert!(fault.code == Code::BadSettings && fault.message.en.contains("line 2"), "{fault}");
        assert!(desk.try_rpc("switch_tool", json!({"name": "calculate", "enabled": false})).await.is_err());
        assert_eq!(fs::read_to_string(desk.data("settings.toml")).unwrap(), text);
    }
}

#[tokio::test]
async fn impossible_changes_are_refused() {
    let desk = Desk::new().await;
    assert_eq!(desk.try_rpc("connect", json!({"job": "a"})).await.unwrap_err().code, Code::SettingOverridden);
    for (folder, wanted) in [(desk.data(""), Code::InDataFolder), (desk.work("absent"), Code::FileMissing)] {
        let change = json!({"change": {"setting": "workspace", "value": folder}});
        assert_eq!(desk.try_rpc("change_setting", change).await.unwrap_err().code, wanted);
    }
}
