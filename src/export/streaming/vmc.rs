//! A frame as the Virtual Motion Capture protocol has it: Unity's humanoid bones, and VRM's blend shapes, over OSC.

use crate::animation::Animator;
use crate::head::{body_bones, local_transforms};
use crate::take::{FLOOR, Performer};
use crate::vocabulary::{Control, Joint, Millis, Pose, Skeleton, VariantArray, pascal_case};
use bevy::math::{Quat, Vec3};
use bevy::prelude::Transform;
use rosc::{OscBundle, OscMessage, OscPacket, OscTime, OscType};

/// So many fit in one Ethernet frame.
const MESSAGES_TO_A_BUNDLE: usize = 14;
const IMMEDIATELY: OscTime = OscTime { seconds: 0, fractional: 1 };

/// VRM 0's own presets, for a model that has no ARKit shapes: each is a sum of these.
const PRESETS: [(&str, &[(Control, f32)]); 10] = [
    ("A", &[(Control::JawOpen, 1.6), (Control::MouthFunnel, -0.8), (Control::MouthClose, -1.6)]),
    ("I", &[(Control::MouthStretchLeft, 0.8), (Control::MouthStretchRight, 0.8), (Control::JawOpen, -0.5)]),
    ("U", &[(Control::MouthPucker, 1.0)]),
    ("E", &[(Control::MouthLowerDownLeft, 0.5), (Control::MouthLowerDownRight, 0.5), (Control::MouthFunnel, -0.5)]),
    ("O", &[(Control::MouthFunnel, 1.0)]),
    ("Blink_L", &[(Control::EyeBlinkLeft, 1.0)]),
    ("Blink_R", &[(Control::EyeBlinkRight, 1.0)]),
    ("Fun", &[(Control::MouthSmileLeft, 0.5), (Control::MouthSmileRight, 0.5)]),
    ("Angry", &[(Control::BrowDownLeft, 0.5), (Control::BrowDownRight, 0.5), (Control::BrowInnerUp, -1.0)]),
    ("Sorrow", &[(Control::MouthFrownLeft, 0.4), (Control::MouthFrownRight, 0.4), (Control::BrowInnerUp, 0.2)]),
];

fn message(address: &str, args: Vec<OscType>) -> OscPacket {
    OscPacket::Message(OscMessage { addr: format!("/VMC/Ext/{address}"), args })
}

/// Unity's x runs the other way from glTF's.
fn placed(address: &str, name: String, place: Transform) -> OscPacket {
    let Vec3 { x, y, z } = place.translation;
    let turn = place.rotation;
    let numbers = [-x, y, z, turn.x, -turn.y, -turn.z, turn.w].map(OscType::Float);
    message(address, [name.into()].into_iter().chain(numbers).collect())
}

/// Unity counts a thumb's joints as it does a finger's.
fn unity_name(joint: Joint) -> String {
    pascal_case(joint.into()).replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")
}

fn shapes(pose: &Pose) -> impl Iterator<Item = OscPacket> {
    let arkit = Control::shapes().iter().map(|shape| (pascal_case(shape.into()), pose[*shape]));
    let sum = |parts: &[(Control, f32)]| parts.iter().map(|(control, share)| pose[*control] * share).sum::<f32>();
    let presets = PRESETS.iter().map(move |(name, parts)| ((*name).to_owned(), sum(parts).clamp(0.0, 1.0)));
    arkit.chain(presets).map(|(name, value)| message("Blend/Val", vec![name.into(), value.into()]))
}

/// The figure stays at the origin and faces forwards, wherever it is on the set.
pub fn packets(animator: &Animator, performer: &Performer, time: f64, clock: f64) -> Vec<Vec<u8>> {
    let scene = animator.take.staged_at(Millis::from_seconds(time));
    let skeleton = Skeleton::of(&performer.in_scene(scene.scene).look);
    let mut messages = vec![
        message("OK", vec![1.into()]),
        message("T", vec![(clock as f32).into()]),
        placed("Root/Pos", "root".to_owned(), Transform::IDENTITY),
    ];
    if let Some((body, mark)) = animator.body(&performer.name, &skeleton, time).zip(scene.mark(&performer.name)) {
        let location = mark.location_at(time);
        let body = body
            .within(Vec3::from(location.position).with_y(FLOOR), Quat::from_rotation_y(location.facing.to_radians()));
        let bones = body_bones(&body);
        let joints = Joint::VARIANTS.iter().zip(local_transforms(&bones));
        messages.extend(joints.map(|(joint, place)| placed("Bone/Pos", unity_name(*joint), place)));
    }
    messages.extend(shapes(&animator.pose(&performer.name, time)));
    messages.push(message("Blend/Apply", Vec::new()));
    let bundle =
        |content: &[OscPacket]| OscPacket::Bundle(OscBundle { timetag: IMMEDIATELY, content: content.to_vec() });
    messages.chunks(MESSAGES_TO_A_BUNDLE).filter_map(|content| rosc::encoder::encode(&bundle(content)).ok()).collect()
}
