//! `deskhand`: the same engine and data as the window, on the command line.

mod ask;
mod commands;
mod console;

use std::io::{IsTerminal, stderr, stdin};
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use deskhand_engine::{Approver, Config, Engine};
use deskhand_protocol::{Fault, Language};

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
  DESKHAND_MODEL      The chat model
  DESKHAND_TOKEN      The token that `serve` requires; made and kept when unset";

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Engine(EngineCommand),
    /// Print a document's whole text
    Read { file: PathBuf },
    /// Run a SELECT on a table or a SQLite database, and print CSV. The first sheet is the table `data`
    Query {
        file: PathBuf,
        sql: String,
        /// Another file to join, as a table named like it; may be repeated
        #[arg(long, value_name = "FILE")]
        with: Vec<PathBuf>,
    },
}

#[derive(Subcommand)]
enum EngineCommand {
    /// Send one message and print the answer
    Ask {
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Continue this chat
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// Let the model use this file; may be repeated
        #[arg(long, value_name = "FILE")]
        attach: Vec<String>,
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
    /// Take back the latest change to a file
    Undo,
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
    /// Serve OpenAI's chat API to other programs on this PC, and print its address
    Serve {
        /// 0 takes any free port [default: 11480]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        #[command(flatten)]
        allow: Allow,
    },
    /// Serve the built-in tools to another program, as an MCP server on standard input and output
    Mcp {
        /// The only folders that the tools may use, the work folder first. Without any, the usual ones
        #[arg(value_name = "FOLDER", value_parser = folder)]
        folders: Vec<PathBuf>,
        #[command(flatten)]
        allow: Allow,
    },
    /// Check this PC, the model, the servers and the skills
    Doctor {
        /// Do not test the model, which takes a slow PC a minute or two
        #[arg(long)]
        quick: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the models, or add one
    Models {
        #[command(subcommand)]
        add: Option<AddModel>,
    },
}

#[derive(clap::Args)]
struct Allow {
    /// Let this tool do what would need approval; may be repeated
    #[arg(long = "allow", value_name = "TOOL")]
    tools: Vec<String>,
}

#[derive(Subcommand)]
enum AddModel {
    /// Download a model from Ollama's library, and use it
    Download { name: String },
    /// Import a GGUF file, and use it
    Import { file: PathBuf },
}

fn main() {
    deskhand_engine::serve_if_asked();
    let command = Arguments::parse().command;
    let config = configure(&command);
    let language = deskhand_engine::language_for(&config);
    let outcome = match command {
        Command::Read { file } => commands::read(&config, &file, language),
        Command::Query { file, sql, with } => {
            commands::query(&config, [vec![file], with].concat(), sql, language)
        }
        Command::Engine(command) => run_engine(config, command, language),
    };
    if let Err(fault) = &outcome {
        console::note(&fault.describe(language));
    }
    std::process::exit(outcome.is_err().into());
}

fn folder(written: &str) -> std::io::Result<PathBuf> {
    std::fs::read_dir(written).and_then(|_| std::path::absolute(written))
}

fn configure(command: &Command) -> Config {
    let mut config = Config::from_environment();
    config.approver = match command {
        Command::Engine(EngineCommand::Ask { yes: true, .. } | EngineCommand::Call { yes: true, .. }) => {
            Approver::AllowAll
        }
        Command::Engine(EngineCommand::Mcp { allow, .. } | EngineCommand::Serve { allow, .. }) => {
            config.allowed.clone_from(&allow.tools);
            Approver::Unattended
        }
        _ if stdin().is_terminal() && stderr().is_terminal() => Approver::User,
        _ => Approver::Nobody,
    };
    if let Command::Engine(EngineCommand::Mcp { folders, .. }) = command
        && let Some((workspace, others)) = folders.split_first()
    {
        (config.workspace, config.folders) = (Some(workspace.clone()), Some(others.to_vec()));
    }
    config
}

fn run_engine(config: Config, command: EngineCommand, language: Language) -> Result<(), Fault> {
    deskhand_engine::logs::start(&config, "cli");
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Fault::internal().because(error))?;
    let outcome = runtime.block_on(async {
        match Engine::open(config).await {
            Ok(engine) => {
                let outcome = run(&engine, command).await;
                engine.close().await;
                outcome
            }
            Err(fault) if matches!(command, EngineCommand::Ask { json: true, .. }) => {
                ask::report_refusal(None, fault, language)
            }
            Err(fault) => Err(fault),
        }
    });
    // Dropping it would wait for a thread that still reads the terminal.
    runtime.shutdown_background();
    outcome
}

async fn run(engine: &Engine, command: EngineCommand) -> Result<(), Fault> {
    match command {
        EngineCommand::Ask { text, session, attach, json, .. } => {
            ask::ask(engine, text, session, attach, json).await
        }
        EngineCommand::Tools { json } => commands::tools(engine, json).await,
        EngineCommand::Call { name, arguments, .. } => commands::call(engine, &name, arguments).await,
        EngineCommand::Undo => engine.undo_latest().await.map(|saved| console::print_line(&saved.path)),
        EngineCommand::Sessions { search, json } => commands::sessions(engine, search, json).await,
        EngineCommand::Trace { session } => {
            engine.trace(&session).await.map(|trace| console::print_json(&trace))
        }
        EngineCommand::Serve { port, .. } => commands::serve(engine, port).await,
        EngineCommand::Mcp { .. } => engine.offer_tools(tokio::io::stdin(), tokio::io::stdout()).await,
        EngineCommand::Doctor { quick, json } => commands::doctor(engine, quick, json).await,
        EngineCommand::Models { add: None } => commands::models(engine).await,
        EngineCommand::Models { add: Some(add) } => commands::add_model(engine, add).await,
    }
}
