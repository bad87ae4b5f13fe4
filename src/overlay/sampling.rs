//! Plays the sample of a voice that the Cast tab asks for. It is made on a thread of its own.

use super::mix::Mix;
use super::state::OverlayState;
use super::transport::Transport;
use crate::production::Soundtrack;
use crate::storage::describe_error;
use crate::voice::{CastVoice, VoiceEngine};
use anyhow::{Result, anyhow};
use bevy::prelude::{Assets, AudioPlayer, Commands, Entity, Local, Res, ResMut};
use std::sync::Arc;
use std::thread::JoinHandle;

/// A voice that the director wants to hear.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub voice: CastVoice,
    pub text: String,
}

#[derive(Default)]
pub struct Sampler {
    making: Option<JoinHandle<Result<Soundtrack>>>,
    sounding: Option<Sounding>,
}

struct Sounding {
    player: Entity,
    mix: Mix,
}

pub fn play(
    mut commands: Commands,
    mut sampler: Local<Sampler>,
    mut overlay: ResMut<OverlayState>,
    mut mixes: ResMut<Assets<Mix>>,
    transport: Res<Transport>,
) {
    let wanted = overlay.playback.sample.take();
    let is_cut_short = wanted.is_some() || overlay.playback.playing;
    let is_over = |sounding: &mut Sounding| is_cut_short || sounding.mix.position() > sounding.mix.soundtrack.end();
    if let Some(over) = sampler.sounding.take_if(is_over) {
        commands.entity(over.player).despawn();
    }
    sampler.making.take_if(|_| is_cut_short);
    if let Some(Sample { voice, text }) = wanted {
        let soundtrack = overlay.takes.current.soundtrack.clone();
        overlay.playback.making_sample = Some(voice.name.clone());
        match transport.system.as_ref().filter(|_| voice.engine == VoiceEngine::System) {
            Some(system) => {
                let said = soundtrack.voices.read_aloud(&voice, &text, &Default::default()).unwrap_or_default();
                said.utterances.iter().for_each(|utterance| system.say(&utterance.request));
            }
            None => sampler.making = Some(std::thread::spawn(move || soundtrack.sample(&voice, &text))),
        }
    }
    if let Some(made) = sampler.making.take_if(|making| making.is_finished()) {
        match made.join().unwrap_or_else(|_| Err(anyhow!("synthesis failed"))) {
            Ok(sample) => {
                let mix = Mix::new(Arc::new(sample), 0);
                let player = commands.spawn(AudioPlayer(mixes.add(mix.clone()))).id();
                sampler.sounding = Some(Sounding { player, mix });
            }
            Err(error) => overlay.messages.mistake = Some(describe_error(&error.context("that voice cannot speak"))),
        }
    }
    overlay.playback.making_sample.take_if(|_| sampler.making.is_none());
}
