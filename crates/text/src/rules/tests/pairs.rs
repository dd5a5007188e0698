//! Pairs of texts whose right counts are known.

use crate::compare::{Counts, Metrics, Reference, score_pairs};
use crate::rules::RuleSet::{self, Lenient, Standard};
use crate::rules::{CustomRules, Rules};

fn count(rules: &Rules, reference: &str, hypothesis: &str) -> Counts {
    score_pairs(rules, &[Reference::Plain(reference)], &[hypothesis], Metrics::WER)[0]
        .words
        .unwrap()
}

/// Each line is a language, or `-` for none, and two texts. Either may be the reference.
fn assert_pairs(sets: &[RuleSet], are_equal: bool, lines: &str) {
    let mut wrong = Vec::new();
    for (&set, line) in
        sets.iter().flat_map(|set| lines.trim().lines().map(move |line| (set, line)))
    {
        let (language, texts) = line.trim().split_once(' ').unwrap();
        let (a, b) = texts.split_once(" | ").unwrap();
        let rules = Rules::new(set, language.parse().ok());
        if [(a, b), (b, a)].iter().any(|(a, b)| (count(&rules, a, b).errors() == 0) != are_equal) {
            wrong.push(format!("{set} {line}: {} | {}", rules.normalize(a), rules.normalize(b)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_sign_that_changes_a_value_stays() {
    for set in [Standard, Lenient] {
        let counts = count(&Rules::new(set, None), "it is -5 outside", "it is 5 outside");
        assert_eq!((counts.errors(), counts.reference), (1, 4));
    }
    assert_pairs(
        &[Standard, Lenient],
        false,
        "
        - dose 1/2 tablet | dose 1-2 tablet
        ru 1/2 таблетки | 1-2 таблетки
        fa ۱/۲ قرص | ۱-۲ قرص
        en -$5 | $5
        en (-0.5%) | 0.5%
        zh 温度-5度 | 温度5度
        en 10² | 102
        en 10⁻³ | 10³
        en ½ | 12
        en 1½ | 11/2
        en ①② | 12
        en 10:30 | 1030",
    );
    assert_pairs(
        &[Standard, Lenient],
        true,
        "
        en −5 and –3 | -5 and -3
        en 10–12 | 10-12
        en COVID-19 - 5 | covid 19 5
        en 555-1234 on 2020-01-05 | 555 1234 on 2020 01 05
        en 1½ | 1 1/2",
    );
}

#[test]
fn equal_encodings_and_optional_vowels_make_no_error() {
    assert_pairs(
        &[Standard, Lenient],
        true,
        "
        - şi ţara | și țara
        ro ŞI ŢARA | și țara
        - \u{E19}\u{E49}\u{E33} | \u{E19}\u{E4D}\u{E49}\u{E32}
        th \u{E40}\u{E40}\u{E01} | \u{E41}\u{E01}
        lo \u{E99}\u{EC9}\u{EB3} | \u{E99}\u{ECD}\u{EC9}\u{EB2}
        uz oʻzbek togʻ | o'zbek tog'
        - oʻzbek togʻ | o'zbek tog'
        en he said 'a big dog' and left | he said a big dog and left
        - DIE STRASSE | die Straße
        - ３時にＰＣ | 3時にPC
        ja ｶﾞｲﾄﾞ ３．５ | ガイド 3.5
        - hòa bình thủy | hoà bình thuỷ
        - cœur ﬁn | coeur fin
        el ΟΔΟΣ | οδος
        - m² CO₂ 𝐀 | m2 co2 a
        hi \u{905}\u{93E}\u{92E} ५ | \u{906}\u{92E} 5
        ml \u{D05}\u{D35}\u{D28}\u{D4D}\u{200D} | \u{D05}\u{D35}\u{D7B}
        - ذَهَبَ الوَلَدُ | ذهب الولد
        ar كتـــاب ٥ | كتاب 5
        he שָׁלוֹם | שלום",
    );
    assert_pairs(
        &[Standard, Lenient],
        false,
        "
        uz bog' | bog
        - bog' | bog
        tr ılık | ilik
        vi hòa | hóa
        hi दिन | दान
        th \u{E19}\u{E49}\u{E33} | \u{E19}\u{E33}",
    );
}

#[test]
fn lenient_forgives_style() {
    assert_pairs(
        &[Lenient],
        true,
        "
        fa ۲/۵ کیلو | ۲٫۵ کیلو
        fa خانه\u{200C}ی من | خانهٔ من
        fa خانه ی پائین اعضاء | خانه پایین اعضا
        fa ۵٪ | پنج در صد
        - it 's late | it's late
        en do n't say we ’re | don't say we're
        fr l' eau | l'eau
        - so uh we left | so we left
        - so um we left | so we left
        ru ну э-э да | ну да
        de also äh ja | also ja
        - call 555 1234 | call five five five one two three four
        en 800 5507 | eight oh oh double five oh seven
        - -5 | minus five
        en -2.5% | negative two and a half percent
        - 10:30 | ten thirty
        en 9:05 a.m. | nine oh five AM
        en at 10:00 | at ten o'clock
        en at 19:30 in 1930 | at nineteen thirty in nineteen thirty
        ru в 10:00 | в десять ноль ноль
        en 1492 and 1066 by 2030 | fourteen ninety two and ten sixty six by twenty thirty
        en Q3 2020 | Q three twenty twenty
        en the 1980s and 90's | the nineteen eighties and nineties
        en December 31, 2019 | December thirty first two thousand nineteen
        en $2.50 or $0.05 | two dollars and fifty cents or five cents
        en £5.50, $19.99 or 50¢ | five pounds fifty, nineteen dollars ninety nine or fifty cents
        en $5, 20% | five dollars twenty percent
        de 5,50 € | fünf Euro fünfzig
        en a 30-second wait on the 22nd | a thirty second wait on the twenty second
        en 1-800-555-0199 | one eight hundred five five five zero one nine nine
        en j.lee@mail.co.uk or www.Example.com. | j dot lee at mail dot co dot uk or www dot example dot com
        ru номер 89161234567 | номер восемь девятьсот шестнадцать сто двадцать три сорок пять шестьдесят семь
        en $10 to $15 million | ten to fifteen million dollars
        en $1.2bn, 5€ | one point two billion dollars five euros
        en .5% or 0.5 | point five percent or oh point five
        en 6.40% by 0.5 | six point four percent by point five
        en phase III in 2020, first | phase three in twenty twenty first
        en we're gonna, I can't | we are going to I can not
        en the colour of organised centres | the color of organized centers
        ru в XIX веке и 1100 г. н. э. | в девятнадцатом веке и тысяча сотом году нашей эры
        fa بطور علائم | به طور علایم
        en 10-15% | ten to fifteen percent
        en 3/4 or 1½ | three quarters or one and a half
        en 5km at 20° | five kilometres at twenty degrees
        en the U.S. R&D, Mr. Lee, O.K. | the US R and D mister Lee okay
        ru т. е. 5 км за 100 ₽ | то есть пять километров за сто рублей
        de am 3. Mai 2,5 Millionen € | am dritten Mai zwei Komma fünf Millionen Euro
        de 1.000.000 | eine Million
        fr le 1er et le 2ème, 80 | le premier et le deuxième quatre-vingts
        fr 200, 300 | deux cents trois cents
        es 3º, 2 millones | tercero dos millones
        es-MX 2.5 | dos punto cinco
        pt 2ª | segunda
        it 23, 688 | ventitré, seicentottantotto
        de 201000 | zweihunderteinstausend
        nl 3de 1 | derde één",
    );
}

#[test]
fn lenient_forgives_no_other_word() {
    assert_pairs(
        &[Lenient],
        false,
        "
        de um acht Uhr | acht Uhr
        - um acht Uhr | acht Uhr
        pt um livro | livro
        nl er is | is
        en go to the ER | go to the
        en 5 mm | 5
        ru до н. э. | до н.
        en uh-huh | uh-uh
        en it's | its
        en we're | were
        en he's | he has
        en four tour | for tor
        en at this point five | at this 0.5
        en ten to five | ten five
        en first | one
        en $5 | 5 pounds
        en 3.10 | 3.1
        en $5.50 | five dollars fifteen
        en $5.50 more | five dollars and fifty more
        de eine Frau | ein Frau
        de drei | dritte
        de zwei und hundert | 200
        fr une | un
        fr vingt et deux | 22
        es treinta cinco | 35
        es unos libros | un libros
        it prima | prime
        ru семью | семь",
    );
}

#[test]
fn a_users_rule_removes_only_what_it_names() {
    let custom = CustomRules::parse("Customer: =>\nno. => number\nten =>").unwrap();
    for set in [Standard, Lenient] {
        let rules = Rules::new(set, None).with_custom(custom.clone());
        let counts = count(&rules, "I want customer service", "I want service");
        assert_eq!((counts.errors(), counts.reference), (1, 4));
        assert_eq!(rules.normalize("CUSTOMER: no, No. 7 piano. ten 10"), "no number 7 piano 10");
    }
}

#[test]
fn a_form_that_stands_for_two_numbers_does_not_make_them_equal() {
    let others = "
        ru включи два канала | включи второй канала
        ru Двадцать два. | двадцать второй
        ru два и второй | второй и два
        fa کانال دو | کانال دوم
        fa بیست و سه | بیست و سوم
        en at 19:30 | at 1930";
    assert_pairs(&[Lenient], false, others);
    let same = "
        ru включи второй канал | включи 2 канал
        ru два и второй | 2 и 2-й
        ru два и второй | двух и вторая
        fa کانال دوم | کانال ۲
        en at 19:30 in 1930 | at 19:30, in 1930";
    assert_pairs(&[Lenient], true, same);
}

#[test]
fn russian_numbers_in_kazakh_speech_are_read() {
    assert_pairs(&[Lenient], true, "kk бағасы двадцать пять тысяч | бағасы 25000");
}

#[test]
fn a_note_of_another_language_stands_for_speech_that_was_not_written_down() {
    let rules = Rules::new(Lenient, "ru".parse().ok());
    for note in ["(говорит по-казахски)", "[speaks Kazakh]", "[foreign]", "[на английском]"]
    {
        for heard in ["да мен келдім заказ", "да заказ"] {
            let counts = count(&rules, &format!("да {note} заказ"), heard);
            assert_eq!((counts.errors(), counts.reference), (0, 2), "{note}");
        }
    }
    assert_eq!(count(&rules, "курс (English)", "курс").errors(), 1);
}
