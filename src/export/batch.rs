//! A folder of barks for a game: sound, curves and an animation for each line, a model for each character, and a manifest.

use super::manifest::{ListedLine, ListedModel, Manifest, file_name_for};
use super::mastering::{Master, SoundFormat};
use super::{animated, live_link, sound, stream};
use crate::animation::Animator;
use crate::head::Head;
use crate::production::{Bark, Production, Soundtrack, sample_at};
use crate::storage::{FORMAT, FileLock, PendingFile, progress_bar, stable_key, write_atomically};
use crate::take::{Performer, Take};
use crate::vocabulary::{FrameRate, Millis};
use crate::voice::{SAMPLE_RATE, VoiceEngine, Voices};
use anyhow::{Context, Result, ensure};
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The lips begin before the sound, and close after it.
const BEFORE_THE_SOUND: Millis = Millis(120);
const AFTER_THE_SOUND: Millis = Millis(160);
/// Anything fainter than this share of full scale is trimmed.
const FAINTEST_SOUND: f32 = 0.004;

pub struct BatchSettings {
    pub rate: FrameRate,
    pub sound: SoundFormat,
}

#[derive(Default)]
pub struct BatchReport {
    pub made: usize,
    pub kept: usize,
    pub removed: usize,
}

struct Model<'a> {
    listed: ListedModel,
    performer: &'a Performer,
    is_current: bool,
    /// Its head with next to no mesh, built only if some line needs it.
    stand_in: OnceLock<Result<Head>>,
}

struct Batch<'a> {
    folder: &'a Path,
    settings: &'a BatchSettings,
    production: &'a Production,
    voices: Arc<Voices>,
    earlier: Manifest,
}

/// `check` is shown each file before any is written, and may refuse it.
pub fn batch(
    production: &mut Production,
    folder: &Path,
    settings: &BatchSettings,
    check: impl Fn(&Production, &[PathBuf]) -> Result<()>,
) -> Result<BatchReport> {
    ensure!(!folder.is_file(), "{} is a file: name a folder", folder.display());
    let voices = production.voices()?;
    ensure!(voices.engine != VoiceEngine::System, "the system's voices give no samples to export: use another --voice");
    let barks = production.barks()?;
    let mut taken = Default::default();
    let names: Vec<String> = barks.iter().map(|bark| file_name_for(&bark.id, &mut taken)).collect();
    let files = names.iter().flat_map(|name| ["wav", "csv", "glb"].map(|kind| folder.join(format!("{name}.{kind}"))));
    check(production, &files.collect::<Vec<_>>())?;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let _lock = FileLock::new(&Manifest::path_in(folder))?;
    let batch = Batch { folder, settings, production, voices, earlier: Manifest::load(folder)? };

    let (models, model_of) = batch.models(&barks)?;
    check(production, &models.iter().map(|model| folder.join(&model.listed.file)).collect::<Vec<_>>())?;
    models.par_iter().filter(|model| !model.is_current).try_for_each(|model| batch.stand_in(model).map(drop))?;
    let bar = progress_bar(barks.len() as u64, "Acting".to_owned(), "{pos}/{len} lines");
    let earlier: BTreeMap<&String, &ListedLine> = batch.earlier.lines.iter().map(|line| (&line.id, line)).collect();
    let learning = production.learning();
    let one = |index: &usize| {
        let bark = &barks[*index];
        let take = bark.play(&learning)?;
        let line = batch.line(bark, take, &names[*index], &models[model_of[*index]], earlier.get(&bark.id).copied());
        bar.inc(1);
        line.with_context(|| format!("cannot make the line {}", bark.id))
    };
    // Threads of our own, since a voice that waits for its model would stall a pool that the model itself uses.
    let outcomes = on_every_core(barks.len(), one);
    bar.finish_and_clear();

    let (lines, were_made): (Vec<_>, Vec<bool>) = outcomes.into_iter().collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let made = were_made.iter().filter(|was_made| **was_made).count();
    let mut manifest = Manifest {
        format: FORMAT,
        fps: settings.rate.per_second(),
        sample_rate: settings.sound.hertz.unwrap_or(SAMPLE_RATE),
        models: models.into_iter().map(|model| model.listed).collect(),
        lines,
    };
    if production.options.scene.is_some() {
        manifest.keep_the_rest_of(&batch.earlier);
    }
    manifest.save(folder)?;
    Ok(BatchReport { made, kept: barks.len() - made, removed: batch.earlier.remove_all_but(&manifest, folder) })
}

/// It stops handing out work at the first failure.
fn on_every_core<T: Send>(count: usize, work: impl Fn(&usize) -> Result<T> + Sync) -> Vec<Result<T>> {
    let next = std::sync::atomic::AtomicUsize::new(0);
    let order = std::sync::atomic::Ordering::Relaxed;
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, order)).take_while(|index| *index < count);
        indices.map(|index| (index, work(&index).inspect_err(|_| next.store(count, order)))).collect::<Vec<_>>()
    };
    let done: BTreeMap<usize, Result<T>> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..rayon::current_num_threads()).map(|_| scope.spawn(worker)).collect();
        threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    done.into_values().collect()
}

impl Batch<'_> {
    /// One for each character at each age, and the index of each bark's.
    fn models<'b>(&self, barks: &'b [Bark]) -> Result<(Vec<Model<'b>>, Vec<usize>)> {
        let mut models: Vec<Model> = Vec::new();
        let mut model_of = Vec::new();
        let mut taken = Default::default();
        for performer in barks.iter().map(Bark::performer) {
            let Performer { name, look, head, body, .. } = performer;
            let known = models.iter().position(|it| it.performer.name == *name && it.performer.look == *look);
            model_of.push(known.unwrap_or(models.len()));
            if known.is_some() {
                continue;
            }
            let changed = head.as_ref().and_then(|file| file.metadata().ok()?.modified().ok());
            let listed = ListedModel {
                character: name.clone(),
                file: format!("models/{}.glb", file_name_for(name, &mut taken)),
                key: stable_key(&(env!("CARGO_PKG_VERSION"), name, look, head, changed, body))?,
            };
            let is_current = self.earlier.models.contains(&listed) && self.folder.join(&listed.file).is_file();
            models.push(Model { listed, performer, is_current, stand_in: OnceLock::new() });
        }
        Ok((models, model_of))
    }

    fn stand_in<'m>(&self, model: &'m Model) -> Result<&'m Head> {
        let build = || {
            let head = model.performer.load_head(&self.production.knowledge)?;
            if !model.is_current {
                write_atomically(&self.folder.join(&model.listed.file), head.to_glb(&model.performer.name)?)?;
            }
            Ok(head.stand_in())
        };
        model.stand_in.get_or_init(build).as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))
    }

    /// Returns its entry, and whether its files had to be made.
    fn line(
        &self,
        bark: &Bark,
        take: Take,
        name: &str,
        model: &Model,
        earlier: Option<&ListedLine>,
    ) -> Result<(ListedLine, bool)> {
        let BatchSettings { rate, sound } = self.settings;
        let line = take.lines.first().context("it was not said")?.clone();
        let recordings =
            line.utterances.iter().filter_map(|said| said.request.recording.as_ref()?.metadata().ok()?.modified().ok());
        let settings = (rate.frames, rate.seconds, sound.hertz, sound.loudness, recordings.collect::<Vec<_>>());
        let performed = (&take.lines, &take.cues, &take.clips, &take.gestures, &take.visemes, take.seed);
        let key = stable_key(&(name, &model.listed, performed, settings))?;
        let is_whole =
            |listed: &&ListedLine| listed.key == key && listed.files().all(|file| self.folder.join(file).is_file());
        if let Some(kept) = earlier.filter(is_whole) {
            return Ok((kept.clone(), false));
        }

        let take = Arc::new(take);
        let speaker = &line.read.speaker;
        let soundtrack = Soundtrack::new(take.clone(), self.voices.clone());
        let heard = heard_span(&soundtrack, speaker)?.unwrap_or(line.start..line.end);
        let span = heard.start.min(line.start) - BEFORE_THE_SOUND..heard.end.max(line.end) + AFTER_THE_SOUND;
        let span = span.start.max(Millis::ZERO)..span.end.min(take.duration);
        let beat = take.beats.iter().find(|beat| beat.actor == *speaker && beat.line.is_some());
        let listed = ListedLine {
            id: bark.id.clone(),
            speaker: speaker.clone(),
            text: bark.speech.text(),
            duration: span.end - span.start,
            speech_start: line.start - span.start,
            speech_end: line.end - span.start,
            words: line.words.iter().map(|start| *start - span.start).collect(),
            display: beat.map(|beat| beat.display).unwrap_or_default(),
            wav: format!("{name}.wav"),
            csv: format!("{name}.csv"),
            glb: format!("{name}.glb"),
            model: model.listed.file.clone(),
            key,
        };
        let samples = sample_at(span.start)..sample_at(span.end);
        let hertz = sound.hertz.unwrap_or(SAMPLE_RATE);
        let master = Master { soundtrack: &soundtrack, samples, actor: Some(speaker), hertz, loudness: sound.loudness };
        let staged = PendingFile::new(&self.folder.join(&listed.wav))?;
        sound::write_wav(&master, &staged.path(), |_| true)?;
        staged.finish()?;
        let animator = Animator::new(take.clone());
        stream(&self.folder.join(&listed.csv), |file| {
            live_link::write_csv(file, &animator, speaker, *rate, span.clone())
        })?;
        let glb = animated::bake_in_place(&animator, model.performer, self.stand_in(model)?, &bark.id, *rate, span)?;
        stream(&self.folder.join(&listed.glb), |file| glb.write_to(file))?;
        Ok((listed, true))
    }
}

/// From the first sound to the last, with any laugh or sigh.
fn heard_span(soundtrack: &Soundtrack, speaker: &str) -> Result<Option<Range<Millis>>> {
    let frames = soundtrack.render(0..sample_at(soundtrack.take.duration), Some(speaker))?;
    let is_heard = |[left, right]: &[f32; 2]| left.abs().max(right.abs()) > FAINTEST_SOUND;
    let time_of = |sample: usize| Millis::from_seconds(sample as f64 / f64::from(SAMPLE_RATE));
    Ok(frames
        .iter()
        .position(is_heard)
        .zip(frames.iter().rposition(is_heard))
        .map(|(first, last)| time_of(first)..time_of(last)))
}
