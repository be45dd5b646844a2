//! Figures over many calls, and what can be handed to others.

wire! {
    pub struct Overview {
        /// The local days that `daily` and `daily_speed` follow, oldest first, as `YYYY-MM-DD`.
        pub days: Vec<String>,
        pub all: Tally,
        /// Each list has the busiest first.
        pub tools: Vec<Tally>,
        pub servers: Vec<Tally>,
        /// These count requests to the model.
        pub models: Vec<Tally>,
    }

    #[derive(Default)]
    pub struct Tally {
        pub name: String,
        pub calls: u32,
        pub failures: u32,
        pub median_ms: Option<u32>,
        pub p95_ms: Option<u32>,
        /// Its latest calls fail clearly more often than those before.
        pub rising: bool,
        pub daily: Vec<DayTally>,
        /// Tokens written per second, for a model.
        pub speed: Option<f64>,
        pub daily_speed: Vec<Option<f64>>,
    }

    #[derive(Default, Copy)]
    pub struct DayTally {
        pub calls: u32,
        pub failures: u32,
    }

    #[derive(Copy, Eq)]
    pub enum TraceForm {
        Json,
        /// OTLP's JSON, with the attributes of OpenTelemetry's GenAI conventions.
        OpenTelemetry,
    }

    /// One file of a support bundle, with secrets removed.
    pub struct SupportFile {
        pub name: String,
        pub text: String,
    }
}
