use std::fs;

use deskhand_testkit::{Step, pdf, say};
use serde_json::json;

use crate::desk::{Desk, put};

/// Each source as its file and its place.
async fn found(desk: &Desk, query: &str) -> Vec<String> {
    let call = desk.call("search_files", json!({"query": query})).await;
    assert_eq!(call.error, None);
    call.sources
        .iter()
        .map(|source| format!("{} {}", source.file.as_ref().unwrap(), source.detail.en))
        .collect()
}

#[tokio::test]
async fn passages_are_ranked_in_both_languages_with_their_place() {
    let desk = Desk::new().await;
    put(
        desk.work("handbook.pdf"),
        pdf(&[
            "Welcome to the company",
            "Hotel costs are reimbursed up to 90 a night",
            "Parking costs nothing",
        ]),
    );
    put(
        desk.work("制度.md"),
        encoding_rs::GBK.encode("# 考勤\n上班须打卡。\n# 差旅\n住宿费每晚最多报销四百元。\n").0,
    );
    put(desk.work("~$制度.md"), "住宿费");
    put(desk.work("invoice scan.pdf"), "%PDF-1.4 cut short");
    assert_eq!(found(&desk, "What is the reimbursement for hotels?").await, ["handbook.pdf p. 2"]);
    assert_eq!(found(&desk, "出差住宿可以报销多少").await, ["制度.md “差旅”"]);
    assert_eq!(found(&desk, "卡").await, ["制度.md “考勤”"]);
    assert!(desk.call("search_files", json!({"query": "invoice"})).await.result.unwrap().contains("damaged"));
    assert!(found(&desk, "\" OR * NEAR(").await.is_empty());
}

#[tokio::test]
async fn a_result_is_never_stale_and_a_damaged_index_is_made_again() {
    let mut desk = Desk::new().await;
    put(desk.work("a.txt"), "heron");
    put(desk.work("b.txt"), "heron");
    assert_eq!(found(&desk, "heron").await.len(), 2);
    put(desk.work("a.txt"), "kingfisher");
    fs::remove_file(desk.work("b.txt")).unwrap();
    assert_eq!((found(&desk, "heron").await.len(), found(&desk, "kingfisher").await.len()), (0, 1));

    desk.reopen().await;
    fs::remove_dir_all(desk.data("cache")).unwrap();
    put(desk.data("cache/index-1.db"), [7; 5000]);
    assert_eq!(found(&desk, "kingfisher").await.len(), 1);
}

#[tokio::test]
async fn the_index_follows_the_folder_but_waits_for_a_running_turn() {
    let mut desk = Desk::new().await;
    put(desk.work("a.txt"), "one");
    desk.engine.start();
    desk.status_when(|status| status.index.files == 1).await;

    desk.model.reply([say("Half"), Step::Pause(2500)]);
    desk.send(None, "Hello").await;
    put(desk.work("new/b.txt"), "two");
    desk.finished().await;
    assert_eq!(desk.status().await.index.files, 1);
    desk.status_when(|status| status.index.files == 2).await;
}

#[tokio::test]
async fn an_embedding_model_finds_what_shares_no_word() {
    let desk = Desk::new().await;
    put(desk.work("a.txt"), "Lodging is paid for.");
    put(desk.work("b.txt"), "Lunch is at noon.");
    assert!(found(&desk, "住宿").await.is_empty());
    desk.model.set(|setup| {
        setup.models.push("embedder".into());
        setup.meanings = vec![vec!["Lodging".into(), "住宿".into()], vec!["Lunch".into()]];
    });
    assert_eq!(found(&desk, "住宿").await, ["a.txt text"]);
    assert_eq!(desk.rpc("list_models", json!({})).await["installed"].as_array().unwrap().len(), 1);
}
