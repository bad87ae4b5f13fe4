//! Greenroom turns a screenplay into a performance: autonomous actors read it, feel and decide for themselves, and
//! play it with voices, faces and hands.
//!
//! The product is the `greenroom` command, which [`main`] runs. A Bevy game adds [`GreenroomPlugin`] and spawns a
//! [`Screenplay`]. docs/architecture.md describes the modules.

mod animation;
mod blocking;
mod capture;
mod cli;
mod direction;
mod export;
mod game;
mod head;
mod knowledge;
mod live;
mod mind;
mod overlay;
mod production;
mod reading;
mod rehearsal;
mod script;
mod stage;
mod storage;
mod take;
mod vocabulary;
mod voice;

pub use cli::main;
pub use game::{Actor, GreenroomPlugin, Happened, LiveScene, Performing, Playhead, Screenplay, StageEvent, Voice};

/// What the tests and benchmarks reach into. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::animation::{Animator, HandGoal, Lens, move_lids, place_actor, still_pose, viseme_pose};
    pub use crate::capture::{DEMONSTRATOR, Exercise, Film, Studio, demonstration};
    pub use crate::direction::{
        Direction, Entry, Extent, Instruction, Occasion, Pin, Spot, UnderstoodNote, understand,
    };
    pub use crate::head::{Bone, Deformed, Head, MeshPart, Surface, build_glb, ray_hit};
    pub use crate::knowledge::{
        Action, AddressSign, CompanyActor, Condition, Context as PhraseContext, GestureKind, Knowledge, Learning,
        Quality as ActionQuality, Thought, parse_belief, parse_thoughts, viseme_of,
    };
    pub use crate::knowledge::{Bearing, Bulk, Grasp};
    pub use crate::live::{Event as LiveEvent, Input, News, Request as LiveRequest, Session, Settings as LiveSettings};
    pub use crate::mind::{Mind, Standpoint, weigh_intentions};
    pub use crate::overlay::{
        Buffering, Device, DeviceClock, Mix, OverlayState, Reply, WorkerMessage, carry_out, output_arguments, show,
        take_file,
    };
    pub use crate::production::{
        Acceptance, BeatNumber, Options, Production, SavedDirection, Soundtrack, sample_at, store_reading,
    };
    pub use crate::reading::{
        Annotator, Asked, AttachedReading, Deed, FreshReading, Known, LineAnnotation, ReadScene, Reader, ReaderKind,
        Reading, SceneAnnotation, SceneText, StoredReading, find_quoted, quote_word, understand_reply,
    };
    pub use crate::rehearsal::{Demand, Rehearsal, Stepped, solve};
    pub use crate::script::{Medium, Presence, Route, Script};
    pub use crate::stage::{
        Background, Quality, Scenery, SetMesh, SetPiece, Showing, StageLight, StageMaterial, View, set_meshes,
    };
    pub use crate::storage::{Cache, Folders, Hub, ModelState, Source};
    pub use crate::take::{
        Beat, Block, CaptionKind, Cue, CueKind, FLOOR, Furniture, Line, Location, Mark, Motion, Move, PlacedProp,
        StagedScene, Take, Touch, Touched, Whereabouts, degrees_between, heading,
    };
    pub use crate::vocabulary::{
        Act, AgeGroup, Analysis, Ancestry, Anchor, Beard, Bindings, BodyForm, Chance, Channel, Circumstances, Clothes,
        Colour, Control, Desire, Display, Dread, Effort, Emotion, Feelings, FrameRate, Framing, Glasses, Hair, Hour,
        Kin, LEAST_LIKENESS, Look, Millis, Mood, OF_AGE, Place, Pose, Prosody, Relation, Role, SHAPE_COUNT, Sex, Sight,
        Stakes, Stance, Stimulus, Style, Term, Theme, Tone, Trait, Traits, VariantArray, Weights, bounded, counted,
        describe_feelings, drift, ease, fuzzy_or, likeness, mix, normalised, pascal_case, plain_words, rounded,
        same_name, scatter, spaced, stable_hash, suggestion,
    };
    pub use crate::vocabulary::{BodyPose, Finger, Girth, Joint, Side, Skeleton};
    pub use crate::vocabulary::{Posture, Transition};
    pub use crate::voice::{
        Acoustic, Audition, CastVoice, OfferedVoice, RateScale, SAMPLE_RATE, Utterance, VoiceEngine, Voices,
        as_narrated, cast_ageing_voices, cast_voices, choose_voice, heading_as_narrated, phonemes_of, say,
    };
    pub use crate::voice::{PhoneDelivery, Request, inspect_kokoro, kokoro_inputs, kokoro_speaks, kokoro_styles};
    pub use crate::{knowledge::Room, take::Set};
}
