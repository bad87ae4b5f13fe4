//! Files: reading them as people save them, replacing them safely, and saying what is wrong in them.

mod cache;
mod download;
mod files;
mod folders;
mod hub;
mod lock;
mod panics;
mod paths;
mod problem;
mod programs;
mod progress;
mod retry_after;
mod scratch;
mod stored;
mod text;
mod together;

pub use cache::{Cache, bytes_to_floats, floats_to_bytes, hex, stable_key};
pub use files::{
    PendingFile, back_up, describe_error, is_disk_full, put_back, replace_after_backing_up, save, write_atomically,
};
pub use folders::Folders;
pub use hub::{Hub, ModelState};
pub use lock::FileLock;
pub use panics::quietly;
pub use paths::{extension_of, folder_of, is_same_file, resolved, within};
pub use problem::{Origin, Problem, Source, warn, warnings_given};
pub use programs::{Program, ffmpeg, open_on_the_desktop};
pub use progress::{CANCELLED, ensure_not_cancelled, progress_bar, set_cancelled, work_under_way};
pub use retry_after::{LONGEST_WAIT_SECONDS, is_busy, retry_after_seconds};
pub use scratch::remove_unfinished_outputs;
pub use stored::{FORMAT, is_stored, load, parse_ron, to_ron};
pub use text::{TEXT_LIMIT_MB, read_bytes, rewrite_text};
pub use together::save_together;
