//! Dramatic silences: bad news, a refusal and a realisation take time, while a quarrel stays quick.

use crate::knowledge::{Knowledge, Matcher, Silence, tokens};
use crate::mind::{Plan, Record, Situation};
use crate::vocabulary::{Display, Millis, Role, Theme, bounded, ease, mix, scatter, stable_hash};

const LONGEST_SECONDS: f32 = 10.0;
/// Each differs from its figure by up to this share.
const SPREAD: f32 = 0.2;
/// One that follows a silence this long is cut to a share, or the scene would crawl.
const LONG_SILENCE: Millis = Millis(1100);
const SHARE_AFTER_ANOTHER: f32 = 0.5;
/// A silence this grave is kept whole even so.
const NEVER_CUT_SECONDS: f32 = 1.5;
/// From the first of these to the second, a hostile display takes the silence away.
const WARM_DISPLAY: f32 = 0.1;
const HOT_DISPLAY: f32 = 0.4;
/// Anger that is not returned is a cold one, and counts for this much.
const ONE_SIDED_HEAT: f32 = 0.3;
const HOSTILE: [Display; 3] = [Display::Anger, Display::Contempt, Display::Disgust];

/// How much longer than usual a speaker waits before replying to the last line in `record`.
pub fn before_reply(plan: &Plan, record: &Record, situation: &Situation, knowledge: &Knowledge) -> Millis {
    let experience = &plan.experience;
    let Some(reply) = record.beat(plan.beat) else { return Millis::ZERO };
    let Some(last) = record.lines.last() else { return Millis::ZERO };
    let beats = || record.beats.iter().rev().take_while(|beat| beat.line.is_some());
    let of_last = || beats().filter(|beat| beat.line == Some(last.read.line));
    // A deed between the two lines has taken the time already.
    let Some(said) = of_last().find(|beat| beat.role == Role::Speaker) else { return Millis::ZERO };
    let Some(heard) = of_last().find(|beat| beat.actor == reply.actor) else { return Millis::ZERO };
    if heard.role == Role::Speaker || experience.meaning.wait != 0.0 {
        return Millis::ZERO;
    }

    let last_words = tokens(&last.read.text);
    let reply_words = tokens(&experience.moment.text);
    let has = |phrases: &Vec<String>, words| phrases.is_empty() || !Matcher::new([phrases]).find(words).is_empty();
    let fits = |silence: &&Silence| {
        allows(&silence.themes, situation.circumstances.theme)
            && allows(&silence.after, said.act)
            && allows(&silence.after_showing, said.display)
            && allows(&silence.struck_with, heard.why.masked.unwrap_or(heard.display))
            && allows(&silence.before, experience.act)
            && allows(&silence.before_showing, reply.display)
            && has(&silence.after_words, &last_words)
            && has(&silence.before_words, &reply_words)
    };
    let heat = if HOSTILE.contains(&reply.display) { ease(WARM_DISPLAY, HOT_DISPLAY, hostility(plan)) } else { 0.0 };
    let is_a_quarrel = HOSTILE.contains(&said.display) || situation.circumstances.theme == Theme::Quarrel;
    let heat = if is_a_quarrel { heat } else { heat * ONE_SIDED_HEAT };
    let length = |silence: &Silence| silence.seconds * mix(1.0, silence.kept_in_anger, heat);
    let seconds = knowledge.silences.iter().filter(fits).map(length).fold(0.0, f32::max);

    let earlier = record.lines.iter().rev().nth(1);
    let follows_silence = earlier.is_some_and(|earlier| last.start - earlier.end > LONG_SILENCE);
    let share = if follows_silence && seconds < NEVER_CUT_SECONDS { SHARE_AFTER_ANOTHER } else { 1.0 };
    let luck = scatter(stable_hash(situation.seed, &["silence", &experience.moment.anchor.key()]), 0);
    Millis::from_seconds(bounded(seconds * share * (1.0 + SPREAD * luck), 0.0, LONGEST_SECONDS))
}

/// Whether a speaker is too angry to wait for anything.
pub fn is_hot(plan: &Plan) -> bool {
    hostility(plan) >= HOT_DISPLAY
}

fn hostility(plan: &Plan) -> f32 {
    HOSTILE.iter().map(|display| plan.face.displays.get(*display)).sum()
}

fn allows<T: PartialEq>(listed: &[T], value: T) -> bool {
    listed.is_empty() || listed.contains(&value)
}
