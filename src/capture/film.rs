//! Which frames a recording has, and drawing them in order.

use super::Studio;
use crate::animation::Animator;
use crate::knowledge::Knowledge;
use crate::stage::{Quality, Subtitle, Subtitler, subtitle_spans};
use crate::take::Take;
use crate::vocabulary::{FrameRate, Millis};
use anyhow::{Result, anyhow, ensure};
use image::RgbaImage;
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Film {
    pub size: (u32, u32),
    pub rate: FrameRate,
    /// Seconds. Frames lie on one grid from time 0, so that segments join frame for frame.
    pub from: f64,
    pub to: Option<f64>,
    pub quality: Option<Quality>,
    pub burn_subtitles: bool,
    pub subtitle_track: bool,
}

impl Default for Film {
    fn default() -> Self {
        Self {
            size: (1280, 720),
            rate: FrameRate::whole(24),
            from: 0.0,
            to: None,
            quality: None,
            burn_subtitles: false,
            subtitle_track: false,
        }
    }
}

struct Captioner {
    subtitles: Vec<Subtitle>,
    subtitler: Subtitler,
    /// The last caption that was drawn, and its words.
    caption: RgbaImage,
    caption_text: String,
}

impl Captioner {
    fn new(take: &Take) -> Self {
        Self {
            subtitles: subtitle_spans(take),
            subtitler: Subtitler::default(),
            caption: RgbaImage::default(),
            caption_text: String::new(),
        }
    }

    fn burn(&mut self, frame: &mut RgbaImage, time: f64) {
        let text = Subtitler::text_at(&self.subtitles, Millis::from_seconds(time));
        let (width, height) = frame.dimensions();
        if text.is_empty() {
            return;
        }
        if text != self.caption_text {
            self.caption = self.subtitler.draw(&text, width * 9 / 10, width.min(height) as f32 * 0.04);
            self.caption_text = text;
        }
        let caption = &self.caption;
        image::imageops::overlay(
            frame,
            caption,
            (i64::from(width) - i64::from(caption.width())) / 2,
            i64::from(height) * 19 / 20 - i64::from(caption.height()),
        );
    }
}

impl Film {
    pub fn frames(&self, take: &Take) -> Result<Range<u64>> {
        let length = take.duration.seconds();
        ensure!(self.from < length, "--from {} is past the end: the take lasts {length:.2} s", self.from);
        let frames = self.rate.frame_at(self.from)..self.rate.frame_at(self.to.unwrap_or(length).min(length));
        ensure!(!frames.is_empty(), "there is no frame between --from and --to: make --to later");
        Ok(frames)
    }

    /// Draws the frames while another thread finishes each and hands it to `deliver`.
    pub fn shoot(
        &self,
        studio: &mut Studio,
        take: &Arc<Take>,
        mut deliver: impl FnMut(u64, RgbaImage) -> Result<()> + Send,
    ) -> Result<()> {
        let frames = self.frames(take)?;
        studio.show(Arc::new(Animator::new(take.clone())));
        let (sender, exposures) = std::sync::mpsc::sync_channel::<(u64, super::studio::Exposure)>(1);
        std::thread::scope(|scope| {
            let finisher = scope.spawn(move || {
                let mut captioner = self.burn_subtitles.then(|| Captioner::new(take));
                exposures.into_iter().try_for_each(|(frame, exposure)| {
                    let mut image = exposure.develop()?;
                    if let Some(captioner) = &mut captioner {
                        captioner.burn(&mut image, self.rate.time_of(frame));
                    }
                    deliver(frame, image)
                })
            });
            for frame in frames {
                // The finisher hangs up only on an error, which it returns.
                if sender.send((frame, studio.expose(self.rate.time_of(frame))?)).is_err() {
                    break;
                }
            }
            drop(sender);
            finisher.join().map_err(|_| anyhow!("finishing a frame failed"))?
        })
    }
}

pub fn still(take: Arc<Take>, knowledge: Arc<Knowledge>, film: &Film, time: f64) -> Result<RgbaImage> {
    ensure!(
        time <= take.duration.seconds(),
        "--at {time} is past the end: the take lasts {:.2} s",
        take.duration.seconds()
    );
    let mut studio = Studio::open(film.size, film.quality, knowledge)?;
    studio.show(Arc::new(Animator::new(take.clone())));
    let mut image = studio.expose(time)?.develop()?;
    if film.burn_subtitles {
        Captioner::new(&take).burn(&mut image, time);
    }
    Ok(image)
}
