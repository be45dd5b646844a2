//! HTTP clients. They go straight to a configured address: through no proxy, and following no redirect.

use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use deskhand_protocol::{Fault, Whereabouts};
use reqwest::{Client, Url, redirect};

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

/// Told from the address alone: looking a name up would itself send something out.
pub fn whereabouts(address: &str) -> Whereabouts {
    const PRIVATE: [&str; 7] = [".local", ".lan", ".internal", ".intranet", ".corp", ".home", ".home.arpa"];
    let Some(host) = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned)) else {
        return Whereabouts::Outside;
    };
    let (is_own, is_private) = match host.trim_matches(['[', ']']).parse().map(|ip: IpAddr| ip.to_canonical())
    {
        Ok(IpAddr::V4(ip)) => {
            (ip.is_loopback() || ip.is_unspecified(), ip.is_private() || ip.is_link_local())
        }
        Ok(IpAddr::V6(ip)) => (ip.is_loopback(), ip.is_unique_local() || ip.is_unicast_link_local()),
        Err(_) => (host == "localhost", !host.contains('.') || PRIVATE.iter().any(|end| host.ends_with(end))),
    };
    match (is_own, is_private) {
        (true, _) => Whereabouts::ThisPc,
        (_, true) => Whereabouts::Intranet,
        _ => Whereabouts::Outside,
    }
}

#[cfg(test)]
mod tests {
    use super::Whereabouts::*;
    use super::*;

    #[test]
    fn an_address_tells_where_it_is() {
        for (hosts, place) in [
            ("localhost:80 127.0.0.2 [::1]", ThisPc),
            ("box 10.1.2.3 172.20.0.1 192.168.1.9 [fd00::1] ai.plant.internal", Intranet),
            ("example.com 172.32.0.1 203.0.113.5 localhost.example.com 10.example.com", Outside),
        ] {
            for host in hosts.split(' ') {
                assert_eq!(whereabouts(&format!("http://{host}/v1")), place, "{host}");
            }
        }
    }
}
