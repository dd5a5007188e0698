use asrmark_audio::{Error, Pcm, opus, sha256_hex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

#[test]
fn delay_and_padding_are_trimmed() {
    for name in COMPRESSED {
        let heard = decode(&fixture(name)).unwrap().to_f32();
        assert_eq!(heard.len(), 16_000, "{name}");
        // A shift of one sample would give 14 dB.
        let fidelity_db = fidelity_db(&sweep(), &heard);
        assert!(fidelity_db > 20.0, "{name}: {fidelity_db}");
    }
}

/// Corpora and journals keep these hashes: a change here breaks them.
#[test]
fn decoding_gives_the_same_samples_on_every_machine() {
    // The Opus decoder rounds differently under NEON.
    let names = if cfg!(target_arch = "x86_64") { &COMPRESSED[..] } else { &COMPRESSED[..4] };
    let found: Vec<_> = names
        .iter()
        .map(|name| decode(&fixture(name)).unwrap().sha256()[..12].to_owned())
        .collect();
    let opus = "0e8b63a9658a";
    let pinned = ["cde142b67ef0", "991a2e3b4aa4", "d104d7ad53fa", "144ff2932d69", opus, opus, opus];
    assert_eq!(found, pinned[..names.len()]);
}

#[test]
fn apples_tag_trims_as_an_edit_list_does() {
    let boxed = |name: &[u8], content: &[u8]| {
        [&(content.len() as u32 + 8).to_be_bytes(), name, content].concat()
    };
    let text = b"\0\0\0\x01\0\0\0\0 00000000 00000400 000003BC 000000000000AC44";
    let tag = [boxed(b"name", b"\0\0\0\0iTunSMPB"), boxed(b"data", text)].concat();
    let user_data = boxed(
        b"udta",
        &boxed(b"meta", &[&[0; 4], &boxed(b"ilst", &boxed(b"----", &tag))[..]].concat()),
    );
    // The fixture's own boxes are blanked, and a second movie box with the tag stands in for its first.
    let mut bytes = fixture("sweep.m4a");
    let find =
        |bytes: &[u8], name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
    let (movie, after_movie) = (find(&bytes, b"moov"), find(&bytes, b"free") - 4);
    for name in [b"edts", b"udta", b"moov"] {
        let at = find(&bytes, name);
        bytes[at..at + 4].copy_from_slice(b"free");
    }
    bytes.extend(boxed(b"moov", &[&bytes[movie + 4..after_movie], &user_data].concat()));
    assert_eq!(decode(&bytes).unwrap(), decode(&fixture("sweep.m4a")).unwrap());
}

#[test]
fn a_cut_file_is_an_error_not_a_shorter_recording() {
    for name in COMPRESSED {
        let bytes = fixture(name);
        let error = decode(&bytes[..bytes.len() * 4 / 5]).expect_err(name);
        assert!(error.to_string().contains("cut short"), "{name}: {error}");
    }
}

#[test]
fn an_ogg_stream_that_was_never_closed_is_read() {
    let bytes = fixture("sweep.opus");
    let last_page = bytes.windows(4).rposition(|window| window == b"OggS").unwrap();
    assert!(decode(&bytes[..last_page]).unwrap().duration_s() > 0.79);
    assert!(decode(&bytes[..last_page + 30]).is_err());
}

#[test]
fn a_hole_in_a_checksummed_file_is_an_error() {
    for name in ["sweep.flac", "sweep.ogg", "sweep.opus"] {
        let mut bytes = fixture(name);
        let at = bytes.len() * 4 / 5;
        bytes[at..at + 20].fill(0x55);
        assert!(decode(&bytes).is_err(), "{name}");
    }
}

#[test]
fn joined_files_are_read_to_the_end() {
    for name in ["sweep.opus", "sweep.ogg", "sweep.mp3"] {
        let duration_s = decode(&fixture(name).repeat(2)).unwrap().duration_s();
        assert!((2.0..2.1).contains(&duration_s), "{name}: {duration_s}");
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let stereo = float_wav(2, 44_100, &sweep()[..2000]);
    for whole in COMPRESSED.map(fixture).into_iter().chain([stereo]) {
        let mut refused = 0;
        for _ in 0..150 {
            let mut bytes = whole.clone();
            let reach = [60, 1000, bytes.len()][random.random_range(0..3)];
            for _ in 0..random.random_range(1..5) {
                bytes[random.random_range(0..reach)] =
                    [0, 0xFF, random.random()][random.random_range(0..3)];
            }
            refused += u32::from(decode(&bytes).is_err());
        }
        assert!(refused > 0);
    }
}

#[test]
fn ogg_opus_is_repeatable_and_decodes_to_the_same_length() {
    for samples in [1, 216, 217, 320, 15_999, 16_000] {
        let pcm = Pcm::from_f32(&sweep()[..samples]);
        let ogg = opus::encode_ogg(&pcm, 24_000).unwrap();
        assert_eq!(sha256_hex(&ogg), sha256_hex(&opus::encode_ogg(&pcm, 24_000).unwrap()));
        assert_eq!(decode(&ogg).unwrap().samples().len(), samples);
    }
    assert!(matches!(opus::encode_ogg(&Pcm::from_f32(&sweep()), 24), Err(Error::Bitrate(24))));
}

#[test]
fn the_quick_encoding_is_in_time_with_its_source() {
    let ogg = opus::encode_ogg_quickly(&Pcm::from_f32(&sweep()), 48_000).unwrap();
    assert!(fidelity_db(&sweep(), &decode(&ogg).unwrap().to_f32()) > 18.0);
}

#[test]
fn lost_packets_are_seeded_and_concealed() {
    let pcm = Pcm::from_f32(&sweep());
    let call = |loss, seed| loaded(opus::transmit(&stored(&pcm), 24_000, loss, seed).unwrap());
    assert_eq!(call(0.0, 1), decode(&opus::encode_ogg(&pcm, 24_000).unwrap()).unwrap());
    assert_eq!(call(0.2, 1), call(0.2, 1));
    assert_ne!(call(0.2, 1), call(0.2, 2));
    let (whole, lossy) = (call(0.0, 1).to_f32(), call(0.2, 1).to_f32());
    assert!(fidelity_db(&whole, &lossy) < 15.0);
    assert!((-6.0..1.0).contains(&decibels(power(&lossy) / power(&whole))));
}
