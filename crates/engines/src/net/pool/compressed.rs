//! Answers that a server compresses although it was not asked to.

use std::io::Read;

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use http::HeaderMap;
use http::header::CONTENT_ENCODING;

use super::refuse_too_long;
use crate::json::bad_answer;
use crate::{Failure, MAX_ANSWER_BYTES};

/// Replaces a compressed `body` by what it holds.
pub(super) fn unpack(headers: &HeaderMap, body: &mut Vec<u8>) -> Result<(), Failure> {
    let Some(coding) = headers.get(CONTENT_ENCODING).filter(|_| !body.is_empty()) else {
        return Ok(());
    };
    let reader: Box<dyn Read> = match &*coding.as_bytes().to_ascii_lowercase() {
        b"gzip" | b"x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
        b"deflate" => Box::new(ZlibDecoder::new(&body[..])),
        b"br" | b"zstd" => {
            return Err(bad_answer(format!(
                "the answer is compressed as {coding:?}; have the server send gzip, or plain text"
            )));
        }
        // Some servers name a character set here.
        _ => return Ok(()),
    };
    let mut plain = Vec::new();
    let read = reader.take(MAX_ANSWER_BYTES as u64 + 1).read_to_end(&mut plain);
    read.map_err(|error| bad_answer(format!("the compressed answer is damaged: {error}")))?;
    *body = plain;
    refuse_too_long(body)
}
