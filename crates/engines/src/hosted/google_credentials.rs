//! Google's credential files: a service account's key, or a login made with `gcloud`.

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rustls::SignatureScheme;
use rustls::crypto::aws_lc_rs::sign::any_supported_type;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::Signer;
use serde_json::{Value, json};

use super::{Grant, token_url};
use crate::net::HttpRequest;
use crate::{EngineSpec, SpecError};

const TOKEN_URL: &str = "https://oauth2.googleapis.com/token";
const SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";
const ASSERTION_LIFE_S: u64 = 3600;

/// The file that the key names. `None` if the key is an access token itself.
pub(crate) fn read(spec: &EngineSpec) -> Result<Option<Value>, SpecError> {
    let Some(key) = spec.read_key()? else { return Ok(None) };
    let bad = |problem: String| spec.error(format!("the credentials in key_env= {problem}"));
    let text = match &key {
        text if text.starts_with('{') => text.clone(),
        path if path.ends_with(".json") || Path::new(path).is_file() => {
            std::fs::read_to_string(path).map_err(|e| bad(format!("cannot be read: {e}")))?
        }
        _ => return Ok(None),
    };
    let file = serde_json::from_str(text.trim_start_matches('\u{feff}'));
    file.map(Some).map_err(|error| bad(format!("are not JSON: {error}")))
}

pub(crate) fn grant(spec: &EngineSpec, file: &Value) -> Result<Grant, SpecError> {
    let field = |name: &str| {
        let value = file[name].as_str().map(str::to_owned);
        value.ok_or_else(|| spec.error(format!("the credentials in key_env= have no {name}")))
    };
    let url = token_url(spec, ".googleapis.com", TOKEN_URL)?;
    match file["type"].as_str() {
        Some("service_account") => {
            let signer = signer(&field("private_key")?)
                .ok_or_else(|| spec.error("the credentials' private_key is not an RSA key"))?;
            let header = json!({"typ": "JWT", "alg": "RS256", "kid": file["private_key_id"]});
            let email = field("client_email")?;
            let request = move || {
                let assertion = assertion(&*signer, &header, &email);
                let kind = "urn:ietf:params:oauth:grant-type:jwt-bearer";
                let fields = [("grant_type", kind), ("assertion", &assertion)];
                (HttpRequest::url_encoded("", &fields), vec![assertion])
            };
            Ok(Grant { url, request: Box::new(request) })
        }
        Some("authorized_user") => {
            let (secret, token) = (field("client_secret")?, field("refresh_token")?);
            let fields = [
                ("grant_type", "refresh_token"),
                ("client_id", &field("client_id")?),
                ("client_secret", &secret),
                ("refresh_token", &token),
            ];
            let request = (HttpRequest::url_encoded("", &fields), vec![secret, token]);
            Ok(Grant { url, request: Box::new(move || request.clone()) })
        }
        _ => Err(spec.error(
            "the credentials' type must be service_account or authorized_user; for any other, put \
             the output of `gcloud auth print-access-token` in the variable",
        )),
    }
}

fn signer(pem: &str) -> Option<Box<dyn Signer>> {
    let key = any_supported_type(&PrivateKeyDer::from_pem_slice(pem.as_bytes()).ok()?).ok()?;
    key.choose_scheme(&[SignatureScheme::RSA_PKCS1_SHA256])
}

/// A signed JWT.
fn assertion(signer: &dyn Signer, header: &Value, email: &str) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let expires = now + ASSERTION_LIFE_S;
    let claims =
        json!({"iat": now, "exp": expires, "iss": email, "aud": TOKEN_URL, "scope": SCOPE});
    let signed = [header, &claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature = signer.sign(signed.as_bytes()).expect("a key that loads can sign");
    format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature))
}
