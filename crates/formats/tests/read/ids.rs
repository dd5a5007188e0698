//! One recording under different ids.

use crate::support::{Folder, join, shown};

#[test]
fn a_row_counter_yields_to_a_column_of_names() {
    let reference = ("r.csv", "No,clip,text\n1,a.wav,one\n2,b.wav,two\n");
    for hypothesis in ["No,clip,text\n1,b.wav,too\n2,a.wav,won\n", "clip,text\nb,too\na,won\n"] {
        assert_eq!(shown(join(reference, ("h.csv", hypothesis))), ["one => won", "two => too"]);
    }
}

#[test]
fn a_language_in_a_files_name_and_the_encoding_of_its_letters_do_not_count() {
    let cue = |text| format!("WEBVTT\n\n00:01.000 --> 00:02.000\n{text}\n");
    let folder = Folder::with(&[
        ("ref/a.txt", "one"),
        ("ref/b.txt", "two"),
        ("ref/мой.txt", "three"),
        ("hyp/a.en.vtt", &cue("won")),
        ("hyp/b.vtt", &cue("too")),
        ("hyp/мои\u{306}.ru-RU.vtt", &cue("tree")),
    ]);
    assert_eq!(shown(folder.join("ref", "hyp")), ["one => won", "two => too", "three => tree"]);
    folder.write("hyp/a.de.vtt", cue("eins"));
    let joined = folder.join("ref", "hyp");
    assert_eq!(joined.as_ref().unwrap().systems[0].extra, ["a.de", "a.en"]);
    assert_eq!(shown(joined)[0], "one => MISSING");
}

#[test]
fn a_counter_of_any_style_yields_to_clips_that_are_numbered_too() {
    for end in ["", ".", ")", ".0"] {
        let sorted = format!("No,clip,text\n1{end},1,one\n2{end},2,two\n");
        let other = format!("No,clip,text\n1{end},2,two\n2{end},1,one\n");
        assert_eq!(
            shown(join(("r.csv", &sorted), ("h.csv", &other))),
            ["one => one", "two => two"]
        );
        assert_eq!(
            shown(join(("r.csv", &other), ("h.csv", &sorted))),
            ["two => two", "one => one"]
        );
    }
}
