//! MCP servers: their state, what they offer, and how they are set up.

use serde_json::Value;

use crate::{Fault, Service};

wire! {
    pub struct McpServer {
        pub name: String,
        pub enabled: bool,
        /// Its command line or its address.
        pub place: String,
        pub service: Service,
        pub tools: u32,
        pub prompts: Vec<McpPrompt>,
        pub has_resources: bool,
    }

    pub struct McpPrompt {
        pub name: String,
        pub description: String,
        /// A JSON Schema of its arguments.
        pub form: Value,
    }

    pub struct McpResource {
        pub uri: String,
        pub name: String,
        pub description: String,
    }

    /// A server as the form shows it. It has either a command or an address.
    #[derive(Default)]
    pub struct ServerSetup {
        pub name: String,
        pub command: String,
        pub args: Vec<String>,
        pub cwd: String,
        pub url: String,
        /// The command's environment, or the headers for the address.
        pub variables: Vec<Variable>,
        /// Seconds for each call.
        pub timeout: Option<u32>,
        /// Tools to switch off, by the server's own names for them.
        pub disabled_tools: Vec<String>,
    }

    pub struct Variable {
        pub name: String,
        /// A stored secret is never given out. It is empty here, and stays as it is if left so.
        pub value: String,
        pub secret: bool,
    }

    /// The servers that another program on this PC is set up with.
    pub struct FoundServers {
        pub program: String,
        pub file: String,
        pub servers: Vec<ServerSetup>,
        pub error: Option<Fault>,
    }

    /// What a `.mcpb` file says of itself.
    pub struct Bundle {
        pub name: String,
        pub title: String,
        pub version: String,
        pub author: String,
        pub description: String,
        /// The command line that it would run.
        pub runs: String,
        /// A JSON Schema of its settings.
        pub form: Value,
        /// It is installed already, and would be replaced.
        pub replaces: bool,
    }
}
