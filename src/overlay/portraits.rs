//! Each character's face, drawn one after another on a thread of its own.

use super::worker::Snapshot;
use crate::capture::portrait;
use egui::{ColorImage, Context, TextureHandle};
use std::collections::BTreeMap;
use std::thread::JoinHandle;

pub const PORTRAIT_POINTS: f32 = 112.0;
const PORTRAIT_PIXELS: u32 = 224;

#[derive(Default)]
pub struct Portraits {
    /// By name, with all that it was drawn from. One that could not be drawn has no picture.
    drawn: BTreeMap<String, (String, Option<TextureHandle>)>,
    drawing: Option<(String, String, JoinHandle<Option<image::RgbaImage>>)>,
}

impl Portraits {
    /// The latest that there is, which may be of an earlier look.
    pub fn of(&mut self, name: &str, snapshot: &Snapshot, context: &Context) -> Option<&TextureHandle> {
        if let Some((name, key, thread)) = self.drawing.take_if(|(.., thread)| thread.is_finished()) {
            let upload = |image: image::RgbaImage| {
                let image = ColorImage::from_rgba_unmultiplied([PORTRAIT_PIXELS as usize; 2], &image);
                context.load_texture(&name, image, Default::default())
            };
            self.drawn.insert(name.clone(), (key, thread.join().ok().flatten().map(upload)));
        }
        let performer = snapshot.take.performer(name)?;
        let key = format!("{:?}", (&performer.look, &performer.head));
        if self.drawing.is_none() && self.drawn.get(name).is_none_or(|(drawn_from, _)| *drawn_from != key) {
            let performer = performer.clone();
            let knowledge = snapshot.knowledge.clone();
            let draw = move || portrait(&performer, knowledge, PORTRAIT_PIXELS).ok();
            self.drawing = Some((name.to_owned(), key, std::thread::spawn(draw)));
        }
        self.drawn.get(name)?.1.as_ref()
    }
}
