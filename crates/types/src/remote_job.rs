//! What a hosted service holds of one recording.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RemoteJob {
    /// The service's name for the uploaded audio, where uploading is a step of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The job will give no transcript.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    /// Why the latest try to delete it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_deleted_because: Option<String>,
}

impl RemoteJob {
    /// The first name that the service gave, which stays the same as the job goes on.
    pub fn name(&self) -> Option<&str> {
        self.file.as_deref().or(self.id.as_deref())
    }

    /// Whether its transcript may still be had without paying again.
    pub fn can_resume(&self) -> bool {
        self.id.is_some() && !self.failed && !self.deleted
    }
}
