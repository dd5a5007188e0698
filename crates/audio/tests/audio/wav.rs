use asrmark_audio::{DecodedFile, Error, Part, Pcm, collect, decode_file};

use crate::support::*;

#[test]
fn prepared_audio_comes_through_bit_for_bit() {
    let pcm = Pcm::from_samples((i16::MIN..=i16::MAX).collect());
    assert_eq!(decode(&pcm.to_wav()).unwrap(), pcm);
    assert_eq!(pcm.to_wav()[44..], pcm.le_bytes());
}

#[test]
fn the_hash_is_of_little_endian_samples_with_no_header() {
    // The SHA-256 of "abcd".
    let hash = "88d4266fd4e6338d13b845fcf289579d209c897823b9217da3e161936f031589";
    assert_eq!(Pcm::from_samples(vec![0x6261, 0x6463]).sha256(), hash);
}

#[test]
fn every_sample_form_has_the_same_scale() {
    let forms: [(u16, u16, Vec<u8>, i16); 9] = [
        (3, 32, (-16_384_f32).to_le_bytes().into(), -16_384),
        (1, 8, vec![0x40], -16_384),
        (1, 24, vec![0, 0, 0xC0], -16_384),
        (1, 32, vec![0, 0, 0, 0xC0], -16_384),
        (3, 32, (-0.5_f32).to_le_bytes().into(), -16_384),
        (3, 64, (-0.5_f64).to_le_bytes().into(), -16_384),
        (3, 32, 1.5_f32.to_le_bytes().into(), 32_767),
        (6, 8, vec![0xAA], 32_256),
        (7, 8, vec![0x00], -32_124),
    ];
    for (codec, bits, data, wanted) in forms {
        assert_eq!(
            decode(&wav(codec, 1, 16_000, bits, &data)).unwrap().samples(),
            [wanted],
            "{codec} {bits}"
        );
    }
}

#[test]
fn a_wav_written_to_a_pipe_has_its_true_length() {
    for size in [0xFFFF_FFFF_u32, 0x7FFF_FFFF, 0x7FFF_F000, 0] {
        let mut bytes = Pcm::from_samples(vec![7; 16_000]).to_wav().to_vec();
        bytes[4..8].copy_from_slice(&size.saturating_add(36).to_le_bytes());
        bytes[40..44].copy_from_slice(&size.to_le_bytes());
        assert_eq!(decode(&bytes).unwrap().duration_s(), 1.0);
    }
}

#[test]
fn a_chunk_after_the_samples_is_not_audio() {
    let bytes = [&Pcm::from_samples(vec![7; 10]).to_wav(), &b"LIST\x04\0\0\0INFO"[..]].concat();
    assert_eq!(decode(&bytes).unwrap().samples(), [7; 10]);
}

#[test]
fn a_header_with_a_wrong_size_gives_the_audio_that_is_there_and_says_so() {
    let pcm = Pcm::from_samples((0..48_000).map(|n| (n * 7919) as i16).collect());
    let tags = [&b"LIST\x54\0\0\0INFO"[..], &[b' '; 80]].concat();
    let sizes = [(3200_u32, true), (2_000_000_000, true), (96_000, false)];
    for ((size, is_wrong), after) in sizes.into_iter().flat_map(|it| [(it, &[][..]), (it, &tags)]) {
        for whole_size in [size + 36, 96_036 + after.len() as u32] {
            let mut bytes = [&pcm.to_wav(), after].concat();
            bytes[4..8].copy_from_slice(&whole_size.to_le_bytes());
            bytes[40..44].copy_from_slice(&size.to_le_bytes());
            let (found, streamed) =
                collect(|sink| open(&bytes)?.stream(&Part::default(), sink)).unwrap();
            assert!(found == pcm && streamed.has_wrong_size == is_wrong, "{size} {whole_size}");
        }
    }
    let joined = decode(&[pcm.to_wav(), pcm.to_wav()].concat());
    assert!(joined.unwrap_err().to_string().contains("several WAV files"));
}

#[test]
fn bad_files_are_refused_for_what_they_are() {
    let whole = Pcm::from_samples(vec![7; 16_000]).to_wav();
    let cases = [
        (whole[..16_044].to_vec(), "cut short after 0.50 s"),
        (whole[..30].to_vec(), "ends inside its header"),
        (Vec::new(), "no samples"),
        (wav(1, 1, 16_000, 16, &[]), "no samples"),
        (float_wav(1, 16_000, &[0.0, f32::NAN]), "NaN"),
        (float_wav(1, 16_000, &[0.0, 1e9]), "far outside"),
        (wav(1, 1, 5, 16, &[0; 8]), "5 Hz"),
        (wav(0x28F, 1, 16_000, 4, &[0; 8]), "G.722"),
        (b"NIST_1A\n   1024\n".to_vec(), "SPHERE"),
        (b"<html>Not found</html>".to_vec(), "not audio"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "Git LFS"),
    ];
    for (bytes, words) in cases {
        let message = decode(&bytes).unwrap_err().to_string();
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn channels_are_mixed_or_picked_and_a_difference_is_noticed() {
    let call = float_wav(2, 16_000, &[0.5, 0.0].repeat(100));
    let channel = |channel| decode_part(&call, Part { channel, ..Part::default() });
    assert_eq!(channel(None).unwrap().samples(), [8192; 100]);
    assert_eq!(channel(Some(0)).unwrap().samples(), [16_384; 100]);
    assert_eq!(channel(Some(1)).unwrap().samples(), [0; 100]);
    assert!(matches!(channel(Some(2)), Err(Error::NoChannel { wanted: 2, channels: 2 })));

    let differ = |bytes: &[u8]| {
        open(bytes).unwrap().stream(&Part::default(), &mut |_| {}).unwrap().mixed_different_channels
    };
    assert!(differ(&call));
    assert!(!differ(&float_wav(2, 16_000, &[0.5, 0.45].repeat(100))));
}

#[test]
fn a_range_holds_the_samples_that_it_has_in_the_whole_file() {
    let rates = [8000, 16_000, 44_100, 44_101, 48_000];
    let wavs = rates.map(|rate| float_wav(1, rate, &tone(997.0, 0.5, rate, rate as usize)));
    for bytes in wavs.into_iter().chain(COMPRESSED.map(fixture)) {
        let whole = decode(&bytes).unwrap();
        let decoded = DecodedFile::new(open(&bytes).unwrap(), [None]).unwrap();
        for (start, end) in [(0, 1), (3, 4000), (7001, 7333), (12_345, 16_000)] {
            let part = range(start as f64 / 16_000.0, end as f64 / 16_000.0);
            assert_eq!(decode_part(&bytes, part).unwrap().samples(), &whole.samples()[start..end]);
            assert_eq!(
                collect(|sink| decoded.stream(&part, sink)).unwrap().0.samples(),
                &whole.samples()[start..end]
            );
        }
        assert_eq!(decode_part(&bytes, range(0.5, 1.01)).unwrap().duration_s(), 0.5);
        for part in [range(0.5, 2.0), range(1.0, 1.1), range(1e300, 1e301)] {
            assert!(matches!(
                decode_part(&bytes, part),
                Err(Error::OutOfRange { length_s: 1.0, .. })
            ));
            assert!(matches!(
                decoded.stream(&part, &mut |_| {}),
                Err(Error::OutOfRange { length_s: 1.0, .. })
            ));
        }
    }
}

#[test]
fn public_files_have_their_expected_durations() {
    let Some(folder) = asrmark_testing::shared_data("audio-forms") else { return };
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for (name, facts) in expected["files"].as_object().unwrap() {
        let decoded = decode_file(&folder.join(name), &Part::default());
        if let Some((_, form)) =
            [("g722", "G.722"), (".sph", "SPHERE")].iter().find(|(mark, _)| name.contains(mark))
        {
            assert!(decoded.unwrap_err().to_string().contains(form));
            continue;
        }
        let exact_s = facts["libsndfile_frames"]
            .as_f64()
            .zip(facts["libsndfile_rate"].as_f64())
            .map(|(frames, rate)| frames / rate);
        let wanted_s = exact_s.or(facts["ffprobe_seconds"].as_f64()).unwrap();
        let found_s = decoded.unwrap().duration_s();
        assert!((found_s - wanted_s).abs() < 0.001, "{name}: {found_s} s, not {wanted_s} s");
    }
}

#[test]
fn audio_is_decoded_at_the_rate_that_is_asked_for() {
    let at = |bytes: &[u8], rate, part| {
        collect(|sink| open(bytes)?.at_rate(rate)?.stream(&part, sink)).map(|(pcm, _)| pcm)
    };
    let call = Pcm::new((0..16_000).map(|n| (n * 7919) as i16).collect(), 8000);
    assert_eq!(at(&call.to_wav(), 8000, Part::default()).unwrap(), call);
    assert_eq!(
        at(&call.to_wav(), 8000, range(0.5, 1.0)).unwrap().samples(),
        &call.samples()[4000..8000]
    );
    assert_eq!(call.at_rate(16_000), decode(&call.to_wav()).unwrap());
    assert!(matches!(at(&call.to_wav(), 0, Part::default()), Err(Error::Unsupported(_))));
    for bytes in COMPRESSED.map(fixture) {
        let whole = at(&bytes, 8000, Part::default()).unwrap();
        assert_eq!((whole.rate(), whole.duration_s()), (8000, 1.0));
        let file = DecodedFile::new(open(&bytes).unwrap().at_rate(8000).unwrap(), [None]).unwrap();
        let (part, _) = collect(|sink| file.stream(&range(0.25, 0.5), sink)).unwrap();
        assert_eq!(part, Pcm::new(whole.samples()[2000..4000].to_vec(), 8000));
    }
}
