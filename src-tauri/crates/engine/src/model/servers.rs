//! Knows which server is in use and how it is doing.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use deskhand_protocol::{Code, Fault, ModelServer, ServerKind, Service, ServiceState};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{ChatModel, Server, http, own, server};
use crate::events::Events;
use crate::presence::Presence;
use crate::process::Supervisor;
use crate::settings::{Settings, key};
use crate::{Config, Result, disk};

pub struct Servers {
    pub(super) config: Arc<Config>,
    pub(super) settings: Arc<Settings>,
    presence: Arc<Presence>,
    events: Events,
    own: Mutex<Option<Arc<Supervisor<String>>>>,
    /// The latest connection, kept for its pool, and how the last request on it went.
    latest: Mutex<Option<Server>>,
    pub(super) latest_stronger: Mutex<Option<Server>>,
    remote_service: Mutex<Service>,
    /// Our Ollama answers one request at a time. Queueing here lets a chat say that it waits.
    seat: Arc<Semaphore>,
    leads: AtomicBool,
}

impl Servers {
    pub fn new(
        config: Arc<Config>,
        settings: Arc<Settings>,
        presence: Arc<Presence>,
        events: Events,
    ) -> Self {
        Self {
            config,
            settings,
            presence,
            events,
            own: Mutex::default(),
            latest: Mutex::default(),
            latest_stronger: Mutex::default(),
            remote_service: Mutex::new(Service::new(ServiceState::Starting)),
            seat: Arc::new(Semaphore::new(1)),
            leads: AtomicBool::new(false),
        }
    }

    /// Starts Ollama ahead of need, and lends it to short-lived copies so that they load no second model.
    pub fn lead(&self) {
        self.leads.store(true, Relaxed);
        if self.is_own() {
            self.supervisor();
        }
    }

    /// The server in use. When that is our own Ollama, this starts it and waits for it.
    pub async fn server(&self) -> Result<Server> {
        let values = self.settings.get();
        let (address, is_own) = match values.server {
            Some(address) => (http::normalise(&address)?, false),
            None => match own::borrow(&self.config, &self.presence).filter(|_| !self.leads.load(Relaxed)) {
                Some(address) => (address, true),
                None => (self.own_address().await?, true),
            },
        };
        if let Some(server) = self.latest.lock().clone().filter(|server| server.http.address == address) {
            return Ok(server);
        }
        let key = if is_own { None } else { self.key_for(&address).await? };
        let server = Server::new(address, key, is_own)?;
        *self.latest.lock() = Some(server.clone());
        Ok(server)
    }

    /// The server in use, if that needs no starting.
    pub async fn running(&self) -> Option<Server> {
        let is_up = self.status().address.is_some() || own::borrow(&self.config, &self.presence).is_some();
        if is_up { self.server().await.ok() } else { None }
    }

    /// The server, and the model that a turn would use on it.
    pub async fn chat_model(&self) -> Result<(Server, ChatModel)> {
        self.model(None).await
    }

    /// As `chat_model`, or with another model, which must be installed.
    pub async fn model(&self, other: Option<String>) -> Result<(Server, ChatModel)> {
        let (server, values) = (self.server().await?, self.settings.get());
        let model = self.observe(server.chat_model(other.or(values.model), values.context).await)?;
        Ok((server, model))
    }

    /// As `chat_model`, but with the model of this name, if the server has one.
    pub async fn named_model(&self, name: Option<&str>) -> Result<(Server, ChatModel)> {
        let chosen = self.settings.get().model;
        let Some(name) = name.filter(|name| chosen.as_deref() != Some(name)) else {
            return self.model(None).await;
        };
        let mut installed =
            self.observe(self.server().await?.models().await)?.into_iter().map(|model| model.name);
        self.model(installed.find(|known| super::ollama::same_name(known, name))).await
    }

    /// Tries a server without changing anything. Without a key, the one saved for it is used.
    pub async fn check(&self, address: Option<String>, key: Option<String>) -> Result<Option<Checked>> {
        self.settings.check_changeable("server")?;
        let Some(address) = address else { return Ok(None) };
        let address = http::normalise(&address)?;
        let key = key.map(|key| key.trim().to_owned());
        let tried = match &key {
            Some(key) => Some(key.clone()).filter(|key| !key.is_empty()),
            None => self.key_for(&address).await?,
        };
        Server::new(address.clone(), tried, false)?.models().await?;
        Ok(Some(Checked { address, key }))
    }

    /// Changes to a checked server or, without one, to our own Ollama.
    pub async fn switch(&self, to: Option<Checked>) -> Result<()> {
        let (config, settings) = (self.config.clone(), self.settings.clone());
        let is_remote = to.is_some();
        disk::blocking(move || {
            let old = settings.get();
            let address = to.as_ref().map(|checked| checked.address.as_str());
            let has_key =
                match to.as_ref().and_then(|checked| Some((&checked.address, checked.key.as_ref()?))) {
                    Some((address, key)) if !key.is_empty() => {
                        key::CHAT.save(&config, address, key).map(|()| true)?
                    }
                    None if old.server.as_deref() == address => old.has_key,
                    _ if old.has_key => key::CHAT.remove(&config).map(|()| false)?,
                    _ => false,
                };
            settings.change_server(address, has_key)
        })
        .await?;
        *self.latest.lock() = None;
        *self.remote_service.lock() = Service::new(ServiceState::Ready);
        self.events.touch_status();
        if is_remote {
            self.stop().await
        } else {
            self.restart()
        }
        Ok(())
    }

    /// Notes what the outcome of a request says about someone else's server.
    pub fn observe<T>(&self, outcome: Result<T>) -> Result<T> {
        use Code::{BadAddress, KeyRefused, NotAModelServer, ServerUnreachable, ServerUntrusted};
        let error = outcome.as_ref().err().cloned().filter(|fault| {
            matches!(
                fault.code,
                BadAddress | KeyRefused | NotAModelServer | ServerUnreachable | ServerUntrusted
            )
        });
        let state = if error.is_some() { ServiceState::Failed } else { ServiceState::Ready };
        let service = Service { error, ..Service::new(state) };
        if std::mem::replace(&mut *self.remote_service.lock(), service.clone()) != service {
            self.events.touch_status();
        }
        outcome
    }

    pub fn status(&self) -> ModelServer {
        if let Some(address) = self.settings.get().server {
            let is_openai = http::normalise(&address).is_ok_and(|address| server::is_openai(&address));
            let kind = if is_openai { ServerKind::OpenAi } else { ServerKind::Ollama };
            return ModelServer { kind, address: Some(address), service: self.remote_service.lock().clone() };
        }
        let own = self.own.lock().clone();
        ModelServer {
            kind: ServerKind::Own,
            address: own.as_ref().and_then(|own| own.offer()),
            service: own.map_or(Service::new(ServiceState::Stopped), |own| own.service()),
        }
    }

    pub fn is_own(&self) -> bool {
        self.settings.get().server.is_none()
    }

    pub fn seat(&self) -> Option<OwnedSemaphorePermit> {
        self.seat.clone().try_acquire_owned().ok()
    }

    pub async fn wait_for_seat(&self) -> Result<OwnedSemaphorePermit> {
        self.seat.clone().acquire_owned().await.map_err(|_| Fault::cancelled())
    }

    /// Restarts our own Ollama, if that is the server in use.
    pub fn restart(&self) {
        let own = self.own.lock().clone();
        match own {
            Some(own) => own.restart(),
            None if self.leads.load(Relaxed) => self.lead(),
            None => {}
        }
    }

    pub fn log(&self) -> String {
        self.own.lock().as_ref().map(|own| own.log()).unwrap_or_default()
    }

    pub async fn stop(&self) {
        let own = self.own.lock().take();
        if let Some(own) = own {
            own.stop().await;
        }
    }

    /// One that was given up gets another chance, since the user may have installed it meanwhile.
    async fn own_address(&self) -> Result<String> {
        let own = self.supervisor();
        if own.service().state == ServiceState::Failed {
            own.restart();
        }
        own.ready().await
    }

    fn supervisor(&self) -> Arc<Supervisor<String>> {
        let lender = self.leads.load(Relaxed).then(|| self.presence.clone());
        let start = || Arc::new(own::start(self.config.clone(), lender, self.events.clone()));
        self.own.lock().get_or_insert_with(start).clone()
    }

    pub async fn key_for(&self, address: &str) -> Result<Option<String>> {
        if self.config.api_key.is_some() || !self.settings.get().has_key {
            return Ok(self.config.api_key.clone());
        }
        let (config, address) = (self.config.clone(), address.to_owned());
        disk::blocking(move || key::CHAT.load(&config, &address)).await
    }
}

/// A server that has answered, with the key as the user gave it.
pub struct Checked {
    address: String,
    key: Option<String>,
}
