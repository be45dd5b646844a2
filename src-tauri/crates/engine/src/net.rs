//! HTTP clients. They go straight to a configured address: through no proxy, and following no redirect.

use std::error::Error;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use deskhand_protocol::Fault;
use reqwest::{Client, redirect};

use crate::Result;

/// Short enough that an address which drops packets fails within the time for retries.
const CONNECT_TIME: Duration = Duration::from_secs(4);

pub fn client(address: &str) -> Result<Client> {
    #[allow(deprecated, reason = "its successor needs more than a C compiler to build for Windows")]
    rustls::crypto::ring::default_provider().install_default().ok();
    // Some locked-down PCs cannot resolve `localhost`.
    let loopback = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
    let mut client = Client::builder()
        .no_proxy()
        .redirect(redirect::Policy::none())
        .resolve_to_addrs("localhost", &loopback)
        .connect_timeout(CONNECT_TIME);
    if address.starts_with("http:") {
        // Reading the system's certificates takes time, and plain HTTP needs none.
        client = client.tls_certs_only([]);
    }
    client.build().map_err(|error| Fault::server_untrusted(address).because(causes(&error)))
}

pub fn causes(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}
