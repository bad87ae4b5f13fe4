//! Blinks: irregular, and drawn towards phrase ends and large shifts of gaze.

use super::*;
use crate::knowledge::Occasion;
use crate::vocabulary::*;

/// Blinks a minute (Bentivoglio 1997).
const AT_REST: f32 = 17.0;
const IN_CONVERSATION: f32 = 26.0;
/// After this much silence an actor is at rest.
const LULL: Millis = Millis(3000);
/// A blink that is due within this time comes early, for an occasion.
const EARLY: Millis = Millis(800);

#[derive(Component, Default)]
pub struct Lids {
    due: Option<Millis>,
    last: Millis,
    luck: u64,
    pub phrase_ends: Vec<Millis>,
}

impl Lids {
    pub fn reseed(&mut self, chance: &mut Chance) {
        self.luck = chance.between(0.0, 1e7) as u64;
    }
}

pub fn blink(
    situation: Res<Situation>,
    lore: Res<Lore>,
    mut record: ResMut<Record>,
    mut actors: Query<(&Persona, &Emotions, &Attention, &mut Lids)>,
) {
    let now = situation.now;
    for (persona, emotions, attention, mut lids) in &mut actors {
        let phrase_ended = lids.phrase_ends.extract_if(.., |end| *end <= now).count() > 0;
        let has_occasion = (phrase_ended || attention.shifted == now) && now - lids.last > Millis(600);
        if lids.due.is_some_and(|due| now + if has_occasion { EARLY } else { Millis::ZERO } < due) {
            continue;
        }
        lids.luck += 1;
        let (mut chance, temper) =
            (Chance::new(situation.seed ^ lids.luck, &["blink", &persona.name]), emotions.temper(&lore));
        if lids.due.is_some()
            && let Some(cue) = lore
                .mannerism(Occasion::Blink, temper, &mut chance)
                .and_then(|clip| lore.cue(&persona.name, clip, now, Effort::default()))
        {
            record.add(cue);
            lids.last = now;
        }
        // It counts from when the blink was due, so that coming early does not raise the rate.
        let interval = blink_interval(
            !situation.speeches.values().any(|(start, end)| (*start - LULL..*end + LULL).contains(&now)),
            temper,
            &mut chance,
        );
        lids.due = Some(lids.due.unwrap_or(now).max(now) + interval);
    }
}

/// Intervals between blinks are log-normal.
pub fn blink_interval(at_rest: bool, temper: Mood, chance: &mut Chance) -> Millis {
    let rate = if at_rest { AT_REST } else { IN_CONVERSATION } * (1.0 + 0.2 * temper.arousal());
    Millis::from_seconds((60.0 / rate * chance.normal(-0.125, 0.5).exp()).max(0.45))
}
