//! Which model does which work, and what was sent where.

use crate::Text;

wire! {
    /// How a stronger model takes part. Without one, all is L1.
    #[derive(Default, Copy, Eq)]
    pub enum Tier {
        /// The local model alone.
        #[default]
        L1,
        /// The local model works, the stronger one reviews, and the local one repairs.
        L2,
        /// The stronger model works, and may delegate to the local one.
        L3,
    }

    /// The models beside the chat model. One that is not set is chosen from those installed.
    #[derive(Default)]
    pub struct Roles {
        pub document: Option<String>,
        pub vision: Option<String>,
        pub embedding: Option<String>,
        pub stronger: Option<Stronger>,
        pub tier: Tier,
        /// Where the stronger model's server is.
        pub stronger_place: Option<Whereabouts>,
    }

    pub struct Stronger {
        /// Not set: the chat model's server.
        pub server: Option<String>,
        pub model: String,
    }

    #[derive(Copy, Eq)]
    pub enum Whereabouts {
        ThisPc,
        Intranet,
        Outside,
    }

    /// What a turn gave to the stronger model, or to any model that is not on this PC.
    pub struct Sending {
        pub what: Text,
        pub model: String,
        pub address: String,
        pub place: Whereabouts,
        pub tokens: u64,
    }

    /// The tokens of a turn's local models, or of its stronger one.
    pub struct TierTokens {
        pub is_stronger: bool,
        pub requests: u32,
        pub read: u64,
        pub written: u64,
    }

    /// What another agent needs in order to start `deskhand mcp`.
    pub struct ClientSetup {
        pub client: String,
        /// Where the text goes.
        pub place: Text,
        pub text: String,
    }
}
