//! How well action lines are read. `GREENROOM_ACTIONS` names a folder of them other than training/actions.

use crate::action_marking::{Marked, mark_folder};
use crate::scratch::{Scratch, figure};
use anyhow::{Result, ensure};
use greenroom::internal::Knowledge;
use std::path::PathBuf;

pub fn run(_: &Scratch) -> Result<()> {
    let folder = std::env::var_os("GREENROOM_ACTIONS").map_or(PathBuf::from("training/actions"), PathBuf::from);
    let marked = mark_folder(&folder, &Knowledge::load(&[])?)?;
    ensure!(!marked.is_empty(), "{} has no labelled action lines", folder.display());
    for line in marked.iter().filter(|line| !line.is_right) {
        println!("  wrong: {}\n    wanted {}\n    read   {}", line.text, line.answer, line.read);
    }
    let share = |counts: fn(&&Marked) -> bool| {
        format!("{:.1}%", 100.0 * marked.iter().filter(counts).count() as f64 / marked.len() as f64)
    };
    figure(&format!("{} action lines, read wholly right", marked.len()), share(|line| line.is_right));
    figure("the same, by a reader that found no deed", share(|line| line.wants_nothing));
    let wanted: usize = marked.iter().map(|line| line.moves_wanted).sum();
    let found: usize = marked.iter().map(|line| line.moves_found).sum();
    figure("entrances and exits found", format!("{found} of {wanted}"));
    Ok(())
}
