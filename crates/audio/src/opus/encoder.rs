//! libopus's own encoder, translated to Rust: it narrows the band at low rates as real calls do,
//! and picks no code by CPU.

use std::ops::RangeInclusive;

use unsafe_libopus::{
    OPUS_APPLICATION_RESTRICTED_LOWDELAY, OPUS_APPLICATION_VOIP, OPUS_SET_BITRATE_REQUEST,
    OPUS_SET_COMPLEXITY_REQUEST, OpusEncoder, opus_encode, opus_encoder_create, opus_encoder_ctl,
    opus_encoder_destroy,
};

use crate::error::{Error, Result};
use crate::pcm::SAMPLE_RATE;

/// The bit rates that Opus has, in bit/s.
pub const BITRATES: RangeInclusive<u32> = 6_000..=510_000;
/// Samples in a packet: 20 ms.
pub(super) const FRAME: usize = 320;
const LARGEST_PACKET: usize = 1276;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    application: i32,
    complexity: i32,
    /// The encoder's look-ahead in samples.
    pub delay: usize,
}

impl Mode {
    /// libopus's defaults for speech.
    pub const VOIP: Self = Self { application: OPUS_APPLICATION_VOIP, complexity: 9, delay: 104 };
    /// The CELT layer alone, with no search.
    pub const QUICK: Self =
        Self { application: OPUS_APPLICATION_RESTRICTED_LOWDELAY, complexity: 0, delay: 40 };
}

/// Hands over a packet for each frame, and for enough silence after them to flush the look-ahead.
/// Only the last block may end inside a frame.
pub(super) fn encode(
    blocks: impl IntoIterator<Item = Result<impl AsRef<[i16]>>>,
    bitrate: u32,
    mode: Mode,
    mut on_packet: impl FnMut(Vec<u8>) -> Result<()>,
) -> Result<()> {
    let mut encoder = Encoder::new(bitrate, mode)?;
    let mut silence = 0;
    for block in blocks {
        for samples in block?.as_ref().chunks(FRAME) {
            let mut frame = [0; FRAME];
            frame[..samples.len()].copy_from_slice(samples);
            silence = FRAME - samples.len();
            on_packet(encoder.encode(&frame)?)?;
        }
    }
    if silence < mode.delay { on_packet(encoder.encode(&[0; FRAME])?) } else { Ok(()) }
}

struct Encoder(*mut OpusEncoder);

impl Encoder {
    fn new(bitrate: u32, mode: Mode) -> Result<Self> {
        if !BITRATES.contains(&bitrate) {
            return Err(Error::Bitrate(bitrate));
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        let state =
            unsafe { opus_encoder_create(SAMPLE_RATE as i32, 1, mode.application, &mut status) };
        checked(status)?;
        let encoder = Self(state);
        for (request, value) in [
            (OPUS_SET_BITRATE_REQUEST, bitrate as i32),
            (OPUS_SET_COMPLEXITY_REQUEST, mode.complexity),
        ] {
            // SAFETY: the state is live, and both requests take one `i32`.
            checked(unsafe { opus_encoder_ctl!(state, request, value) })?;
        }
        Ok(encoder)
    }

    fn encode(&mut self, frame: &[i16; FRAME]) -> Result<Vec<u8>> {
        let mut packet = [0; LARGEST_PACKET];
        // SAFETY: the state is live, and both buffers have the lengths that are passed.
        let length = checked(unsafe {
            opus_encode(
                self.0,
                frame.as_ptr(),
                FRAME as i32,
                packet.as_mut_ptr(),
                LARGEST_PACKET as i32,
            )
        })?;
        Ok(packet[..length].to_vec())
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: the state came from `opus_encoder_create` and is freed only here.
        unsafe { opus_encoder_destroy(self.0) }
    }
}

fn checked(status: i32) -> Result<usize> {
    usize::try_from(status).map_err(|_| Error::Opus(format!("libopus error {status}")))
}
