use crate::support::{join, refused, shown};

#[test]
fn the_table_of_fleurs_is_joined_by_its_files_and_not_by_its_sentences() {
    let table = "7\t11.wav\t\"Go, now.\tgo now\tg o | n o w |\t16000\tMALE\n\
                 7\t12.wav\tGo now!\"\tgo now\tg o | n o w |\t32000\tFEMALE\n";
    let hypotheses = "id,text\n12.wav,go how\n11.wav,go now\n";
    for name in ["test.tsv", "tsv:test"] {
        let joined = join((name, table), ("hyp.csv", hypotheses));
        assert_eq!(shown(joined), ["go now => go now", "go now => go how"]);
    }
}

#[test]
fn the_table_of_ljspeech_gives_what_is_said() {
    let table = "LJ001-1|\"In 1465, he|\"In fourteen sixty-five, he\nLJ001-2|left.\"|\n";
    let hypotheses = ("hyp.csv", "id,text\nLJ001-1,a\nLJ001-2,b\n");
    let joined = join(("metadata.csv", table), hypotheses);
    assert_eq!(shown(joined), ["\"In fourteen sixty-five, he => a", "left.\" => b"]);
    refused(join(("metadata.csv", &format!("{table}LJ001-3|a|b|c\n")), hypotheses), 3, "LJSpeech");
}

#[test]
fn ljspeech_may_begin_with_a_row_that_is_all_numbers() {
    let table = "LJ001-1|42|forty-two\nLJ001-2|Go home.|Go home.\n";
    let joined = join(("metadata.csv", table), ("hyp.csv", "id,text\nLJ001-1,a\nLJ001-2,b\n"));
    assert_eq!(shown(joined), ["forty-two => a", "Go home. => b"]);
}
