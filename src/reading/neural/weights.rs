//! The learned weights, which scripts/train_reader makes.

use crate::reading::vectors::dot;
use crate::storage::hex;
use anyhow::{Context, Result};
use half::f16;
use safetensors::SafeTensors;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

static FILE: &[u8] = include_bytes!("../../../assets/reader.safetensors");

#[derive(Deserialize)]
struct About {
    /// The labels of each group of outputs.
    labels: BTreeMap<String, Vec<String>>,
    /// The groups that each head gives, in order.
    outputs: BTreeMap<String, Vec<String>>,
}

pub struct Learned {
    about: About,
    tensors: SafeTensors<'static>,
    /// Changes when the weights do.
    pub checksum: String,
}

pub struct Matrix {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Matrix {
    fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks(self.columns)
    }
}

pub struct Layer {
    weights: Matrix,
    biases: Vec<f32>,
}

impl Layer {
    pub fn apply(&self, inputs: &[f32]) -> Vec<f32> {
        self.weights.rows().zip(&self.biases).map(|(row, bias)| dot(row, inputs) + bias).collect()
    }

    pub fn outputs(&self) -> usize {
        self.biases.len()
    }
}

impl Learned {
    pub fn load() -> Result<Self> {
        let (_, header) = SafeTensors::read_metadata(FILE)?;
        let about = header.metadata().as_ref().and_then(|metadata| metadata.get("about"));
        Ok(Self {
            about: serde_json::from_str(about.context("the reader's weights have no labels")?)?,
            tensors: SafeTensors::deserialize(FILE)?,
            checksum: hex(&Sha256::digest(FILE)),
        })
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix> {
        let tensor = self.tensors.tensor(name)?;
        let values = tensor.data().as_chunks().0.iter().map(|bytes| f16::from_le_bytes(*bytes).to_f32()).collect();
        Ok(Matrix { values, columns: tensor.shape().last().copied().unwrap_or(1) })
    }

    pub fn layer(&self, name: &str) -> Result<Layer> {
        Ok(Layer {
            weights: self.matrix(&format!("{name}.weight"))?,
            biases: self.matrix(&format!("{name}.bias"))?.values,
        })
    }

    pub fn labels(&self, group: &str) -> &[String] {
        &self.about.labels[group]
    }

    /// One group's part of a head's outputs, each with its label.
    pub fn group<'a>(&'a self, head: &str, group: &str, outputs: &'a [f32]) -> Vec<(&'a str, f32)> {
        let earlier = self.about.outputs[head].iter().take_while(|earlier| *earlier != group);
        let first: usize = earlier.map(|earlier| self.labels(earlier).len()).sum();
        self.labels(group).iter().map(String::as_str).zip(outputs[first..].iter().copied()).collect()
    }
}
