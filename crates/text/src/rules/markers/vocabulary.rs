//! The words of which transcribers and models make their notes. They hold for text in any language,
//! since notes are often in English whatever is spoken.

use std::sync::LazyLock;

use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Unintelligible,
    Sound,
    /// Names a language that the transcriber did not write down.
    Language,
    /// Part of a punctuation mark's name.
    Punctuation,
    /// Says more of a sound, and is no note by itself.
    Detail,
}

const UNINTELLIGIBLE: &str = "\
    inaudible unintelligible indistinct indistinctly indiscernible indecipherable unclear \
    incomprehensible garbled crosstalk xxx redacted pii \
    неразборчиво нрзб нрзбр неразб неразборчивая невнятно неслышно нерозбірливо \
    نامفهوم ناواضح نامشخص مسموع \
    unverständlich unv inintelligible incompréhensible ininteligible inaudível ininteligível \
    incomprensibile inudibile onverstaanbaar onhoorbaar niezrozumiałe anlaşılmıyor अस्पष्ट \
    听不清 聽不清 听不清楚 聞き取れず 聞き取り不能 不明瞭";

const LANGUAGES: &str = "\
    foreign english russian persian farsi kazakh german french spanish arabic turkish ukrainian \
    uzbek chinese mandarin japanese \
    иностранный иностранная иностранном английски английском русски русском казахски казахском \
    немецки немецком узбекски узбекском китайски китайском фарси \
    انگلیسی عربی ترکی روسی خارجی";

const SOUNDS: &str = "\
    laugh laughs laughing laughter chuckle chuckles chuckling giggle giggles giggling applause \
    applauding applauds clapping claps cheering cheers music singing sings humming hums whistling \
    noise noises silence pause pauses cough coughs coughing sigh sighs sighing sneeze sneezes \
    sniffs sniffles breath breathes breathing inhales exhales gasp gasps groans grunts yawns \
    crying cries sobs sobbing screams screaming whispers whispering mumbles mumbling murmuring \
    chatter chattering throat beep beeps beeping ringing rings buzzing static clicking clicks \
    typing knocking knocks barking barks footsteps blowing chirping rustling slams honking \
    speaking speaks interrupts interrupting говорит перебивает blank hesitation stutters scoffs snoring \
    audio speech talking tone tones vibrates vibrating smack smacks closes opens \
    смех смеется смеются аплодисменты музыка шум шумы тишина пауза кашель кашляет вздох вздыхает \
    вдох выдох плач плачет звонок гудок гудки стук поет пение шепотом помехи сміх оплески музика \
    خنده میخندد خندد تشویق موسیقی موزیک آهنگ سکوت مکث سرفه نویز همهمه گریه زنگ بوق \
    ضحك يضحك تصفيق موسيقى صمت ضوضاء سعال צחוק מוזיקה \
    lachen lacht gelächter applaus beifall musik geräusch geräusche stille husten hustet seufzt \
    rire rires rit applaudissements musique bruit bruits toux soupir \
    risa risas ríe aplausos música ruido silencio pausa tos suspiro \
    riso risos risadas palmas ruído silêncio tosse risata risate ride applausi musica rumore \
    silenzio gelach muziek ruis stilte hoest śmiech oklaski muzyka müzik alkış gülüşmeler \
    kahkaha संगीत हँसी हंसी तालियाँ 笑 笑声 笑聲 笑い 掌声 掌聲 拍手 音乐 音樂 音楽 咳嗽 噪音 雑音 \
    웃음 박수 음악 เสียงหัวเราะ เพลง ดนตรี";

const PUNCTUATION: &str = "\
    comma period stop question exclamation colon semicolon dash hyphen \
    запятая точка запятой вопросительный восклицательный вопроса двоеточие тире \
    نقطه ویرگول کاما سوال سؤال تعجب";

const DETAILS: &str = "\
    a in of and the all both no full mark point audience crowd people background \
    language non soft softly loud loudly long short light gentle upbeat dramatic tense \
    instrumental playing plays continues fades ends clears clearing phone telephone bell door dog \
    wind birds keyboard heavy heavily deep deeply nervous nervously quietly voices \
    hold dial busy lip lips overlapping \
    в с и по на языке зале знак речь играет звучит фоновый фоновая громкий громкая тихая веселая долгая \
    спокойная динамичная телефонный телефона \
    صدای صدا علامت حضار تلفن پخش می ملایم غير de la du fond fondo im hintergrund";

pub(super) fn role_of(word: &str) -> Option<Role> {
    static ROLES: LazyLock<HashMap<String, Role>> = LazyLock::new(|| {
        let lists = [
            (UNINTELLIGIBLE, Role::Unintelligible),
            (SOUNDS, Role::Sound),
            (LANGUAGES, Role::Language),
            (PUNCTUATION, Role::Punctuation),
            (DETAILS, Role::Detail),
        ];
        let entries =
            |(words, role): (&'static str, _)| words.split(' ').map(move |word| (key(word), role));
        lists.into_iter().flat_map(entries).collect()
    });
    ROLES.get(&key(word)).copied()
}

/// The word without the differences of spelling that notes have.
fn key(word: &str) -> String {
    let fold = |c| match c {
        'ё' => Some('е'),
        '\u{64A}' | '\u{649}' => Some('\u{6CC}'),
        '\u{643}' => Some('\u{6A9}'),
        '\u{200C}'..='\u{200F}' => None,
        _ => Some(c),
    };
    word.chars().flat_map(char::to_lowercase).filter_map(fold).collect()
}
