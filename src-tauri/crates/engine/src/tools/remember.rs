//! The `remember` tool. A note is read in every later chat, so a document must not be able to plant
//! one: it asks first.

use deskhand_protocol::text;
use futures_util::FutureExt;
use serde_json::json;

use super::built_in::{BuiltIn, Does, argument, schema};
use super::{Output, Step};

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "remember",
        title: text!("Remember", "记住"),
        description: "Keep a note for later chats, only when asked to remember.",
        schema: schema(json!({"note": ""}), &["note"]),
        label: |_| text!("Keeping a note", "记入备忘"),
        does: Does::Change(|arguments, scope| {
            let note = argument(&arguments, "note").to_owned();
            let question = text!("Remember this in every chat?", "要在所有对话中记住这一条吗？");
            let keep = async move {
                scope
                    .core
                    .save_note(None, &note)
                    .await
                    .map(|()| Output::new("Noted.", text!("noted", "已记住")))
            };
            Step::run(Some(question.into()), keep.boxed()).ready()
        }),
    }
}
