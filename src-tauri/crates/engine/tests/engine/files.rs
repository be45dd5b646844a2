use std::fs;

use deskhand_engine::Approver;
use deskhand_protocol::Code;
use serde_json::json;

use crate::desk::{Desk, code, put};

async fn unattended() -> Desk {
    Desk::with(|config| config.approver = Approver::Nobody).await
}

#[tokio::test]
async fn files_are_listed_and_read_whatever_their_encoding() {
    let desk = unattended().await;
    put(desk.work("合同/清单.csv"), encoding_rs::GBK.encode("客户,金额\r\n华东贸易,1200\r\n").0);
    put(desk.work("Notes.md"), "\u{feff}Call 华东 on Monday");
    put(desk.work("photo.png"), b"\x89PNG\0\0");
    put(desk.work("~$draft.docx"), "lock");

    let result = async |name, arguments| desk.call(name, arguments).await.result.unwrap();
    assert_eq!(result("list_files", json!({})).await, "Notes.md\nphoto.png\n合同/\n合同/清单.csv");
    assert_eq!(
        result("read_file", json!({"path": "合同\\清单.csv"})).await,
        "客户,金额\r\n华东贸易,1200\r\n"
    );
    assert_eq!(result("read_file", json!({"path": desk.work("Notes.md")})).await, "Call 华东 on Monday");
    assert_eq!(result("read_file", json!({"path": "notes"})).await, "Call 华东 on Monday");
    assert!(result("read_file", json!({"path": "note.md"})).await.contains("Notes.md"));
    assert_eq!(
        code(&desk.call("read_file", json!({"path": "photo.png"})).await.error),
        Some(Code::NotAPicture)
    );
}

#[tokio::test]
async fn nothing_outside_the_work_folder_is_reached() {
    let desk = Desk::with(|config| config.approver = Approver::AllowAll).await;
    let secret = desk.folder.path().join("work-private/secret.txt");
    put(&secret, "salary");
    put(desk.work("inside.txt"), "");
    let mut paths = vec![
        "../work-private/secret.txt",
        "a/../../work-private/secret.txt",
        secret.to_str().unwrap(),
        "C:\\secret.txt",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, desk.work("link.txt")).unwrap();
        std::os::unix::fs::symlink(secret.parent().unwrap(), desk.work("door")).unwrap();
        paths.extend(["link.txt", "door/secret.txt", "door/new/file.txt"]);
    }
    for path in paths {
        for (tool, arguments) in [
            ("read_file", json!({"path": path})),
            ("list_files", json!({"path": path})),
            ("write_file", json!({"path": path, "content": ""})),
        ] {
            assert_eq!(
                code(&desk.call(tool, arguments).await.error),
                Some(Code::OutsideWorkspace),
                "{tool} {path}"
            );
        }
    }
    assert!(
        desk.call("search_files", json!({"query": "salary"})).await.result.unwrap().starts_with("Nothing")
    );
    assert_eq!(desk.call("list_files", json!({})).await.result.unwrap(), "inside.txt");
    assert_eq!(fs::read_to_string(secret).unwrap(), "salary");
}

#[tokio::test]
async fn the_data_folder_is_out_of_reach_even_inside_the_work_folder() {
    let desk = Desk::with(|config| config.workspace = config.home.parent().map(Into::into)).await;
    put(desk.data("mcp.json"), "{}");
    for (tool, arguments) in [
        ("read_file", json!({"path": "data/mcp.json"})),
        ("write_file", json!({"path": "data/skills/a/SKILL.md", "content": ""})),
    ] {
        assert_eq!(code(&desk.call(tool, arguments).await.error), Some(Code::InDataFolder));
    }
    assert_eq!(desk.call("list_files", json!({})).await.result.unwrap(), "The folder is empty.");
}

#[tokio::test]
async fn only_a_new_document_is_written_without_asking() {
    let desk = unattended().await;
    for (path, wanted) in [
        ("报告/一月.md", None),
        ("报告/一月.md", None),
        ("./报告/一月.md", Some(Code::NobodyToAsk)),
        ("run.BAT", Some(Code::NobodyToAsk)),
        ("a.txt.lnk", Some(Code::NobodyToAsk)),
        ("Makefile", Some(Code::NobodyToAsk)),
        (".vscode/tasks.json", Some(Code::NobodyToAsk)),
        ("report.pdf", Some(Code::CannotWrite)),
        ("报告", Some(Code::NotAFile)),
        ("nul.txt", Some(Code::BadFileName)),
        ("run.bat:x.txt", Some(Code::BadFileName)),
    ] {
        assert_eq!(
            code(&desk.call("write_file", json!({"path": path, "content": path})).await.error),
            wanted,
            "{path}"
        );
    }
    assert_eq!(fs::read_to_string(desk.work("报告/一月.md")).unwrap(), "报告/一月.md");
    assert_eq!(
        [desk.work(""), desk.work("报告")].map(|folder| fs::read_dir(folder).unwrap().count()),
        [1, 1]
    );
}

#[tokio::test]
async fn a_csv_is_saved_as_excel_needs_it() {
    let desk = unattended().await;
    desk.call("write_file", json!({"path": "a.csv", "content": "名称,=1+1,-2\n"})).await;
    assert_eq!(fs::read_to_string(desk.work("a.csv")).unwrap(), "\u{feff}名称,'=1+1,-2\n");
}
