use deskhand_protocol::Code;
use deskhand_testkit::{call, say};
use serde_json::json;

use crate::desk::{Desk, notices};

#[tokio::test]
async fn saved_is_said_only_with_a_receipt() {
    let mut desk = Desk::new().await;
    desk.model.set(|setup| setup.default_reply = vec![say("已保存到 报告.docx")]);
    let turn = desk.ask("写一份报告").await;
    assert!(desk.answer(&turn).await.starts_with("没有保存"));

    desk.model.reply([call("write_file", json!({"path": "报告.docx", "content": "正文"}))]);
    let turn = desk.ask("写一份报告").await;
    assert_eq!(desk.answer(&turn).await, "已保存到 报告.docx");
}

#[tokio::test]
async fn a_figure_that_no_tool_gave_is_marked() {
    let mut desk = Desk::new().await;
    for (answer, marks) in [("It is 1,386.", vec![]), ("It is 1,368.", vec![Code::FigureUnsourced])] {
        desk.model.reply([call("calculate", json!({"expression": "18*77"}))]).reply([say(answer)]);
        assert_eq!(notices(&desk.ask("18 times 77").await), marks);
    }
}
