//! The usual names of columns, in corpora and in transcripts. The earliest that a table has wins.

pub const ID: &[&str] = &["id", "utt_id", "utterance_id"];
/// Good for joining two tables, but no ids for a corpus, where the parts of a file may share one.
pub const JOIN_KEY: &[&str] =
    &["utt", "segment_id", "key", "recording_id", "audio_id", "file_id", "recording", "شناسه"];
pub const AUDIO: &[&str] = &[
    "audio_filepath",
    "audio_path",
    "audio_file",
    "audio",
    "path",
    "file_name",
    "file_path",
    "file",
    "wav_filename",
    "wav_path",
    "wav",
    "recording",
    "аудио",
    "файл",
    "فایل",
];
/// Either a reference or a hypothesis.
pub const TEXT: &[&str] = &[
    "text",
    "sentence",
    "transcript",
    "transcription",
    "normalized_text",
    "текст",
    "расшифровка",
    "متن",
];
pub const REFERENCE: &[&str] = &[
    "reference",
    "ref",
    "ref_text",
    "reference_text",
    "ground_truth",
    "truth",
    "target",
    "эталон",
];
pub const HYPOTHESIS: &[&str] = &[
    "pred_text",
    "hypothesis",
    "hyp",
    "hyp_text",
    "hypothesis_text",
    "prediction",
    "pred",
    "predicted_text",
    "predicted",
    "гипотеза",
];
pub const SPEAKER: &[&str] =
    &["speaker", "speaker_id", "spk_id", "spk", "client_id", "диктор", "گوینده"];
pub const LANGUAGE: &[&str] = &[
    "language",
    "lang",
    "locale",
    "language_code",
    "lang_code",
    "call_language",
    "spoken_language",
    "язык",
    "язык звонка",
    "زبان",
    "sprache",
    "тіл",
    "语言",
    "言語",
];
/// Rows that share one of these are parts of one call.
pub const CALL: &[&str] = &[
    "call_id",
    "conversation_id",
    "dialog_id",
    "dialogue_id",
    "session_id",
    "meeting_id",
    "call",
    "call_no",
    "conversation",
    "id звонка",
    "номер звонка",
    "звонок",
    "شناسه تماس",
    "تماس",
];
