//! Times a score: every behaviour comes as early as its ties allow. Speech keeps its length, and the rest stretches.

use crate::script::{Conduct, Instant, Point, Score, Tie};
use crate::vocabulary::Millis;
use std::collections::{BTreeMap, VecDeque};

/// The node whose time is zero.
const ORIGIN: usize = 0;

/// Difference constraints, with their earliest solution kept up to date.
struct Network {
    times: Vec<Millis>,
    /// For each node, those that come at least so long after it.
    followers: Vec<Vec<(usize, Millis)>>,
}

impl Network {
    fn node(&mut self) -> usize {
        self.times.push(Millis::ZERO);
        self.followers.push(Vec::new());
        self.times.len() - 1
    }

    /// Adds a constraint, unless it contradicts those before it.
    fn after(&mut self, earlier: usize, later: usize, gap: Millis) -> bool {
        let mut pushes = VecDeque::from([(later, self.times[earlier] + gap)]);
        let mut moved = Vec::new();
        while let Some((node, time)) = pushes.pop_front() {
            if time <= self.times[node] {
                continue;
            } else if node == ORIGIN || node == earlier {
                moved.into_iter().rev().for_each(|(node, was)| self.times[node] = was);
                return false;
            }
            moved.push((node, std::mem::replace(&mut self.times[node], time)));
            pushes.extend(self.followers[node].iter().map(|(next, gap)| (*next, time + *gap)));
        }
        self.followers[earlier].push((later, gap));
        true
    }

    fn exactly_after(&mut self, earlier: usize, later: usize, gap: Millis) -> bool {
        self.after(earlier, later, gap) && self.after(later, earlier, Millis::ZERO - gap)
    }
}

/// Each behaviour's start and end, and the ties that cannot be met. `natural` is how long after a behaviour's start
/// a point comes when nothing pulls on it.
pub fn schedule(score: &Score, natural: impl Fn(usize, Point) -> Millis) -> (Vec<(Millis, Millis)>, Vec<&Tie>) {
    let mut network = Network { times: vec![Millis::ZERO], followers: vec![Vec::new()] };
    // For each behaviour, its points by their natural time: the node, and whether a tie names it.
    let mut points: Vec<BTreeMap<Millis, (usize, bool)>> = Vec::new();
    for index in 0..score.behaviours.len() {
        points.push([0.0, 1.0].map(|share| (natural(index, Point::Share(share)), (network.node(), false))).into());
    }
    let mut node_of = |instant: &Instant| {
        let Some((index, point)) = instant.of else { return ORIGIN };
        let known = points[index].entry(natural(index, point)).or_insert_with(|| (network.node(), true));
        known.1 = true;
        known.0
    };
    let ties: Vec<_> = score.ties.iter().map(|tie| (tie, node_of(&tie.earlier), node_of(&tie.later))).collect();
    let links = |index: usize| points[index].iter().zip(points[index].iter().skip(1));

    for (index, behaviour) in score.behaviours.iter().enumerate() {
        for ((from, (earlier, _)), (to, (later, _))) in links(index) {
            match behaviour.conduct {
                Conduct::Say(_) => network.exactly_after(*earlier, *later, *to - *from),
                _ => network.after(*earlier, *later, Millis::ZERO),
            };
        }
    }
    let mut unmet = Vec::new();
    for (tie, earlier, later) in ties {
        let gap = Millis::from_seconds(tie.earlier.offset - tie.later.offset);
        let is_met =
            if tie.together { network.exactly_after(earlier, later, gap) } else { network.after(earlier, later, gap) };
        unmet.extend((!is_met).then_some(tie));
    }
    // Where the ties leave room, a movement takes its natural time, and one mouth says one thing at a time.
    let mut last_said = BTreeMap::new();
    let ends = |index: usize| {
        let nodes = || points[index].values().map(|point| point.0);
        (nodes().next().unwrap_or(ORIGIN), nodes().next_back().unwrap_or(ORIGIN))
    };
    for (index, behaviour) in score.behaviours.iter().enumerate() {
        for ((from, (earlier, is_tied)), (to, (later, _))) in links(index) {
            if network.after(*earlier, *later, *to - *from) && !is_tied {
                network.after(*later, *earlier, *from - *to);
            }
        }
        if matches!(behaviour.conduct, Conduct::Say(_))
            && let Some(before) = last_said.insert(&behaviour.actor, index)
        {
            network.after(ends(before).1, ends(index).0, Millis::ZERO);
        }
    }
    ((0..points.len()).map(ends).map(|(start, end)| (network.times[start], network.times[end])).collect(), unmet)
}
