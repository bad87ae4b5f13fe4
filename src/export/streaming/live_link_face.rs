//! The packet that the Live Link Face app sends in its ARKit mode: version 6, with every number big-endian.

use crate::export::live_link::{VALUE_COUNT, values};
use crate::vocabulary::{FrameRate, Pose};

const VERSION: u8 = 6;
/// It has the form of an iPhone's, since some receivers count on its length.
const DEVICE: &str = "67726565-6E72-6F6F-6D00-000000000001";
/// Unreal drops a packet of over 774 bytes.
const NAME_LIMIT_BYTES: usize = 128;

pub fn packet(subject: &str, pose: &Pose, frame: u64, rate: FrameRate) -> Vec<u8> {
    let mut bytes = vec![VERSION];
    for text in [DEVICE, &subject[..subject.floor_char_boundary(NAME_LIMIT_BYTES)]] {
        bytes.extend((text.len() as u32).to_be_bytes());
        bytes.extend(text.as_bytes());
    }
    let share_of_frame = 0.0_f32;
    bytes.extend((frame as u32).to_be_bytes());
    bytes.extend(share_of_frame.to_be_bytes());
    bytes.extend(rate.frames.to_be_bytes());
    bytes.extend(rate.seconds.to_be_bytes());
    bytes.push(VALUE_COUNT as u8);
    bytes.extend(values(pose).flat_map(f32::to_be_bytes));
    bytes
}
