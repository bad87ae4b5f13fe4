//! Pictures and video without a display.

mod container;
mod demonstration;
mod figure_sheet;
mod film;
mod finishing;
mod gesture_sheet;
mod joining;
mod part;
mod planes;
mod readback;
mod sheet;
mod storyboard;
mod studio;
mod video;

pub use demonstration::{DEMONSTRATOR, Exercise, demonstration};
pub use figure_sheet::figure_sheet;
pub use film::{Film, still};
pub use gesture_sheet::{Demonstrator, GestureSheet, Subjects};
pub use joining::{join, parts_in};
pub use part::Part;
pub use sheet::{contact_sheet, portrait};
pub use storyboard::{FRAME_PIXELS, storyboard};
pub use studio::{SIZE_LIMIT, Studio};
pub use video::record;
