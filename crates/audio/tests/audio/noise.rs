use asrmark_audio::{Error, Mixer, Noise, NoiseKind, Pcm, Result, noise_alone};

use crate::support::*;

fn mix(speech: &Pcm, noise: &Noise, snr_db: f64, seed: u64) -> Result<Pcm> {
    Mixer::new(&stored(speech), noise, seed)?.at(snr_db).map(loaded)
}

fn alone(kind: NoiseKind, seconds: usize, seed: u64) -> Pcm {
    loaded(noise_alone(&Noise::synthetic(kind, seed), seconds * 16_000, -25.0, seed).unwrap())
}

#[test]
fn no_noise_holds_power_below_20_hz() {
    for kind in NoiseKind::ALL {
        assert!(spectrum(&alone(kind, 2, 1))(0.0, 20.0) < 0.002, "{kind:?}");
    }
}

#[test]
fn pink_has_equal_power_in_every_octave() {
    let share = spectrum(&alone(NoiseKind::Pink, 16, 1));
    for low in [62.5, 125.0, 250.0, 500.0, 1000.0, 2000.0] {
        assert!(decibels(share(low, low * 2.0) / share(4000.0, 8000.0)).abs() < 0.5, "{low}");
    }
}

#[test]
fn a_fan_is_a_hum_with_harmonics_over_broadband_noise() {
    let share = spectrum(&alone(NoiseKind::Fan, 4, 1));
    for hz in [100.0, 200.0, 300.0, 400.0] {
        assert!(share(hz - 2.0, hz + 2.0) > 5.0 * share(hz + 40.0, hz + 44.0), "{hz}");
    }
    assert!(share(1000.0, 8000.0) > 0.2);
}

#[test]
fn rumble_is_low_and_wanders_within_seconds() {
    let rumble = alone(NoiseKind::Rumble, 40, 1);
    assert!(spectrum(&rumble)(0.0, 400.0) > 0.85);
    let levels: Vec<_> =
        rumble.to_f32().chunks(8000).map(|half_second| decibels(power(half_second))).collect();
    for window in levels.windows(6) {
        let (low, high) = window
            .iter()
            .fold((0.0_f64, -99.0_f64), |(low, high), &level| (low.min(level), high.max(level)));
        assert!(high - low >= 6.0, "{window:?}");
    }
}

#[test]
fn a_seed_gives_the_same_noise_on_every_machine() {
    let found = NoiseKind::ALL.map(|kind| alone(kind, 1, 7).sha256()[..12].to_owned());
    assert_eq!(found, ["8ec98f268740", "763d06433cda", "5554bd5ae0bf"]);
}

#[test]
fn snr_is_not_taken_over_padding() {
    let noise = Noise::synthetic(NoiseKind::Pink, 1);
    for zeros in [16_000, 16_001, 16_319] {
        let speech = Pcm::from_f32(
            &[vec![0.0; zeros], tone(500.0, 0.1 * 2_f64.sqrt(), 16_000, 4000), vec![0.0; 777]]
                .concat(),
        );
        let added = difference(&mix(&speech, &noise, 20.0, 1).unwrap().to_f32(), &speech.to_f32());
        assert!(decibels(power(&added) / 0.01_f64.powi(2)).abs() < 0.01);
    }
}

/// The power of the noise that gives `samples` an SNR of 20 dB.
fn added_power(samples: &[f32]) -> f64 {
    let speech = Pcm::from_f32(samples);
    let mixed = mix(&speech, &Noise::synthetic(NoiseKind::Pink, 1), 20.0, 1).unwrap();
    power(&difference(&mixed.to_f32(), &speech.to_f32()))
}

#[test]
fn room_tone_is_silence_and_a_quiet_speaker_is_not() {
    let speech = tone(500.0, 0.5, 16_000, 16_000);
    let room = alone(NoiseKind::Pink, 3, 2).to_f32().iter().map(|x| x / 4.0).collect::<Vec<_>>();
    let in_room = added_power(&[&room[..], &speech, &room].concat());
    assert!(decibels(in_room / (power(&speech) / 100.0)).abs() < 0.01);

    let syllable = [tone(500.0, 0.04, 16_000, 3200), tone(500.0, 0.007, 16_000, 3200)].concat();
    let both = [speech, syllable.repeat(10)].concat();
    assert!(decibels(added_power(&both) / (power(&both) / 100.0)).abs() < 0.01);
}

#[test]
fn a_long_recording_is_measured_whole_and_its_noise_runs_on() {
    let speech =
        [tone(500.0, 0.1, 16_000, 120 * 16_000), tone(500.0, 0.4, 16_000, 160_000)].concat();
    assert!(decibels(added_power(&speech) / (power(&speech) / 100.0)).abs() < 0.01);

    let (speech, period) = (Pcm::from_f32(&speech), 7001);
    let noise =
        Noise::recorded(&Pcm::from_f32(&alone(NoiseKind::Pink, 1, 1).to_f32()[..period])).unwrap();
    let added = difference(&mix(&speech, &noise, 20.0, 1).unwrap().to_f32(), &speech.to_f32());
    assert!(fidelity_db(&added[period..], &added[..added.len() - period]) > 60.0);
}

#[test]
fn a_loud_mix_is_scaled_down_whole_and_keeps_its_snr() {
    let speech = Pcm::from_f32(&tone(200.0, 0.99, 16_000, 32_000));
    let mixed = mix(&speech, &Noise::synthetic(NoiseKind::Rumble, 1), 0.0, 1).unwrap().to_f32();
    assert!(mixed.iter().all(|sample| sample.abs() < 0.995));
    let speech = speech.to_f32();
    let scale = (mixed.iter().zip(&speech).map(|(a, b)| f64::from(a * b)).sum::<f64>()
        / 32_000.0
        / power(&speech)) as f32;
    assert!(scale < 0.5);
    assert!(
        fidelity_db(&speech.iter().map(|sample| sample * scale).collect::<Vec<_>>(), &mixed).abs()
            < 0.02
    );
}

#[test]
fn rounding_does_not_shift_the_snr_of_quiet_speech() {
    let speech = Pcm::from_f32(&tone(500.0, 0.001, 16_000, 32_000));
    let noise = Noise::synthetic(NoiseKind::Pink, 1);
    for snr_db in [20.0, 30.0, 40.0] {
        let found_db =
            fidelity_db(&speech.to_f32(), &mix(&speech, &noise, snr_db, 1).unwrap().to_f32());
        assert!((found_db - snr_db).abs() < 0.05, "{found_db}");
    }
    assert!(matches!(mix(&speech, &noise, 80.0, 1), Err(Error::TooQuiet(_))));
}

#[test]
fn silent_speech_and_silent_noise_are_refused() {
    for level in [0, 1000] {
        let silence = Pcm::from_samples(vec![level; 16_000]);
        assert!(matches!(Noise::recorded(&silence), Err(Error::Silent)));
        assert!(matches!(
            mix(&silence, &Noise::synthetic(NoiseKind::Fan, 1), 6.0, 1),
            Err(Error::Silent)
        ));
    }
}

#[test]
fn a_recorded_noise_is_looped_and_its_gaps_are_passed_over() {
    let speech = Pcm::from_f32(&tone(500.0, 0.1, 16_000, 8000));
    for gap in [0, 160_000] {
        let noise = Noise::recorded(&Pcm::from_f32(
            &[tone(1000.0, 0.5, 16_000, 800), vec![0.0; gap]].concat(),
        ))
        .unwrap();
        for seed in 0..20 {
            let found_db =
                fidelity_db(&speech.to_f32(), &mix(&speech, &noise, 12.0, seed).unwrap().to_f32());
            assert!((found_db - 12.0).abs() < 0.02, "{found_db}");
        }
    }
}
