//! A caller's own tool. To run it is to hand the call over, so its calls are checked and recorded
//! like any other.

use deskhand_protocol::{Provider, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::Result;
use crate::tools::{Action, Output, Schema, Scope, Step, Tool, excerpt};

pub fn tool(name: &str, description: &str, schema: Value) -> Tool {
    Tool {
        name: name.into(),
        title: Text::verbatim(name),
        description: description.into(),
        input: Schema::new(schema),
        provider: Provider::Caller,
        time_limit: None,
        lane: None,
        reads_only: true,
        action: Box::new(Handed(excerpt(name))),
    }
}

struct Handed(String);

impl Action for Handed {
    fn label(&self, _: &Value) -> Text {
        let name = &self.0;
        text!("Asking another program to run {name}", "请其他程序运行 {name}")
    }

    fn prepare<'a>(&'a self, _: Value, _: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let output = Output::new("Handed to the program that asked.", text!("Handed over", "已转交"));
        Step::run(None, std::future::ready(Ok(output)).boxed()).ready()
    }
}
