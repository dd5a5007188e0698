//! Russian number words, in every case and gender. They are read after ё has become е.

use super::lexicon::{Lexicon, Meaning};
use crate::rules::draft::Draft;

/// Each value, its cardinal's forms, and its ordinal's stem.
const IRREGULAR: [(u128, &str, &str); 21] = [
    (0, "ноль ноля нолю нолем ноле нуль нуля нулю нулем нуле", "нулев"),
    (1, "один одна одно одного одной одному одним одном одну одною", "перв"),
    (2, "два две двух двум двумя", "втор"),
    (3, "три трех трем тремя", "трет"),
    (4, "четыре четырех четырем четырьмя", "четверт"),
    (7, "семь семи семью", "седьм"),
    (8, "восемь восьми восемью восьмью", "восьм"),
    (40, "сорок сорока", "сороков"),
    (50, "пятьдесят пятидесяти пятьюдесятью", "пятидесят"),
    (60, "шестьдесят шестидесяти шестьюдесятью", "шестидесят"),
    (70, "семьдесят семидесяти семьюдесятью", "семидесят"),
    (80, "восемьдесят восьмидесяти восемьюдесятью восьмьюдесятью", "восьмидесят"),
    (90, "девяносто девяноста", "девяност"),
    (100, "сто ста", "сот"),
    (200, "двести двухсот двумстам двумястами двухстах", "двухсот"),
    (300, "триста трехсот тремстам тремястами трехстах", "трехсот"),
    (400, "четыреста четырехсот четыремстам четырьмястами четырехстах", "четырехсот"),
    (500, "пятьсот пятисот пятистам пятьюстами пятистах", "пятисот"),
    (600, "шестьсот шестисот шестистам шестьюстами шестистах", "шестисот"),
    (700, "семьсот семисот семистам семьюстами семистах", "семисот"),
    (800, "восемьсот восьмисот восьмистам восемьюстами восьмьюстами восьмистах", "восьмисот"),
];

/// Numbers that decline like «пять», whose stem is their ordinal's too.
const REGULAR: [(u128, &str); 15] = [
    (5, "пят"),
    (6, "шест"),
    (9, "девят"),
    (10, "десят"),
    (11, "одиннадцат"),
    (12, "двенадцат"),
    (13, "тринадцат"),
    (14, "четырнадцат"),
    (15, "пятнадцат"),
    (16, "шестнадцат"),
    (17, "семнадцат"),
    (18, "восемнадцат"),
    (19, "девятнадцат"),
    (20, "двадцат"),
    (30, "тридцат"),
];

const NOUN_ENDINGS: [&str; 9] = ["", "а", "у", "ом", "е", "ов", "ам", "ами", "ах"];
const MEASURES: &str = "км километр, м метр, см сантиметр, мм миллиметр, кг килограмм, \
    мг миллиграмм, л литр, мл миллилитр, гб гигабайт, мб мегабайт, ° градус";
const ORDINAL_ENDINGS: &str = "ый ой ая ое ые ого ому ым ом ую ых ыми";
const ENDINGS_OF_THIRD: &str = "ий ья ье ьи ьего ьему ьим ьем ьей ью ьих ьими";
const ENDINGS_ON_DIGITS: &str =
    "й я е м х ю го му ми ти ух ех ёх ий ей ый ой ая ое ые ого ому ым ом ую ых ыми";

pub(super) fn lexicon() -> Lexicon {
    let mut lexicon = Lexicon::new();
    lexicon.and_a_half = &["с", "половиной"];
    let mut add = |meaning: Meaning, cardinals: &str, stem: &str| {
        lexicon.add(cardinals, meaning);
        let endings = if meaning == Meaning::Value(3) { ENDINGS_OF_THIRD } else { ORDINAL_ENDINGS };
        endings
            .split(' ')
            .for_each(|ending| lexicon.add_ordinal(format!("{stem}{ending}"), meaning));
    };
    for (value, cardinals, stem) in IRREGULAR {
        add(Meaning::Value(value), cardinals, stem);
    }
    for (value, stem) in REGULAR {
        add(Meaning::Value(value), &format!("{stem}ь {stem}и {stem}ью"), stem);
    }
    add(Meaning::Value(900), "девятьсот девятисот девятистам девятьюстами девятистах", "девятисот");
    let thousand = "тысяча тысячи тысяче тысячу тысячей тысячью тысяч тысячам тысячами тысячах тыс";
    add(Meaning::Scale(1000), thousand, "тысячн");
    for (power, stem, short) in
        [(2, "миллион", "млн"), (3, "миллиард", "млрд"), (4, "триллион", "трлн")]
    {
        let forms = NOUN_ENDINGS.map(|end| format!("{stem}{end}"));
        add(
            Meaning::Scale(1000_u128.pow(power)),
            &format!("{} {short}", forms.join(" ")),
            &format!("{stem}н"),
        );
    }
    for ending in ORDINAL_ENDINGS.split(' ') {
        lexicon.add_ordinal(format!("двухтысячн{ending}"), Meaning::Value(2000));
    }
    lexicon.add("полтора полторы полутора", Meaning::OneAndAHalf);
    lexicon.add("целых целая целой целую", Meaning::Wholes);
    lexicon.add("запятая точка", Meaning::Point);
    let percent =
        "процент процента проценту процентом проценте процентов процентам процентами процентах";
    lexicon.add(percent, Meaning::Percent);
    lexicon.add("минус", Meaning::Minus);
    lexicon.add(
        "руб рубль рубля рублю рублем рубле рублей рублям рублями рублях",
        Meaning::Currency('₽'),
    );
    let dollars = NOUN_ENDINGS.map(|ending| format!("доллар{ending}")).join(" ");
    lexicon.add(&dollars, Meaning::Currency('$'));
    lexicon.add("евро", Meaning::Currency('€'));
    lexicon.add_units(MEASURES, &NOUN_ENDINGS);
    lexicon.add("э ээ эээ эм ээм эмм мм ммм хм хмм", Meaning::Hesitation);
    lexicon.add_variants(
        "т е=то есть, т д=так далее, т п=тому подобное, т к=так как, н э=нашей эры, окей=ок",
    );
    lexicon.add_variants("iv=4, vi=6, xi=11, xx=20");
    lexicon.add("год года году годе годом", Meaning::Year("г"));
    lexicon.reads_zero_minutes = true;
    lexicon.other_words_alone = &["семью"];
    lexicon.sign_words = &[('+', "плюс"), ('№', "номер")];
    lexicon
}

/// «25-го» becomes «25», as «двадцать пятого» will. Only the hyphen tells an ending from a word,
/// so this comes before punctuation goes.
pub(super) fn drop_number_endings(draft: &mut Draft) -> bool {
    draft.rewrite(
        |byte| byte.is_ascii_digit(),
        |_, rest| {
            let after = rest[1..].strip_prefix(['-', '\u{2010}', '\u{2011}'])?;
            let ending = after.split(|c: char| !c.is_alphanumeric()).next()?;
            let is_ending =
                ENDINGS_ON_DIGITS.split(' ').any(|listed| listed == ending.to_lowercase());
            // A comma, unlike a space, cannot be taken for a thousands sign.
            is_ending
                .then(|| (rest.len() - after.len() + ending.len(), format!("{}, ", &rest[..1])))
        },
    )
}
