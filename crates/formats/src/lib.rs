//! Users' transcripts, tables and manifests, read as rows.
