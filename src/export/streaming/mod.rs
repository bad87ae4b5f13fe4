//! Sends one actor's performance to other programs as it is played. Nothing is ever listened for.

mod live_link_face;
mod vmc;

use crate::animation::Animator;
use crate::vocabulary::FrameRate;
use anyhow::{Context, Result};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

const RATE: FrameRate = FrameRate { frames: 60, seconds: 1 };
/// With no news for this long, the clock stops where it is.
const LONGEST_GUESS: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Default)]
pub struct StreamSettings {
    pub vmc: Option<String>,
    pub live_link: Option<String>,
    /// With none, the first who is seen.
    pub actor: Option<String>,
}

impl StreamSettings {
    pub fn is_wanted(&self) -> bool {
        self.vmc.is_some() || self.live_link.is_some()
    }
}

#[derive(Clone)]
struct Playhead {
    animator: Arc<Animator>,
    seconds: f64,
    /// When it stood there, if it is moving.
    moving_since: Option<Instant>,
}

/// It sends at an even rate on a thread of its own, however unevenly it is told the time, until it is dropped.
#[derive(bevy::prelude::Resource)]
pub struct Streamer(Arc<Mutex<Option<Playhead>>>);

fn socket_to(address: &str, flag: &str) -> Result<UdpSocket> {
    let mistake = || format!("{flag} {address} is no address: give HOST:PORT, such as 127.0.0.1:39539");
    let found: Vec<_> = address.to_socket_addrs().with_context(mistake)?.collect();
    // Receivers mostly listen on IPv4 alone.
    let to =
        found.iter().find(|it| it.is_ipv4()).or(found.first()).filter(|it| it.port() != 0).with_context(mistake)?;
    let any: IpAddr = if to.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((if to.ip().is_loopback() { to.ip() } else { any }, 0))?;
    socket.connect(to).with_context(|| format!("cannot send to {address}"))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

impl Streamer {
    pub fn start(settings: &StreamSettings) -> Result<Option<Self>> {
        if !settings.is_wanted() {
            return Ok(None);
        }
        let sender = Sender {
            vmc: settings.vmc.as_deref().map(|address| socket_to(address, "--vmc")).transpose()?,
            live_link: settings.live_link.as_deref().map(|address| socket_to(address, "--live-link")).transpose()?,
            actor: settings.actor.clone(),
        };
        let playhead = Arc::default();
        let watched = Arc::downgrade(&playhead);
        std::thread::spawn(move || sender.run(&watched));
        Ok(Some(Self(playhead)))
    }

    pub fn follow(&self, animator: Arc<Animator>, seconds: f64, is_playing: bool) {
        if let Ok(mut playhead) = self.0.lock() {
            *playhead = Some(Playhead { animator, seconds, moving_since: is_playing.then(Instant::now) });
        }
    }

    /// Plays a take by the clock, and returns when it is over.
    pub fn play_through(&self, animator: Arc<Animator>) {
        let began = Instant::now();
        while began.elapsed().as_secs_f64() < animator.take.duration.seconds() {
            self.follow(animator.clone(), began.elapsed().as_secs_f64(), true);
            std::thread::sleep(LONGEST_GUESS / 5);
        }
    }
}

struct Sender {
    vmc: Option<UdpSocket>,
    live_link: Option<UdpSocket>,
    actor: Option<String>,
}

impl Sender {
    fn run(&self, watched: &Weak<Mutex<Option<Playhead>>>) {
        let began = Instant::now();
        while let Some(playhead) = watched.upgrade().and_then(|it| Some(it.lock().ok()?.clone())) {
            let frame = (began.elapsed().as_secs_f64() * RATE.per_second()) as u64;
            if let Some(playhead) = playhead {
                self.send(&playhead, frame);
            }
            std::thread::sleep(Duration::from_secs_f64(RATE.time_of(frame + 1)).saturating_sub(began.elapsed()));
        }
    }

    /// A receiver that is not there yet is no failure.
    fn send(&self, Playhead { animator, seconds, moving_since }: &Playhead, frame: u64) -> Option<()> {
        let take = &animator.take;
        let time = seconds + moving_since.map_or(0.0, |since| since.elapsed().min(LONGEST_GUESS).as_secs_f64());
        let first_seen = || take.scenes.iter().flat_map(|scene| &scene.marks).find(|mark| !mark.seen.is_empty());
        let performer = take.performer(self.actor.as_ref().or_else(|| Some(&first_seen()?.actor))?)?;
        if let Some(socket) = &self.live_link {
            socket
                .send(&live_link_face::packet(&performer.name, &animator.pose(&performer.name, time), frame, RATE))
                .ok();
        }
        if let Some(socket) = &self.vmc {
            for packet in vmc::packets(animator, performer, time, RATE.time_of(frame)) {
                socket.send(&packet).ok();
            }
        }
        Some(())
    }
}
