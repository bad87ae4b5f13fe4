//! `--vmc` and `--live-link`, heard on the loopback interface by decoders that share no code with the senders.

use crate::support::Sandbox;
use std::collections::BTreeMap;
use std::net::UdpSocket;
use std::time::Duration;

fn heard(flag: &str) -> Vec<Vec<u8>> {
    let sandbox = Sandbox::with("ADA\nHow are you, after all that?\n\nBEN\nWell.\n");
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    let arguments = format!(
        "play a.fountain {flag} {} --actor ada --voice none --reader keywords --no-captions",
        socket.local_addr().unwrap()
    );
    let mut child = sandbox.command(&arguments).stderr(std::process::Stdio::null()).spawn().unwrap();
    let mut packets = Vec::new();
    let mut buffer = [0; 4096];
    while child.try_wait().unwrap().is_none() {
        packets.extend(socket.recv(&mut buffer).map(|length| buffer[..length].to_vec()));
    }
    assert!(child.wait().unwrap().success());
    packets
}

fn word(bytes: &mut &[u8]) -> u32 {
    u32::from_be_bytes(bytes.split_off(..4).unwrap().try_into().unwrap())
}

fn counted<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = word(bytes) as usize;
    bytes.split_off(..length).unwrap()
}

/// OSC's strings end in one to four zeros.
fn padded(bytes: &mut &[u8]) -> String {
    let length = bytes.iter().position(|byte| *byte == 0).unwrap();
    String::from_utf8(bytes.split_off(..length / 4 * 4 + 4).unwrap()[..length].to_vec()).unwrap()
}

#[test]
fn live_link_gets_the_apps_packets() {
    let mut jaws = Vec::new();
    for packet in heard("--live-link") {
        assert!(packet[0] == 6 && packet.len() <= 774);
        let bytes = &mut &packet[1..];
        assert_eq!((counted(bytes).len(), counted(bytes)), (36, &b"ADA"[..]));
        let [_frame, _share, frames, seconds] = [(); 4].map(|()| word(bytes));
        assert_eq!((frames, seconds, bytes.split_off_first(), bytes.len()), (60, 1, Some(&61), 61 * 4));
        jaws.push(f32::from_bits([(); 61].map(|()| word(bytes))[17]));
    }
    assert!(jaws.iter().any(|jaw| *jaw > 0.2) && jaws.iter().any(|jaw| *jaw < 0.02));
}

#[test]
fn vmc_gets_unitys_bones_and_vrms_shapes() {
    let mut numbers: BTreeMap<String, Vec<Vec<f32>>> = BTreeMap::new();
    for packet in heard("--vmc") {
        assert!(packet.starts_with(b"#bundle\0") && packet.len() < 1472);
        let mut rest = &packet[16..];
        while !rest.is_empty() {
            let bytes = &mut counted(&mut rest);
            let mut name = padded(bytes);
            let types = padded(bytes);
            if types.starts_with(",s") {
                name = format!("{name} {}", padded(bytes));
            }
            numbers.entry(name).or_default().push(types.matches('f').map(|_| f32::from_bits(word(bytes))).collect());
        }
    }
    let first = |name: &str| numbers[&format!("/VMC/Ext/{name}")][0].clone();
    assert!(first("Blend/Apply").is_empty() && first("OK").is_empty());
    assert_eq!(numbers.keys().filter(|name| name.contains("Bone/Pos")).count(), 53);
    assert_eq!(first("Bone/Pos LeftThumbIntermediate").len(), 7);
    assert!(first("Bone/Pos LeftLowerArm")[0] < -0.15, "in Unity, a figure that faces +Z has its left at -X");
    assert!((0.3..1.2).contains(&first("Bone/Pos Hips")[1]));
    for shape in ["JawOpen", "A"] {
        assert!(numbers[&format!("/VMC/Ext/Blend/Val {shape}")].iter().any(|value| value[0] > 0.2));
    }
}

#[test]
fn a_wrong_address_is_named() {
    let refusal = Sandbox::with("ADA\nHello.\n").refuses("play a.fountain --vmc 39539");
    crate::support::assert_says(refusal, &["--vmc 39539", "HOST:PORT"]);
}
