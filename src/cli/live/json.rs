//! A session's events and frames as lines of JSON.

use crate::animation::{Animator, place_actor};
use crate::head::{body_bone_names, body_bones, local_transforms};
use crate::live::{Event, News};
use crate::take::FLOOR;
use crate::vocabulary::{Control, JOINT_COUNT, Millis, Skeleton};
use serde_json::{Value, json};
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

static JOINT_NAMES: LazyLock<Vec<String>> = LazyLock::new(|| body_bone_names().take(JOINT_COUNT).collect());

/// The ID of an input that is wrong in some other way.
pub fn id_in(line: &[u8]) -> Option<Value> {
    serde_json::from_slice::<Value>(line).ok()?.get("id").filter(|id| id.is_string() || id.is_number()).cloned()
}

fn written(event: &str, time: Millis, fields: Value) -> String {
    let mut whole = json!({ "event": event, "time": time });
    let is_new = |(key, value): &(&String, &Value)| *key != "time" && (!value.is_null() || event == "beat");
    for (key, value) in fields.as_object().into_iter().flatten().filter(is_new) {
        whole[key] = value.clone();
    }
    whole.to_string()
}

pub fn error(time: Millis, id: Option<Value>, message: &str) -> String {
    written("error", time, json!({ "id": id, "message": message }))
}

/// `keep` puts a sound in a file.
pub fn event(Event { time, news }: Event, keep: impl FnOnce(&[f32]) -> Option<PathBuf>) -> String {
    let id_of = |id: Option<Value>, line: usize| id.unwrap_or_else(|| format!("line-{line}").into());
    match news {
        News::LineBegan { id, line, sound } => {
            let fields = json!({
                "id": id_of(id, line.read.line),
                "line": line.read.line,
                "speaker": line.read.speaker,
                "addressees": line.read.addressees,
                "text": line.read.text,
                "duration": line.end - line.start,
                "words": line.words,
                "audio": sound.and_then(|sound| keep(&sound)).map(|path| path.display().to_string()),
            });
            written("line_began", time, fields)
        }
        News::LineEnded { id, line, speaker, was_interrupted } => written(
            "line_ended",
            time,
            json!({ "id": id_of(id, line), "line": line, "speaker": speaker, "interrupted": was_interrupted }),
        ),
        // By way of text, a number keeps the few digits that the take gives it.
        News::Beat(beat) => written(
            "beat",
            time,
            serde_json::to_string(&beat).and_then(|text| serde_json::from_str(&text)).unwrap_or_default(),
        ),
        News::Unplayed(text) => written("unplayed", time, json!({ "text": text })),
        News::Saved(path) => written("saved", time, json!({ "path": path.display().to_string() })),
        News::Error { id, message } => error(time, id, &message),
    }
}

/// Four decimals, with no zeros after them.
fn short(value: f32) -> f32 {
    if value.is_finite() { (value * 1e4).round() / 1e4 + 0.0 } else { 0.0 }
}

/// One for each actor who is seen. They are most of the output, and so are written directly.
pub fn frames(animator: &Animator, time: f64) -> impl Iterator<Item = String> {
    let scene = &animator.take.scenes[0];
    animator.take.cast.iter().filter_map(move |performer| {
        let name = &performer.name;
        let place = place_actor(scene.mark(name)?, scene, time)?;
        let body = animator.body(name, &Skeleton::of(&performer.look), time)?;
        let pose = animator.pose(name, time);
        let bones = body_bones(&body.within(place.translation, place.rotation));
        let joints: Vec<_> = local_transforms(&bones).collect();
        let list = |values: &[f32]| values.iter().map(|value| short(*value).to_string()).collect::<Vec<_>>().join(",");
        let mut text = format!(
            r#"{{"event":"frame","time":{},"actor":{},"position":[{}],"rotation":[{}],"hips":[{}],"shapes":{{"#,
            json!(Millis::from_seconds(time)),
            json!(name),
            list(&place.translation.with_y(place.translation.y - FLOOR).to_array()),
            list(&place.rotation.to_array()),
            list(&joints[0].translation.to_array()),
        );
        for shape in Control::shapes() {
            write!(text, r#""{}":{},"#, <&str>::from(shape), short(pose[*shape])).ok()?;
        }
        text.pop();
        text.push_str(r#"},"joints":{"#);
        for (joint, place) in JOINT_NAMES.iter().zip(&joints) {
            let [x, y, z, w] = place.rotation.to_array().map(short);
            write!(text, r#""{joint}":[{x},{y},{z},{w}],"#).ok()?;
        }
        text.pop();
        Some(text + "}}")
    })
}
