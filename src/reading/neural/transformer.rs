//! RoBERTa's lower layers, with the learned changes to their matrices. scripts/train_reader/encoder.py is the same.
//!
//! Passages lie end to end in one matrix, a row to a token. No row's result depends on the other passages.

use super::base_model::{BaseModel, WIDTH};
use super::weights::{Learned, Matrix};
use crate::reading::vectors::add;
use anyhow::Result;
use rayon::prelude::{IntoParallelIterator, ParallelIterator, ParallelSliceMut};
use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_tensor::prelude::*;
use rten_vecmath::{Gelu, Softmax, Sum, SumSquareSub};
use std::collections::HashMap;

const LAYERS: usize = 10;
const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;
/// A token has a query, a key and a value.
const ATTENTION_PARTS: usize = 3;
const FIRST_POSITION: usize = 2;
const LAST_POSITION: usize = 513;
/// Added to a variance before it divides.
const LEAST_VARIANCE: f32 = 1e-5;

/// `product = left × right`, scaled and added to as the options say.
fn multiply(
    product: &mut [f32],
    left: NdTensorView<f32, 2>,
    right: NdTensorView<f32, 2>,
    options: GemmOptions<f32, f32, f32>,
) -> Result<()> {
    Ok(GemmExecutor::new().gemm(product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)?)
}

fn view(values: &[f32], columns: usize) -> NdTensorView<'_, f32, 2> {
    NdTensorView::from_data([values.len() / columns, columns], values)
}

fn transformed(states: &[f32], weights: GemmInputB<f32>, biases: &[f32]) -> Result<Vec<f32>> {
    let inputs = weights.rows();
    let mut outputs = vec![0.0; states.len() / inputs * biases.len()];
    let with_biases = GemmOptions { bias: Some(BiasVector::Row(biases)), ..GemmOptions::default() };
    GemmExecutor::new().gemm(&mut outputs, GemmInputA::Unpacked(view(states, inputs)), weights, with_biases)?;
    Ok(outputs)
}

struct Transformer<'a> {
    base: &'a mut BaseModel,
    learned: &'a Learned,
    kept: Option<&'a mut KeptMatrices>,
}

/// Each layer's matrices with their biases, ready to multiply by, for a reader that stays open.
#[derive(Default)]
pub struct KeptMatrices(HashMap<(usize, &'static str), MatrixAndBias>);

type MatrixAndBias = (PackedBMatrix<f32>, Vec<f32>);

/// The state of every token of every passage, in order.
pub fn states(
    passages: &[&[usize]],
    base: &mut BaseModel,
    learned: &Learned,
    kept: Option<&mut KeptMatrices>,
) -> Result<Vec<f32>> {
    let mut transformer = Transformer { base, learned, kept };
    let mut states = transformer.embed(passages)?;
    for layer in 0..LAYERS {
        let inputs = ["attention.self.query", "attention.self.key", "attention.self.value"];
        let attended = attend(passages, &transformer.project(&states, layer, "attend", &inputs)?)?;
        add(&mut states, &transformer.project(&attended, layer, "merge", &["attention.output.dense"])?, 1.0);
        transformer.normalise(&mut states, &format!("encoder.layer.{layer}.attention.output"))?;

        let mut widened = transformer.project(&states, layer, "widen", &["intermediate.dense"])?;
        widened.par_chunks_mut(WIDTH).for_each(|values| Gelu {}.map_mut(values));
        add(&mut states, &transformer.project(&widened, layer, "narrow", &["output.dense"])?, 1.0);
        transformer.normalise(&mut states, &format!("encoder.layer.{layer}.output"))?;
    }
    Ok(states)
}

impl Transformer<'_> {
    fn embed(&mut self, passages: &[&[usize]]) -> Result<Vec<f32>> {
        let positions = self.base.tensor("embeddings.position_embeddings.weight")?;
        let kind = self.base.embedding("token_type", 0)?;
        let mut states = Vec::new();
        for (place, token) in passages.iter().flat_map(|tokens| tokens.iter().enumerate()) {
            let mut state = self.base.embedding("word", *token)?;
            add(&mut state, &positions[(FIRST_POSITION + place).min(LAST_POSITION) * WIDTH..], 1.0);
            add(&mut state, &kind, 1.0);
            states.extend(state);
        }
        self.normalise(&mut states, "embeddings")?;
        Ok(states)
    }

    /// Passes the states through some of a layer's matrices, stacked, with the change that was learned for that role.
    fn project(&mut self, states: &[f32], layer: usize, role: &'static str, matrices: &[&str]) -> Result<Vec<f32>> {
        if let Some((weights, biases)) = self.kept.as_ref().and_then(|kept| kept.0.get(&(layer, role))) {
            return transformed(states, GemmInputB::Packed(weights), biases);
        }
        let mut stacked = |part: &str| {
            let tensor = |name| self.base.tensor(&format!("encoder.layer.{layer}.{name}.{part}"));
            anyhow::Ok(matrices.iter().map(tensor).collect::<Result<Vec<_>>>()?.concat())
        };
        let mut weights = stacked("weight")?;
        let biases = stacked("bias")?;
        let Matrix { values: down, columns: inputs } = self.learned.matrix(&format!("layers.{layer}.{role}.down"))?;
        let Matrix { values: up, columns: rank } = self.learned.matrix(&format!("layers.{layer}.{role}.up"))?;
        let adding = GemmOptions { beta: 1.0, ..GemmOptions::default() };
        multiply(&mut weights, view(&up, rank), view(&down, inputs), adding)?;

        let weights = view(&weights, inputs);
        if let Some(kept) = &mut self.kept {
            kept.0.insert((layer, role), (GemmExecutor::<f32>::new().prepack_b(weights.transposed()), biases.clone()));
        }
        transformed(states, GemmInputB::Unpacked(weights.transposed()), &biases)
    }

    fn normalise(&mut self, states: &mut [f32], owner: &str) -> Result<()> {
        let scales = self.base.tensor(&format!("{owner}.LayerNorm.weight"))?;
        let biases = self.base.tensor(&format!("{owner}.LayerNorm.bias"))?;
        states.par_chunks_mut(WIDTH).for_each(|state| {
            let mean = Sum::new(state).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / WIDTH as f32;
            let spread = (variance + LEAST_VARIANCE).sqrt();
            for ((value, scale), bias) in state.iter_mut().zip(&scales).zip(&biases) {
                *value = (*value - mean) / spread * scale + bias;
            }
        });
        Ok(())
    }
}

/// What each token gathers from the others of its passage.
fn attend(passages: &[&[usize]], mut parts: &[f32]) -> Result<Vec<f32>> {
    let mut attended = Vec::with_capacity(parts.len() / ATTENTION_PARTS);
    for tokens in passages.iter().map(|tokens| tokens.len()) {
        let (own, later) = parts.split_at(tokens * ATTENTION_PARTS * WIDTH);
        parts = later;
        let own = NdTensorView::from_data([tokens, ATTENTION_PARTS, HEADS, HEAD_WIDTH], own);
        let heads: Vec<_> = (0..HEADS).into_par_iter().map(|head| attend_with(own, head)).collect::<Result<_>>()?;
        for token in 0..tokens {
            for head in &heads {
                attended.extend_from_slice(&head[token * HEAD_WIDTH..][..HEAD_WIDTH]);
            }
        }
    }
    Ok(attended)
}

fn attend_with(parts: NdTensorView<f32, 4>, head: usize) -> Result<Vec<f32>> {
    let tokens = parts.size(0);
    let [queries, keys, values] = [0, 1, 2].map(|part: usize| parts.slice((.., part, head, ..)));
    let mut shares = vec![0.0; tokens * tokens];
    let scaled = GemmOptions { alpha: (HEAD_WIDTH as f32).sqrt().recip(), ..GemmOptions::default() };
    multiply(&mut shares, queries, keys.transposed(), scaled)?;
    for row in shares.chunks_mut(tokens) {
        Softmax::new_mut(row).dispatch();
    }
    let mut gathered = vec![0.0; tokens * HEAD_WIDTH];
    multiply(&mut gathered, view(&shares, tokens), values, GemmOptions::default())?;
    Ok(gathered)
}
