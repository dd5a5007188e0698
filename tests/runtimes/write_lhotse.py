"""Has lhotse write manifests into a folder, and the audio of each cut as lhotse itself loads it."""

import os
import sys

import numpy as np
import soundfile
from lhotse import CutSet, Recording, RecordingSet, SupervisionSegment, SupervisionSet

os.chdir(sys.argv[1])
noise = np.random.default_rng(0).integers(-9000, 9000, (64000, 2), dtype="<i2")
soundfile.write("mono.flac", noise[:, 0], 16000)
soundfile.write("call.wav", noise, 16000)
recordings = RecordingSet.from_recordings(map(Recording.from_file, ["mono.flac", "call.wav"]))
supervisions = SupervisionSet.from_segments(
    SupervisionSegment(id, file, start, length, channel, f"words {id}", "Persian", speaker)
    for id, file, start, length, channel, speaker in [
        ("a", "mono", 0.1234375, 1.0000625, 0, "Ann"),
        ("b", "mono", 2.0, 2.0, 0, "Bob"),
        ("c", "call", 0.33, 1.07, 0, "Ann"),
        ("d", "call", 1.5, 0.77, 1, "Bob"),
    ]
)
recordings.to_file("set_recordings_test.jsonl.gz")
supervisions.to_file("set_supervisions_test.jsonl.gz")
whole = CutSet.from_manifests(recordings, supervisions)
whole.to_file("whole.json")
cuts = whole.trim_to_supervisions(keep_overlapping=False).to_eager()
cuts.to_file("trimmed.jsonl.gz")
cuts.perturb_speed(1.1).to_file("faster.jsonl")
cuts.pad(duration=5).to_file("padded.jsonl")
for cut in cuts:
    (cut.load_audio()[0] * 32768).astype("<i2").tofile(f"{cut.id}.pcm")
