#!/bin/sh
# Remakes the fixtures: one second of a rising tone in each compressed form. Needs ffmpeg.
# The tests pin their hashes, which another encoder version will change.
set -eu
cd "$(dirname "$0")"
encode() {
    rate=$1
    shift
    ffmpeg -v error -y -f lavfi -i "aevalsrc=0.5*sin(2*PI*(300+200*t)*t):s=$rate:d=1" -bitexact "$@"
}
encode 11025 -sample_fmt s16 -metadata_header_padding 0 sweep.flac
encode 44100 -c:a libmp3lame -b:a 48k sweep.mp3
encode 44100 -c:a aac -b:a 96k -aac_pns 0 -aac_tns 0 -movflags +faststart sweep.m4a
encode 22050 -c:a libvorbis -page_duration 200000 sweep.ogg
encode 48000 -c:a libopus -b:a 32k -page_duration 200000 sweep.opus
encode 48000 -c:a libopus -b:a 32k sweep.webm
encode 48000 -c:a libopus -b:a 32k -movflags +faststart sweep.mp4
