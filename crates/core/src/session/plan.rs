//! What a run would send where, and at what cost.

use std::fmt;

use asrmark_engines::{EngineSpec, Format, Runs};
use asrmark_journal::{Codec, Recording};
use asrmark_measure::{OPUS_BITRATE, cost, within};
use asrmark_render::clean_line;
use asrmark_render::terminal::table;
use asrmark_types::message::short_list;
use serde::Serialize;

use super::Setup;
use crate::Observer;
use crate::{Error, Result, sample};

#[derive(Debug, Serialize)]
pub struct Plan {
    pub recordings: usize,
    pub audio_s: f64,
    pub audio_hours: f64,
    /// Of the engines that have a price, with no retries.
    pub cost: Option<f64>,
    /// What `--max-cost` leaves to be spent.
    pub funds: Option<f64>,
    pub engines: Vec<EnginePlan>,
}

#[derive(Debug, Serialize)]
pub struct EnginePlan {
    pub name: String,
    pub kind: String,
    pub target: String,
    /// The `host:port` that gets the audio; `null` where no network is used.
    pub destination: Option<String>,
    /// The audio still to be sent, with the warm-up and a resume's check.
    pub audio_hours: f64,
    pub cost: Option<f64>,
    pub size_limit_bytes: Option<u64>,
    pub length_limit_s: Option<f64>,
    /// The ids of the recordings that are larger or longer.
    pub over_size_limit: Vec<String>,
}

impl Setup<'_> {
    /// `audio_s` gives the audio that each engine is still to hear, warm-up and check aside.
    pub fn plan(&self, audio_s: impl IntoIterator<Item = f64>) -> Plan {
        let share = self.recordings.iter().filter(|each| self.is_in_share(each));
        let warm_up_s = self.warm_up_s();
        let plan_for = |(spec, audio_s): (&EngineSpec, f64)| {
            let audio_s = if audio_s > 0.0 { audio_s + warm_up_s } else { 0.0 };
            let audio_s = audio_s + self.check_s(&spec.name);
            let limit = spec.max_bytes();
            let too_large = |each: &&Recording| {
                limit.is_some_and(|most| self.upload_bytes(spec, each.duration_s) > most as f64)
                    || spec.max_seconds().is_some_and(|most| each.duration_s > most)
            };
            EnginePlan {
                name: spec.name.clone(),
                kind: spec.kind.to_string(),
                target: spec.target_on_record(),
                destination: spec.destination(),
                audio_hours: audio_s / 3600.0,
                cost: spec.price_per_hour().map(|price| cost(audio_s, price)),
                size_limit_bytes: limit,
                length_limit_s: spec.max_seconds(),
                over_size_limit: share.clone().filter(too_large).map(|r| r.id.clone()).collect(),
            }
        };
        let engines: Vec<_> = self.specs.iter().zip(audio_s).map(plan_for).collect();
        let audio_s = share.clone().fold(0.0, |sum, each| sum + each.duration_s);
        Plan {
            recordings: share.count(),
            audio_s,
            audio_hours: audio_s / 3600.0,
            cost: engines.iter().filter_map(|engine| engine.cost).reduce(|a, b| a + b),
            funds: self.funds(),
            engines,
        }
    }

    /// A cap cannot hold an engine that may bill and has no price.
    pub fn require_prices(&self) -> Result<()> {
        let unpriced = self.specs.iter().filter(|spec| spec.price_per_hour().is_none());
        for spec in unpriced.filter(|_| self.settings.max_cost.is_some()) {
            let earlier = self.history.engine(&spec.name).and_then(|it| it.record.price_per_hour);
            let is_remote = spec.kind.runs == Runs::OnServer || spec.option("key_env").is_some();
            if is_remote || earlier.is_some_and(|price| price > 0.0) {
                return Err(Error::usage(spec.error(
                    "--max-cost cannot bound it without a price; give it price_per_hour=AMOUNT, \
                     or price_per_hour=0 if it is free",
                )));
            }
        }
        Ok(())
    }

    pub fn is_in_share(&self, recording: &Recording) -> bool {
        recording.shard == self.run.shard.map(|shard| shard.index)
    }

    pub fn warm_up_s(&self) -> f64 {
        sample::speech().duration_s() * f64::from(self.settings.warmup)
    }

    fn upload_bytes(&self, spec: &EngineSpec, audio_s: f64) -> f64 {
        match (spec.file_format(), self.run.conditions.codec) {
            (Format::Opus, Codec::Opus) => audio_s * f64::from(OPUS_BITRATE) / 8.0,

            (format, _) => {
                audio_s * 2.0 * f64::from(format.rate(self.run.conditions.sample_rate_hz))
            }
        }
    }
}

impl Plan {
    pub(crate) fn warn(&self, observer: &dyn Observer) {
        let each = observer.folding("engine", self.engines.iter().map(|engine| &engine.name));
        self.warnings().iter().for_each(|warning| each.warn(warning));
    }

    /// What would keep the run from covering its corpus.
    pub fn warnings(&self) -> Vec<String> {
        let oversize = self.engines.iter().filter(|engine| !engine.over_size_limit.is_empty());
        let oversize =
            oversize.map(|EnginePlan { name, over_size_limit, length_limit_s, .. }| {
                let ids = short_list(over_size_limit);
                match length_limit_s {
                    Some(most) => {
                        format!("over engine {name}'s size limit or {most} s: {ids}. Cut them")
                    }
                    None => format!(
                        "over engine {name}'s size limit: {ids}. Try --codec opus, or cut them"
                    ),
                }
            });
        let short = self.cost.zip(self.funds).filter(|&(cost, funds)| !within(cost, funds));
        let short = short.map(|(cost, funds)| {
            format!("it would cost {cost:.4}, so the {funds:.4} left by --max-cost will not reach")
        });
        oversize.chain(short).collect()
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let money =
            |cost: Option<f64>| cost.map_or("no price".to_owned(), |cost| format!("{cost:.4}"));
        let row = |engine: &EnginePlan| {
            let place = engine.destination.clone().unwrap_or_else(|| "this machine".to_owned());
            let hours = format!("{:.4}", engine.audio_hours);
            vec![engine.name.clone(), engine.kind.clone(), place, hours, money(engine.cost)]
        };
        let rows: Vec<_> = self.engines.iter().map(row).collect();
        let (recordings, hours, seconds) = (self.recordings, self.audio_hours, self.audio_s);
        writeln!(out, "Dry run: nothing was called or written.")?;
        writeln!(out, "Recordings: {recordings}, {hours:.4} hours ({seconds:.1} s)\n")?;
        let header = ["engine", "kind", "audio goes to", "hours to send", "cost"];
        writeln!(out, "{}", table(&header, &rows).trim_end())?;
        if self.cost.is_some() {
            writeln!(out, "\nTotal cost, with warm-up and no retries: {}", money(self.cost))?;
        }
        self.warnings()
            .iter()
            .try_for_each(|warning| writeln!(out, "Warning: {}", clean_line(warning)))
    }
}
