//! The `draft_email` tool. It saves a draft for the user to open and send; it sends nothing.

use deskhand_documents::write::{Draft, eml};
use deskhand_protocol::text;
use serde_json::{Value, json};

use super::save;
use crate::Result;
use crate::documents::wording;
use crate::reach::Reach;
use crate::tools::built_in::{BuiltIn, Does, argument, strict_schema};
use crate::tools::{Step, excerpt};

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "draft_email",
        title: text!("Draft an email", "起草邮件"),
        description: "Save an email draft.",
        schema: strict_schema(json!({"to": "", "subject": "", "body": ""}), &["to", "subject", "body"]),
        label: |arguments| {
            let subject = excerpt(argument(arguments, "subject"));
            text!("Drafting “{subject}”", "起草邮件“{subject}”")
        },
        does: Does::Change(|arguments, scope| scope.plan(arguments, plan)),
    }
}

fn plan(arguments: &Value, reach: &Reach) -> Result<Step<'static>> {
    let to = Draft::parse(&format!("To: {}\n\n", argument(arguments, "to").replace(['\r', '\n'], " "))).to;
    let draft = Draft {
        to,
        subject: argument(arguments, "subject").into(),
        body: argument(arguments, "body").into(),
        ..Draft::default()
    };
    let file = reach.place(save::free_path(&reach.resolve("")?.real, &draft.subject, "eml"));
    let bytes = eml(&draft).map_err(|error| wording::fault(&file.shown, error))?;
    save::whole(file, bytes)
}
