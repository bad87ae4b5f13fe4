//! A GLB with one animation, being written a track at a time.

use crate::head::GlbWriter;
use crate::take::Line;
use crate::vocabulary::Millis;
use bevy::prelude::{Quat, Transform, Vec3};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Animation, Index, Node};
use serde_json::json;

/// Whatever is off the set waits far below it.
pub const OFF_THE_SET: Transform = Transform::from_xyz(0.0, -100.0, 0.0);
/// Nothing is carried this far between two frames.
const LEAP_METRES: f32 = 0.5;

pub struct Baker {
    pub writer: GlbWriter,
    /// Each frame's, in seconds.
    pub times: Vec<f64>,
    written_times: Index<Accessor>,
    animation: Animation,
}

impl Baker {
    /// The animation begins at the first of the times.
    pub fn new(title: &str, times: Vec<f64>) -> Self {
        let first = times.first().copied().unwrap_or(0.0);
        let mut writer = GlbWriter::default();
        let written_times = writer.floats(times.iter().map(|time| [(*time - first) as f32]));
        let animation = Animation {
            name: Some(title.to_owned()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: None,
        };
        Self { writer, times, written_times, animation }
    }

    fn track(
        &mut self,
        node: Index<Node>,
        property: Property,
        interpolation: Interpolation,
        input: Index<Accessor>,
        output: Index<Accessor>,
    ) {
        let sampler = Sampler { input, output, interpolation: Valid(interpolation), extensions: None, extras: None };
        self.animation.channels.push(Channel {
            sampler: Index::push(&mut self.animation.samplers, sampler),
            target: Target { node, path: Valid(property), extensions: None, extras: None },
            extensions: None,
            extras: None,
        });
    }

    /// A key at every frame.
    pub fn channel<const N: usize>(
        &mut self,
        node: Index<Node>,
        property: Property,
        interpolation: Interpolation,
        values: impl Iterator<Item = [f32; N]>,
    ) {
        let output = self.writer.floats(values);
        self.track(node, property, interpolation, self.written_times, output);
    }

    /// In steps, so that a cut does not smear.
    pub fn moves(&mut self, node: Index<Node>, place_at: impl Fn(f64) -> Transform) {
        let places: Vec<Transform> = self.times.iter().copied().map(place_at).collect();
        let translations = places.iter().map(|place| place.translation.to_array());
        self.channel(node, Property::Translation, Interpolation::Step, translations);
        let rotations = places.iter().map(|place| place.rotation.normalize().to_array());
        self.channel(node, Property::Rotation, Interpolation::Step, rotations);
    }

    /// Puts a node at the first of some timed places, and glides it through the rest. It has keys only where it moves.
    pub fn rests_and_moves(&mut self, node: Index<Node>, places: impl IntoIterator<Item = (f64, Transform)>) {
        let keys = keys_through(places);
        let Some(&(_, first)) = keys.first() else { return };
        let written = &mut self.writer.document.nodes[node.value()];
        written.translation = Some(first.translation.to_array());
        written.rotation = Some(gltf_json::scene::UnitQuaternion(first.rotation.normalize().to_array()));
        if keys.len() == 1 {
            return;
        }
        let places = || keys.iter().map(|(_, place)| place);
        let times = self.writer.floats(keys.iter().map(|(time, _)| [*time]));
        let translations = self.writer.floats(places().map(|place| place.translation.to_array()));
        self.track(node, Property::Translation, Interpolation::Linear, times, translations);
        let rotations = self.writer.floats(the_short_way(places().map(|place| place.rotation)));
        self.track(node, Property::Rotation, Interpolation::Linear, times, rotations);
        if places().any(|place| place.scale != Vec3::ONE) {
            let scales = self.writer.floats(places().map(|place| place.scale.to_array()));
            self.track(node, Property::Scale, Interpolation::Linear, times, scales);
        }
    }

    /// Says in the animation's extras when each line is said.
    pub fn mark<'a>(&mut self, lines: impl Iterator<Item = &'a Line>) -> anyhow::Result<()> {
        let first = Millis::from_seconds(self.times.first().copied().unwrap_or(0.0));
        let marker = |Line { read, start, end, .. }: &Line| {
            let name = read.id.clone().unwrap_or_else(|| format!("line {}", read.line));
            json!({ "name": name, "speaker": read.speaker, "text": read.text, "start": *start - first, "end": *end - first })
        };
        let markers: Vec<_> = lines.map(marker).collect();
        self.animation.extras = Some(serde_json::value::to_raw_value(&json!({ "markers": markers }))?);
        Ok(())
    }

    pub fn finish(mut self) -> GlbWriter {
        self.writer.document.push(self.animation);
        self.writer
    }
}

/// Of a rotation's two quaternions, each key has the one nearer the last, since not every player looks.
pub fn the_short_way(rotations: impl Iterator<Item = Quat>) -> impl Iterator<Item = [f32; 4]> {
    rotations.scan(Quat::IDENTITY, |last, rotation| {
        *last = if last.dot(rotation) < 0.0 { -rotation } else { rotation }.normalize();
        Some(last.to_array())
    })
}

/// Before a leap, such as one off the set, the old place is held until the last instant.
fn keys_through(places: impl IntoIterator<Item = (f64, Transform)>) -> Vec<(f32, Transform)> {
    let mut keys: Vec<(f32, Transform)> = Vec::new();
    let mut time_before = 0.0;
    for (time, place) in places.into_iter().map(|(time, place)| (time as f32, place)) {
        match keys.last().copied() {
            None => keys.push((time, place)),
            Some((last_time, last)) if last != place && time > last_time => {
                let is_a_leap = last.translation.distance(place.translation) > LEAP_METRES;
                let sets_off = if is_a_leap { time.next_down() } else { time_before };
                keys.extend((last_time < sets_off && sets_off < time).then_some((sets_off, last)));
                keys.push((time, place));
            }
            Some(_) => {}
        }
        time_before = time;
    }
    keys
}
