//! The system's eSpeak NG library. It is GPL, so it is loaded at run time and neither linked nor bundled.

use crate::vocabulary::Millis;
use anyhow::{Context, Result, ensure};
use libloading::Library;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_short, c_uint, c_void};
use std::sync::{Mutex, OnceLock};

const LIBRARY_NAMES: [&str; 6] = [
    "libespeak-ng.so.1",
    "libespeak-ng.1.dylib",
    "/opt/homebrew/lib/libespeak-ng.1.dylib",
    "/usr/local/lib/libespeak-ng.1.dylib",
    "libespeak-ng.dll",
    r"C:\Program Files\eSpeak NG\libespeak-ng.dll",
];

// From speak_lib.h.
const OUTPUT_SYNCHRONOUS: c_int = 2;
const PHONEME_EVENTS_IN_IPA_AND_NO_EXIT: c_int = 0x8003;
const EVENT_PHONEME: c_int = 7;
const CHARS_UTF8: c_int = 1;
const PHONEMES_IPA: c_int = 2;
const PHONEMES_TIED_BY_CARET: c_int = 0x80 | (b'^' as c_int) << 8;

/// Of a 16-bit sample.
const FULL_SCALE: f32 = 32768.0;

#[repr(C)]
struct SynthEvent {
    kind: c_int,
    identifier: c_uint,
    text_position: c_int,
    length: c_int,
    audio_position: c_int,
    sample: c_int,
    user_data: *mut c_void,
    name: [u8; 8],
}

/// The first fields of an `espeak_VOICE`.
#[repr(C)]
struct ListedVoice {
    name: *const c_char,
    /// Each language is a byte of priority and a C string. A priority of 0 ends them.
    languages: *const c_char,
    identifier: *const c_char,
}

pub struct PhonemeStart {
    pub ipa: String,
    pub time: Millis,
}

#[derive(Default)]
pub struct Spoken {
    pub samples: Vec<f32>,
    pub phonemes: Vec<PhonemeStart>,
    pub rate: u32,
}

thread_local! {
    static HEARD: RefCell<Spoken> = RefCell::default();
}

/// The library has global state, so there is one, behind a lock.
static LOADED: Mutex<Option<EspeakLibrary>> = Mutex::new(None);

pub struct EspeakLibrary {
    library: Library,
    rate: u32,
    voice: String,
    has_spoken: bool,
}

unsafe extern "C" fn collect(samples: *const c_short, count: c_int, mut event: *const SynthEvent) -> c_int {
    HEARD.with_borrow_mut(|heard| {
        if !samples.is_null() && count > 0 {
            // SAFETY: the library passes `count` samples.
            let samples = unsafe { std::slice::from_raw_parts(samples, count as usize) };
            heard.samples.extend(samples.iter().map(|sample| f32::from(*sample) / FULL_SCALE));
        }
        // SAFETY: the list of events ends with one of kind 0.
        while let Some(current) = unsafe { event.as_ref() }.filter(|event| event.kind != 0) {
            if current.kind == EVENT_PHONEME {
                let name = current.name.split(|byte| *byte == 0).next().unwrap_or_default();
                let ipa = String::from_utf8_lossy(name).replace('\u{fffd}', "");
                heard.phonemes.push(PhonemeStart { ipa, time: Millis(current.audio_position.into()) });
            }
            event = event.wrapping_add(1);
        }
    });
    0
}

pub fn espeak_available() -> Result<()> {
    with_espeak("en", false, |_| Ok(()))
}

/// The IPA of a text, with stress marks and spaces.
pub fn phonemes_of(language: &str, text: &str) -> Result<String> {
    with_espeak(language, false, |espeak| Ok(espeak.phonemes(text)?.join(" ")))
}

/// The library's code for a language. Its plain `cmn` turns Chinese into pinyin and then reads that as English.
pub fn own_code(language: &str) -> String {
    let language = language.to_lowercase().replace('_', "-");
    match language.split('-').collect::<Vec<_>>()[..] {
        ["zh", .., "hk" | "yue"] => "yue".to_owned(),
        ["zh" | "cmn", ..] => "cmn-latn-pinyin".to_owned(),
        _ => language,
    }
}

/// Runs `work` with a voice selected. `fresh` loads the library anew if it has spoken: its oscillators keep their
/// phase from one line to the next, which would make a line's samples depend on the line before.
pub fn with_espeak<T>(voice: &str, fresh: bool, work: impl FnOnce(&mut EspeakLibrary) -> Result<T>) -> Result<T> {
    let mut loaded = LOADED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let kept = loaded.take().filter(|espeak| !fresh || !espeak.has_spoken && espeak.voice.is_empty());
    let espeak = loaded.insert(kept.map_or_else(EspeakLibrary::load, Ok)?);
    espeak.select(voice)?;
    work(espeak)
}

/// eSpeak NG reads `[[…]]` as phonemes and a control character as a command.
fn as_text(text: &str) -> Result<CString> {
    Ok(CString::new(text.replace(|c: char| c.is_control() || c == '[' || c == ']', " "))?)
}

impl EspeakLibrary {
    fn load() -> Result<Self> {
        let chosen = std::env::var("GREENROOM_ESPEAK").ok();
        let names = chosen.as_deref().map_or(LIBRARY_NAMES.to_vec(), |name| vec![name]);
        // SAFETY: the library's initialisers have no preconditions, and the signatures are those of speak_lib.h.
        unsafe {
            let library = names.into_iter().find_map(|name| Library::new(name).ok()).with_context(|| {
                let how = crate::storage::Program::Espeak.how_to_install();
                format!("the eSpeak NG library is not installed: install it ({how}), or use --voice none")
            })?;
            let initialize = library
                .get::<unsafe extern "C" fn(c_int, c_int, *const c_char, c_int) -> c_int>(b"espeak_Initialize")?;
            let rate = initialize(OUTPUT_SYNCHRONOUS, 0, std::ptr::null(), PHONEME_EVENTS_IN_IPA_AND_NO_EXIT);
            ensure!(
                rate > 0,
                "eSpeak NG cannot find its data: remove it, and install it again ({})",
                crate::storage::Program::Espeak.how_to_install()
            );
            type Callback = unsafe extern "C" fn(*const c_short, c_int, *const SynthEvent) -> c_int;
            library.get::<unsafe extern "C" fn(Callback)>(b"espeak_SetSynthCallback")?(collect);
            Ok(Self { library, rate: rate as u32, voice: String::new(), has_spoken: false })
        }
    }

    fn select(&mut self, voice: &str) -> Result<()> {
        if self.voice == voice {
            return Ok(());
        }
        let (language, variant) = voice.split_once('+').unwrap_or((voice, ""));
        let unknown =
            || format!("eSpeak NG has no language `{language}`: `espeak-ng --voices` lists those that it speaks");
        // The library takes a variant for a path.
        let is_plain = variant.len() < 16 && variant.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        ensure!(is_plain, "`{variant}` is not a variant: `espeak-ng --voices=variant` lists them");
        let identifier = self.voice_for(&own_code(language))?.with_context(unknown)?;
        let name = as_text(format!("{identifier}+{variant}").trim_end_matches('+'))?;
        // SAFETY: the signature is that of speak_lib.h, and the name outlives the call.
        let status = unsafe {
            self.library.get::<unsafe extern "C" fn(*const c_char) -> c_int>(b"espeak_SetVoiceByName")?(name.as_ptr())
        };
        ensure!(status == 0, unknown());
        self.voice = voice.to_owned();
        Ok(())
    }

    /// The voice that speaks a language best. The list leaves out MBROLA's, for which the library runs another program.
    fn voice_for(&self, language: &str) -> Result<Option<String>> {
        static BEST: OnceLock<BTreeMap<String, String>> = OnceLock::new();
        // SAFETY: the signature is that of speak_lib.h.
        let list = unsafe {
            self.library
                .get::<unsafe extern "C" fn(*const c_void) -> *const *const ListedVoice>(b"espeak_ListVoices")?
        };
        // SAFETY: the list ends with a null pointer, and its strings last until the next call.
        let best = BEST.get_or_init(|| unsafe {
            let mut next = list(std::ptr::null());
            let mut spoken = Vec::new();
            while let Some(voice) = next.as_ref().and_then(|voice| voice.as_ref()) {
                let identifier = CStr::from_ptr(voice.identifier).to_string_lossy();
                let mut entry = voice.languages;
                while *entry != 0 {
                    let name = CStr::from_ptr(entry.add(1));
                    spoken.push((Reverse(*entry), name.to_string_lossy().to_lowercase(), identifier.to_string()));
                    entry = entry.add(name.count_bytes() + 2);
                }
                next = next.add(1);
            }
            spoken.sort();
            spoken.into_iter().map(|(_, language, identifier)| (language, identifier)).collect()
        });
        Ok(best.get(&language.to_lowercase()).cloned())
    }

    /// The IPA of a text, with stress marks and spaces, clause by clause.
    pub fn phonemes(&mut self, text: &str) -> Result<Vec<String>> {
        self.transcribe(text, PHONEMES_IPA)
    }

    /// The same, with `^` between the letters of one sound.
    pub fn tied_phonemes(&mut self, text: &str) -> Result<Vec<String>> {
        self.transcribe(text, PHONEMES_IPA | PHONEMES_TIED_BY_CARET)
    }

    fn transcribe(&mut self, text: &str, mode: c_int) -> Result<Vec<String>> {
        let text = as_text(text)?;
        let mut cursor = text.as_ptr().cast::<c_void>();
        let mut clauses = Vec::new();
        // SAFETY: the library advances the cursor within the text, sets it to null at the end, and returns a C string.
        unsafe {
            let convert = self.library.get::<unsafe extern "C" fn(*mut *const c_void, c_int, c_int) -> *const c_char>(
                b"espeak_TextToPhonemes",
            )?;
            while !cursor.is_null() {
                let clause = convert(&mut cursor, CHARS_UTF8, mode);
                ensure!(!clause.is_null(), "eSpeak NG cannot read this text");
                clauses.push(CStr::from_ptr(clause).to_string_lossy().trim().to_owned());
            }
        }
        Ok(clauses)
    }

    pub fn speak(&mut self, text: &str) -> Result<Spoken> {
        type Synth = unsafe extern "C" fn(
            *const c_void,
            usize,
            c_uint,
            c_int,
            c_uint,
            c_uint,
            *mut c_uint,
            *mut c_void,
        ) -> c_int;
        unsafe extern "C" {
            fn srand(seed: c_uint);
        }
        let text = as_text(text)?;
        self.has_spoken = true;
        // SAFETY: the signatures are those of speak_lib.h and stdlib.h, and synthesis ends before the call returns.
        let status = unsafe {
            // Its noise comes from a generator that it seeds from the clock: the C library's, or since 1.52 its own.
            srand(1);
            self.library
                .get::<unsafe extern "C" fn(std::ffi::c_long) -> c_int>(b"espeak_ng_SetRandSeed")
                .map(|seed| seed(1))
                .ok();
            let size = text.as_bytes_with_nul().len();
            let none = std::ptr::null_mut();
            self.library.get::<Synth>(b"espeak_Synth")?(
                text.as_ptr().cast(),
                size,
                0,
                1,
                0,
                CHARS_UTF8 as c_uint,
                none,
                none.cast(),
            )
        };
        let spoken = Spoken { rate: self.rate, ..HEARD.take() };
        ensure!(status == 0, "eSpeak NG failed with status {status}");
        Ok(spoken)
    }
}

impl Drop for EspeakLibrary {
    fn drop(&mut self) {
        // SAFETY: the signature is that of speak_lib.h. It stops the library's thread before it is unloaded.
        unsafe {
            self.library.get::<unsafe extern "C" fn() -> c_int>(b"espeak_Terminate").map(|terminate| terminate()).ok()
        };
    }
}
