//! The Ollama that Deskhand runs itself: on a private loopback port, with its cloud features off.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::Fault;
use tokio::time::{sleep, timeout};

use super::http::Http;
use crate::events::Events;
use crate::presence::Presence;
use crate::process::{self, Life, Supervisor};
use crate::{Config, Result};

const TOPIC: &str = "ollama";
/// A PC that is paging can miss one check, or two.
const MISSED_CHECKS: u32 = 3;

/// With a `lender`, other copies of Deskhand are told the address.
pub fn start(config: Arc<Config>, lender: Option<Arc<Presence>>, events: Events) -> Supervisor<String> {
    Supervisor::start(events, config.limits.pause, move |life| {
        let (config, lender) = (config.clone(), lender.clone());
        async move {
            let (Ok(fault) | Err(fault)) = live(&config, lender.as_deref(), &life).await;
            fault
        }
    })
}

/// The address of an Ollama that a living copy of Deskhand runs on the same models.
pub fn borrow(config: &Config, presence: &Presence) -> Option<String> {
    let set_up = note(config, "");
    presence.notes_of_others(TOPIC).iter().find_map(|note| note.strip_prefix(&set_up).map(str::to_owned))
}

fn note(config: &Config, address: &str) -> String {
    format!("{:?}\n{:?}\n{address}", config.ollama, config.ollama_models)
}

async fn live(config: &Config, lender: Option<&Presence>, life: &Life<String>) -> Result<Fault> {
    let mut command = command(config)?;
    // Should another program take the port first, this life ends and the next one gets another.
    let free = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
    let host = free.map_err(|error| Fault::ollama_stopped().because(error))?.to_string();
    command.arg("serve").current_dir(&config.home).env("OLLAMA_HOST", &host).env("OLLAMA_NO_CLOUD", "1");
    // The models may be shared with the user's own Ollama, whose unfinished downloads must stay.
    command.env("OLLAMA_NOPRUNE", "1").env_remove("OLLAMA_ORIGINS");
    command.envs(config.ollama_models.iter().map(|folder| ("OLLAMA_MODELS", folder)));

    let http = Http::new(format!("http://{host}"), None)?;
    let mark = life.tail().mark();
    let (mut child, _, stdout) = process::spawn(command, life.tail())?;
    // Its standard output is a line for each request, health checks included.
    process::Tail::default().follow(stdout);

    let watch = async {
        timeout(config.limits.start, first_answer(&http)).await.ok()?;
        lender.map(|lender| lender.post(TOPIC, &note(config, &http.address)));
        tracing::info!(address = http.address, "Ollama is ready");
        life.offer(http.address.clone());
        until_unhealthy(&http, config.limits.health_interval).await;
        Some(())
    };
    let cause = tokio::select! {
        status = child.wait() => status.map_or_else(|error| error.to_string(), |status| status.to_string()),
        _ = watch => "It did not answer.".into(),
        () = life.end.cancelled() => String::new(),
    };
    life.withdraw();
    lender.map(|lender| lender.post(TOPIC, ""));
    child.stop().await;
    Ok(Fault::ollama_stopped().because(format!("{cause}\n{}", life.tail().last_words(mark))))
}

fn command(config: &Config) -> Result<Command> {
    let here = std::env::current_dir().unwrap_or_default();
    if let Some(program) = &config.ollama {
        let found = process::find(program, &config.search_path, &here).map(Command::new);
        return found.ok_or_else(|| {
            Fault::ollama_missing().because(format!("DESKHAND_OLLAMA={}", program.display()))
        });
    }
    let bundled = config.runtime.as_ref().map(|runtime| [runtime.clone(), runtime.join("bin")]);
    if let Some(program) = bundled.and_then(|folders| process::find("ollama", &folders, &here)) {
        return Ok((config.launcher)(&program));
    }
    process::find("ollama", &config.search_path, &here).map(Command::new).ok_or_else(Fault::ollama_missing)
}

async fn first_answer(http: &Http) {
    while !is_healthy(http).await {
        sleep(Duration::from_millis(40)).await;
    }
}

async fn until_unhealthy(http: &Http, interval: Duration) {
    let mut missed = 0;
    while missed < MISSED_CHECKS {
        sleep(interval).await;
        missed = if timeout(interval, is_healthy(http)).await == Ok(true) { 0 } else { missed + 1 };
    }
}

async fn is_healthy(http: &Http) -> bool {
    http.get("/api/version").await.is_ok_and(|reply| reply["version"].is_string())
}
