//! Makes an answer readable that is not quite JSON, or too large to hold as values.

/// A value takes up to 200 bytes of memory. Ten hours of words with their times have fewer.
const MOST_IN_A_LIST: usize = 1_000_000;
const MOST_IN_ALL: usize = MOST_IN_A_LIST + 200_000;
/// A list or table with fewer members holds the answer's parts, and is kept.
const FEW_MEMBERS: usize = 64;
/// serde_json's own limit.
const DEEPEST: usize = 128;

/// Each value follows one of these signs.
pub(super) fn may_be_too_large(json: &str) -> bool {
    json.len() > MOST_IN_A_LIST
        && json.bytes().filter(|byte| matches!(byte, b'[' | b'{' | b',')).count() > MOST_IN_A_LIST
}

/// A list or table that has begun.
struct Open {
    at: usize,
    values_before: usize,
    members: usize,
}

/// `json` with `null` for each list that is too long to hold, and for each `NaN` or `Infinity`,
/// which Python writes. `None` if it is still too large.
pub(super) fn readable(json: &str) -> Option<String> {
    let (mut rest, mut kept) = (json, String::new());
    let (mut open, mut values) = (Vec::<Open>::new(), 0);
    while !rest.is_empty() && open.len() <= DEEPEST {
        let token;
        (token, rest) = rest.split_at(token_length(rest.as_bytes()));
        if matches!(token, "[" | "{") {
            open.push(Open { at: kept.len(), values_before: values, members: 0 });
        }
        if let ("[" | "{" | ",", Some(list)) = (token, open.last_mut()) {
            (values, list.members) = (values + 1, list.members + 1);
        }
        let is_not_finite = token.parse().is_ok_and(|number: f64| !number.is_finite());
        kept.push_str(if is_not_finite { "null" } else { token });
        if matches!(token, "]" | "}")
            && let Some(list) = open.pop()
            && list.members > FEW_MEMBERS
            && values - list.values_before > MOST_IN_A_LIST
        {
            kept.replace_range(list.at.., "null");
            values = list.values_before;
        }
    }
    (values <= MOST_IN_ALL).then_some(kept)
}

/// Of the string, sign or bare word that starts `json`.
fn token_length(json: &[u8]) -> usize {
    if json[0] != b'"' {
        let end = json.iter().position(|byte| b"\"[]{},: \t\r\n".contains(byte));
        return end.unwrap_or(json.len()).max(1);
    }
    let mut is_escaped = true;
    let closes = |&byte: &u8| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    json.iter().position(closes).map_or(json.len(), |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_that_json_lacks_become_null_outside_strings() {
        let json = r#"{"t":"NaN \" Infinity я\\","a":[-Infinity, NaN,-nan,1e999,-1.5]}"#;
        let mended = r#"{"t":"NaN \" Infinity я\\","a":[null, null,null,null,-1.5]}"#;
        assert_eq!(readable(json).unwrap(), mended);
    }

    #[test]
    fn only_the_list_that_is_too_long_is_left_out() {
        let zeros = |count| format!("[{}0]", "0,".repeat(count));
        let json = format!(r#"{{"a":[{{"p":{},"t":"hi"}}],"b":[1]}}"#, zeros(MOST_IN_A_LIST));
        assert_eq!(readable(&json).unwrap(), r#"{"a":[{"p":null,"t":"hi"}],"b":[1]}"#);
        assert_eq!(readable(&format!("[{0},{0}]", zeros(MOST_IN_A_LIST * 2 / 3))), None);
    }
}
