//! `deskhand`: the same engine and data as the window, on the command line.

mod ask;
mod commands;
mod console;

use std::io::{IsTerminal, stderr, stdin};
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use deskhand_engine::{Approver, Config, Engine};
use deskhand_protocol::Fault;

/// An offline assistant for office work.
#[derive(Parser)]
#[command(name = "deskhand", version, after_help = VARIABLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const VARIABLES: &str = "\
Variables:
  DESKHAND_HOME       The data folder
  DESKHAND_WORKSPACE  The folder that the assistant works in
  DESKHAND_SERVER     A running model server: Ollama, or OpenAI-style when it ends in /v1
  DESKHAND_API_KEY    That server's key
  DESKHAND_OLLAMA     The Ollama program to start when no server is given
  DESKHAND_MODEL      The chat model";

#[derive(Subcommand)]
enum Command {
    /// Send one message and print the answer
    Ask {
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Continue this chat
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Approve every call that would ask
        #[arg(long)]
        yes: bool,
        /// Print one JSON object with the answer, the calls and the sources
        #[arg(long)]
        json: bool,
    },
    /// List every tool, those of MCP servers and skills included
    Tools {
        /// Print JSON, with each tool's schema
        #[arg(long)]
        json: bool,
    },
    /// Run one tool and print its result
    Call {
        name: String,
        /// The arguments, as a JSON object
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
        /// Approve the call if it would ask
        #[arg(long)]
        yes: bool,
    },
    /// List the chats
    Sessions {
        /// Only those that hold these words
        #[arg(long, value_name = "TEXT")]
        search: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a chat's messages, model requests and tool calls as JSON
    Trace { session: String },
    /// List the models, or add one
    Models {
        #[command(subcommand)]
        add: Option<AddModel>,
    },
}

#[derive(Subcommand)]
enum AddModel {
    /// Download a model from Ollama's library, and use it
    Download { name: String },
    /// Import a GGUF file, and use it
    Import { file: PathBuf },
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let command = Arguments::parse().command;
    let approver = match command {
        Command::Ask { yes: true, .. } | Command::Call { yes: true, .. } => Approver::AllowAll,
        _ if stdin().is_terminal() && stderr().is_terminal() => Approver::User,
        _ => Approver::Nobody,
    };
    let config = Config { approver, ..Config::from_environment() };
    let language = deskhand_engine::language_for(&config);
    deskhand_engine::logs::start(&config, "cli");

    let wants_report = matches!(command, Command::Ask { json: true, .. });
    let outcome = match Engine::open(config).await {
        Ok(engine) => {
            let outcome = run(&engine, command).await;
            engine.close().await;
            outcome
        }
        Err(fault) if wants_report => ask::report_refusal(None, fault, language),
        Err(fault) => Err(fault),
    };
    if let Err(fault) = &outcome {
        console::note(&fault.describe(language));
    }
    // Returning would wait for a thread that still reads the terminal.
    std::process::exit(outcome.is_err().into());
}

async fn run(engine: &Engine, command: Command) -> Result<(), Fault> {
    match command {
        Command::Ask { text, session, json, .. } => ask::ask(engine, text, session, json).await,
        Command::Tools { json } => commands::tools(engine, json).await,
        Command::Call { name, arguments, .. } => commands::call(engine, &name, arguments).await,
        Command::Sessions { search, json } => commands::sessions(engine, search, json).await,
        Command::Trace { session } => engine.trace(&session).await.map(|trace| console::print_json(&trace)),
        Command::Models { add: None } => commands::models(engine).await,
        Command::Models { add: Some(add) } => commands::add_model(engine, add).await,
    }
}
