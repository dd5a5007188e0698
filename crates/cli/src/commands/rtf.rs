//! The table that `rtf` prints.

use asrmark_core::render;
use asrmark_core::summary::speed::Speed;

pub fn describe(speed: &Speed) -> String {
    let row = |aggregate: &str, rtf, rtfx| vec![aggregate.to_owned(), figure(rtf), figure(rtfx)];
    let table = render::terminal::table(
        &["aggregate", "RTF (lower is faster)", "RTFx (higher is faster)"],
        &[
            row("total: all processing over all audio", speed.rtf_total.0, speed.rtfx_total.0),
            row("mean: each file weighs alike", speed.rtf_mean.0, speed.rtfx_mean.0),
        ],
    );
    format!(
        "{}, {} s of audio, processed in {} s\n\n{table}",
        asrmark_types::message::count(speed.files, "file"),
        figure(speed.audio_s),
        figure(speed.processing_s)
    )
}

/// Three decimals, and more where a small figure needs them for three digits of its own.
fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(3.0, 12.0) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
