//! Keeps the TypeScript in step with the Rust. `UPDATE_PROTOCOL=1 cargo test -p deskhand-protocol`
//! rewrites it.

use std::collections::BTreeMap;
use std::{env, fs};

use deskhand_protocol::{Event, FileEvent, NativeRequest, Reply, Request};
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.found.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.found.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

#[test]
fn typescript_matches_the_rust() {
    let mut all = Declarations { config: Config::new().with_large_int("number"), found: BTreeMap::new() };
    all.visit::<Request>();
    all.visit::<Reply>();
    all.visit::<Event>();
    all.visit::<FileEvent>();
    all.visit::<NativeRequest>();
    let body = all.found.into_values().collect::<Vec<_>>().join("\n").replace(" \n", "\n");
    let wanted = format!("// Generated from src-tauri/crates/protocol. Do not edit.\n\n{body}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../ui/src/backend/protocol.ts");
    if env::var_os("UPDATE_PROTOCOL").is_some() {
        fs::write(path, &wanted).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == wanted, "protocol.ts is stale: set UPDATE_PROTOCOL=1");
}
