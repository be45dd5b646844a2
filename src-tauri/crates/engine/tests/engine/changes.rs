use std::fs;

use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::call;
use serde_json::json;

use crate::desk::{Desk, code, put, trusting};

#[tokio::test]
async fn every_change_is_undone_in_turn_even_after_a_restart() {
    let mut desk = trusting().await;
    let original = encoding_rs::GBK.encode("第一行\r\n第二行\r\n").0.into_owned();
    put(desk.work("记录.txt"), &original);
    let replaced = desk.call("edit_file", json!({"path": "记录.txt", "find": "第二", "replace": "末"})).await;
    let appended = desk.call("edit_file", json!({"path": "记录.txt", "append": "补充"})).await;
    let created = desk
        .call("draft_email", json!({"to": "a@b.cn; 李四", "subject": "../报价: 一月", "body": "你好"}))
        .await;
    assert!(
        fs::read(desk.work("记录.txt"))
            .unwrap()
            .starts_with(&encoding_rs::GBK.encode("第一行\r\n末行\r\n补充").0)
    );
    assert!(fs::read_to_string(desk.work("报价 一月.eml")).unwrap().contains("X-Unsent: 1"));

    desk.reopen().await;
    assert_eq!(
        desk.try_rpc("undo", json!({"call_id": replaced.id})).await.unwrap_err().code,
        Code::FileChanged
    );
    for call in [&created, &appended, &replaced] {
        desk.rpc("undo", json!({"call_id": call.id})).await;
    }
    assert!(
        fs::read(desk.work("记录.txt")).unwrap() == original
            && fs::read_dir(desk.work("")).unwrap().count() == 1
    );
    assert_eq!(
        desk.try_rpc("undo", json!({"call_id": created.id})).await.unwrap_err().code,
        Code::NothingToUndo
    );
}

#[tokio::test]
async fn undo_never_destroys_a_later_edit_and_the_model_learns_of_it() {
    let mut desk = Desk::new().await;
    desk.model.reply([
        call("write_file", json!({"path": "a.md", "content": "ours"})),
        call("write_file", json!({"path": "b.md", "content": ""})),
    ]);
    let turn = desk.ask("Write").await;
    put(desk.work("a.md"), "mine");
    assert_eq!(desk.try_rpc("undo", json!({"call_id": 1})).await.unwrap_err().code, Code::FileChanged);
    assert_eq!(fs::read_to_string(desk.work("a.md")).unwrap(), "mine");
    desk.rpc("undo", json!({"call_id": 2})).await;
    desk.follow_up(&turn, "Well?").await;
    assert_eq!(desk.told()[2..4], ["Saved a.md", "Saved b.md, but the user has undone that."]);
}

#[tokio::test]
async fn the_question_shows_the_change_and_holds_only_for_the_file_as_it_was() {
    let mut desk = Desk::new().await;
    desk.call("write_file", json!({"path": "stock.xlsx", "content": "Item,Count\npen,4"})).await;
    for is_disturbed in [false, true] {
        desk.model.reply([call(
            "edit_file",
            json!({"path": "stock.xlsx", "cells": {"B2": 5 + u8::from(is_disturbed)}}),
        )]);
        desk.send(None, "Change it").await;
        let asked = desk.question().await;
        let change = &asked.question.unwrap().changes[0];
        assert!(
            change.place.ends_with("B2")
                && change.before.parse::<u8>().unwrap() + 1 == change.after.parse::<u8>().unwrap()
        );
        if is_disturbed {
            put(desk.work("stock.xlsx"), "saved by the user meanwhile");
        }
        desk.rpc("decide", json!({"call_id": asked.id, "decision": "once"})).await;
        let turn = desk.finished().await;
        assert_eq!(
            code(&desk.trace(&turn).await.tool_calls[0].error),
            is_disturbed.then_some(Code::FileChanged)
        );
    }
    assert_eq!(fs::read_to_string(desk.work("stock.xlsx")).unwrap(), "saved by the user meanwhile");
}

#[tokio::test]
async fn rows_are_added_unless_the_workbook_is_open_in_excel() {
    let desk = trusting().await;
    desk.call(
        "write_file",
        json!({"path": "stock.xlsx", "content": "| Item | Count |\n|---|---|\n| pen | 4 |"}),
    )
    .await;
    let add = json!({"path": "stock.xlsx", "append": "ink,3"});
    assert_eq!(desk.call("edit_file", add.clone()).await.status, CallStatus::Done);
    assert!(
        desk.call("query_table", json!({"path": "stock.xlsx", "operation": "sum"}))
            .await
            .result
            .unwrap()
            .starts_with("sum(Count) = 7")
    );

    put(desk.work("~$stock.xlsx"), "owner");
    #[cfg(windows)]
    let _held = std::os::windows::fs::OpenOptionsExt::share_mode(fs::File::options().read(true), 1)
        .open(desk.work("stock.xlsx"))
        .unwrap();
    assert_eq!(code(&desk.call("edit_file", add).await.error), Some(Code::FileOpen));
}

#[tokio::test]
async fn a_template_is_filled_into_a_new_document() {
    let desk = Desk::new().await;
    desk.call(
        "write_file",
        json!({"path": "offer.docx", "content": "# Offer\n\nDear **{{name}}**, you start on {{day}}."}),
    )
    .await;
    assert!(
        desk.call("fill_template", json!({"path": "offer.docx", "values": {"name": "Ann"}}))
            .await
            .result
            .unwrap()
            .contains("day")
    );
    let filled = desk
        .call("fill_template", json!({"path": "offer.docx", "values": {"name": "Ann", "day": 3}}))
        .await
        .saved
        .unwrap();
    assert!(
        desk.call("read_file", json!({"path": filled.file}))
            .await
            .result
            .unwrap()
            .contains("Dear Ann, you start on 3.")
    );
    assert!(desk.call("read_file", json!({"path": "offer.docx"})).await.result.unwrap().contains("{{name}}"));
}

#[tokio::test]
async fn commands_are_off_until_switched_on_and_then_ask_every_time() {
    let mut desk = Desk::new().await;
    let command = json!({"command": "echo done"});
    assert_eq!(code(&desk.call("run_command", command.clone()).await.error), Some(Code::ToolOff));
    desk.rpc("switch_tool", json!({"name": "run_command", "enabled": true})).await;
    for _ in 0..2 {
        desk.model.reply([call("run_command", command.clone())]);
        desk.send(None, "Run it").await;
        let asked = desk.question().await;
        desk.rpc("decide", json!({"call_id": asked.id, "decision": "always"})).await;
        desk.finished().await;
        assert_eq!(desk.told()[2].trim(), "done");
    }
}
