use asrmark_types::{Entity, Word};

use super::{lenient, parts};
use crate::compare::{Piece, Prepared, Reference};
use crate::metrics::*;

/// Checks each language, reference, hypothesis and its counts, and names all that fail.
#[track_caller]
fn check(judge: fn(&Aligned) -> crate::compare::Counts, cases: &[(&str, &str, &str, [u64; 4])]) {
    let wrong = cases.iter().filter_map(|&(language, said, heard, expected)| {
        let found = parts(judge(&Aligned::of(&lenient(language), said, heard)));
        (found != expected).then(|| format!("{said} | {heard}: {found:?}, not {expected:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn a_number_is_judged_whole_and_by_value() {
    let cases = [
        ("en", "pay $2.50 or 15%", "play two dollars fifty or fifteen percent", [0, 0, 0, 2]),
        ("en", "it costs 12.50 now", "it costs 12.5 now", [0, 0, 0, 1]),
        ("en", "it costs 120 now", "it costs 12 now", [1, 0, 0, 1]),
        ("en", "we left at 19:30", "we left at 1930", [1, 0, 0, 1]),
        ("ru", "нажмите два сейчас", "нажмите второй сейчас", [1, 0, 0, 1]),
        ("en", "pay $15 now", "pay fifty dollars now", [1, 0, 0, 1]),
        ("en", "pay $15 now", "pay €15 now", [1, 0, 0, 1]),
        ("en", "it is -5 now", "it is 5 now", [1, 0, 0, 1]),
        ("en", "at 10:30 a.m. sharp", "at ten thirty AM sharp", [0, 0, 0, 1]),
        ("en", "at 10:30 a.m. sharp", "at ten thirty p.m. sharp", [1, 0, 0, 1]),
        ("en", "at 10:30 sharp", "at ten thirteen sharp", [1, 0, 0, 1]),
        ("en", "on May 3, 2021 then", "on may third twenty twenty one then", [0, 0, 0, 1]),
        ("en", "on May 3, 2021 then", "on the third of May 2021 then", [0, 0, 0, 1]),
        ("en", "on May 3, 2021 then", "on 05/03/2021 then", [0, 0, 0, 1]),
        ("en", "on May 3, 2021 then", "on March 3, 2021 then", [1, 0, 0, 1]),
        ("en", "call 555-1234 now", "call five five five one two three four now", [0, 0, 0, 1]),
        ("en", "call 555-1234 now", "call five five five one two three for now", [1, 0, 0, 1]),
        ("en", "code four two seven", "code four two seven seven", [1, 0, 0, 1]),
        ("en", "take 5 mg daily", "take five grams daily", [1, 0, 0, 1]),
        ("en", "sizes 10, 25, 30.", "sizes 10, 26, 30.", [1, 0, 0, 3]),
        ("en", "up 7% here", "up here", [0, 1, 0, 1]),
        ("en", "go to the shop", "go 2 the shop", [0, 0, 1, 0]),
        ("en", "say about 7% here", "say 7% more here", [0, 0, 0, 1]),
        ("en", "from 7% up to 9% here", "from 9% up to 7% here", [2, 0, 0, 2]),
        ("en", "we had [inaudible] calls", "we had 40 calls", [0, 0, 0, 0]),
        ("en", "one of us, first of all, wait a second", "won of us wait a sec", [0, 0, 0, 0]),
        ("en", "take one pill", "take two pill", [1, 0, 0, 1]),
        ("en", "at 3 pm sharp", "at 15:00 sharp", [0, 0, 0, 1]),
        ("en", "at 3 pm sharp", "at 15 sharp", [1, 0, 0, 1]),
        ("en", "at 3 am sharp", "at 15:00 sharp", [1, 0, 0, 1]),
        ("en", "at 3:30 sharp", "at half past three sharp", [0, 0, 0, 1]),
        ("en", "at 12:45 sharp", "at a quarter to one sharp", [0, 0, 0, 1]),
        ("en", "at 3:05 sharp", "at five past three sharp", [0, 0, 0, 1]),
        ("en", "at 3:30 sharp", "at half past four sharp", [1, 0, 0, 1]),
        ("en", "on 2021-03-05 then", "on March 5th, 2021 then", [0, 0, 0, 1]),
        ("en", "on 2021-03-05 then", "on May 3rd, 2021 then", [1, 0, 0, 1]),
        ("en", "up 10 to 15% here", "up 10% to 15% here", [0, 0, 0, 2]),
        ("en", "up 10 to 15% here", "up $10 to 15% here", [1, 0, 0, 2]),
        ("en", "near $1 billion $275 million now", "near $1.275 billion now", [0, 0, 0, 1]),
        ("en", "room 555 now", "room five fifty five now", [0, 0, 0, 1]),
        ("en", "code 007 now", "code 7 now", [1, 0, 0, 1]),
        ("en", "in FY21 we had 5k", "in fiscal 21 we had 5,000", [0, 0, 0, 2]),
        ("en", "to $329.3 million now", "to 329 point three dollars million now", [1, 0, 0, 1]),
        ("en", "pay 15 now", "pay 50 or 15 now", [0, 0, 1, 1]),
        ("ru", "цена 1 500,50 руб.", "цена тысяча пятьсот рублей пятьдесят копеек", [0, 0, 0, 1]),
        ("ru", "в 10:30 утра", "в десять тридцать вечера", [1, 0, 0, 1]),
        ("ru", "в 10:05 ровно", "в десять часов пять минут ровно", [0, 0, 0, 1]),
        ("ru", "до 01.05.2024 ждём", "до первого мая 2024 года ждём", [0, 0, 0, 1]),
        ("ru", "один из нас", "одни из нас", [0, 0, 0, 0]),
        ("fa", "ساعت ۱۰:۳۰ بیا", "ساعت ده و سی دقیقه بیا", [0, 0, 0, 1]),
        ("fa", "ساعت ۱۰:۳۰ بیا", "ساعت ده و نیم بیا", [0, 0, 0, 1]),
        ("fa", "قیمت ۲۵٬۰۰۰ تومان است", "قیمت بیست و پنج هزار تومن است", [0, 0, 0, 1]),
        ("fa", "قیمت ۲۵٬۰۰۰ تومان است", "قیمت بیست و پنج هزار ریال است", [1, 0, 0, 1]),
        ("en", "pay $15 by May 3", "", [0, 2, 0, 2]),
        (
            "ru",
            "25 мая 2020 года, 300 ₽",
            "двадцать пятого мая 2020 г. триста рублей",
            [0, 0, 0, 2],
        ),
        ("ru", "до 25 мая", "до 25 марта", [1, 0, 0, 1]),
        ("fa", "۳ کتاب و ۲۵ درصد", "سه کتاب و بیست و پنج درصد", [0, 0, 0, 2]),
        ("fa", "یک روز ۳ کتاب", "روز چهار کتاب", [1, 0, 0, 1]),
        ("fa", "ساعت ۹ بیا", "ساعت ده بیا", [1, 0, 0, 1]),
        ("de", "am 3. Mai für 21 €", "am dritten Mai für einundzwanzig Euro", [0, 0, 0, 2]),
        ("es", "el 3 de mayo de 2020", "el tres de marzo de dos mil veinte", [1, 0, 0, 1]),
        ("fr", "un taux de 91 %", "taux de quatre-vingt-onze pour cent", [0, 0, 0, 1]),
        ("en", "at 3:30 sharp", "at 330 sharp", [1, 0, 0, 1]),
        ("en", "on 1/12/2020 then", "on 11/2/2020 then", [1, 0, 0, 1]),
        ("en", "at 10:05 sharp", "at ten oh five sharp", [0, 0, 0, 1]),
        ("en", "at 10:05 pm sharp", "at ten oh five p.m. sharp", [0, 0, 0, 1]),
        ("en", "at 3:30 pm sharp", "at 3.30 p.m. sharp", [0, 0, 0, 1]),
        ("en", "at 3:30 pm sharp", "at 3.30 a.m. sharp", [1, 0, 0, 1]),
        ("ru", "в 15:30 ровно", "в 15.30 ровно", [0, 0, 0, 1]),
        ("ru", "в 10:00 ровно", "в десять часов ровно", [0, 0, 0, 1]),
        ("ru", "в 10 часов утра", "в десять часов вечера", [1, 0, 0, 1]),
        ("ru", "в 10 утра", "в десять часов утра", [0, 0, 0, 1]),
        ("ru", "в 3:30 ровно", "в половине четвёртого ровно", [0, 0, 0, 1]),
        ("ru", "в четыре ровно", "в половине четвёртого ровно", [1, 0, 0, 1]),
        ("fa", "در ۱۴۰۲/۰۷/۰۵ بود", "در پنجم مهر ۱۴۰۲ بود", [0, 0, 0, 1]),
        ("fa", "در ۱۴۰۲/۰۷/۰۵ بود", "در پنجم آبان ۱۴۰۲ بود", [1, 0, 0, 1]),
        ("de", "am 03.05.2021 dann", "am 3. Mai 2021 dann", [0, 0, 0, 1]),
        ("de", "am 3. Mai 2021 dann", "am dritten Juni 2021 dann", [1, 0, 0, 1]),
        ("de", "um 15:30 Uhr dann", "um fünfzehn Uhr dreißig dann", [0, 0, 0, 1]),
        ("de", "um 15:30 Uhr dann", "um fünfzehn Uhr dreizehn dann", [1, 0, 0, 1]),
        ("de", "um 15:30 Uhr dann", "um 15.30 Uhr dann", [0, 0, 0, 1]),
        ("de", "um 3:30 dann", "um halb vier dann", [0, 0, 0, 1]),
        ("de", "unter 030/1234567 dann", "unter 0301234567 dann", [0, 0, 0, 1]),
        ("fr", "à 15:30 ici", "à quinze heures trente ici", [0, 0, 0, 1]),
        ("fr", "à 15:30 ici", "à 15h30 ici", [0, 0, 0, 1]),
        ("es", "a las 3:30 hoy", "a las tres y media hoy", [0, 0, 0, 1]),
        ("uk", "це 25 котів", "це 26 котів", [0, 0, 0, 0]),
    ];
    check(|pair| numbers::judge(pair).counts, &cases);
}

#[test]
fn a_missed_number_keeps_its_place() {
    let rules = lenient("en");
    let pair = Aligned::of(&rules, "go to the shop and pay $15", "go 2 the shop and pay $50");
    let misses = numbers::judge(&pair).misses;
    let misses = Vec::from_iter(misses.iter().map(|it| (it.word, &*it.said, &*it.written)));
    assert_eq!(misses, [(1, "", "2"), (6, "$15", "$50")]);
}

#[test]
fn marks_are_judged_and_mishearing_is_not() {
    let cases = [
        (
            "en",
            "Hi, dear! Nice to see you. What's",
            "Hi dear! Nice to see you? What's?",
            [1, 1, 1, 4],
        ),
        ("en", "Yes, we can.", "Guess, we ran.", [0, 0, 0, 2]),
        ("en", "Well, we can.", "We can.", [0, 0, 0, 1]),
        ("en", "We went home today. Then", "We went home. Then", [0, 0, 0, 1]),
        ("en", "So, uh, we can.", "So we can.", [0, 0, 0, 1]),
        (
            "en",
            "Mr. Lee of the U.S. paid 1,500.5 at 10:30.",
            "Mr Lee of the US paid 1500.5 at ten thirty.",
            [0, 0, 0, 1],
        ),
        ("en", "Health care, we won't.", "Healthcare we will not.", [0, 1, 0, 2]),
        ("en", "Yes, we can.", "", [0, 2, 0, 2]),
        ("en", "Yes. No. Maybe.", "Yes.No.Maybe.", [0, 0, 0, 3]),
        (
            "en",
            "Apple Inc. said so. So do I. It's",
            "Apple Inc said so. So do I It's",
            [0, 1, 0, 2],
        ),
        ("en", "the US market.", "the U. S. market.", [0, 0, 0, 1]),
        ("ru", "Это А. С. Иванов.", "Это А С Иванов.", [0, 0, 0, 1]),
        (
            "ru",
            "В 2020 г. мы, т. е. все, на ул. Мира.",
            "В 2020 году мы, то есть все, на улице Мира.",
            [0, 0, 0, 3],
        ),
        ("ru", "Да, 25-го. Ты где?", "Да двадцать пятого. Ты где.", [1, 1, 0, 3]),
        ("fa", "بله، می\u{200C}روم؛ چرا؟", "بله, می روم چرا.", [1, 1, 0, 3]),
        ("fa", "من می روم، چرا؟", "من می\u{200C}روم، چرا؟", [0, 0, 0, 2]),
        ("en", "It was at 3 p.m. We left.", "It was at 3 PM. We left.", [0, 0, 0, 1]),
        ("en", "In the US. They paid.", "In the U.S. They paid.", [0, 0, 0, 1]),
        ("en", "In the U.S. they paid.", "In the US. They paid.", [0, 0, 1, 2]),
        ("en", "I am 25. Then go.", "I am 25 then go.", [0, 1, 0, 2]),
        ("de", "Am 3. Mai, im 2. Stock.", "Am dritten Mai, im zweiten Stock.", [0, 0, 0, 2]),
        ("zh", "你好，世界。", "你好世界。", [0, 1, 0, 2]),
    ];
    check(|pair| punctuation::judge(pair).counts, &cases);
}

#[test]
fn case_is_judged_on_the_words_that_were_heard() {
    let cases = [
        ("en", "Ann met NASA in Rome.", "Ann met Nasa in home.", [1, 0, 0, 4]),
        ("en", "We're 5.", "we're five.", [1, 0, 0, 1]),
        ("en", "So we left.", "We left.", [0, 0, 0, 1]),
        ("en", "Uh, we left.", "We left.", [0, 0, 0, 1]),
        ("en", "We left. They came.", "We left they came.", [1, 0, 0, 4]),
        ("en", "We left at 5.", "", [0, 3, 0, 3]),
        ("ru", "Я в Москве.", "Я в москве.", [1, 0, 0, 3]),
        ("tr", "Ben İzmir.", "Ben izmir.", [1, 0, 0, 2]),
    ];
    check(case::judge, &cases);
}

#[test]
fn capitals_alone_and_points_inside_words_are_no_style() {
    for text in ["YES, WE CAN.", "it is 3.5 at 10:30 in the u.s. now", "see a.com [?] now", ""] {
        assert!(!punctuation::is_in_reference(text), "{text}");
    }
    assert!(punctuation::is_in_reference("درگاه USB، بله"));
    assert_eq!(["We can", "WE <unk> CAN", "we [NOISE] can"].map(case::is_in), [true, false, false]);
}

#[test]
fn another_reading_keeps_its_marks_and_its_class() {
    let (rules, raw, heard) = (lenient("en"), "Buy ZAGG, in Q3.", "Buy zed a, in quarter 3.");
    let either = |readings: [&str; 2]| Piece::Either(readings.map(Into::into).into());
    let text = |text: &str| Piece::Text(text.into());
    let pieces =
        [text("Buy"), either(["ZAGG,", "zed a,"]), text("in"), either(["Q3.", "quarter three."])];
    let prepared = Prepared::new(&rules, Reference::Pieces(&pieces));
    let pair = Aligned::of_normalized(&rules, [raw, heard], &prepared, rules.normalize(heard));
    assert_eq!(parts(punctuation::judge(&pair).counts), [0, 0, 0, 2]);
    let entities = [Entity { class: "ORG".into(), bytes: 4..9 }];
    assert_eq!(parts(classes::judge(&pair, raw, &entities)["ORG"]), [0, 0, 0, 2]);
}

#[test]
fn times_are_compared_across_other_spellings_and_not_in_segments() {
    let words = |words: &[(&str, f64, f64)]| {
        Vec::from_iter(words.iter().map(|&(text, start, end)| Word {
            text: text.into(),
            start_s: Some(start),
            end_s: Some(end),
            ..Word::default()
        }))
    };
    let said = words(&[
        ("Twenty", 0.0, 0.4),
        ("five", 0.4, 1.0),
        ("uh", 1.0, 1.2),
        ("won't", 1.2, 2.0),
        ("long-term", 2.0, 3.0),
    ]);
    let heard = words(&[
        (" 25", 0.1, 1.0),
        ("will", 1.2, 1.5),
        ("not", 1.5, 2.3),
        ("long", 2.0, 2.5),
        ("turn", 2.5, 3.0),
    ]);
    let judged = times::judge(&lenient("en"), &said, &heard);
    assert_eq!(
        (&judged.errors_ms[..], judged.matched, judged.words),
        (&[[100, 0], [0, 300]][..], 3, 4)
    );
    assert_eq!(parts(judged.counts), [400, 0, 0, 4000]);
    assert_eq!(parts(times::judge(&lenient("en"), &said, &[]).counts), [0, 8000, 0, 8000]);
    let cues = words(&[("a whole cue", 0.0, 2.0), ("yes", 2.0, 3.0)]);
    assert!(times::are_timed(&said) && !times::are_timed(&cues));
}
