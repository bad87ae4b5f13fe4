//! `doctor`: what is installed, what is missing, and the command that mends it.

use crate::capture::ffmpeg_version;
use crate::knowledge::Learning;
use crate::production::{Options, user_knowledge};
use crate::reading::{ENCODER, ENCODER_FILE};
use crate::stage::{find_adapter, has_display};
use crate::storage::Hub;
use crate::voice::espeak_available;
use anyhow::{Result, anyhow};

pub fn report() -> String {
    let options = Options::default();
    let folders = &options.folders;
    let hub = Hub::new(&options.folders.cache, true);
    let fetched = |present: bool, size: &str| {
        if present {
            Ok("downloaded".to_owned())
        } else {
            Err(anyhow!("not downloaded yet ({size}): any `greenroom record` without --offline fetches it"))
        }
    };
    let checks: [(&str, Result<String>); 8] = [
        ("graphics", find_adapter().map(|(name, quality)| format!("{name}; {quality} quality by default"))),
        (
            "display",
            if has_display() {
                Ok("there is one".to_owned())
            } else {
                Err(anyhow!("none, so `play` cannot open a window: use `record` or `still`"))
            },
        ),
        ("ffmpeg", ffmpeg_version()),
        ("eSpeak NG", espeak_available().map(|()| "installed".to_owned())),
        (
            "Piper voices",
            fetched(
                hub.path(crate::voice::PIPER_VOICES, "").read_dir().is_ok_and(|mut files| files.next().is_some()),
                "64 MB each",
            ),
        ),
        ("neural reader", fetched(hub.path(ENCODER, ENCODER_FILE).is_file(), "90 MB")),
        (
            "knowledge",
            user_knowledge(&options).map(|knowledge| {
                format!(
                    "{} actors, {} rules",
                    knowledge.actors.len(),
                    knowledge.rules.len() + knowledge.memories.len() + knowledge.thoughts.len()
                )
            }),
        ),
        (
            "learning",
            Learning::load(folders).map(|learning| crate::vocabulary::counted(learning.verdicts.len(), "verdict")),
        ),
    ];
    let line = |(name, result): (&str, Result<String>)| {
        result.map_or_else(
            |error| format!("missing  {name:<14} {error}\n"),
            |found| format!("ok       {name:<14} {found}\n"),
        )
    };
    checks.map(line).concat() + &format!("\nHome:  {}\nCache: {}\n", folders.home.display(), folders.cache.display())
}
