//! The gateway: OpenAI's chat API on loopback, which gives other programs the help that a turn gets.

mod answer;
mod completion;
mod handed;
mod routes;
mod wanted;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use deskhand_protocol::{Fault, GatewayStatus};
use parking_lot::Mutex;
use tokio_util::sync::DropGuard;

use crate::engine::Core;
use crate::{Config, Engine, Result, disk};

const USUAL_PORT: u16 = 11480;

/// While this holds something, the gateway is switched on.
#[derive(Default)]
pub struct Gateway(Mutex<Option<Result<Listening>>>);

struct Listening {
    address: String,
    token: String,
    _stops: DropGuard,
}

impl Engine {
    /// Opens the gateway until the engine closes. Port 0 takes any free one.
    pub fn serve(&self, port: Option<u16>) -> Result<GatewayStatus> {
        let port = port.or(self.core.settings.get().gateway_port).unwrap_or(USUAL_PORT);
        *self.core.gateway.0.lock() = Some(Ok(listen(&self.core, port)?));
        self.watch();
        Ok(self.core.gateway.status())
    }
}

impl Gateway {
    pub fn status(&self) -> GatewayStatus {
        let state = self.0.lock();
        let listening = state.as_ref().and_then(|state| state.as_ref().ok());
        GatewayStatus {
            on: state.is_some(),
            address: listening.map(|listening| listening.address.clone()),
            token: listening.map(|listening| listening.token.clone()),
            error: state.as_ref().and_then(|state| state.as_ref().err().cloned()),
        }
    }
}

/// Opens or closes the gateway, as the settings now say. Closing it stops the requests under way.
pub fn follow_settings(core: &Arc<Core>) {
    let (values, mut state) = (core.settings.get(), core.gateway.0.lock());
    if !values.gateway {
        *state = None;
    } else if !matches!(*state, Some(Ok(_))) {
        *state = Some(listen(core, values.gateway_port.unwrap_or(USUAL_PORT)));
    }
}

fn listen(core: &Arc<Core>, port: u16) -> Result<Listening> {
    let token = token(&core.config)?;
    let bind = || {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        std::io::Result::Ok((listener.local_addr()?, tokio::net::TcpListener::from_std(listener)?))
    };
    let (address, listener) = bind().map_err(|error| Fault::port_taken(port).because(error))?;
    let stop = core.closing.child_token();
    let server = axum::serve(listener, routes::router(core.clone(), token.clone(), stop.clone()))
        .with_graceful_shutdown(stop.clone().cancelled_owned());
    core.in_background(|_| server.into_future());
    Ok(Listening { address: format!("http://{address}/v1"), token, _stops: stop.drop_guard() })
}

/// One that is made is kept, so that the programs which were given it go on working.
fn token(config: &Config) -> Result<String> {
    let file = config.home.join("gateway.token");
    let is_usable = |token: &String| !token.is_empty();
    let kept =
        || Ok::<_, Fault>(disk::read_text(&file)?.map(|token| token.trim().to_owned()).filter(is_usable));
    if let Some(token) = config.token.clone().filter(is_usable).map(Ok).or_else(|| kept().transpose()) {
        return token;
    }
    let token = uuid::Uuid::new_v4().simple().to_string();
    disk::write(&file, token.as_bytes(), disk::Mode::Secret).map(|()| token)
}
