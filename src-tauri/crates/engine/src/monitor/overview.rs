//! Counts, failures and times by tool, server and model.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use deskhand_protocol::{DayTally, Fault, Overview, Provider, Tally};
use jiff::{ToSpan, ZonedDateTime};

use crate::engine::Core;
use crate::store::Sample;
use crate::{Result, disk};

const MOST_DAYS: u32 = 366;
/// How many of the latest calls are held against those before.
const LATEST: usize = 20;

pub async fn overview(core: &Core, days: u32) -> Result<Overview> {
    let today = ZonedDateTime::now();
    let start = |back: u32| today.checked_sub(i64::from(back).days())?.start_of_day();
    let days: Vec<ZonedDateTime> = (0..days.clamp(1, MOST_DAYS))
        .rev()
        .map(start)
        .collect::<std::result::Result<_, _>>()
        .map_err(|error| Fault::internal().because(error))?;
    let starts: Vec<i64> = days.iter().map(|day| day.timestamp().as_millisecond()).collect();
    let (calls, requests) =
        tokio::try_join!(core.store.call_series(starts[0]), core.store.request_series(starts[0]))?;

    disk::blocking(move || {
        let (mut all, mut tools, mut servers) = (Vec::new(), Groups::new(), Groups::new());
        for series in calls {
            if let Some(Provider::Mcp { name }) = series.provider {
                servers.entry(name).or_default().extend(&series.samples);
            }
            all.extend(&series.samples);
            tools.entry(series.name).or_default().extend(series.samples);
        }
        let mut models = Groups::new();
        for series in requests {
            models.entry(series.name.trim_end_matches(":latest").into()).or_default().extend(series.samples);
        }
        Ok(Overview {
            days: days.iter().map(|day| day.date().to_string()).collect(),
            all: tally(String::new(), all, &starts),
            tools: tallies(tools, &starts),
            servers: tallies(servers, &starts),
            models: tallies(models, &starts),
        })
    })
    .await
}

type Groups = BTreeMap<String, Vec<Sample>>;

fn tallies(groups: Groups, starts: &[i64]) -> Vec<Tally> {
    let mut tallies: Vec<Tally> =
        groups.into_iter().map(|(name, samples)| tally(name, samples, starts)).collect();
    tallies.sort_by_key(|tally| Reverse(tally.calls));
    tallies
}

/// `starts` has the start of each day.
fn tally(name: String, mut samples: Vec<Sample>, starts: &[i64]) -> Tally {
    samples.sort_by_key(|sample| sample.at);
    let mut times: Vec<u32> = samples.iter().filter_map(|sample| sample.ms).collect();
    times.sort_unstable();
    let percentile =
        |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).copied();
    let place = |day: usize| {
        starts.get(day).map_or(samples.len(), |start| samples.partition_point(|sample| sample.at < *start))
    };
    let days = (0..starts.len()).map(|day| &samples[place(day)..place(day + 1)]);
    Tally {
        name,
        calls: samples.len() as u32,
        failures: failures(&samples),
        median_ms: percentile(50),
        p95_ms: percentile(95),
        rising: is_rising(&samples),
        daily: days
            .clone()
            .map(|day| DayTally { calls: day.len() as u32, failures: failures(day) })
            .collect(),
        speed: speed(&samples),
        daily_speed: days.map(speed).collect(),
    }
}

fn failures(samples: &[Sample]) -> u32 {
    samples.iter().map(|sample| sample.failed).sum()
}

/// At least three failures lately, at twice the earlier rate and twenty points above it.
fn is_rising(samples: &[Sample]) -> bool {
    let (earlier, latest) = samples.split_at(samples.len() - LATEST.min(samples.len() / 2));
    let rate = |samples: &[Sample]| f64::from(failures(samples)) / samples.len() as f64;
    failures(latest) >= 3 && rate(latest) >= (rate(earlier) * 2.0).max(rate(earlier) + 0.2)
}

fn speed(samples: &[Sample]) -> Option<f64> {
    let timed = samples.iter().filter_map(|sample| sample.tokens_written.zip(sample.writing_ms));
    let (tokens, ms) =
        timed.fold((0.0, 0.0), |sum, (tokens, ms)| (sum.0 + f64::from(tokens), sum.1 + f64::from(ms)));
    (ms > 0.0).then(|| tokens * 1000.0 / ms)
}
