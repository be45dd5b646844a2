//! A child process for tests.
//!
//! - `puppet model` is a scripted model server, and prints its address.
//! - `puppet serve` stands in for `ollama serve`, runner and all. It takes its `Setup` from
//!   `puppet.json`, and writes its environment to `puppet.env`.
//! - `puppet mcp [MANNER]` is an MCP server.
//! - It serves document jobs, as Deskhand's own programs do.
//! - `puppet pdf FILE PAGE...` writes a PDF.
//! - `puppet skill` is a skill's command, which prints a line and returns its input.

use std::{env, fs, future, io};

use deskhand_testkit::{ScriptedModel, mcp, pdf, show_life, start_grandchild};

fn main() {
    // Under these names it is a parser that crashes or never ends.
    match env::current_exe().unwrap().file_stem().unwrap().to_str() {
        Some("crashing") => panic!("index out of bounds"),
        Some("endless") => std::thread::sleep(std::time::Duration::MAX),
        _ => {}
    }
    deskhand_documents::job::serve_if_asked();
    if env::args().nth(1).is_some_and(|role| role == "pdf") {
        let pages: Vec<String> = env::args().skip(3).collect();
        return fs::write(
            env::args().nth(2).unwrap(),
            pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>()),
        )
        .unwrap();
    }
    play();
}

#[tokio::main(flavor = "current_thread")]
async fn play() {
    let (role, manner) = (env::args().nth(1).unwrap_or_default(), env::args().nth(2).unwrap_or_default());
    if role != "model" && role != "skill" {
        show_life(&role);
    }
    match role.as_str() {
        "mcp" => return mcp::serve(&manner),
        "skill" => return print!("working in {manner}\n{}", io::read_to_string(io::stdin()).unwrap()),
        "model" => println!("{}", ScriptedModel::start().await.address),
        "serve" => {
            let ours = env::vars().filter(|(name, _)| name.starts_with("OLLAMA_"));
            fs::write(
                "puppet.env",
                ours.map(|(name, value)| format!("{name}={value}\n")).collect::<String>(),
            )
            .unwrap();
            let setup = fs::read_to_string("puppet.json").unwrap_or_else(|_| "{}".into());
            let setup = serde_json::from_str(&setup).expect("cannot start");
            start_grandchild();
            ScriptedModel::start_on(&env::var("OLLAMA_HOST").unwrap()).await.set(|old| *old = setup);
        }
        _ => {}
    }
    future::pending().await
}
