//! Notes in plain words, by their effect on the take.

use crate::support::{KNOWLEDGE, PLAIN, SPAT, Sandbox, assert_says, beat, cues, highest, play, production};
use greenroom::internal::{
    Act, Beat, Channel, Desire, Display, Effort, Emotion, Emotion::*, Extent, Millis, Take, Theme,
};

/// BEN's line, and the one at which he is insulted.
const SAYS: usize = 2;
const HEARS: usize = 3;

fn noted(line: usize, note: &str) -> Take {
    let mut production = production("a.fountain", SPAT);
    let anchor = production.reading.lines().nth(line - 1).unwrap().1.anchor.clone();
    production.note(anchor, Extent::Moment, Some("ben"), note, None).unwrap_or_else(|error| panic!("{error}"));
    production.take().unwrap()
}

/// Each note must raise the measure by more than `least`.
#[track_caller]
fn raise(line: usize, notes: &[&str], least: f32, measure: impl Fn(&Take, &Beat) -> f32) {
    let of = |take: Take| measure(&take, beat(&take, line, "BEN"));
    let before = of(play(SPAT));
    for note in notes {
        let after = of(noted(line, note));
        assert!(after > before + least, "“{note}”: from {before} to {after}");
    }
}

fn effort(take: &Take, beat: &Beat) -> Effort {
    cues(take, "BEN", Channel::Face).find(|cue| cue.start >= beat.time).map_or(Effort::default(), |cue| cue.effort)
}

#[test]
fn feelings() {
    let notes: [(Emotion, &[&str]); 9] = [
        (Anger, &["angrier", "be furious", "a bit more irritated", "really lose your temper"]),
        (Distress, &["sadder", "you are heartbroken", "close to tears"]),
        (Fear, &["more afraid", "you're terrified", "nervously"]),
        (Joy, &["happier", "play it delighted", "cheerfully"]),
        (Shame, &["be ashamed", "you feel embarrassed"]),
        (Love, &["lovingly", "with more tenderness"]),
        (Pride, &["proudly"]),
        (Relief, &["you are relieved"]),
        (Hope, &["more hopeful"]),
    ];
    for (emotion, notes) in notes {
        raise(SAYS, notes, 0.1, |_, beat| beat.emotions.get(emotion));
    }
    raise(HEARS, &["less angry", "don't be so angry", "calm down"], 0.05, |_, beat| -beat.emotions.get(Anger));
}

#[test]
fn displays_and_masks() {
    for (display, note) in [
        (Display::Surprise, "look surprised"),
        (Display::Disgust, "with disgust"),
        (Display::Confusion, "you're puzzled"),
        (Display::Contempt, "show contempt"),
    ] {
        raise(SAYS, &[note], 0.5, |_, beat| f32::from(beat.display == display));
    }
    raise(HEARS, &["hide your fear", "keep a straight face", "don't let it show"], 0.5, |_, beat| {
        f32::from(beat.display == Display::Neutral)
    });
}

#[test]
fn action_verbs_change_what_the_line_does_to_the_listener() {
    let notes = [
        (Act::Mock, "mock her"),
        (Act::Threaten, "threaten her"),
        (Act::Plead, "beg"),
        (Act::Tease, "tease her"),
        (Act::Console, "comfort her"),
        (Act::Accuse, "accuse her"),
    ];
    for (act, note) in notes {
        raise(SAYS, &[note], 0.5, |take, _| f32::from(beat(take, SAYS, "ADA").act == act));
    }
    raise(SAYS, &["belittle her"], 0.2, |take, _| {
        -beat(take, SAYS, "ADA")
            .emotions
            .iter()
            .map(|(emotion, level)| level * KNOWLEDGE.emotion(emotion).mood.pleasure())
            .sum::<f32>()
    });
    raise(HEARS, &["be more polite"], 0.5, |_, beat| {
        f32::from(beat.intention == Desire::AvoidCriticism && beat.why.masked.is_some())
    });
}

#[test]
fn manner_is_seen_as_effort() {
    raise(HEARS, &["slowly", "take your time"], 0.15, |take, beat| -effort(take, beat).time);
    raise(HEARS, &["suddenly", "sharply"], 0.3, |take, beat| effort(take, beat).time);
    raise(HEARS, &["firmly", "forcefully"], 0.3, |take, beat| effort(take, beat).weight);
    raise(HEARS, &["stiffly"], 0.3, |take, beat| effort(take, beat).flow);
    let size = |take: &Take, beat: &Beat| {
        highest(
            cues(take, "BEN", Channel::Face)
                .filter(|cue| cue.start >= beat.time && cue.start < beat.time + Millis(200))
                .map(|cue| cue.strength),
        )
    };
    raise(HEARS, &["bigger"], 0.05, size);
    raise(HEARS, &["smaller", "tone it down"], 0.05, |take, beat| -size(take, beat));
}

#[test]
fn voice_and_timing() {
    let length = |take: &Take| (take.lines[1].end - take.lines[1].start).secs();
    raise(SAYS, &["slower", "slow down"], 0.15, |take, _| length(take));
    raise(SAYS, &["faster", "pick up the pace"], 0.15, |take, _| -length(take));
    raise(SAYS, &["louder", "shout it"], 2.0, |take, _| take.lines[1].prosody.loudness);
    raise(SAYS, &["quieter", "keep your voice down"], 2.0, |take, _| -take.lines[1].prosody.loudness);
    raise(SAYS, &["whisper it"], 0.5, |take, _| take.lines[1].prosody.whisper);
    raise(SAYS, &["take a beat", "hesitate first"], 0.3, |take, _| take.lines[1].start.secs());
    let lag = |take: &Take, beat: &Beat| {
        (cues(take, "BEN", Channel::Face).find(|cue| cue.start >= beat.time).unwrap().start - beat.time).secs()
    };
    raise(HEARS, &["wait before you show your indignation"], 0.4, lag);
}

#[test]
fn movements_and_props() {
    for (action, note) in [
        ("nod", "nod"),
        ("shrug", "just shrug"),
        ("laugh", "laugh"),
        ("sigh", "give a sigh"),
        ("roll_eyes", "roll your eyes"),
    ] {
        raise(HEARS, &[note], 0.5, |_, beat| f32::from(beat.action == action && beat.directed));
    }
    let looks = |name: &'static str| {
        move |take: &Take, _: &Beat| {
            f32::from(cues(take, "BEN", Channel::Gaze).any(|cue| cue.directed && cue.name() == name))
        }
    };
    raise(HEARS, &["look away", "avoid her eyes", "look down"], 0.5, looks("away"));
    raise(HEARS, &["look at the clock"], 0.5, looks("clock"));
    raise(HEARS, &["drink from the cup"], 0.5, |take, _| {
        take.scenes[0].props.iter().filter(|prop| prop.object == "cup").count() as f32
    });
}

#[test]
fn facts_images_and_what_the_scene_is_about() {
    raise(SAYS, &["Ada has lied to you", "you know that she betrayed you"], 0.2, |_, beat| beat.emotions.get(Anger));
    raise(SAYS, &["imagine a funeral"], 0.2, |_, beat| beat.emotions.get(Distress));
    raise(SAYS, &["this is a break-up"], 0.5, |take, _| {
        f32::from(take.scenes[0].circumstances.theme == Theme::Breakup)
    });
}

#[test]
fn a_standing_order_applies_each_time_and_only_then() {
    let mut production =
        production("a.fountain", "ADA\nHello.\n\nBEN\nI was out. [[lie]]\n\nBEN\nIt rained.\n\nBEN\nAlone. [[lie]]\n");
    let anchor = production.reading.lines().next().unwrap().1.anchor.clone();
    production.note(anchor, Extent::Moment, Some("ADA"), "whenever BEN lies, look away", None).unwrap();
    let take = production.take().unwrap();
    assert_eq!([1, 2, 3, 4].map(|line| beat(&take, line, "ADA").directed), [false, true, false, true]);
    assert_eq!(cues(&take, "ADA", Channel::Gaze).filter(|cue| cue.directed && cue.name() == "away").count(), 2);
}

#[test]
fn a_note_that_is_not_understood_changes_nothing_and_gets_suggestions() {
    let sandbox = Sandbox::with(SPAT);
    assert_says(
        sandbox.refuses(&format!("direct a.fountain --line 2 --actor ben --note angrir {PLAIN}")),
        &["nothing has changed", "“angrier”"],
    );
    assert!(!sandbox.path("a.direction.ron").exists());
}

#[test]
fn an_ambiguous_note_asks_and_the_answer_changes_the_acting() {
    let answered = |answer: &str| {
        let sandbox = Sandbox::with(SPAT);
        let said = sandbox.run(&format!("direct a.fountain --line 3 --actor ben --note calmer {answer} {PLAIN}"));
        (said, beat(&sandbox.open("a.fountain").take().unwrap(), 3, "BEN").clone())
    };
    assert_says(answered("").0, &["Has BEN calmed down, or is BEN hiding it?", "--answer 2: Hiding it"]);
    let (calm, hiding) = (answered("--answer 1").1, answered("--answer 2").1);
    assert!(hiding.emotions.get(Anger) > calm.emotions.get(Anger) && hiding.why.masked.is_some());
}

#[test]
fn overlapping_signs_and_short_names_are_read() {
    let text = "INT. HALL - DAY\n\nADA\nWell, here we all are at last.\n\nSO-YEON\nYes.\n\nJO\nYes.\n";
    let production = crate::support::production("a.fountain", text);
    let hear = |note: &str| crate::support::hear(&production, 1, "ADA", note);
    assert!(hear("to start off, whisper").is_ok() && hear("angry to start out").is_ok() && hear("So angry").is_ok());
    assert_eq!(hear("look at Jo").unwrap().target.as_deref(), Some("JO"));
}
