//! Blinks: irregular, and drawn towards phrase ends and large shifts of gaze.

use super::{Attention, Emotions, People, Persona, Record, SharedKnowledge, Situation};
use crate::knowledge::Occasion;
use crate::vocabulary::{Chance, Effort, Millis, Mood};
use bevy::prelude::{Component, Query, Res, ResMut};

// Bentivoglio 1997.
const BLINKS_A_MINUTE_AT_REST: f32 = 17.0;
const BLINKS_A_MINUTE_IN_TALK: f32 = 26.0;
/// The share by which full arousal raises the rate.
const AROUSAL_GAIN: f32 = 0.2;
/// Intervals are log-normal, with this spread.
const INTERVAL_SPREAD: f32 = 0.5;
const SHORTEST_INTERVAL_SECONDS: f32 = 0.45;
/// After this much silence an actor is at rest.
const LULL: Millis = Millis(3000);
/// A blink that is due within this time comes early for an occasion, unless the last was too recent.
const EARLY: Millis = Millis(800);
const TOO_RECENT: Millis = Millis(600);

#[derive(Component, Default)]
pub struct Lids {
    due: Option<Millis>,
    last: Millis,
    luck: u64,
    pub phrase_ends: Vec<Millis>,
}

impl Lids {
    pub fn reseed(&mut self, chance: &mut Chance) {
        self.luck = chance.seed();
    }
}

pub fn blink(
    situation: Res<Situation>,
    knowledge: Res<SharedKnowledge>,
    people: People,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &Attention, &mut Lids)>,
) {
    let now = situation.now;
    for (persona, emotions, attention, mut lids) in &mut actors {
        let phrase_ended = lids.phrase_ends.extract_if(.., |end| *end <= now).count() > 0;
        let has_occasion = (phrase_ended || attention.shifted == now) && now - lids.last > TOO_RECENT;
        let reach = if has_occasion { now + EARLY } else { now };
        if lids.due.is_some_and(|due| due > reach) {
            continue;
        }
        lids.luck += 1;
        let mut chance = Chance::new(situation.seed ^ lids.luck, &["blink", &persona.name]);
        let temper = emotions.temper(&knowledge);
        if lids.due.is_some()
            && let Some(clip) = knowledge.mannerism(Occasion::Blink, temper, &mut chance)
            && let Some(cue) = knowledge.cue(&persona.name, clip, now, Effort::default())
        {
            record.add(cue);
            lids.last = now;
        }
        let mut lines = people.all().filter_map(|person| person.speaking.0.as_ref());
        let is_at_rest = !lines.any(|line| (line.start - LULL..line.end + LULL).contains(&now));
        // It counts from when the blink was due, so that coming early does not raise the rate.
        lids.due = Some(lids.due.unwrap_or(now).max(now) + blink_interval(is_at_rest, temper, &mut chance));
    }
}

pub fn blink_interval(at_rest: bool, temper: Mood, chance: &mut Chance) -> Millis {
    const SECONDS_A_MINUTE: f32 = 60.0;
    let usual_rate = if at_rest { BLINKS_A_MINUTE_AT_REST } else { BLINKS_A_MINUTE_IN_TALK };
    let mean_seconds = SECONDS_A_MINUTE / (usual_rate * (1.0 + AROUSAL_GAIN * temper.arousal()));
    // The offset keeps the mean of the factor at 1.
    let factor = chance.normal(-INTERVAL_SPREAD.powi(2) / 2.0, INTERVAL_SPREAD).exp();
    Millis::from_seconds((mean_seconds * factor).max(SHORTEST_INTERVAL_SECONDS))
}
