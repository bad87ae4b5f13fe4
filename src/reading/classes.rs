//! Tells classes of example lines apart: linear discriminants, and each class's closest example.

use super::encoder::{WIDTH, dot};
use crate::storage::{Cache, bytes_to_floats, floats_to_bytes};
use crate::vocabulary::*;
use std::convert::Infallible;

/// There are few examples for so many dimensions, so their spread is drawn this far towards a sphere's.
const SHRINKAGE: f32 = 3.0;
/// How much the discriminant counts, and the closest example: the latter lets one new example tell.
const SHARPNESS: f32 = 0.7;
const NEARNESS: f32 = 4.0;

struct Class<K> {
    label: K,
    members: Vec<usize>,
    direction: Vec<f32>,
    threshold: f32,
}

pub struct Classes<K>(Vec<Class<K>>);

pub fn mean<'a>(vectors: impl Iterator<Item = &'a Vec<f32>>) -> Vec<f32> {
    let (mut sum, mut count) = (vec![0.0; WIDTH], 0.0f32);
    for vector in vectors {
        add(&mut sum, vector, 1.0);
        count += 1.0;
    }
    sum.into_iter().map(|sum| sum / count.max(1.0)).collect()
}

fn add(sum: &mut [f32], vector: &[f32], times: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value * times);
}

/// The covariance of examples about their own classes' means.
fn spread(examples: &[Vec<f32>], middle_of: impl Fn(usize) -> Vec<f32>) -> Vec<Vec<f32>> {
    let mut rows = vec![vec![0.0; WIDTH]; WIDTH];
    for (index, example) in examples.iter().enumerate() {
        let mut apart = middle_of(index);
        add(&mut apart, example, -1.0);
        rows.iter_mut().zip(&apart).for_each(|(row, value)| add(row, &apart, value / examples.len() as f32));
    }
    let usual = (0..WIDTH).map(|axis| rows[axis][axis]).sum::<f32>() / WIDTH as f32;
    (0..WIDTH).for_each(|axis| rows[axis][axis] += SHRINKAGE * usual);
    rows
}

/// By conjugate gradients, which the shrinkage makes quick.
fn solve(rows: &[Vec<f32>], wanted: &[f32]) -> Vec<f32> {
    let (mut solution, mut left, mut way) = (vec![0.0; WIDTH], wanted.to_vec(), wanted.to_vec());
    for _ in 0..16 {
        let (turned, before): (Vec<f32>, f32) =
            (rows.iter().map(|row| dot(row, &way)).collect(), dot(&left, &left).max(1e-20));
        let step = before / dot(&way, &turned).max(1e-20);
        add(&mut solution, &way, step);
        add(&mut left, &turned, -step);
        let last = std::mem::replace(&mut way, left.clone());
        add(&mut way, &last, dot(&left, &left) / before);
    }
    solution
}

impl<K: VariantArray + Copy + Ord + std::fmt::Display> Classes<K> {
    /// `key` names the examples in the cache.
    pub fn new(labels: &[K], examples: &[Vec<f32>], cache: &Cache, key: &str) -> Self {
        let members = |label: &K| (0..labels.len()).filter(|index| labels[*index] == *label).collect::<Vec<_>>();
        let middles: Vec<_> =
            K::VARIANTS.iter().map(|label| mean(members(label).iter().map(|index| &examples[*index]))).collect();
        let named: Vec<String> = labels.iter().map(K::to_string).collect();
        let key = format!("{SHRINKAGE} {} {key}", named.join(" "));
        let Ok(directions) = cache.get_or_make::<Infallible>(&key, || {
            let rows =
                spread(examples, |index| middles[K::VARIANTS.partition_point(|label| *label < labels[index])].clone());
            Ok(floats_to_bytes(&middles.iter().flat_map(|middle| solve(&rows, middle)).collect::<Vec<_>>()))
        });
        let class = |((&label, middle), direction): ((&K, &Vec<f32>), &[f32])| Class {
            label,
            members: members(&label),
            direction: direction.to_vec(),
            threshold: dot(middle, direction) / 2.0,
        };
        Self(K::VARIANTS.iter().zip(&middles).zip(bytes_to_floats(&directions).chunks(WIDTH)).map(class).collect())
    }

    /// `similarities` are the line's to every example.
    pub fn likeness(&self, line: &[f32], similarities: &[f32]) -> Weights<K> {
        let likeness = |Class { label, members, direction, threshold }: &Class<K>| {
            let nearest = members.iter().map(|index| similarities[*index]).fold(0.0, f32::max);
            (*label, (SHARPNESS * (dot(line, direction) - threshold) + NEARNESS * nearest).min(60.0).exp())
        };
        self.0.iter().map(likeness).collect::<Weights<K>>().normalised()
    }
}
