//! Spells numbers below a million in nine languages. It shares nothing with the rules.

pub const LANGUAGES: [&str; 9] = ["en", "ru", "fa", "de", "fr", "es", "pt", "it", "nl"];

fn nth(words: &str, index: u32) -> String {
    words.split(' ').nth(index as usize).unwrap().to_owned()
}

/// The words for minus, the decimal sign and percent.
pub fn signs(language: &str) -> [&'static str; 3] {
    match language {
        "en" => ["minus", "point", "percent"],
        "ru" => ["минус", "запятая", "процентов"],
        "fa" => ["منفی", "ممیز", "درصد"],
        "de" => ["minus", "Komma", "Prozent"],
        "fr" => ["moins", "virgule", "pour cent"],
        "es" => ["menos", "coma", "por ciento"],
        "pt" => ["menos", "vírgula", "por cento"],
        "it" => ["meno", "virgola", "per cento"],
        _ => ["min", "komma", "procent"],
    }
}

fn below_twenty(language: &str, number: u32) -> String {
    let words = match language {
        "en" => {
            "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                 fourteen fifteen sixteen seventeen eighteen nineteen"
        }
        "ru" => {
            "ноль один два три четыре пять шесть семь восемь девять десять одиннадцать \
                 двенадцать тринадцать четырнадцать пятнадцать шестнадцать семнадцать \
                 восемнадцать девятнадцать"
        }
        "fa" => {
            "صفر یک دو سه چهار پنج شش هفت هشت نه ده یازده دوازده سیزده چهارده پانزده شانزده \
                 هفده هجده نوزده"
        }
        "de" => {
            "null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn \
                 vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"
        }
        "fr" => {
            "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze \
                 quinze seize dix-sept dix-huit dix-neuf"
        }
        "es" => {
            "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce \
                 quince dieciséis diecisiete dieciocho diecinueve"
        }
        "pt" => {
            "zero um dois três quatro cinco seis sete oito nove dez onze doze treze catorze \
                 quinze dezesseis dezessete dezoito dezenove"
        }
        "it" => {
            "zero uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici \
                 quattordici quindici sedici diciassette diciotto diciannove"
        }
        _ => {
            "nul een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien \
              vijftien zestien zeventien achttien negentien"
        }
    };
    nth(words, number)
}

fn below_hundred(language: &str, number: u32) -> String {
    if number < 20 {
        return below_twenty(language, number);
    }
    let words = match language {
        "en" => "twenty thirty forty fifty sixty seventy eighty ninety",
        "ru" => "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто",
        "fa" => "بیست سی چهل پنجاه شصت هفتاد هشتاد نود",
        "de" => "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
        "fr" => "vingt trente quarante cinquante soixante soixante quatre-vingt quatre-vingt",
        "es" => "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
        "pt" => "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
        "it" => "venti trenta quaranta cinquanta sessanta settanta ottanta novanta",
        _ => "twintig dertig veertig vijftig zestig zeventig tachtig negentig",
    };
    let tens = nth(words, number / 10 - 2);
    let rest = if language == "fr" && number >= 60 { number % 20 } else { number % 10 };
    let unit = below_twenty(language, rest);
    match language {
        _ if rest == 0 => tens,
        "fr" if rest % 10 == 1 && number < 80 => format!("{tens} et {unit}"),
        "en" | "fr" => format!("{tens}-{unit}"),
        "ru" => format!("{tens} {unit}"),
        "fa" => format!("{tens} و {unit}"),
        "de" => format!("{}und{tens}", unit.replace("eins", "ein")),
        "es" if number < 30 => {
            format!("veinti{}", nth("- uno dós trés cuatro cinco séis siete ocho nueve", rest))
        }
        "es" => format!("{tens} y {unit}"),
        "pt" => format!("{tens} e {unit}"),
        "it" if rest == 1 || rest == 8 => format!("{}{unit}", &tens[..tens.len() - 1]),
        "it" => format!("{tens}{unit}"),
        _ => format!("{unit}{}{tens}", if unit.ends_with('e') { "ën" } else { "en" }),
    }
}

fn joined(language: &str, high: String, low: Option<String>) -> String {
    let link = match language {
        "fa" => " و ",
        "pt" => " e ",
        "de" | "it" | "nl" => "",
        _ => " ",
    };
    low.map_or(high.clone(), |low| format!("{high}{link}{low}"))
}

fn below_thousand(language: &str, number: u32) -> String {
    let (count, rest) = (number / 100, number % 100);
    let times = if count > 1 { below_twenty(language, count) } else { String::new() };
    let hundreds = match language {
        _ if count == 0 => return below_hundred(language, rest),
        "en" => format!("{} hundred", below_twenty(language, count)),
        "ru" => {
            nth("- сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот", count)
        }
        "fa" => nth("- صد دویست سیصد چهارصد پانصد ششصد هفتصد هشتصد نهصد", count),
        "es" if number == 100 => "cien".into(),
        "pt" if number == 100 => "cem".into(),
        "es" => nth(
            "- ciento doscientos trescientos cuatrocientos quinientos seiscientos \
                     setecientos ochocientos novecientos",
            count,
        ),
        "pt" => nth(
            "- cento duzentos trezentos quatrocentos quinhentos seiscentos setecentos \
                     oitocentos novecentos",
            count,
        ),
        "de" => times + "hundert",
        "fr" => times + " cent",
        "it" => times + "cento",
        _ => times + "honderd",
    };
    joined(language, hundreds, (rest > 0).then(|| below_hundred(language, rest)))
}

pub fn spell(language: &str, number: u32) -> String {
    let (count, rest) = (number / 1000, number % 1000);
    let times = if count > 1 { below_thousand(language, count) } else { String::new() };
    let thousands = match language {
        _ if count == 0 => return below_thousand(language, rest),
        "en" => format!("{} thousand", below_thousand(language, count)),
        "ru" => times + " тысяч",
        "fa" => times + " هزار",
        "de" => times.replace("eins", "ein") + "tausend",
        "fr" => times + " mille",
        "es" => times.replace("veintiuno", "veintiún").replace("uno", "un") + " mil",
        "pt" => times + " mil",
        "it" if count == 1 => "mille".into(),
        "it" => times + "mila",
        _ => times + "duizend ",
    };
    joined(language, thousands, (rest > 0).then(|| below_thousand(language, rest)))
}
