//! A simulated director with a hidden taste gives thirty verdicts on one scene, and then watches another.

use crate::scratch::{Scratch, figure};
use anyhow::Result;
use greenroom::internal::{Action, ActionQuality, ActionQuality::*, Beat, Options, Production, Role, Sight, Take};

const VERDICTS: usize = 30;
const SEEDS: u64 = 5;

struct HiddenTaste {
    name: &'static str,
    approves: fn(&Action, Role) -> bool,
}

fn is(action: &Action, quality: ActionQuality) -> bool {
    action.qualities.contains(&quality)
}

/// The learner weighs an action's name, qualities, clips and displays, and whether it masks or looks away.
const WITHIN_ITS_FEATURES: [HiddenTaste; 9] = [
    HiddenTaste { name: "warm", approves: |action, _| is(action, Warm) },
    HiddenTaste { name: "cold", approves: |action, _| is(action, Cold) },
    HiddenTaste { name: "big", approves: |action, _| is(action, Big) },
    HiddenTaste { name: "turned away", approves: |action, _| is(action, Away) },
    HiddenTaste { name: "quick", approves: |action, _| is(action, Quick) },
    HiddenTaste { name: "playful", approves: |action, _| is(action, Playful) },
    HiddenTaste { name: "small and slow", approves: |action, _| is(action, Small) && is(action, Slow) },
    HiddenTaste {
        name: "earnest and towards the other",
        approves: |action, _| is(action, Earnest) && is(action, Toward),
    },
    HiddenTaste {
        name: "never looking away",
        approves: |action, _| {
            !action.steps.iter().any(|step| matches!(step.look, Some(Sight::Away | Sight::Down | Sight::Up)))
        },
    },
];

/// It has no feature for the actor's role, nor for the number, starts or lengths of an action's steps.
const OUTSIDE_ITS_FEATURES: [HiddenTaste; 4] = [
    HiddenTaste {
        name: "big speakers and small listeners",
        approves: |action, role| is(action, if role == Role::Speaker { Big } else { Small }),
    },
    HiddenTaste { name: "at most two movements", approves: |action, _| action.steps.len() <= 2 },
    HiddenTaste {
        name: "movements that start together",
        approves: |action, _| action.steps.iter().all(|step| step.at == 0.0),
    },
    HiddenTaste {
        name: "something held for two seconds",
        approves: |action, _| action.steps.iter().any(|step| step.hold.is_some_and(|seconds| seconds >= 2.0)),
    },
];

/// Shares of the unseen scene's beats.
struct Approval {
    untrained: f64,
    trained: f64,
    /// If any action that the rules offer were chosen at random.
    random: f64,
}

/// The actors are told only which beats were liked.
fn trial(scratch: &Scratch, approves: fn(&Action, Role) -> bool, seed: u64) -> Result<Approval> {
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
    Ok(Approval {
        untrained: mean(&untrained, &approval),
        trained: mean(&unseen.take()?, &approval),
        random: mean(&untrained, &by_chance),
    })
}

fn report(what: &str, trials: &[Approval]) {
    let percent = |share: fn(&Approval) -> f64| trials.iter().map(share).sum::<f64>() * 100.0 / trials.len() as f64;
    let trained = percent(|trial| trial.trained);
    let untrained = percent(|trial| trial.untrained);
    let random = percent(|trial| trial.random);
    figure(what, format!("{trained:.1}% approved; untrained {untrained:.1}%; random {random:.1}%"));
}

pub fn run(scratch: &Scratch) -> Result<()> {
    for (kind, tastes) in [("within", &WITHIN_ITS_FEATURES[..]), ("outside", &OUTSIDE_ITS_FEATURES[..])] {
        let mut all = Vec::new();
        for taste in tastes {
            let trials = (0..SEEDS).map(|seed| trial(scratch, taste.approves, seed)).collect::<Result<Vec<_>>>()?;
            report(taste.name, &trials);
            all.extend(trials);
        }
        report(&format!("all {} tastes {kind} the learner's features", tastes.len()), &all);
    }
    Ok(())
}
