//! The flags that say what is performed, and how.

use super::arguments::{SoundArgs, choice};
use crate::export::{HeadTurn, StreamSettings};
use crate::production::Options;
use crate::reading::ReaderKind;
use crate::script::Route;
use crate::stage::Quality;
use crate::vocabulary::{BodyForm, FrameRate};
use crate::voice::VoiceEngine;
use clap::Args;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Args)]
pub struct ScriptArgs {
    /// A .fountain, .txt, .pdf, .docx, .fdx, .csv, .tsv, .xlsx, .yarn, .ron, .xml or .bml file, or - for standard input
    pub script: PathBuf,
    /// The extension that a script on standard input would have
    #[arg(long, default_value = "fountain", value_name = "EXTENSION")]
    pub script_format: String,
    /// That scene alone
    #[arg(long, value_name = "N")]
    scene: Option<usize>,
    /// In a Yarn script, the option to take at each choice, counted from 1 [default: the first that is new]
    #[arg(long, alias = "choose", value_name = "N,…", value_delimiter = ',')]
    path: Vec<NonZeroUsize>,
    /// In a Yarn script, the node to begin with [default: Start, or else the first]
    #[arg(long, value_name = "TITLE")]
    node: Option<String>,
    /// A voice of its own reads the headings and the action aloud
    #[arg(long)]
    narrator: bool,
    /// Show no title, headings or unplayed action, and leave no time for them
    #[arg(long)]
    no_captions: bool,
    /// Leave out room tone and the sounds of doors and props
    #[arg(long)]
    no_set_sounds: bool,
    /// A character's head, from a GLB, glTF or VRM file
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    head: Vec<(String, PathBuf)>,
    /// A kind of set, a picture or a GLB, for the scenes whose headings have those words, or for all
    #[arg(long, value_name = "[WORDS=]SET", value_parser = given_set)]
    set: Vec<(String, PathBuf)>,
    /// Whole figures, or heads and shoulders [default: full]
    #[arg(long, value_name = "bust|full", value_parser = choice::<BodyForm>)]
    body: Option<BodyForm>,
    #[command(flatten)]
    pub performing: PerformingArgs,
}

impl ScriptArgs {
    pub fn options(&self) -> Options {
        let choices = self.path.iter().map(|option| option.get() - 1).collect();
        Options {
            scene: self.scene,
            narrator: self.narrator,
            no_captions: self.no_captions,
            no_set_sounds: self.no_set_sounds,
            heads: self.head.clone(),
            sets: self.set.clone(),
            body: self.body,
            route: Route { node: self.node.clone(), choices, covers_every_line: false },
            ..self.performing.options()
        }
    }
}

/// Those that hold with or without a script.
#[derive(Args)]
pub struct PerformingArgs {
    /// Another take
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// [default: kokoro, or else the next that is available]
    #[arg(long)]
    voice: Option<VoiceEngine>,
    /// llm sends the script to GREENROOM_LLM_URL [default: the stored reading, or else neural, or else keywords]
    #[arg(long)]
    reader: Option<ReaderKind>,
    /// Never download, or send the script anywhere
    #[arg(long)]
    offline: bool,
    /// A folder of more acting knowledge
    #[arg(long, value_name = "DIR")]
    knowledge: Vec<PathBuf>,
    /// [default: draft on a software renderer, full on a GPU]
    #[arg(long)]
    pub quality: Option<Quality>,
}

impl PerformingArgs {
    pub fn options(&self) -> Options {
        let Self { seed, voice, reader, offline, .. } = *self;
        Options { seed, voice, reader, offline, knowledge: self.knowledge.clone(), ..Options::default() }
    }
}

#[derive(Args)]
pub struct StreamArgs {
    /// Send a performance by the VMC protocol, usually to port 39539
    #[arg(long, value_name = "HOST:PORT")]
    vmc: Option<String>,
    /// Send a face as the Live Link Face app does, usually to port 11111
    #[arg(long, value_name = "HOST:PORT")]
    live_link: Option<String>,
    /// Whose performance is sent [default: the first who is seen]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
}

impl StreamArgs {
    pub fn settings(&self) -> StreamSettings {
        StreamSettings { vmc: self.vmc.clone(), live_link: self.live_link.clone(), actor: self.actor.clone() }
    }
}

#[derive(Args)]
pub struct WatchArgs {
    #[command(flatten)]
    pub script: ScriptArgs,
    /// Read that part yourself: the others play to the camera, and wait for your lines
    #[arg(long, value_name = "NAME")]
    pub me: Option<String>,
    #[command(flatten)]
    pub streams: StreamArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    #[command(flatten)]
    pub script: ScriptArgs,
    /// A .json, .csv, .glb, .bml, .xml, .srt, .vtt, .wav, .mp3, .m4a, .otio or .pdf file, or - for standard output
    #[arg(short, long)]
    pub output: PathBuf,
    /// What is written to standard output [default: json]
    #[arg(long, value_name = "EXTENSION")]
    pub format: Option<String>,
    /// One character alone, in .csv, .glb, .bml, .xml and sound
    #[arg(long, value_name = "NAME")]
    pub actor: Option<String>,
    /// In sound, leave that part silent, to rehearse against
    #[arg(long, value_name = "NAME", conflicts_with = "actor")]
    pub me: Option<String>,
    /// [default: 60 for .csv and .glb, 24 for .otio]
    #[arg(long)]
    pub fps: Option<FrameRate>,
    /// What a head's turn is counted from, in .csv and .glb
    #[arg(long, default_value = "body")]
    pub head_turn: HeadTurn,
    #[command(flatten)]
    pub sound: SoundArgs,
}

#[derive(Args)]
pub struct BatchArgs {
    #[command(flatten)]
    pub script: ScriptArgs,
    /// A folder
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// [default: 60]
    #[arg(long)]
    pub fps: Option<FrameRate>,
    #[command(flatten)]
    pub sound: SoundArgs,
}

#[derive(Args)]
pub struct LiveArgs {
    /// Keep to the clock. Without it, all is played as fast as it can be
    #[arg(long)]
    realtime: bool,
    /// Show and sound the actors too. It keeps to the clock, as --vmc and --live-link do
    #[arg(long)]
    pub window: bool,
    /// Frames a second for each actor, or 0 for none
    #[arg(long, default_value = "30", value_parser = rate_or_none)]
    pub fps: RateOrNone,
    /// Where it is played, as a scene's heading
    #[arg(long, default_value = crate::live::USUAL_HEADING, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub heading: String,
    /// The user's character, who is looked at and spoken to
    #[arg(long, value_name = "NAME")]
    pub me: Option<String>,
    /// Where each line's sound is written [default: in the cache]
    #[arg(long, value_name = "DIR")]
    pub audio_dir: Option<PathBuf>,
    #[command(flatten)]
    pub streams: StreamArgs,
    #[command(flatten)]
    pub performing: PerformingArgs,
}

impl LiveArgs {
    pub fn is_paced(&self) -> bool {
        self.realtime || self.window || self.streams.settings().is_wanted()
    }
}

#[derive(Clone, Copy)]
pub struct RateOrNone(pub Option<FrameRate>);

fn rate_or_none(text: &str) -> Result<RateOrNone, String> {
    if text == "0" { Ok(RateOrNone(None)) } else { text.parse().map(|rate| RateOrNone(Some(rate))) }
}

fn given_set(text: &str) -> Result<(String, PathBuf), String> {
    let named = named_file(text).ok().filter(|_| !PathBuf::from(text).is_file());
    Ok(named.unwrap_or_else(|| (String::new(), text.into())))
}

fn named_file(text: &str) -> Result<(String, PathBuf), String> {
    text.split_once('=').map(|(name, file)| (name.to_owned(), file.into())).ok_or("write it as NAME=FILE".to_owned())
}
