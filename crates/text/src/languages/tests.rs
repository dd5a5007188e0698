use super::*;

const RUSSIAN: [&str; 4] = [
    "Я не знаю, что это было",
    "Открой ворота",
    "Мы уже отправили ваш заказ",
    "Сколько это стоит?",
];
const PERSIAN: [&str; 3] = ["این کتاب را به من بده", "هوا خوب است", "از پنجره نگاه کن"];

/// The language of `text` among `others`, if it is at least so certain.
fn among(others: &[&str], text: &str, least: Certainty) -> Option<String> {
    let detector = Detector::of(others.repeat(5).into_iter().chain([text]));
    let found = detector.find(text).filter(|(_, certainty)| *certainty >= least);
    found.map(|(language, _)| language.to_string())
}

fn alone(text: &str) -> Option<String> {
    among(&[], text, Certainty::Guess)
}

#[test]
fn one_sentence_is_enough_for_the_rules() {
    for (code, texts) in [
        ("ru", &["сон", "Открой JSON в Visual Studio Code", "объём подъезда"][..]),
        ("fa", &["یک", "آب", "دیروز البته الان رفتم", "می\u{200C}روم", "۲٫۵"]),
        ("fa", &["اين كتاب را چه كسي گرفت"]),
        ("uk", &["Сьогодні в Києві гарна погода"]),
        ("kk", &["Бүгін ауа райы жақсы"]),
        ("ar", &["ذهب الولد إلى المدرسة في الصباح", "ذهب الولد"]),
        ("ur", &["آج موسم بہت اچھا ہے"]),
        ("en", &["the word мир stands alone in this English sentence", "IT COSTS 25 DOLLARS"]),
        ("de", &["Das kostet 25 Euro", "Ich habe dreiundzwanzig Äpfel gekauft"]),
        ("fr", &["Il y a 80 personnes dans la salle", "J'ai vingt ans"]),
        ("es", &["Tengo 25 años", "El tren sale a las 8"]),
        ("pt", &["Eu tenho 25 anos", "O comboio não sai às 8"]),
        ("it", &["Ho 25 anni", "Il treno parte alle 8"]),
        ("nl", &["Ik heb 25 boeken", "De trein vertrekt om 8 uur"]),
        ("th", &["วันนี้อากาศดี"]),
        ("zh", &["今天下雨"]),
        ("ja", &["今日は雨です"]),
    ] {
        for text in texts {
            assert_eq!(alone(text).as_deref(), Some(code), "{text}");
        }
    }
}

#[test]
fn other_languages_are_not_taken_for_their_neighbours() {
    for text in [
        "Първият ден в България",
        "Данас је леп дан у Београду",
        "El tren surt a les vuit i els nens són amb la seva mare",
        "Ek het nie die boek vir hom gegee nie",
        "Jeg har ikke set den film, og det er en skam",
        "To jest bardzo dobry pomysł, ale nie mam czasu",
        "Bugün hava çok güzel ve ben evdeyim",
        "Hôm nay tôi đi học ở trường",
        "Men oʻzbek tilini o'rganyapman, yaxshi boʻladi",
        "Saya tidak tahu di mana dia",
        "आज मौसम अच्छा है",
        "",
    ] {
        assert_eq!(alone(text), None, "{text}");
    }
}

#[test]
fn a_row_in_another_language_never_takes_that_of_the_rest() {
    for (others, text, own) in [
        (&RUSSIAN[..], "Please send me the invoice for this month", "en"),
        (&RUSSIAN, "Я не знаю, що це було і де він", "uk"),
        (&RUSSIAN, "Бұл кітап өте жақсы", "kk"),
        (&RUSSIAN, "این کتاب را بده", "fa"),
        (&PERSIAN, "ذهب الولد إلى المدرسة في الصباح", "ar"),
        (&PERSIAN, "آج موسم بہت اچھا ہے", "ur"),
    ] {
        assert_eq!(among(others, text, Certainty::Likely).as_deref(), Some(own), "{text}");
        assert_eq!(among(others, others[0], Certainty::Sure), alone(others[0]));
    }
}

#[test]
fn a_short_or_ambiguous_row_is_given_no_language_that_may_be_wrong() {
    for text in ["iPhone 15 Pro Max", "lights off", "Bang and Olufsen", "OK"] {
        assert_eq!(among(&RUSSIAN, text, Certainty::Likely), None, "{text}");
    }
    assert_eq!(among(&RUSSIAN, "iPhone 15 Pro Max", Certainty::Guess).as_deref(), Some("ru"));
    let song = "Включи the Dark Side of the Moon by Pink Floyd";
    assert_eq!(among(&RUSSIAN, song, Certainty::Sure).as_deref(), Some("ru"));
    assert_eq!(among(&RUSSIAN, "Добрый день", Certainty::Sure).as_deref(), Some("ru"));
    assert_eq!(among(&RUSSIAN, "25", Certainty::Sure).as_deref(), Some("ru"));
    let many = RUSSIAN.repeat(5);
    assert_eq!(among(&many, "включи канал рубль ти ви", Certainty::Guess).as_deref(), Some("ru"));
    let english = ["it was the best of times"; 20];
    assert_eq!(among(&english, "cried Madame de la Tour", Certainty::Guess).as_deref(), Some("en"));
    assert_eq!(
        among(&english, "je ne sais pas où il est", Certainty::Likely).as_deref(),
        Some("fr")
    );
    let mixed = [RUSSIAN[0], RUSSIAN[2], "Я не знаю, що це було і де він"];
    assert_eq!(among(&mixed, "Добрий день", Certainty::Likely), None);
}

#[test]
fn engines_are_told_a_language_in_latin_letters_only_on_ample_evidence() {
    let text = "Ich habe das Buch nicht mit in die Schule genommen";
    assert_eq!(among(&[], text, Certainty::Sure), None);
    assert_eq!(among(&[text], "Guten Tag", Certainty::Sure).as_deref(), Some("de"));
}
