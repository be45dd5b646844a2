//! Times the monitor's queries over 100,000 calls, for `npm run bench`.

use std::error::Error;
use std::time::Instant;

use deskhand_engine::{Config, Engine};
use serde_json::{Value, json};

/// Thirty tools on three servers, over thirty days. One call in eleven has failed.
const FILL: &str = "
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000),
    timed AS (SELECT n, unixepoch() * 1000 - (100000 - n) * 25000 AS at FROM numbers)
    INSERT INTO tool_calls (owner, name, provider, label, status, created_at, started_at, finished_at, arguments, result)
    SELECT '', 's' || (n % 3) || '__tool' || (n % 30), json_object('kind', 'mcp', 'name', 's' || (n % 3)),
        json_object('en', 'Using it', 'zh', '使用'), iif(n % 11, 'done', 'failed'), at, at, at + n % 900,
        json_object('order', 'SO' || n), 'The order is in the warehouse. ' || hex(randomblob(200)) FROM timed;
    INSERT INTO call_words (rowid, words) SELECT id, name || ' ' || arguments || ' ' || result FROM tool_calls;";

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let config = Config::new(folder.path().join("data"), folder.path().join("work"));
    let engine = Engine::open(config.clone()).await?;
    rusqlite::Connection::open(config.home.join("deskhand.db"))?.execute_batch(FILL)?;

    let list = |filter: Value, count: u64| ("list_calls", json!({"filter": filter}), count);
    println!("\n| Of 100,000 calls | Time |\n|---|---|");
    for (title, (method, params, expected)) in [
        ("The latest page", list(json!({"statuses": []}), 100)),
        ("The failures of one tool", list(json!({"statuses": ["failed"], "name": "s1__tool7"}), 100)),
        ("One server's", list(json!({"statuses": ["done", "failed"], "server": "s2"}), 100)),
        ("A rare word", list(json!({"statuses": [], "text": "SO41077"}), 1)),
        ("A word that all have", list(json!({"statuses": [], "text": "warehouse"}), 100)),
        ("The overview of them all", ("get_overview", json!({"days": 31}), 100_000)),
    ] {
        let mut best = f64::MAX;
        for _ in 0..3 {
            let (request, began) =
                (serde_json::from_value(json!({"method": method, "params": params}))?, Instant::now());
            let reply = &json!(engine.handle(request).await?)["reply"];
            best = best.min(began.elapsed().as_secs_f64());
            let count =
                reply["calls"].as_array().map(|calls| calls.len() as u64).or(reply["all"]["calls"].as_u64());
            assert_eq!(count, Some(expected), "{title}");
        }
        println!("| {title} | {:.1} ms |", best * 1000.0);
    }
    engine.close().await;
    Ok(())
}
