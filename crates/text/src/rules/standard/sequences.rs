//! Sequences of characters that look the same as others, and that NFKC leaves apart.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::rules::draft::Draft;

/// Code points to replace, and their replacement. All but the last row are from Unicode's
/// `DoNotEmit.txt`, for the scripts in daily use. No library carries that file.
const LISTED: [&str; 13] = [
    // Devanagari
    "905+946>904 905+93E>906 930+94D+907>908 909+941>90A 90F+945>90D 90F+946>90E 90F+947>910 \
     905+949>911 906+945>911 905+94A>912 906+946>912 905+94B>913 906+947>913 905+94C>914 \
     906+948>914 905+945>972 905+93A>973 905+93B>974 906+93A>974 905+94F>975 905+956>976 \
     905+957>977 94D+93E> 94D+200D+93E> 953>300 954>301",
    // Bengali
    "985+9BE>986 98B+9C3>9E0 98C+9E2>9E1 9A4+9CD+200D>9CE",
    // Gurmukhi
    "A05+A3E>A06 A72+A3F>A07 A72+A40>A08 A73+A41>A09 A73+A42>A0A A72+A47>A0F A05+A48>A10 \
     A73+A4B>A13 A05+A4C>A14",
    // Gujarati
    "A85+ABE+AC5>A93 A85+ABE+AC8>A94 A85+ABE>A86 A85+AC5>A8D A85+AC7>A8F A85+AC8>A90 \
     A85+AC9>A91 A85+ACB>A93 A85+ACC>A94 AC5+ABE>AC9",
    // Oriya
    "B05+B3E>B06 B0F+B57>B10 B13+B57>B14",
    // Tamil
    "B85+BC2>B86 BB8+BCD+BB0+BC0>BB6+BCD+BB0+BC0",
    // Telugu
    "C12+C55>C13 C12+C4C>C14 C3F+C55>C40 C46+C55>C47 C4A+C55>C4B",
    // Kannada
    "C89+CBE>C8A C92+CCC>C94 C8B+CBE>CE0",
    // Malayalam
    "D07+D57>D08 D09+D57>D0A D0E+D46>D10 D12+D3E>D13 D12+D57>D14 D23+D4D+200D>D7A \
     D28+D4D+200D>D7B D30+D4D+200D>D7C D32+D4D+200D>D7D D33+D4D+200D>D7E",
    // Sinhala
    "D85+DCF>D86 D85+DD0>D87 D85+DD1>D88 D8B+DDF>D8C D8D+DD8>D8E D8F+DDF>D90 D91+DCA>D92 \
     D91+DD9>D93 D94+DDF>D96",
    // Arabic
    "649+654>626 673>627+65F",
    // Khmer
    "17A3>17A2 17A4>17A2+17B6",
    // Thai and Lao type one vowel as two others
    "E40+E40>E41 EC0+EC0>EC1",
];

type Replacements = HashMap<char, Vec<(String, String)>>;

/// The sequences by their first character.
fn listed() -> Replacements {
    let text = |codes: &str| -> String {
        codes
            .split('+')
            .filter_map(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?))
            .collect()
    };
    let mut all = Replacements::default();
    for (from, to) in
        LISTED.iter().flat_map(|row| row.split(' ')).filter_map(|pair| pair.split_once('>'))
    {
        let from = text(from);
        all.entry(from.chars().next().unwrap_or_default()).or_default().push((from, text(to)));
    }
    all
}

/// Comes before invisible characters go, since a joiner is part of some sequences.
pub(super) fn replace(draft: &mut Draft) {
    static ALL: LazyLock<Replacements> = LazyLock::new(listed);
    draft.rewrite(
        |byte| matches!(byte, 0xD9 | 0xE0 | 0xE1),
        |_, rest| {
            let first = rest.chars().next()?;
            let found =
                ALL.get(&first).and_then(|all| all.iter().find(|(from, _)| rest.starts_with(from)));
            found.map(|(from, to)| (from.len(), to.clone())).or_else(|| order_tone_mark(rest))
        },
    );
}

/// Thai and Lao put a tone mark after a vowel above the letter, but before the vowel am. Typed in
/// another order, or with am as its two halves, they look the same.
fn order_tone_mark(rest: &str) -> Option<(usize, String)> {
    let mut chars = rest.chars().map(u32::from);
    let first = chars.next().filter(|code| (0xE00..0xF00).contains(code))?;
    // The two scripts have one layout.
    let script = first & !0x7F;
    let mut next = || chars.next().map_or(0, |code| code.wrapping_sub(script));
    let (taken, ordered) = match (first - script, next(), next()) {
        (0x4D, tone @ 0x48..=0x4B, 0x32) => (3, vec![tone, 0x33]),
        (0x4D, 0x32, tone @ 0x48..=0x4B) => (3, vec![tone, 0x33]),
        (0x4D, 0x32, _) => (2, vec![0x33]),
        (0x33, tone @ 0x48..=0x4B, _) => (2, vec![tone, 0x33]),
        (tone @ 0x48..=0x4B, vowel @ (0x31 | 0x34..=0x37), _) => (2, vec![vowel, tone]),
        _ => return None,
    };
    Some((
        3 * taken,
        ordered.into_iter().filter_map(|code| char::from_u32(script + code)).collect(),
    ))
}

/// Vietnamese puts the tone of a final oa, oe or uy on either vowel. This moves it to the second.
pub(super) fn move_vietnamese_tones(draft: &mut Draft) {
    const ON_FIRST: &str = "òa óa ỏa õa ọa òe óe ỏe õe ọe ùy úy ủy ũy ụy";
    const ON_SECOND: &str = "oà oá oả oã oạ oè oé oẻ oẽ oẹ uỳ uý uỷ uỹ uỵ";
    draft.rewrite(
        |byte| matches!(byte, 0xC3 | 0xC5 | 0xE1),
        |_, rest| {
            let length = rest.ceil_char_boundary(1) + 1;
            let (ending, after) = rest.split_at_checked(length)?;
            let mut pairs = ON_FIRST.split(' ').zip(ON_SECOND.split(' '));
            let is_final = after.is_empty() || after.starts_with(' ');
            Some((length, is_final.then(|| pairs.find(|&(old, _)| old == ending))??.1))
        },
    );
}
