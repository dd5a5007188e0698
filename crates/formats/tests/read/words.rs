//! The times, speakers and confidences that readers keep.

use asrmark_formats::Content;

use crate::support::join;

/// Each word as `text start-end speaker confidence`, with `_` for what it lacks.
fn shown(content: &Option<Content>, chosen: &[usize]) -> Vec<String> {
    let transcript = content.clone().unwrap().into_transcript(chosen);
    let texts: Vec<_> = transcript.words.iter().map(|word| word.text.as_str()).collect();
    assert!(texts.is_empty() || texts.join(" ") == transcript.text, "{transcript:?}");
    let show = |word: asrmark_types::Word| {
        let [start, end, confidence] = [word.start_s, word.end_s, word.confidence]
            .map(|number| number.map_or("_".into(), |number| number.to_string()));
        format!("{} {start}-{end} {} {confidence}", word.text, word.speaker.unwrap_or("_".into()))
    };
    transcript.words.into_iter().map(show).collect()
}

fn words_of(name: &str, text: &str) -> Vec<String> {
    shown(&join((name, text), (name, text)).unwrap().references[0].content, &[])
}

#[test]
fn an_stm_segment_is_one_stretch_and_a_ctm_has_words() {
    let ctm = "f a 1 0.5 one 0.9\nf a 1.5 0.25 two -3.2\nf a 2 1 three <NA>\n";
    let joined = join(("r.stm", "f a ann 1 3.5 one { two / too }\n"), ("h.ctm", ctm)).unwrap();
    assert_eq!(shown(&joined.references[0].content, &[]), ["one two 1-3.5 ann _"]);
    assert_eq!(
        shown(&joined.systems[0].hypotheses[0], &[]),
        ["one 1-1.5 _ 0.9", "two 1.5-1.75 _ _", "three 2-3 _ _"]
    );
}

#[test]
fn words_follow_the_reading_that_is_chosen() {
    let stm = "f a ann 0 1 { @ / a } b { b / @ } { b / c d } b\n";
    let content = &join(("r.stm", stm), ("r.stm", stm)).unwrap().references[0].content;
    assert_eq!(shown(content, &[1, 0, 1, 1, 0]), ["a b c d b 0-1 ann _"]);
    let ctm = "f a 0 1 so\nf a * * <ALT_BEGIN>\nf a 1 2 it's\nf a * * <ALT>\nf a 1 1 it\n\
        f a 2 1 is\nf a * * <ALT_END>\n";
    let content = &join(("r.stm", stm), ("h.ctm", ctm)).unwrap().systems[0].hypotheses[0];
    assert_eq!(shown(content, &[0, 1]), ["so 0-1 _ _", "it is 1-3 _ _"]);
}

#[test]
fn nlp_tokens_keep_their_speakers_and_times() {
    let nlp = "token|speaker|ts|endTs|punctuation|case|tags\nHi|1|2.2|2.6|,||\nall|2|||||\n";
    assert_eq!(words_of("a.nlp", nlp), ["Hi, 2.2-2.6 1 _", "all _-_ 2 _"]);
}

#[test]
fn subtitles_keep_their_times_and_voices() {
    let srt = "1\n00:01:01,500 --> 00:01:02,000\nun<i>der</i> it\n";
    assert_eq!(words_of("a.srt", srt), ["under it 61.5-62 _ _"]);
    let vtt = "WEBVTT\n\n00:01.000 --> 00:03.000\n<v.loud Ann Lee>so <00:02.000><c>late</c>\n\
        again <v Bob>yes\n\n00:04.000 --> 00:05.000\nbye\n";
    assert_eq!(
        words_of("a.vtt", vtt),
        ["so 1-2 Ann Lee _", "late again 2-3 Ann Lee _", "yes 2-3 Bob _", "bye 4-5 _ _"]
    );
}

#[test]
fn plain_text_has_no_words_and_pays_nothing_for_them() {
    assert!(words_of("a.trn", "a { b / c } (u-1)\n").is_empty());
    assert_eq!(size_of::<Option<Content>>(), size_of::<String>() + size_of::<usize>());
}

#[test]
fn nlp_tags_become_entities_of_the_text() {
    let nlp = "token|speaker|punctuation|tags|wer_tags\nЗа|0||[]|[]\nMay|0||[]|['4']\n\
        2020|0|.|['0:YEAR']|['0', '4']\nok|0||[]|['9']\nbye|0||[]|['0']\n";
    let classes = r#"{"0": {"entity_type": "YEAR"}, "4": {"entity_type": "DATE"}}"#;
    let folder = crate::support::Folder::with(&[("nlp/a.nlp", nlp)]);
    let entities = || {
        let content =
            folder.join("nlp/a.nlp", "nlp/a.nlp").unwrap().references.remove(0).content.unwrap();
        let entities = content.entities().iter();
        Vec::from_iter(
            entities.map(|it| format!("{} {}", it.class, &content.text()[it.bytes.clone()])),
        )
    };
    assert_eq!(entities(), ["YEAR 2020"]);
    folder.write("wer_tags/a.wer_tag.json", classes);
    assert_eq!(entities(), ["DATE May 2020", "YEAR 2020", "YEAR bye"]);
}
