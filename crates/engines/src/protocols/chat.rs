//! Audio language models, through OpenAI's `/chat/completions`.

use asrmark_types::{Language, Transcript};
use serde_json::{Value, json};

use crate::answer::excerpt;
use crate::hosted::{Order, Vendor, merged};
use crate::json::{bad_answer, parse_json, parse_text, refuse_error, string_in, text_in};
use crate::net::HttpRequest;
use crate::{Failure, Format, Protocol};

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "chat",
    what: "audio language models: GPT, Gemini, Qwen-Omni, Voxtral",
    example: "llm=chat:https://api.openai.com/v1,model=gpt-audio,key_env=OPENAI_API_KEY",
    own_options: &["model", "prompt"],
    known_options: &["temperature", "stream"],
    audio: |_| Format::Wav,
    language: |_, language| language.map(|it| it.code().to_owned()),
    // 20 MB, once it is in Base64.
    max_mb: &[("generativelanguage.googleapis.com", 15.0)],
    vendor: Some(&Vendor { decode, model_at: Some("/model"), ..Vendor::new(submit, read) }),
    ..Protocol::HOSTED
};

const PROMPT: &str = "Transcribe this recording word for word, in {language}. Do not translate \
    it, answer it or comment on it. Reply with the transcript alone, or with nothing if nobody speaks.";

/// Servers' words for an answer that the model itself ended.
const COMPLETE: [&str; 4] = ["stop", "eos", "eos_token", "end_turn"];

fn submit(order: &Order) -> Result<HttpRequest, Failure> {
    let name = |code| str::parse(code).ok().and_then(|it: Language| it.name()).unwrap_or(code);
    let language = order.language.map_or("the language that is spoken", name);
    let prompt = order.spec.option("prompt").unwrap_or(PROMPT).replace("{language}", language);
    let mut data = order.audio_in_base64();
    // Alibaba takes a URL where the others take bare Base64.
    if order.endpoint.url.host_str().is_some_and(|host| host.ends_with(".aliyuncs.com")) {
        data.insert_str(0, "data:;base64,");
    }
    let content = json!([
        {"type": "text", "text": prompt},
        {"type": "input_audio", "input_audio": {"data": data, "format": "wav"}},
    ]);
    let defaults = json!({
        "model": order.model(),
        "modalities": ["text"],
        "temperature": 0,
        "messages": [{"role": "user", "content": content}],
    });
    let is_bare_host = order.endpoint.url.path() == "/";
    let route = if is_bare_host { "/v1/chat/completions" } else { "/chat/completions" };
    Ok(HttpRequest::json(route, &merged(defaults, order.options())))
}

/// Joins the server-sent events of `stream=true` into the shape of a whole answer.
fn decode(body: &[u8]) -> Result<Value, Failure> {
    let events = parse_text(body)?.lines().filter_map(|line| line.strip_prefix("data:"));
    let mut events = events.map(str::trim).filter(|event| *event != "[DONE]").peekable();
    if events.peek().is_none() {
        return parse_json(body);
    }
    let (mut content, mut refusal) = (None::<String>, String::new());
    let (mut model, mut reason) = (None, None);
    for event in events {
        let event = parse_json(event.as_bytes())?;
        refuse_error(&event)?;
        let choice = &event["choices"][0];
        if let Some(piece) = choice["delta"]["content"].as_str() {
            content.get_or_insert_default().push_str(piece);
        }
        refusal += choice["delta"]["refusal"].as_str().unwrap_or_default();
        model = string_in(&event["model"]).or(model);
        reason = string_in(&choice["finish_reason"]).or(reason);
    }
    let reason =
        reason.ok_or_else(|| bad_answer("the answer was cut short: its stream has no end"))?;
    let message = json!({"content": content, "refusal": refusal});
    Ok(json!({"model": model, "choices": [{"message": message, "finish_reason": reason}]}))
}

fn read(answer: &Value) -> Result<Transcript, Failure> {
    refuse_error(answer)?;
    let choice = &answer["choices"][0];
    if let Some(refusal) = string_in(&choice["message"]["refusal"]) {
        return Err(bad_answer(format!("the model refused: {}", excerpt(refusal.as_bytes()))));
    }
    let reason = string_in(&choice["finish_reason"]);
    if let Some(reason) = reason.filter(|it| !COMPLETE.contains(&&*it.to_lowercase())) {
        let hint = if reason == "length" { "; max_tokens= raises the limit" } else { "" };
        let reason = excerpt(reason.as_bytes());
        return Err(bad_answer(format!(
            "the answer was cut short: finish_reason is {reason}{hint}"
        )));
    }
    let (content, place) = (&choice["message"]["content"], "choices[0].message.content");
    let parts = content.as_array().into_iter().flatten().filter(|part| part["type"] == "text");
    let parts: Vec<_> =
        parts.map(|part| text_in(&part["text"], place)).collect::<Result<_, _>>()?;
    let text = if parts.is_empty() { text_in(content, place)? } else { &parts.concat() };
    Ok(text.trim().into())
}
