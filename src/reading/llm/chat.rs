//! The chat-completions protocol, in the dialects that servers really speak.

use super::server::{Response, Server};
use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};

/// What servers say of a request that does not fit the model's context.
const TOO_LONG: [&str; 8] = [
    "context length",
    "context_length",
    "context size",
    "context window",
    "too long",
    "too many tokens",
    "token limit",
    "maximum number of tokens",
];
/// What they say of a form of reply that they cannot enforce.
const UNKNOWN_FORM: [&str; 4] = ["response_format", "schema", "grammar", "json_object"];

pub struct Chat {
    pub server: Server,
    form: ReplyForm,
    /// Some reasoning models take no temperature.
    sets_temperature: bool,
}

/// How the server is asked to shape its reply, from the strictest. The prompt describes the shape in any case.
#[derive(Clone, Copy, PartialEq)]
enum ReplyForm {
    Schema,
    AnyJson,
    Text,
}

pub enum Completion {
    Said(String),
    /// The request or its reply did not fit.
    TooLong,
    Refused,
}

impl Chat {
    pub fn new(server: Server) -> Self {
        Self { server, form: ReplyForm::Schema, sets_temperature: true }
    }

    /// Asks once, giving up whatever the server will not take. It remembers that for the next request.
    pub fn complete(&mut self, messages: &[Value], schema: &Value) -> Result<Completion> {
        loop {
            let is_final = |response: &Response| is_too_long(response) || mentions(response, &UNKNOWN_FORM);
            let response = self.server.post(&self.request(messages, schema).to_string(), is_final)?;
            let is_rejected = matches!(response.status.as_u16(), 400 | 422) || mentions(&response, &UNKNOWN_FORM);
            if response.status.is_success() {
                return self.completion(&response.body);
            } else if is_too_long(&response) {
                return Ok(Completion::TooLong);
            } else if mentions(&response, &["content_filter", "content_policy"]) {
                return Ok(Completion::Refused);
            } else if self.sets_temperature && mentions(&response, &["temperature"]) {
                self.sets_temperature = false;
            } else if is_rejected && self.form == ReplyForm::Schema {
                self.form = ReplyForm::AnyJson;
            } else if is_rejected && self.form == ReplyForm::AnyJson {
                self.form = ReplyForm::Text;
            } else {
                return Err(self.failure(&response));
            }
        }
    }

    fn request(&self, messages: &[Value], schema: &Value) -> Value {
        let mut request = json!({ "model": self.server.model, "messages": messages, "stream": false });
        if self.sets_temperature {
            request["temperature"] = json!(0);
        }
        match self.form {
            ReplyForm::Schema => {
                let named = json!({ "name": "scene_reading", "strict": true, "schema": schema });
                request["response_format"] = json!({ "type": "json_schema", "json_schema": named });
            }
            ReplyForm::AnyJson => request["response_format"] = json!({ "type": "json_object" }),
            ReplyForm::Text => {}
        }
        request
    }

    fn completion(&self, body: &str) -> Result<Completion> {
        let reply: Value = serde_json::from_str(body).unwrap_or_default();
        let choice = &reply["choices"][0];
        let message = &choice["message"];
        let has_refusal = message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty());
        if has_refusal || choice["finish_reason"] == "content_filter" {
            return Ok(Completion::Refused);
        } else if choice["finish_reason"] == "length" {
            return Ok(Completion::TooLong);
        } else if !message.is_object() {
            let said = self.server.quote(&complaint(body));
            bail!("{} sent no chat completion ({said}): check GREENROOM_LLM_URL", self.server.host());
        }
        Ok(Completion::Said(match &message["content"] {
            Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect(),
            content => content.as_str().unwrap_or_default().to_owned(),
        }))
    }

    fn failure(&self, response: &Response) -> anyhow::Error {
        let said = self.server.quote(&complaint(&response.body));
        let advice = match response.status.as_u16() {
            300..=399 => "a redirect is not followed, so set GREENROOM_LLM_URL to the server's own address".to_owned(),
            // Servers quote the key that they turn down.
            401 | 403 => "check GREENROOM_LLM_KEY".to_owned(),
            404 | 405 => format!("check GREENROOM_LLM_MODEL, and that GREENROOM_LLM_URL is the base URL ({said})"),
            429 => format!("run this again later ({said})"),
            _ => said,
        };
        anyhow!("{} answered {}: {advice}", self.server.host(), response.status)
    }
}

/// Whether the server finds fault with the request in one of these words. A limit of rate is no such fault.
fn mentions(response: &Response, phrases: &[&str]) -> bool {
    let body = response.body.to_lowercase();
    matches!(response.status.as_u16(), 400 | 422 | 500 | 501) && phrases.iter().any(|phrase| body.contains(phrase))
}

fn is_too_long(response: &Response) -> bool {
    response.status == 413 || mentions(response, &TOO_LONG)
}

/// The message in an error's body, wherever the server puts it.
fn complaint(body: &str) -> String {
    let reply: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&reply["error"]["message"], &reply["error"], &reply["message"], &reply["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).to_owned()
}
