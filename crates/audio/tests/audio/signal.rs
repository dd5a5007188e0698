use asrmark_audio::{Law, Pause, Pcm, resample, telephone};

use crate::support::*;

#[test]
fn resampling_keeps_the_pass_band_in_level_and_phase() {
    for (rate, hz) in [
        (8000, 3400.0),
        (11_025, 1000.0),
        (22_050, 7000.0),
        (44_100, 7100.0),
        (44_101, 300.0),
        (192_000, 5000.0),
    ] {
        let heard = resample(&tone(hz, 0.5, rate, rate as usize / 4), rate, 16_000);
        assert_eq!(heard.len(), 4000);
        let fidelity_db = fidelity_db(&tone(hz, 0.5, 16_000, 4000)[500..3500], &heard[500..3500]);
        assert!(fidelity_db > 70.0, "{rate}: {fidelity_db}");
    }
}

#[test]
fn resampling_does_not_alias() {
    for hz in [8050.0, 12_000.0, 21_000.0] {
        let heard = resample(&tone(hz, 1.0, 44_100, 11_025), 44_100, 16_000);
        assert!(decibels(power(&heard[500..3500]) / 0.5) < -75.0, "{hz}");
    }
}

#[test]
fn a_telephone_line_keeps_the_low_band_with_g711s_noise() {
    let (low, high) = (tone(997.0, 0.3, 16_000, 16_001), tone(5000.0, 0.3, 16_000, 16_001));
    let both: Vec<_> = low.iter().zip(&high).map(|(low, high)| low + high).collect();
    for law in [Law::Mu, Law::A] {
        let heard = loaded(telephone(&stored(&Pcm::from_f32(&both)), law).unwrap()).to_f32();
        assert_eq!(heard.len(), 16_001);
        let fidelity_db = fidelity_db(&low[500..15_500], &heard[500..15_500]);
        assert!((35.0..42.0).contains(&fidelity_db), "{law:?}: {fidelity_db}");
    }
}

#[test]
fn a_long_call_has_no_seam() {
    for samples in [120 * 16_000, 121 * 16_000 + 1] {
        let sent = tone(997.0, 0.3, 16_000, samples);
        let heard = loaded(telephone(&stored(&Pcm::from_f32(&sent)), Law::A).unwrap()).to_f32();
        let errors = difference(&sent, &heard);
        assert!(errors[500..samples - 500].iter().all(|error| error.abs() < 0.02));
    }
}

#[test]
fn pauses_and_the_end_of_speech_are_found_over_room_noise() {
    let (word, room) = (tone(300.0, 0.3, 16_000, 8000), tone(120.0, 0.01, 16_000, 8000));
    let pcm =
        Pcm::from_f32(&[&room[..], &word, &room[..1600], &word, &room, &word, &room].concat());
    assert_eq!(pcm.pauses(), [Pause { start_s: 1.6, end_s: 2.1 }]);
    assert_eq!(pcm.speech_end_s(), 2.6);
    assert_eq!(Pcm::from_f32(&word).speech_end_s(), 0.5);
    assert_eq!(Pcm::from_samples(vec![0; 8000]).speech_end_s(), 0.0);
}
