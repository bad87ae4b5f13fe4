//! How old everybody is in each scene.
//!
//! The story has one clock, in years from its first scene. A caption moves it ("TEN YEARS LATER"), and so does a new
//! age for somebody who had one ("now 28", `YOUNG PIP`). Everybody else ages with it.

use super::ages::{Certainty, OLDEST_YEARS};
use super::people::{AgeClue, Portrait};
use super::story_time::{Leap, When};
use crate::script::{Billing, Presence, Scene, Script, Speech};
use std::collections::{BTreeMap, BTreeSet};

/// The date of "the present", where nothing else says how long ago a dated scene was.
const PRESENT_YEAR: f32 = super::periods::PRESENT_YEAR as f32;
/// The age of somebody who also appears as `YOUNG X` or `OLD X`, if it is never given.
const PRIME_YEARS: f32 = 35.0;
/// `YOUNG X` is a child, unless X is this old.
const ELDER_YEARS: f32 = 60.0;

/// An age, and the clock's reading at which somebody has it.
#[derive(Debug, Clone, Copy)]
struct Milestone {
    clock: f32,
    years: f32,
    certainty: Certainty,
}

#[derive(Debug, Default)]
pub struct Timeline {
    /// For each scene.
    clocks: Vec<f32>,
    /// For each scene, the time from which it is looked back on: its own, unless it is a flashback.
    presents: Vec<f32>,
    milestones: BTreeMap<String, Vec<Milestone>>,
    /// By its number, the age at which a line is said by somebody older or younger than the one in the picture.
    voice_overs: BTreeMap<usize, f32>,
}

/// The story's time as the scenes go by.
#[derive(Default)]
struct Clock<'a> {
    now: f32,
    /// During a flashback, the time to return to.
    present: Option<f32>,
    /// Whether the flashback ends with its scene.
    is_brief: bool,
    /// The date at which the clock read 0.
    first_year: Option<f32>,
    present_was_named: bool,
    last_flashback: Option<f32>,
    /// The time of each place's last flashback.
    past_places: BTreeMap<&'a str, f32>,
    seen_in_present: BTreeSet<&'a str>,
    seen_in_past: BTreeSet<&'a str>,
}

/// What is remembered of a character whose cues give ages.
#[derive(Default)]
struct Billed {
    years: BTreeMap<Option<Billing>, f32>,
    /// The last cue, and whether that was in a flashback.
    last: Option<(Option<Billing>, bool)>,
}

impl<'a> Clock<'a> {
    /// Moves to a scene as far as its own words say. True if they give the time in years.
    fn follow(&mut self, when: &When, people: &[&'a str]) -> bool {
        let is_of_present = |name: &&str| self.seen_in_present.contains(name) && !self.seen_in_past.contains(name);
        let is_of_past = |name: &&str| self.seen_in_past.contains(name) && !self.seen_in_present.contains(name);
        let has_present_people = people.iter().any(is_of_present);
        let has_past_people = people.iter().any(is_of_past);
        let past_of_place = self.past_places.get(when.place.as_str()).copied();
        let runs_on = if self.is_brief {
            when.continues && when.leap.is_none()
        } else {
            when.continues || when.leap.is_some() || !has_present_people
        };
        if when.is_present || !(when.is_flashback || runs_on) {
            self.now = self.present.take().unwrap_or(self.now);
        }
        let first_year = self.first_year.or_else(|| {
            let looks_back = self.present_was_named || when.is_flashback && !self.seen_in_present.is_empty();
            looks_back.then_some(PRESENT_YEAR - self.present.unwrap_or(self.now))
        });
        let measured = match when.leap {
            Some(Leap::By(years)) if years < 0.0 => Some(self.present.unwrap_or(self.now) + years),
            Some(Leap::By(years)) => Some(self.now + years),
            Some(Leap::ToYear(year)) => self.first_year.map(|first| year - first),
            None => None,
        };
        let likely = match when.leap {
            Some(Leap::ToYear(year)) => first_year.map(|first| year - first),
            _ if when.is_present && !self.present_was_named => first_year.map(|first| PRESENT_YEAR - first),
            _ if self.present.is_some() || when.is_present => None,
            _ if when.is_flashback => past_of_place.or(self.last_flashback.filter(|_| !has_present_people)),
            _ => past_of_place.filter(|_| has_past_people && !has_present_people),
        };
        // A first scene with no date is the present, once the story has gone back from it.
        let is_back_already = when.is_present && !self.seen_in_past.is_empty() && !self.seen_in_present.is_empty();
        if let Some(time) = measured.or(likely.filter(|_| !is_back_already)) {
            self.go_to(time, measured.is_none());
        }
        if when.is_flashback {
            self.present.get_or_insert(self.now);
            self.is_brief = !when.is_closed_later;
        }
        self.present_was_named |= when.is_present;
        measured.is_some()
    }

    fn go_to(&mut self, time: f32, is_brief: bool) {
        if time < self.now && self.present.is_none() {
            self.present = Some(self.now);
            self.is_brief = is_brief;
        }
        self.present.take_if(|present| time >= *present);
        self.now = time;
    }

    fn remember(&mut self, when: &'a When, people: &[&'a str]) {
        if let Some(Leap::ToYear(year)) = when.leap {
            self.first_year = Some(year - self.now);
        }
        if self.present.is_some() {
            self.last_flashback = Some(self.now);
            self.past_places.insert(&when.place, self.now);
            self.seen_in_past.extend(people);
        } else {
            self.seen_in_present.extend(people);
        }
    }
}

/// How the character is cued where it is in the picture. `None` if it does not speak there.
pub fn billing_in(scene: &Scene, name: &str) -> Option<Option<Billing>> {
    let own = scene.speeches().map(|(_, speech)| speech).filter(|speech| speech.speaker == name);
    own.min_by_key(|speech| speech.presence).map(|speech| speech.billing)
}

impl Billed {
    /// `None` for a character whose cues never give an age.
    fn new(name: &str, portrait: &Portrait, script: &Script) -> Option<Self> {
        let billings = &portrait.billings;
        if billings.is_empty() {
            return None;
        }
        let mut years = BTreeMap::new();
        for clue in portrait.ages.iter().filter(|clue| clue.certainty >= Certainty::Decade) {
            if let Some(billing) = script.scenes.get(clue.scene).and_then(|scene| billing_in(scene, name)) {
                years.entry(billing).or_insert(clue.years);
            }
        }
        let as_written = script.cast.iter().find(|(own, _)| own == name).and_then(|(_, written)| written.look.age);
        let grows_up = billings.iter().all(|billing| *billing == Billing::Adult);
        let usual = if grows_up { usual_years(Billing::Young, PRIME_YEARS) } else { PRIME_YEARS };
        let plain = *years.entry(None).or_insert(as_written.unwrap_or(usual));
        for billing in billings {
            years.entry(Some(*billing)).or_insert(usual_years(*billing, plain));
        }
        Some(Self { years, last: None })
    }
}

/// What a cue's word means for somebody who is otherwise `plain` years old.
pub fn usual_years(billing: Billing, plain: f32) -> f32 {
    match billing {
        Billing::Years(years) => years.into(),
        Billing::Child => (plain / 2.0).round().min(8.0),
        Billing::Teenager => 16.0,
        Billing::Young if plain >= ELDER_YEARS => 25.0,
        Billing::Young => (plain / 2.0).round().min(10.0),
        Billing::Younger => (plain * 0.6).round(),
        Billing::Adult if plain >= ELDER_YEARS => PRIME_YEARS,
        Billing::Adult => PRIME_YEARS.max(plain),
        Billing::Older => plain + 25.0,
        Billing::Old => (plain + 15.0).max(75.0),
    }
}

impl Timeline {
    /// `people` are those who speak or are named in each scene.
    pub fn new(script: &Script, whens: &[When], people: &[Vec<&str>], portraits: &BTreeMap<String, Portrait>) -> Self {
        let mut timeline = Self::default();
        let mut clock = Clock::default();
        let mut billed: BTreeMap<&str, Billed> = BTreeMap::new();
        let mut clues: BTreeMap<usize, Vec<(&str, AgeClue)>> = BTreeMap::new();
        for (name, portrait) in portraits {
            billed.extend(Billed::new(name, portrait, script).map(|billed| (name.as_str(), billed)));
            for clue in &portrait.ages {
                clues.entry(clue.scene).or_default().push((name, clue.clone()));
            }
        }
        for (index, (scene, when)) in script.scenes.iter().zip(whens).enumerate() {
            let is_measured = clock.follow(when, &people[index]);
            let mut clues = clues.remove(&index).unwrap_or_default();
            clues.sort_by_key(|(_, clue)| std::cmp::Reverse(clue.certainty));
            let is_timed = is_measured || timeline.implied_time(&clues, clock.now).is_some();
            for name in &people[index] {
                let Some((billed, billing)) = billed.get(name).zip(billing_in(scene, name)) else { continue };
                let has_changed = billed.last != Some((billing, clock.present.is_some()));
                let is_exact = matches!(billing, Some(Billing::Years(_)));
                let follows_clock = !is_exact && is_timed && timeline.age_at(name, clock.now).is_some();
                if has_changed && !follows_clock && clues.iter().all(|(other, _)| other != name) {
                    let certainty = if is_exact { Certainty::Exact } else { Certainty::Described };
                    clues.push((name, AgeClue::changed(index, billed.years[&billing], certainty)));
                }
            }
            if let Some(time) = timeline.implied_time(&clues, clock.now).filter(|_| !is_measured) {
                clock.go_to(time, true);
            }
            clock.remember(when, &people[index]);
            timeline.clocks.push(clock.now);
            timeline.presents.push(clock.present.unwrap_or(clock.now));
            for (name, clue) in clues {
                if timeline.age_at(name, clock.now).is_none_or(|years| !clue.allows(years)) {
                    timeline.assume(name, index, clue.years, clue.certainty);
                }
            }
            timeline.note_billings(index, scene, &mut billed, clock.present.is_some());
        }
        timeline
    }

    /// The time at which somebody has the new age that a scene gives them.
    fn implied_time(&self, clues: &[(&str, AgeClue)], now: f32) -> Option<f32> {
        clues.iter().find_map(|(name, clue)| {
            let known = self.nearest(name, now)?;
            let years = known.years + now - known.clock;
            // An age for "the boy" only corrects a guess.
            let is_news = clue.is_change || known.certainty >= Certainty::Decade;
            is_news.then_some(if clue.allows(years) { now } else { now + clue.years - years })
        })
    }

    fn note_billings(&mut self, index: usize, scene: &Scene, billed: &mut BTreeMap<&str, Billed>, is_past: bool) {
        let mut in_the_picture = BTreeMap::new();
        for (_, speech) in scene.speeches() {
            let name = speech.speaker.as_str();
            let Some(billed) = billed.get_mut(name) else { continue };
            let billing = *in_the_picture.entry(name).or_insert_with(|| billing_in(scene, name).flatten());
            billed.last = Some((billing, is_past));
            billed.years.extend(self.age(name, index).map(|years| (billing, years)));
            if speech.billing != billing && speech.presence != Presence::OnScreen {
                self.voice_overs.insert(speech.number, billed.years[&speech.billing]);
            }
        }
    }

    /// Of two as near, the later one corrects the earlier.
    fn nearest(&self, name: &str, clock: f32) -> Option<&Milestone> {
        let distance = |milestone: &Milestone| (milestone.clock - clock).abs();
        self.milestones.get(name)?.iter().rev().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn age_at(&self, name: &str, clock: f32) -> Option<f32> {
        let known = self.nearest(name, clock)?;
        let years = known.years + clock - known.clock;
        // Somebody unborn or long dead is a ghost, a time traveller or our mistake, and keeps the age given.
        Some(if (1.0..OLDEST_YEARS).contains(&years) { years } else { known.years })
    }

    /// `None` until something is known or assumed of the character. Scenes are counted from 0.
    pub fn age(&self, name: &str, scene: usize) -> Option<f32> {
        self.age_at(name, *self.clocks.get(scene)?)
    }

    /// The age at which a line is said. A flashback is narrated from the present.
    pub fn age_of_voice(&self, speech: &Speech, scene: usize) -> Option<f32> {
        let narrates = speech.presence == Presence::VoiceOver && speech.billing.is_none();
        let clock = if narrates { self.presents[scene] } else { self.clocks[scene] };
        self.voice_overs.get(&speech.number).copied().or(self.age_at(&speech.speaker, clock))
    }

    pub fn certainty(&self, name: &str) -> Certainty {
        let milestones = self.milestones.get(name).into_iter().flatten();
        milestones.map(|milestone| milestone.certainty).max().unwrap_or(Certainty::Guessed)
    }

    /// The clock's reading at the character's birth, judged from a scene.
    pub fn birth(&self, name: &str, scene: usize) -> Option<f32> {
        self.nearest(name, *self.clocks.get(scene)?).map(|known| known.clock - known.years)
    }

    pub fn clock(&self, scene: usize) -> f32 {
        self.clocks.get(scene).copied().unwrap_or(0.0)
    }

    /// Gives a character an age in a scene. It takes the place of any guess.
    pub fn assume(&mut self, name: &str, scene: usize, years: f32, certainty: Certainty) {
        let clock = self.clock(scene);
        let milestones = self.milestones.entry(name.to_owned()).or_default();
        milestones.retain(|known| known.certainty > Certainty::Guessed && known.clock != clock);
        milestones.push(Milestone { clock, years, certainty });
    }

    /// As `assume`, for the writer's or director's own word: it also takes the place of the script's only age.
    pub fn overrule(&mut self, name: &str, scene: usize, years: f32) {
        if self.milestones.get(name).is_some_and(|milestones| milestones.len() == 1) {
            self.milestones.remove(name);
        }
        self.assume(name, scene, years, Certainty::Exact);
    }
}
