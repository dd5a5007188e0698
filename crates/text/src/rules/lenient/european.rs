//! German, French, Spanish, Portuguese, Italian and Dutch, whose number words `text2num` reads.

use text2num::digit_string::DigitString;
use text2num::error::Error;
use text2num::lang::MorphologicalMarker;
use text2num::{LangInterpreter, Language};

use super::grammar::MOST_DIGITS;
use super::lexicon::{Lexicon, Meaning};

/// No number word is longer.
const LONGEST_WORD: usize = 100;

pub(super) struct Library {
    pub language: Language,
}

impl Library {
    /// Adds a word to the number in `digits`, and gives the value so far.
    pub fn apply(&self, word: &str, digits: &mut DigitString) -> Result<u128, Error> {
        let word = match (&self.language, word) {
            (Language::German(_), "eine") => "ein",
            (Language::Spanish(_), "veintiún") => "veintiuno",
            // The library takes any plural for its singular, and "neufs" is no number.
            (Language::French(_), "uns" | "unes" | "neufs") => return Err(Error::NaN),
            (Language::Spanish(_), "unos" | "unas" | "cientos" | "miles") => {
                return Err(Error::NaN);
            }
            (Language::Portuguese(_), "umas") => return Err(Error::NaN),
            _ if word.len() > LONGEST_WORD => return Err(Error::NaN),
            _ => word,
        };
        // The library lacks these two spellings inside a longer word.
        let respelt = [("einstausend", "eintausend"), ("centottant", "centoottant")]
            .iter()
            .find(|(from, _)| word.len() >= from.len() && word.contains(from))
            .map(|(from, to)| word.replace(from, to));
        self.language.apply(respelt.as_deref().unwrap_or(word), digits)?;
        let is_fraction = matches!(digits.marker, MorphologicalMarker::Fraction(_));
        if is_fraction || digits.len() > MOST_DIGITS {
            Err(Error::NaN)
        } else {
            Ok(digits.parse().into())
        }
    }

    /// The value of a word by itself. `scratch` only saves an allocation.
    pub fn value(&self, word: &str, scratch: &mut DigitString) -> Option<u128> {
        scratch.reset();
        self.apply(word, scratch).ok()
    }

    /// Whether a word worth `added` may follow `before`, with or without an "and". The library
    /// would also make one number of "between two and a hundred".
    pub fn may_add(&self, before: u128, added: u128, has_and: bool) -> bool {
        let follows_tens = !before.is_multiple_of(100) && added < 10;
        match self.language {
            Language::French(_) => !has_and || added == 1 || (before % 100, added) == (60, 11),
            Language::Spanish(_) => has_and == follows_tens,
            Language::Italian(_) => !has_and || before >= 100 && added < before,
            _ => !has_and || added < before.max(100),
        }
    }

    /// What follows the digits of the ordinal that ends in `word`, after the word `before`. There is
    /// none where it must stay a word.
    pub fn ordinal_ending<'a>(&self, before: &str, word: &'a str) -> Option<&'a str> {
        const ARTICLES: &str = "der die das den dem des am im vom zum zur beim ab bis";
        let last = |count: usize| word.get(word.len().saturating_sub(count)..);
        match self.language {
            // German writes a point, which is gone, so only an article tells "3." from "3".
            Language::German(_) => {
                ARTICLES.split(' ').any(|article| article == before).then_some("")
            }
            Language::French(_) if word.ends_with("ère") => Some("re"),
            Language::French(_) | Language::Spanish(_) if word.ends_with("er") => Some("er"),
            Language::French(_) => word.ends_with('e').then_some("e"),
            _ => last(1 + usize::from(word.ends_with('s'))),
        }
    }
}

/// A language's words for each of these, with spaces between the words for one.
struct Words {
    /// A thousand, a million and a thousand million.
    scales: [&'static str; 3],
    and: &'static str,
    point: &'static str,
    minus: &'static str,
    percent: &'static str,
    /// Euros and dollars.
    currencies: [&'static str; 2],
    units: &'static str,
    hesitations: &'static str,
    variants: &'static str,
}

fn lexicon(language: Language, words: Words) -> Lexicon {
    let mut lexicon = Lexicon::new();
    lexicon.library = Some(Library { language });
    for (power, scale) in (1..).zip(words.scales) {
        lexicon.add(scale, Meaning::Scale(1000_u128.pow(power)));
    }
    lexicon.add(words.and, Meaning::And);
    lexicon.add(words.point, Meaning::Point);
    lexicon.add(words.minus, Meaning::Minus);
    lexicon.add(words.percent, Meaning::Percent);
    lexicon.add(words.currencies[0], Meaning::Currency('€'));
    lexicon.add(words.currencies[1], Meaning::Currency('$'));
    lexicon.add_units(words.units, &[""]);
    lexicon.add(words.hesitations, Meaning::Hesitation);
    lexicon.add("hm hmm mmm", Meaning::Hesitation);
    lexicon.add_variants(words.variants);
    lexicon
}

pub(super) fn german() -> Lexicon {
    let mut lexicon = lexicon(
        Language::german(),
        Words {
            scales: ["tausend", "million millionen mio", "milliarde milliarden mrd"],
            and: "und",
            point: "komma",
            minus: "minus",
            percent: "prozent",
            currencies: ["euro", "dollar"],
            units: "km kilometer kilometern, m meter metern, cm zentimeter, kg kilogramm, ° grad",
            hesitations: "äh ähh ähm ähmm öh öhm ehm",
            variants: "dr=doktor, nr=nummer, bzw=beziehungsweise, usw=und so weiter, z b=zum beispiel, ca=circa, okay=ok",
        },
    );
    lexicon.other_words_alone = &["ein", "eine"];
    lexicon.sign_words = &[('&', "und"), ('+', "plus")];
    lexicon
}

pub(super) fn french() -> Lexicon {
    let mut lexicon = lexicon(
        Language::french(),
        Words {
            scales: ["mille", "million millions", "milliard milliards"],
            and: "et",
            point: "virgule",
            minus: "moins",
            percent: "pourcent pourcents",
            currencies: ["euro euros d'euros", "dollar dollars"],
            units: "km kilomètre kilomètres, m mètre mètres, cm centimètre centimètres, kg kilogramme kilogrammes, h heure heures, ° degré degrés",
            hesitations: "euh euhh heu hum",
            variants: "mme=madame, mlle=mademoiselle, dr=docteur, etc=et cetera, okay=ok",
        },
    );
    lexicon.per_cent = &["pour", "cent"];
    lexicon.small_numbers = &["un"];
    lexicon.other_words_alone = &["une", "cents", "vingts"];
    lexicon.before_least = &["au", "du", "le", "de", "en"];
    lexicon.digit_endings = &[("ème", "e"), ("eme", "e"), ("ième", "e"), ("ère", "re")];
    lexicon.sign_words = &[('&', "et"), ('+', "plus")];
    lexicon
}

pub(super) fn spanish() -> Lexicon {
    let mut lexicon = lexicon(
        Language::spanish(),
        Words {
            scales: ["mil", "millón millones", "millardo millardos"],
            and: "y",
            point: "coma punto",
            minus: "menos",
            percent: "porciento",
            currencies: ["euro euros", "dólar dólares"],
            units: "km kilómetro kilómetros, m metro metros, cm centímetro centímetros, kg kilogramo kilogramos, ° grado grados",
            hesitations: "eh ehh ehm em emm",
            variants: "sr=señor, sra=señora, dr=doctor, dra=doctora, ud=usted, uds=ustedes, etc=etcétera",
        },
    );
    lexicon.per_cent = &["por", "ciento"];
    lexicon.small_numbers = &["uno"];
    lexicon.other_words_alone = &["un", "una", "ciento"];
    lexicon.before_least = &["al", "lo"];
    lexicon.sign_words = &[('&', "y"), ('+', "más")];
    lexicon
}

pub(super) fn portuguese() -> Lexicon {
    let mut lexicon = lexicon(
        Language::Portuguese(Default::default()),
        Words {
            scales: ["mil", "milhão milhões", "bilhão bilhões"],
            and: "e",
            point: "vírgula",
            minus: "menos",
            percent: "porcento",
            currencies: ["euro euros", "dólar dólares"],
            units: "km quilômetro quilômetros quilómetro quilómetros, m metro metros, cm centímetro centímetros, kg quilograma quilogramas, ° grau graus",
            hesitations: "ahn ãh hã eh éh hum",
            variants: "sr=senhor, sra=senhora, dr=doutor, dra=doutora",
        },
    );
    lexicon.per_cent = &["por", "cento"];
    lexicon.small_numbers = &["um"];
    lexicon.other_words_alone = &["uma", "cento"];
    lexicon.before_least = &["ao", "pelo"];
    lexicon.sign_words = &[('&', "e"), ('+', "mais")];
    lexicon
}

pub(super) fn italian() -> Lexicon {
    let mut lexicon = lexicon(
        Language::italian(),
        Words {
            scales: ["mila", "milione milioni", "miliardo miliardi"],
            and: "e",
            point: "virgola",
            minus: "meno",
            percent: "percento",
            currencies: ["euro", "dollaro dollari"],
            units: "km chilometro chilometri, m metro metri, cm centimetro centimetri, kg chilogrammo chilogrammi, ° grado gradi",
            hesitations: "ehm ehmm eh ehh uhm",
            variants: "sig=signor, dott=dottor, ecc=eccetera, okay=ok",
        },
    );
    lexicon.per_cent = &["per", "cento"];
    lexicon.small_numbers = &["uno"];
    lexicon.other_words_alone = &["un", "una"];
    lexicon.sign_words = &[('&', "e"), ('+', "più")];
    lexicon
}

pub(super) fn dutch() -> Lexicon {
    let mut lexicon = lexicon(
        Language::dutch(),
        Words {
            scales: ["duizend", "miljoen", "miljard"],
            and: "en",
            point: "komma",
            minus: "min minus",
            percent: "procent",
            currencies: ["euro", "dollar"],
            units: "km kilometer, m meter, cm centimeter, kg kilogram, ° graad graden",
            hesitations: "eh ehh ehm uh uhm euh",
            variants: "dhr=de heer, mevr=mevrouw, bijv=bijvoorbeeld, enz=enzovoort, nr=nummer",
        },
    );
    lexicon.small_numbers = &["een"];
    lexicon.digit_endings = &[("ste", "e"), ("de", "e")];
    lexicon.sign_words = &[('&', "en"), ('+', "plus")];
    lexicon
}
