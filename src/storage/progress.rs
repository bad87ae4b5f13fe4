//! Long work: its progress on a terminal or in the window, and cancelling it.

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

pub const CANCELLED: &str = "it was cancelled";

static BARS: Mutex<Vec<WeakProgressBar>> = Mutex::new(Vec::new());
static IS_CANCELLED: AtomicBool = AtomicBool::new(false);

/// A bar on standard error, drawn only on a terminal. `counts` is an indicatif template.
pub fn progress_bar(length: u64, message: String, counts: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{msg}} [{{wide_bar}}] {counts}, {{eta}} left"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(length).with_style(style).with_message(message);
    let mut bars = BARS.lock().unwrap_or_else(PoisonError::into_inner);
    bars.retain(|bar| bar.upgrade().is_some());
    bars.push(bar.downgrade());
    bar
}

/// What each bar that is running says, and how much of it is done, from 0 to 1.
pub fn work_under_way() -> Vec<(String, f32)> {
    let bars = BARS.lock().unwrap_or_else(PoisonError::into_inner);
    let running = bars.iter().filter_map(WeakProgressBar::upgrade).filter(|bar| !bar.is_finished());
    running.map(|bar| (bar.message(), bar.position() as f32 / bar.length().unwrap_or(1).max(1) as f32)).collect()
}

/// While it is set, all long work in this process fails at its next step.
pub fn set_cancelled(is_cancelled: bool) {
    IS_CANCELLED.store(is_cancelled, Ordering::Relaxed);
}

pub fn ensure_not_cancelled() -> Result<()> {
    ensure!(!IS_CANCELLED.load(Ordering::Relaxed), CANCELLED);
    Ok(())
}
