//! Files: reading them as people save them, replacing them safely, and saying what is wrong in them.

mod cache;
mod download;
mod files;
mod folders;
mod problem;
mod stored;
mod text;

pub use cache::*;
pub use download::*;
pub use files::*;
pub use folders::*;
pub use problem::*;
pub use stored::*;
pub use text::*;
