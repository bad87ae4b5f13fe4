//! A classification vector: a degree for each class that applies.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weights<K: Ord>(BTreeMap<K, f32>);

impl<K: Ord> Default for Weights<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Copy> Weights<K> {
    pub fn only(key: K, weight: f32) -> Self {
        Self::from([(key, weight)])
    }

    pub fn find(&self, key: K) -> Option<f32> {
        self.0.get(&key).copied()
    }

    pub fn get(&self, key: K) -> f32 {
        self.find(key).unwrap_or(0.0)
    }

    pub fn set(&mut self, key: K, weight: f32) {
        self.0.insert(key, weight);
    }

    pub fn add(&mut self, key: K, weight: f32) {
        *self.0.entry(key).or_default() += weight;
    }

    /// Adds evidence without passing 1. A negative degree takes that share away.
    pub fn stir(&mut self, key: K, degree: f32) {
        let held = self.get(key);
        let degree = degree.clamp(-1.0, 1.0);
        if degree > 0.0 {
            self.set(key, super::fuzzy_or(held, degree));
        } else if held > 0.0 {
            self.set(key, held * (1.0 + degree));
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, f32)> + '_ {
        self.0.iter().map(|(key, weight)| (*key, *weight))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn total(&self) -> f32 {
        self.0.values().sum()
    }

    /// The heaviest class; of equals, the first.
    pub fn strongest(&self) -> Option<(K, f32)> {
        self.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn peak(&self) -> f32 {
        self.strongest().map_or(0.0, |(_, weight)| weight)
    }

    pub fn ranked(&self) -> Vec<(K, f32)> {
        let mut ranked: Vec<_> = self.iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    pub fn scale(&mut self, factor: impl Fn(K) -> f32) {
        self.0.iter_mut().for_each(|(key, weight)| *weight *= factor(*key));
    }

    pub fn times(&self, factor: f32) -> Self {
        self.iter().map(|(key, weight)| (key, weight * factor)).collect()
    }

    /// Each kept between 0 and 1.
    pub fn clamped(&self) -> Self {
        self.iter().map(|(key, weight)| (key, weight.clamp(0.0, 1.0))).collect()
    }

    /// Scaled to sum to 1.
    pub fn normalised(&self) -> Self {
        let total = self.total().max(f32::MIN_POSITIVE);
        self.iter().map(|(key, weight)| (key, weight / total)).collect()
    }

    /// Those of at least `floor`, rounded for files and messages.
    pub fn above(&self, floor: f32) -> Self {
        self.iter().filter(|entry| entry.1 >= floor).map(|(key, weight)| (key, super::rounded(weight))).collect()
    }

    /// These weights, and those of `other` for the classes that have none.
    pub fn or(&self, other: &Self) -> Self {
        other.iter().chain(self.iter()).collect()
    }
}

impl<K: Ord, const N: usize> From<[(K, f32); N]> for Weights<K> {
    fn from(entries: [(K, f32); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl<K: Ord> FromIterator<(K, f32)> for Weights<K> {
    fn from_iter<I: IntoIterator<Item = (K, f32)>>(entries: I) -> Self {
        let mut map = BTreeMap::new();
        map.extend(entries);
        Self(map)
    }
}
