//! The requests of the Skills page.

use std::fs;

use deskhand_protocol::{CallStatus, Code, SkillOrigin, TurnStatus};
use serde_json::json;

use crate::desk::{Desk, put, trusting, zip};
use crate::skill_starts::skill_of;
use crate::skills::{own, put_script};

#[tokio::test]
async fn each_kind_of_new_skill_works_as_it_is() {
    let mut desk = trusting().await;
    put(desk.work("vans.csv"), "Van,Fuel\nA,12\nB,30\n");
    for (kind, title) in
        [("instructions", "Gate: \"North\""), ("routine", "点数 车辆"), ("script", "2nd count")]
    {
        let draft = desk
            .rpc("draft_skill", json!({"kind": kind, "title": title, "description": "When: asked"}))
            .await;
        assert_eq!(desk.rpc("check_skill", json!({"draft": draft})).await["errors"], json!([]));
        desk.rpc("save_skill", json!({"draft": draft})).await;
        assert_eq!(
            desk.try_rpc("save_skill", json!({"draft": draft})).await.unwrap_err().code,
            Code::NameTaken
        );
    }
    assert_eq!(skill_of(&desk.ask("Open gate north").await), Some("gate-north"));
    let turn = desk.ask("/点数-车辆 vans.csv").await;
    assert!(desk.answer(&turn).await.starts_with("vans.csv has 2 rows on 2"));
    let tried = desk
        .rpc("call_tool", json!({"job": "a", "name": "run_2nd_count", "arguments": {"text": "你好"}}))
        .await;
    assert_eq!(tried["result"], r#"{"characters":2}"#);
}

#[tokio::test]
async fn a_draft_is_checked_without_being_kept() {
    let desk = trusting().await;
    let mut draft = desk.rpc("open_skill", json!({"id": "meeting-minutes"})).await;
    assert_eq!(draft["files"][1]["path"], "routine.yaml");
    for (yaml, line, cause) in [
        ("steps:\n- tool: calculate\n  whit: {}", 3, "whit"),
        ("steps:\n- tool: calculate\n  with:\n    expression: '{{ totl }}'", 4, "totl"),
        ("steps:\n- tool: calculate\nanswer: '{% if %}'", 3, ""),
        ("steps:\n- name: a\n  template: gone.md", 3, "gone.md"),
        ("steps:\n- tool: run_command\n  with: {command: 'del {{ request }}'}", 2, "placeholder"),
    ] {
        draft["files"][1]["text"] = yaml.into();
        let error = desk.rpc("check_skill", json!({"draft": draft})).await["errors"][0].to_string();
        assert!(
            error.contains(&format!("meeting-minutes/routine.yaml has a mistake on line {line},"))
                && error.contains(cause),
            "{error}"
        );
    }
    draft["files"][1]["path"] = "../../settings.toml".into();
    assert_eq!(
        desk.try_rpc("save_skill", json!({"draft": draft})).await.unwrap_err().code,
        Code::BadFileName
    );
    assert!(own(&desk.status().await).is_empty());
}

#[tokio::test]
async fn an_edit_to_a_shipped_skill_outlasts_an_upgrade_and_can_be_taken_back() {
    let mut desk = trusting().await;
    let mut draft = desk.rpc("open_skill", json!({"id": "meeting-minutes"})).await;
    let text =
        draft["files"][0]["text"].as_str().unwrap().replace("triggers: [", "triggers: [board record, ");
    draft["files"] = json!([{"path": "SKILL.md", "text": text}]);
    desk.rpc("save_skill", json!({"draft": draft})).await;
    // An upgrade brings other shipped files, and touches nothing else.
    fs::remove_dir_all(desk.data("cache/skills")).unwrap();
    desk.reopen().await;
    assert_eq!(skill_of(&desk.ask("board record").await), Some("meeting-minutes"));
    assert_eq!(own(&desk.status().await)[0].origin, SkillOrigin::Edited);

    desk.rpc("remove_skill", json!({"id": "meeting-minutes"})).await;
    assert_eq!(skill_of(&desk.ask("board record").await), None);
    assert_eq!(desk.ask("/meeting-minutes").await.status, TurnStatus::Done);
    let removed = fs::read_dir(desk.data("skills/.removed")).unwrap().next().unwrap().unwrap().path();
    assert!(fs::read_to_string(removed.join("SKILL.md")).unwrap().contains("board record"));
}

#[tokio::test]
async fn a_skill_travels_as_a_zip_or_a_folder_and_shows_what_it_runs_before_it_is_on() {
    let from = trusting().await;
    put_script(&from, "库存", "", "return {'left': 3}");
    put(from.data("skills/库存/setup/install.bat"), "");
    put(from.data("skills/库存/.env"), "KEY=1");
    for target in [from.folder.path().join("out.zip"), from.folder.path().join("stick")] {
        let (desk, path) =
            (trusting().await, from.rpc("export_skill", json!({"id": "库存", "path": target})).await);
        let skill = desk.rpc("preview_skills", json!({"path": path})).await[0]["skill"].take();
        assert_eq!(
            (&skill["scripts"][0]["runs"], &skill["programs"]),
            (&json!("tool.py"), &json!(["setup/install.bat"]))
        );
        assert!(own(&desk.status().await).is_empty());

        desk.rpc("import_skills", json!({"path": path, "enabled": false})).await;
        assert_eq!(desk.call("库存", json!({})).await.status, CallStatus::Failed);
        desk.rpc("switch_skill", json!({"id": "库存", "enabled": true})).await;
        assert_eq!(desk.call("库存", json!({})).await.result.unwrap(), r#"{"left":3}"#);
        assert_eq!(desk.rpc("preview_skills", json!({"path": path})).await[0]["replaces"], true);
        assert!(!desk.data("skills/库存/.env").exists());
    }
}

#[tokio::test]
async fn a_zip_may_hold_a_collection_or_gbk_names_and_a_bad_one_is_named() {
    let desk = Desk::new().await;
    let (path, skill) = (desk.folder.path().join("gate.zip"), "---\ndescription: d\n---\n");
    let ids = async |bytes: Vec<u8>| {
        put(&path, bytes);
        let found =
            desk.try_rpc("preview_skills", json!({"path": path})).await.map_err(|fault| fault.code)?;
        Ok(found
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["skill"]["id"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" "))
    };
    assert_eq!(ids(zip(&[("SKILL.md", skill)])).await, Ok("gate".into()));
    assert_eq!(
        ids(zip(&[("all/skills/a/SKILL.md", skill), ("all\\skills\\b\\SKILL.md", skill)])).await,
        Ok("a b".into())
    );
    let mut bytes = zip(&[("QQQQQQQQQQQQ/SKILL.md", skill)]);
    while let Some(at) = bytes.windows(12).position(|name| name == b"QQQQQQQQQQQQ") {
        bytes[at..at + 12].copy_from_slice(&encoding_rs::GBK.encode("请假申请流程").0);
    }
    assert_eq!(ids(bytes).await, Ok("请假申请流程".into()));
    assert_eq!(ids(zip(&[("notes.txt", "")])).await, Err(Code::NoSkillThere));
    assert_eq!(ids(b"not a zip".into()).await, Err(Code::Damaged));
}
