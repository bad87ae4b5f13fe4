//! A simulated director with a hidden taste gives thirty verdicts on one scene, and then watches another.

use crate::scratch::*;
use anyhow::Result;
use greenroom::internal::{ActionQuality::*, *};

const VERDICTS: usize = 30;
const SEEDS: u64 = 5;

type Taste = (&'static str, fn(&Action, Role) -> bool);

fn is(action: &Action, quality: ActionQuality) -> bool {
    action.qualities.contains(&quality)
}

/// The actors are told only which beats were liked. The last four tastes are not one of the qualities that they weigh.
const TASTES: [Taste; 10] = [
    ("warm", |action, _| is(action, Warm)),
    ("cold", |action, _| is(action, Cold)),
    ("big", |action, _| is(action, Big)),
    ("turned away", |action, _| is(action, Away)),
    ("quick", |action, _| is(action, Quick)),
    ("playful", |action, _| is(action, Playful)),
    ("small and slow", |action, _| is(action, Small) && is(action, Slow)),
    ("earnest and towards the other", |action, _| is(action, Earnest) && is(action, Toward)),
    ("never looking away", |action, _| {
        !action.steps.iter().any(|step| matches!(step.look, Some(Sight::Away | Sight::Down | Sight::Up)))
    }),
    ("big speakers and small listeners", |action, role| is(action, if role == Role::Speaker { Big } else { Small })),
];

/// The share approved: untrained, trained, and if any action that the rules offer were chosen at random.
fn trial(scratch: &Scratch, approves: fn(&Action, Role) -> bool, seed: u64) -> Result<[f64; 3]> {
    let open = |text| Production::from_text("a.fountain", text, Options { seed: Some(seed), ..scratch.plain() });
    let mut training = open(include_str!("../taste-training.fountain"))?;
    let mut unseen = open(include_str!("../taste-unseen.fountain"))?;
    let knowledge = training.knowledge.clone();
    let likes = |action: &String, role| approves(&knowledge.repertoire[action], role);
    let mean =
        |take: &Take, of: &dyn Fn(&Beat) -> f64| take.beats.iter().map(of).sum::<f64>() / take.beats.len() as f64;
    let untrained = unseen.take()?;
    let approval = |beat: &Beat| f64::from(likes(&beat.action, beat.role));
    // The director goes through the scene once, and judges each beat as it is played by then.
    for turn in 0..VERDICTS {
        let take = training.take()?;
        let beat = &take.beats[turn * take.beats.len() / VERDICTS];
        training.judge(beat, likes(&beat.action, beat.role), true)?;
    }
    unseen.saved.learning = training.saved.learning;
    let by_chance = |beat: &Beat| {
        let offered: Vec<_> = knowledge
            .rules
            .iter()
            .filter(|rule| rule.when.role.contains(&beat.role) && rule.when.acts.contains(&beat.act))
            .collect();
        offered.iter().filter(|rule| likes(&rule.does[0], beat.role)).count() as f64 / offered.len() as f64
    };
    Ok([mean(&untrained, &approval), mean(&unseen.take()?, &approval), mean(&untrained, &by_chance)])
}

pub fn run(scratch: &Scratch) -> Result<()> {
    let report = |what: &str, trials: &[[f64; 3]]| {
        let [untrained, trained, random] =
            [0, 1, 2].map(|index| trials.iter().map(|trial| trial[index]).sum::<f64>() * 100.0 / trials.len() as f64);
        figure(what, format!("{trained:.1}% approved; untrained {untrained:.1}%; random {random:.1}%"));
    };
    let mut all = Vec::new();
    for (name, approves) in TASTES {
        let trials = (0..SEEDS).map(|seed| trial(scratch, approves, seed)).collect::<Result<Vec<_>>>()?;
        report(name, &trials);
        all.extend(trials);
    }
    report("all ten tastes", &all);
    Ok(())
}
